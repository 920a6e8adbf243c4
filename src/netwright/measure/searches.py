"""What the measures that search from every node have in common."""

import numpy as np

from netwright.core.connectivity import weak_components
from netwright.core.graph import Graph
from netwright.core.kernel import inline, kernel
from netwright.core.types import Floats, Nodes
from netwright.measure.weights import positive_weights


def source_tasks(g: Graph, sources: Nodes, steps: float, multiple: int = 1) -> list[Nodes]:
    """Cut sources into runs whose searches take about `steps` steps, at a `multiple` of sources.

    A search stays in its component, so a graph of many small ones needs few tasks.
    """
    if len(sources) * (g.n_nodes + 2 * g.n_edges) <= steps:
        return [sources]
    label = weak_components(g.source, g.target, g.n_nodes)
    cost = np.bincount(label, g.degree() + 1)[label[sources]]
    task = np.cumsum(cost)[multiple - 1 : -1 : multiple] // steps
    return np.split(sources, (np.flatnonzero(np.diff(task, prepend=0)) + 1) * multiple)


def slot_lengths(g: Graph, purpose: str) -> Floats:
    """The weight behind each entry of the adjacency, taken as a length."""
    return positive_weights(g, purpose)[g.incident_edges()]


@kernel
def dijkstra(
    indptr: Nodes,
    indices: Nodes,
    length: Floats,
    source: int,
    distance: Floats,
    order: Nodes,
    keys: Floats,
    heap: Nodes,
) -> int:
    """Fill `order` with the nodes reached, nearest first, and return how many there are.

    `distance` must be infinite on entry. The heap needs room for an entry a slot, and two more.
    """
    distance[source] = keys[1] = 0.0
    heap[1] = source
    size, reached = 1, 0
    while size:
        node, so_far = heap[1], keys[1]
        size -= 1
        _sift(keys, heap, _sink_hole(keys, heap, size), keys[size + 1], heap[size + 1])
        if so_far > distance[node]:
            continue
        order[reached] = node
        reached += 1
        for slot in range(np.uint32(indptr[node]), np.uint32(indptr[node + 1])):
            other, onward = indices[slot], so_far + length[slot]
            if onward < distance[np.uint32(other)]:
                distance[np.uint32(other)] = onward
                size += 1
                _sift(keys, heap, size, onward, other)
    return reached


@inline
def _sink_hole(keys: Floats, heap: Nodes, size: int) -> int:
    """Move the hole at the top to a leaf, along the smaller children; this has no branch to miss."""
    hole = 1
    while 2 * hole < size:
        child = 2 * hole + (keys[np.uint32(2 * hole + 1)] < keys[np.uint32(2 * hole)])
        keys[np.uint32(hole)], heap[np.uint32(hole)] = (
            keys[np.uint32(child)],
            heap[np.uint32(child)],
        )
        hole = child
    if 2 * hole == size:
        keys[hole], heap[hole] = keys[size], heap[size]
        hole = size
    return hole


@inline
def _sift(keys: Floats, heap: Nodes, hole: int, key: float, node: int) -> None:
    while hole > 1 and keys[np.uint32(hole >> 1)] > key:
        parent = np.uint32(hole >> 1)
        keys[np.uint32(hole)], heap[np.uint32(hole)] = keys[parent], heap[parent]
        hole >>= 1
    keys[np.uint32(hole)], heap[np.uint32(hole)] = key, node
