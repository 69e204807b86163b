"""Run independent tasks, with the same results on any number of workers."""

import logging
import multiprocessing
import os
import signal
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from tqdm import tqdm

from esnlab.base.progress import showing
from esnlab.base.threads import one_thread
from esnlab.checks import InputError, check_count

_Result = TypeVar("_Result")
_Task = tuple[Any, ...]
PATIENCE = 10  # Seconds to wait for a scheduler to answer.
QUEUED = 256  # Tasks on a cluster at once: enough for one that grows, and they hold corpora.


@dataclass(frozen=True)
class Workers:
    """Where calls run: in ``jobs`` processes (None for all cores), or on a Dask ``scheduler``."""

    jobs: int | None = 1
    scheduler: str | None = None
    progress: bool = False

    def __post_init__(self) -> None:
        if self.jobs is not None:
            check_count("jobs", self.jobs)

    def map(
        self, function: Callable[..., _Result], tasks: Iterable[_Task], count: int, label: str = ""
    ) -> Iterator[_Result]:
        """Yield ``function(*task)`` for ``count`` tasks as they finish. ``label`` names the bar."""
        function = partial(_on_one_thread, function, self.progress)
        with ExitStack() as stack:
            if self.scheduler and count:
                client = stack.enter_context(_dask_client(self.scheduler))
                results = _on_cluster(function, tasks, client, self.scheduler)
            elif self.jobs == 1 or count <= 1:
                results = (function(task) for task in tasks)
            else:
                results = _in_processes(function, tasks, count, self.jobs)
            stack.enter_context(closing(results))
            yield from stack.enter_context(tqdm(results, label, count, disable=not self.progress))


HERE = Workers()  # This process alone, in silence.


def _on_one_thread(function: Callable[..., _Result], progress: bool, task: _Task) -> _Result:
    with one_thread(), showing(progress):
        return function(*task)


def _in_processes(
    function: Callable[..., _Result], tasks: Iterable[_Task], count: int, jobs: int | None
) -> Generator[_Result, None, None]:
    import joblib

    pool = joblib.Parallel(
        min(jobs or joblib.cpu_count(), count),
        return_as="generator_unordered",
        batch_size=1,
        initializer=_start_worker,
        initargs=(os.getpid(),),
    )
    return pool(joblib.delayed(function)(task) for task in tasks)


def _start_worker(parent: int) -> None:
    # Ctrl-C reaches the workers too. They ignore it, and the main process stops them quietly.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_after, args=(parent,), daemon=True).start()


def _exit_after(parent: int) -> None:
    """A main process that is killed can't stop its workers, so they watch it."""
    if os.name == "nt" and (process := multiprocessing.parent_process()):
        process.join()  # On Windows an orphan keeps the number of its parent.
    else:
        while os.getppid() == parent:
            time.sleep(0.5)
    os._exit(1)


@contextmanager
def _dask_client(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('a scheduler needs Dask: pip install "dask[distributed]"') from None
    log = logging.getLogger("distributed.client")
    with ExitStack() as stack:
        # It logs pages of tracebacks about a lost scheduler, which we report in one line.
        stack.callback(log.setLevel, log.level)
        log.setLevel(logging.CRITICAL + 1)
        try:
            client = Client(address, timeout=PATIENCE, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler at {address}: {error}") from None
        stack.callback(client.close)
        yield client


def _on_cluster(
    function: Callable[..., _Result], tasks: Iterable[_Task], client: Any, address: str
) -> Generator[_Result, None, None]:
    from distributed import KilledWorker, as_completed
    from distributed.comm.core import CommClosedError

    waiting, running = iter(tasks), as_completed(loop=client.loop)

    def submit(count: int) -> None:
        for task in islice(waiting, count):
            running.add(client.submit(function, task, pure=False))

    try:
        threads = sum(client.nthreads().values())
        if not threads:
            warnings.warn(f"the cluster at {address} has no workers yet; waiting", stacklevel=1)
        submit(max(2 * threads, QUEUED))
        for future in running:
            yield future.result()
            submit(1)
    except KilledWorker:
        raise InputError(f"workers at {address} keep dying; do they lack memory?") from None
    except Exception as error:
        if client.status == "running" and not isinstance(error, CancelledError | CommClosedError):
            raise
        raise InputError(f"lost the Dask scheduler at {address}") from None
