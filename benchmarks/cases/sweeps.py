"""nw.sweep. Helpers are other processes, so only the wall clock is fair to two cores."""

import tempfile

import igraph
import numpy as np

import netwright as nw
from benchmarks.harness import case, on_threads

REWIRING = np.geomspace(0.001, 1, 10).tolist()


def small_worlds(n, runs, measures=("mean_clustering", "mean_path_length")):
    model, over = nw.models.WattsStrogatz(n, 10, 0), {"p": REWIRING}
    return lambda: nw.sweep(model, over=over, measure=measures, repeats=runs // 10, rng=0)


def on_two_and_one(call):
    return {"netwright": on_threads(2, call), "one core": on_threads(1, call)}


@case("Sweep of 1e5 runs of 100 nodes, mostly Python", target=1.7, threads=2)
def small_runs():
    return on_two_and_one(small_worlds(100, 100_000))


@case("Sweep of 200 runs of 3e5 nodes", target=1.7, threads=2)
def large_runs():
    return on_two_and_one(small_worlds(300_000, 200, ("mean_clustering", "giant_share")))


@case("Sweep of 1e5 runs that do nothing, saved in a folder", target=1)
def overhead():
    def saved():
        with tempfile.TemporaryDirectory() as folder:
            over = {"p": np.linspace(0, 1, 1000)}
            model = nw.models.Gilbert(1, 0)
            nw.sweep(model, over=over, measure=lambda g: 0, repeats=100, output=folder)

    return {"netwright": saved, "1 ms a run": 100.0}


@case("Sweep of C(p) and L(p), 100 runs of 1,000 nodes", target=2)
def beside_a_loop():
    def loop():
        graphs = (igraph.Graph.Watts_Strogatz(1, 1000, 5, p) for p in REWIRING for _ in range(10))
        return [
            (g.transitivity_avglocal_undirected("zero"), g.average_path_length()) for g in graphs
        ]

    return {"netwright": small_worlds(1000, 100), "igraph, in a loop": loop}
