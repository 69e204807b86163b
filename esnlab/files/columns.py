"""From a table to records: which columns hold the sentences, and which their types."""

import re
from itertools import pairwise

from esnlab.checks import InputError, some, some_lines, warn
from esnlab.files.record import Record
from esnlab.files.tables import Table, column_name
from esnlab.files.words import Speller

SENTENCE = ("sentence", "sentences", "text", "utterance", "utterances", "stimulus")
WORD = ("word", "token")
TITLES = (*SENTENCE, *WORD, "w1", "w_1", "word1", "word_1", "r1", "region1", "region_1")
_TYPE = ("type", "label", "condition", "sentence_type")
_UNNAMED = ("0", "x", "v1")  # What pandas and R call a column that has no name.
_CELL = r"(?:w|word|r|region)_?(\d{1,9})"
_NUMBER = "_?(id|no|nr|num|number|index)"
_OF_SENTENCE = (
    rf"(item|sent|sentence|trial|story|text|list|subj|subject|participant|worker)({_NUMBER})?"
)
_OF_WORD = rf"(word_?)?position|zone|region|(word|token){_NUMBER}"
STORY = 200  # An item of more words than this is taken to hold several sentences.


def table_records(
    table: Table, speller: Speller, test: bool, column: str | None = None
) -> list[Record]:
    """``column`` names the column of sentences, if the user has."""
    if not table.rows:
        return []
    chosen = _named_columns(table, column)
    if not chosen:
        table, chosen = _unnamed_columns(table, speller)
    names = [column_name(title) for title in table.header]
    label, records = _type_column(table, chosen, test), []
    by_row, empty = names[chosen[0]] in WORD, []
    for number, cells in table.rows:
        where, beyond = f"{table.name}, line {number}", cells[len(names) :]
        if any(beyond) and len(chosen) == 1:
            raise InputError(f"{where}: more than {len(names)} cells; is a quote missing?")
        cells = cells + [""] * (len(names) - len(cells))
        # Several chosen columns hold a word each, and R writes NA where a sentence has ended.
        found = [cell for cell in [*(cells[n] for n in chosen), *beyond] if cell]
        while found[-1:] == ["NA"] and "NA" not in speller.known and not by_row:
            found.pop()
        if found:
            kind = "" if label is None else cells[label].rstrip(":")
            records.append(Record(number, " ".join(found), kind, table.named(cells)))
        elif any(re.search(r"[^\W\d]", cell) and cell != "NA" for cell in cells):
            raise InputError(f"{where}: the row has no sentence")
        elif by_row:
            empty.append(number)
    if empty:
        warn(table.name, f"skipped for having no word: {some_lines(empty)}")
    return _joined(records, table.name) if by_row else records


def find_column(table: Table, title: str) -> int:
    """The one column with this title, whatever its capitals and spaces."""
    found = [n for n, own in enumerate(table.header) if column_name(own) == column_name(title)]
    if len(found) != 1:
        titles = table.header or [cell for _, cells in table.rows[:1] for cell in cells]
        raise InputError(f"{table.name}: needs one column {title}; it has {some(titles) or 'none'}")
    return found[0]


def _cells(table: Table, column: int) -> list[str]:
    """The first filled cells of a column."""
    return [cells[column] for _, cells in table.rows[:200] if cells[column:] and cells[column]]


def _holds_text(cells: list[str]) -> bool:
    return not all(re.fullmatch(r"[\d\W]*\d[a-z]?\W*|# .*", cell) for cell in cells)


def _named_columns(table: Table, column: str | None) -> list[int]:
    """The column of sentences; or those of the first, second... word; or that of all words."""
    if column is not None:
        return [find_column(table, column)]
    names = dict(enumerate(map(column_name, table.header)))
    named = {n: _cells(table, n) for n in names if names[n] in SENTENCE}
    whole = [n for n, cells in named.items() if not cells or _holds_text(cells)]  # Not numbers.
    if len(whole) > 1:
        raise _either(table, whole)
    numbers = {n: int(cell[1]) for n in names if (cell := re.fullmatch(_CELL, names[n]))}
    in_cells = sorted(numbers, key=numbers.__getitem__)
    return whole or in_cells or [n for n in names if names[n] in WORD][:1]


