"""Finding the sentences in a list, among its numbers, labels, comments and other columns."""

import re
import warnings
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice, pairwise, takewhile
from typing import Any

import pandas as pd

from esnlab.checks import InputError
from esnlab.files.columns import SENTENCE_COLUMNS, table_entries
from esnlab.files.conll import conllu_sentences, looks_like_conllu
from esnlab.files.tables import frame_rows, peek, table_rows
from esnlab.files.words import Speller, as_text, normalise, split

Entry = tuple[int, str, str]  # The line's number, its label, and the text of its sentence.

_COUNT = r"(\d+(\.\d+)*[a-z]?|[a-zA-Z]|[ivx]+|[IVX]+)"
_NUMBER = re.compile(rf"\s*(\({_COUNT}\)|\[\d+\]|{_COUNT}(\.?\)|\.(?=\s))|\d+[.、](?=[^\W\d]))\s*")
_BARE_NUMBER = re.compile(r"\s*((\d{1,9}(\.\d{1,9})*)[a-z]?(\s+[-–—.)])?|[-–—*•])\s+")


_speller_of = lru_cache(maxsize=2)(Speller)  # Or each call of next_words would make a new one.


def word_lists(sentences: Any, vocabulary: tuple[str, ...] | None) -> Iterator[list[str]]:
    """The words of each sentence that Python code passes. Each item of a list is a sentence."""
    if isinstance(sentences, str) or not isinstance(sentences, Iterable):
        raise InputError(f"expected a list of sentences, not {sentences!r}")
    speller = None if vocabulary is None else _speller_of(vocabulary)
    texts: Iterable[str]
    if isinstance(sentences, pd.DataFrame | pd.Series) or hasattr(sentences, "read"):
        start, texts = peek(text for *_, text in entries(sentences, name_of(sentences), speller))
        stops = [text.split()[-1] for text in start if re.search(r"\w[.?!]\s*$", text)]
        if not speller and len(stops) > len(start) / 2:
            message = f"words are taken as they stand, so {stops[0]!r} is a word with its mark"
            warnings.warn(f"{name_of(sentences)}: {message}", stacklevel=1)
    else:
        start, texts = peek(map(as_text, sentences))
        if looks_like_conllu(start):
            lines = (line for text in texts for line in text.splitlines() or [""])
            texts = (text for *_, text in entries(lines, "sentences", speller))
    return map(split if speller is None else speller.words, texts)


def entries(source: Any, name: str, speller: Speller | None, test: bool = False) -> Iterator[Entry]:
    """The sentences of a table, a treebank or plain lines. The first lines decide which it is."""
    if isinstance(source, pd.Series):
        source = source.to_frame("sentence")
    if isinstance(source, pd.DataFrame):
        start, lines = peek("\t".join(cells) for _, cells in frame_rows(source))
        if looks_like_conllu(start):
            return _from_treebank(islice(lines, 1, None), name, speller)
        found = table_entries(frame_rows(source), name, speller, test)
    else:
        start, lines = peek(lines_of(source))
        if looks_like_conllu(start):
            return _from_treebank(lines, name, speller)
        known = speller.known if speller else set()
        rows = table_rows(lines, start, name, SENTENCE_COLUMNS - known, known)
        if rows is None:
            found = ((number, "", line) for number, line in enumerate(lines, 1))
        else:
            found = table_entries(rows, name, speller, test)
    found = _without_comments(found, name, speller)
    found = _without_numbers(found, name, speller)
    return _with_labels(found, name, speller, test)


def name_of(source: Any, default: str = "sentences") -> str:
    return str(getattr(source, "name", default)) if hasattr(source, "read") else default


def lines_of(source: Any) -> Iterator[str]:
    """The lines of an open file, or the items of a list."""
    if not isinstance(source, Iterable):
        raise InputError(f"expected a file or a list of sentences, not {source!r}")
    if not hasattr(source, "read"):
        yield from map(as_text, source)
        return
    try:
        for line in source:
            if not isinstance(line, str) or "\0" in line:
                raise InputError(f"{name_of(source)}: open it as text, with its encoding")
            yield from normalise(line).splitlines()
    except UnicodeError as error:
        raise InputError(f"{name_of(source)}: open it with its own encoding; {error}") from None


def _from_treebank(lines: Iterable[str], name: str, speller: Speller | None) -> Iterator[Entry]:
    known = speller.known if speller else set()
    for number, tokens in conllu_sentences(lines, name):
        words = [token["form"] if token["form"] in known else token["word"] for token in tokens]
        if any(words):
            yield number, "", " ".join(words)


