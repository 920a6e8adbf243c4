"""Large samples against their theory, and both against computed and simulated values."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import netwright as nw
from netwright import measure, models


def share(g, k):
    return np.mean(g.degree() == k)


def slope(g):
    """An estimate of gamma from the shares of nodes with degrees from 10 and from 100."""
    return 1 + math.log10(np.sum(g.degree() >= 10) / np.sum(g.degree() >= 100))


def defects(g):
    loops = np.sum(g.source == g.target)
    return loops, g.n_edges - loops - g.simple().n_edges


def mean_defects(model, runs):
    return np.mean([defects(model.sample(rng=seed)) for seed in range(runs)], axis=0)


def test_gilbert():
    model = models.Gilbert(10_000, 10 / 9999)
    g, theory = model.sample(rng=0), model.theory()
    assert (theory.degree_pmf(10), theory.path_length) == approx((0.1252, 4.249), abs=6e-4)
    assert g.n_edges == approx(50_000, abs=1100)
    assert share(g, 10) == approx(0.1252, abs=0.014)
    assert measure.path_lengths(g, 256, rng=0).mean == approx(4.249, abs=0.15)


def test_dense_gilbert():
    model = models.Gilbert(200, 0.2)
    assert measure.mean_path_length(model.sample(rng=0)) == approx(model.theory().path_length, 0.01)


def test_giant_component():
    model = models.ErdosRenyi(100_000, 100_000)
    assert model.theory().giant_share == approx(0.7968, abs=1e-4)
    assert measure.giant_share(model.sample(rng=0)) == approx(0.7968, abs=0.01)


@pytest.mark.parametrize(
    ("model", "law"),
    [
        (models.Gilbert(50, 0.3), stats.binom(49, 0.3)),
        (models.Gilbert(10**9, 1e-8), stats.binom(10**9 - 1, 1e-8)),
        (models.ErdosRenyi(20, 180), stats.hypergeom(190, 19, 180)),
        (models.Austin(30, 100), stats.binom(200, 1 / 30)),
        (models.CanonicalFitness(30, 100, [2] * 30, simple=False), stats.binom(200, 1 / 30)),
    ],
)
def test_degree_laws_equal_scipy(model, law):
    assert model.theory().degree_pmf(range(60)) == approx(law.pmf(range(60)), rel=1e-6)


def test_austin():
    model = models.Austin(10_000, 50_000)
    loops, surplus = mean_defects(model, 200)
    assert (model.theory().loops, model.theory().surplus) == approx((5, 25), abs=0.02)
    assert (loops, surplus) == (approx(5, abs=0.7), approx(25, abs=1.5))


@pytest.mark.parametrize(
    ("p", "clustering", "p_10", "length"),
    [
        (0.001, 0.6647, 0.990, approx(59, abs=28)),
        (0.01, 0.6469, 0.907, approx(13.5, abs=1.6)),
        (0.1, 0.4860, 0.463, approx(6.13, abs=0.12)),
    ],
)
def test_watts_strogatz(p, clustering, p_10, length):
    model = models.WattsStrogatz(10_000, 10, p)
    g, theory = model.sample(rng=0), model.theory()
    assert (theory.clustering, theory.degree_pmf(10)) == approx((clustering, p_10), abs=6e-4)
    assert measure.mean_clustering(g) == approx(clustering, abs=0.015)
    assert share(g, 10) == approx(p_10, abs=0.025)
    assert measure.path_lengths(g, 64, rng=0).mean == length
    assert theory.path_length == (approx(45.4, abs=0.05) if p == 0.001 else None)


@pytest.mark.parametrize("given", [{"p": 0.1}, {"p_pair": 1 / 9989}])
def test_newman_watts(given):
    model = models.NewmanWatts(10_000, 10, **given)
    g, theory = model.sample(rng=0), model.theory()
    assert (theory.transitivity, theory.degree_pmf(10)) == approx((0.5405, 0.368), abs=2e-4)
    assert measure.transitivity(g) == approx(0.5405, abs=0.015)
    assert measure.mean_clustering(g) == approx(0.559, abs=0.015)
    assert share(g, 10) == approx(0.368, abs=0.025)
    assert measure.path_lengths(g, 64, rng=0).mean == approx(5.92, abs=0.28)


@pytest.mark.parametrize(
    ("side", "steps"),
    [(100, [22.5, 20.1, 21.0, 26.1, 37.1, 49.7]), (1000, [104.5, 65.9, 56.5, 71.3, 171, 400])],
)
def test_greedy_routing(side, steps):
    found = [models.Kleinberg(side, a).routing(rng=0) for a in (0, 1, 1.5, 2, 2.5, 3)]
    assert [routing.mean for routing in found] == approx(steps, rel=0.05)
    assert [r.growth_exponent for r in found] == approx([2 / 3, 1 / 2, 1 / 3, 0, 0.5, 1])


@pytest.mark.parametrize("radius", [1, 2])
def test_routing_equals_routes_on_whole_samples(radius, ax):
    model, rng = models.Kleinberg(12, 1.5, links=2, radius=radius), np.random.default_rng(0)
    steps = [
        len(models.greedy_route(model.sample(rng=rng), *rng.choice(144, 2, replace=False))) - 1
        for _ in range(1500)
    ]
    found = model.routing(1500, rng=1)
    assert found.error == approx(stats.sem(steps), rel=0.1)
    assert found.mean == approx(np.mean(steps), abs=5 * found.error)
    assert found.to_frame()["routes"].sum() == 1500 and "±" in str(found)
    assert found.plot(ax).lines[0].get_xdata()[0] == found.mean


def test_configuration():
    model = models.Configuration([2, 10] * 5000)
    loops, surplus = mean_defects(model, 400)
    assert (model.theory().loops, model.theory().surplus) == approx((3.83, 14.69), abs=0.006)
    assert (loops, surplus) == (approx(3.83, abs=0.4), approx(14.69, abs=0.8))
    assert model.sample(rng=0).degree().tolist() == [2, 10] * 5000


def test_configuration_giant_component_and_simplicity():
    model = models.Configuration([1, 1, 3, 0, 1, 4] * 200)
    graphs = [model.sample(rng=seed) for seed in range(400)]
    theory = model.theory()
    assert np.mean([measure.giant_share(g) for g in graphs]) == approx(theory.giant_share, abs=0.01)
    assert np.mean([g.is_simple for g in graphs]) == approx(theory.simple_probability, abs=0.07)


def test_chung_lu():
    model = models.ChungLu([2, 10] * 1500)
    g = model.sample(rng=0)
    assert g.degree()[::2].mean() == approx(2, abs=0.13)
    assert g.degree()[1::2].mean() == approx(10, abs=0.4)
    assert model.theory().degree_pmf(0) == approx(0.0677, abs=1e-4)
    assert share(g, 0) == approx(0.0677, abs=0.02)
    dense = models.ChungLu([30, 100] * 200)
    assert measure.transitivity(dense.sample(rng=0)) == approx(dense.theory().transitivity, 0.03)


def test_chung_lu_warns_of_capped_chances():
    with pytest.warns(UserWarning, match="hubs fall short"):
        models.ChungLu([9, 9, 1, 1]).sample(rng=0)


def test_caldarelli_product():
    model = models.Caldarelli(3000, stats.uniform())
    assert model.theory().mean_degree == approx(749.75, rel=1e-5)
    assert model.theory().degree_pmf([100, 1000]) == approx(1 / 1500, rel=0.02)
    assert measure.mean_degree(model.sample(rng=0)) == approx(750, abs=50)
    same = models.Caldarelli(3000, stats.uniform(), np.multiply)
    assert same.theory().mean_degree == approx(749.75, rel=1e-3)


def test_caldarelli_threshold():
    model = models.Caldarelli(100_000, "expon", "threshold", threshold=math.log(100_000))
    assert (model.theory().gamma, model.theory().mean_degree) == approx((2, 12.513), abs=0.01)
    graphs = [model.sample(rng=seed) for seed in range(20)]
    assert np.mean([slope(g) for g in graphs]) == approx(2, abs=0.15)
    assert np.mean([measure.mean_degree(g) for g in graphs]) == approx(12.5, abs=3)


def test_goh():
    model = models.Goh(100_000, 300_000, gamma=3)
    g, law = model.sample(rng=0), model.theory().degree_pmf(range(20))
    assert (law[0], 1 - law.sum()) == approx((0.0177, 0.02643), abs=5e-5)
    assert np.mean(g.degree() >= 20) == approx(0.02643, abs=0.001)
    assert share(g, 0) == approx(0.0177, abs=0.002)
    assert nw.Graph(g.source, g.target).is_simple and g.n_edges == 300_000


@pytest.mark.parametrize(("index", "edges", "within"), [(0.5, 3540, 250), (0.8, 249_176, 2000)])
def test_canonical_fitness(index, edges, within):
    n = 100_000
    fitness = ((np.arange(n) + 0.5) / n) ** (-1 / index)
    multi, merged = (models.CanonicalFitness(n, 2 * 10**6, fitness, s) for s in (False, True))
    g = merged.sample(rng=0)
    assert slope(multi.sample(rng=0)) == approx(1 + index, abs=0.1)
    assert slope(g) == approx(2, abs=0.15)
    assert merged.expected_degree().sum() / 2 == approx(edges, rel=1e-3)
    assert g.n_edges == approx(edges, abs=within)
    assert share(g, 1) == approx(merged.theory().degree_pmf(1), abs=0.006)


@pytest.mark.parametrize(("index", "multi", "merged"), [(0.5, 1.5, 2), (2.5, 3.5, 3.5)])
def test_merging_cannot_give_gamma_below_two(index, multi, merged):
    for simple, gamma in ((False, multi), (True, merged)):
        assert models.CanonicalFitness(99, 500, stats.pareto(index), simple).theory().gamma == gamma


@pytest.mark.parametrize("simple", [True, False])
def test_canonical_degree_law_from_a_law(simple):
    model = models.CanonicalFitness(50_000, 200_000, "pareto(2.5)", simple)
    found = np.bincount(model.sample(rng=0).degree())[:30] / 50_000
    assert found == approx(model.theory().degree_pmf(range(30)), abs=0.006)


@pytest.mark.parametrize("law", [stats.pareto(0.1, 2, 3), stats.lomax(0.15)])
def test_very_heavy_tails_keep_their_law(law):
    fitness = models.CanonicalFitness(5000, 10, law).sample(rng=0).nodes["fitness"]
    assert stats.kstest(fitness, law.cdf).pvalue > 1e-3


def test_fitness_past_the_range_of_floats():
    g = models.CanonicalFitness(5000, 100, "pareto(0.001)", simple=False).sample(rng=0)
    assert g.degree().max() == 200 and np.isinf(g.nodes["fitness"][g.degree().argmax()])


@pytest.mark.parametrize(
    ("layer", "arcs", "within"), [(1, 50_949, 900), (3, 17_615.7, 500), (None, 226_565.8, 1500)]
)
def test_snapback(layer, arcs, within):
    model = models.Snapback(1000, 0.1, layer)
    assert model.theory().mean_degree * 500 == approx(arcs, abs=0.05)
    assert model.sample(rng=0).n_edges == approx(arcs, abs=within)
