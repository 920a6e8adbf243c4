"""One run of the growth engine: choose the sampler, lay out its arrays, and wrap the result."""

import math
from numbers import Real
from typing import Any

import numpy as np
from numpy.random import Generator

from netwright.core.checks import MAX_EDGES, require_room
from netwright.core.errors import InputError
from netwright.core.graph import Graph, History
from netwright.core.progress import chunks
from netwright.core.types import Array, Floats, Nodes
from netwright.models.growth.network import EDGES, NEVER, Law, Network, new_pair_table
from netwright.models.growth.plan import Plan
from netwright.models.growth.rules import only_draws
from netwright.models.growth.step import grow
from netwright.models.growth.stream import new_stream
from netwright.models.growth.sum_tree import ROOT, tree_size
from netwright.models.growth.turnover import Turnover
from netwright.models.growth.urn import Urn, new_urn
from netwright.models.growth.weighing import AT_RISK, Scales
from netwright.models.laws import check_values, draw_fitness

_LEAST_ACCEPTANCE = 0.04  # below this the tree is faster than the urn
_ONE = np.ones(1)
_NONE = np.empty(0, np.int32)


def sample(plan: Plan, rng: Generator) -> Graph:
    """Grow one network, by the fastest sampler that is exact for it."""
    model = plan.model
    plan.require_room(1)
    columns = {
        name: _draw_column(name, given, model.n, rng)
        for name, given in (("fitness", model.fitness), ("attractiveness", plan.attractiveness))
        if not isinstance(given, float | None | Real)
    }
    law = _law(plan, columns)
    line = _bounding_line(plan, law) if plan.is_plain else None
    if line is None:
        return _grow_by_tree(plan, law, columns, rng)
    return _grow_by_urn(plan, law, line, columns, rng)


def _draw_column(name: str, given: Any, n: int, rng: Generator) -> Floats:
    if only_draws(given):
        return check_values(name, given.rvs(size=n, random_state=rng), n)
    return draw_fitness(given, n, rng)


def _law(plan: Plan, columns: dict[str, Floats]) -> Law:
    order = plan.layout.nodes if plan.schedule else slice(None)
    fitness = _ONE
    if "fitness" in columns:
        fitness = columns["fitness"][order] / (columns["fitness"].max() or 1.0)
    if "attractiveness" in columns:
        attractiveness = columns["attractiveness"][order].copy()
    else:
        attractiveness = np.array([plan.attractiveness], np.float64)
    alpha = plan.model.alpha if plan.model.kernel is None else math.nan
    return Law(plan.kernel, float(alpha), attractiveness, fitness)


def _bounding_line(plan: Plan, law: Law) -> tuple[float, float] | None:
    """The slope and floor of a line above every weight, or None if it would refuse too often.

    It is the tangent to k ** alpha at the mean degree, since no fitness is above 1.
    """
    model, alpha, highest = plan.model, law.alpha, law.attractiveness.item(0)
    typical, fitness = highest, 1.0
    if len(law.attractiveness) > 1:
        highest, typical = float(law.attractiveness.max()), _worst_mean(law.attractiveness)
    if len(law.fitness) > 1:
        fitness = _worst_mean(law.fitness)
    brought = max(plan.n_edges / model.n, 1)
    mean = brought if model.directed else 2 * brought
    slope, top = alpha * mean ** (alpha - 1), mean**alpha + highest
    # Whatever the hubs have taken, the weight that nodes are born with is still there to be drawn.
    at_birth = fitness * ((mean - brought) ** alpha + typical)
    if at_birth < _LEAST_ACCEPTANCE * top:
        return None
    # A slope or floor of exactly 0 would be divided by.
    return max(slope, 1e-200), max(top - slope * (mean - plan.least_degree), 1e-200)


def _worst_mean(values: Floats) -> float:
    """The lowest mean that the nodes born so far have, once there are a few hundred."""
    sizes = [len(values) >> shift for shift in range(max(1, len(values).bit_length() - 8))]
    return min(float(values[:size].mean()) for size in sizes)


