"""Word vectors taken from the training sentences."""

import numpy as np

from esnlab.base.arrays import Array
from esnlab.base.corpus import Corpus, Sentences
from esnlab.checks import check_limit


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
