"""A network beside a model's samples and theory."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from netwright import measure
from netwright.core.checks import require_count
from netwright.core.convert import as_graph
from netwright.core.errors import InputError
from netwright.core.graph import Graph, Mode
from netwright.core.model import Model
from netwright.core.progress import Progress
from netwright.core.result import Result
from netwright.core.theory import Theory
from netwright.core.threads import parallel_map, thread_limit
from netwright.core.types import Floats, GraphLike, Integers, Seed
from netwright.core.view import Table, View, show
from netwright.measure.degrees import DEGREE_NAMES, bin_centres, log_bins
from netwright.measure.paths import EXACT_STEPS, affordable_sources
from netwright.plot import style
from netwright.study.measures import Measure, Measures, resolve

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.axes import Axes

_DEFAULTS = (
    "mean_degree",
    "max_degree",
    "mean_clustering",
    "transitivity",
    "assortativity",
    "giant_share",
    "mean_path_length",
)
_SAMPLE_STEPS = 2e7  # of a search for path lengths
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Statistic:
    """One number: in the network, over the model's samples, and in theory.

    Attributes
    ----------
    mean, sd
        Over the `samples` in which the statistic is defined.
    predicted
        None where theory is silent. `approximate` marks an approximation or a large-size limit.
    z
        (observed - mean) / sd; NaN if the samples do not vary.
    p
        Two-sided: twice the smaller of the two tails, (1 + samples as extreme) / (1 + samples).
    """

    name: str
    observed: float
    mean: float
    sd: float
    predicted: float | None
    approximate: bool
    z: float
    p: float
    samples: int


@dataclass(frozen=True)
class Comparison(Result):
    """Statistics of a network beside a model's. Index it by name: `result["transitivity"].z`.

    Attributes
    ----------
    null
        The model that the z-scores and p-values are against, in words.
    """

    null: str
    samples: int
    statistics: tuple[Statistic, ...]
    notes: tuple[str, ...]
    _theory: Theory
    _values: Floats
    _observed_degrees: Integers
    _simulated_degrees: Integers

    def __getitem__(self, name: str) -> Statistic:
        return {statistic.name: statistic for statistic in self.statistics}[name]

    def simulated(self, name: str) -> Floats:
        """A statistic's value in each sample."""
        return self._values[:, self.statistics.index(self[name])]

    def view(self) -> View:
        rows = [
            (
                s.name.replace("_", " "),
                s.observed,
                show(s.mean, error=s.sd),
                None if s.predicted is None else "≈ " * s.approximate + show(s.predicted),
                None if math.isnan(s.z) else f"{s.z:+z,.1f}",
                None if math.isnan(s.p) else f"{s.p:.2g}",
            )
            for s in self.statistics
        ]
        header = ("statistic", "observed", "simulated", "predicted", "z", "p")
        method = (
            f"Simulated: mean ± standard deviation of {self.samples:,} samples. "
            f"p is two-sided, and cannot fall below {2 / (self.samples + 1):.2g}."
        )
        return View(f"Against {self.null}", {}, [Table(header, rows)], [method, *self.notes])

    def to_frame(self) -> pl.DataFrame:
        """A row for each statistic."""
        import polars as pl

        rows = [vars(statistic) for statistic in self.statistics]
        return pl.DataFrame(rows, schema_overrides={"predicted": pl.Float64})

    def degree_laws(self) -> tuple[Floats, Floats, Floats, Floats | None]:
        """Logarithmic bins' middles, and their observed, simulated and predicted densities."""
        tallies = (self._observed_degrees, self._simulated_degrees)
        edges = log_bins(1, max(map(len, tallies)) - 1, 1.3)

        def binned(shares: Floats) -> Floats:
            padded = np.pad(shares, (0, edges[-1] - len(shares)))
            return np.add.reduceat(padded, edges[:-1]) / np.diff(edges)

        observed, simulated = (binned(tally / tally.sum()) for tally in tallies)
        law = self._theory.degree_pmf(np.arange(edges[-1]))
        return bin_centres(edges), observed, simulated, None if law is None else binned(law)

    def plot(self, ax: Axes | None = None, *, statistic: str | None = None) -> Axes:
        """Draw the measured degree law over the simulated and the predicted one.

        Given a `statistic`, draw its spread over the samples and its observed value instead.
        """
        if statistic is not None:
            return self._plot_spread(ax, statistic)
        k, observed, simulated, predicted = self.degree_laws()
        name = DEGREE_NAMES[self._theory.degree_mode]
        ax = style.axes(ax, f"{name} k", "share of nodes", log="xy" if len(k) else "")
        floor = np.min([observed, simulated], where=np.array([observed, simulated]) > 0, initial=1)
        for density, label, look, colour in (
            (observed, "observed", "o", style.BLUE),
            (simulated, "simulated", "+-", style.ORANGE),
            (predicted, "predicted", "--", style.INK),
        ):
            if density is not None:
                shown = density >= floor / 2
                ax.plot(k[shown], density[shown], look, color=colour, ms=5, lw=1.2, label=label)
        style.legend(ax)
        return ax

    def _plot_spread(self, ax: Axes | None, name: str) -> Axes:
        values = self.simulated(name)
        ax = style.axes(ax, name.replace("_", " "), "samples")
        values = values[np.isfinite(values)].round(12)
        # Bins that reach the observed value stay wide enough to see, however far off it lies.
        reach = np.append(values, np.nan_to_num(round(self[name].observed, 12)))
        counts, edges = np.histogram(values, np.histogram_bin_edges(reach, 40))
        ax.stairs(counts, edges, fill=True, color=style.SKY, label="simulated")
        ax.axvline(self[name].observed, color=style.RED, lw=2, label="observed")
        ax.margins(y=0.3)
        ax.locator_params(axis="x", nbins=5)
        style.legend(ax, ncols=2, loc="upper center")
        return ax


