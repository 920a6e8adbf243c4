"""What a sweep costs its driver and its scheduler: python -m benchmarks.sweep_limits"""

import statistics
import tempfile
import threading
import time
from multiprocessing import get_context

import numpy as np
import psutil
from distributed import Client, LocalCluster

import netwright as nw

MODEL, MEASURES = nw.models.Gilbert(50, 0), ["mean_degree", "max_degree"]
MIB = 2**20


def sweep(runs, measure=MEASURES, **options):
    over = {"p": np.linspace(0.01, 0.2, 10)}
    return nw.sweep(MODEL, over=over, measure=measure, repeats=runs // 10, rng=0, **options)


def memory(place, runs=100_000, **options):
    """The driver's resident memory, read 20 times a second while the runs go on."""
    readings, over = [], threading.Event()

    def watch():
        while not over.wait(0.05):
            readings.append(psutil.Process().memory_info().rss / MIB)

    watcher = threading.Thread(target=watch)
    watcher.start()
    sweep(runs, **options)
    over.set()
    watcher.join()
    quarters = [f"{statistics.median(part):.1f}" for part in np.array_split(readings, 4)]
    print(
        f"{place}, MiB by quarter of {runs:,} runs: {', '.join(quarters)}; peak {max(readings):.1f}"
    )


def dask_memory(address):
    """In a process of its own, apart from the scheduler's."""
    with Client(address) as client:
        sweep(1000, executor=client)
        memory("Dask", executor=client)


def cpu_seconds(call):
    began = time.process_time()
    call()
    return time.process_time() - began


def overhead(runs=20_000):
    """Microseconds a run that a saved sweep adds to a plain loop that does the same."""

    def loop():
        for p in np.linspace(0.01, 0.2, 10):
            model = nw.models.Gilbert(50, p)
            for seed in range(runs // 10):
                g = model.sample(rng=seed)
                nw.measure.mean_degree(g), nw.measure.max_degree(g)

    def saved():
        with tempfile.TemporaryDirectory() as folder:
            sweep(runs, output=folder)

    times = np.min([(cpu_seconds(loop), cpu_seconds(saved)) for _ in range(3)], axis=0)
    print("Microseconds a run: {:.0f} in a loop, {:.0f} in a sweep".format(*times * 1e6 / runs))


def batch_cost(client, runs=100):
    """CPU time a batch, for the driver and the scheduler, which share this process."""

    def long(g):
        time.sleep(0.3)  # longer than a batch, so that each run is one
        return 0

    with tempfile.TemporaryDirectory() as folder:
        busy = cpu_seconds(lambda: sweep(runs, long, executor=client, output=folder))
    idle = cpu_seconds(lambda: time.sleep(runs * 0.3 / sum(client.nthreads().values())))
    print(f"Milliseconds a batch on Dask: {(busy - idle) * 1000 / runs:.1f}")


def loopback_cluster():
    # The scheduler's HTTP port is on every interface unless it is given an address.
    options = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    return LocalCluster(
        n_workers=2, threads_per_worker=16, host="127.0.0.1", scheduler_kwargs=options
    )


def main():
    nw.set_threads(1)
    overhead()
    nw.set_threads(2)
    with tempfile.TemporaryDirectory() as folder:
        memory("Two processes, saving", output=folder)
    with loopback_cluster() as cluster, Client(cluster) as client:
        driver = get_context("spawn").Process(target=dask_memory, args=(cluster.scheduler_address,))
        driver.start()
        driver.join()
        batch_cost(client, 2000)


if __name__ == "__main__":
    main()
