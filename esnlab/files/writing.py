"""Writing results so that a crash leaves no half file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of ``path`` once it is complete."""
    draft = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def write_csv(table: pd.DataFrame, path: Path) -> None:
    text = {name: _defused(table[name]) for name in table if table[name].dtype.kind == "O"}
    with replacing(path) as draft:
        table.assign(**text).to_csv(draft, index=False, lineterminator="\n")


def _defused(column: pd.Series) -> pd.Series:
    """An apostrophe keeps a spreadsheet from running a label as a formula."""
    starts = ("=", "+", "-", "@", "\t", "\r")
    risky = {text for text in column.unique() if isinstance(text, str) and text.startswith(starts)}
    return column.map(lambda value: f"'{value}" if value in risky else value) if risky else column
