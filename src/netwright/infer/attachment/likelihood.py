"""The probability of a window's events, and its slopes, in one sweep over the segments."""

import math
from typing import NamedTuple

import numpy as np

from netwright.core.kernel import inline, kernel
from netwright.core.types import Floats
from netwright.infer.attachment.segments import Draws, Segments, Window


class Factors(NamedTuple):
    """A number for each node, degree and age bin. A node's weight is the product of its three."""

    node: Floats
    degree: Floats
    age: Floats


def sweep(window: Window, weights: Factors) -> tuple[Floats, Factors]:
    """Each group's log-probability, and the slopes of their sum in the logs of the weights.

    A slope is the events seen at that node, degree or age, less those expected there.
    """
    total, rate = np.zeros(window.n_steps + 1), np.zeros(window.n_steps + 1)
    scores = np.empty(len(window.draws.step))
    slopes = Factors(np.zeros(window.n_nodes), *(np.zeros(len(w)) for w in weights[1:]))
    _add_weights(window.segments, weights, total)
    _score_draws(window.draws, weights, total, scores, rate, slopes)
    _subtract_expected(window.segments, weights, rate, slopes)
    return scores, slopes


@kernel
def _add_weights(runs: Segments, weights: Factors, total: Floats) -> None:
    """The sum of the weights at each step, from the changes at the ends of the segments."""
    for node in range(len(runs.start)):
        step, before, fitness = np.uint32(runs.start[node]), 0.0, weights.node[node]
        for run in range(np.uint64(runs.first[node]), np.uint64(runs.first[node + 1])):
            now = fitness * weights.degree[np.uint32(runs.degree[run])]
            now *= weights.age[runs.age_bin[run]]
            total[step] += now - before
            step, before = np.uint32(runs.stop[run]), now
    for step in range(1, len(total)):
        total[step] += total[step - 1]


@kernel
def _subtract_expected(runs: Segments, weights: Factors, rate: Floats, slopes: Factors) -> None:
    for step in range(1, len(rate)):
        rate[step] += rate[step - 1]
    for node in range(len(runs.start)):
        before, in_all, fitness = rate[runs.start[node]], 0.0, weights.node[node]
        for run in range(np.uint64(runs.first[node]), np.uint64(runs.first[node + 1])):
            degree, age_bin = np.uint32(runs.degree[run]), runs.age_bin[run]
            now = rate[np.uint32(runs.stop[run])]
            expected = fitness * weights.degree[degree] * weights.age[age_bin] * (now - before)
            slopes.degree[degree] -= expected
            slopes.age[age_bin] -= expected
            in_all += expected
            before = now
        slopes.node[node] -= in_all


@kernel
def _score_draws(
    draws: Draws, weights: Factors, total: Floats, scores: Floats, rate: Floats, slopes: Factors
) -> None:
    """Score each group, and find the events that it leads one to expect for a unit of weight."""
    largest = 1
    for group in range(len(scores)):
        largest = max(largest, draws.first[group + 1] - draws.first[group])
    weight, seen, scratch = np.empty(largest), np.empty(largest), np.empty(largest)
    for group in range(len(scores)):
        first, step = draws.first[group], np.uint32(draws.step[group])
        size = draws.first[group + 1] - first
        for j in range(size):
            event = np.uint64(first + j)
            weight[j] = (
                weights.node[np.uint32(draws.node[event])]
                * weights.degree[np.uint32(draws.degree[event])]
                * weights.age[draws.age_bin[event]]
            )
        scores[group], expected = _draw_distinct(weight, size, total[step], seen, scratch)
        rate[step + 1] += expected
        for j in range(size):
            event = np.uint64(first + j)
            slopes.node[np.uint32(draws.node[event])] += seen[j]
            slopes.degree[np.uint32(draws.degree[event])] += seen[j]
            slopes.age[draws.age_bin[event]] += seen[j]


@inline
def _draw_distinct(
    weight: Floats, size: int, total: float, seen: Floats, scratch: Floats
) -> tuple[float, float]:
    """The log-probability that `size` draws without replacement take these nodes, over `size`!.

    Give each node an exponential clock that runs at its weight. The nodes are drawn if all ring
    before any of the rest, whose weight is R: P = ∫ exp(-x) Π (1 - exp(-x w / R)) dx. Also gives
    minus the slope in `total`, and sets `seen` to the slopes in ln w at a fixed `total`.
    """
    if size == 1:
        seen[0] = 1.0
        return np.log(weight[0] / total), 1 / total
    taken, squares, least = 0.0, 0.0, np.inf
    for j in range(size):
        taken += weight[j]
        squares += weight[j] * weight[j]
        least = min(least, weight[j])
    rest, middle = max(total - taken, 1e-13 * total), 1 / (total - taken / 2)
    spread = squares * middle * middle * (size + 1) * (size + 2) / 24
    if rest < 1e-7 * least:  # there was no other choice
        for j in range(size):
            seen[j] = 0.0
        return -math.lgamma(size + 1), 0.0
    if spread > 0.004:
        return _integrate(weight, size, rest, seen, scratch)
    # Light nodes: a series in the weights, good to 1e-5.
    score, product = spread, rest * middle
    shared = ((size + 1) / 2 + spread) * middle - 1 / rest
    for j in range(size):
        seen[j] = 1 + weight[j] * (shared + 2 * spread / squares * weight[j])
        product *= weight[j] * middle
        if product < 1e-150:
            score, product = score + np.log(product), 1.0
    return score + np.log(product), (size + 1 + 2 * spread) * middle - 1 / rest


@inline
def _integrate(
    weight: Floats, size: int, rest: float, seen: Floats, share: Floats
) -> tuple[float, float]:
    """`_draw_distinct` by the trapezoid rule in ln x, outward from the integrand's peak."""
    peak, bend = size + 1.0, 1.0
    for _ in range(50):
        slope, bend = 1 - peak, peak
        for j in range(size):
            u = peak * weight[j] / rest
            ratio = u / math.expm1(min(u, 700.0))
            slope += ratio
            bend += ratio * (u + ratio - 1)
        peak *= np.exp(max(slope / bend, -1.0))
        if slope * slope < 0.1 * bend:
            break
    for j in range(size):
        seen[j] = 0.0
    stride = min(0.55, 0.9 / np.sqrt(bend))
    area, top, x, factor = 0.0, 0.0, peak, np.exp(stride)
    for point in range(200):
        height, product = -x, x
        for j in range(size):
            u = x * weight[j] / rest
            rung = -math.expm1(-u)
            share[j] = u * (1 - rung) / rung
            product *= rung
            if product < 1e-150:
                height, product = height + np.log(product), 1.0
        if point == 0:
            top = height + np.log(product)
        height = product * np.exp(height - top)
        area += height
        for j in range(size):
            seen[j] += height * share[j]
        if height < 1e-7:
            if factor < 1:
                break
            x, factor = peak, 1 / factor
        x *= factor
    expected = 0.0
    for j in range(size):
        expected += seen[j] / area / rest
    for j in range(size):
        seen[j] = seen[j] / area + weight[j] * expected
    return top + np.log(area * stride) - math.lgamma(size + 1), expected