def compare(
    g: GraphLike,
    model: Model,
    *,
    statistics: Measures | None = None,
    samples: int | None = None,
    rng: Seed = None,
    executor: Executor | None = None,
) -> Comparison:
    """Measure a network and a model's samples alike, and say how far apart they are.

    Parameters
    ----------
    model
        A generator, a null model or a fitted growth law, directed if the network is.
    statistics
        Names in `nw.measure` or functions from a Graph to a number, in a list, or in a dict that
        labels them. By default: mean and largest degree, clustering, transitivity,
        assortativity, the largest component's share, and the mean path length, which past about
        1,500 nodes is estimated from random sources. For a directed network, also reciprocity.
    samples
        By default 199, falling to 19 from a million nodes and edges.
    executor
        Where to draw the samples: an Executor or a Dask Client. By default, on this
        machine's threads. The answer is the same either way.

    Examples
    --------
    >>> import netwright as nw
    >>> result = nw.compare(nw.example("karate"), nw.models.ErdosRenyi(34, 78), rng=0)
    >>> result["mean_clustering"].z > 5
    True
    """
    g = as_graph(g)
    if not isinstance(model, Model):
        raise InputError(f"model must be a Model, such as Gilbert(100, 0.1); got {model!r}")
    if not g.n_nodes:
        raise InputError("a graph with no nodes cannot be compared with a model")
    size = g.n_nodes + g.n_edges
    samples = int(np.clip(2e7 / size - 1, 19, 199)) if samples is None else samples
    require_count("samples", samples, minimum=2, maximum=10**7)
    measures, notes = _default_measures(g) if statistics is None else (resolve(statistics), ())
    theory = model.theory()
    mode: Mode = theory.degree_mode  # type: ignore[assignment]
    rng = np.random.default_rng(rng)
    observed = [_sharpened(one, g)(g, rng) for one in measures]

    seeds = rng.integers(2**63, size=samples)
    batches = np.array_split(seeds, int(np.clip(samples * (size + 2000) / 1e5, 1, samples)))
    work = partial(_simulate, model, measures, mode, g.directed)
    values = []
    degrees: Integers = np.zeros(1, np.int64)
    for batch_values, batch_degrees in _run(work, batches, executor):
        values += batch_values
        degrees = _add_tallies(degrees, batch_degrees)
    table = np.array(values)
    rows = tuple(
        _statistic(one, value, column, theory)
        for one, value, column in zip(measures, observed, table.T, strict=True)
    )
    notes += tuple(
        f"{s.name} is undefined in {samples - s.samples:,} samples, which its row leaves out."
        for s in rows
        if s.samples < samples
    )
    own_degrees = np.bincount(g.degree(mode))
    return Comparison(str(model), samples, rows, notes, theory, table, own_degrees, degrees)


