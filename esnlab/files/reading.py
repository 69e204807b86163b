"""One reading of files: the layout that the user has stated, and what was read."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, field

from esnlab.checks import InputError

Titles = str | Sequence[str] | None


@dataclass
class Reading:
    """``column``, ``by`` and ``sheet`` hold for each table that has them."""

    column: tuple[str, ...] = ()
    by: tuple[str, ...] | None = None  # Without any columns, each row is a sentence.
    sheet: str | None = None
    inputs: dict[str, str] = field(default_factory=dict)  # The SHA-256 of each file.
    used: set[str] = field(default_factory=set)  # Those of the three that some table had.
    notes: list[str] = field(default_factory=list)

    @property
    def keeps_lines(self) -> bool:
        """Whether each line of a list is to be read as it stands."""
        return [title.lower() for title in self.column] == ["v1"]

    @property
    def titles(self) -> list[str]:
        return [title for title in (*self.column, *(self.by or ())) if title]


_current: ContextVar[Reading] = ContextVar("reading")


def current() -> Reading:
    return _current.get(Reading())


@contextmanager
def reading(
    column: Titles = None, by: Titles = None, sheet: str | None = None
) -> Iterator[Reading]:
    """Read with this layout meanwhile. A part of it that fits no file is refused."""
    if (column, by, sheet) == (None, None, None) and _current in copy_context():
        yield current()  # Part of a larger reading.
        return
    own = Reading(_listed(column) or (), _listed(by), sheet)
    token = _current.set(own)
    try:
        yield own
    finally:
        _current.reset(token)
    for option, value in {"column": own.column, "by": own.by, "sheet": sheet}.items():
        if value and option not in own.used:
            shown = value if isinstance(value, str) else ",".join(value)
            raise InputError(f'`{option}="{shown}"` fits none of the files; check its spelling')
    for note in own.notes:  # The commands print these.
        logging.getLogger("esnlab").info("%s", note)


def show(name: str, what: str, count: int, words: int, first: str) -> None:
    """Say what was read, once all has been."""
    amount = f"{count:,} {what}{'s' * (count != 1)}, {words:,} words"
    current().notes.append(f"read {name}: {amount}; first: {first[:100]!r}")


def _listed(titles: Titles) -> tuple[str, ...] | None:
    if isinstance(titles, str):
        titles = titles.split(",") if titles else []
    return None if titles is None else tuple(str(title).strip() for title in titles)
