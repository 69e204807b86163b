"""Run independent tasks, with the same results on any number of workers."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from tqdm import tqdm

from esnlab.base.progress import showing
from esnlab.base.threads import one_thread
from esnlab.checks import check_count
from esnlab.experiments.cluster import on_cluster

_Result = TypeVar("_Result")
_Task = tuple[Any, ...]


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
                results = on_cluster(function, tasks, self.scheduler)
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
    with _ignoring_ctrl_c():  # Workers inherit that. The main process stops them quietly.
        return pool(joblib.delayed(function)(task) for task in tasks)


@contextmanager
def _ignoring_ctrl_c() -> Iterator[None]:
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            before = signal.signal(signal.SIGINT, signal.SIG_IGN)
            stack.callback(signal.signal, signal.SIGINT, before)
        yield


def _start_worker(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # For one that starts later than the others.
    threading.Thread(target=_exit_after, args=(parent,), daemon=True).start()


def _exit_after(parent: int) -> None:
    """A main process that is killed can't stop its workers, so they watch it."""
    if os.name == "nt" and (process := multiprocessing.parent_process()):
        process.join()  # On Windows an orphan keeps the number of its parent.
    else:
        while os.getppid() == parent:
            time.sleep(0.5)
    os._exit(1)
