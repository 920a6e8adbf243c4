"""Averages over nodes' fitness, for theory."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from netwright.core.model import is_law
from netwright.core.types import Floats
from netwright.models.degree_laws import BinomialMixture

Link = Callable[[Any, Any], Any]

_MOST_POOLS = 1500


@dataclass(frozen=True)
class Population:
    """The fitness of `n` nodes as values with shares: their own, or a fine grid over their law."""

    n: int
    values: Floats
    shares: Floats
    drawn: bool

    @classmethod
    def of(cls, fitness: Any, n: int, *, points: int = 20_000) -> "Population":
        """From a law, or from each node's value."""
        if not is_law(fitness):
            return cls(n, fitness, np.full(n, 1 / n), drawn=False)
        if hasattr(fitness.dist, "xk"):
            values = fitness.dist.xk + (fitness.support()[0] - fitness.dist.xk[0])
            held = fitness.dist.pk > 0
            return cls(n, values[held].astype(float), fitness.dist.pk[held], drawn=True)
        # Even steps in the log-odds of the quantile reach far into both tails.
        tail = 1 / (1 + np.exp(np.linspace(0, 32, points + 1)))
        middles, shares = tail[1::2], -np.diff(tail[::2])
        values = np.concatenate([fitness.ppf(middles), fitness.isf(middles)])
        held = np.isfinite(values)
        return cls(n, values[held], np.tile(shares, 2)[held], drawn=True)

    def degrees(self, reach: Floats, own: Floats) -> Floats:
        """Each value's mean degree, from its mean chance of a link, and that with its like."""
        return (self.n - 1) * reach if self.drawn else np.maximum(self.n * reach - own, 0)

    def smooth_degrees(self, link: Link) -> Floats:
        """Each value's mean degree under a smooth link function of values from 0."""
        pools, shares = self._pools()
        reach = np.interp(self.values, pools, link(pools[:, None], pools) @ shares)
        return self.degrees(reach, link(self.values, self.values))

    def pooled(self) -> "Population":
        """A short population in which near values are one, with their mean."""
        return Population(self.n, *self._pools(), self.drawn)

    def _pools(self) -> tuple[Floats, Floats]:
        keys = self.values
        if len(keys) > _MOST_POOLS and keys.any():
            logs = np.log(np.maximum(keys, keys[keys > 0].min() / 2 + 5e-324))
            keys = np.floor(logs / max(np.ptp(logs) / _MOST_POOLS, 0.01))
        pool = np.unique(keys, return_inverse=True)[1]
        shares = np.bincount(pool, self.shares)
        return np.bincount(pool, self.shares * self.values) / shares, shares

    def prediction(self, degrees: Floats) -> dict[str, Any]:
        """Theory's mean degree and degree law, for a simple graph with these mean degrees."""
        law = BinomialMixture(self.n - 1, degrees, self.shares)
        return {"mean_degree": float(degrees @ self.shares), "_pmf": law}
