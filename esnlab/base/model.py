"""What all trainable models share."""

import copy
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import fields
from itertools import permutations
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from esnlab.base.arrays import Array
from esnlab.base.corpus import Corpus, Sentences
from esnlab.base.predictor import PrefixPredictor, words_read
from esnlab.base.prefixes import PrefixTree
from esnlab.base.threads import one_thread
from esnlab.checks import InputError, check_count

# How many numbers a model works on at once. Longer input goes through in pieces.
WORKSPACE = 24_000_000


class Model(PrefixPredictor):
    """A dataclass of settings, which ``fit`` gives a ``vocabulary`` and ``weights``."""

    # For each setting that tuning may change, the values to try.
    SEARCH: ClassVar[Mapping[str, Sequence[Any]]] = {}
    # The names of what training may report in ``notes``. Forecasts don't depend on those.
    NOTES: ClassVar[tuple[str, ...]] = ()
    weights: dict[str, Array]
    notes: Mapping[str, Array] = {}

    def __setattr__(self, name: str, value: Any) -> None:
        """A new setting is checked. The weights belong to the old one, so it needs a new fit."""
        settings = getattr(self, "__dataclass_fields__", {})
        is_known = name in settings or name in ("weights", "notes") or hasattr(self, name)
        # A user's subclass may have attributes of its own.
        is_ours = type(self).__module__.startswith("esnlab.")
        if is_ours and not is_known and not name.startswith("_"):
            raise InputError(_no_such_setting(self, name))
        is_set = name in vars(self) and name in settings
        if is_set and value is not vars(self)[name]:
            checked = copy.copy(self)  # A value that is refused leaves this model as it was.
            vars(checked)[name] = value
            if hasattr(checked, "__post_init__"):
                checked.__post_init__()
            value = vars(checked)[name]
            if value != vars(self)[name]:
                vars(self).pop("vocabulary", None)
        super().__setattr__(name, value)

    def fit(self, sentences: Sentences, seed: int = 0) -> Self:
        """Learn from sentences, and return this model. ``seed`` decides its random weights."""
        check_count("seed", seed, minimum=0)
        corpus = Corpus.of(sentences)
        if not len(corpus.ids):
            raise InputError("the training corpus is empty")
        self.require_room(corpus)
        trained = copy.copy(self)  # A fit that fails leaves this model as it was.
        trained.vocabulary = corpus.vocabulary
        with one_thread():
            trained._fit(corpus, seed)
        if not all(np.isfinite(array).all() for array in trained.weights.values()):
            raise InputError(f"training overflowed with the settings of {self!r}")
        vars(self).update(vars(trained))
        return self

    @abstractmethod
    def _fit(self, corpus: Corpus, seed: int) -> None: ...

    def search(self) -> Mapping[str, Sequence[Any]]:
        """What tuning tries for a model of these settings."""
        return self.SEARCH

    def require(self) -> None:
        """Raise an error if this model needs a package that is not installed."""

    def require_room(self, corpus: Corpus) -> None:
        """Raise an error if this corpus is too large for this model."""

    def require_trained(self) -> None:
        if not self.vocabulary:
            raise InputError(f"this {type(self).__name__} is not trained as it is set; call fit")

    def _encode(self, sentences: Sentences) -> Corpus:
        self.require_trained()
        return super()._encode(sentences)


def _no_such_setting(model: Any, name: str) -> str:
    settings = [setting.name for setting in fields(model)]
    fault = f"{type(model).__name__} has no setting {name!r}"
    # The two papers have different names for the same number.
    for own, other in permutations(["reservoir_scale", "spectral_radius"]):
        if name == other and own in settings:
            return f"{fault}. It calls that {own}"
    return f"{fault}. Its settings are {', '.join(settings) or 'none'}"


class Network(Model):
    """A model whose state has ``units`` numbers for each word read."""

    # If not, the forecast of a sentence's first word is counted, and kept in ``weights["first"]``.
    LEARNS_FIRST_WORDS: ClassVar[bool] = True
    units: int

    @abstractmethod
    def _states(self, tree: PrefixTree) -> Array:
        """A row of unit values for each node."""

    @abstractmethod
    def _outputs(self, tree: PrefixTree) -> Array:
        """A row of probabilities for each node."""

    def states(self, sentences: Sentences) -> pd.DataFrame:
        """The value of each unit after each word, indexed by sentence and position."""
        corpus = self._encode(sentences)
        with one_thread():
            return pd.DataFrame(self._states(corpus.tree)[corpus.tree.node], words_read(corpus))

    def predict_prefixes(self, tree: PrefixTree) -> Array:
        with one_thread():
            fits_at_once = len(tree) * self.units <= WORKSPACE
            rows = self._outputs(tree) if fits_at_once else self._outputs_in_pieces(tree)
        if not self.LEARNS_FIRST_WORDS:
            rows[0] = self.weights["first"]
        return rows

    def _outputs_in_pieces(self, tree: PrefixTree) -> Array:
        rows, done = np.zeros((len(tree), len(self.vocabulary))), 0
        corpus = Corpus.from_ids(tree.ids, tree.lengths, self.vocabulary)
        for piece in corpus.pieces(WORKSPACE // self.units):
            outputs = self._outputs(piece.tree)
            rows[0] = outputs[0]
            rows[tree.node[done : done + len(piece.ids)]] = outputs[piece.tree.node]
            done += len(piece.ids)
        return rows


def first_word_shares(corpus: Corpus) -> Array:
    """How often each word begins a sentence. One more sentence is spread over all words."""
    size = len(corpus.vocabulary)
    first_words = corpus.stream[corpus.starts + np.arange(len(corpus))]
    return (np.bincount(first_words, minlength=size) + 1 / size) / (len(corpus) + 1)


def check_probabilities(rows: Array, shape: tuple[int, int], who: str) -> None:
    """Refuse what a user's own code gave, if it can't be scaled to probabilities."""
    if rows.shape != shape:
        raise InputError(f"{who} gave shape {rows.shape}, not {shape}: words read × vocabulary")
    if not (np.isfinite(rows) & (rows >= 0)).all():
        raise InputError(f"{who} gave a probability that is negative or not finite")
