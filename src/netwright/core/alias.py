"""Draws in proportion to fixed weights, at a constant cost each (Walker 1977, Vose 1991)."""

import numpy as np

from netwright.core.intrinsics import prefetch
from netwright.core.kernel import inline, kernel
from netwright.core.types import Floats, Nodes

_AHEAD = 24


def alias_table(weights: Floats) -> Floats:
    """A row for each item: the chance to keep it, and the item to take otherwise.

    The weights must be finite and at least 0, with one above 0.

    Examples
    --------
    >>> alias_table(np.array([1.0, 3.0])).tolist()
    [[0.5, 1.0], [1.0, 1.0]]
    """
    scaled = weights / weights.max()
    scaled *= len(scaled) / scaled.sum()
    table = np.empty((len(scaled), 2))
    _pair_up(scaled, table)
    return table


@kernel
def _pair_up(scaled: Floats, table: Floats) -> None:
    n = len(scaled)
    donor = 0
    for item in range(n):
        table[item, 0], table[item, 1] = 1.0, item
    for item in range(n):
        short = item
        # A donor that falls short is topped up at once if the sweep has passed it.
        while short <= item and scaled[short] < 1:
            while donor < n and scaled[donor] < 1:
                donor += 1
            if donor == n:  # what is left falls short of 1 by rounding alone
                return
            table[short, 0], table[short, 1] = scaled[short], donor
            scaled[donor] -= 1 - scaled[short]
            short = donor


@inline
def pick(table: Floats, uniform: float) -> int:
    """The item that one uniform number in [0, 1) selects."""
    place = uniform * len(table)
    row = np.uint32(place)
    return np.int64(row) if place - row < table[row, 0] else np.int64(table[row, 1])  # type: ignore[return-value]


@kernel
def pick_many(table: Floats, uniforms: Floats, items: Nodes) -> None:
    """Fill `items` with a pick for each uniform number."""
    for draw in range(len(uniforms)):
        if draw + _AHEAD < len(uniforms):
            prefetch(table, 2 * int(uniforms[draw + _AHEAD] * len(table)))
        items[draw] = pick(table, uniforms[draw])
