"""CSV, TSV, JSON, workbooks and DataFrames, as numbered rows of cells."""

import csv
import io
import json
import re
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

import pandas as pd

from esnlab.checks import InputError, some_lines, warn
from esnlab.files.text import Document
from esnlab.files.words import Speller, normalise

DELIMITED = (".csv", ".tsv")
JSON = (".json", ".jsonl")
TITLE_ROWS = 6  # A header is looked for among so many rows.
# In prose a space follows a comma, unless it stands in a number.
_SEPARATORS = {
    "\t": r"\S *\t",
    ";": r"(?<! );(?! )",
    ",": r'(?<![ \d]),(?! |" )|,[^\W\d]|\d,$|\d,"\w|^\d*,(?! |\d{3} )',
}
# How pandas and R begin a file of one column that has no name.
_UNNAMED = {",": r',0\n0,|"","\w+"\n', " ": r'"\w+"\n"1" "'}
Row = tuple[int, list[str]]


class Table(NamedTuple):
    """``header`` is empty if no row is known to be one."""

    name: str
    header: list[str]
    rows: list[Row]

    def named(self, cells: list[str]) -> dict[str, str]:
        """A row's cells by their titles. A title that comes again gets its column's number."""
        found: dict[str, str] = {}
        for n, title in enumerate(self.header):
            found[f"{title}.{n + 1}" if title in found else title] = "".join(cells[n : n + 1])
        return found


def column_name(cell: str) -> str:
    return re.sub(r"[\s_.-]+", "_", normalise(cell).strip("\"' :#").casefold())


def frame_table(frame: pd.DataFrame, name: str) -> Table:
    return Table(name, [str(column) for column in frame.columns], _rows_of(frame))


def _rows_of(frame: pd.DataFrame) -> list[Row]:
    rows = enumerate(frame.itertuples(index=False, name=None), 1)
    return [(number, [_cell_text(value) for value in values]) for number, values in rows]


def _cell_text(value: Any) -> str:
    if pd.api.types.is_list_like(value):
        return " ".join(map(str, value))
    return "" if pd.isna(value) else str(value).strip()


def workbook_table(document: Document, titles: Collection[str]) -> Table:
    """The first sheet that has one of these column ``titles``, or else the first with anything."""
    from python_calamine import CalamineError

    try:
        options = {"header": None, "dtype": object, "na_filter": False, "engine": "calamine"}
        sheets = pd.read_excel(io.BytesIO(document.data), sheet_name=None, **options)
    except CalamineError as error:
        raise InputError(f"{document.name}: can't read this workbook: {error}") from None
    sheets = {sheet: _rows_of(frame) for sheet, frame in sheets.items() if not frame.empty}
    headed = [sheet for sheet, rows in sheets.items() if _header_row(rows, titles) is not None]
    chosen = next(iter(headed or sheets), None)
    if len(sheets) > 1:
        warn(document.name, f"of its {len(sheets)} sheets, only {chosen!r} is read")
    return _with_header(document.name, sheets.get(chosen, []), titles)


def text_table(
    lines: list[str], name: str, suffix: str, titles: Collection[str], speller: Speller
) -> Table | None:
    """The table in these lines, if the suffix says so or they have what prose never has."""
    filled = [line for line in lines[:200] if line.strip() and not line.startswith("#")]
    start = "\n".join(filled)
    if suffix in JSON or re.match(r'\s*\[?\s*\{\s*"[^"]*"\s*:', start):
        return _json_table(lines, name)
    separator = _separator_of_header(lines, name, suffix, titles, speller)
    for mark, pattern in _UNNAMED.items():
        separator = separator or (mark if re.match(pattern, start) else None)
    if not separator and filled:
        separator = _separator_of_rows(filled, suffix, speller)
    if not separator:
        return None
    return _with_header(name, _csv_rows(lines, name, separator), titles)


def _separator_of_header(
    lines: list[str], name: str, suffix: str, titles: Collection[str], speller: Speller
) -> str | None:
    top = [line for line in lines[:200] if line.strip()][: TITLE_ROWS + 1]
    for line, below in zip(top, [*top[1:], top[-1]] if top else []):
        for mark in _SEPARATORS:
            named = any(column_name(cell) in titles for cell in line.split(mark))
            if not named or mark not in line or re.search(r"[.?!]\s*$", line):
                continue
            if suffix in DELIMITED or mark == "\t":
                return mark
            like_prose = f"{mark} " in line and len(line.split()) > len(line.split(mark))
            if mark in below and not like_prose:
                if " " in line.strip():
                    warn(name, f"took {line!r} for the header of a table")
                return mark
    first = next((line.strip('" ') for line in top if not line.startswith("#")), "")
    if suffix not in DELIMITED and first.lower() in {"sentence", "sentences", "text"} & {*titles}:
        if not speller.is_complete:
            warn(name, f"took {first!r} for a header, not a sentence")
        return "\t"
    return None


