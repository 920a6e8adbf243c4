"""Two ways to spend Link Entropy on the largest piece alone, until it splits."""

import math

import numpy as np
from numpy.random import Generator

from netwright.core.checks import require_memory
from netwright.core.graph import Graph
from netwright.core.kernel import inline, kernel
from netwright.core.progress import chunks
from netwright.core.types import Floats, Integers, Mask, Nodes
from netwright.core.union_find import find, union
from netwright.links.entropy import entropy_scores
from netwright.links.factorization import Factors, factorize, improve, step
from netwright.links.ordering import Options, Ordering, highest, largest_piece_first
from netwright.links.wiring import incidence, keep, pieces_of
from netwright.measure.groups import communities

_WARM_STEPS, _LIFT, _TOLERANCE = 10, 1e-3, 1e-4
_RUNG = 1.5


def piecewise_entropy(g: Graph, options: Options) -> Ordering:
    """ILE with two communities, fitted to each new piece and then only touched up."""
    return largest_piece_first(g, lambda piece: _cut_by_factors(piece, options.rng))


def joint_entropy(g: Graph, options: Options) -> Ordering:
    """Link Entropy with the number of communities and the memberships found together."""
    return largest_piece_first(g, lambda piece: _cut_by_communities(piece, options.rng))


def _cut_by_factors(g: Graph, rng: Generator) -> Ordering:
    m = g.n_edges
    link = np.arange(m, dtype=np.int32)
    if not g.directed:  # edges that share a node, side by side, would wait on each other's sums
        rng.shuffle(link)
        g = keep(g, link)
    fit = factorize(g, 2, rng, starts=1 if _is_clique(g) else 3, steps=200, tolerance=_TOLERANCE)
    shares = fit.memberships(g.directed)
    if g.directed:
        return _cut_arcs(g, fit)._replace(memberships=shares)
    source, target, scores = g.source.copy(), g.target.copy(), np.empty(m)
    spanning, sets = np.ones(m, bool), np.empty(g.n_nodes, np.int32)
    state = (scores, fit.x.ravel(), np.empty(2 * g.n_nodes), np.empty(4), spanning, sets)
    for start, stop in chunks(0, m, "Cutting a piece", first=1 + 5_000_000 // m):
        if count := _remove_and_refit(source, target, link, *state, start, stop):
            break
    return Ordering(link[::-1][:count], scores[:count], shares)


def _is_clique(g: Graph) -> bool:
    """A clique has no communities to search for: every way to divide it is like another."""
    return 2 * g.n_edges == g.n_nodes * (g.n_nodes - 1) and not g.directed


def _cut_arcs(g: Graph, fit: Factors) -> Ordering:
    left, order, scores = np.arange(g.n_edges), [], []
    while True:
        score = entropy_scores(g, fit.memberships(True))
        top = highest(score).order[0]
        order.append(left[top])
        scores.append(score[top])
        others = np.arange(g.n_edges) != top
        g, left = keep(g, others), left[others]
        if pieces_of(g).any():
            return Ordering(np.array(order), np.array(scores))
        np.maximum(fit.x, _LIFT * fit.x.sum(axis=1, keepdims=True), out=fit.x)
        fit = improve(g, fit, _WARM_STEPS, _TOLERANCE)


@kernel
def _remove_and_refit(
    source: Nodes,
    target: Nodes,
    link: Nodes,
    scores: Floats,
    x: Floats,
    pull: Floats,
    gram: Floats,
    spanning: Mask,
    sets: Nodes,
    start: int,
    stop: int,
) -> int:
    """Move removed links to the back. Returns their number if the piece has split, or else 0."""
    for turn in range(start, stop):
        last = len(link) - 1 - turn
        for node in range(len(sets)):
            pull[node] = x[2 * node] / (x[2 * node] + x[2 * node + 1])
        top, nearest = 0, np.inf
        for edge in range(last + 1):  # of two communities, the most even mixture scores highest
            uneven = abs(pull[np.uint32(source[edge])] + pull[np.uint32(target[edge])] - 1)
            if uneven < nearest:
                top, nearest = edge, uneven
        scores[turn] = (_plogp(0.5 + nearest / 2) + _plogp(0.5 - nearest / 2)) / 2
        if _splits(source, target, link, spanning, sets, top, last):
            return turn + 1
        for node in range(len(sets)):
            least = _LIFT * (x[2 * node] + x[2 * node + 1])
            x[2 * node], x[2 * node + 1] = max(x[2 * node], least), max(x[2 * node + 1], least)
        for _ in range(_WARM_STEPS):
            if step(source[:last], target[:last], x, np.uint64(2), pull, gram, _TOLERANCE):
                break
    return 0


@inline
def _plogp(share: float) -> float:
    return -share * math.log2(share) if share > 0 else 0.0


@inline
def _splits(
    source: Nodes, target: Nodes, link: Nodes, spanning: Mask, sets: Nodes, gone: int, last: int
) -> bool:
    """Swap a link with the last one, and say whether the piece falls apart without it.

    `spanning` marks links that hold the piece together: only the loss of one of them can matter.
    """
    source[gone], source[last] = source[last], source[gone]
    target[gone], target[last] = target[last], target[gone]
    link[gone], link[last] = link[last], link[gone]
    spanning[gone], spanning[last] = spanning[last], spanning[gone]
    if not spanning[last]:
        return False
    for node in range(len(sets)):
        sets[node] = -1
    parts = len(sets)
    for edge in range(last):
        spanning[edge] = parts > 1 and find(sets, source[edge]) != find(sets, target[edge])
        if spanning[edge]:
            union(sets, source[edge], target[edge])
            parts -= 1
    return parts > 1


def coarsest_communities(g: Graph, rng: Generator) -> Nodes:
    """Leiden's communities at the lowest resolution 1.5^j / m that gives two or more, by bisection.

    No division gains below 2 / m. Above 2, any node is better off alone than with all the rest.
    """
    label = np.arange(g.n_nodes, dtype=np.int32)
    whole, split = 1, math.ceil(math.log(2 * g.n_edges, _RUNG)) + 1
    while split - whole > 1 and not _is_clique(g):
        rung = (whole + split) // 2
        found = communities(g, resolution=_RUNG**rung / g.n_edges, rng=rng)
        if found.any():
            label, split = found, rung
        else:
            whole = rung
    return label


def _cut_by_communities(g: Graph, rng: Generator) -> Ordering:
    label, m = coarsest_communities(g, rng), g.n_edges
    k = int(label.max()) + 1
    require_memory(f"the memberships of {k:,} communities", 8 * k * (3 * g.n_nodes + 4 * m))
    indptr, neighbour, _, edge = incidence(g)
    degree = np.diff(indptr)
    row = k * np.arange(g.n_nodes)
    ballots = np.concatenate([row + label, row.repeat(degree) + label[neighbour]])
    votes = np.bincount(ballots, minlength=k * g.n_nodes).reshape(-1, k).astype(float)
    shares = votes / (degree[:, None] + 1)
    source, target, link = g.source.copy(), g.target.copy(), np.arange(m, dtype=np.int32)
    score, scores = entropy_scores(g, shares).round(9), np.empty(m)
    spanning, sets = np.ones(m, bool), np.empty(g.n_nodes, np.int32)
    state = (scores, score, votes, degree, label, indptr, neighbour, edge, spanning, sets)
    for start, stop in chunks(0, m, "Cutting a piece", first=1 + 20_000_000 // (k * m)):
        if count := _remove_and_recount(source, target, link, *state, start, stop):
            break
    return Ordering(link[::-1][:count], scores[:count], shares)


@kernel
def _remove_and_recount(
    source: Nodes,
    target: Nodes,
    link: Nodes,
    scores: Floats,
    score: Floats,
    votes: Floats,
    degree: Integers,
    label: Nodes,
    indptr: Nodes,
    neighbour: Nodes,
    edge: Nodes,
    spanning: Mask,
    sets: Nodes,
    start: int,
    stop: int,
) -> int:
    """As `_remove_and_refit`, where a node's memberships are the votes of it and its neighbours."""
    for turn in range(start, stop):
        last = len(link) - 1 - turn
        top, best = 0, -1.0
        for place in range(last + 1):
            value = score[np.uint32(link[place])]
            if value > best or (value == best and link[place] < link[top]):
                top, best = place, value
        u, v = source[top], target[top]
        scores[turn] = best
        if _splits(source, target, link, spanning, sets, top, last):
            return turn + 1
        for node, lost in ((u, v), (v, u)):
            votes[node, label[lost]] -= 1
            degree[node] -= 1
        for node in (u, v):
            for slot in range(indptr[node], indptr[node + 1]):
                other, entropy = neighbour[slot], 0.0
                for c in range(votes.shape[1]):
                    mixed = votes[node, c] / (degree[node] + 1) + votes[other, c] / (
                        degree[other] + 1
                    )
                    entropy += _plogp(mixed / 2)
                score[edge[slot]] = np.rint(entropy * 0.5e9) / 1e9
    return 0
