"""Every deterministic measure, on every awkward kind of graph, beside igraph's."""

import igraph
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import netwright as nw
from netwright import measure


def random(n, m, seed, *, directed=False, simple=True):
    rng = np.random.default_rng(seed)
    source, target = rng.integers(n, size=(2, m))
    g = nw.Graph(source, target, n_nodes=n, directed=directed, weight=rng.integers(1, 9, m) / 10)
    return g.simple() if simple else g


def of_igraph(peer):
    source, target = np.array(peer.get_edgelist()).T
    return nw.Graph(source, target, directed=peer.is_directed(), weight=np.ones(len(source)))


GRAPHS = {
    "one node": nw.Graph([], [], n_nodes=1, weight=[]),
    "no edges": nw.Graph([], [], n_nodes=3, weight=[]),
    "one edge": nw.Graph([0], [1], weight=[2]),
    "one arc": nw.Graph([0], [1], weight=[2], directed=True),
    "clique": of_igraph(igraph.Graph.Full(7)),
    "star": of_igraph(igraph.Graph.Star(300)),
    "ring": of_igraph(igraph.Graph.Ring(700)),
    "directed path": of_igraph(igraph.Graph.Ring(400, directed=True, circular=False)),
    "grid": of_igraph(igraph.Graph.Lattice([50, 50], circular=False)),
    "random": random(600, 2400, 0),
    "dense": random(80, 4000, 1),
    "disconnected": random(900, 600, 2),
    "directed": random(600, 1500, 3, directed=True),
    "multigraph": random(30, 120, 4, simple=False),
    "directed multigraph": random(30, 120, 5, directed=True, simple=False),
}


@pytest.fixture(params=GRAPHS.values(), ids=GRAPHS)
def g(request):
    return request.param


@pytest.fixture
def peer(g):
    return igraph.Graph(g.n_nodes, np.c_[g.source, g.target].tolist(), directed=g.directed)


def skeleton(peer):
    return peer.as_undirected().simplify()


@pytest.mark.parametrize("mode", ["all", "in", "out"])
def test_degrees_strengths_and_cores(g, peer, mode):
    assert_array_equal(measure.degree(g, mode), peer.degree(mode=mode))
    assert_allclose(measure.strength(g, mode), peer.strength(mode=mode, weights=g.weight))
    assert_array_equal(measure.core_numbers(g, mode), peer.coreness(mode))


@pytest.mark.parametrize("strong", [False, True])
def test_components(g, peer, strong):
    theirs = peer.connected_components("strong" if strong else "weak")
    ours = measure.components(g, strong=strong)
    assert np.bincount(ours).tolist() == sorted(theirs.sizes(), reverse=True)
    assert len(set(zip(ours, theirs.membership, strict=True))) == len(theirs)
    assert measure.giant_share(g, strong=strong) == pytest.approx(max(theirs.sizes()) / g.n_nodes)


def test_clustering(g, peer):
    peer = skeleton(peer)
    assert_allclose(measure.clustering(g), peer.transitivity_local_undirected(mode="zero"))
    assert_allclose(measure.transitivity(g), peer.transitivity_undirected())
    assert measure.triangle_count(g) == len(peer.list_triangles())


def test_correlations(g, peer):
    assert_allclose(measure.assortativity(g), peer.assortativity_degree(), atol=1e-9)
    ours = measure.degree_correlations(g)
    assert_allclose(ours.mean, np.array(peer.knn()[1])[ours.degree - 1])


def test_reciprocity(g, peer):
    if g.n_edges:
        assert_allclose(measure.reciprocity(g), peer.simplify().reciprocity())


def test_path_lengths(g, peer):
    ours = measure.path_lengths(g)
    assert_allclose(ours.mean, peer.average_path_length())
    assert ours.diameter == peer.diameter()
    theirs = peer.path_length_hist()
    assert ours.histogram[1:].tolist() == [count for *_, count in theirs.bins()]
    assert ours.error is None


def test_betweenness(g, peer):
    assert_allclose(measure.betweenness(g), peer.betweenness())
    assert_allclose(measure.edge_betweenness(g), peer.edge_betweenness())


def test_weights_as_lengths(g, peer):
    if g.n_nodes > 1000:
        g = g.subgraph(range(500))
        peer = peer.subgraph(range(500), implementation="copy_and_delete")
    ours = measure.path_lengths(g, weighted=True)
    assert_allclose(ours.mean, peer.average_path_length(weights=g.weight))
    assert_allclose(ours.diameter, peer.diameter(weights=g.weight))
    assert_allclose(measure.betweenness(g, weighted=True), peer.betweenness(weights=g.weight))
    theirs = peer.edge_betweenness(weights=g.weight)
    assert_allclose(measure.edge_betweenness(g, weighted=True), theirs)


@pytest.mark.parametrize("damping", [0, 0.85, 0.99])
def test_pagerank(g, peer, damping):
    assert_allclose(measure.pagerank(g, damping=damping), peer.pagerank(damping=damping), 1e-6)
    theirs = peer.pagerank(damping=damping, weights=g.weight.tolist())
    assert_allclose(measure.pagerank(g, damping=damping, weighted=True), theirs, 1e-6)


def test_modularity(g, peer):
    groups = np.arange(g.n_nodes) % 3
    theirs = skeleton(peer).modularity(groups.tolist(), resolution=0.7)
    assert_allclose(measure.modularity(g, groups, resolution=0.7), theirs, atol=1e-12)


def test_triangles_of_a_graph_that_takes_many_tasks():
    g = random(3000, 150_000, 6)
    peer = igraph.Graph(g.n_nodes, np.c_[g.source, g.target].tolist())
    assert_allclose(measure.clustering(g), peer.transitivity_local_undirected())
