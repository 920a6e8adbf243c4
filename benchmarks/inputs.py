"""Graphs to time things on, and the same graphs in each peer's type."""

import os
import sys
from pathlib import Path

import numpy as np

import netwright as nw

DATA = Path(os.environ.get("NETWRIGHT_DATA", Path(__file__).parents[2] / "shared" / "data"))


def real(name: str) -> Path:
    """A file of real data, which the repository does not hold."""
    if not (DATA / name).exists():
        sys.exit(f"this case needs {name}: set NETWRIGHT_DATA to the folder that holds it")
    return DATA / name


def hubs(n: int, m: int = 4) -> nw.Graph:
    """Preferential attachment: hubs and short paths."""
    return nw.models.BarabasiAlbert(n, m).sample(rng=0)


def grid(side: int) -> nw.Graph:
    """An open square lattice: no hubs, and long paths."""
    node = np.arange(side * side).reshape(side, side)
    source = np.concatenate([node[:, :-1].ravel(), node[:-1].ravel()])
    return nw.Graph(source, np.concatenate([node[:, 1:].ravel(), node[1:].ravel()]))


def chain(m: int) -> nw.Graph:
    """One path of `m` edges."""
    return nw.Graph(np.arange(m), np.arange(1, m + 1))


def shuffled(g: nw.Graph) -> nw.Graph:
    """The graph with its nodes and edges in random order, which defeats the processor's cache."""
    rng = np.random.default_rng(0)
    number, order = rng.permutation(g.n_nodes), rng.permutation(g.n_edges)
    ends = number[g.source[order]], number[g.target[order]]
    return nw.Graph(*ends, n_nodes=g.n_nodes, directed=g.directed)


def to_networkit(g: nw.Graph) -> object:
    import networkit as nk

    peer = nk.Graph(g.n_nodes, weighted=g.weight is not None, directed=g.directed)
    ends = (g.source.astype(np.uint64), g.target.astype(np.uint64))
    peer.addEdges(ends if g.weight is None else (g.weight.copy(), ends))
    return peer


def to_rustworkx(g: nw.Graph) -> object:
    import rustworkx as rx

    peer = rx.PyDiGraph() if g.directed else rx.PyGraph()
    peer.add_nodes_from(range(g.n_nodes))
    peer.add_edges_from_no_data(list(zip(g.source.tolist(), g.target.tolist(), strict=True)))
    return peer
