"""METIS graph files (Karypis and Kumar), as in the DIMACS collections."""

import numpy as np

from netwright.core.errors import InputError
from netwright.core.types import Array, Nodes
from netwright.io.cells import split_cells
from netwright.io.choices import Choices, option
from netwright.io.ends import counted_names
from netwright.io.numbered import counts_in, node_numbers, numbers
from netwright.io.opening import Content, require_declared
from netwright.io.rows import Rows


def read(content: Content, choices: Choices) -> Rows:
    """Read a header of "nodes edges [flags [weights]]", then a line of neighbours for each node."""
    cells = split_cells(content.data, " ", keep_blank=True)
    cells = cells[int((cells.widths > 0).argmax()) if len(cells) else 0 :]
    n, m, *more = counts_in(cells, 0, "METIS's counts of nodes and edges", least=2)
    require_declared(n, content.data)
    has_sizes, has_loads, has_weights = (digit == "1" for digit in f"{[*more, 0][0]:03}"[-3:])
    leading = has_sizes + has_loads * [*more[1:], 1][0]
    body = cells[1 : n + 1]
    if (beyond := cells[n + 1 :]).widths.any():
        raise InputError(
            f"line {beyond.lines[(beyond.widths > 0).argmax()]} is past the {n:,} nodes that "
            f"METIS's header declares; if it is an edge list, use {option('format', 'edges')}"
        )
    if leading > len(body.flat) or (leading and len(body) < n):
        raise InputError("the file ends before the node weights that its header declares")
    step, counts = 1 + has_weights, body.widths - leading
    if (wrong := (counts < 0) | (counts % step != 0)).any():
        raise InputError(
            f"line {body.lines[wrong.argmax()]} lacks a weight that the header declares"
        )
    firsts = body.starts[:-1] - body.starts[0]
    listed = (
        np.delete(body.flat, np.add.outer(firsts, np.arange(leading))) if leading else body.flat
    )
    source = np.repeat(np.arange(len(body), dtype=np.int32), counts // step)
    lines = np.repeat(body.lines.astype(np.int32), counts // step)
    target = node_numbers(body, listed[::step], lines, n)
    _require_both_ways(source, target, m, body.lines)
    kept = np.flatnonzero(source <= target)
    rows = Rows("METIS", source[kept], target[kept], counted_names(n), False)
    rows.mutual = np.ones(len(rows.source), bool)
    if has_weights:
        rows.edges["weight"] = numbers(body, listed[1::2], lines, "the weights")[kept]
    for place in range(leading):
        name = "size" if place < has_sizes else f"weight{place - has_sizes or ''}"
        rows.nodes[name] = numbers(body, body.column(place), body.lines, "the node weights")
    return rows


def _require_both_ways(source: Nodes, target: Nodes, declared: int, lines: Array) -> None:
    up, down = np.count_nonzero(source < target), np.count_nonzero(source > target)
    loops = len(source) - up - down
    if declared not in (up + loops, up + loops // 2) or up != down:
        raise InputError(
            f"its METIS header declares {declared:,} edges, each to be listed from both ends, "
            f"but it lists {len(source):,} ends"
        )
    # A checksum, which wraps round: an edge that is listed both ways adds the same to each side.
    u, v = source.view(np.uint32), target.view(np.uint32)
    if (u * u * v).sum(dtype=np.uint32) != (v * v * u).sum(dtype=np.uint32) or u.sum() != v.sum():
        forward, backward = (a.astype(np.int64) << 32 | b for a, b in ((u, v), (v, u)))
        place = np.isin(forward, backward).argmin()
        raise InputError(
            f"line {lines[u[place]]} lists node {v[place] + 1}, which does not list it in return"
        )
