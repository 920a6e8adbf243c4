"""Reading, writing and converting."""

import functools
import json
import tempfile
from pathlib import Path

import igraph
import networkit as nk
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
from scipy.io import mmread, mmwrite

import netwright as nw
from benchmarks.harness import case
from benchmarks.inputs import hubs, to_networkit
from netwright.io.tables import read_table

_SCRATCH = tempfile.TemporaryDirectory()
FOLDER = Path(_SCRATCH.name)


@functools.cache
def rows(n):
    """About 4n edges in no order, among shuffled ids; one row in a hundred is a repeat."""
    g, rng = hubs(n), np.random.default_rng(0)
    ids = rng.permutation(n)
    order = rng.permutation(np.r_[np.arange(g.n_edges), np.arange(g.n_edges // 100)])
    return pl.DataFrame({"source": ids[g.source[order]], "target": ids[g.target[order]]})


def listed(frame):
    frame.write_csv(path := FOLDER / "edges.txt", separator=" ", include_header=False)
    return str(path)


@functools.cache
def attributed(n=25_000):
    """Names, a node column and weights."""
    g, rng = hubs(n), np.random.default_rng(0)
    names = [f"node{i}" for i in range(n)]
    g = nw.Graph(g.source, g.target, names=names, weight=rng.random(g.n_edges).round(4))
    return g.with_nodes({"group": rng.integers(10, size=n)})


def weighted():
    g = attributed()
    return nw.Graph(g.source, g.target, weight=g.weight)


def saved(g, suffix):
    nw.write(g, path := FOLDER / f"graph.{suffix}")
    return str(path)


@case("Read 4e6 edges, integer ids, merged, adjacency built", target=4)
def integer_ids():
    return beside_networkit(listed(rows(1_000_000)))


@case("Read 4e6 edges, integer ids in order of arrival, merged, adjacency built", target=4)
def ordered_ids():
    return beside_networkit(listed(hubs(1_000_000).to_frame().select("source", "target")))


def beside_networkit(path):
    return {
        "netwright": lambda: nw.read(path).adjacency,
        "NetworKit": lambda: nk.graphio.EdgeListReader(" ", 0).read(path),
    }


@case("Read 4e6 edges, text names, merged, adjacency built", target=2)
def text_names():
    path = listed(
        rows(1_000_000).select(pl.format("user{}", end).alias(end) for end in ("source", "target"))
    )
    return {
        "netwright": lambda: nw.read(path).adjacency,
        "igraph": lambda: igraph.Graph.Read_Ncol(path, directed=False),
    }


@case("Read 1e6 weighted edges, merged, adjacency built", target=2)
def weighted_edges():
    frame = rows(250_000)
    weights = np.random.default_rng(0).random(len(frame)).round(4)
    return beside_networkit(listed(frame.with_columns(weight=weights)))


def reading(g, suffix, peer):
    path = saved(g, suffix)
    return {"netwright": lambda: nw.read(path), "NetworkX": lambda: peer(path)}


@case("Read GML, 1e5 edges", target=2)
def read_gml():
    return reading(attributed(), "gml", nx.read_gml)


@case("Read GraphML, 1e5 edges", target=2)
def read_graphml():
    return reading(attributed(), "graphml", nx.read_graphml)


@case("Read GEXF, 1e5 edges", target=2)
def read_gexf():
    return reading(attributed(), "gexf", nx.read_gexf)


@case("Read Pajek, 1e5 edges", target=2)
def read_pajek():
    return reading(weighted(), "net", nx.read_pajek)


@case("Read Matrix Market, 1e5 edges", target=2)
def read_matrix_market():
    return reading(
        weighted(), "mtx", lambda path: nx.from_scipy_sparse_array(mmread(path, spmatrix=False))
    )


@case("Read node-link JSON, 1e5 edges", target=2)
def read_json():
    path = FOLDER / "graph.json"
    path.write_text(json.dumps(nx.node_link_data(attributed().to_networkx(), edges="edges")))
    return {
        "netwright": lambda: nw.read(path),
        "NetworkX": lambda: nx.node_link_graph(json.loads(path.read_text()), edges="edges"),
    }


@case("Read METIS, 1e6 edges", target=2)
def read_metis():
    path = str(FOLDER / "graph.metis")
    nk.graphio.METISGraphWriter().write(to_networkit(hubs(250_000)), path)
    return {
        "netwright": lambda: nw.read(path),
        "NetworKit": lambda: nk.graphio.METISGraphReader().read(path),
    }


@case("Read Parquet, 1e5 edges", target=2)
def read_parquet():
    path = saved(attributed(), "parquet")
    return {
        "netwright": lambda: nw.read(path),
        "NetworkX": lambda: nx.from_pandas_edgelist(pl.read_parquet(path), edge_attr="weight"),
    }


@case("Read a table of numbers, 1e6 rows against 1e5", at_most=15)
def table():
    values = pl.DataFrame({"size": np.random.default_rng(0).pareto(1.5, 1_000_000)})
    values.write_csv(large := FOLDER / "large.csv")
    values.head(100_000).write_csv(small := FOLDER / "small.csv")
    return {
        "netwright": lambda: read_table(large).pick("size").numbers(),
        "netwright, a tenth": lambda: read_table(small).pick("size").numbers(),
    }


def writing(g, suffix, **peers):
    path = str(FOLDER / f"written.{suffix}")
    calls = {name: functools.partial(peer, path) for name, peer in peers.items()}
    return {"netwright": lambda: nw.write(g, path), **calls}


@case("Write CSV, 1e5 weighted edges", target=2)
def write_csv():
    named = weighted().with_nodes({"name": attributed().names})
    return writing(named, "csv", igraph=named.to_igraph().write_ncol)


@case("Write GraphML, 1e5 edges", target=2)
def write_graphml():
    return writing(attributed(), "graphml", igraph=attributed().to_igraph().write_graphml)


@case("Write GML, 1e5 edges", target=2)
def write_gml():
    return writing(attributed(), "gml", igraph=attributed().to_igraph().write_gml)


@case("Write GEXF, 1e5 edges", target=2)
def write_gexf():
    peer = attributed().to_networkx()
    return writing(attributed(), "gexf", NetworkX=lambda path: nx.write_gexf(peer, path))


@case("Write Pajek, 1e5 edges", target=2)
def write_pajek():
    return writing(weighted(), "net", igraph=weighted().to_igraph().write_pajek)


@case("Write Matrix Market, 1e5 edges", target=2)
def write_matrix_market():
    peer = weighted().to_networkx()
    return writing(
        weighted(), "mtx", NetworkX=lambda path: mmwrite(path, nx.to_scipy_sparse_array(peer))
    )


@case("From NetworkX, 1e5 edges", target=2)
def from_networkx():
    peer = attributed().to_networkx()
    return {
        "netwright": lambda: nw.as_graph(peer),
        "igraph": lambda: igraph.Graph.from_networkx(peer),
    }


@case("From a pandas frame, 1e5 edges", target=2)
def from_frame():
    frame = pd.DataFrame(attributed().to_frame().to_dict(as_series=False))
    return {
        "netwright": lambda: nw.as_graph(frame),
        "igraph": lambda: igraph.Graph.DataFrame(frame, directed=False, use_vids=False),
    }


@case("To NetworkX, 1e5 edges")
def to_networkx():
    return {"netwright": attributed().to_networkx, "igraph": attributed().to_igraph().to_networkx}


@case("To SciPy, 1e5 edges", target=2)
def to_scipy():
    peer = attributed().to_igraph()
    return {
        "netwright": attributed().to_scipy,
        "igraph": lambda: peer.get_adjacency_sparse("weight"),
    }
