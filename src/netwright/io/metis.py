"""METIS graph files (Karypis and Kumar), as in the DIMACS collections."""

import numpy as np

from netwright.core.errors import InputError
from netwright.core.types import Array
from netwright.io.cells import split_cells
from netwright.io.choices import Choices, option
from netwright.io.ends import names_from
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
    listed = np.delete(body.flat, np.add.outer(firsts, np.arange(leading)).ravel())
    source = np.repeat(np.arange(len(body), dtype=np.int32), counts // step)
    lines = body.lines[source]
    target = node_numbers(body, listed[::step], lines, n)
    _require_both_ways(source, target, m)
    kept = source <= target
    rows = Rows("METIS", source[kept], target[kept], names_from(np.arange(1, n + 1)), False)
    rows.mutual = np.ones(len(rows.source), bool)
    if has_weights:
        rows.edges["weight"] = numbers(body, listed[1::2], lines, "the weights")[kept]
    for place in range(leading):
        name = "size" if place < has_sizes else f"weight{place - has_sizes or ''}"
        rows.nodes[name] = numbers(body, body.column(place), body.lines, "the node weights")
    return rows


def _require_both_ways(source: Array, target: Array, declared: int) -> None:
    up, down = source < target, source > target
    loops = len(source) - up.sum() - down.sum()
    if declared not in (up.sum() + loops, up.sum() + loops // 2) or up.sum() != down.sum():
        raise InputError(
            f"its METIS header declares {declared:,} edges, each to be listed from both ends, "
            f"but it lists {len(source):,} ends"
        )
    forward = np.sort(source[up].astype(np.int64) << 32 | target[up])
    backward = np.sort(target[down].astype(np.int64) << 32 | source[down])
    if (differ := forward != backward).any():
        low, high = divmod(int(min(forward[differ][0], backward[differ][0])), 2**32)
        raise InputError(f"the edge between {low + 1} and {high + 1} is listed from one end only")