def _default_measures(g: Graph) -> tuple[list[Measure], tuple[str, ...]]:
    sources = affordable_sources(g, _SAMPLE_STEPS)
    paths = partial(measure.path_lengths, sources=sources)
    names = _DEFAULTS + ("reciprocity",) * g.directed
    measures = resolve({name: name for name in names} | {"mean_path_length": paths})
    which = "Path" if affordable_sources(g, EXACT_STEPS) else "Simulated path"
    note = f"{which} lengths are estimated from {sources or 0:,} random sources in each network."
    return measures, (note,) if sources else ()


def _sharpened(one: Measure, g: Graph) -> Measure:
    """The network is measured only once, so its path length is exact where that is quick."""
    if one.theory_field != "path_length" or affordable_sources(g, EXACT_STEPS):
        return one
    return replace(one, function=measure.path_lengths)


def _simulate(
    model: Model, measures: Sequence[Measure], mode: Mode, directed: bool, seeds: Integers
) -> tuple[list[list[float]], Integers]:
    """Each sample's measures, and the nodes of each degree in all of them."""
    values = []
    degrees: Integers = np.zeros(1, np.int64)
    for seed in seeds:
        rng = np.random.default_rng(seed)
        with thread_limit(1):
            sample = model.sample(rng=rng)
            _require_direction(sample, directed)
            values.append([one(sample, rng) for one in measures])
        degrees = _add_tallies(degrees, np.bincount(sample.degree(mode)))
    return values, degrees


def _require_direction(sample: Graph, directed: bool) -> None:
    if directed and not sample.directed:
        raise InputError(
            "the network is directed and the model is not: use g.simple(directed=False)"
        )
    if sample.directed and not directed:
        raise InputError("the model is directed and the network is not: read it with directed=True")


def _run(
    work: partial[tuple[list[list[float]], Integers]],
    batches: Sequence[Integers],
    executor: Executor | None,
) -> Iterator[tuple[list[list[float]], Integers]]:
    if executor is None:
        yield from parallel_map(work, batches, "Sampling")
        return
    from netwright.study.sweeps.cluster import as_executor

    with Progress("Sampling", len(batches)) as bar:
        for answer in as_executor(executor).map(work, batches):
            yield answer
            bar.advance()


def _add_tallies(a: Integers, b: Integers) -> Integers:
    longer, shorter = (a, b) if len(a) > len(b) else (b, a)
    longer[: len(shorter)] += shorter
    return longer


def _statistic(one: Measure, observed: float, values: Floats, theory: Theory) -> Statistic:
    values = values[np.isfinite(values)]
    mean = float(values.mean()) if len(values) else math.nan
    sd = float(values.std(ddof=1)) if len(values) > 1 else math.nan
    if sd <= _ROUNDING * abs(mean):
        sd = 0.0
    p = math.nan
    if len(values) and not math.isnan(observed):
        tie = np.isclose(values, observed, rtol=_ROUNDING, atol=0)
        extreme = min(np.sum(tie | (values > observed)), np.sum(tie | (values < observed)))
        p = min(1.0, 2 * (1 + int(extreme)) / (1 + len(values)))
    predicted = getattr(theory, one.theory_field, None)
    z = (observed - mean) / sd if sd else math.nan
    approximate = one.theory_field in theory.approximate
    return Statistic(one.name, observed, mean, sd, predicted, approximate, z, p, len(values))
