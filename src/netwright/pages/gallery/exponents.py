"""What moves the degree exponent.

Attractiveness, internal links, accelerated growth and aging each move the exponent γ away from 3
(Barabási, Network Science, chapter 6). The formulas are the book's; for aging we solve the
continuum theory. We fit γ to the top tenth of each network's degrees, as a power law with a free
shift.
"""

import numpy as np

import netwright as nw
from netwright.pages.gallery import Run
from netwright.pages.gallery.estimates import gammas, mean_and_error

M = 2
FINITE = "The reference is the exponent as n and k → ∞; the fit sees only the degrees that occur."


def draw(run: Run) -> None:
    n = run.size(30_000, 150_000)

    def curve(name: str, values: list[float], models: list[nw.Model], source: str) -> None:
        ours = [gammas(run.samples(model)) for model in models]
        theory = [model.theory().gamma for model in models]
        dots = ax.errorbar(values, *mean_and_error(ours), fmt="o", ms=4)[0]
        ax.plot(values, np.array(theory), color=dots.get_color(), lw=1, label=f"{name}: {source}")
        for value, fitted, gamma in zip(values, ours, theory, strict=True):
            run.check(f"γ, {name} {value:g}", fitted, gamma, source, note=FINITE)

    sizes = f"m = {M}, {run.repeats} runs of {n:,} nodes, or a third as many if accelerated."
    run.figure(f"{sizes} Lines join the predictions.", rows=2)
    ax, values = run.panel("attractiveness A", "exponent γ"), [-1.0, 0, 2, 4]
    models: list[nw.Model] = [nw.models.Growth(n, M, attractiveness=a) for a in values]
    curve("attractiveness", values, models, "3 + A/m")

    ax, values = run.panel("internal links a step, n", "exponent γ"), [0.25, 0.5, 1, 2]
    for name, p, formula in [("random", 0, "3 + 2n/m"), ("preferential", 1, "2 + m/(m + 2n)")]:
        models = [nw.models.Growth(n, M, internal_links=x, internal_preference=p) for x in values]
        curve(f"{name} links", values, models, formula)

    ax, values = run.panel("acceleration θ", "exponent γ"), [0.1, 0.2, 0.3, 0.4]
    models = [nw.models.Growth(n // 3, M, acceleration=theta) for theta in values]
    curve("acceleration", values, models, "3 + 2θ/(1 − θ)")

    ax, values = run.panel("aging exponent ν", "exponent γ"), [-2, -1, -0.5, 0.25, 0.5]
    models = [nw.models.Growth(n, M, aging=nu) for nu in values]
    curve("aging", values, models, "continuum theory, solved")
