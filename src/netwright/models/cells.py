"""Random cells of a table with ragged rows, in time that goes as the rows plus the cells drawn.

The cells stand for the pairs that a model may join: row i of length i gives every pair once.
"""

import math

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
            hazards = np.minimum(-np.log1p(-p), _CERTAIN)
    else:
        hazards = np.array([-math.log1p(-p) if p < 1 else _CERTAIN])
    expected = float(lengths @ p if isinstance(p, np.ndarray) else p * _cell_count(lengths))
    require_room(len(lengths), expected)
    room = int(expected + 4 * math.sqrt(expected)) + 1
    rows, columns = np.empty(room, np.int32), np.empty(room, np.int32)
    found = 0
    with Progress("Drawing edges", expected) as bar:
        while True:
            if found == len(rows):
                rows, columns = np.resize(rows, 2 * found), np.resize(columns, 2 * found)
            waits = rng.standard_exponential(min(BLOCK, len(rows) - found))
            more = _skip(lengths, hazards, waits, rows, columns, found)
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


@kernel
def _cell_count(lengths: Nodes) -> int:
    count = 0
    for length in lengths:
        count += length
    return count


@kernel
def _skip(
    lengths: Nodes, hazards: Floats, waits: Floats, rows: Nodes, columns: Nodes, found: int
) -> int:
    """Spend each wait on passing cells, and keep the one where it runs out. Gives their number."""
    row, column = (rows[found - 1], columns[found - 1] + 1) if found else (0, 0)
    last = len(hazards) - 1
    for draw in range(len(waits)):
        wait = waits[draw]
        while row < len(lengths) and wait >= (lengths[row] - column) * hazards[min(row, last)]:
            wait -= (lengths[row] - column) * hazards[min(row, last)]
            row, column = row + 1, 0
        if row == len(lengths):
            return draw
        column = min(column + int(wait / hazards[min(row, last)]), lengths[row] - 1)
        rows[found + draw], columns[found + draw] = row, column
        column += 1
    return len(waits)


@kernel
def _drop(rows: Nodes, columns: Nodes, draws: Floats) -> None:
    for draw in range(len(draws)):
        left = len(rows) - draw
        cell = int(draws[draw] * left)
        rows[cell], columns[cell] = rows[left - 1], columns[left - 1]
