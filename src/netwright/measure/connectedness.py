"""Components."""

import math

import numpy as np

from netwright.core.connectivity import strong_components, weak_components
from netwright.core.convert import as_graph
from netwright.core.types import GraphLike, Nodes


def components(g: GraphLike, *, strong: bool = False) -> Nodes:
    """Each node's component, numbered from the largest, which is 0.

    Components are weak, ignoring direction, unless `strong` asks for those in which every node
    can reach every other along arcs. An isolated node is a component.

    Examples
    --------
    >>> from netwright import Graph
    >>> components(Graph([1], [2])).tolist()
    [1, 0, 0]
    """
    g = as_graph(g)
    if strong and g.directed:
        return largest_first(strong_components(*g.adjacency))
    return largest_first(weak_components(g.source, g.target, g.n_nodes))


def giant_share(g: GraphLike, *, strong: bool = False) -> float:
    """The share of nodes in the largest of the `components`."""
    label = components(g, strong=strong)
    return 1 - np.count_nonzero(label) / len(label) if len(label) else math.nan


def largest_first(label: Nodes) -> Nodes:
    """Renumber groups by descending size."""
    if not np.count_nonzero(label):
        return label
    order = np.argsort(-np.bincount(label), kind="stable")
    place = np.empty(len(order), np.int32)
    place[order] = np.arange(len(order))
    return place[label]
