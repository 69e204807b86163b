"""CSV, TSV, JSON Lines and DataFrames, as numbered rows of cells."""

import csv
import json
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice, pairwise
from typing import Any, TypeVar

import pandas as pd

from esnlab.checks import InputError
from esnlab.files.words import as_text

Rows = Iterator[tuple[int, list[str]]]
_Item = TypeVar("_Item")
_TITLE_LINES = 6
# In prose a space follows a comma, unless it stands in a number.
_SEPARATORS = {
    "\t": r"\t",
    ";": r"(?<! );(?! )",
    ",": r'(?<![ \d]),(?! |" )|,[^\W\d]|\d,$|\d,"\w|^\d*,(?! |\d{3} )',
    " ": r'^"\d+" "',
}


def peek(items: Iterable[_Item]) -> tuple[list[_Item], Iterator[_Item]]:
    """The first items, and all of them."""
    rest = iter(items)
    start = list(islice(rest, 200))
    return start, chain(start, rest)


def column_name(cell: str) -> str:
    return re.sub(r"[\s_.-]+", "_", cell.strip("\"' :").casefold())


def frame_rows(table: pd.DataFrame) -> Rows:
    """The header as row 0, and then the rows."""
    yield 0, [str(column) for column in table.columns]
    for number, values in enumerate(table.itertuples(index=False, name=None), 1):
        yield number, [cell_text(value) for value in values]


def cell_text(value: Any) -> str:
    if isinstance(value, str) or pd.api.types.is_list_like(value):
        return as_text(value if isinstance(value, str) else [str(word) for word in value])
    return "" if pd.isna(value) else str(value)


def table_rows(
    lines: Iterable[str],
    start: list[str],
    name: str,
    columns: Collection[str],
    known: Collection[str] = (),
) -> Rows | None:
    """The rows of a table, or None if the ``start`` of the lines shows that this is no table.

    A header with one of these ``columns`` gives a table away, and titles above it are skipped.
    ``known`` words are no sign of a table, whatever marks they hold, and nor are features[a,b].
    """

    def masked(line: str) -> str:
        line = re.sub(r"(?<=\w)\[[^][]*\]", "", line)
        return re.sub(r"\S+", lambda token: "word" if token[0] in known else token[0], line)

    filled = [masked(line) for line in start if line.strip() and not line.startswith("#")]
    if filled and re.match(r'\s*(\{\s*"|\[\s*(\{\s*"|".*",|$))', filled[0]):
        return _json_rows(lines, name)
    named_so = bool(re.search(r"\.[ct]sv(\.gz)?$", name, re.IGNORECASE))
    row_starts = [  # A quoted cell may go on in the next line.
        line
        for above, line in pairwise(["", *filled])
        if not (above.count('"') % 2 and line.count('"') % 2)
    ]
    # Any mark may stand in a label before a colon.
    labelled = all(re.fullmatch(r'[^\t]*:[^\t\d][^\t"]*', line) for line in filled)
    for separator, pattern in _SEPARATORS.items():
        for skip, line in enumerate(start[:_TITLE_LINES]):
            cells = line.split(separator) if separator != " " else []
            has_cells = len(cells) > 1 and (named_so or not skip or re.search(pattern, line))
            if has_cells and any(column_name(cell) in columns for cell in cells):
                return _csv_rows(lines, start, name, separator, skip)
        below = row_starts[1:] if separator == " " or filled[:1] == ['"x"'] else row_starts
        share = sum(bool(re.search(pattern, line)) for line in below) / max(len(below), 1)
        everywhere = share == 1 and separator not in known and not labelled
        if everywhere or (named_so and share > 0.5):
            return _csv_rows(lines, start, name, separator)
    quoted = all(re.fullmatch(r'"(?! )([^"]|"")*"', line.strip()) for line in filled)
    if filled and (named_so or quoted or column_name(filled[0]) in columns):
        return ((n, [" ".join(cells)]) for n, cells in _csv_rows(lines, start, name, "\t"))
    return None


def _csv_rows(
    lines: Iterable[str], start: list[str], name: str, separator: str, skip: int = 0
) -> Rows:
    def is_row(number: int, line: str) -> bool:
        comment = line.startswith("# ") or (line.startswith("#") and separator not in line)
        return number >= skip and not comment

    # Many programs write tabs without quoting, and a quote is then part of the text.
    quoted = separator != "\t" or any(re.search(r'(^|\t)"[^\t]*"\s*(\t|$)', s) for s in start)
    reader = csv.reader(
        (line.rstrip(" ") + "\n" if is_row(n, line) else "" for n, line in enumerate(lines)),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=separator != "\t",
    )
    number = 1
    try:
        for cells in reader:
            if separator == "\t" and any("\t" in cell and "\n" in cell for cell in cells):
                raise csv.Error("a quote is not closed")
            if any(cell.strip() for cell in cells):
                yield number, [cell.strip() for cell in cells]
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{name}, line {number}: the table's quotes are broken: {error}") from None


def _json_rows(lines: Iterable[str], name: str) -> Rows:
    keys: list[str] = []
    for number, line in enumerate(lines, 1):
        if not line.strip() or line.startswith("#"):
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise InputError(f"{name}, line {number}: JSON Lines has one whole object on each line")
        if not keys:
            keys = list(record)
            yield 0, keys
        yield number, [cell_text(record.get(key)) for key in keys]
