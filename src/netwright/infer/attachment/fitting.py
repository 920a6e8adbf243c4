"""Fit one law to one window: its curves, and each node's fitness under a gamma prior."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import special

from netwright.core.types import Floats
from netwright.infer.attachment.ascent import Point, maximise
from netwright.infer.attachment.curves import Curve
from netwright.infer.attachment.likelihood import Factors, sweep
from netwright.infer.attachment.segments import Window

_MAX_LOG_SHAPE = np.log(1e4)
_WALL = 100.0  # the stiffness of the penalty that stops a parameter which runs away
_BEYOND = 4.0  # further past the wall than this, rounding could fake a gain


@dataclass(frozen=True)
class Law:
    """weight = kernel(degree) × aging(age) × fitness, where fitness ~ Gamma(shape, mean 1).

    A `shape` of None is fitted; an infinite one means that all nodes are equally fit.
    """

    name: str
    kernel: Curve
    aging: Curve
    shape: float | None

    @property
    def has_fitness(self) -> bool:
        return self.shape != np.inf

    @property
    def has_aging(self) -> bool:
        return len(self.aging.start) > 0


class Estimate(NamedTuple):
    """A law's parameters."""

    kernel: Floats
    aging: Floats
    shape: float
    fitness: Floats | None = None


@dataclass(frozen=True, eq=False)
class Fit:
    """A law at the maximum of its marginal likelihood on a window."""

    law: Law
    window: Window
    estimate: Estimate
    log_likelihood: float

    @property
    def n_parameters(self) -> int:
        return len(self.law.kernel.start) + len(self.law.aging.start) + (self.law.shape is None)

    def weights(self) -> Factors:
        """The fitted weights."""
        kernel, aging, _, fitness = self.estimate
        fitness = np.ones(self.window.n_nodes) if fitness is None else fitness
        return Factors(fitness, self.law.kernel(kernel)[0], self.law.aging(aging)[0])

    def posterior(self, n_nodes: int) -> tuple[Floats, Floats]:
        """The shape and rate of the gamma law of each node's fitness; ones, without fitness."""
        if self.estimate.fitness is None:
            return np.ones(n_nodes), np.ones(n_nodes)
        events = np.bincount(self.window.draws.node, minlength=n_nodes)
        shape = events.astype(np.float64) + self.estimate.shape
        rate = shape.copy()
        rate[: self.window.n_nodes] /= self.estimate.fitness
        return shape, rate

    @cached_property
    def covariance(self) -> Floats:
        """Of the kernel's parameters, then aging's, then ln shape; fitness is profiled out."""
        law = self.law if self.estimate.shape < np.inf else replace(self.law, shape=np.inf)
        likelihood = _Likelihood(law, self.window)
        information = likelihood.information(likelihood.pack(self.estimate))
        curvatures, axes = np.linalg.eigh(information)
        return np.asarray(axes / curvatures.clip(1e-8) @ axes.T)


def fit(law: Law, window: Window, start: Estimate | None = None) -> Fit:
    """Maximise the marginal likelihood."""
    likelihood = _Likelihood(law, window)
    start = start or Estimate(law.kernel.start, law.aging.start, np.inf)
    top = maximise(likelihood, likelihood.pack(start), f"the law {law.name!r}")
    value = top.value + _WALL * float((likelihood.excess(top.x) ** 2).sum())
    return Fit(law, window, likelihood.unpack(top.x), value)


