"""Where a table has its sentences: as stated, or as is evident. Otherwise the user is asked."""

import re
import shlex
from collections.abc import Set
from contextlib import suppress
from itertools import compress, pairwise, takewhile

from esnlab.checks import InputError
from esnlab.files.reading import current
from esnlab.files.rows import POSITION, SENTENCE, TYPE, Layout, Record, read_rows
from esnlab.files.tables import Table, Unreadable, with_likely_header
from esnlab.files.words import UNSPACED, plain_word, plain_words

WORD = ("word", "token")
PLAIN_TITLES = (*SENTENCE, *WORD)
TITLES = (*PLAIN_TITLES, "w1", "w_1", "word1", "word_1", "region1", "region_1")
_CELL = re.compile(r"(?:w|word|region)_?(\d{1,9})")
_ITEM = "item|sent|sentence|trial|story|text|list|subj|subject|participant|worker"
_KEY = re.compile(f"({_ITEM})(_?(id|no|nr|num|number|index))?|{'|'.join(TYPE)}")
_CAPITAL, _MARK, _PHRASE = r"^\W*[A-ZÀ-ÞА-ЯΑ-Ω]", r"[.?!。]\W*$", r"[^\W\d]( \S|[.?!。]$)"


class Unclear(Exception):
    """Why a layout is not evident."""


def table_records(table: Table, known: Set[str]) -> list[Record]:
    """``known`` has the words of a grammar, if there is one."""
    stated = current()
    column = table.find(stated.column)
    by = None if stated.by is None else table.find(stated.by)
    stated.used |= {name for name, found in {"column": column, "by": by}.items() if found}
    if column and len(stated.column) == 2:
        advice = "which goes to score or --pairs; for two regions, end with a comma"
        raise InputError(f"{table.name}: two columns are a minimal pair, {advice}")
    try:
        table = table if column else with_likely_header(table)
        column = column or _known_columns(table, known) or _evident_columns(table)
        return read_rows(table, _evident_rows(table, column) if by is None else Layout(column, by))
    except Unclear as why:
        raise asking(table, str(why)) from None


def _share(table: Table, column: int, pattern: str) -> float:
    return sum(bool(re.search(pattern, c)) for c in table.cells(column)) / len(table.cells(column))


def _known_columns(table: Table, known: Set[str]) -> list[int]:
    """The one column of a grammar's words, or several with a word in each cell."""
    words = {n: plain_words(" ".join(table.cells(n))) for n in table.text_columns if known}
    spelled = set(map(plain_word, known))
    found = [n for n, own in words.items() if 2 * sum(word in spelled for word in own) > len(own)]
    titled = [n for n in table.text_columns if table.titles[n] in TITLES]
    if titled:  # The words may confirm a title, and not overrule it.
        return found if found == titled[:1] and table.titles[found[0]] in PLAIN_TITLES else []
    return [] if found[1:] and any(_share(table, n, " ") for n in found) else found


def _evident_columns(table: Table) -> list[int]:
    titles, texts = table.titles, table.text_columns
    cells = {int(cell[1]): n for n in texts if (cell := _CELL.fullmatch(titles[n]))}
    named = [n for n, title in enumerate(titles) if title in PLAIN_TITLES]
    named = [n for n in named if n in texts or not any(table.cells(n))]  # Numbers name an item.
    chosen = [cells[number] for number in sorted(cells)] if 1 in cells else named[:1]
    # One column without a title, as pandas and R leave it.
    if not chosen and len(texts) == 1 and re.fullmatch(r"V\d+|v1|x|\d", titles[texts[0]]):
        chosen = texts if len(titles) == 1 or _share(table, texts[0], _PHRASE) else []
    if not chosen:
        raise Unclear("no column is titled sentence or word")
    # Where a sentence has no final mark, even a single word in another column may be its end.
    is_whole = _share(table, chosen[0], _MARK) > 0.8 > _share(table, chosen[0], "__") * 2
    is_whole = is_whole or titles[chosen[0]] in WORD
    for n in set(texts) - set(chosen):
        is_key = _KEY.fullmatch(titles[n]) or re.fullmatch(f"id|{POSITION}", titles[n])
        is_text = _share(table, n, _PHRASE) > 0.35 and titles[n] not in (*TYPE, "region")
        if n in named or is_text or not (is_key or is_whole or (chosen[1:] and n < min(chosen))):
            raise Unclear(f"the column {titles[n]} holds text too")
    return chosen


