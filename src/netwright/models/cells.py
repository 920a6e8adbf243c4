"""Random cells of a table with ragged rows, in time that goes as the rows plus the cells drawn.

The cells stand for the pairs that a model may join: row i of length i gives every pair once.
"""

import math
from functools import partial

import numpy as np
from numpy.random import Generator

from netwright.core.checks import require_room
from netwright.core.kernel import kernel
from netwright.core.progress import Progress
from netwright.core.types import Floats, Nodes
from netwright.models.base import BLOCK

_CERTAIN = 1e3  # a hazard that no exponential draw exceeds


def random_cells(lengths: Nodes, p: float | Floats, rng: Generator) -> tuple[Nodes, Nodes]:
    """The rows and columns, in reading order, of cells kept independently with probability `p`.

    `p` is one number, or one for each row.
    """
    if isinstance(p, np.ndarray):
        with np.errstate(divide="ignore"):
            skip = partial(_skip_by_row, np.minimum(-np.log1p(-p), _CERTAIN))
        expected = float(lengths @ p)
    else:
        skip = partial(_skip_evenly, -1 / math.log1p(-max(float(p), 1e-300)) if p < 1 else 0.0)
        expected = float(p) * _cell_count(lengths)
    require_room(len(lengths), expected)
    room = int(expected + 4 * math.sqrt(expected)) + 1
    rows, columns = np.empty(room, np.int32), np.empty(room, np.int32)
    found = 0
    with Progress("Drawing edges", expected) as bar:
        while True:
            if found == len(rows):
                rows, columns = np.resize(rows, 2 * found), np.resize(columns, 2 * found)
            waits = rng.standard_exponential(min(BLOCK, len(rows) - found))
            more = skip(lengths, waits, rows, columns, found)
            found += more
            if more < len(waits):
                return rows[:found], columns[:found]
            bar.advance(more)


def chosen_cells(lengths: Nodes, count: int, rng: Generator) -> tuple[Nodes, Nodes]:
    """The rows and columns of a uniform set of `count` cells, which the table must have."""
    p = min(1.0, (count + 3 * math.sqrt(count)) / max(_cell_count(lengths), 1))
    while True:  # given their number, independent cells are a uniform set: drop the surplus
        rows, columns = random_cells(lengths, p, rng)
        if len(rows) >= count:
            _drop(rows, columns, rng.random(len(rows) - count))
            return rows[:count], columns[:count]


def _cell_count(lengths: Nodes) -> int:
    return int(np.add.reduce(lengths, dtype=np.int64))


@kernel
def _skip_evenly(
    pace: float, lengths: Nodes, waits: Floats, rows: Nodes, columns: Nodes, found: int
) -> int:
    """Pass `pace` cells for each unit of a wait, and keep the next. Gives the number kept."""
    row, column = (rows[found - 1], columns[found - 1]) if found else (0, -1)
    for draw in range(len(waits)):
        column += 1 + int(min(waits[draw] * pace, 2.0**62))
        while row < len(lengths) and column >= lengths[np.uint32(row)]:
            column -= lengths[np.uint32(row)]
            row += 1
        if row == len(lengths):
            return draw
        rows[np.uint32(found + draw)], columns[np.uint32(found + draw)] = row, column
    return len(waits)


@kernel
def _skip_by_row(
    hazards: Floats, lengths: Nodes, waits: Floats, rows: Nodes, columns: Nodes, found: int
) -> int:
    """As `_skip_evenly`, where passing a cell costs its row's hazard."""
    row, column = (rows[found - 1], columns[found - 1] + 1) if found else (0, 0)
    for draw in range(len(waits)):
        wait = waits[draw]
        while row < len(lengths) and wait >= (lengths[row] - column) * hazards[row]:
            wait -= (lengths[row] - column) * hazards[row]
            row, column = row + 1, 0
        if row == len(lengths):
            return draw
        column = min(column + int(wait / hazards[row]), lengths[row] - 1)
        rows[found + draw], columns[found + draw] = row, column
        column += 1
    return len(waits)


@kernel
def _drop(rows: Nodes, columns: Nodes, draws: Floats) -> None:
    for draw in range(len(draws)):
        left = len(rows) - draw
        cell = int(draws[draw] * left)
        rows[cell], columns[cell] = rows[left - 1], columns[left - 1]
