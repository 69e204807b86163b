"""From a source to records. This is the one place that decides what kind of file it is."""

import re
from collections.abc import Collection
from itertools import pairwise
from typing import Any

import pandas as pd

from esnlab.checks import InputError, check_limit, check_several, some, warn
from esnlab.files import annotated, marks, tables
from esnlab.files.layout import TITLES, table_records
from esnlab.files.reading import current
from esnlab.files.rows import Record
from esnlab.files.tables import Table
from esnlab.files.text import Document
from esnlab.files.words import PLAIN, Speller, as_text
from esnlab.files.workbooks import read_sheets

_TREE = re.compile(r"\s*\(\s*(\(\s*)?[A-Z][\w-]*\s+\([A-Z][\w$-]*\s")
_REGION_MARK = re.compile(r"\||\s/|/\s|[^\W\d]/[^/]+/[^\W\d]")


def name_of(source: Any, default: str = "sentences") -> str:
    return source.name if isinstance(source, Document) else default


def by_kind(
    source: Any, name: str, more: Collection[str] = (), speller: Speller = PLAIN, every: bool = True
) -> Table | list[Record]:
    """A table, whose header may have ``more`` titles than the plain ones, or else records."""
    suffix = source.suffix if isinstance(source, Document) else ""
    titles = {*TITLES, *more} - (speller.known if speller.is_complete else set())
    titles |= {tables.column_name(title) for title in current().titles}
    if suffix and source.is_workbook:
        return _sheet(source, titles)
    if isinstance(source, pd.Series | pd.DataFrame):
        frame = source.to_frame("sentence") if isinstance(source, pd.Series) else source
        frame = frame.reset_index(allow_duplicates=True) if any(frame.index.names) else frame
        table = Table(name, [str(column) for column in frame.columns], tables.rows_of(frame))
        lines = ["\t".join(cells) for _, cells in table.rows]
        return [*annotated.treebank_records(lines, name)] if annotated.is_treebank(lines) else table

    if isinstance(source, Document):
        if "\0" in source.text:
            raise InputError(f"{name}: this is no plain text, since it holds a NUL character")
        lines = source.text.rstrip("\x1a").splitlines()
    else:
        check_several("sentences, or a file", source)
        lines = [item if isinstance(item, str) else as_text(item) for item in source]
    check_limit("characters in a line", max(map(len, lines), default=0), name)
    if annotated.is_treebank(lines, suffix):
        return list(annotated.treebank_records(lines, name))
    if annotated.is_transcript(lines, suffix):
        return list(annotated.transcript_records(lines, name))
    if (suffix == ".mrg" or _TREE.match("\n".join(lines[:9]))) and "(" not in speller.known:
        raise InputError(f"{name}: these are bracketed trees; give their sentences, or CoNLL-U")
    if found := tables.text_table(lines, name, suffix, titles, speller.known):
        return found
    if every:
        check_limit("sentences", sum(line[:1] not in "#" for line in lines), name)
    return [Record(number, line) for number, line in enumerate(lines, 1) if line.strip()]


def _sheet(document: Document, titles: Collection[str]) -> Table:
    """The sheet that is named, or the only one that has sentences, or anything at all."""
    sheets = {n: rows for n, rows in read_sheets(document).items() if any(any(r[1]) for r in rows)}
    if (chosen := current().sheet) in sheets:
        current().used.add("sheet")
    else:
        found = [name for name, rows in sheets.items() if _has_sentences(rows, titles)]
        chosen, *others = found or list(sheets) or [""]
        advice = f"it has the sheets {some(sheets)}; name one with --sheet"
        if others or (current().sheet and len(sheets) > 1):
            raise InputError(f"{document.name}: {advice}")
        if len(sheets) > 1:
            warn(document.name, f"only {chosen!r} is read, though {advice}")
    return tables.with_header(document.name, sheets.get(chosen or "", []), titles)


def _has_sentences(rows: list[tables.Row], titles: Collection[str]) -> bool:
    whole = sum(bool(re.fullmatch(r"\w.* .*[.?!]", cell)) for _, cells in rows for cell in cells)
    return bool(tables.header_of(rows, titles)[1]) or 3 * whole >= len(rows)


def sentence_records(
    found: Table | list[Record], name: str, speller: Speller = PLAIN, test: bool = False
) -> tuple[list[Record], bool]:
    """Records without comments, numbering and labels; and whether they may be running text."""
    is_list = not isinstance(found, Table) or len(found.titles) == 1
    as_stated = [title.lower() for title in current().column] == ["v1"] and is_list
    current().used |= {"column"} if as_stated else set()
    records, grammar = found, speller.known if speller.is_complete else set()
    if isinstance(records, Table):
        records = table_records(records, grammar) if records.rows else []
    if not records:
        raise InputError(f"{name}: there are no sentences")
    if records[0].words or records[0].parts or (as_stated and not speller.is_complete):
        return records, False
    if speller.is_complete:
        return marks.by_vocabulary(records, name, speller.known, test), False
    records = marks.by_whole_file(records, name) if is_list else records
    _check_lines([record.text.strip() for record in records[:200]], name, is_list)
    return records, True


def _check_lines(texts: list[str], name: str, is_list: bool) -> None:
    cut = sum(a[-1:].isalpha() and b[:1].islower() for a, b in pairwise(texts))
    is_prose = sum("." in text and not text.islower() for text in texts) > len(texts) / 8
    if is_list and is_prose and cut > len(texts) / 4:
        advice = f"put each sentence or paragraph on one line; {marks.AS_THEY_STAND}"
        raise InputError(f"{name}: its lines seem to break inside sentences; {advice}")
    found = [mark[0] for text in texts if (mark := _REGION_MARK.search(text))]
    if found and 2 * len(found) >= len(texts):
        sign = "|" if "|" in found else "/"
        raise InputError(f"{name}: {sign} seems to mark regions; remove it, or give each a column")