def _repeating(table: Table, column: list[int]) -> list[int]:
    """The other columns that mostly stay as they were in the row above, as an item's does."""
    others = {n: table.cells(n) for n in range(len(table.titles)) if n not in column}
    same = {n: sum(b in (a, "") for a, b in pairwise(cells)) for n, cells in others.items()}
    return [n for n in others if 2 * same[n] >= max(len(others[n]) - 1, 1)]


def _evident_rows(table: Table, column: list[int]) -> Layout:
    """Whether each row is a sentence, and if not, which columns name one."""
    if column[1:]:
        return Layout(column, [])
    titles, repeating = table.titles, _repeating(table, column)
    by = [n for n, title in enumerate(titles) if _KEY.fullmatch(title) and n not in column]
    if titles[column[0]] in WORD:
        counted = [n for n, title in enumerate(titles) if re.fullmatch(POSITION, title)]
        varying = [n for n in repeating if n not in by and len({*table.cells(n)}) > 1]
        if varying and set(counted) <= set(table.text_columns):
            raise Unclear(f"a sentence may end where {titles[varying[0]]} changes")
        if not by + counted and not _share(table, column[0], _MARK):
            raise Unclear('nothing shows where a sentence ends (for a list of words, add --by "")')
        return Layout(column, by, evident=True)
    whole = max(_share(table, column[0], _CAPITAL), _share(table, column[0], _MARK))
    apart = by and all(a != b for a, b in pairwise(zip(*map(table.cells, by))))
    in_doubt = whole < 0.8 and (whole > 0.1 or not table.find(current().column))
    if in_doubt and not apart and any(titles[n] not in TYPE for n in repeating):
        raise Unclear("its rows may be sentences or parts of them")
    return Layout(column, [])


def asking(table: Table, why: str) -> InputError:
    """A refusal that shows the columns, and an option that is known to read the table."""
    if table.find(current().titles) is None:
        why = f"it has no {' or no '.join(t for t in current().titles if not table.find([t]))}"
    faults = (c.fault for _, cells in table.rows for c in cells if isinstance(c, Unreadable))
    why = next((f"{why}, and {fault}" for fault in faults if "formula" in fault), why)
    shown = ", ".join(f"{t} ({table.cells(n)[0][:20]!r})" for n, t in enumerate(table.titles[:20]))
    advice = "If one has sentences, name it with --column"
    with suppress(InputError, IndexError):
        first = read_rows(table, layout := _likeliest(table))[0].text
        if " " in first or not first.isascii():
            advice = f"Add {_as_options(table, layout)} if the first sentence is {first[:80]!r}"
    if sum(_share(table, n, _MARK) > 0.8 for n in table.text_columns) > 1:
        is_titled = set(table.titles) & set(PLAIN_TITLES)
        advice = advice if is_titled else "Name the column of sentences with --column"
        advice += "; for minimal pairs, give score --column GOOD,BAD"
    return InputError(f"{table.name}: {why}. Its columns are {shown}. {advice}")


def _likeliest(table: Table) -> Layout:
    """The column with most words: in parts, as the last of several regions, or whole."""
    texts = table.text_columns
    variety = {n: len({*" ".join(table.cells(n)).split()}) for n in texts}
    titled = {n: (table.titles[n] in WORD) + (table.titles[n] in PLAIN_TITLES) for n in texts}
    best = sorted(texts, key=lambda n: (_share(table, n, _MARK) > 0, titled[n], variety[n], n))[-1]
    capitals, marks = (_share(table, best, s) for s in (f"{_CAPITAL}|{UNSPACED.pattern}", _MARK))
    first = next((n for n in texts if _share(table, n, f"{_CAPITAL}| ") > 0.8), best)
    run = list(takewhile(texts.__contains__, range(first, len(table.titles))))
    if run[1:] and best in run and not 0.1 < capitals < 0.8 and _share(table, first, _MARK) < 0.5:
        return Layout(run, [])
    # A measure may repeat too, but it stands after the words, or changes inside a sentence.
    inside = [bool(marks) and not re.search(_MARK, cell) for cell in table.cells(best)]
    by = [n for n in _repeating(table, [best]) if n < best or not best]
    by = [n for n in by if all(b in (a, "") for a, b in compress(pairwise(table.cells(n)), inside))]
    return Layout([best], [] if max(capitals, marks) > 0.8 else by)


def _as_options(table: Table, layout: Layout) -> str:
    column, by = (",".join(table.titles[n] for n in part) for part in layout[:2])
    column += "," if len(layout.column) == 2 else ""  # Two columns alone would be a pair.
    with suppress(Unclear):
        if _evident_rows(table, layout.column) == layout:
            return f"--column {shlex.quote(column)}"
    return f"--column {shlex.quote(column)} --by " + (shlex.quote(by) if by else '""')
