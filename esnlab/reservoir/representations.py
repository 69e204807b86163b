"""Word vectors: taken from the training sentences, or brought by the user."""

import hashlib
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from esnlab.base.arrays import Array
from esnlab.base.corpus import Corpus, Sentences
from esnlab.base.vocabulary import unknown_word
from esnlab.checks import InputError, check_limit, some
from esnlab.files.words import END


def ratios(corpus: Sentences, across_end: bool = True) -> Array:
    """Row i represents word i by its neighbours (Frank and Čerňanský 2008, "Input").

    ``w[i, j] = N × (N(i, j) + N(j, i)) / (N(i) × N(j))``

    ``across_end`` counts ``[end]`` and the next sentence's first word as neighbours.
    A word that never occurs gets zeros. Rows and columns follow ``Corpus(corpus).vocabulary``.

    >>> ratios(["a b"]).round().tolist()
    [[0.0, 0.0, 3.0], [0.0, 0.0, 3.0], [3.0, 3.0, 0.0]]
    """
    corpus = Corpus.of(corpus)
    stream, size = corpus.stream, len(corpus.vocabulary)
    check_limit("words in a dense vocabulary", size, "ratios")
    counted = across_end | (stream[:-1] != 0)
    first, second = stream[:-1][counted], stream[1:][counted]
    pairs = np.r_[first * size + second, second * size + first]
    frequency = np.maximum(np.bincount(stream, minlength=size), 1)
    w: Array = np.bincount(pairs, np.ones(len(pairs)), size * size).reshape(size, size)
    w /= frequency[:, None] / len(stream)
    w /= frequency[None, :]
    return w


def _check_columns(table: pd.DataFrame) -> None:
    """Name the usual ways in which reading a file of vectors goes wrong."""
    spaced = 'sep=r"\\s+", header=None, index_col=0, na_filter=False and quoting=3'
    if table.columns.empty:
        raise InputError(
            "this table has no columns of numbers, so its lines were not split. If spaces separate "
            f"them, as in a GloVe file, read it with {spaced}. For a .vec file, add skiprows=1"
        )
    first = table.iloc[:, 0].rename(table.columns.tolist()[0])
    counts_rows = len(table) > 3 and any(
        list(first) == list(range(start, start + len(table))) for start in (0, 1)
    )
    if first.name == "Unnamed: 0" or (counts_rows and table.columns.size > 1):
        raise InputError(
            f"the column {first.name!r} holds the numbers of the rows, which are no part of a "
            f"word's vector. Leave it out with table.drop(columns={first.name!r})"
        )
    last = table.iloc[:, -1]
    if (last.isna() | (last == "")).all():
        raise InputError(
            f"the last column is empty, as happens when each line ends in a space. "
            f"Read such a file with {spaced}"
        )


class WordVectors:
    """A checked copy of a user's table, which has a row of numbers for each word."""

    def __init__(self, table: Any) -> None:
        if not isinstance(table, pd.DataFrame | Mapping):
            raise InputError("representation is a name, or word vectors as a DataFrame or a dict")
        words = list(table if isinstance(table, Mapping) else table.index)
        rows = list(table.values()) if isinstance(table, Mapping) else table
        if odd := [word for word in words if not isinstance(word, str)]:
            advice = "read the file with index_col set to its column of words, and na_filter=False"
            raise InputError(f"word vectors must be indexed by word, not by {odd[0]!r}; {advice}")
        if isinstance(table, pd.DataFrame):
            _check_columns(table)
        self.words = pd.Index(words)
        if len(twice := self.words[self.words.duplicated()]):
            raise InputError(f"there are two vectors for {some(twice)}")
        try:
            self.rows = np.array(rows, dtype=float, order="C")
        except (TypeError, ValueError):
            self.rows = np.empty(0)
        if self.rows.ndim != 2 or not self.rows.size:
            raise InputError("each word needs a flat row of numbers only, and all equally long")
        if len(lacking := self.words[~np.isfinite(self.rows).all(axis=1)]):
            raise InputError(f"a number is missing or infinite in the vector of {some(lacking)}")
        self.digest = hashlib.sha256(repr(words).encode() + self.rows.tobytes()).hexdigest()

    def __repr__(self) -> str:
        return f"<{len(self.words):,} word vectors of {self.rows.shape[1]}, {self.digest[:12]}>"

    def of(self, vocabulary: tuple[str, ...]) -> Array:
        """A row for each word. ``[end]`` and the unknown word get zeros if the table lacks them."""
        found, optional = self.words.get_indexer(vocabulary), (END, unknown_word(vocabulary))
        if lacking := [w for w, row in zip(vocabulary, found) if row < 0 and w not in optional]:
            hint = "capitals count, and a text is read in lower case"
            raise InputError(f"the table of word vectors has no row for {some(lacking)}; {hint}")
        return np.where(found[:, None] < 0, 0, self.rows[found])

    def as_dict(self, vocabulary: tuple[str, ...]) -> dict[str, list[float]]:
        return dict(zip(vocabulary, self.of(vocabulary).tolist()))
