"""Independent pairs whose chances are products, min(1, a_i a_j), in time linear in the graph.

The method is Miller and Hagberg's (2011, "Efficient generation of networks with given expected
degrees").
"""

import math

import numpy as np
from numpy.random import Generator

from netwright.core.checks import require_room
from netwright.core.kernel import kernel
from netwright.core.progress import Progress
from netwright.core.types import Floats, Integers, Nodes
from netwright.models.base import BLOCK


def product_degrees(factors: Floats) -> Floats:
    """Each node's expected degree."""
    order = np.argsort(factors)[::-1]
    degrees = np.empty(len(factors))
    degrees[order] = _degrees(factors[order])
    return degrees


def product_pairs(factors: Floats, rng: Generator) -> tuple[Nodes, Nodes]:
    """The ends of the pairs that are joined."""
    order = np.argsort(factors)[::-1].astype(np.int32)
    descending = factors[order]
    expected = float(_degrees(descending).sum()) / 2
    require_room(len(factors), expected)
    source, target = np.empty((2, int(expected + 4 * math.sqrt(expected)) + 64), np.int32)
    place = np.array([0, 1])
    found = 0
    with Progress("Drawing edges", expected) as bar:
        while place[0] < len(factors):
            if found == len(source):
                source, target = np.resize(source, 2 * found), np.resize(target, 2 * found)
            size = min(BLOCK, len(source) + len(factors))
            waits, coins = rng.standard_exponential(size), rng.random(size)
            more = _thin(descending, order, place, waits, coins, source[found:], target[found:])
            found += more
            bar.advance(more)
    return source[:found], target[:found]


@kernel
def _degrees(descending: Floats) -> Floats:
    degrees = np.empty(len(descending))
    certain, rest = len(descending), 0.0  # the partners before `certain` are sure to be joined
    for node in range(len(descending)):
        own = descending[node]
        while certain and own * descending[certain - 1] < 1:
            certain -= 1
            rest += descending[certain]
        degrees[node] = max(certain + own * rest - min(own * own, 1.0), 0.0)
    return degrees


@kernel
def _thin(
    descending: Floats,
    order: Nodes,
    place: Integers,
    waits: Floats,
    coins: Floats,
    source: Nodes,
    target: Nodes,
) -> int:
    """Skip along each row at the last chance seen, which bounds the next. Gives the pairs found.

    `place` holds the row and column from which to go on.
    """
    n, row, column, found = len(descending), place[0], place[1], 0
    for draw in range(len(waits)):
        if row == n or found == len(source):
            break
        bound = min(descending[row] * descending[column], 1.0) if column < n else 0.0
        skip = waits[draw] / -math.log1p(-bound) if bound > 0 else np.inf
        if skip >= n - column:
            row, column = row + 1, row + 2
            continue
        column += int(skip)
        source[found], target[found] = order[row], order[column]
        found += coins[draw] * bound < descending[row] * descending[column]
        column += 1
    place[0], place[1] = row, column
    return found
