"""The mean-field rates of the growth engine without aging or acceleration, and their degree law.

A node of degree k gains links at the rate w(k) / c + the internal rate, and loses them at the rate
loss × k. The normaliser c = <w> / m has to be found along with the law.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from netwright.core.types import Floats, Integers
from netwright.models.growth.classes import Classes
from netwright.models.growth.master import Yule, degrees_past, stationary

_CRITICAL = 1e-7


@dataclass(frozen=True)
class Rates:
    """Everything in the rates but the normaliser."""

    m: float
    born_with: float  # the k of a newcomer: m, or 0 where k is the in-degree
    fitness: Classes
    attractiveness: Classes
    kernel: Callable[[Floats], Floats] | None  # None if it is k itself
    cap: float
    internal_slope: float
    internal_offset: float
    loss: float

    def linear_normaliser(self) -> tuple[float, float]:
        """c for a linear kernel, and the share of newcomers' links that a condensate takes.

        The share is negative where there is room to spare. Each class has a mean degree in closed
        form, which has a pole where c falls to `least`.
        """
        fitness, extra = self.fitness, self.attractiveness.mean
        room = 1 + self.loss - self.internal_slope
        least = fitness.top / room
        base = self.born_with + self.internal_offset + extra * room
        if len(fitness.values) == 1:
            return least * (1 + base / self.m), -np.inf

        def unplaced(excess: float) -> float:
            gaps = fitness.top * excess + (fitness.top - fitness.values)
            return float(1 - base / self.m * (fitness.shares @ (fitness.values / gaps)))

        share = -np.inf if fitness.crowded_top else unplaced(0)
        if share > -_CRITICAL or unplaced(1e-15) >= 0:
            return least, 0.0 if abs(share) < _CRITICAL else share
        from scipy.optimize import brentq

        return least * (1 + brentq(unplaced, 1e-15, 2 * base / self.m, xtol=1e-14)), share

    def normaliser(self) -> float | None:
        """c for any kernel; None if no stationary law holds all of the links."""
        for size in (2**9, 2**12, 2**15):
            degrees = np.arange(min(size + 8 * int(self.m), self.cap + 2), dtype=np.float64)
            c = self._root(degrees)
            if c is not None and self._received(c, degrees)[1] < 2e-3 * (size / 2**15) * self.m:
                return c
        return None

    def _root(self, degrees: Floats) -> float | None:
        from scipy.optimize import brentq

        def surplus(log_c: float) -> float:
            return self._received(np.exp(log_c), degrees)[0] - self.m

        near = self._kernel(degrees[: int(4 * self.m) + 2]).mean() + self.attractiveness.mean
        guess = np.log(max(near * self.fitness.mean / self.m, 1e-300))
        for reach in (1, 4, 24):
            if surplus(guess - reach) > 0 > surplus(guess + reach):
                return float(np.exp(brentq(surplus, guess - reach, guess + reach, xtol=1e-10)))
        return None

    def _received(self, c: float, degrees: Floats) -> tuple[float, float]:
        """The newcomers' links that an average node attracts, and the part past these degrees."""
        within = beyond = 0.0
        for share, attach, up, law in self._laws(c, degrees):
            # Past the last degree, take the rates to go on along their last slope.
            slope = attach[-1] - attach[-2]
            drift = slope + self.internal_slope - self.loss
            rise = slope * (1 + max(up[-1] - self.loss * degrees[-1], 0) / max(1 - drift, 0.05))
            within += share * (attach @ law)
            beyond += share * up[-1] * law[-1] * max(attach[-1] + rise, 0)
        return within + beyond, beyond

    def _kernel(self, degrees: Floats) -> Floats:
        return degrees if self.kernel is None else self.kernel(degrees)

    def _classes(self) -> Iterator[tuple[float, float, float]]:
        both = min(len(self.fitness.values), len(self.attractiveness.values)) > 1
        fitness, extra = (
            c.pooled(1 if both else 1 / 8) for c in (self.fitness, self.attractiveness)
        )
        for value, share in zip(fitness.values, fitness.shares, strict=True):
            for added, part in zip(extra.values, extra.shares, strict=True):
                if share * part > 1e-18:
                    yield value, added, share * part

    def _laws(self, c: float, degrees: Floats) -> Iterator[tuple[float, Floats, Floats, Floats]]:
        kernel, is_open = self._kernel(degrees), degrees < self.cap
        internal = self.internal_slope * degrees + self.internal_offset
        for fitness, added, share in self._classes():
            attach = np.maximum(fitness / c * (kernel + added), 0) * is_open
            up = attach + internal
            yield share, attach, up, stationary(self.born_with, up, self.loss * degrees)

    def degree_pmf(self, c: float, k: Integers) -> Floats:
        """The share of nodes at each of these degrees."""
        if self.kernel is None and not self.loss:
            fitness, added, shares = np.array(list(self._classes())).T
            slopes = fitness / c + self.internal_slope
            return Yule(self.born_with, slopes, fitness / c * added + self.internal_offset, shares)(
                k
            )
        total = np.zeros(len(k))
        for share, _, _, law in self._laws(c, degrees_past(k, self.m)):
            total += share * law[k]
        return total
