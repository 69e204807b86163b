"""From text to records. This is the one place that decides what kind of file it is."""

import re
from collections.abc import Collection, Iterator
from typing import Any

import pandas as pd

from esnlab.checks import InputError, check_limit, check_several
from esnlab.files import annotated, tables
from esnlab.files.columns import TITLES, table_records
from esnlab.files.record import Record
from esnlab.files.text import Document
from esnlab.files.words import PLAIN, Speller, as_text

_TREE = re.compile(r"\s*\(\s*(\(\s*)?[A-Z][\w-]*\s+\([A-Z][\w$-]*\s")


def name_of(source: Any, default: str = "sentences") -> str:
    return source.name if isinstance(source, Document) else default


def read_records(source: Any, name: str, speller: Speller, test: bool = False) -> list[Record]:
    """The records of a ``Document``, a DataFrame, a Series or a list of lines."""
    found = by_kind(source, name, TITLES, speller)
    return table_records(found, speller, test) if isinstance(found, tables.Table) else list(found)


def by_kind(
    source: Any, name: str, titles: Collection[str], speller: Speller = PLAIN
) -> tables.Table | Iterator[Record]:
    """A table, whose header may have one of these ``titles``, or else records."""
    suffix = source.suffix if isinstance(source, Document) else ""
    titles = {tables.column_name(title) for title in titles}
    titles -= speller.known if speller.is_complete else set()
    if suffix and source.is_workbook:
        return tables.workbook_table(source, titles)
    if isinstance(source, pd.Series | pd.DataFrame):
        frame = source.to_frame("sentence") if isinstance(source, pd.Series) else source
        table = tables.frame_table(frame, name)
        lines = ["\t".join(cells) for _, cells in table.rows]
        return annotated.treebank_records(lines, name) if annotated.is_treebank(lines) else table

    lines = lines_of(source, name)
    if annotated.is_treebank(lines, suffix):
        return annotated.treebank_records(lines, name)
    if annotated.is_transcript(lines, suffix):
        return annotated.transcript_records(lines, name)
    if (suffix == ".mrg" or _TREE.match("\n".join(lines[:9]))) and "(" not in speller.known:
        raise InputError(f"{name}: these are bracketed trees; give their sentences, or CoNLL-U")
    records = (Record(number, line) for number, line in enumerate(lines, 1) if line.strip())
    return tables.text_table(lines, name, suffix, titles, speller) or records


def lines_of(source: Any, name: str) -> list[str]:
    if isinstance(source, Document):
        lines = source.text.splitlines()
    else:
        check_several("sentences, or a file", source)
        lines = [item if isinstance(item, str) else as_text(item) for item in source]
    check_limit("characters in a line", max(map(len, lines), default=0), name)
    return lines