def _separator_of_rows(lines: list[str], suffix: str, speller: Speller) -> str | None:
    """Without a header or a table's suffix, it takes a tab on every line, or a vocabulary."""
    if speller.is_complete:  # Its own words are no sign of a table, and nor are features[a,b].
        lines = [re.sub(r"(?<=\w)\[[^][]*\]", "", line) for line in lines]
        lines = [re.sub(r"\S+", lambda t: "x" if t[0] in speller.known else t[0], s) for s in lines]
    labelled = all(re.fullmatch(r'[^\t]*:[^\t\d][^\t"]*', line) for line in lines)
    for mark, pattern in _SEPARATORS.items():
        share = sum(bool(re.search(pattern, line)) for line in lines) / len(lines)
        telling = mark == "\t" or (speller.is_complete and mark not in speller.known)
        if share > 0.5 if suffix in DELIMITED else share == 1 and telling and not labelled:
            return mark
    return "\t" if suffix in DELIMITED else None  # A single column.


def _csv_rows(lines: list[str], name: str, separator: str) -> list[Row]:
    # Many programs write tabs without quoting, and a quote is then part of the text.
    whole_cell = r'(^|\t)"([^\t"]|"")*"\s*(\t|$)'
    in_prose = r'(^|\t)"[^\t"]+" *[^\s"]'
    quoted = separator != "\t" or (
        any(re.search(whole_cell, line) for line in lines)
        and not any(re.search(in_prose, line) for line in lines)
    )
    reader = csv.reader(
        (line.rstrip(" ") + "\n" for line in lines),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=separator != "\t",
    )
    rows, number = [], 1
    try:
        for cells in reader:
            if separator == "\t" and any("\t" in cell and "\n" in cell for cell in cells):
                raise csv.Error("a quote is not closed")
            rows.append((number, [cell.strip() for cell in cells]))
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{name}, line {number}: the table's quotes are broken: {error}") from None
    return rows


def _header_row(rows: Iterable[Row], titles: Collection[str]) -> int | None:
    filled = (row for row in rows if any(row[1]))
    for _, (number, cells) in zip(range(TITLE_ROWS), filled):
        if any(column_name(cell) in titles for cell in cells):
            return number
    return None


def _with_header(name: str, rows: list[Row], titles: Collection[str]) -> Table:
    """Find the header, and leave out the title above it, comments and empty rows."""
    at, header, kept, skipped = _header_row(rows, titles) or 0, [], [], []
    for number, cells in rows:
        if number == at:
            header = cells
        elif not any(cells) or cells[0].startswith("sep="):  # Excel's hint names the separator.
            continue
        elif number < at or re.match(r"#(\s|$)", cells[0]):
            skipped.append(number)
        else:
            kept.append((number, cells))
    if skipped:
        warn(name, f"skipped as titles or comments: {some_lines(skipped)}")
    # R leaves the column of row names out of its header.
    if header and kept and all(len(c) == len(header) + 1 and c[0].isdigit() for _, c in kept):
        header = ["", *header]
    return Table(name, header, kept)


def _json_table(lines: list[str], name: str) -> Table:
    """A list of objects or of sentences, or one object on each line."""
    text = "\n".join(lines)
    is_list = text.lstrip().startswith("[")
    filled = [(n, line) for n, line in enumerate(lines, 1) if line.strip() and line[0] != "#"]
    objects: dict[int, Any] = {}
    for number, part in [(1, text)] if is_list else filled:
        try:
            found = json.loads(part, strict=False)
        except (ValueError, RecursionError) as error:
            where = f"{name}, line {number + getattr(error, 'lineno', 1) - 1}"
            raise InputError(f"{where}: JSON must be a list, or an object on each line") from None
        objects |= dict(enumerate(found, 1)) if is_list else {number: found}
    objects = {n: o if isinstance(o, dict) else {"sentence": o} for n, o in objects.items()}
    keys = list(dict.fromkeys(key for found in objects.values() for key in found))
    return Table(
        name, keys, [(n, [_cell_text(o.get(k)) for k in keys]) for n, o in objects.items()]
    )
