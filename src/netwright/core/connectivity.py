"""Weak and strong components, on plain arrays."""

import numpy as np

from netwright.core.kernel import kernel
from netwright.core.types import Nodes
from netwright.core.union_find import find, union


@kernel
def weak_components(source: Nodes, target: Nodes, n_nodes: int) -> Nodes:
    """A label for each node, from 0, in order of each component's first node."""
    sets = np.empty(n_nodes, np.int32)
    sets[:] = -1
    for edge in range(len(source)):
        parent = sets[np.uint32(source[edge])]
        if parent < 0 or parent != sets[np.uint32(target[edge])]:  # most ends share a parent
            union(sets, source[edge], target[edge])
    label = np.empty(n_nodes, np.int32)
    label[:] = -1
    count = 0
    for node in range(n_nodes):
        root = find(sets, node)
        if label[root] < 0:
            label[root] = count
            count += 1
        label[node] = label[root]
    return label


@kernel
def strong_components(indptr: Nodes, indices: Nodes) -> Nodes:
    """A label for each node, from 0; arcs between components lead to lower labels.

    Tarjan's search, in Pearce's (2016) form that keeps one number a node.
    """
    n = len(indptr) - 1
    rank = np.zeros(n, np.int32)  # 0 unseen; low while open; n - label once placed
    path = np.empty((n, 3), np.int32)  # node, its next arc, the rank that it began with
    waiting = np.empty(n, np.int32)
    n_waiting = n_open = count = 0
    for start in range(n):
        if rank[start]:
            continue
        depth, n_open = 0, 1
        rank[start] = 1
        path[0, 0], path[0, 1], path[0, 2] = start, indptr[start], 1
        while depth >= 0:
            node, arc = path[depth, 0], np.int64(path[depth, 1])
            low, end = rank[node], indptr[node + 1]
            while arc < end and rank[indices[arc]]:
                low = min(low, rank[indices[arc]])
                arc += 1
            rank[node] = low
            if arc < end:
                path[depth, 1] = arc
                child = indices[arc]
                depth += 1
                n_open += 1
                rank[child] = n_open
                path[depth, 0], path[depth, 1], path[depth, 2] = child, indptr[child], n_open
                continue
            waiting[n_waiting] = node
            n_waiting += 1
            if low == path[depth, 2]:
                while n_waiting and rank[waiting[n_waiting - 1]] >= low:
                    n_waiting -= 1
                    n_open -= 1
                    rank[waiting[n_waiting]] = n - count
                count += 1
            depth -= 1
    for node in range(n):
        rank[node] = n - rank[node]
    return rank
