"""Sweeps and comparisons on a real scheduler, with worker processes on this machine's loopback."""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import Executor, Future
from pathlib import Path

import psutil
import pytest

import netwright as nw
from netwright.models import Gilbert

distributed = pytest.importorskip("distributed")

# Even with no dashboard, Dask opens its HTTP port on every interface unless it is given an address.
LOOPBACK = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
WORKER = ["--nthreads=1", "--no-nanny", "--death-timeout=60", "--lifetime=300s"]


class Cluster:
    """A scheduler and its workers, which stop by themselves if the tests do not stop them."""

    def __init__(self, folder):
        self.folder, self.processes = folder, []
        self.start("scheduler", "--port=0", "--idle-timeout=120s")

    def start(self, *arguments):
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK, "--scheduler-file=address"]
        settings = {"DASK_TEMPORARY_DIRECTORY": str(self.folder)}
        self.processes.append(
            subprocess.Popen(
                command, cwd=self.folder, env=os.environ | settings, stderr=subprocess.DEVNULL
            )
        )

    def fill(self, workers):
        for _ in range(workers - sum(process.poll() is None for process in self.processes[1:])):
            self.start("worker", *WORKER)
        self.client.wait_for_workers(workers, timeout=90)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    try:
        address = str(cluster.folder / "address")
        with distributed.Client(scheduler_file=address, timeout=90) as cluster.client:
            cluster.fill(2)
            yield cluster
    finally:
        for process in cluster.processes:
            process.kill()
            process.wait()


def run(measure, repeats=100, **options):
    nw.set_threads(1)
    over = {"p": [0.1, 0.2]}
    return nw.sweep(Gilbert(40, 0), over=over, measure=measure, repeats=repeats, rng=3, **options)


def test_the_cluster_listens_on_loopback_only(cluster):
    sockets = [s for p in cluster.processes for s in psutil.Process(p.pid).net_connections()]
    assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


def test_a_cluster_gives_the_same_table(cluster):
    measures = {"clustering": "mean_clustering", "draw": lambda g, rng: rng.random()}
    here = run(measures)
    for executor in (cluster.client, cluster.client.get_executor()):
        there = run(measures, executor=executor)
        assert there.to_frame().equals(here.to_frame())
        assert there.platform == here.platform


def test_a_cluster_gives_the_same_comparison(cluster):
    statistics = {"clustering": "mean_clustering", "draw": lambda g, rng: rng.random()}
    here, there = (
        nw.compare(
            nw.example("karate"), Gilbert(34, 0.14), statistics=statistics, rng=0, executor=e
        )
        for e in (None, cluster.client.get_executor())
    )
    assert there.to_dict() == here.to_dict()
    assert there.simulated("draw").tobytes() == here.simulated("draw").tobytes()


def test_the_command_sends_a_users_file_to_workers_that_lack_it(
    cluster, cli, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    Path("mine.py").write_text("import os\ndef process(g): return os.getpid()")
    Path("s.toml").write_text(
        'model = "gilbert"\nmeasure = "mine.py:process"\nparameters = {n = 9, p = 0.5}'
    )
    done = cli("sweep", "s.toml", "--json", "--scheduler", cluster.client.scheduler.address)
    assert done.status == 0
    used = {row["process"] for row in json.loads(done.out)["table"]}
    assert used <= {process.pid for process in cluster.processes[1:]}


def test_killing_a_worker_mid_run_changes_nothing(cluster, tmp_path):
    driver, blow = os.getpid(), tmp_path / "blow"

    def draw(g, rng):
        value = rng.random()
        if os.getpid() != driver:
            time.sleep(0.002)
            if value < 0.03:
                try:
                    blow.touch(exist_ok=False)
                except FileExistsError:
                    return value
                psutil.Process().kill()
        return value

    there = run(draw, executor=cluster.client, output=tmp_path / "out")
    assert len(cluster.client.nthreads()) == 1
    assert there.failed == 0
    assert there.to_frame().equals(run(draw).to_frame())


def test_a_run_that_kills_every_worker_fails_alone():
    """With a stand-in for the scheduler, since a real one would need eight workers to give up."""

    class Doomed(Executor):
        _max_workers = 1

        def submit(self, work, batch, seconds):
            future = Future()
            if 57 in batch:
                future.set_exception(distributed.KilledWorker("batch", None, 3))
            else:
                future.set_result(work(batch, seconds))
            return future

    frame = run("mean_degree", executor=Doomed()).to_frame()
    assert frame["error"].is_not_null().arg_true().to_list() == [57]
    assert frame["mean_degree"].null_count() == 1


def test_a_scheduler_that_stops_ends_the_sweep_with_its_runs_saved(cluster, tmp_path):
    scheduler = cluster.processes[0].pid

    def draw(g, rng):
        time.sleep(0.01)
        if (tmp_path / "runs.jsonl").read_text().count("\n") > 2 and psutil.pid_exists(scheduler):
            psutil.Process(scheduler).terminate()
        return rng.random()

    with pytest.raises(nw.InputError, match="scheduler may have stopped"):
        run(draw, repeats=5000, executor=cluster.client, output=tmp_path)
    assert (tmp_path / "runs.jsonl").read_text().count("\n") > 2
