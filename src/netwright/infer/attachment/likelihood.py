"""The probability of a window's events, and its slopes, in one sweep over the segments."""

from typing import NamedTuple

import numpy as np

from netwright.core.intrinsics import prefetch
from netwright.core.kernel import kernel
from netwright.core.types import Floats
from netwright.infer.attachment.distinct import draw_distinct
from netwright.infer.attachment.segments import Draws, Segments, Window

_AHEAD = 16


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
        total[step] -= before
    for later in range(1, len(total)):
        total[later] += total[later - 1]


@kernel
def _subtract_expected(runs: Segments, weights: Factors, rate: Floats, slopes: Factors) -> None:
    # Rates fall as a network grows, so sums from the end keep their digits.
    for step in range(len(rate) - 1, 0, -1):
        rate[step - 1] += rate[step]
    for node in range(len(runs.start)):
        before, in_all, fitness = rate[runs.start[node]], 0.0, weights.node[node]
        for run in range(np.uint64(runs.first[node]), np.uint64(runs.first[node + 1])):
            degree, age_bin = np.uint32(runs.degree[run]), runs.age_bin[run]
            now = rate[np.uint32(runs.stop[run])]
            expected = fitness * weights.degree[degree] * weights.age[age_bin] * (before - now)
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
    largest, last = 1, len(draws.node) - 1
    for group in range(len(scores)):
        largest = max(largest, draws.first[group + 1] - draws.first[group])
    weight, seen, scratch = np.empty(largest), np.empty(largest), np.empty(largest)
    for group in range(len(scores)):
        first, step = draws.first[group], np.uint32(draws.step[group])
        size = draws.first[group + 1] - first
        for j in range(size):
            event, soon = np.uint64(first + j), draws.node[min(first + j + _AHEAD, last)]
            prefetch(weights.node, soon)
            prefetch(slopes.node, soon)
            weight[j] = (
                weights.node[np.uint32(draws.node[event])]
                * weights.degree[np.uint32(draws.degree[event])]
                * weights.age[draws.age_bin[event]]
            )
        scores[group], expected = draw_distinct(weight, size, total[step], seen, scratch)
        rate[step] += expected
        for j in range(size):
            event = np.uint64(first + j)
            slopes.node[np.uint32(draws.node[event])] += seen[j]
            slopes.degree[np.uint32(draws.degree[event])] += seen[j]
            slopes.age[draws.age_bin[event]] += seen[j]
