"""Tables of results as CSV files, in which a user's text stays text."""

import re
from collections.abc import Collection
from pathlib import Path

import pandas as pd

from esnlab.checks import InputError
from esnlab.files.writing import replacing

# How a formula begins. A number and a dash are none.
RISKY = re.compile(r"(?!([-+][\d.,]+([eE][-+]?\d+)?|-+)\Z)[-=+@\t\r]")


def write_csv(table: pd.DataFrame, path: Path) -> None:
    text = {name: _defused(table[name]) for name in table if table[name].dtype.kind == "O"}
    with replacing(path) as draft:
        header = list(_defused(table.columns.to_series()))
        table.assign(**text).to_csv(draft, header=header, index=False, lineterminator="\n")


def read_csv(path: Path, text: Collection[str]) -> pd.DataFrame:
    """What ``write_csv`` was given. The columns ``text`` stay text, whatever they hold."""
    try:
        exact = {"keep_default_na": False, "na_values": "", "float_precision": "round_trip"}
        table = pd.read_csv(path, dtype=dict.fromkeys(text, str), **exact)
    except (OSError, ValueError) as error:
        raise InputError(
            f"can't read {path}: {getattr(error, 'strerror', None) or error}"
        ) from None
    return table.assign(**{n: table[n].fillna("").map(_restored) for n in text if n in table})


def _restored(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and RISKY.match(cell[1:]) else cell


def _defused(column: pd.Series) -> pd.Series:
    """An apostrophe keeps a spreadsheet from running a label as a formula."""
    risky = {text for text in column.unique() if isinstance(text, str) and RISKY.match(text)}
    return column.map(lambda value: f"'{value}" if value in risky else value) if risky else column
