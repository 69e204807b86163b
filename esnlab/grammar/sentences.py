"""Training sentences, test sentences and minimal pairs, from files or from Python."""

import itertools
import math
import operator
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from esnlab.base.corpus import Corpus, Sentences
from esnlab.checks import InputError, check_count, check_limit, some
from esnlab.files.columns import with_row_names
from esnlab.files.conll import looks_like_conllu
from esnlab.files.lists import entries, lines_of, name_of
from esnlab.files.tables import column_name, frame_rows, peek, table_rows
from esnlab.files.text import FilePath, read_lines
from esnlab.files.words import END, Speller, as_text, plain_words
from esnlab.grammar.pcfg import Grammar

_PAIR = ("sentence_good", "sentence_bad")
_CORPUS_LIMITS = ("sentences", "words in a corpus")


def read_training(
    source: FilePath | Sentences, truth: Grammar | None = None, limit: int | None = None
) -> Corpus:
    """Sentences in the words of ``truth``, grammatical or not; no more than ``limit`` of them.

    Without ``truth`` this is plain text: lower case, without punctuation, with its own vocabulary.
    """
    if limit is not None:
        check_count("sentences", limit)
    vocabulary = truth.vocabulary if truth else None
    if isinstance(source, Corpus):
        corpus = source if limit is None else source[:limit]
        return Corpus.of(corpus, vocabulary) if truth else corpus
    return Corpus.from_words(
        (words for *_, words in _read(source, truth, False, limit)), vocabulary
    )


def read_tests(
    source: FilePath | Sentences, truth: Grammar | None = None
) -> tuple[Corpus, list[str], list[str]]:
    """Test sentences, with the type and the place of each."""
    if isinstance(source, Corpus) and truth is None and len(source):
        places = [f"test sentences, line {n + 1}" for n in range(len(source))]
        return source, ["all"] * len(source), places
    sentences, types, places = [], [], []
    for where, label, words in _read(source, truth, True):
        by_length = f"{len(words)} word{'s' * (len(words) != 1)}"
        sentences.append(words)
        types.append(label or (by_length if truth else "all"))
        places.append(where)
    return Corpus.from_words(sentences, truth.vocabulary if truth else None), types, places


def read_pairs(
    source: FilePath | pd.DataFrame, vocabulary: Iterable[str] | None = None
) -> tuple[list[list[str]], list[list[str]]]:
    """The words of the good and of the bad sentences, as plain text or as in ``vocabulary``."""
    name, source = _opened(source, "pairs")
    if isinstance(source, pd.DataFrame):
        rows = frame_rows(source)
    else:
        start, lines = peek(lines_of(source))
        rows = table_rows(lines, start, name, _PAIR) or iter([])
    _, titles = next(rows, (0, []))
    first_rows, rows = peek(rows)
    header = [column_name(t) for t in with_row_names(titles, [cells for _, cells in first_rows])]
    if any(header.count(column) != 1 for column in _PAIR):
        found = f"; it has {some(titles)}" if titles else ""
        raise InputError(f"{name}: needs one column {_PAIR[0]} and one {_PAIR[1]}{found}")
    words_of = plain_words if vocabulary is None else Speller(vocabulary).words
    good, bad = list[list[str]](), list[list[str]]()
    for number, cells in rows:
        try:
            if any(cells[len(header) :]):
                raise InputError(f"more than {len(header)} cells; is a quote missing?")
            row = dict(zip(header, cells))
            pair = [words_of(row.get(column, "")) for column in _PAIR]
            if any(pair) and not all(pair):
                raise InputError(f"{_PAIR[pair.index([])]} is empty")
            check_limit("test sentences", 2 * len(good) + 2)
        except InputError as error:
            raise InputError(f"{name}, line {number}: {error}") from None
        if all(pair):
            good.append(pair[0])
            bad.append(pair[1])
    if not good:
        raise InputError(f"{name}: there are no pairs")
    return good, bad


def read_prefix(text: str, vocabulary: Iterable[str]) -> list[str]:
    """The words that someone typed, with capitals and marks treated as in a file."""
    if text.lower().split()[-1:] == [END]:
        raise InputError(f"nothing follows {END}")
    return Speller(vocabulary).words(as_text(text))


def _opened(source: Any, default_name: str) -> tuple[str, Any]:
    if isinstance(source, str | PathLike):
        return str(source), read_lines(source)
    return name_of(source, default_name), source


def _refuse_too_many_lines(path: FilePath, limit: str) -> None:
    """Counting lines is far quicker than reading their words."""
    if Path(path).is_file():
        start, lines = peek(read_lines(path, warn=False))
        if not looks_like_conllu(start):
            filled = sum(line.lstrip()[:1] not in ("", "#") for line in lines)
            check_limit(limit, filled - 1, str(path))  # One may be a header.


def _read(
    source: FilePath | Sentences, truth: Grammar | None, test: bool, limit: int | None = None
) -> Iterator[tuple[str, str, Sequence[str]]]:
    """The place, the label and the words of each sentence, with categories filled in."""
    # Against a grammar every word of a test gets a whole row of probabilities.
    limits = ("test sentences", "words in a test") if test and truth else _CORPUS_LIMITS
    if isinstance(source, str | PathLike) and limit is None:
        _refuse_too_many_lines(source, limits[0])
    name, source = _opened(source, "test sentences" if test else "sentences")
    known = set(truth.vocabulary) if truth else set()
    speller = Speller(truth.vocabulary, (rule.head for rule in truth.rules)) if truth else None
    category = cache(truth.category) if truth else None
    sentences = total = filled_in = 0
    for number, label, text in entries(source, name, speller, test):
        where = f"{name}, line {number}"
        try:
            words = speller.words(text) if speller else plain_words(text)
            found: Iterable[Sequence[str]] = [words]
            count = 1 if words or truth else 0
            if category and not known.issuperset(words):
                small = words[0][0].lower() + words[0][1:]
                if words[0] not in known and known.issuperset([small, *words[1:]]):
                    words[0] = small  # In a plain sentence, A is an article and no category.
                slots = [[word] if word in known else category(word) for word in words]
                count = min(math.prod(map(len, slots)), limit - sentences if limit else 2**62)
                found, filled_in = itertools.product(*slots), filled_in + count * len(words)
                check_limit(limits[0], sentences + count)
                check_limit("words filled in for categories", filled_in)
                if test:
                    prefixes = sum(itertools.accumulate(map(len, slots), operator.mul))
                    check_limit("predicted probabilities", prefixes * len(known))
            sentences, total = sentences + count, total + count * len(words)
            check_limit(limits[0], sentences)
            check_limit(limits[1], total)
        except InputError as error:
            raise InputError(f"{where}: {error}") from None
        for sentence in itertools.islice(found, count):
            yield where, label, sentence
        if sentences == limit:
            break
    if not total:
        raise InputError(f"{name}: there are no sentences")
