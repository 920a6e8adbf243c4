"""What a run of the growth engine needs, whichever sampler it uses."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

from netwright.core.checks import MAX_EDGES, require_room
from netwright.core.graph import Graph, History
from netwright.core.progress import chunks
from netwright.core.types import Floats, Nodes
from netwright.models.growth.memory import aligned
from netwright.models.growth.network import NEVER, Law, Network, new_pair_table
from netwright.models.growth.plan import Plan
from netwright.models.growth.step import grow
from netwright.models.growth.stream import new_stream

_FEW_LINKS = 12
_ONE = np.ones(1)
_NONE = np.empty(0, np.int32)


def law_of(plan: Plan, columns: dict[str, Floats]) -> Law:
    """The attachment law, with nodes in order of birth and fitness scaled to at most 1."""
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


def events(rate: float | Floats, steps: int, rng: Generator, first: int = 0) -> Nodes:
    """The floor of the rate in each step from the first, and one more by chance."""
    counts = np.empty(steps, np.int32)
    if isinstance(rate, np.ndarray) or rate % 1:
        chances = rng.random(steps)
        rate = np.add(rate, chances, out=chances).clip(max=MAX_EDGES, out=chances)
    counts[:] = rate
    counts[:first] = 0
    return counts


def newcomers_links(plan: Plan, rng: Generator) -> Nodes:
    """How many links each node brings; none for those of the start graph."""
    model = plan.model
    rate = plan.m * np.arange(model.n) ** model.acceleration if model.acceleration else plan.m
    links = events(rate, model.n, rng, plan.n_start)
    if not model.multi and (model.acceleration or plan.m > plan.n_start):
        np.minimum(links, np.arange(model.n, dtype=np.int32), out=links)
    return links


def new_network(plan: Plan, capacity: int, n_pairs: int | None, rng: Generator) -> Network:
    """With `n_pairs`, the network forgets each step's pairs, which are at most that many."""
    model = plan.model
    if capacity > MAX_EDGES:
        require_room(model.n, capacity)
    scripted = plan.schedule or model.start is not None
    few = model.multi or (n_pairs is not None and n_pairs <= _FEW_LINKS and not scripted)
    room = min(4 * n_pairs, capacity) if n_pairs else capacity
    return Network(
        aligned(capacity, np.int32),
        aligned(capacity, np.int32),
        aligned(capacity, np.int32, NEVER) if plan.deletes else _NONE,
        np.zeros(1, np.int32) if few else new_pair_table(room),
        aligned(model.n, np.int32, 0),
        np.zeros(2, np.int64),
        new_stream(rng),
        bool(model.directed),
        bool(model.multi),
        n_pairs is not None,
    )


def run(plan: Plan, first: int, net: Network, law: Law, links: Nodes, *parts: Any) -> None:
    """Take every step from the first. The parts are the urn, the scales and the turnover."""
    size = 1 + int(2**16 / (1 + plan.n_edges / len(links)))
    if len(links) - first <= size:
        grow(net, law, links, *parts, first, len(links))  # type: ignore[call-arg]
        return
    for start, stop in chunks(first, len(links), "Growing", first=size):
        if not grow(net, law, links, *parts, start, stop):  # type: ignore[call-arg]
            return


def survivors(history: History, never: Any, *, simple: bool) -> Graph:
    """The network as it ends, which keeps the rest as its history."""
    ever, alive, kept = history.graph, history.node_death == never, history.edge_death == never
    source, target, names = ever.source[kept], ever.target[kept], {}
    if not alive.all():
        number = np.cumsum(alive, dtype=np.int32) - 1
        source, target, names = number[source], number[target], {"name": ever.labels}
    return Graph.adopt(
        source,
        target,
        int(alive.sum()),
        directed=ever.directed,
        simple=simple,
        nodes={name: column[alive] for name, column in {**names, **ever.nodes}.items()},
        edges={name: column[kept] for name, column in ever.edges.items()},
        provenance=ever.provenance,
        history=history,
    )
