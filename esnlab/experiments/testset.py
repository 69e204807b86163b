"""Test sentences, with what the metrics need to know about them."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from esnlab.base.arrays import Array
from esnlab.base.corpus import Corpus, Sentences
from esnlab.base.predictor import forecast_places
from esnlab.checks import InputError, as_list, check_limit
from esnlab.files.text import FilePath
from esnlab.grammar.memoriser import Memoriser
from esnlab.grammar.pcfg import Grammar, first_fault
from esnlab.grammar.perfect_learner import PerfectLearner
from esnlab.grammar.sentences import read_tests
from esnlab.scoring.metrics import Metric, grammatical_mass

POINT = ["test", "type", "position"]
Typed = list[list[tuple[str, int]]]


class Tally(NamedTuple):
    """For each point of a test: the mean score, or NaN, and the number of words in that mean."""

    means: Array
    words: Array


class TestSet:
    """One test: a ``corpus`` of sentences, and the ``types`` that they belong to.

    A model makes a forecast before each word and each ``[end]``. Its *position* is the number of
    words read by then, and a *point* is a position in a type. A text also has its words as
    ``written``, before the unknown ones became one, and its tokens as ``typed``, each with its
    number of words.
    """

    __test__ = False  # Tells pytest that this is none of its tests.

    def __init__(
        self,
        name: str,
        corpus: Corpus,
        types: Sequence[str],
        grammar: Grammar | None = None,
        training: Grammar | None = None,
        written: Corpus | None = None,
        typed: Typed | None = None,
    ) -> None:
        self.name, self.corpus, self.types = name, corpus, np.asarray(types)
        self.grammar, self.training = grammar, training
        self.written, self.typed = corpus if written is None else written, typed
        self.item, self.position, self.node = forecast_places(corpus)
        codes, labels = pd.factorize(self.types)
        key = codes[self.item] * (corpus.lengths.max() + 1) + self.position
        _, first, self.point = np.unique(key, return_index=True, return_inverse=True)
        code, position = codes[self.item[first]], self.position[first]
        self.points = pd.DataFrame({"test": name, "type": labels[code], "position": position})
        examples = _examples(corpus, codes)
        self.examples = [examples[c][p] for c, p in zip(code, position)]

    @classmethod
    def read(
        cls,
        name: str,
        source: FilePath | Sentences,
        grammar: Grammar,
        training: Grammar | None = None,
    ) -> "TestSet":
        corpus, types, places = read_tests(source, grammar)
        check_limit("predicted probabilities", len(corpus.tree) * len(corpus.vocabulary), name)
        test = cls(name, corpus, types, grammar, training)
        if fault := first_fault(corpus, test.truth, whole=True):
            raise InputError(f"{places[fault[0]]}: {fault[1]}")
        return test

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker gets the sentences alone, and works out the rest once.
        corpus, written = (
            Corpus.from_ids(c.ids, c.lengths, c.vocabulary) for c in (self.corpus, self.written)
        )
        grammars = self.grammar, self.training
        return TestSet, (self.name, corpus, self.types, *grammars, written, self.typed)

    def __repr__(self) -> str:
        return f"<TestSet {self.name!r} of {len(self.corpus):,} sentences>"

    @property
    def is_text(self) -> bool:
        return self.grammar is None

    @cached_property
    def truth(self) -> Array:
        """The true probabilities after each distinct prefix."""
        return self._grammar().predict_prefixes(self.corpus.tree)

    @cached_property
    def withheld(self) -> Array:
        """After each distinct prefix, the words that are true but that training never allows."""
        return (self.truth > 0) & (self._learned == 0) & self._learned.any(axis=1, keepdims=True)

    @cached_property
    def _learned(self) -> Array:
        return PerfectLearner(self._grammar(), self._training()).predict_prefixes(self.corpus.tree)

    @cached_property
    def new_words(self) -> Array:
        """Which forecasts are of a word that training withholds from its role."""
        if self.grammar is None or self.training is None:
            return np.zeros(len(self.node), dtype=bool)
        # The word that opens too deep a clause is withheld too, but no learner reads on from it.
        reads_on = np.roll(self._learned.sum(axis=1)[self.node] > 0, -1) & (self.corpus.stream != 0)
        return self.withheld[self.node, self.corpus.stream] & reads_on

    @cached_property
    def other_gaps(self) -> Array:
        """The forecasts where none of the withheld words is new in sentences of that type."""
        other = np.zeros(len(self.node), dtype=bool)
        for kind in set(self.types[self.item[self.new_words]]):
            here = (self.types == kind)[self.item]
            new = np.unique(self.corpus.stream[here & self.new_words])
            other[here] = self.withheld[:, new].sum(axis=1)[self.node[here]] == 0
        return other

    @cached_property
    def original(self) -> Array:
        """For each forecast, the first sentence that has the same type and words as its own."""
        last_words = self.node[self.corpus.stream == 0]
        alike = pd.Series(range(len(self.corpus))).groupby([self.types, last_words])
        return alike.transform("first").to_numpy()[self.item]

    @cached_property
    def baseline(self) -> Array:
        """After each distinct prefix, the grammatical mass of the non-generalizing network."""
        if self._training().vocabulary != self.corpus.vocabulary:
            raise InputError("that metric needs a training grammar that has all the true words")
        recalled = Memoriser(self._training()).predict_prefixes(self.corpus.tree)
        return grammatical_mass(recalled, self.truth)

    def _grammar(self) -> Grammar:
        if self.grammar is None:
            raise InputError("that metric needs a true grammar; without one, use surprisal")
        return self.grammar

    def _training(self) -> Grammar:
        if self.training is None:
            raise InputError("that metric needs a true grammar and a training grammar")
        return self.training

    def score(self, p: Array, metric: Metric) -> Array:
        """A score for each forecast, from a row of probabilities for each distinct prefix."""
        needs, unanswered = as_list(metric.needs), np.isnan(p[:, 0])
        if unanswered.any():
            p = np.nan_to_num(p)
        # Sentences with one prefix go on differently, so for "next" each needs its own row.
        rows, back = (self.node, slice(None)) if "next" in needs else (slice(None), self.node)
        known = [self.corpus.stream if n == "next" else getattr(self, n)[rows] for n in needs]
        values = np.asarray(metric.function(p := p[rows], *known), dtype=float)
        if values.shape != (len(p),):
            raise InputError(f"the metric {metric.name!r} must give one number for each row of p")
        left_out = ~self.corpus.known & ("next" in needs)
        left_out |= metric.at_gaps and self.other_gaps
        return np.where(unanswered[self.node] | left_out, np.nan, values[back])

    def means(self, scores: Array) -> Array:
        """The mean at each point of a score for each forecast; NaN where there is none."""
        return self.tally(scores).means

    def tally(self, scores: Array, first_position: int = 0) -> Tally:
        used = ~np.isnan(scores) & (self.position >= first_position)
        words = np.bincount(self.point[used], minlength=len(self.points))
        with np.errstate(invalid="ignore"):
            return Tally(np.bincount(self.point, np.where(used, scores, 0)) / words, words)

    def first_position(self, *metrics: Metric) -> int:
        """Where scores start to count. In a text all do, so that their mean gives a perplexity."""
        return 0 if self.is_text else min(metric.first_position for metric in metrics)

    def table(self) -> pd.DataFrame:
        """A row for each forecast: the ``word`` just read, and the ``next`` one."""
        words = np.array(self.corpus.vocabulary, dtype=object)
        return pd.DataFrame(
            {
                "test": self.name,
                "type": self.types.astype(object)[self.item],
                "item": self.item,
                "position": self.position,
                "word": np.where(self.position > 0, words[self.corpus.tree.word[self.node]], ""),
                "next": words[self.corpus.stream],
            }
        )


def _examples(corpus: Corpus, codes: Array) -> dict[int, tuple[str, ...]]:
    """For each type, the words read in one of its longest sentences, from position 0."""
    examples = {}
    for code, lengths in pd.Series(corpus.lengths).groupby(codes):
        longest = lengths.index[lengths == lengths.max()]
        # One from the middle has more varied words than the first.
        examples[code] = ("", *next(iter(corpus[longest[int(len(longest) * 0.618)]])))
    return examples
