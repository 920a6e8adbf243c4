"""Weights that change, in a tree of partial sums: a draw or an update costs O(log n).

The tree is one array. The root is entry 3 and entry i has the four children from 4i - 8, which
share a cache line. Parents are summed afresh from their children, so nothing drifts.
"""

import numpy as np
from numba.extending import register_jitable

from netwright.core.kernel import inline
from netwright.core.types import Floats
from netwright.models.growth.stream import Stream, uniform

ROOT = 3


@register_jitable  # type: ignore[untyped-decorator]
def tree_size(n_items: int) -> int:
    """How many zeros make a tree in which every item weighs nothing."""
    return 4 * (n_items // 3 + 2)


@inline
def _first_leaf(tree: Floats) -> int:
    return (len(tree) >> 2) + 2


@inline
def get_leaf(tree: Floats, item: int) -> float:
    """An item's weight."""
    return float(tree[np.uint64(_first_leaf(tree) + item)])


@inline
def set_leaf(tree: Floats, item: int, weight: float) -> None:
    """Change an item's weight."""
    entry = _first_leaf(tree) + item
    if tree[np.uint64(entry)] == weight:
        return
    tree[np.uint64(entry)] = weight
    while entry > ROOT:
        # The sum is carried up in a register: the siblings' part does not wait for it.
        weight += (
            tree[np.uint64(entry ^ 1)] + tree[np.uint64(entry ^ 2)] + tree[np.uint64(entry ^ 3)]
        )
        entry = (entry >> 2) + 2
        tree[np.uint64(entry)] = weight


@inline
def draw_leaf(tree: Floats, stream: Stream) -> int:
    """An item, in proportion to its weight. The total must be positive and finite."""
    first_leaf = _first_leaf(tree)
    while True:
        rest = uniform(stream) * tree[ROOT]
        entry = ROOT
        while entry < first_leaf:
            entry = 4 * entry - 8
            one = tree[np.uint64(entry)]
            two = one + tree[np.uint64(entry + 1)]
            three = two + tree[np.uint64(entry + 2)]
            entry += (rest >= one) + (rest >= two) + (rest >= three)
            rest -= max(one * (rest >= one), two * (rest >= two), three * (rest >= three))
        if tree[np.uint64(entry)] > 0:  # rounding can overshoot into an empty leaf
            return entry - first_leaf
