import subprocess
import sys
from datetime import UTC, datetime

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

import netwright as nw


def test_karate_keeps_its_names_weights_and_clubs():
    peer = nx.karate_club_graph()
    peer.graph.clear()
    g = nw.as_graph(peer)
    assert g.names.tolist() == list(range(34)) and nw.as_graph(g) is g
    assert nx.utils.graphs_equal(g.to_networkx(), peer)
    assert (g.to_scipy() != nx.to_scipy_sparse_array(peer)).nnz == 0


@pytest.mark.parametrize("kind", [nx.MultiGraph, nx.MultiDiGraph])
def test_multigraphs_odd_names_and_scattered_attributes(kind):
    peer = kind()
    peer.add_nodes_from([((0, 1), {"size": 2**70}), (1, {"tags": ["a"]}), "1", 2.5])
    peer.add_edges_from([("1", 1, {"k": 1.5}), ("1", 1), (1, 1), ((0, 1), 1, {"note": "x"})])
    g = nw.as_graph(peer)
    assert [(g.names[u], g.names[v]) for u, v in zip(g.source, g.target, strict=True)] == list(
        peer.edges()
    )
    assert nx.utils.graphs_equal(g.to_networkx(), peer)
    assert nx.utils.graphs_equal(nw.as_graph(g.to_igraph()).to_networkx(), peer)


def test_attributes_with_reserved_names():
    peer = nx.Graph([("a", "b", {"weight": 2, "time": "noon", "source": "survey"}), ("b", "c")])
    peer.nodes["a"]["name"] = "Ann"
    g = nw.as_graph(peer)
    assert g.weight.tolist() == [2, 1] and g.time is None and g.names.tolist() == ["a", "b", "c"]
    assert (g.edges["time_"][0], g.edges["source_"][0], g.nodes["name_"][0]) == (
        "noon",
        "survey",
        "Ann",
    )


def test_sides():
    for peer in (nx.complete_bipartite_graph(1, 2), igraph.Graph.Full_Bipartite(1, 2)):
        assert nw.as_graph(peer).nodes["side"].tolist() == [0, 1, 1]


@pytest.mark.parametrize("kind", [np.array, sparse.coo_array, sparse.csr_matrix, pd.DataFrame])
def test_matrices(kind):
    symmetric = np.array([[5, 2, 0], [2, 0, 0], [0, 0, 0]])
    for matrix, directed in ((symmetric, False), (np.triu(symmetric), True)):
        g = nw.as_graph(kind(matrix))
        assert (g.n_nodes, g.n_edges, g.directed) == (3, 2, directed)
        assert (g.to_scipy().toarray() == matrix).all()
    assert nw.as_graph(kind(symmetric), directed=True).n_edges == 3


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame])
def test_frames(kind):
    days = [datetime(2020, 1, day, tzinfo=UTC) for day in (1, 2)]
    g = nw.as_graph(kind({"Weight": [1, 2], "To": ["b", "c"], "From": ["a", "b"], "time": days}))
    assert g.provenance.direction == "assumed"
    assert g.to_frame(load=[7, 8]).select("source", "target", "weight", "time", "load").row(1) == (
        "b",
        "c",
        2,
        datetime(2020, 1, 2),
        8,
    )
    assert g.node_frame(k=g.degree()).rows() == [("a", 1), ("b", 2), ("c", 1)]
    assert nw.as_graph(kind({"u": [10**12, -4], "v": [3, 3]})).names.tolist() == [-4, 3, 10**12]


def test_pairs():
    assert nw.as_graph(np.array([[0, 1], [1, 3]])).degree().tolist() == [1, 2, 0, 1]
    assert nw.as_graph([("a", 1), (1, "1")], directed=True).names.tolist() == ["a", 1, "1"]


@pytest.mark.parametrize(
    ("x", "cause"),
    [
        ("net.csv", "nw.read"),
        (np.zeros((4, 3)), "square matrix"),
        (sparse.eye_array(2, 3), "square"),
        (np.full((3, 3), np.nan), "finite"),
        (pd.DataFrame({"u": ["a", None], "v": ["b", "c"]}), "row 1 has no source"),
        (nx.Graph([(0, 1, {"weight": "heavy"})]), "weight must be a number"),
    ],
)
def test_refusals(x, cause):
    with pytest.raises(nw.InputError, match=cause):
        nw.as_graph(x)


def test_an_example_imports_no_table_library():
    code = "import sys, netwright as nw; nw.example('karate'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"polars", "pandas", "scipy.sparse"} & set(loaded)
