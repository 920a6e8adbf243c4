"""What the measures that search from every node have in common."""

import numpy as np

from netwright.core.connectivity import weak_components
from netwright.core.graph import Graph
from netwright.core.types import Nodes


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
