"""Sentences in the words of a grammar. A category such as ``N_fem`` stands for all its words."""

import itertools
import math
import operator
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from esnlab.base.corpus import Corpus
from esnlab.base.vocabulary import VocabularySpeller
from esnlab.checks import InputError, check_limit
from esnlab.files.reading import current
from esnlab.files.sentences import Sentence, read_sentences
from esnlab.files.words import END, as_text
from esnlab.grammar.pcfg import Grammar


def read_training(source: Any, truth: Grammar, limit: int | None = None) -> Corpus:
    """Sentences, grammatical or not; no more than ``limit`` of them."""
    if isinstance(source, Corpus):
        return Corpus.of(source if limit is None else source[:limit], truth.vocabulary)
    sentences = _filled_in(source, truth, False, limit)
    return Corpus.from_words((sentence.words for sentence in sentences), truth.vocabulary)


def read_tests(source: Any, truth: Grammar) -> tuple[Corpus, list[str], list[str]]:
    """Test sentences, with the type and the place of each."""
    places, rows, records = zip(*_filled_in(source, truth, True))
    lengths = (f"{len(words)} word{'s' * (len(words) != 1)}" for words in rows)
    types = [record.label or length for record, length in zip(records, lengths)]
    return Corpus.from_words(rows, truth.vocabulary), types, list(places)


def read_prefix(text: str, vocabulary: Iterable[str]) -> list[str]:
    """The words that someone typed, with capitals and marks treated as in a file."""
    if text.lower().split()[-1:] == [END]:
        raise InputError(f"nothing follows {END}")
    return VocabularySpeller(vocabulary).words(as_text(text))


def _filled_in(
    source: Any, truth: Grammar, test: bool, limit: int | None = None
) -> Iterator[Sentence]:
    known, category = set(truth.vocabulary), cache(truth.category)
    speller = VocabularySpeller(truth.vocabulary, (rule.head for rule in truth.rules))
    sentences = total = filled_in = 0
    for where, words, record in read_sentences(source, speller, test, limit):
        found: Iterable[Iterable[str]] = [words]
        count = 1
        try:
            if not known.issuperset(words):
                small = words[0][0].lower() + words[0][1:]
                if words[0] not in known and known.issuperset([small, *words[1:]]):
                    words[0] = small  # In a plain sentence, A is an article and no category.
                slots = [[word] if word in known else category(word) for word in words]
                count = min(math.prod(map(len, slots)), limit - sentences if limit else 2**62)
                found, filled_in = itertools.product(*slots), filled_in + count * len(words)
            sentences, total = sentences + count, total + count * len(words)
            # Every word of a test gets a whole row of probabilities.
            check_limit("test sentences" if test else "sentences", sentences)
            check_limit("words filled in for categories", filled_in)
            if test and count > 1:
                prefixes = sum(itertools.accumulate(map(len, slots), operator.mul))
                check_limit("predicted probabilities", prefixes * len(known))
            check_limit("words in a test" if test else "words in a corpus", total)
        except InputError as error:
            raise InputError(f"{where}: {error}") from None
        for sentence in itertools.islice(found, count):
            yield Sentence(where, list(sentence), record)
        if sentences == limit:
            break
    if filled_in:
        amount = f"{sentences:,} sentences of {total:,} words in all"
        current().notes.append(f"with words in place of its categories, that is {amount}")
