"""Triangles and clustering.

All of these use the undirected simple graph: direction, weights, self-loops and repeats are
ignored.
"""

import math
from collections import defaultdict
from functools import reduce
from threading import get_ident

import numpy as np

from netwright.core.convert import as_graph
from netwright.core.graph import Graph
from netwright.core.intrinsics import prefetch
from netwright.core.kernel import kernel
from netwright.core.threads import parallel_map
from netwright.core.types import Floats, GraphLike, Integers, Nodes
from netwright.measure.spectrum import ByDegree

_SLOTS_A_TASK = 2**17


def triangles(g: GraphLike) -> Integers:
    """The triangles at each node, in the undirected simple graph."""
    return _triangles(as_graph(g).simple(directed=False))


def triangle_count(g: GraphLike) -> int:
    """The triangles in the undirected simple graph."""
    return int(triangles(g).sum()) // 3


def clustering(g: GraphLike) -> Floats:
    """For each node, the share of its pairs of neighbours that are linked.

    In the undirected simple graph; 0 for a node with fewer than two neighbours (Watts and
    Strogatz 1998).

    Examples
    --------
    >>> clustering(Graph([0, 0, 1, 2], [1, 2, 2, 3])).round(2).tolist()
    [1.0, 1.0, 0.33, 0.0]
    """
    g = as_graph(g).simple(directed=False)
    return _closed_shares(g.adjacency.indptr, _triangles(g))


def mean_clustering(g: GraphLike) -> float:
    """The mean of `clustering` over all nodes."""
    shares = clustering(g)
    return float(shares.sum()) / len(shares) if len(shares) else math.nan


def transitivity(g: GraphLike) -> float:
    """The share of all two-edge paths whose ends are linked, in the undirected simple graph.

    NaN if there is no such path.
    """
    g = as_graph(g).simple(directed=False)
    degree = g.degree()
    wedges = int(degree @ degree) // 2 - g.n_edges
    return int(_triangles(g).sum()) / wedges if wedges else math.nan


def clustering_by_degree(g: GraphLike) -> ByDegree:
    """The mean `clustering` of the nodes of each degree from 2 up, C(k)."""
    g = as_graph(g).simple(directed=False)
    convention = "Direction, weights, self-loops and repeated edges are ignored."
    return ByDegree.of(
        g.degree(), clustering(g), smallest=2, quantity="clustering", convention=convention
    )


def _triangles(g: Graph) -> Integers:
    """Point each edge at its end of higher degree: then no node has many edges to follow."""
    indptr, indices = g.adjacency
    n = g.n_nodes
    degree = indptr[1:] - indptr[:-1]
    span, higher = np.empty((n, 2), np.int32), np.empty(len(indices), np.int32)

    def workspace() -> tuple[Nodes, Integers]:
        return np.zeros(n, np.int32), np.zeros(n, np.int64)

    if len(indices) <= _SLOTS_A_TASK:
        hits, count = workspace()
        _orient(indptr, indices, degree, 0, n, span, higher)
        _close_wedges(span, higher, 0, n, hits, count)
        return count

    slots = np.arange(0, len(indices), _SLOTS_A_TASK, dtype=np.int32)
    cuts = np.searchsorted(indptr, slots).tolist()
    tasks = list(zip(cuts, [*cuts[1:], n], strict=True))
    spaces: dict[int, tuple[Nodes, Integers]] = defaultdict(workspace)
    for step in (
        lambda task: _orient(indptr, indices, degree, task[0], task[1], span, higher),
        lambda task: _close_wedges(span, higher, task[0], task[1], *spaces[get_ident()]),
    ):
        list(parallel_map(step, tasks, "Triangles"))
    return reduce(np.ndarray.__iadd__, (count for _, count in spaces.values()))


@kernel
def _orient(
    indptr: Nodes, indices: Nodes, degree: Nodes, start: int, stop: int, span: Nodes, higher: Nodes
) -> None:
    end = indptr[start]
    for node in range(start, stop):
        span[node, 0] = end
        rank = degree[node] << 32 | node
        for slot in range(indptr[node], indptr[node + 1]):
            other = np.uint32(indices[np.uint32(slot)])
            higher[np.uint32(end)] = other
            end += (degree[other] << 32 | np.int64(other)) > rank
        span[node, 1] = end


@kernel
def _close_wedges(
    span: Nodes, higher: Nodes, start: int, stop: int, hits: Nodes, count: Integers
) -> None:
    """`hits` is 0, or for a neighbour of the present node, 1 plus the triangles found on it."""
    last = span[stop - 1, 1] if start < stop else 0
    for node in range(start, stop):
        first, end = np.uint32(span[node, 0]), np.uint32(span[node, 1])
        for slot in range(first, end):
            hits[np.uint32(higher[slot])] = 1
            if slot + 32 < last:
                prefetch(span, 2 * higher[slot + 32])
                prefetch(higher, span[np.uint32(higher[slot + 16]), 0])
        at_node = 0
        for slot in range(first, end):
            middle = np.uint32(higher[slot])
            onward, found = np.uint32(span[middle, 0]), 0
            while onward < np.uint32(span[middle, 1]):  # unrolling a `for` costs short rows more
                far = np.uint32(higher[onward])
                closes = hits[far] > 0
                hits[far] += closes
                found += closes
                onward = np.uint32(onward + 1)
            if found:
                hits[middle] += found
                at_node += found
        if at_node:
            count[node] += at_node
        for slot in range(first, end):
            other = np.uint32(higher[slot])
            if at_node:
                count[other] += hits[other] - 1
            hits[other] = 0


@kernel
def _closed_shares(indptr: Nodes, count: Integers) -> Floats:
    shares = np.empty(len(count))
    for node in range(len(count)):
        k = indptr[node + 1] - indptr[node]
        shares[node] = 2 * count[node] / max(k * (k - 1), 1)
    return shares
