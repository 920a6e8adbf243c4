"""Kleinberg's navigable grid.

A message moves greedily over a grid whose long links fall off as distance to the power −α. Only at
α = 2 does the delivery time grow more slowly than any power of the side (Kleinberg 2000).
Elsewhere it grows as side^x, with x from Carmi, Carter, Sun and ben-Avraham (2009).
"""

import numpy as np

import netwright as nw
from netwright.pages.gallery import Run

SLOW = "The reference is for an infinite grid, which near α = 2 and 3 is approached slowly."


def limit(alpha: float) -> float:
    return (2 - alpha) / (3 - alpha) if alpha < 2 else min(alpha - 2, 1)


def draw(run: Run) -> None:
    sides, routes = run.size((100, 1000, 10_000), (200, 2000, 20_000)), run.size(1000, 10_000)
    alphas = np.arange(15) / 4
    run.figure(f"Greedy routes between random nodes, {routes:,} for each point.")

    ax = run.panel("exponent α", "mean steps", log="y")
    steps, errors = np.empty((2, len(sides), len(alphas)))
    for i, side in enumerate(sides):
        found = [nw.models.Kleinberg(side, a).routing(routes, rng=run.rng) for a in alphas]
        steps[i], errors[i] = [r.mean for r in found], [r.error for r in found]
        ax.errorbar(alphas, steps[i], errors[i], fmt="o-", ms=4, lw=1, label=f"side {side:,}")
        fastest = alphas[steps[i].argmin()]
        quantity = f"fastest α in steps of ¼, side {side:,}"
        run.check(quantity, fastest, 2, "Kleinberg, side → ∞", note=SLOW)

    x = np.log10(steps[2] / steps[1])  # the sides are tenfold apart
    error = np.hypot(*(errors / steps)[1:]) / np.log(10)
    ax = run.panel("exponent α", "x, where steps grow as side^x")
    ax.errorbar(alphas, x, error, fmt="o", ms=4, label=f"sides {sides[1]:,} to {sides[2]:,}")
    fine = np.linspace(0, alphas[-1], 351)
    ax.plot(fine, [limit(a) for a in fine], "k", lw=1, label="infinite grid")
    for a, ours, spread in zip(alphas[::2], x[::2], error[::2], strict=True):
        reference, source = limit(a), "Carmi et al., side → ∞"
        if a == 2:
            reference, source = 2 * np.log10(np.log(sides[2]) / np.log(sides[1])), "(ln side)²"
        run.check(f"x at α = {a:g}", ours, reference, source, error=spread, note=SLOW)
