"""Sentences as word ids."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from esnlab.base.arrays import Array
from esnlab.base.prefixes import PrefixTree
from esnlab.base.vocabulary import Unknown, VocabularySpeller, unknown_word
from esnlab.checks import InputError, check_count, check_limit
from esnlab.files.sentences import word_lists
from esnlab.files.words import AS_WRITTEN, END, normalise

Sentences = Iterable[str | Sequence[str]]


@lru_cache(maxsize=4)
def _speller(vocabulary: tuple[str, ...], unknown: str | None) -> VocabularySpeller:
    """``unknown`` tells apart two vocabularies that are spelled alike."""
    return VocabularySpeller(vocabulary)


def make_vocabulary(words: Iterable[str]) -> tuple[str, ...]:
    """``[end]`` has id 0; the other words follow in sorted order."""
    return (END, *sorted(set(words) - {END}))


def open_vocabulary(words: Iterable[str]) -> tuple[str, ...]:
    """These words and ``<unk>`` for all others. If that is one of them, it is ``<<unk>>``."""
    known, name = {word for word in words if not isinstance(word, Unknown)}, "<unk>"
    while name in known:
        name = f"<{name}>"
    return make_vocabulary([Unknown(name), *known])


def word_ids(words: Iterable[str], vocabulary: tuple[str, ...]) -> Array:
    """A word outside the vocabulary is refused, unless the vocabulary is an open one."""
    index = {word: i for i, word in enumerate(vocabulary)}
    if unknown := unknown_word(vocabulary):
        return np.fromiter((index.get(word, index[unknown]) for word in words), np.intp)
    try:
        return np.fromiter((index[word] for word in words), np.intp)
    except KeyError as error:
        raise InputError(f"unknown word {error.args[0]!r}") from None


class Corpus:
    """Sentences over a vocabulary, which is made of their own words unless given.

    ``sentences`` is a list, a DataFrame, a Series or an open file.
    Iterating gives each sentence as a tuple of words, without ``[end]``.

    >>> corpus = Corpus(["dogs bark", "cats see dogs"])
    >>> corpus.vocabulary
    ('[end]', 'bark', 'cats', 'dogs', 'see')
    >>> list(corpus[:1])
    [('dogs', 'bark')]
    """

    ids: Array
    lengths: Array
    vocabulary: tuple[str, ...]

    def __init__(self, sentences: Sentences, vocabulary: Iterable[str] | None = None) -> None:
        given = None if vocabulary is None else make_vocabulary(map(normalise, vocabulary))
        speller = _speller(given, unknown_word(given)) if given else AS_WRITTEN
        self._encode(word_lists(sentences, speller), given)

    def _encode(self, rows: Iterable[Sequence[str]], vocabulary: tuple[str, ...] | None) -> None:
        words: list[str] = []
        lengths = []
        for row in rows:
            words += map(sys.intern, row)  # A long text holds each word only once.
            lengths.append(len(row))
            check_limit("sentences", len(lengths))
        self.vocabulary = vocabulary or make_vocabulary(words)
        self.ids = word_ids(words, self.vocabulary)
        self.lengths = np.array(lengths, dtype=np.intp)

    @classmethod
    def from_words(
        cls, rows: Iterable[Sequence[str]], vocabulary: tuple[str, ...] | None = None
    ) -> "Corpus":
        """From lists of words that are taken exactly as they are."""
        corpus = cls.__new__(cls)
        corpus._encode(rows, vocabulary)
        return corpus

    @classmethod
    def from_ids(cls, ids: Array, lengths: Array, vocabulary: tuple[str, ...]) -> "Corpus":
        corpus = cls.__new__(cls)
        corpus.ids, corpus.lengths, corpus.vocabulary = ids, lengths, vocabulary
        return corpus

    @classmethod
    def of(cls, sentences: Sentences, vocabulary: tuple[str, ...] | None = None) -> "Corpus":
        """A corpus for a model: ``sentences`` itself if it is one with that vocabulary."""
        corpus = sentences if isinstance(sentences, Corpus) else cls(sentences, vocabulary)
        if vocabulary is not None and vocabulary != corpus.vocabulary:
            corpus = corpus._renumbered(make_vocabulary(vocabulary))
        check_limit("words in the vocabulary", len(corpus.vocabulary))
        return corpus

    def frequent_words(self, min_count: int) -> tuple[str, ...]:
        """A vocabulary of the words that occur at least so often, and ``<unk>`` for the rest."""
        check_count("min_count", min_count)
        frequent = np.flatnonzero(np.bincount(self.ids) >= min_count)
        return open_vocabulary(self.vocabulary[i] for i in frequent)

    def with_vocabulary(self, vocabulary: Iterable[str]) -> "Corpus":
        """The same sentences, with ``<unk>`` for each word outside the vocabulary.

        >>> corpus = Corpus(["dogs bark", "cats see dogs"])
        >>> list(corpus.with_vocabulary(corpus.frequent_words(2)))
        [('dogs', '<unk>'), ('<unk>', '<unk>', 'dogs')]
        """
        if isinstance(vocabulary, str):
            raise InputError(f"expected a list of words, not {vocabulary!r:.80}")
        return self._renumbered(open_vocabulary(vocabulary))

    def _renumbered(self, vocabulary: tuple[str, ...]) -> "Corpus":
        used = np.flatnonzero(np.bincount(self.ids))
        new_id = np.zeros(len(self.vocabulary), dtype=np.intp)
        new_id[used] = word_ids((self.vocabulary[i] for i in used), vocabulary)
        return Corpus.from_ids(new_id[self.ids], self.lengths, vocabulary)

    def __len__(self) -> int:
        return len(self.lengths)

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        words = np.array(self.vocabulary, dtype=object)[self.ids]
        return (tuple(words[start : start + n]) for start, n in zip(self.starts, self.lengths))

    def __getitem__(self, chosen: int | slice | Array) -> "Corpus":
        """The chosen sentences, as a corpus."""
        lengths, starts = np.atleast_1d(self.lengths[chosen], self.starts[chosen])
        shift = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
        return Corpus.from_ids(self.ids[np.arange(len(shift)) + shift], lengths, self.vocabulary)

    def __repr__(self) -> str:
        return f"<Corpus of {len(self):,} sentences over {len(self.vocabulary):,} words>"

    def pieces(self, words: int) -> Iterator["Corpus"]:
        """Runs of whole sentences with about that many words each."""
        piece = (self.starts + np.arange(len(self))) // max(words, 1)
        cuts = [0, *(np.flatnonzero(np.diff(piece)) + 1), len(self)]
        for start, stop in pairwise(cuts):
            yield self[start:stop] if len(cuts) > 2 else self

    def lacks(self, other: "Corpus") -> tuple[Array, Array]:
        """Which words of ``other`` end a prefix that is not here, and which sentences aren't."""
        both = PrefixTree(np.r_[other.stream, self.stream], np.r_[other.lengths, self.lengths] + 1)
        theirs, ours = np.split(both.node, [len(other.stream)])
        novel = ~np.isin(theirs, ours)
        return novel[other.stream != 0], novel[other.stream == 0]

    @cached_property
    def starts(self) -> Array:
        return np.cumsum(self.lengths) - self.lengths

    @cached_property
    def sentence(self) -> Array:
        """For each word, the number of its sentence, from 0."""
        return np.repeat(np.arange(len(self)), self.lengths)

    @cached_property
    def position(self) -> Array:
        """For each word, its place in its sentence, from 1."""
        return np.arange(len(self.ids)) - self.starts[self.sentence] + 1

    @cached_property
    def stream(self) -> Array:
        """All word ids in a row, with ``[end]`` after each sentence."""
        return np.insert(self.ids, self.starts + self.lengths, 0)

    @cached_property
    def known(self) -> Array:
        """For each entry of ``stream``, whether it is one word and not the stand-in for many."""
        return np.array([not isinstance(word, Unknown) for word in self.vocabulary])[self.stream]

    @cached_property
    def tree(self) -> PrefixTree:
        return PrefixTree(self.ids, self.lengths)
