"""How did it grow?"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from netwright.core.errors import ConvergenceError, InputError
from netwright.core.graph import Graph
from netwright.core.result import Result
from netwright.core.view import Table, View
from netwright.pages.page import Picture, Section
from netwright.pages.report.subject import Subject
from netwright.plot.style import panels

if TYPE_CHECKING:
    from netwright.infer.attachment.result import GrowthFit

_TITLE = "How did it grow?"
_MAX_EDGES, _MANY_EDGES = 400_000, 20_000


@dataclass(frozen=True)
class Readings(Result):
    """The growth fit under each direction in which the edges were read."""

    fits: dict[str, GrowthFit]

    def view(self) -> View:
        return View(_TITLE, {reading: fit.law for reading, fit in self.fits.items()})


def section(subject: Subject) -> Section:
    """The best growth law, in both directions where the file declares none."""
    g = subject.graph
    if g.time is None:
        return Section(_TITLE, ["The edges have no times, so how the network grew cannot be seen."])
    from netwright.infer.attachment.analysis import FEWEST_SIMULATIONS, growth

    early = _early_part(g)
    simulations = FEWEST_SIMULATIONS if early.n_edges > _MANY_EDGES else None
    both = g.provenance.direction == "assumed"
    fits, refusals = {}, {}
    for directed in (True, False) if both else (g.directed,):
        reading, rng = "directed" if directed else "undirected", subject.rng("growth")
        try:
            fits[reading] = growth(early, directed=directed, simulations=simulations, rng=rng)
        except (InputError, ConvergenceError) as error:
            refusals[reading] = str(error).partition(";")[0]
    if not fits:
        return Section(_TITLE, [f"No growth law can be fitted: {refusals.popitem()[1]}."])

    cut = early.n_edges < g.n_edges
    opening = {
        "Six laws for how a node attracts links were fitted, and ranked by how well they predict "
        "the last quarter of the links. Where that does not separate them, the simpler wins.": True,
        "The file does not say whether its edges are directed, and that changes the answer, so "
        "both readings are shown. Read as directed, each row's first node chose its second.": both,
        f"To save time, only the earliest {early.n_edges:,} edges were fitted; the command "
        "netwright growth fits them all.": cut,
        f"To save time, the check regrows {simulations} networks, not 199.": simulations,
    }
    blocks: list[str | Table | Picture] = [" ".join(text for text in opening if opening[text])]
    blocks += [f"Read as {way}, no law can be fitted: {why}." for way, why in refusals.items()]
    findings = []
    for reading, fit in fits.items():
        label = f"Read as {reading}" * both + ", " * (both and cut)
        label += f"{'i' if both else 'I'}n the earliest {early.n_edges:,} edges" * cut
        findings.append(_finding(fit, label))
        blocks += _blocks(fit, reading, label, roomy=len(fits) == 1)
    return Section(_TITLE, blocks, findings, Readings(fits))


def _early_part(g: Graph) -> Graph:
    """The network as it stood when it reached the most edges that a report has time for."""
    if g.time is None or g.n_edges <= _MAX_EDGES:
        return g
    last = np.partition(g.time, _MAX_EDGES - 1)[_MAX_EDGES - 1]
    if last == g.time.min() or last == g.time.max():
        return g
    return (g.provenance.rows or g).at(last)


def _finding(fit: GrowthFit, label: str) -> str:
    sentence = fit.finding()
    if fit.check and (misses := len(fit.check.misses)):
        sentence += f" Networks regrown from it still miss {misses} of the statistics checked."
    return f"{label}: {sentence[0].lower()}{sentence[1:]}" if label else sentence


def _blocks(
    fit: GrowthFit, reading: str, label: str, *, roomy: bool
) -> list[str | Table | Picture]:
    view = fit.view()
    lead = f"{label}, the" if label else "The"
    law = f"{lead} best law is “{fit.law}”: a node's weight is {view.facts['Weight of a node']}."
    text = " ".join([law, *fit.notes, *([fit.check.verdict()] if fit.check else [])])
    figure, axes = panels(2, 2 if roomy else 1)
    captions = {
        fit.plot: "the best law's kernel, beside one of free form",
        **({fit.check.plot: "gains in the data, and in regrown networks"} if fit.check else {}),
        fit.plot_laws: "alpha under each law, the best in red",
        **(
            {fit.plot_fitness: "each node's fitness, with the rising nodes in red"}
            if fit.fitness_shape < np.inf
            else {lambda ax: fit.aging_curve.plot(ax): "the effect of age, of free form"}
        ),
    }
    shown = list(captions.items())[: len(axes)]
    for (plot, _), ax in zip(shown, axes, strict=True):
        plot(ax)
    caption = f"As {'a' if fit.directed else 'an'} {reading} network: {'; '.join(words for _, words in shown)}."
    tables = [
        Table(
            table.header,
            table.rows,
            table.caption if roomy else f"{reading.capitalize()}. {table.caption}",
        )
        for table in view.tables
        if table.header[0] != "Adding"
    ]
    return [text, Picture(figure, caption), *tables]
