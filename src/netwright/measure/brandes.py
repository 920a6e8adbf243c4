"""Betweenness, by Brandes's (2001) accumulation.

Each search lists the arcs that lie on shortest paths, in the order met. Counting paths and
sharing them out are then two passes over that flat list, with no branch.
"""

import numpy as np

from netwright.core.convert import as_graph
from netwright.core.errors import InputError
from netwright.core.graph import Graph
from netwright.core.kernel import inline, kernel
from netwright.core.threads import parallel_map
from netwright.core.types import Array, Floats, GraphLike, Integers, Nodes
from netwright.measure.dijkstra import Lengths, Queue, dijkstra, lengths_of, new_queue
from netwright.measure.searches import source_tasks

_UNSEEN = 2**31 - 1
_TIE = 1e-10  # weighted paths whose lengths differ by a smaller share are equally short


def betweenness(g: GraphLike, *, weighted: bool = False) -> Floats:
    """For each node, the sum over other pairs of the share of their shortest paths through it.

    Unnormalised. Pairs are unordered, or in a directed graph ordered, with paths along the arcs.
    Pairs with no path add nothing. Each copy of a repeated edge makes a path of its own. Paths
    count hops, or with `weighted` take weights as lengths.

    Examples
    --------
    >>> betweenness(Graph([0, 1, 2], [1, 2, 3])).tolist()
    [0.0, 2.0, 2.0, 0.0]
    """
    g = as_graph(g)
    return _flows(g, np.arange(g.n_nodes), weighted, on_edges=False) / (1 if g.directed else 2)


def edge_betweenness(g: GraphLike, *, weighted: bool = False) -> Floats:
    """For each edge, in edge order, the sum over pairs of the share of shortest paths along it.

    The conventions are those of `betweenness`. A self-loop scores 0.
    """
    g = as_graph(g)
    return edge_flows(g, np.arange(g.n_nodes), weighted) / (1 if g.directed else 2)


def edge_flows(g: Graph, sources: Integers, weighted: bool = False) -> Floats:
    """The shortest paths along each edge, from some sources to every node."""
    flow = np.bincount(g.incident_edges(), _flows(g, sources, weighted, on_edges=True), g.n_edges)
    return np.asarray(flow, np.float64)


def _flows(g: Graph, sources: Integers, weighted: bool, *, on_edges: bool) -> Floats:
    indptr, indices = g.adjacency
    lengths = lengths_of(g, "weighted betweenness") if weighted else None
    n, size = g.n_nodes, len(indices) if on_edges else g.n_nodes

    def work(sources: Nodes) -> Floats:
        flow = np.zeros(size)
        order, arcs = np.empty(n + 1, np.uint32), np.empty(len(indices) + 1, np.int64)
        space = (order, arcs, np.zeros(n), np.zeros(n), on_edges, flow)
        if lengths is None:
            _by_hops(indptr, indices, sources, np.full(n, _UNSEEN, np.int32), *space)
        else:
            _by_length(lengths, sources, new_queue(g), *space)
        return flow

    total = np.zeros(size)
    tasks = source_tasks(g, sources.astype(np.int32), 1e7)
    for flow in parallel_map(work, tasks, "Betweenness"):
        if not np.isfinite(flow).all():
            raise InputError("some pair has over 1e308 shortest paths, too many to count")
        total += flow
    return total


@kernel
def _by_hops(
    indptr: Nodes,
    indices: Nodes,
    sources: Nodes,
    distance: Nodes,
    order: Array,
    arcs: Array,
    paths: Floats,
    beyond: Floats,
    on_edges: bool,
    flow: Floats,
) -> None:
    for source in sources:
        order[0], distance[source] = source, 0
        head, tail, n_arcs = 0, 1, 0
        while head < tail:
            node = order[head]
            head += 1
            onward = distance[node] + 1
            for slot in range(np.uint32(indptr[node]), np.uint32(indptr[node + 1])):
                other = np.uint32(indices[slot])
                before = distance[other]
                distance[other] = min(before, onward)
                order[np.uint32(tail)] = other
                tail += before == _UNSEEN
                _record(arcs, n_arcs, node, slot)
                n_arcs += before >= onward
        _share_out(indices, order, tail, arcs, n_arcs, paths, beyond, on_edges, flow)
        for place in range(tail):
            distance[order[place]] = _UNSEEN


@kernel
def _by_length(
    lengths: Lengths,
    sources: Nodes,
    queue: Queue,
    order: Array,
    arcs: Array,
    paths: Floats,
    beyond: Floats,
    on_edges: bool,
    flow: Floats,
) -> None:
    indptr, indices, length, _ = lengths
    distance = queue.distance
    for source in sources:
        reached = dijkstra(lengths, source, queue, order)
        n_arcs = 0
        for place in range(reached):
            node = order[place]
            so_far = distance[node]
            distance[node] = -1.0  # no arc may lead back, however short it is
            for slot in range(np.uint32(indptr[node]), np.uint32(indptr[node + 1])):
                other = np.uint32(indices[slot])
                _record(arcs, n_arcs, node, slot)
                n_arcs += so_far + length[slot] <= distance[other] * (1 + _TIE)
        _share_out(indices, order, reached, arcs, n_arcs, paths, beyond, on_edges, flow)
        for place in range(reached):
            distance[order[place]] = np.inf


@inline
def _record(arcs: Array, place: int, node: int, slot: int) -> None:
    """An arc is its tail above its slot in the adjacency, so that it takes one store."""
    arcs[np.uint32(place)] = np.int64(node) << 32 | slot


@inline
def _share_out(
    indices: Nodes,
    order: Array,
    reached: int,
    arcs: Array,
    n_arcs: int,
    paths: Floats,
    beyond: Floats,
    on_edges: bool,
    flow: Floats,
) -> None:
    """Count each node's `paths`, then the flow `beyond` it for each of those paths."""
    paths[order[0]] = 1.0
    for arc in arcs[:n_arcs]:
        paths[np.uint32(indices[np.uint32(arc)])] += paths[np.uint32(arc >> 32)]
    for back in range(n_arcs):
        arc = arcs[np.uint32(n_arcs - 1 - back)]
        node, other = np.uint32(arc >> 32), np.uint32(indices[np.uint32(arc)])
        a_path = 1 / paths[other] + beyond[other]
        beyond[node] += a_path
        if on_edges:
            flow[np.uint32(arc)] += paths[node] * a_path
    for place in range(reached):
        node = order[place]
        if place and not on_edges:
            flow[node] += paths[node] * beyond[node]
        if paths[node] == np.inf:
            flow[0] = np.inf
        paths[node] = beyond[node] = 0.0