class _Likelihood:
    """The marginal log-likelihood, as a function whose maximum over fitness is that likelihood.

    With z events at a node of fitness exp(u), the prior adds
    s (u - e^u + 1) + lnΓ(z + s) - lnΓ(s) + s ln s - (z + s) ln(z + s) + z.

    x holds the curves' parameters, ln s, and u (z + s + 1), which changes little with s.
    """

    def __init__(self, law: Law, window: Window) -> None:
        self.law, self.window = law, window
        draws = window.draws
        self.events = np.bincount(draws.node, minlength=window.n_nodes).astype(np.float64)
        self.counts, self.nodes_with = np.unique(self.events, return_counts=True)
        self.seen = np.bincount(draws.degree), np.bincount(draws.age_bin)
        shape_limit = [_MAX_LOG_SHAPE] * (law.shape is None)
        self.limit = np.concatenate([law.kernel.limit, law.aging.limit, shape_limit])
        self.size, middle = len(self.limit), len(law.kernel.limit)
        self.parts = slice(middle), slice(middle, middle + len(law.aging.limit))

    def pack(self, estimate: Estimate) -> Floats:
        kernel, aging, shape, fitness = estimate
        if not self.law.has_fitness:
            return np.concatenate([kernel, aging])
        shape = self.law.shape or (shape if shape < np.inf else 4.0)
        if fitness is None:
            equal = Fit(self.law, self.window, estimate, 0.0).weights()
            expected = self.events - sweep(self.window, equal)[1].node
            fitness = (self.events + shape) / (expected.clip(0) + shape)
        scaled = np.log(fitness[: len(self.events)]) * (self.events + shape + 1)
        return np.concatenate([kernel, aging, [np.log(shape)] * (self.law.shape is None), scaled])

    def unpack(self, x: Floats) -> Estimate:
        shape = self.law.shape or float(np.exp(x[self.size - 1]))
        scaled = x[self.size :]
        fitness = np.exp(scaled / (self.events + (shape + 1))) if self.law.has_fitness else None
        return Estimate(x[self.parts[0]], x[self.parts[1]], shape, fitness)

    def excess(self, x: Floats) -> Floats:
        return np.asarray(x[: self.size] - x[: self.size].clip(-self.limit, self.limit))

    def __call__(self, x: Floats) -> Point:
        kernel, aging, shape, fitness = self.unpack(x)
        (by_degree, kernel_slopes), (by_age, age_slopes) = (
            self.law.kernel(kernel),
            self.law.aging(aging),
        )
        by_node = np.ones(len(self.events)) if fitness is None else fitness
        scores, slopes = sweep(self.window, Factors(by_node, by_degree, by_age))
        excess = self.excess(x)
        value = scores.sum() - _WALL * excess @ excess
        if (np.abs(excess) > _BEYOND).any():
            value = -np.inf
        gradient = np.zeros(len(x))
        gradient[self.parts[0]] = kernel_slopes @ slopes.degree
        gradient[self.parts[1]] = age_slopes @ slopes.age
        if fitness is not None:
            value += self._add_prior(x, shape, fitness, slopes.node, gradient)
        gradient[: self.size] -= 2 * _WALL * excess

        def precondition(vector: Floats) -> Floats:
            rough = np.diag(1 + 2 * _WALL * (excess != 0))
            for part, rows, seen in zip(
                self.parts, (kernel_slopes, age_slopes), self.seen, strict=True
            ):
                centred = rows[:, : len(seen)] - (rows[:, : len(seen)] @ seen / seen.sum())[:, None]
                rough[part, part] += centred * seen @ centred.T
            if self.law.shape is None:
                rough[-1, -1] += self.nodes_with @ (self.counts / (self.counts + shape)) ** 2 / 2
            head, tail = np.linalg.solve(rough, vector[: self.size]), vector[self.size :]
            return np.concatenate([head, tail * self._variance(shape) if len(tail) else tail])

        return Point(x, float(value), gradient, precondition)

    def _add_prior(
        self, x: Floats, shape: float, fitness: Floats, surplus: Floats, gradient: Floats
    ) -> float:
        """Give the prior's part of the value, and fill in the gradient for shape and fitness."""
        scale = 1 / (self.events + (shape + 1))
        log_fitness, z = x[self.size :] * scale, self.counts
        gradient[self.size :] = (surplus + shape * (1 - fitness)) * scale
        penalty = (log_fitness + (1 - fitness)).sum()
        if self.law.shape is None:
            rise = special.digamma(z + shape) - special.digamma(shape) - np.log1p(z / shape)
            carried = gradient[self.size :] @ log_fitness
            gradient[self.size - 1] = shape * (penalty + self.nodes_with @ rise - carried)
        constant = special.gammaln(z + shape) - special.gammaln(shape) + z
        constant -= z * np.log(z + shape) + shape * np.log1p(z / shape)
        return float(shape * penalty + self.nodes_with @ constant)

    def _variance(self, shape: float) -> Floats:
        """Roughly, that of each node's entry of x, given all the others."""
        return np.asarray((self.events + (shape + 1)) ** 2 / (self.events + shape))

    def information(self, x: Floats) -> Floats:
        """Minus the Hessian in the law's parameters, as each node's fitness follows them."""
        here, size = self(x), self.size

        def bend(direction: Floats) -> Floats:
            step = 1e-5 / max(np.abs(direction[:size]).max(initial=0), 1e-2)
            return np.asarray(here.gradient - self(x + step * direction).gradient) / step

        directions = np.eye(size, len(x))
        if self.law.has_fitness:
            from scipy.sparse.linalg import LinearOperator, cg

            unit, fixed = np.sqrt(self._variance(self.unpack(x).shape)), np.zeros(size)

            def bend_fitness(vector: Floats) -> Floats:
                length = np.abs(vector).max() or 1.0
                moved = np.concatenate([fixed, unit * vector / length])
                return np.asarray(unit * length * bend(moved)[size:])

            nodes = LinearOperator((len(unit),) * 2, bend_fitness, dtype=np.float64)
            for direction in directions:
                pull = -unit * bend(direction)[size:]
                direction[size:] = unit * cg(nodes, pull, rtol=1e-3, maxiter=300)[0]
        product = directions @ np.reshape([bend(d) for d in directions], directions.shape).T
        # The walls are no evidence.
        return np.asarray((product + product.T) / 2 - np.diag(2 * _WALL * (self.excess(x) != 0)))
