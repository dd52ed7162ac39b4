"""One way to spread work, over this machine's threads or a Dask cluster."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from compbench.errors import CompbenchError

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


def thread_count() -> int:
    """`COMPBENCH_THREADS`, or the cores that this process may use."""
    if setting := os.environ.get("COMPBENCH_THREADS"):
        if not setting.isdecimal() or int(setting) < 1:
            raise CompbenchError(f"COMPBENCH_THREADS must be a whole number above 0, not {setting!r}")
        return int(setting)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Workers:
    """Threads or Dask workers, and how many of them there are."""

    executor: Executor
    count: int

    def map(
        self, function: Callable[[Job], Outcome], jobs: Iterable[Job], ahead: int = 2
    ) -> Iterator[Outcome]:
        """Outcomes in order. Only `ahead` jobs for each worker are drawn, so that memory stays bounded."""
        running: deque[Future[Outcome]] = deque()
        try:
            for job in jobs:
                running.append(self.executor.submit(function, job))
                if len(running) > ahead * self.count:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            for future in running:
                future.cancel()


@contextmanager
def open_workers(scheduler: str | None = None) -> Iterator[Workers]:
    """Local threads, or the workers of the Dask scheduler at this address."""
    if scheduler is None:
        with ThreadPoolExecutor(thread_count()) as executor:
            yield Workers(executor, thread_count())
        return
    try:
        from distributed import Client
    except ImportError:
        raise CompbenchError("--scheduler needs Dask: install compbench with its [dask] extra") from None
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CompbenchError(f"no Dask scheduler answers at {scheduler}: {error}") from None
    with client:
        yield Workers(client.get_executor(pure=False), max(1, sum(client.nthreads().values())))


def in_threads(function: Callable[[Job], Outcome], jobs: Iterable[Job]) -> list[Outcome]:
    """Call `function` on each job, on all cores or `COMPBENCH_THREADS`, and give the outcomes in order.

    It pays for work that is mostly NumPy or numba, which release the GIL. The first job that fails raises its
    error here, and jobs that have not started are dropped. No jobs give an empty list.
    """
    if len(jobs := list(jobs)) < 2:
        return list(map(function, jobs))
    with open_workers() as workers:
        # Jobs may differ a hundredfold in size, and the other threads must not wait for a long one.
        return list(workers.map(function, jobs, ahead=128))


@contextmanager
def repeatable_algebra() -> Iterator[None]:
    """Keep BLAS to one thread, since its sums depend on the thread count. We spread whole jobs instead.

    threadpoolctl cannot limit Apple's Accelerate, so there this does nothing.
    """
    import scipy.linalg  # noqa: F401 - only a library that is loaded can be limited
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1, user_api="blas"):
        yield
