"""Ranking links, beside igraph's edge betweenness and beside itself at a tenth of the size."""

import numpy as np

import netwright as nw
from benchmarks.harness import case
from benchmarks.inputs import grid, hubs, real


def network(name):
    return nw.read(real(f"networks/{name}")).simple(directed=False)


def recalculate(peer):
    """Remove the highest edge and rescore only its component, which igraph's own loop does not."""
    pieces = peer.decompose(minelements=2)
    while pieces:
        piece = pieces.pop()
        piece.delete_edges(int(np.argmax(piece.edge_betweenness())))
        pieces += [piece] if piece.is_connected() else piece.decompose(minelements=2)


def beside_recalculated(name, method):
    g = network(name)
    peer = nw.Graph(g.source, g.target).to_igraph()
    return {
        "netwright": lambda: nw.links.rank(g, method, rng=0),
        "igraph, recalculated betweenness": lambda: recalculate(peer),
    }


def beside_a_tenth(work, large, small):
    return {"netwright": lambda: work(large), "netwright, a tenth the size": lambda: work(small)}


def ranking(method="optimize"):
    return lambda g: nw.links.rank(g, method, rng=0)


def random_arcs(m):
    ends = np.random.default_rng(0).integers(m // 4, size=(2, m))
    return nw.Graph(*ends, directed=True)


@case("Rank links, power grid", target=100)
def power():
    return beside_recalculated("power.gml", "optimize")


@case("Rank links, jazz", target=100)
def jazz():
    return beside_recalculated("jazz.net", "optimize")


@case("Rank links to an area under 0.125, as-22july06", target=10)
def internet():
    g = network("as-22july06.gml")

    def ours():
        assert nw.links.rank(g, rng=0).area <= 0.125

    return {"netwright": ours, "igraph, one betweenness pass": g.to_igraph().edge_betweenness}


@case("Joint Link Entropy, jazz", target=25)
def joint():
    return beside_recalculated("jazz.net", "joint")


@case("Piecewise Improved Link Entropy, jazz", target=25)
def piecewise():
    return beside_recalculated("jazz.net", "ile-piecewise")


@case("Recalculated betweenness, jazz", target=2)
def recalculated():
    return beside_recalculated("jazz.net", "betweenness-recalculated")


@case("Rank links, 1e6 edges with hubs", at_most=20)
def scale_with_hubs():
    return beside_a_tenth(ranking(), hubs(250_000), hubs(25_000))


@case("Rank links, 1e6 edges of a lattice", at_most=20)
def scale_on_lattice():
    return beside_a_tenth(ranking(), grid(708), grid(224))


@case("Rank links, 3e5 random arcs", at_most=20)
def scale_directed():
    return beside_a_tenth(ranking(), random_arcs(300_000), random_arcs(30_000))


@case("Refine a critical set, 3e5 edges with hubs", at_most=15)
def critical_set():
    large, small = (nw.links.rank(hubs(n), effort="low", rng=0) for n in (75_000, 7_500))
    return beside_a_tenth(lambda ranked: ranked.critical_set(rng=0), large, small)


@case("Fragmentation curve, 1e6 edges", at_most=15)
def fragmentation():
    def work(g):
        return nw.links.fragmentation(g, np.arange(g.n_edges))

    return beside_a_tenth(work, hubs(250_000), hubs(25_000))


@case("Link Entropy, 4e4 edges", at_most=15)
def link_entropy():
    return beside_a_tenth(ranking("le"), hubs(10_000), hubs(1_000))


@case("The five local baselines, 3e5 edges", at_most=15)
def baselines():
    methods = ("degree-product", "bridgeness", "diffusion", "overlap", "k-path")
    return beside_a_tenth(lambda g: [ranking(m)(g) for m in methods], hubs(75_000), hubs(7_500))


@case("Improved Link Entropy, football")
def improved():
    return beside_recalculated("football.gml", "ile")
