"""The accuracy of the estimated graph count, the mixing of swaps, and memory at a million nodes.

Run it with `python -m benchmarks.ensemble_study`.
"""

import contextlib
import itertools
import resource

import numpy as np

import netwright as nw
from benchmarks.inputs import DATA
from netwright.ensembles import canonical, microcanonical


def memory() -> None:
    degree = np.random.default_rng(0).pareto(1.5, 10**6) * 3.7 + 3.7
    sample = canonical(np.minimum(degree, 20_000).astype(int)).sample(rng=0)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**10
    print(f"A fit and a sample of {sample}: the process peaks at {peak:.0f} MiB")


def report_errors(title: str, sequences) -> None:
    errors = []
    for sequence in sequences:
        with contextlib.suppress(nw.InputError):  # not graphical
            model = microcanonical(sequence)
            errors.append(abs(model.entropy(exact=False) - model.entropy(exact=True)))
    median, worst = np.median(errors), max(errors)
    print(f"{title}: {len(errors)} sequences, median error {median:.3f}, worst {worst:.3f}")


def estimates() -> None:
    for n in range(6, 10):
        report_errors(f"All on {n} nodes", itertools.combinations_with_replacement(range(1, n), n))
    trees = (nw.models.BarabasiAlbert(40, 1).sample(rng=seed).degree() for seed in range(20))
    report_errors("Preferential-attachment trees on 40 nodes", trees)


def mixing(samples: int = 400) -> None:
    graphs = {"karate": nw.example("karate")}
    for name in ("jazz.net", "CA-GrQc.txt"):
        if (path := DATA / "networks" / name).exists():
            graphs[name] = nw.read(path).simple(directed=False)
    for name, g in graphs.items():
        for seed, trials in enumerate((None, 100)):
            model = microcanonical(g, trials=trials)
            result = nw.compare(g, model, statistics="triangle_count", samples=samples, rng=seed)
            (s,) = result.statistics
            print(f"{name}, trials={trials}: {s.observed:.0f} against {s.mean:.1f} ± {s.sd:.1f}")


if __name__ == "__main__":
    memory()
    estimates()
    mixing()
