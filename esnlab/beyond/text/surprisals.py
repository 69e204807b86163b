"""The surprisal of each token as it was written, under any kind of model."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from esnlab.base.arrays import Array
from esnlab.base.corpus import END, UNKNOWN, Corpus, make_vocabulary
from esnlab.base.predictor import PIECE, forecast_places
from esnlab.checks import InputError, warn
from esnlab.experiments.user_models import answers, is_ours, is_scorer, word_surprisals
from esnlab.files.words import VocabularySpeller, normalise, plain_words

Tokens = Sequence[Sequence[str]]


class Surprisals(NamedTuple):
    """``bits`` has a number for each token, or NaN. The other three are by sentence."""

    bits: Array
    totals: Array
    has_unknown: Array
    words: list[tuple[str, ...]]  # As the model read them.


def surprisals(model: Any, sentences: Tokens) -> Surprisals:
    """A total takes in ``[end]`` and the unknown word, if the model has those."""
    count = len(sentences)
    sentence = np.repeat(np.arange(count), [len(tokens) for tokens in sentences])
    if is_scorer(model):
        bits = word_surprisals(model, sentences)
        totals = np.bincount(sentence, np.where(np.isnan(bits), 0, bits), count)
        has_unknown = np.bincount(sentence, np.isnan(bits), count) > 0
        return Surprisals(bits, totals, has_unknown, list(map(tuple, sentences)))

    spell = _spelling(model)
    spelled = {t: spell(t) for t in dict.fromkeys(t for tokens in sentences for t in tokens)}
    parts = [spelled[token] for tokens in sentences for token in tokens]
    rows = [tuple(word for token in tokens for word in spelled[token]) for tokens in sentences]
    vocabulary = make_vocabulary(getattr(model, "vocabulary", None) or set().union(*parts))
    known = set(vocabulary) - {UNKNOWN}
    token = np.repeat(np.arange(len(parts)), list(map(len, parts)))  # For each word.
    unknown = np.array([word not in known for words in parts for word in words], dtype=bool)
    has_unknown = np.bincount(sentence[token], unknown, count) > 0

    skips = UNKNOWN not in vocabulary and unknown.any()
    if skips:
        warn(type(model).__name__, "it has no word for unknown ones, so it reads on without them")
    read = ([word for word in words if word in known] for words in rows) if skips else rows
    corpus = Corpus.from_words(read, vocabulary)
    stream = _stream_surprisals(model, corpus)
    bits = np.bincount(token[~unknown] if skips else token, stream[corpus.stream != 0], len(parts))
    bits = np.where([bool(words) and known.issuperset(words) for words in parts], bits, np.nan)
    totals = np.bincount(forecast_places(corpus)[0], stream)
    return Surprisals(bits, np.where(has_unknown & skips, np.inf, totals), has_unknown, rows)


def _spelling(model: Any) -> Callable[[str], list[str]]:
    """From a token to its words: two if it has a clitic, and none if it is a mark."""
    vocabulary = getattr(model, "vocabulary", None)
    spell = VocabularySpeller(vocabulary).spell if vocabulary else plain_words
    return lambda token: [word for word in spell(normalise(token)) if word != END]


def _stream_surprisals(model: Any, corpus: Corpus) -> Array:
    if is_ours(model, corpus.vocabulary):
        return model.surprisal(corpus).to_numpy()
    if not hasattr(model, "next_words"):
        raise InputError(f'{type(model).__name__} needs a method next_words that takes ""')
    p = [
        answers(model, piece, more_words=True)[forecast_places(piece)[2], piece.stream]
        for piece in corpus.pieces(PIECE // len(corpus.vocabulary))
    ]
    with np.errstate(divide="ignore"):
        return 0.0 - np.log2(np.concatenate(p))
