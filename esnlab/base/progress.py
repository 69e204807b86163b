"""A bar with the time left, for a fit that takes a while."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from tqdm import tqdm

DELAY = 3  # Seconds before a bar appears.
_Step = TypeVar("_Step")
_asked = ContextVar("asked", default=False)


@contextmanager
def showing(progress: bool) -> Iterator[None]:
    """Unless they are asked for in this way, bars appear in a terminal only."""
    token = _asked.set(progress)
    try:
        yield
    finally:
        _asked.reset(token)


def steps(items: Iterable[_Step], label: str, total: int | None = None) -> Iterable[_Step]:
    disable = False if _asked.get() else None
    shape = "{desc}: {percentage:3.0f}% |{bar}| {remaining} left"
    options = {"delay": DELAY, "mininterval": DELAY / 3, "leave": False, "bar_format": shape}
    return tqdm(items, label, total, disable=disable, **options)
