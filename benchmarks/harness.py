"""Declare a case, and time it.

A case is a function that prepares its inputs and returns the calls to time, ours first:

    @case("PageRank, 1e5 nodes", target=2)
    def pagerank():
        g = hubs(100_000)
        peer = g.to_igraph()
        return {"netwright": lambda: nw.measure.pagerank(g), "igraph": peer.pagerank}

The ratio is the fastest other call's time over ours. With `at_most`, it is ours over the other's:
for our own run at a tenth of the size, say. A number in place of a call is a recorded time.
A case runs on one thread and then on two; with `at_most`, on one; with `threads`, on that many.
"""

import gc
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

import netwright as nw

Calls = dict[str, Callable[[], object] | float]


@dataclass(frozen=True)
class Case:
    title: str
    prepare: Callable[[], Calls]
    target: float | None
    at_most: float | None
    threads: tuple[int, ...]

    @property
    def name(self) -> str:
        return f"{self.prepare.__module__.rpartition('.')[2]}.{self.prepare.__name__}"


CASES: list[Case] = []


def case(
    title: str,
    *,
    target: float | None = None,
    at_most: float | None = None,
    threads: int | None = None,
) -> Callable[[Callable[[], Calls]], Callable[[], Calls]]:
    """Register a case. With neither `target` nor `at_most`, its ratio is only reported."""
    counts = (threads,) if threads else (1,) if at_most else (1, 2)

    def register(prepare: Callable[[], Calls]) -> Callable[[], Calls]:
        CASES.append(Case(title, prepare, target, at_most, counts))
        return prepare

    return register


def best_times(calls: Calls, clock: Callable[[], float], budget: float = 1.0) -> dict[str, float]:
    """Each call's shortest time over up to seven rounds, taken in turn.

    Our calls run once beforehand, to load their kernels. A call stops being repeated once it has
    used `budget` seconds.
    """
    runs: dict[str, list[float]] = {name: [] for name in calls}
    for name, call in calls.items():
        if not callable(call):
            runs[name] = [call]
        elif name.startswith("netwright"):
            call()
    for _ in range(7):
        for name, call in calls.items():
            if callable(call) and sum(runs[name]) < budget:
                gc.collect()
                began = clock()
                call()
                runs[name].append(clock() - began)
    return {name: min(times) for name, times in runs.items()}


def on_threads(k: int, call: Callable[[], object]) -> Callable[[], object]:
    """The call, made with `k` threads."""

    def run() -> object:
        nw.set_threads(k)
        return call()

    return run


def command(*arguments: str) -> Callable[[], object]:
    """A call that runs Python, with these arguments, in a fresh process."""
    return lambda: subprocess.run([sys.executable, *arguments], check=True, capture_output=True)


CLOCKS = {"wall": time.perf_counter, "cpu": time.process_time}
