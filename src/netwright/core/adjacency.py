"""Neighbour lists in compressed rows."""

from typing import NamedTuple

import numpy as np

from netwright.core.intrinsics import prefetch
from netwright.core.kernel import kernel
from netwright.core.types import Nodes

_AHEAD = 16


class Adjacency(NamedTuple):
    """Node i's neighbours are `indices[indptr[i]:indptr[i + 1]]`, in the order of the edges."""

    indptr: Nodes
    indices: Nodes


def build_adjacency(
    source: Nodes, target: Nodes, n_nodes: int, *, both_ways: bool, edge_ids: bool = False
) -> Adjacency:
    """Group edges by source, or by both ends. With `edge_ids`, list edges, not neighbours."""
    indptr = np.zeros(n_nodes + 2, np.int32)
    indices = np.empty(len(source) * (1 + both_ways), np.int32)
    _counting_sort(source, target, both_ways, edge_ids, indptr, indices)
    indptr.setflags(write=False)
    indices.setflags(write=False)
    return Adjacency(indptr[:-1], indices)


@kernel
def _counting_sort(
    source: Nodes, target: Nodes, both_ways: bool, edge_ids: bool, indptr: Nodes, indices: Nodes
) -> None:
    m = len(source)
    count, cursor = indptr[2:], indptr[1:]  # filling moves each cursor to its row's end
    for edge in range(m):
        count[np.uint32(source[edge])] += 1
        if both_ways:
            count[np.uint32(target[edge])] += 1
    for node in range(1, len(count)):
        count[node] += count[node - 1]
    for edge in range(m):
        if edge + 2 * _AHEAD < m:
            prefetch(cursor, source[edge + 2 * _AHEAD])
            prefetch(indices, cursor[np.uint32(source[edge + _AHEAD])])
            if both_ways:
                prefetch(cursor, target[edge + 2 * _AHEAD])
                prefetch(indices, cursor[np.uint32(target[edge + _AHEAD])])
        u, v = np.uint32(source[edge]), np.uint32(target[edge])
        indices[np.uint32(cursor[u])] = edge if edge_ids else v
        cursor[u] += 1
        if both_ways:
            indices[np.uint32(cursor[v])] = edge if edge_ids else u
            cursor[v] += 1


@kernel
def has_loops_or_repeats(indptr: Nodes, indices: Nodes) -> bool:
    """Whether any row lists itself, or a neighbour twice."""
    seen_from = np.empty(len(indptr) - 1, np.int32)
    seen_from[:] = -1
    for node in range(len(seen_from)):
        seen_from[node] = node
        for slot in range(indptr[node], indptr[node + 1]):
            neighbour = np.uint32(indices[slot])
            if seen_from[neighbour] == node:
                return True
            seen_from[neighbour] = node
    return False
