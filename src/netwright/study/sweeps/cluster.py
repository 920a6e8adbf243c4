"""A sweep on an executor: the standard library's, or a Dask cluster's."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any

from netwright.core.errors import InputError
from netwright.core.progress import notice
from netwright.study.sweeps.batch import Outcome, crashed, pack, run_batch, run_packed
from netwright.study.sweeps.ledger import Dealer
from netwright.study.sweeps.plan import Plan

_RECOUNT_SECONDS = 2
_UNKNOWN_WORKERS = 256
# A batch lasts long enough that the driver and the scheduler see at most so many a second.
_SHORTEST_BATCH, _BATCHES_A_SECOND = 0.25, 100


def as_executor(executor: Any) -> Executor:
    """An executor, from itself or from a Dask client."""
    if hasattr(executor, "get_executor"):
        executor = executor.get_executor(pure=False)
    if not isinstance(executor, Executor):
        raise InputError(f"executor must be an Executor or a Dask client, got {executor!r:.60}")
    return executor


@contextmanager
def connect(address: str) -> Iterator[Executor]:
    """The executor of the Dask scheduler at an address."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError("a cluster needs Dask: pip install 'netwright[dask]'") from None
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        if not client.nthreads():
            notice("The scheduler has no workers yet. Waiting for one.")
        yield as_executor(client)


def run_on_executor(plan: Plan, dealer: Dealer, executor: Executor) -> None:
    """Do every run that the dealer has, with a few batches out for each worker."""
    flow = _Flow(plan, dealer, executor)
    try:
        while dealer.left:
            flow.send()
            flow.receive()
    finally:
        for future in flow.out:
            future.cancel()


class _Flow:
    """The batches that are out.

    When a worker dies, Dask blames every batch that it held, running or waiting. So the runs of a
    batch that it gives up are suspects: each is tried alone, and few at once, before it is failed.
    """

    def __init__(self, plan: Plan, dealer: Dealer, executor: Executor) -> None:
        self._plan, self._dealer, self._executor = plan, dealer, executor
        in_process = isinstance(executor, ThreadPoolExecutor)
        self._work = partial(run_batch, plan) if in_process else partial(run_packed, pack(plan))
        self.out: dict[Future[Outcome], range] = {}
        self._back: SimpleQueue[Future[Outcome]] = SimpleQueue()
        self._suspects: deque[int] = deque()
        self._trials: set[Future[Outcome]] = set()
        self._workers, self._recount = 1, 0.0

    def send(self) -> None:
        if monotonic() > self._recount:  # a cluster's workers come and go
            self._workers = _count_workers(self._executor)
            self._recount = monotonic() + _RECOUNT_SECONDS
        seconds = max(_SHORTEST_BATCH, self._workers / _BATCHES_A_SECOND)
        while self._suspects and len(self._trials) <= self._workers // 8:
            run = self._suspects.popleft()
            self._trials.add(self._submit(range(run, run + 1), seconds))
        while len(self.out) < 2 * self._workers + 2:
            if not (batch := self._dealer.take(seconds, self._workers)):
                break
            self._submit(batch, seconds)

    def receive(self) -> None:
        try:
            future = self._back.get(timeout=_RECOUNT_SECONDS)
        except Empty:
            return
        batch = self.out.pop(future)
        if not _killed_workers(future):
            self._dealer.settle(batch, future.result())
        elif future in self._trials:
            self._dealer.settle(batch, crashed(self._plan, batch[0], "its worker died each time"))
        else:
            self._suspects.extend(batch)
        self._trials.discard(future)

    def _submit(self, batch: range, seconds: float) -> Future[Outcome]:
        future = self._executor.submit(self._work, batch, 2 * seconds)
        self.out[future] = batch
        future.add_done_callback(self._back.put)
        return future


def _killed_workers(future: Future[Outcome]) -> bool:
    """Whether Dask gave a batch up. It moves a dead worker's batch by itself, a few times."""
    if future.cancelled():
        raise InputError("the executor cancelled the runs: its scheduler may have stopped")
    return type(future.exception()).__name__ == "KilledWorker"


def _count_workers(executor: Executor) -> int:
    """The Executor interface has no way to ask. A wrong count costs speed, and nothing else."""
    if client := getattr(executor, "_client", None):
        return max(1, sum(client.nthreads().values()))
    return getattr(executor, "_max_workers", None) or _UNKNOWN_WORKERS
