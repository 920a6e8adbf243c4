"""What follows attachment in a step: internal links, then the deletion of links and of nodes."""

from typing import NamedTuple

import numpy as np

from netwright.core.intrinsics import prefetch
from netwright.core.kernel import inline, kernel
from netwright.core.types import Floats, Integers, Nodes
from netwright.models.growth.network import EDGES, NEVER, Network, as_int, free_slot, node_at
from netwright.models.growth.stream import Stream, uniform
from netwright.models.growth.sum_tree import (
    draw_leaf,
    fetch_leaf,
    get_leaf,
    set_leaf,
    total,
    tree_size,
)
from netwright.models.growth.weighing import Scales, count_edges, fetch_node, touch, try_link

# Entries of `Turnover.counts`.
BORN, DEAD, ENROLLED, NODE_POOL, EDGE_POOL, PARTNERS = range(6)


class Turnover(NamedTuple):
    """How many of each event every step has, and the lists that they need."""

    internal_links: Nodes
    link_deletions: Nodes
    node_deletions: Nodes
    preference: float
    by_degree: bool
    partners: Floats  # a sum tree of weights for internal links; empty if there are none
    death: Nodes  # the step that deleted each node, or NEVER
    node_pool: Nodes  # the living, and some of the dead, who are dropped when drawn
    edge_pool: Nodes
    last_end: Nodes  # each node's edge ends, as a linked list
    end_before: Nodes
    counts: Integers


@inline
def _reweigh(turnover: Turnover, scales: Scales, node: int) -> None:
    """Bring a node's weight for internal links up to date."""
    if len(turnover.partners):
        k = scales.load[node]
        weight = (1 - turnover.preference + turnover.preference * k) * (k < scales.cap)
        turnover.counts[PARTNERS] += int(weight > 0) - int(get_leaf(turnover.partners, node) > 0)
        set_leaf(turnover.partners, node, weight)


@inline
def enrol(turnover: Turnover, scales: Scales, net: Network, step: int) -> None:
    """Add the nodes and edges that are new since the last call to the lists."""
    counts, script = turnover.counts, scales.script
    while counts[BORN] < len(script.birth) and script.birth[counts[BORN]] <= script.clock[step]:
        turnover.node_pool[counts[NODE_POOL]] = counts[BORN]
        _reweigh(turnover, scales, counts[BORN])
        counts[NODE_POOL] += 1
        counts[BORN] += 1
    for edge in range(counts[ENROLLED], net.counts[EDGES]):
        turnover.edge_pool[counts[EDGE_POOL]] = edge
        counts[EDGE_POOL] += 1
        prefetch(turnover.last_end, net.target[edge])
        fetch_leaf(turnover.partners, as_int(net.target[edge]))
    for end in range(2 * counts[ENROLLED], 2 * net.counts[EDGES]):
        node = node_at(net, end)
        turnover.end_before[end], turnover.last_end[node] = turnover.last_end[node], end
        _reweigh(turnover, scales, node)
    counts[ENROLLED] = net.counts[EDGES]


@inline
def add_internal_links(turnover: Turnover, scales: Scales, net: Network, step: int) -> int:
    """Join pairs by drawing both ends until they are free. Gives how many it failed to make."""
    wanted = as_int(turnover.internal_links[step])
    patience = turnover.counts[PARTNERS] ** 2 // 16  # about the cost of listing the free pairs
    while wanted and patience:
        u, v = draw_leaf(turnover.partners, net.stream), draw_leaf(turnover.partners, net.stream)
        if try_link(scales, net, u, v, step, as_int(-1)):
            wanted -= 1
        else:
            patience -= 1
    return wanted


@kernel
def link_free_pairs(
    turnover: Turnover, scales: Scales, net: Network, step: int, wanted: int
) -> None:
    """The same from a list of the free pairs, for when nearly all are taken."""
    nodes, weights = (
        np.empty(turnover.counts[PARTNERS], np.int64),
        np.empty(turnover.counts[PARTNERS]),
    )
    for i in range(len(nodes)):
        nodes[i] = draw_leaf(turnover.partners, net.stream)
        weights[i] = get_leaf(turnover.partners, nodes[i])
        set_leaf(turnover.partners, nodes[i], 0.0)
    free = [
        (i, j)
        for i in range(len(nodes))
        for j in range(len(nodes) if net.directed else i)
        if free_slot(net, nodes[i], nodes[j]) >= 0
    ]
    pairs = np.zeros(tree_size(len(free)))
    for pair, (i, j) in enumerate(free):
        set_leaf(pairs, pair, weights[i] * weights[j])
    while wanted and total(pairs) > 0:
        pair = draw_leaf(pairs, net.stream)
        i, j = free[pair]
        made = try_link(scales, net, nodes[i], nodes[j], step, as_int(-1))
        wanted -= made
        if not (made and net.multi):
            set_leaf(pairs, pair, 0.0)
    for i in range(len(nodes)):
        set_leaf(turnover.partners, nodes[i], weights[i])


@inline
def _draw_living(pool: Nodes, counts: Integers, entry: int, death: Nodes, stream: Stream) -> int:
    while counts[entry]:
        place = int(uniform(stream) * counts[entry])
        item = as_int(pool[place])
        if death[item] == NEVER:
            return item
        counts[entry] -= 1
        pool[place] = pool[counts[entry]]
    return -1


@inline
def _delete_edge(turnover: Turnover, scales: Scales, net: Network, edge: int, step: int) -> None:
    net.removed[edge] = step
    count_edges(scales, net, edge, edge + 1, as_int(-1))
    for end in range(2 * edge, 2 * edge + 2):
        node = node_at(net, end)
        scales.load[node] -= 1
        touch(scales, node)
        _reweigh(turnover, scales, node)


@inline
def _fetch_neighbours(turnover: Turnover, scales: Scales, net: Network, node: int) -> None:
    end = turnover.last_end[node]
    while end >= 0:
        prefetch(net.removed, end >> 1)
        fetch_node(scales, net, node_at(net, end ^ 1))
        end = turnover.end_before[end]


@inline
def delete(turnover: Turnover, scales: Scales, net: Network, step: int) -> bool:
    """Delete this step's links and nodes. Says whether any node is left."""
    counts, stream = turnover.counts, net.stream
    for _ in range(turnover.link_deletions[step]):
        edge = _draw_living(turnover.edge_pool, counts, as_int(EDGE_POOL), net.removed, stream)
        if edge < 0:
            break
        _delete_edge(turnover, scales, net, edge, step)
    for _ in range(turnover.node_deletions[step]):
        edge = -1
        if turnover.by_degree:
            edge = _draw_living(turnover.edge_pool, counts, as_int(EDGE_POOL), net.removed, stream)
        if edge >= 0:
            node = node_at(net, 2 * edge + (uniform(stream) < 0.5))
        else:
            node = _draw_living(
                turnover.node_pool, counts, as_int(NODE_POOL), turnover.death, stream
            )
        _fetch_neighbours(turnover, scales, net, node)
        end = turnover.last_end[node]
        while end >= 0:
            if net.removed[end >> 1] == NEVER:
                _delete_edge(turnover, scales, net, end >> 1, step)
            end = turnover.end_before[end]
        turnover.death[node], scales.load[node] = step, NEVER
        touch(scales, node)
        _reweigh(turnover, scales, node)
        counts[DEAD] += 1
        if counts[DEAD] == counts[BORN]:
            for unborn in range(counts[BORN], len(turnover.death)):
                turnover.death[unborn] = step
            return False
    return True
