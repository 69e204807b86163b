"""Question any model, with checks on those that are not this library's."""

import inspect
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from esnlab.base.arrays import Array, normalised
from esnlab.base.corpus import Corpus
from esnlab.base.model import Model, check_probabilities
from esnlab.base.predictor import PrefixPredictor
from esnlab.checks import InputError, some, warn


def needs_training(model: Any) -> bool:
    return hasattr(model, "fit") and not (isinstance(model, Model) and model.vocabulary)


def fit(model: Any, corpus: Corpus, seed: int) -> Any:
    """Call a ``fit`` in the way that it asks for, and give the trained model."""
    names = list(inspect.signature(model.fit).parameters)
    if names[1:2] in (["y"], ["Y"], ["targets"], ["labels"]):
        raise InputError(
            f"{type(model).__name__}.fit takes ({', '.join(names)}), but it will be called as "
            "fit(sentences, seed): the targets are the sentences' own next words"
        )
    returned = model.fit(corpus, seed=seed) if "seed" in names[2:] else model.fit(corpus, seed)
    return returned if hasattr(returned, "predict") else model


def is_ours(model: Any, vocabulary: tuple[str, ...]) -> bool:
    """Whether the model answers by prefix, in these word ids, or will once it is trained."""
    by_prefix = getattr(type(model), "predict", None) is PrefixPredictor.predict
    return by_prefix and model.vocabulary in (vocabulary, ())


def is_scorer(model: Any) -> bool:
    """Whether the model gives each word's surprisal, and no probabilities."""
    return hasattr(model, "surprisal") and not hasattr(model, "predict")


def word_surprisals(scorer: Any, sentences: Iterable[Sequence[str]]) -> Array:
    """What a scorer gives for all the words, in a row."""
    asked, who = [list(words) for words in sentences], f"{type(scorer).__name__}.surprisal"
    given = [np.asarray(bits, dtype=float) for bits in scorer.surprisal(asked)]
    if [bits.shape for bits in given] != [(len(words),) for words in asked]:
        raise InputError(f"{who} must give a list for each sentence, with a number for each word")
    if ((bits := np.concatenate(given)) < -1e-4).any():
        raise InputError(f"{who} gave a negative number; surprisal is -log2 of a probability")
    return bits


def forecasts(model: Any, corpus: Corpus) -> Array:
    """A model's probabilities after each distinct prefix; NaN if it has none for first words."""
    if is_ours(model, corpus.vocabulary) and model.vocabulary:
        return model.predict_prefixes(corpus.tree)
    p = answers(model, corpus)
    totals = p.sum(axis=1)
    if len(odd := totals[(totals > 0) & (np.abs(totals - 1) > 1e-3)]):
        advice = "so they are rescaled to 1; score takes them as they are"
        warn(type(model).__name__, f"its probabilities sum to {odd[0]:.3g} in places, {advice}")
    return normalised(p)


def answers(model: Any, corpus: Corpus, more_words: bool = False) -> Array:
    """The same from a user's own model, not rescaled. It may know ``more_words`` than these."""
    who, node = type(model).__name__, corpus.tree.node
    try:
        given = model.predict(corpus)
    except InputError as error:
        raise InputError(f"{who}.predict: {error}") from None
    rows = _checked(given, len(node), corpus.vocabulary, f"{who}.predict", more_words)
    p = np.full((len(corpus.tree), len(corpus.vocabulary)), np.nan)
    p[node] = rows
    if not np.allclose(p[node], rows, rtol=0, atol=1e-3):
        raise InputError(
            f"{who}.predict gave two answers after the same words; does it look ahead?"
        )
    if hasattr(model, "next_words"):
        first = model.next_words("")
        first = first.to_frame().T if isinstance(first, pd.Series) else [first]
        p[:1] = _checked(first, 1, corpus.vocabulary, f"{who}.next_words", more_words)
    return p


def _checked(
    given: Any, count: int, vocabulary: tuple[str, ...], who: str, more_words: bool
) -> Array:
    if isinstance(given, pd.DataFrame):
        unknown = given.columns.difference(vocabulary, sort=False)
        if len(unknown) and not more_words:
            raise InputError(f"{who} has columns that are no words: {some(unknown)}")
        given = given.reindex(columns=list(vocabulary), fill_value=0)
    rows = np.asarray(given, dtype=float)
    check_probabilities(rows, (count, len(vocabulary)), who)
    return rows
