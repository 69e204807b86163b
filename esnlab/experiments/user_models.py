"""Question any model, with checks on those that are not this library's."""

import inspect
from typing import Any

import numpy as np
import pandas as pd

from esnlab.base.arrays import Array, normalised
from esnlab.base.corpus import Corpus
from esnlab.base.model import Model, check_probabilities
from esnlab.base.predictor import PrefixPredictor
from esnlab.checks import InputError, some
from esnlab.experiments.testset import TestSet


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


def forecasts(model: Any, test: TestSet) -> Array:
    """A model's probabilities after each distinct prefix; NaN if it has none for first words."""
    corpus, node = test.corpus, test.corpus.tree.node
    if is_ours(model, corpus.vocabulary) and model.vocabulary:
        return model.predict_prefixes(corpus.tree)
    who = type(model).__name__
    try:
        given = model.predict(corpus)
    except InputError as error:
        raise InputError(f"{who}.predict: {error}") from None
    rows = _checked(given, len(node), corpus.vocabulary, f"{who}.predict")
    p = np.full((len(corpus.tree), len(corpus.vocabulary)), np.nan)
    p[node] = rows
    if not np.allclose(p[node], rows, rtol=0, atol=1e-3):
        raise InputError(
            f"{who}.predict gave two answers after the same words; does it look ahead?"
        )
    if hasattr(model, "next_words"):
        first = model.next_words("")
        first = first.to_frame().T if isinstance(first, pd.Series) else [first]
        p[:1] = _checked(first, 1, corpus.vocabulary, f"{who}.next_words")
    return normalised(p)


def _checked(given: Any, count: int, vocabulary: tuple[str, ...], who: str) -> Array:
    if isinstance(given, pd.DataFrame):
        if unknown := [word for word in given.columns if word not in vocabulary]:
            raise InputError(f"{who} has columns that are no words: {some(unknown)}")
        given = given.reindex(columns=list(vocabulary), fill_value=0)
    rows = np.asarray(given, dtype=float)
    check_probabilities(rows, (count, len(vocabulary)), who)
    return rows
