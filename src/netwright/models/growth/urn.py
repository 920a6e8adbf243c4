"""Attachment in O(1) a draw, from a list of edge ends.

A node has a ball in the urn for each unit of degree above `base`. A uniform ball or else a uniform
node gives a proposal ∝ slope × balls + floor: a line that lies on or above every node's weight.
Accepting by the ratio of the two makes the draw exact.
"""

from typing import NamedTuple

import numpy as np

from netwright.core.intrinsics import prefetch
from netwright.core.kernel import inline
from netwright.core.types import Floats, Integers, Nodes
from netwright.models.growth.memory import aligned
from netwright.models.growth.network import (
    EDGES,
    NEVER,
    TINY,
    Law,
    Network,
    free_slot,
    join,
    weight,
)
from netwright.models.growth.stream import GOLDEN, peek, uniform

_BALLS, _BALL_ROOM, _NODE_ROOM = range(3)
_END = 4
_AHEAD = 12
_CACHED = 2**16  # balls


class Urn(NamedTuple):
    """The balls, and the line that bounds the weights."""

    balls: Nodes  # a NEVER follows the last
    counts: Integers
    # Balls and then nodes lie along a ruler: where each kind starts, how many go to a unit of
    # weight, and where the ruler ends. It runs a little past the last of each, so that it seldom
    # changes and later draws can be fetched early.
    ruler: Floats
    base: int
    slope: float
    floor: float
    exact: bool  # the line is the weight itself, so degrees are not kept


def new_urn(
    degree: Nodes, capacity: int, base: int, slope: float, floor: float, *, exact: bool
) -> Urn:
    """An urn for a start graph with these degrees."""
    start = np.arange(len(degree)).repeat(degree - base)
    balls = aligned(capacity + 1, np.int32)
    balls[: len(start)], balls[len(start)] = start, NEVER
    ruler = np.array([0, 0, 1 / slope, 1 / floor, 0])
    return Urn(balls, np.array([len(start), 0, 0]), ruler, base, slope, floor, exact)


@inline
def widen(urn: Urn, n_nodes: int) -> None:
    """Bring every ball and node onto the ruler."""
    counts = urn.counts
    if counts[_BALLS] > counts[_BALL_ROOM] or n_nodes > counts[_NODE_ROOM]:
        counts[_BALL_ROOM] = counts[_BALLS] + (counts[_BALLS] >> 7)
        counts[_NODE_ROOM] = n_nodes + (n_nodes >> 7)
        urn.ruler[1] = urn.slope * counts[_BALL_ROOM]
        urn.ruler[_END] = urn.ruler[1] + urn.floor * counts[_NODE_ROOM]


@inline
def _place(urn: Urn, chance: float) -> tuple[int, int]:
    """What a uniform number picks: 0 and a ball, or 1 and a node."""
    point = chance * urn.ruler[_END]
    kind = int(point >= urn.ruler[1])
    return kind, int((point - urn.ruler[np.uint32(kind)]) * urn.ruler[np.uint32(2 + kind)])


@inline
def _proposal(urn: Urn, chance: float) -> int:
    """A node, perhaps one that is not yet born. A branch here could not be predicted."""
    kind, index = _place(urn, chance)
    owner = urn.balls[np.uint32(min(index & (kind - 1), urn.counts[_BALLS]))]
    return int((owner & (kind - 1)) | (index & -kind))


@inline
def _fetch_ahead(urn: Urn, law: Law, net: Network) -> None:
    prefetch(urn.balls, _place(urn, peek(net.stream, 4 * _AHEAD))[1])
    if not urn.exact:
        soon = _proposal(urn, peek(net.stream, 2 * _AHEAD))
        prefetch(net.degree, soon)
        prefetch(law.fitness, min(soon, len(law.fitness)))
        prefetch(law.attractiveness, min(soon, len(law.attractiveness)))


@inline
def link_from_urn(urn: Urn, law: Law, net: Network, newcomer: int) -> None:
    """Join the newcomer to one more of the older nodes."""
    for _ in range(2**62 if urn.exact else 64 + newcomer):
        net.stream[0] += GOLDEN + GOLDEN  # a try takes two numbers: to accept, and to propose
        if urn.counts[_BALLS] > _CACHED:
            _fetch_ahead(urn, law, net)
        node = _proposal(urn, peek(net.stream, 0))
        if node >= newcomer:
            continue
        if not urn.exact:
            k = net.degree[np.uint32(node)]
            line = urn.slope * (k - urn.base) + urn.floor
            if peek(net.stream, -1) * line >= weight(law, node, k):
                continue
        slot = free_slot(net, newcomer, node)
        if slot >= 0:
            break
    else:
        node, slot = _scan(law, net, newcomer)
    join(net, newcomer, node, slot)


@inline
def _scan(law: Law, net: Network, newcomer: int) -> tuple[int, int]:
    """The same draw by a pass over all nodes, for when nearly every proposal is refused."""
    total, pick, place = 0.0, -1, -1
    for node in range(newcomer):
        slot = free_slot(net, newcomer, node)
        if slot >= 0:
            share = max(weight(law, node, net.degree[node]), TINY)
            total += share
            if uniform(net.stream) * total < share:
                pick, place = node, slot
    return pick, place


@inline
def refill(urn: Urn, net: Network, newcomer: int, first_edge: int) -> None:
    """Put a step's edges into the degrees and the urn."""
    n_balls = urn.counts[_BALLS]
    for edge in range(first_edge, net.counts[EDGES]):
        target = net.target[np.uint32(edge)]
        if not urn.exact:
            net.degree[np.uint32(target)] += 1
        urn.balls[np.uint32(n_balls)] = target
        n_balls += 1
    if not net.directed:
        net.degree[np.uint32(newcomer)] = k = net.counts[EDGES] - first_edge
        for _ in range(k - urn.base):
            urn.balls[np.uint32(n_balls)] = newcomer
            n_balls += 1
    urn.balls[np.uint32(n_balls)] = NEVER
    urn.counts[_BALLS] = n_balls
