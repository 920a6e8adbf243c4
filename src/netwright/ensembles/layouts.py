"""Which pairs of nodes may link: any two, any two in order, or one from each side."""

from typing import Literal

import numpy as np

from netwright.core.errors import InputError
from netwright.core.graph import Graph
from netwright.core.types import Mask

Layout = Literal["undirected", "directed", "bipartite"]


def layout_of(g: Graph) -> Layout:
    """A graph is bipartite if its nodes have a `side` column."""
    if "side" in g.nodes:
        return "bipartite"
    return "directed" if g.directed else "undirected"


def first_side(g: Graph) -> Mask:
    """The nodes on the side that the first edge starts from, once every edge is seen to cross."""
    side = g.nodes["side"]
    first: Mask = side == side[g.source[0] if g.n_edges else slice(1)]
    others = side[~first]
    if (others != others[:1]).any():
        raise InputError("the node column 'side' marks a bipartite graph, so it needs two values")
    starts = first[g.source]
    for edge in np.flatnonzero(starts == first[g.target])[:1]:
        u, v = g.labels[[g.source[edge], g.target[edge]]].tolist()
        raise InputError(
            f"the node column 'side' marks a bipartite graph, but {u!r} and {v!r} are linked "
            "and on the same side"
        )
    if g.directed and not starts.all():
        raise InputError(
            "a bipartite null model needs all arcs to run from one side to the other; "
            "read the graph as undirected"
        )
    return first
