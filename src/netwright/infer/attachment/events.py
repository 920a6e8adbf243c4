"""From time-stamped edges to steps, births and events."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from netwright.core.checks import require_choice
from netwright.core.errors import InputError
from netwright.core.graph import Graph
from netwright.core.types import Array, Floats, Integers, Nodes
from netwright.infer.attachment.bursts import comes_in_cliques, team_leaders

Repeats = Literal["first", "all"]


@dataclass(frozen=True)
class Timeline:
    """A graph's edges in order of time. Each distinct time is a step.

    Attributes
    ----------
    graph
        The edges that count, sorted by time, and each node's `birth` on their clock.
    step
        Each edge's step.
    clock
        Each step's time since the first, in days where times are dates.
    birth, born
        Each node's step and time of birth. It can be drawn from the next step on.
    loops, repeated
        The number of self-loops dropped, and of rows that repeat an earlier pair.
    """

    graph: Graph
    step: Nodes
    clock: Floats
    birth: Nodes
    born: Floats
    loops: int
    repeated: int

    def gains(self) -> tuple[Nodes, Nodes]:
        """The node and the step of each rise in degree (in-degree, if directed), in order."""
        g = self.graph
        if g.directed:
            return g.target, self.step
        return np.column_stack([g.source, g.target]).ravel(), self.step.repeat(2)


@dataclass(frozen=True)
class Events(Timeline):
    """The choices that a growth law has to explain, in order of time.

    Attributes
    ----------
    node, when
        The node that each event drew, and its step.
    groups
        The events `groups[j]:groups[j + 1]` had to draw distinct nodes.
    draw
        For each edge, the event behind its source and behind its target, or -1.
    bursts
        Whether the links that a node gains from one team are one event.
    tied_share
        The share of ends on older nodes that share their node and step with another.
    min_age
        Ages below this are not told apart.
    """

    node: Nodes
    when: Nodes
    groups: Integers
    draw: Nodes
    bursts: bool
    tied_share: float
    min_age: float


def timeline(g: Graph, *, directed: bool | None, repeats: Repeats) -> Timeline:
    """Sort a graph's edges by time, and find when each node was born."""
    _require_times(g)
    require_choice("repeats", repeats, ("first", "all"))
    if directed is None and g.provenance.direction == "assumed":
        raise InputError(
            f"{g.provenance.origin} does not say whether its edges are directed, and that changes "
            "the answer: pass --directed or --undirected (in Python, directed=True or False)"
        )
    directed = g.directed if directed is None else directed
    rows = g.provenance.rows or g
    loops = rows.source == rows.target
    every = _rows(rows, np.flatnonzero(~loops), directed)
    once = every.simple()
    kept = once if repeats == "first" else every
    kept = _rows(kept, np.argsort(_require_times(kept), kind="stable"), directed)
    times = _require_times(kept)
    elapsed = since(times, times[0], "time")
    opens = np.diff(elapsed, prepend=-np.inf) > 0
    clock, step = elapsed[opens], np.cumsum(opens, dtype=np.int32) - np.int32(1)
    if len(clock) == 1:
        raise InputError("every edge has the same time, so the order of growth is unknown")
    births = _births(kept, g.nodes.get("birth"))
    born = since(births, times[0], "birth")
    birth = (np.searchsorted(clock, born, "right") - 1).astype(np.int32)
    if max(birth[kept.source].max(), birth[kept.target].max()) <= 0:
        raise InputError("the network does not grow: every node is there at the first time")
    graph = Graph.adopt(
        kept.source,
        kept.target,
        g.n_nodes,
        directed=directed,
        simple=kept.n_edges == once.n_edges,
        nodes={"birth": births} | ({} if g.names is None else {"name": g.names}),
        edges=kept.edges,
    )
    return Timeline(graph, step, clock, birth, born, int(loops.sum()), every.n_edges - once.n_edges)


def _births(g: Graph, given: Array | None) -> Array:
    """The time of each node's first edge, or its given birth if that is earlier."""
    times, first = _require_times(g), np.full(g.n_nodes, g.n_edges - 1)
    for ends in (g.source, g.target):
        np.minimum.at(first, ends, np.arange(g.n_edges))
    if given is None:
        return times[first]
    since(given, times[0], "birth")
    return np.asarray(np.minimum(times[first], given))


