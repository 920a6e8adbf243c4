"""Graphs with no randomness: against NetworkX, measurement and published values."""

import itertools

import networkx as nx
import numpy as np
import polars as pl
import pytest

import netwright as nw
from netwright.models import Actions, Complete, Lattice, Pseudofractal, Ring, Sierpinski, Star

MODELS = [
    *map(Complete, (2, 3, 7)),
    *map(Star, (2, 3, 9)),
    *(Ring(n, k) for n in (3, 7, 8, 9, 10, 13) for k in range(2, n, 2)),
    *map(Lattice, [(2,), (5,), (1, 4), (2, 2), (4, 3), (2, 3, 4)]),
    *(Lattice(shape, periodic=True) for shape in [(3,), (6,), (3, 3), (4, 5), (3, 4, 5)]),
    *map(Pseudofractal, range(4)),
    *map(Sierpinski, range(4)),
]


def as_networkx(g):
    peer = nx.empty_graph(g.n_nodes)
    peer.add_edges_from(zip(g.source.tolist(), g.target.tolist(), strict=True))
    return peer


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_theory_is_exact(model):
    g, theory = model.sample(), model.theory()
    peer = as_networkx(g)
    assert peer.number_of_edges() == g.n_edges and not nx.number_of_selfloops(peer)
    measured = {
        "mean_degree": 2 * g.n_edges / g.n_nodes,
        "clustering": nx.average_clustering(peer),
        "transitivity": nx.transitivity(peer),
        "path_length": nx.average_shortest_path_length(peer),
        "diameter": nx.diameter(peer),
    }
    for name, value in measured.items():
        assert getattr(theory, name) in (None, pytest.approx(value)), name
    shares = np.bincount(g.degree(), minlength=40) / g.n_nodes
    assert theory.degree_pmf(range(40)) == pytest.approx(shares)


@pytest.mark.parametrize(
    ("model", "peer"),
    [
        (Ring(11, 6), nx.circulant_graph(11, [1, 2, 3])),
        (Lattice((3, 4, 2)), nx.grid_graph((3, 4, 2))),
        (Lattice((3, 5), periodic=True), nx.grid_graph((3, 5), periodic=True)),
        (Pseudofractal(2), nx.dorogovtsev_goltsev_mendes_graph(3)),
    ],
)
def test_same_graph_as_networkx(model, peer):
    assert nx.is_isomorphic(as_networkx(model.sample()), peer)


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        (Ring(100, 4), {"clustering": 0.5, "path_length": 12.878788, "diameter": 25}),
        (Star(100), {"path_length": 1.98, "assortativity": -1}),
        (Lattice((10, 10)), {"path_length": 6.666667, "diameter": 18, "mean_degree": 3.6}),
        (Lattice((10, 10), True), {"path_length": 5.050505, "diameter": 10, "mean_degree": 4}),
        (
            Pseudofractal(5),
            {"clustering": 0.796875, "transitivity": 0.108108, "path_length": 3.430182},
        ),
        (Pseudofractal(5), {"gamma": 2.584963, "diameter": 6}),
        (Sierpinski(5), {"clustering": 0.449454, "diameter": 32}),
    ],
)
def test_reference_values(model, expected):
    theory = model.theory()
    assert {name: getattr(theory, name) for name in expected} == pytest.approx(expected, abs=1e-6)


def test_sierpinski_path_length():
    length = nx.average_shortest_path_length(as_networkx(Sierpinski(5).sample()))
    assert length == pytest.approx(16.924366)


def weights(g):
    ends = zip(g.names[g.source], g.names[g.target], g.weight, strict=True)
    return {frozenset((u, v)): weight for u, v, weight in ends}


def test_actions_of_three_nodes():
    g = Actions([("i", 1), ("i", 2), ("j", 1), ("k", 2), ("i", 1)]).sample()
    assert weights(g) == {frozenset("ij"): 1, frozenset("ik"): 1}


def test_actions_equal_shared_memberships():
    rows = np.random.default_rng(0).integers((40, 60), size=(3000, 2))[::2] * 7
    g = Actions(pl.DataFrame({"action": rows[:, 1], "who": rows[:, 0]})).sample()
    took = {node: set(rows[rows[:, 0] == node, 1]) for node in rows[:, 0]}
    shared = {frozenset((u, v)): len(took[u] & took[v]) for u, v in itertools.combinations(took, 2)}
    assert weights(g) == {pair: count for pair, count in shared.items() if count}


def test_actions_from_a_file(tmp_path):
    file = tmp_path / "papers.csv"
    file.write_text("paper;author\np1;007\np1;7\np2;Zoë\n", encoding="utf-8-sig")
    g = Actions(file, node="author").sample()
    assert g.names.tolist() == ["007", "7", "Zoë"]
    assert weights(g) == {frozenset(("007", "7")): 1}


@pytest.mark.parametrize("head", ["", "student,course\n"])
def test_a_header_of_words_is_no_node(head, tmp_path):
    (tmp_path / "t.csv").write_text(head + "ann,art\nbob,art\ncy,law\n")
    assert Actions(tmp_path / "t.csv").sample().names.tolist() == ["ann", "bob", "cy"]


def test_one_huge_action_is_refused():
    with pytest.raises(nw.InputError, match="at most"):
        Actions({"node": np.arange(100_000), "action": np.zeros(100_000, int)}).sample()