def _without_comments(
    found: Iterable[Entry], name: str, speller: Speller | None
) -> Iterator[Entry]:
    known = speller.known if speller else set()

    def is_word(token: str) -> bool:
        # In free text, #tag may be a word.
        return token[0] != "#" or token in known or (not speller and token.strip("#") != "")

    suspects = []
    for number, label, text in found:
        if "#" in text:
            tokens = text.split()
            if tokens[0][0] == "#" and tokens[0] not in known:
                like_sentence = len(tokens) > 1 and (not speller or speller.knows(tokens[-1]))
                if like_sentence and re.match(r"\s*#(\w| \d+[.:)] )", text):
                    suspects.append(number)
                continue
            text = " ".join(takewhile(is_word, tokens))
        if text and not text.isspace():
            yield number, label, text
    if suspects:
        count = f"{len(suspects)} comments look" if suspects[1:] else "1 comment looks"
        message = f"{count} like sentences, from line {suspects[0]}; remove the # to use them"
        warnings.warn(f"{name}: {message}", stacklevel=1)


def _without_numbers(found: Iterable[Entry], name: str, speller: Speller | None) -> Iterator[Entry]:
    known = speller.known if speller else set()
    start, found = peek(found)
    bare = _has_bare_numbers([text for *_, text in start], name, speller)
    for number, label, text in found:
        count = _NUMBER.match(text) or (_BARE_NUMBER.match(text) if bare else None)
        while count and known.isdisjoint([count[0].split()[0], text.split()[0]]):
            if text[count.end() :][:1] in ("", ":"):  # It is the whole sentence, or a label.
                break
            text = text[count.end() :]
            count = _NUMBER.match(text)  # As in (1) a.
        yield number, label, text


def _has_bare_numbers(texts: list[str], name: str, speller: Speller | None) -> bool:
    """Whether every line starts with a bullet, or with a number that is no word."""
    starts = [found for found in map(_BARE_NUMBER.match, texts) if found]
    if len(starts) < len(texts):
        return False
    numbers = [tuple(map(int, found[2].split("."))) for found in starts if found[2]]
    if numbers and all(":" in text for text in texts):
        return False  # They belong to labels, such as "2 clauses:".
    counting = all(a <= b for a, b in pairwise(numbers)) and len(set(numbers)) != 1
    if speller is None:
        return counting
    if speller.known.isdisjoint(found[0].split()[0] for found in starts):
        return True
    if len(texts) > 2 and numbers == [(n + 1,) for n in range(len(texts))]:
        message = "the numbers that start the lines may be words or numbering; read as words"
        warnings.warn(f"{name}: {message}. Write 1. to number a line", stacklevel=1)
    return False


def _with_labels(
    found: Iterable[Entry], name: str, speller: Speller | None, test: bool
) -> Iterator[Entry]:
    """Take off what precedes a colon. Free text has colons of its own, so there it takes more."""
    known = speller.known if speller else set()
    start, found = peek(found)
    texts = [text for *_, text in start]
    if speller:
        labels = re.compile(r"(.*?):")
    else:
        _warn_of_odd_text(texts, name)
        if all(":" in text for text in texts):
            labels = re.compile(r"([^:]*[^:\s]):(?!\d|//|\s*$)")
        elif test:
            labels = re.compile(r"\s*(\S+):\s+(?=\S)")
        else:
            yield from found
            return
    for number, label, text in found:
        colon = labels.match(text) if ":" in text and not label else None
        if colon and not all(token in known for token in text.split() if ":" in token):
            label, text = " ".join(colon[1].split()), text[colon.end() :]
            if not text.strip():
                raise InputError(f"{name}, line {number}: no sentence follows the label {label!r}")
            if not test and not known.isdisjoint(label.split()):
                fault = f"a colon follows {label!r}; put a space before it, or remove it"
                raise InputError(f"{name}, line {number}: {fault}")
        yield number, label, text


def _warn_of_odd_text(texts: list[str], name: str) -> None:
    if sum(bool(re.search(r"\w{3}[.?!] [A-Z]", text)) for text in texts) > len(texts) / 2:
        message = "most lines hold several sentences, but each line is read as one sentence"
        warnings.warn(f"{name}: {message}", stacklevel=1)
    if len(texts) > 2 and all(len(text.split()) == 1 for text in texts):
        message = "each sentence is a single word; words need spaces between them"
        warnings.warn(f"{name}: {message}", stacklevel=1)
