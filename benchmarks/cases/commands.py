"""Whole commands, each in a fresh process, with kernels already compiled."""

import json
import tempfile
from pathlib import Path

import numpy as np

import netwright as nw
from benchmarks.harness import case, command
from benchmarks.inputs import hubs

SCRATCH = tempfile.TemporaryDirectory()
PAGE = str(Path(SCRATCH.name) / "page.html")


def netwright(*arguments):
    return command("-m", "netwright", *arguments)


def start_up(*arguments):
    return {"netwright": netwright(*arguments), "import networkx": command("-c", "import networkx")}


@case("`netwright --help`", at_most=2, threads=2)
def help_():
    return start_up("--help")


@case("`netwright describe example:karate`", at_most=10, threads=2)
def describe():
    return start_up("describe", "example:karate")


@case("`netwright report example:karate`", at_most=30, threads=2)
def small_report():
    return start_up("report", "example:karate", "-o", PAGE)


def whole_report(n_edges):
    g, edges = hubs(n_edges // 4), str(Path(SCRATCH.name) / "edges.txt")
    np.savetxt(edges, np.c_[g.source, g.target], "%d")
    threads = str(nw.get_threads())
    ours = netwright("report", edges, "-o", PAGE, "--json", "--seed", "0", "--threads", threads)
    found = json.loads(ours().stdout)["sections"]
    sizes = (
        found["Beside three models"]["comparisons"]["random"]["samples"],
        found["What the degrees explain"]["samples"],
        found["Distances"]["sources"] or g.n_nodes,
    )
    script = str(Path(__file__).parents[1] / "peer_report.py")
    return {"netwright": ours, "igraph and NetworKit": command(script, edges, *map(str, sizes))}


@case("The whole report, 1e5 edges", target=5)
def report_1e5():
    return whole_report(100_000)


@case("The whole report, 1e6 edges", target=5)
def report_1e6():
    return whole_report(1_000_000)


@case("`nw.compare`, 20 samples, 4e5 edges beside 4e4", at_most=15)
def compare():
    def run(n):
        g, model = hubs(n), nw.models.BarabasiAlbert(n, 4)
        return lambda: nw.compare(g, model, samples=20, rng=0)

    return {"netwright": run(100_000), "netwright, a tenth": run(10_000)}
