"""A run of the growth engine on the urn, which serves weights that are at most linear."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from netwright.core.graph import Graph
from netwright.core.types import Floats, Nodes
from netwright.models.growth.network import EDGES, Law, Network
from netwright.models.growth.plan import Plan
from netwright.models.growth.running import law_of, new_network, newcomers_links, run
from netwright.models.growth.stream import new_stream
from netwright.models.growth.urn import Urn, new_urn

_LEAST_ACCEPTANCE = 0.04  # below this the tree is faster


class Opening(NamedTuple):
    """Everything as it stands before the first step."""

    law: Law
    links: Nodes
    net: Network
    urn: Urn
    birth: Nodes

    def again(self, rng: Generator) -> "Opening":
        """A copy for another run, which costs a small sample less than laying one out."""
        net, urn = self.net, self.urn
        arrays = net.source.copy(), net.target.copy(), net.removed, net.pairs.copy()
        net = Network(*arrays, net.degree.copy(), net.counts.copy(), new_stream(rng), *net[7:])
        urn = Urn(urn.balls.copy(), urn.counts.copy(), urn.ruler.copy(), *urn[3:])
        return Opening(self.law, self.links, net, urn, self.birth)


def open_urn(plan: Plan, columns: dict[str, Floats], rng: Generator) -> Opening | None:
    """Lay out a run; None where an urn cannot serve, or would be slow."""
    if not plan.is_plain:
        return None
    model, law = plan.model, law_of(plan, columns)
    if (line := _bounding_line(plan, law)) is None:
        return None
    links, given = newcomers_links(plan, rng), len(plan.start[0])
    capacity = given + int(links.sum())
    net = new_network(plan, capacity, int(links.max()), rng)
    net.source[:given], net.target[:given] = plan.start
    net.degree[: plan.n_start], net.counts[EDGES] = plan.start_degree, given
    n_balls = capacity * (2 - model.directed) - plan.least_degree * model.n
    exact = model.alpha in (0, 1) and not columns and model.start is None
    urn = new_urn(plan.start_degree, n_balls, plan.least_degree, *line, exact=exact)
    return Opening(law, links, net, urn, np.arange(model.n, dtype=np.int32))


def grow_by_urn(plan: Plan, opening: Opening, columns: dict[str, Floats]) -> Graph:
    """Grow one network."""
    model, net = plan.model, opening.net
    run(plan, plan.n_start, net, opening.law, opening.links, opening.urn, None, None)
    return Graph.adopt(
        net.source,
        net.target,
        model.n,
        directed=model.directed,
        simple=not model.multi,
        nodes={"birth": opening.birth, **columns},
        edges={"time": net.source if model.start is None else np.maximum(net.source, net.target)},
        provenance=plan.provenance,
    )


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
