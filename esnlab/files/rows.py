"""From the rows of a table to records, once its layout is known."""

import math
import re
from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from esnlab.checks import InputError, some_lines, warn
from esnlab.files.tables import Table, Unreadable, has_words
from esnlab.files.words import ends_sentence

SENTENCE = ("sentence", "sentences", "text", "utterance", "utterances", "stimulus")
TYPE = ("type", "label", "condition", "sentence_type")
POSITION = r"(word_?)?position|zone|region|(word|token)_?(id|no|nr|num|number|index)"
STORY = 200  # An item of more words than this is taken to hold several sentences.


class Record(NamedTuple):
    """A sentence as it was written, with its type and the ``columns`` of its row.

    A sentence from several rows or cells has those as ``parts``, and a cell names its ``region``.
    A treebank or a transcript says which of the ``words`` each token of the text stands for, with
    "" for punctuation. ``typed`` has its tokens as they were typed, each with its number of forms.
    """

    line: int
    text: str
    label: str = ""
    columns: Mapping[str, str] = {}
    parts: tuple["Record", ...] = ()
    region: str = ""
    words: tuple[str, ...] = ()
    typed: tuple[tuple[str, int], ...] = ()


class Layout(NamedTuple):
    """A sentence is the cells of ``column``, in the rows that follow each other and agree ``by``.

    If it is only ``evident`` from the titles, a sentence also ends where its positions restart.
    """

    column: list[int]
    by: list[int]
    evident: bool = False


def read_rows(table: Table, layout: Layout, every_row: bool = False) -> list[Record]:
    """A row that holds only numbers, such as its own, is skipped unless ``every_row`` counts."""
    titles, by_rows = table.titles, bool(layout.by) or layout.evident
    kinds = [n for n, title in enumerate(titles) if title in TYPE][:1]
    if not kinds and not by_rows and titles[layout.column[0]] not in SENTENCE:
        kinds = [n for n in table.text_columns if n not in layout.column]
    records, rows = [], _filled_down(table, layout.by)
    for (number, _), cells in zip(table.rows, rows):
        where, columns = f"{table.name}, line {number}", table.named(cells)
        if any(cells[len(titles) :]):
            raise InputError(f"{where}: more than {len(titles)} cells; is a quote missing?")
        found = [(titles[n], cells[n]) for n in layout.column if cells[n]]
        if faults := [cell.fault for _, cell in found if isinstance(cell, Unreadable)]:
            raise InputError(f"{table.name}: {faults[0]}")
        found = [pair for pair in found if by_rows or pair[1] != "NA"]  # R's empty cell.
        if not found and not by_rows and (every_row or has_words(cells)):
            raise InputError(f"{where}: the row has nothing under {titles[layout.column[0]]}")
        label = cells[kinds[0]].rstrip(":") if len(kinds) == 1 else ""
        record = Record(number, " ".join(cell for _, cell in found), label, columns)
        regions = (record._replace(text=cell, region=title) for title, cell in found)
        records.append(record._replace(parts=tuple(regions)) if layout.column[1:] else record)
    if by_rows:
        records = [_joined(own) for own in _sentences(table, layout, rows, records)]
    return [record for record in records if record.text]


def _filled_down(table: Table, by: list[int]) -> list[list[str]]:
    """Cells that were merged in a spreadsheet name an item in its first row only."""
    width = len(table.titles)
    rows = [cells + [""] * (width - len(cells)) for _, cells in table.rows]
    merged = [n for n in by if not any(a[n] == b[n] != "" for a, b in pairwise(rows))]
    for above, cells in pairwise(rows if merged else []):
        for n in sorted(by):
            if n in merged and not cells[n]:
                cells[n] = above[n]
            if cells[n] != above[n]:  # What is blank in a new item stays so.
                break
    return rows


def _sentences(
    table: Table, layout: Layout, rows: list[list[str]], words: list[Record]
) -> list[list[Record]]:
    starts = [True, *(any(a[n] != b[n] for n in layout.by) for a, b in pairwise(rows))]
    counters = [n for n, title in enumerate(table.titles) if re.fullmatch(POSITION, title)]
    for n in (n for n in counters if 2 * sum(cells[n].isdecimal() for cells in rows) > len(rows)):
        _follow(table, n, words, starts, layout.evident)
    lone = sum(a and b and " " not in w.text for (a, b), w in zip(pairwise(starts), words))
    if layout.evident and 3 * lone > sum(starts):
        raise InputError(f"{table.name}: by its titles, many sentences are one word; add --by")
    if empty := [word.line for word in words if not word.text]:
        warn(table.name, f"skipped for having no word: {some_lines(empty)}")
    firsts = [n for n, start in enumerate(starts) if start]
    longest = max(b - a for a, b in pairwise([*firsts, len(rows)]))
    if longest > STORY or not layout.by + counters:
        ends = [n + 1 for n, (a, b) in enumerate(pairwise(words)) if ends_sentence(a.text, b.text)]
        firsts = sorted({*firsts, *ends})
    return [words[a:b] for a, b in pairwise([*firsts, len(rows)])]


def _follow(table: Table, column: int, words: list[Record], starts: list[bool], free: bool) -> None:
    """Refuse a gap or a repeat in a column of positions. If ``free``, a restart is a new start."""
    title, cells = table.titles[column], ["".join(row[column:][:1]) for _, row in table.rows]
    counts = [int(cell) if cell.isdecimal() else math.inf for cell in cells]
    steps, first = [b - a for a, b in pairwise([math.nan, *counts])], min(*counts, 1)
    if not free and 3 * steps.count(1) < len(steps) - 1:
        return  # It counts something else.
    has_phrases = any(" " in word.text for word in words)
    for n, (count, step) in enumerate(zip(counts, steps)):
        starts[n] |= free and title != "region" and count == first and step < 0
        if starts[n]:  # A count may run on through a story.
            runs_on = not (free or title == "region") or ends_sentence(words[n - 1].text, "A")
            fits = count == first or (step == 1 and runs_on)
        elif title == "region":  # It may have several words, be left out, or be a mere code.
            fits = step in (0, 1) or (has_phrases if step > 0 else not free)
        else:
            fits = step == 1
        if not fits:
            fault = "comes first" if starts[n] else f"follows {cells[n - 1]}"
            raise InputError(
                f"{table.name}, line {words[n].line}: {title} {cells[n]} {fault}, so a word is "
                "missing, repeated or out of order. Keep each word once, sort the rows, and name "
                "all of a sentence's columns with --by"
            )


def _joined(rows: list[Record]) -> Record:
    parts = tuple(part for row in rows for part in row.parts or [row] if part.text)
    return rows[0]._replace(text=" ".join(part.text for part in parts), parts=parts)
