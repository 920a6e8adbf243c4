"""The rankings that Link Entropy is usually compared with."""

import heapq
from itertools import combinations

import numpy as np
from numpy.random import Generator

from netwright.core.graph import Graph
from netwright.core.kernel import kernel
from netwright.core.progress import Progress, chunks
from netwright.core.samplers import below
from netwright.core.types import Floats, Integers, Nodes
from netwright.links.ordering import (
    Options,
    Ordering,
    Piece,
    by_score,
    highest,
    largest_piece_first,
)
from netwright.links.wiring import incidence
from netwright.measure.brandes import edge_betweenness

_BETWEENNESS_DECIMALS = 6
_WALK_STEPS = 20


def random_order(g: Graph, options: Options) -> Ordering:
    """Every order is equally likely."""
    return Ordering(options.rng.permutation(g.n_edges))


def betweenness(g: Graph, _: Options) -> Ordering:
    """The shortest paths along each link, counted once."""
    return by_score(edge_betweenness(g), _BETWEENNESS_DECIMALS)


def betweenness_in_largest(g: Graph, _: Options) -> Ordering:
    """Betweenness counted anew after each removal, which is always from the largest piece."""
    return largest_piece_first(
        g, lambda piece: highest(edge_betweenness(piece), _BETWEENNESS_DECIMALS)
    )


def recalculated_betweenness(g: Graph, _: Options) -> Ordering:
    """Betweenness counted anew after each removal, of the highest link anywhere."""
    heap: list[tuple[float, int, int, float, Piece]] = []
    order, scores = np.empty(g.n_edges, int), np.empty(g.n_edges)
    piece, removed = Piece.whole(g), np.zeros(0, int)
    with Progress("Ranking links", g.n_edges) as bar:
        for turn in range(g.n_edges):
            for part in piece.without(removed, strong=False):
                score = edge_betweenness(part.graph)
                top = highest(score, _BETWEENNESS_DECIMALS).order[0]
                key = -score[top].round(_BETWEENNESS_DECIMALS)
                heapq.heappush(heap, (key, part.links[top], top, score[top], part))
            _key, order[turn], top, scores[turn], piece = heapq.heappop(heap)
            removed = np.array([top])
            bar.advance()
    return Ordering(order, scores)


def degree_product(g: Graph, _: Options) -> Ordering:
    """The product of the ends' degrees."""
    degree = g.degree()
    return by_score(degree[g.source] * degree[g.target])


def diffusion_importance(g: Graph, _: Options) -> Ordering:
    """The mean number of neighbours that one end has and the other lacks (Liu et al. 2015)."""
    return by_score(_other_links(g) / 2 - _common_neighbours(g))


def overlap(g: Graph, _: Options) -> Ordering:
    """The share of the ends' other neighbours that both have, lowest first (Onnela et al. 2007)."""
    common = _common_neighbours(g)
    share = common / np.maximum(_other_links(g) - common, 1)
    order = by_score(-share).order
    return Ordering(order, share[order])


def bridgeness(g: Graph, _: Options) -> Ordering:
    """√(S_u S_v) / S_uv, where S is the size of the largest clique (Cheng et al. 2010)."""
    import networkx as nx

    in_triangle = np.flatnonzero(_common_neighbours(g))
    pairs = list(zip(g.source[in_triangle].tolist(), g.target[in_triangle].tolist(), strict=True))
    largest = dict.fromkeys(pairs, 3)
    with Progress("Listing cliques") as bar:
        for clique in nx.find_cliques(nx.from_edgelist(pairs)):
            for pair in combinations(sorted(clique), 2):
                largest[pair] = max(largest[pair], len(clique))
            bar.advance()
    of_link, of_node = np.full(g.n_edges, 2.0), np.zeros(g.n_nodes)
    of_link[in_triangle] = list(largest.values())
    for end in (g.source, g.target):
        np.maximum.at(of_node, end, of_link)
    return by_score(np.sqrt(of_node[g.source] * of_node[g.target]) / of_link)


def k_path(g: Graph, options: Options) -> Ordering:
    """Crossings by m - 1 random walks of up to 20 steps, no link twice (De Meo et al. 2012)."""
    indptr, neighbour, _, edge = incidence(g)
    crossings, last_walk = np.zeros(g.n_edges), np.full(g.n_edges, -1, np.int32)
    for start, stop in chunks(0, g.n_edges - 1, "Walking"):
        _walk(indptr, neighbour, edge, start, stop, last_walk, crossings, options.rng)
    return by_score(crossings)


@kernel
def _walk(
    indptr: Nodes,
    neighbour: Nodes,
    edge: Nodes,
    start: int,
    stop: int,
    last_walk: Nodes,
    crossings: Floats,
    rng: Generator,
) -> None:
    path = np.empty(_WALK_STEPS + 1, np.int64)
    for walk in range(start, stop):
        path[0] = below(rng, len(indptr) - 1)
        for step in range(_WALK_STEPS):
            node = path[step]
            degree = indptr[node + 1] - indptr[node]
            spent = 0
            for earlier in range(step):
                spent += (path[earlier] == node) + (path[earlier + 1] == node)
            if spent == degree:
                break
            slot = indptr[node] + below(rng, degree)
            while last_walk[edge[slot]] == walk:
                slot = indptr[node] + below(rng, degree)
            last_walk[edge[slot]] = walk
            crossings[edge[slot]] += 1
            path[step + 1] = neighbour[slot]


def _other_links(g: Graph) -> Integers:
    degree = g.degree()
    return degree[g.source] + degree[g.target] - 2


def _common_neighbours(g: Graph) -> Nodes:
    indptr, neighbour, _, edge = incidence(g)
    common, seen_from = np.zeros(g.n_edges, np.int32), np.full(g.n_nodes, -1, np.int32)
    for start, stop in chunks(0, g.n_nodes, "Counting common neighbours", first=64):
        _count_common(indptr, neighbour, edge, start, stop, seen_from, common)
    return common


@kernel
def _count_common(
    indptr: Nodes,
    neighbour: Nodes,
    edge: Nodes,
    start: int,
    stop: int,
    seen_from: Nodes,
    common: Nodes,
) -> None:
    """Each link is counted from its end of higher degree, by a look at the other's neighbours."""
    for node in range(start, stop):
        for slot in range(indptr[node], indptr[node + 1]):
            seen_from[neighbour[slot]] = node
        degree = indptr[node + 1] - indptr[node]
        for slot in range(indptr[node], indptr[node + 1]):
            other = neighbour[slot]
            if indptr[other + 1] - indptr[other] < degree + (other < node):
                count = 0
                for far in range(np.uint32(indptr[other]), np.uint32(indptr[other + 1])):
                    count += seen_from[np.uint32(neighbour[far])] == node
                common[edge[slot]] = count
