"""Tables of results as CSV files, in which a user's text stays text."""

import re
from collections.abc import Collection
from pathlib import Path

import pandas as pd

from esnlab.checks import InputError
from esnlab.files.writing import replacing

# How a formula begins. A number and a dash are none.
RISKY = re.compile(r"(?!([-+][\d.,]+([eE][-+]?\d+)?|-+)\Z)[-=+@\t\r]")
# Before 3.1, pandas reads floats exactly only if asked to. Since then, asking is deprecated.
_PANDAS_VERSION = tuple(map(int, pd.__version__.split(".")[:2]))
_EXACT_FLOATS = {"float_precision": "round_trip"} if _PANDAS_VERSION < (3, 1) else {}


def write_csv(table: pd.DataFrame, path: Path) -> None:
    with replacing(path) as draft:
        _write(table, draft)


def csv_text(table: pd.DataFrame) -> str:
    """The text that :func:`write_csv` would write."""
    return _write(table, None)


def _write(table: pd.DataFrame, path: Path | None) -> str:
    text = {name: _as_safe_text(table[name]) for name in table if table[name].dtype.kind == "O"}
    header = list(_as_safe_text(table.columns.to_series()))
    return table.assign(**text).to_csv(path, header=header, index=False, lineterminator="\n")


def read_csv(path: Path, text: Collection[str]) -> pd.DataFrame:
    """What ``write_csv`` was given. The columns ``text`` stay text, whatever they hold."""
    try:
        types = dict.fromkeys(text, str)
        table = pd.read_csv(path, dtype=types, keep_default_na=False, na_values="", **_EXACT_FLOATS)
    except (OSError, ValueError) as error:
        raise InputError(
            f"can't read {path}: {getattr(error, 'strerror', None) or error}"
        ) from None
    return table.assign(**{n: table[n].fillna("").map(_restored) for n in text if n in table})


def _restored(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and RISKY.match(cell[1:]) else cell


def _as_safe_text(column: pd.Series) -> pd.Series:
    texts = (value for value in column.unique() if isinstance(value, str))
    changed = {text: _safe_cell(text) for text in texts if RISKY.match(text) or "\r" in text}
    return column.map(lambda value: changed.get(value, value)) if changed else column


def _safe_cell(text: str) -> str:
    # The writer quotes a cell that has a line feed, but a lone carriage return would end its row.
    safe = re.sub(r"\r(?!\n)", "\n", text)
    # An apostrophe keeps a spreadsheet from running a label as a formula.
    return f"'{safe}" if RISKY.match(safe) else safe
