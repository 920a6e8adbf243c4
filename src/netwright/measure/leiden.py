"""Leiden's search for a division of high modularity (Traag, Waltman and van Eck 2019).

Nodes move between communities while that gains. Each community is then built up again from
connected parts, and those parts are the nodes of the next, coarser level. A node joins the part
that gains most, where the paper draws one with a strong bias towards it.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from netwright.core.intrinsics import prefetch
from netwright.core.kernel import inline, kernel
from netwright.core.progress import Progress
from netwright.core.types import Floats, Integers, Mask, Nodes

_DESCENTS = 2  # the second starts from the first's answer
_VISITS_A_CALL = 2**19
_LEAST_GAIN = 1e-12  # as a share of a node's strength: rounding must not move it to and fro
# A group's row holds its strength, and the weight of the links to it from the node in hand.
_STRENGTH, _PULL = 0, 1


class Level(NamedTuple):
    """An adjacency without loops. No `weight` means that all are 1."""

    indptr: Nodes
    indices: Nodes
    weight: Floats
    strength: Floats


def leiden(graph: Level, resolution: float, rng: Generator) -> Nodes:
    """A community for each node, from 0. Each is connected. Weights must be above 0."""
    price = resolution / float(graph.strength.sum())
    label = np.arange(len(graph.strength), dtype=np.int32)
    with Progress("Communities") as bar:
        for _ in range(_DESCENTS):
            label = _descend(graph, label, price, rng, bar)
    return label


def _descend(graph: Level, label: Nodes, price: float, rng: Generator, bar: Progress) -> Nodes:
    """Improve a division. `price` is the weight expected between two units of strength."""
    place = np.arange(len(label), dtype=np.int32)
    while True:
        n = len(label)
        order = np.arange(n, dtype=np.int32)
        rng.shuffle(order)
        moves = _start_moves(graph.strength, label, order)
        while _move(*graph, price, label, *moves):
            bar.advance()
        part, n_parts = _refine(*graph, price, label, order)
        if n_parts == n:
            return place
        indptr, indices, weight, strength, label = _merge(*graph, label, part, n_parts)
        indptr.setflags(write=False)  # as a Graph's are, so that the kernels compile once
        indices.setflags(write=False)
        graph, place = Level(indptr, indices, weight, strength), part[place]
        bar.advance()


@kernel
def _start_moves(
    strength: Floats, label: Nodes, order: Nodes
) -> tuple[Floats, Nodes, Nodes, Nodes, Mask, Integers]:
    n = len(label)
    groups, size = np.zeros((n, 2)), np.zeros(n, np.int32)
    queue, waiting = np.empty(n + 1, np.int32), np.empty(n, np.bool_)
    for node in range(n):
        groups[label[node], _STRENGTH] += strength[node]
        size[label[node]] += 1
        queue[node], waiting[node] = order[node], True
    unused, n_unused = np.empty(n + 1, np.int32), 0
    for group in range(n):
        unused[n_unused] = group
        n_unused += not size[group]
    cursors = np.zeros(3, np.int64)
    cursors[1], cursors[2] = n, n_unused
    return groups, size, unused, queue, waiting, cursors


@kernel
def _move(
    indptr: Nodes,
    indices: Nodes,
    weight: Floats,
    strength: Floats,
    price: float,
    label: Nodes,
    groups: Floats,
    size: Nodes,
    unused: Nodes,
    queue: Nodes,
    waiting: Mask,
    cursors: Integers,
) -> bool:
    """Move nodes from a ring-shaped queue to their best communities. True if some still wait."""
    n = len(label)
    met = np.empty(n + 1, np.uint32)
    head, tail, n_unused = cursors[0], cursors[1], cursors[2]
    for _ in range(max(_VISITS_A_CALL, n >> 4)):
        if head == tail:
            break
        if head + 16 < (tail if head < tail else n):
            _look_ahead(indptr, indices, weight, strength, queue, head)
        node = np.uint32(queue[head])
        head = head + 1 if head < n else 0
        waiting[node] = False
        home, cost = np.uint32(label[node]), price * strength[node]
        n_met = _gather(indptr, indices, weight, node, label, groups, met, 0)
        groups[home, _STRENGTH] -= strength[node]
        stay = groups[home, _PULL] - cost * groups[home, _STRENGTH] if size[home] > 1 else 0.0
        best, gain = _best(groups, met, n_met, cost)
        if gain < 0 and size[home] > 1:
            best, gain = np.uint32(unused[n_unused - 1]), 0.0
        if gain <= stay + _LEAST_GAIN * strength[node]:
            best = home
        groups[best, _STRENGTH] += strength[node]
        if best == home:
            continue
        label[node] = best
        n_unused -= not size[best]
        size[best] += 1
        size[home] -= 1
        unused[n_unused] = home
        n_unused += not size[home]
        for slot in range(np.uint32(indptr[node]), np.uint32(indptr[node + 1])):
            other = np.uint32(indices[slot])
            woken = (label[other] != best) & (not waiting[other])
            waiting[other] |= woken
            queue[np.uint32(tail)] = other
            tail += woken
            tail = tail if tail <= n else 0
    cursors[0], cursors[1], cursors[2] = head, tail, n_unused
    return bool(head != tail)


@kernel
def _refine(
    indptr: Nodes,
    indices: Nodes,
    weight: Floats,
    strength: Floats,
    price: float,
    label: Nodes,
    order: Nodes,
) -> tuple[Nodes, int]:
    """Let each node that is still alone join a part of its community. Number the parts from 0."""
    n = len(label)
    groups, met = np.zeros((n, 2)), np.empty(n + 1, np.uint32)
    part, joined = np.empty(n, np.int32), np.zeros(n, np.bool_)
    for node in range(n):
        part[node], groups[node, _STRENGTH] = node, strength[node]
    for turn in range(n):
        if turn + 16 < n:
            _look_ahead(indptr, indices, weight, strength, order, turn)
        node = np.uint32(order[turn])
        if joined[node]:
            continue
        n_met = _gather(indptr, indices, weight, node, part, groups, met, 0)
        kept = 0
        for place in range(n_met):  # a part bears the number of one of its nodes
            group = met[np.uint32(kept)] = met[place]
            inside = label[group] == label[node]
            groups[group, _PULL] *= inside
            kept += inside
        best, gain = _best(groups, met, kept, price * strength[node])
        if gain >= 0:
            part[node], joined[best] = best, True
            groups[best, _STRENGTH] += strength[node]
    n_parts = 0
    for node in range(n):
        met[node] = n_parts
        n_parts += part[node] == node
    for node in range(n):
        part[node] = met[np.uint32(part[node])]
    return part, n_parts


@kernel
def _merge(
    indptr: Nodes,
    indices: Nodes,
    weight: Floats,
    strength: Floats,
    label: Nodes,
    part: Nodes,
    n_parts: int,
) -> tuple[Nodes, Nodes, Floats, Floats, Nodes]:
    """The level whose nodes are the parts, and its communities, numbered from 0."""
    n = len(label)
    ends, members = np.zeros(n_parts + 2, np.int32), np.empty(n, np.int32)
    for node in range(n):
        ends[part[node] + 2] += 1
    for whole in range(n_parts):
        ends[whole + 2] += ends[whole + 1]
    for node in range(n):
        members[ends[part[node] + 1]] = node
        ends[part[node] + 1] += 1
    new_indptr, new_label = np.zeros(n_parts + 1, np.int32), np.empty(n_parts, np.int32)
    new_indices, new_weight = np.empty(len(indices) + 1, np.int32), np.empty(len(indices) + 1)
    new_strength, number = np.zeros(n_parts), np.zeros(n, np.int32)
    groups, met = np.zeros((n_parts, 2)), np.empty(n_parts + 1, np.uint32)
    filled = n_labels = 0
    for whole in range(n_parts):
        n_met = 0
        for turn in range(ends[whole], ends[whole + 1]):
            if turn + 16 < n:
                _look_ahead(indptr, indices, weight, strength, members, turn)
            node = np.uint32(members[turn])
            n_met = _gather(indptr, indices, weight, node, part, groups, met, n_met)
            new_strength[whole] += strength[node]
        for place in range(n_met):
            other = new_indices[np.uint32(filled)] = met[place]
            new_weight[np.uint32(filled)], groups[other, _PULL] = groups[other, _PULL], 0.0
            filled += other != whole
        new_indptr[whole + 1] = filled
        community = label[members[ends[whole]]]
        if not number[community]:
            n_labels += 1
            number[community] = n_labels
        new_label[whole] = number[community] - 1
    return new_indptr, new_indices[:filled], new_weight[:filled], new_strength, new_label


@inline
def _gather(
    indptr: Nodes,
    indices: Nodes,
    weight: Floats,
    node: int,
    label: Nodes,
    groups: Floats,
    met: Nodes,
    n_met: int,
) -> int:
    """Add a node's links to the pull of its neighbours' groups, and list those newly met."""
    for slot in range(np.uint32(indptr[node]), np.uint32(indptr[node + 1])):
        group = met[np.uint32(n_met)] = np.uint32(label[np.uint32(indices[slot])])
        pull = groups[group, _PULL]
        groups[group, _PULL] = pull + (weight[slot] if len(weight) else 1.0)
        n_met += pull == 0
    return n_met


@inline
def _best(groups: Floats, met: Nodes, n_met: int, cost: float) -> tuple[int, float]:
    """The group that gains most from the node in hand, and that gain. Clears the pulls."""
    best, most = np.uint32(0), -np.inf
    for place in range(n_met):
        group = met[place]
        gain = groups[group, _PULL] - cost * groups[group, _STRENGTH]
        groups[group, _PULL] = 0.0
        best = group if gain > most else best
        most = gain if gain > most else most
    return best, most


@inline
def _look_ahead(
    indptr: Nodes, indices: Nodes, weight: Floats, strength: Floats, order: Nodes, turn: int
) -> None:
    prefetch(indptr, order[turn + 16])
    prefetch(strength, order[turn + 16])
    slot = indptr[np.uint32(order[turn + 8])]
    prefetch(indices, slot)
    prefetch(indices, slot + 12)
    if len(weight):
        prefetch(weight, slot)
        prefetch(weight, slot + 8)
