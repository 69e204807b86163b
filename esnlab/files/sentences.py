"""From records to words."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from typing import Any, NamedTuple

import pandas as pd

from esnlab.checks import InputError, check_limit, check_several
from esnlab.files import annotated
from esnlab.files.reading import show
from esnlab.files.records import by_kind, name_of, sentence_records
from esnlab.files.rows import Record
from esnlab.files.text import Document, each_source
from esnlab.files.words import AS_WRITTEN, UNSPACED, Speller, as_text, ends_sentence, normalise

_INNER_MARK = re.compile(r"[.?!。？！।؟]\W*\s\S")
_NO_OPTIONS = """
Only train, score and compare take those arguments. Here you can pass a list with one string
for each sentence instead, as in list(table["title"])."""


class Sentence(NamedTuple):
    where: str
    words: list[str]
    record: Record


def read_sentences(
    source: Any, speller: Speller, test: bool = False, limit: int | None = None
) -> Iterator[Sentence]:
    """The sentences of one or more files, an open file, a table or a list of lines.

    No more than ``limit`` are given. With a grammar, only a ``test`` has labels made of its words.
    """
    for part in each_source(source):
        name = name_of(part, "test sentences" if test else "sentences")
        count, words, first = 0, 0, ""
        for sentence in islice(_sentences(part, name, speller, test, limit), limit):
            count, words = count + 1, words + len(sentence.words)
            first = first or " ".join(sentence.words)
            check_limit("words in a corpus", words, sentence.where)
            yield sentence
        if not words:
            raise InputError(f"{name}: there are no sentences")
        show(name, "sentence", count, words, first)
        if limit and not (limit := limit - count):
            return


def _sentences(
    source: Any, name: str, speller: Speller, test: bool, limit: int | None
) -> Iterator[Sentence]:
    found = by_kind(source, name, speller=speller, every=not limit)
    records, is_prose = sentence_records(source, found, name, speller, test)
    top = records[:200]
    if top and all(UNSPACED.fullmatch(r.text.strip()) for r in top) and not speller.is_complete:
        raise InputError(f"{name}: words need spaces between them, as in {top[0].text!r}")
    is_prose &= speller is not AS_WRITTEN
    for whole in records:
        for record in _split_up(whole) if is_prose else [whole]:
            where, text = f"{name}, line {record.line}", normalise(record.text)
            try:
                words = (
                    speller.annotated(text, record.words) if record.words else speller.words(text)
                )
            except InputError as error:
                raise InputError(f"{where}: {error}") from None
            if words or (speller.is_complete and not record.words):  # A grammar may say nothing.
                yield Sentence(where, words, record)


def _split_up(paragraph: Record) -> list[Record]:
    if not _INNER_MARK.search(paragraph.text):
        return [paragraph]
    tokens = paragraph.text.split()
    # Without any capitals, the marks alone must tell.
    has_capitals = not paragraph.text.islower()
    pairs = enumerate(pairwise(tokens), 1)
    ends = [n for n, pair in pairs if ends_sentence(*pair, has_capitals)]
    cuts = pairwise([0, *ends, len(tokens)])
    return [paragraph._replace(text=" ".join(tokens[start:stop])) for start, stop in cuts]


def word_lists(sentences: Any, speller: Speller) -> Iterable[list[str]]:
    """The words of what Python code passes. In a list, each item is a sentence as it stands."""
    if isinstance(sentences, pd.DataFrame | pd.Series | Document) or hasattr(sentences, "readline"):
        try:
            return [sentence.words for sentence in read_sentences(sentences, speller)]
        except InputError as error:
            if re.search("`(column|by|sheet)", str(error)):
                raise InputError(f"{error}{_NO_OPTIONS}") from None
            raise
    check_several("sentences", sentences)
    if annotated.is_treebank(texts := list(map(as_text, sentences))):
        return [found.words for found in read_sentences("\n".join(texts).split("\n"), speller)]
    return map(speller.words, texts)