def _events(rate: float | Floats, steps: int, rng: Generator, first: int = 0) -> Nodes:
    """The floor of the rate in each step from the first, and one more by chance."""
    counts = np.empty(steps, np.int32)
    whole = not isinstance(rate, np.ndarray) and rate % 1 == 0
    counts[:] = rate if whole else np.minimum(rate + rng.random(steps), MAX_EDGES)
    counts[:first] = 0
    return counts


def _newcomers_links(plan: Plan, rng: Generator) -> Nodes:
    model = plan.model
    rate = plan.m * np.arange(model.n) ** model.acceleration if model.acceleration else plan.m
    links = _events(rate, model.n, rng, plan.n_start)
    if not model.multi and (model.acceleration or plan.m > plan.n_start):
        np.minimum(links, np.arange(model.n, dtype=np.int32), out=links)
    return links


def _new_network(plan: Plan, capacity: int, n_pairs: int | None, rng: Generator) -> Network:
    """With `n_pairs`, the network forgets each step's pairs, which are at most that many."""
    model = plan.model
    if capacity > MAX_EDGES:
        require_room(model.n, capacity)
    return Network(
        np.empty(capacity, np.int32),
        np.empty(capacity, np.int32),
        np.full(capacity, NEVER, np.int32) if plan.deletes else _NONE,
        new_pair_table(0 if model.multi else capacity if n_pairs is None else 4 * n_pairs),
        np.zeros(model.n, np.int32),
        np.zeros(2, np.int64),
        new_stream(rng),
        bool(model.directed),
        bool(model.multi),
        n_pairs is not None,
    )


def _run(plan: Plan, first: int, net: Network, law: Law, links: Nodes, *parts: Any) -> None:
    size = 1 + int(2**16 / (1 + plan.n_edges / len(links)))
    if len(links) - first <= size:
        grow(net, law, links, *parts, first, len(links))  # type: ignore[call-arg]
        return
    for start, stop in chunks(first, len(links), "Growing", first=size):
        if not grow(net, law, links, *parts, start, stop):  # type: ignore[call-arg]
            return


def _grow_by_urn(
    plan: Plan, law: Law, line: tuple[float, float], columns: dict[str, Floats], rng: Generator
) -> Graph:
    model, links, given = plan.model, _newcomers_links(plan, rng), len(plan.start[0])
    steady = not model.acceleration and plan.m % 1 == 0 and plan.m <= plan.n_start
    most = int(plan.m if steady else links.max())
    capacity = given + (most * (model.n - plan.n_start) if steady else int(links.sum()))
    net = _new_network(plan, capacity, most, rng)
    net.source[:given], net.target[:given] = plan.start
    net.degree[: plan.n_start], net.count[EDGES] = plan.start_degree, given
    n_balls = capacity * (2 - model.directed) - plan.least_degree * model.n
    exact = model.alpha in (0, 1) and not columns
    urn: Urn = new_urn(plan.start_degree, n_balls, plan.least_degree, *line, exact=exact)
    _run(plan, plan.n_start, net, law, links, urn, None, None)
    return Graph.adopt(
        net.source,
        net.target,
        model.n,
        directed=model.directed,
        simple=not model.multi,
        nodes={"birth": np.arange(model.n, dtype=np.int32), **columns},
        edges={"time": net.source if model.start is None else np.maximum(net.source, net.target)},
        provenance=plan.provenance,
    )


def _grow_by_tree(plan: Plan, law: Law, columns: dict[str, Floats], rng: Generator) -> Graph:
    model, layout = plan.model, plan.layout
    plan.require_room(3 + plan.has_turnover)
    links = layout.links
    if not plan.schedule:
        links = np.append(links, _newcomers_links(plan, rng)[plan.n_start :])
    first = 0 if plan.schedule else plan.n_start
    internal = _events(model.internal_links, len(links), rng, first)
    capacity = int(links.sum() + internal.sum())
    if not (model.multi or plan.deletes):
        capacity = min(capacity, plan.n_pairs)
    remembers = plan.schedule or model.internal_links
    net = _new_network(plan, capacity, None if remembers else int(links.max()), rng)
    scales = Scales(
        layout.script._replace(ends=layout.script.ends.copy()),
        plan.aging,
        np.zeros(tree_size(model.n)),
        np.empty(model.n, np.int32),
        np.zeros(model.n, bool),
        np.zeros(model.n, np.int32),
        int(min(model.max_degree or NEVER, NEVER)),
        np.empty(capacity, np.int32),
        np.empty(capacity, np.int32),
        np.zeros(AT_RISK + 1 + len(plan.aging.rises), np.int64),
    )
    turnover = _new_turnover(plan, internal, first, capacity, rng) if plan.has_turnover else None
    _run(plan, 0, net, law, links, None, scales, turnover)
    if not np.isfinite(scales.tree[ROOT]):
        raise InputError("the weights overflow: scale down the kernel or the aging law")
    ever = _everything(plan, net, scales, columns)
    if turnover is None or not plan.deletes:
        return ever
    history, never = _history(plan, ever, turnover.death, net.removed[: ever.n_edges])
    return survivors(history, never, simple=not model.multi)


