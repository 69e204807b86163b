"""Run tasks on a Dask cluster whose workers have this very esnlab."""

import logging
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from itertools import islice
from typing import Any

from esnlab.checks import InputError, some

PATIENCE = 10  # Seconds to wait for a scheduler to answer.
QUEUED = 256  # Tasks on a cluster at once: enough for one that grows, and they hold corpora.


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


def on_cluster(
    function: Callable[..., Any], tasks: Iterable[Any], address: str
) -> Generator[Any, None, None]:
    """Yield ``function(task)`` as tasks finish."""

    # These two are local so that they are sent whole: a worker may have no esnlab to import.
    def fingerprint() -> str:
        import hashlib
        from importlib.util import find_spec
        from pathlib import Path

        spec = find_spec("esnlab")
        files = Path(spec.origin).parent.rglob("*.py") if spec and spec.origin else []
        texts = sorted(path.read_text(encoding="utf-8") for path in files)
        return hashlib.sha256("".join(texts).encode()).hexdigest()

    def call(packed: bytes) -> tuple[bool, Any]:
        import pickle

        if fingerprint() != ours:  # A worker may join after the first check.
            return False, None
        work, task = pickle.loads(packed)
        return True, work(task)

    with _dask_client(address) as client:
        from cloudpickle import dumps
        from distributed import KilledWorker, as_completed
        from distributed.comm.core import CommClosedError

        ours, waiting, running = fingerprint(), iter(tasks), as_completed(loop=client.loop)
        advice = "install this same esnlab there, and restart the workers"

        def submit(count: int) -> None:
            for task in islice(waiting, count):
                running.add(client.submit(call, dumps((function, task)), pure=False))

        try:
            theirs = client.run(fingerprint)
            if others := [worker for worker in theirs if theirs[worker] != ours]:
                raise InputError(f"no esnlab, or another one, on {some(others)}; {advice}")
            if not theirs:
                warnings.warn(f"the cluster at {address} has no workers yet; waiting", stacklevel=1)
            submit(max(2 * sum(client.nthreads().values()), QUEUED))
            for future in running:
                same, result = future.result()
                if not same:
                    raise InputError(f"no esnlab, or another one, on a new worker; {advice}")
                yield result
                submit(1)
        except KilledWorker:
            raise InputError(f"workers at {address} keep dying; do they lack memory?") from None
        except Exception as error:
            lost = isinstance(error, CancelledError | CommClosedError)
            if client.status == "running" and not lost:
                raise
            raise InputError(f"lost the Dask scheduler at {address}") from None