def _unnamed_columns(table: Table, speller: Speller) -> tuple[Table, list[int]]:
    """Those that are mostly known words, or else those with several words in a cell."""
    name, header, rows = table
    every = range(max(len(cells) for _, cells in rows))
    below = Table(name, header, rows if header else rows[1:] or rows)
    tokens = [" ".join(_cells(below, n)).split() for n in every]
    known = [n for n in every if sum(map(speller.knows, tokens[n])) > len(tokens[n]) / 2]
    with_text = [n for n in every if _holds_text(_cells(below, n))]
    with_phrases = [n for n in with_text if any(" " in cell for cell in _cells(below, n))]
    chosen = (speller.is_complete and known) or with_phrases or with_text or list(every)
    if len(chosen) > 1 and set(chosen) & set(with_phrases):
        raise _either(below, chosen)
    first = header or [""] * (len(rows[-1][1]) - len(rows[0][1]) == 1 == chosen[0]) + rows[0][1]
    titles = [first[n] for n in chosen if first[n:]]
    unnamed = bool(titles) and column_name(titles[0]) in _UNNAMED
    words = " ".join(titles).split()
    if speller.is_complete:
        unlike_the_rest = not any(map(speller.knows, words))
    else:
        unlike_the_rest = unnamed or (len(words) == 1 and chosen[0] in with_phrases)
    if not header and rows[1:] and unlike_the_rest:
        header, rows = first, rows[1:]
    if header and not unnamed and (not table.header or len(words) > len(titles)):
        warn(name, f"took {some(titles)} for a header, not a sentence")
    if not header and not speller.is_complete and len(chosen) < len(every):
        taken = f"column {chosen[0] + 1}" + " and on" * (len(chosen) > 1)
        warn(name, f"no column is headed 'sentence', so the sentences are taken from {taken}")
    if len(header) <= chosen[-1] or len(chosen) > 1:
        header = header + [f"column {n + 1}" for n in every[len(header) :]]
    return Table(name, header, rows), list(range(chosen[0], chosen[-1] + 1))


def _either(table: Table, columns: list[int]) -> InputError:
    both = " or ".join(f"{n + 1} ({some(_cells(table, n)[:1])})" for n in columns[:3])
    advice = "head one 'sentence', or name them with score's --column"
    return InputError(f"{table.name}: the sentences may be column {both}; {advice}")


def _type_column(table: Table, chosen: list[int], test: bool) -> int | None:
    names = dict(enumerate(map(column_name, table.header)))
    others = [n for n in names if n not in chosen and names[n] != "id"]
    found = [n for n in others if names[n] in _TYPE][:1]
    if not found and names[chosen[0]] not in WORD:
        found = [n for n in others if _holds_text(_cells(table, n))]
    if len(found) > 1 and test:
        both = " or ".join(str(n + 1) for n in found)
        warn(table.name, f"the types may be column {both}, so none is used; head one 'type'")
    return found[0] if len(found) == 1 else None


def _joined(words: list[Record], name: str) -> list[Record]:
    """Sentences from rows of one word. One ends where its item does, or the positions restart."""
    titles = list(words[0].columns) if words else []
    items = [t for t in titles if re.fullmatch(_OF_SENTENCE, column_name(t))]
    places = [t for t in titles if re.fullmatch(_OF_WORD, column_name(t))]
    places = [t for t in places if all(word.columns[t].isdecimal() for word in words)]
    words = _filled_down(words, [*items, *(t for t in titles if column_name(t) in _TYPE)])
    groups, level = [words[:1]], 0
    for last, word in pairwise(words):
        steps = [int(word.columns[t]) - int(last.columns[t]) for t in places]
        new_item = any(word.columns[t] != last.columns[t] for t in items)
        new_type = word.label != last.label
        level += bool(steps) and not any(steps) and (new_item or new_type or word.text == last.text)
        if new_item or min(steps, default=0) < 0 or (new_type and not places):
            groups.append([])
        groups[-1].append(word)
    if level > len(words) / 3 and len({word.columns[places[0]] for word in words}) > 1:
        advice = "sort them by participant, item and condition, and then by position"
        raise InputError(f"{name}: the rows of several sentences take turns; {advice}")
    if alone := [group[0].line for group in groups if len(group) == 1 and groups[1:]]:
        warn(name, f"by the items and positions, a sentence has one row: {some_lines(alone)}")
    if not items + places or max(map(len, groups)) > STORY:
        warn(name, "no column numbers the sentences, so they end at each . ? or !")
        groups = [sentence for group in groups for sentence in _at_final_marks(group)]
    return [
        group[0]._replace(text=" ".join(word.text for word in group), parts=tuple(group))
        for group in groups
        if group
    ]


def _filled_down(words: list[Record], titles: list[str]) -> list[Record]:
    """Merged cells of a spreadsheet name an item or a condition in its first row only."""
    filled = words[:1]
    for word in words[1:]:
        above = {title: filled[-1].columns[title] for title in titles if not word.columns[title]}
        label = word.label or filled[-1].label
        filled.append(word._replace(label=label, columns={**word.columns, **above}))
    return filled


def _at_final_marks(words: list[Record]) -> list[list[Record]]:
    sentences: list[list[Record]] = [[]]
    for word in words:
        sentences[-1].append(word)
        if re.search(r"[.?!]\W*$", word.text) and not re.fullmatch(
            r"(Mr|Mrs|Ms|Dr|St)\.", word.text
        ):
            sentences.append([])
    return sentences