def _require_times(g: Graph) -> Array:
    if g.time is None:
        raise InputError(
            "the edges have no times, so the order of growth is unknown; if a column holds them, "
            "name it with --time (in Python, time=)"
        )
    if not g.n_edges:
        raise InputError("the network does not grow: no edge joins two different nodes")
    return g.time


def _rows(g: Graph, rows: Integers, directed: bool) -> Graph:
    time = {"time": _require_times(g)[rows]}
    return Graph.adopt(g.source[rows], g.target[rows], g.n_nodes, directed=directed, edges=time)


def since(times: Any, origin: Any, name: str) -> Floats:
    """The time that has passed since `origin`: in days for dates, else in the times' own unit."""
    dated = origin.dtype.kind == "M"
    try:
        times = np.asarray(times)
        if dated:
            if times.dtype.kind in "biuf":
                raise TypeError
            passed = times.astype("M8[us]") - origin.astype("M8[us]")
            return np.asarray(passed / np.timedelta64(1, "D"))
        if times.dtype.kind in "iu" and origin.dtype.kind in "iu":  # floats would merge nanoseconds
            return np.asarray(times.astype(np.int64) - origin.astype(np.int64), np.float64)
        if times.dtype.kind == "M":
            raise TypeError
        return np.asarray(times.astype(np.float64) - float(origin))
    except (TypeError, ValueError):
        kind = "date" if dated else "number"
        raise InputError(f"{name} must be a {kind}, as the edges' times are") from None


def find_events(
    line: Timeline, *, start: Any, bursts: bool | None, distinct: bool, min_age: float | None
) -> Events:
    """Find the edge ends that chose an older node: targets, or in an undirected graph both ends."""
    g = line.graph
    ends = np.column_stack([g.source, g.target])
    end = _choices(line, ends, start)
    node, chooser, when = ends.ravel()[end], ends.ravel()[end ^ 1], line.step[end >> 1]
    chosen, links = np.unique(when.astype(np.int64) * g.n_nodes + node, return_counts=True)
    if bursts is None:
        bursts = comes_in_cliques(g, line.step, chosen[links > 1])
    itself = np.arange(len(end))
    leader = team_leaders(g, line.step, line.birth, node, chooser, when) if bursts else itself

    group = when.astype(np.int64) * g.n_nodes + chooser
    event = np.flatnonzero(leader == itself)
    event = event[np.argsort(group[event], kind="stable")]
    number = np.empty(len(end), np.int32)
    number[event] = np.arange(len(event), dtype=np.int32)
    draw = np.full(ends.shape, -1, np.int32)
    draw.ravel()[end] = number[leader]
    opens = np.diff(group[event], prepend=-1, append=-1) != 0
    return Events(
        **vars(line),
        node=node[event],
        when=when[event],
        groups=np.flatnonzero(opens | (not distinct)),
        draw=draw,
        bursts=bursts,
        tied_share=float(links[links > 1].sum() / len(end)),
        min_age=_typical_wait(line) if min_age is None else float(min_age),
    )


def _choices(line: Timeline, ends: Nodes, start: Any) -> Integers:
    """The flat positions of the ends that were a choice among older nodes."""
    g, n_steps = line.graph, len(line.clock)
    chose = line.birth[ends] < line.step[:, None]
    chose[:, 0] &= not g.directed
    if not chose.any():
        raise InputError(
            f"no edge {'points to' if g.directed else 'reaches'} a node that was there before it, "
            "so no attachment can be seen" + "; are source and target swapped?" * g.directed
        )
    # A complete graph at the start, built a node at a time, left no choice.
    links = np.bincount(line.step, chose.sum(axis=1))
    older = np.searchsorted(np.sort(line.birth), np.arange(n_steps))
    first = int(np.append(links != older, True).argmax())
    seed = np.flatnonzero(chose[line.step < first])
    if len(np.unique(line.step[seed >> 1] * np.int64(g.n_nodes) + ends.flat[seed])) < len(seed):
        first = 0
    if start is not None:
        first = max(
            first, int(np.searchsorted(line.clock, since(start, g.edges["time"][0], "start")))
        )
    chose[line.step < first] = False
    if not chose.any():
        cause = "every node links to all before it" if start is None else f"none follows {start}"
        raise InputError(f"there is no choice of a node to explain: {cause}")
    return np.flatnonzero(chose)


def _typical_wait(line: Timeline) -> float:
    """The median time between arrivals: one step, for a network from a growth model."""
    return float(np.median(np.diff(np.unique(line.born))))
