"""From records to words."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from typing import Any, NamedTuple

import pandas as pd

from esnlab.checks import InputError, check_limit, check_several, warn
from esnlab.files import annotated, marks
from esnlab.files.record import Record
from esnlab.files.records import name_of, read_records
from esnlab.files.text import Document, each_source
from esnlab.files.words import Speller, as_text, normalise

_SEVERAL = re.compile(r"\w{3} ?[.?!] +[A-Z]")


class Sentence(NamedTuple):
    where: str
    label: str
    words: list[str]


def read_sentences(
    source: Any, speller: Speller, test: bool = False, limit: int | None = None
) -> Iterator[Sentence]:
    """The sentences of one or more files, an open file, a table or a list of lines.

    A ``test`` may have labels. No more than ``limit`` sentences are given.
    """
    parts = (_sentences(part, speller, test, limit) for part in each_source(source))
    return islice(chain.from_iterable(parts), limit)


def _sentences(source: Any, speller: Speller, test: bool, limit: int | None) -> Iterator[Sentence]:
    name = name_of(source, "test sentences" if test else "sentences")
    records = read_records(source, name, speller, test)
    if records and not records[0].words:  # A treebank or a transcript has no marks to take off.
        if not limit:
            check_limit("sentences", sum(r.text[0] != "#" for r in records), name)
        records = list(map(_normalised, records))
        if speller.is_complete:
            records = marks.by_vocabulary(records, name, speller.known, test)
        else:
            records = marks.by_whole_file(records, name, test)
            warn_of_odd_lines(records, name)
    total = 0
    for record in records:
        where = f"{name}, line {record.line}"
        try:
            text = record.text
            words = speller.annotated(text, record.words) if record.words else speller.words(text)
            check_limit("words in a corpus", total := total + len(words))
        except InputError as error:
            raise InputError(f"{where}: {error}") from None
        if words or (speller.is_complete and not record.words):  # A grammar may say nothing.
            yield Sentence(where, record.label, words)
    if not total:
        raise InputError(f"{name}: there are no sentences")


def _normalised(record: Record) -> Record:
    if record.text.isascii() and record.label.isascii():
        return record
    return record._replace(text=normalise(record.text), label=normalise(record.label))


def warn_of_odd_lines(records: list[Record], name: str) -> None:
    texts = [record.text.strip() for record in records[:200]]
    several = sum(bool(_SEVERAL.search(text)) for text in texts)
    wrapped = sum(
        above[-1:].isalpha() and text[:1].islower() and text.endswith(".")
        for above, text in pairwise(texts)
    )
    if several + wrapped > len(texts) / 4:
        warn(name, "this looks like paragraphs, but each line is read as one sentence")
    if len(texts) > 2 and all(len(text.split()) == 1 for text in texts):
        warn(name, "each sentence is a single word; words need spaces between them")


def word_lists(sentences: Any, speller: Speller) -> Iterable[list[str]]:
    """The words of what Python code passes. In a list, each item is a sentence as it stands."""
    if isinstance(sentences, pd.DataFrame | pd.Series | Document) or hasattr(sentences, "readline"):
        rows = [sentence.words for sentence in read_sentences(sentences, speller)]
        stops = [row[-1] for row in rows if row and re.search(r"\w[.?!]$", row[-1])]
        if not speller.known and len(stops) > len(rows) / 2:
            warn(
                "sentences",
                f"words are taken as they stand, so {stops[0]!r} is a word with its mark",
            )
        return rows
    check_several("sentences", sentences)
    texts = list(map(as_text, sentences))
    if annotated.is_treebank(texts):
        return [
            sentence.words for sentence in read_sentences("\n".join(texts).split("\n"), speller)
        ]
    return map(speller.words, texts)
