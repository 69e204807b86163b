"""Which columns of a table hold the sentences and their types."""

import re
import warnings
from collections.abc import Iterator
from itertools import islice

from esnlab.checks import InputError, some
from esnlab.files.tables import Rows, column_name, peek
from esnlab.files.words import Speller

SENTENCE_COLUMNS = {"sentence", "sentences", "text", "utterance", "utterances", "stimulus"}
_TYPE_COLUMNS = {"type", "label", "condition", "sentence_type"}
_DEFAULT_COLUMNS = {"0", "x", "v1"}  # What pandas and R call a column that has no name.


def table_entries(
    rows: Rows, name: str, speller: Speller | None, test: bool
) -> Iterator[tuple[int, str, str]]:
    """The number, the label and the sentence of each row."""
    start, rows = peek(rows)
    if not start:
        return
    first, below = start[0][1], [cells for _, cells in start[1:]]
    header = with_row_names(first, below)
    width = max(len(cells) for _, cells in start)
    columns = [[c[n] for c in below or [first] if c[n:] and c[n]] for n in range(width)]
    chosen = [n for n, title in enumerate(header) if column_name(title) in SENTENCE_COLUMNS]
    if chosen and not (speller and all(map(speller.knows, first))):
        width = len(header)
    else:
        chosen = _columns_with_words(columns, speller)
        titles = [title for n, title in enumerate(header) if n in chosen]
        certain = start[0][0] == 0  # The columns of a DataFrame, or the keys of JSON.
        if not certain and not (below and _is_header(titles, columns[chosen[0]], speller)):
            header = []
        elif not _are_defaults(titles) and (not certain or " " in "".join(titles)):
            warnings.warn(f"{name}: took {some(titles)} for a header, not a sentence", stacklevel=1)
    if len(chosen) > 1 and any(" " in cell for n in chosen for cell in columns[n]):
        both = " or ".join(f"{n + 1} ({columns[n][0]!r})" for n in chosen[:3] if columns[n])
        raise InputError(f"{name}: the sentences may be column {both}; head one 'sentence'")
    labels = _label_columns(header, columns[:width], chosen)
    if len(labels) > 1 and test:
        both = " or ".join(str(n + 1) for n in labels)
        message = f"the types may be column {both}, so none is used; head one 'type'"
        warnings.warn(f"{name}: {message}", stacklevel=1)

    for number, cells in islice(rows, 1 if header else 0, None):
        cells += [""] * (width - len(cells))
        # Several chosen columns hold one word each, and a later sentence may be longer.
        beyond = " ".join(cells[width:]).strip()
        if beyond and len(chosen) == 1:
            raise InputError(f"{name}, line {number}: more than {width} cells; is a quote missing?")
        text = " ".join([*cells[chosen[0] : chosen[-1] + 1], beyond]).strip()
        if text not in ("", "NA") or (speller and text in speller.known):
            yield number, cells[labels[0]].rstrip(":") if len(labels) == 1 else "", text
        elif any(re.search(r"[^\W\d]", cell) and cell != "NA" for cell in cells):
            raise InputError(f"{name}, line {number}: the row has no sentence")


def with_row_names(header: list[str], below: list[list[str]]) -> list[str]:
    """R leaves the column of row names out of its header."""
    one_short = all(len(cells) == len(header) + 1 and cells[0].isdigit() for cells in below)
    return ["", *header] if below and one_short else header


def _holds_text(column: list[str]) -> bool:
    """Whether there is more in it than numbers and comments."""
    return not all(re.fullmatch(r"[\d\W]*\d[a-z]?\W*|# .*", cell) for cell in column)


def _columns_with_words(columns: list[list[str]], speller: Speller | None) -> list[int]:
    """Those that are mostly known words, or else those with several words in a cell."""
    if speller:
        tokens = [" ".join(column).split() for column in columns]
        known = [n for n, t in enumerate(tokens) if sum(map(speller.knows, t)) > len(t) / 2]
        if known:
            return known
    with_text = [n for n, column in enumerate(columns) if _holds_text(column)]
    with_phrases = [n for n in with_text if any(" " in cell for cell in columns[n])]
    return with_phrases or with_text or list(range(len(columns)))


def _label_columns(header: list[str], columns: list[list[str]], chosen: list[int]) -> list[int]:
    names = dict(enumerate(map(column_name, header)))
    others = [n for n in range(len(columns)) if n not in chosen and names.get(n) != "id"]
    named = [n for n in others if names.get(n) in _TYPE_COLUMNS]
    return named[:1] or [n for n in others if _holds_text(columns[n])]


def _are_defaults(titles: list[str]) -> bool:
    return bool(titles) and column_name(titles[0]) in _DEFAULT_COLUMNS


def _is_header(titles: list[str], column: list[str], speller: Speller | None) -> bool:
    """Whether the first row, unlike those below it, is no sentence."""
    words = " ".join(titles).split()
    if speller:
        return not any(map(speller.knows, words))
    return _are_defaults(titles) or (len(words) == 1 and all(" " in cell for cell in column))
