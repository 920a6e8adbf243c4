"""Merging a file's repeated rows and dropping its loops, with an account of both."""

from dataclasses import replace

import numpy as np

from netwright.core.errors import InputError
from netwright.core.graph import Graph
from netwright.core.merging import first_of_pair, merge_rows
from netwright.core.types import Floats, Nodes
from netwright.core.view import counted


def simplified(g: Graph) -> Graph:
    """The graph with one edge for each pair: its earliest row, with the sum of its weights.

    Where every edge is listed both ways with equal weight, the mirror rows add nothing.
    """
    first = first_of_pair(g.source, g.target, g.n_nodes, directed=g.directed)
    kept = np.count_nonzero(first == np.arange(g.n_edges, dtype=np.int32))
    if kept == g.n_edges:
        vars(g)["is_simple"] = True
        return g
    loops = np.count_nonzero(first < 0)
    repeats = g.n_edges - kept - loops
    edges = merge_rows(first, {"source": g.source, "target": g.target, **g.edges})
    notes = [f"Dropped {counted(loops, 'self-loop')}."] * bool(loops)
    asymmetric = g.provenance.asymmetric
    if repeats:
        how = "" if g.weight is None else ", adding their weights"
        if g.weight is not None and not g.directed:
            one_way, differ = _mirror(g, first, g.weight)
            asymmetric |= differ
            if one_way is not None:
                edges["weight"], how = one_way, "; each edge is listed both ways and weighed once"
        how += "" if g.time is None else "; a merged edge keeps its earliest time"
        notes.append(f"Merged {counted(repeats, 'repeated row')}{how}.")
    if "weight" in edges and not np.isfinite(edges["weight"]).all():
        raise InputError("the weights of a repeated edge add up to more than a float can hold")
    rows = g if g.time is not None and repeats else g.provenance.rows
    return Graph.adopt(
        edges.pop("source"),
        edges.pop("target"),
        g.n_nodes,
        directed=g.directed,
        simple=True,
        nodes=g.nodes,
        edges=edges,
        provenance=replace(
            g.provenance, notes=(*g.provenance.notes, *notes), asymmetric=asymmetric, rows=rows
        ),
        history=g.history,
    )


def _mirror(g: Graph, first: Nodes, weight: Floats) -> tuple[Floats | None, bool]:
    """Each pair's weight one way, if the other way is always equal; and whether one differs."""
    pairs = first == np.arange(g.n_edges, dtype=np.int32)
    ways = [g.source < g.target, g.source > g.target]
    there, back = (np.bincount(first[way], minlength=g.n_edges)[pairs] > 0 for way in ways)
    if not (there & back).any():
        return None, False
    up, down = (np.bincount(first[way], weight[way], g.n_edges)[pairs] for way in ways)
    differ = there & back & ~np.isclose(up, down, rtol=1e-12, atol=0)
    return (up if (there & back & ~differ).all() else None), bool(differ.any())