def _new_turnover(
    plan: Plan, internal: Nodes, first: int, capacity: int, rng: Generator
) -> Turnover:
    model, script = plan.model, plan.layout.script
    if model.deletion_after:
        last_spared = script.birth[model.deletion_after - 1]
        first = max(first, int(np.searchsorted(script.clock, last_spared, "right")))
    return Turnover(
        internal,
        _events(model.link_deletion, len(internal), rng, first),
        _events(model.deletion, len(internal), rng, first),
        float(model.internal_preference),
        model.deletion_by == "degree",
        np.zeros(tree_size(model.n) if model.internal_links else 0),
        np.full(model.n, NEVER, np.int32),
        np.empty(model.n, np.int32),
        np.empty(capacity, np.int32),
        np.full(model.n, -1, np.int32),
        np.empty(2 * capacity, np.int32),
        np.zeros(6, np.int64),
    )


def _everything(plan: Plan, net: Network, scales: Scales, columns: dict[str, Floats]) -> Graph:
    """Every node and edge that there ever was, under the schedule's numbers and clock."""
    made, layout = slice(net.count[EDGES]), plan.layout
    source, target = net.source[made], net.target[made]
    nodes: dict[str, Array] = {"birth": layout.nodes, **columns}
    edges: dict[str, Array] = {"time": scales.made[made]}
    if schedule := plan.schedule:
        source, target, rows = layout.nodes[source], layout.nodes[target], scales.row[made]
        nodes["birth"] = schedule.birth
        if schedule.names is not None:
            nodes["name"] = schedule.names
        edges["time"] = layout.times[edges["time"]]
        edges["row"] = np.where(rows < 0, -1, layout.rows[rows])
    model = plan.model
    return Graph.adopt(
        source,
        target,
        model.n,
        directed=model.directed,
        # A deleted link may be made again.
        simple=not model.multi and not model.link_deletion,
        nodes=nodes,
        edges=edges,
        provenance=plan.provenance,
    )


def _history(plan: Plan, ever: Graph, node_death: Nodes, edge_death: Nodes) -> tuple[History, Any]:
    """The steps of deletion as times, and the time that stands for never."""
    times = plan.layout.times
    never: Any = np.inf
    if times.dtype.kind == "M":  # the last year that every unit of time can hold
        never = max(np.datetime64("2262").astype(times.dtype), times[-1] + 1)
    by_step = np.append(times, never)
    if plan.schedule:
        node_death = node_death[np.argsort(plan.layout.nodes)]
    deaths = (by_step.take(steps, mode="clip") for steps in (node_death, edge_death))
    return History(ever, *deaths), never


def survivors(history: History, never: Any, *, simple: bool) -> Graph:
    """The network as it ends, which keeps the rest as its history."""
    ever, alive, kept = history.graph, history.node_death == never, history.edge_death == never
    number = np.cumsum(alive, dtype=np.int32) - 1
    names = {} if alive.all() else {"name": ever.labels}
    return Graph.adopt(
        number[ever.source[kept]],
        number[ever.target[kept]],
        int(alive.sum()),
        directed=ever.directed,
        simple=simple,
        nodes={name: column[alive] for name, column in {**names, **ever.nodes}.items()},
        edges={name: column[kept] for name, column in ever.edges.items()},
        provenance=ever.provenance,
        history=history,
    )
