"""Baselines that do not generalize: Markov models, and a uniform guess."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, ClassVar, Self

import numpy as np

from esnlab.base.arrays import Array, normalised
from esnlab.base.corpus import Corpus
from esnlab.base.model import Model
from esnlab.base.prefixes import PrefixTree
from esnlab.checks import check_count, check_scale
from esnlab.scoring.metrics import Metric


@dataclass
class Markov(Model):
    """Predict from the last ``order`` words (Frank and Čerňanský 2008, Equation 1).

    ``P(i | context) = (N(context, i) + smoothing) / (N(context) + smoothing × vocabulary size)``

    A prefix shorter than ``order`` is used whole. ``smoothing=1`` is Laplace smoothing; without
    any, a context that was never seen gives all zeros.

    >>> Markov(order=1).fit(["a b", "a c", "a b"]).next_words("a").round(2).to_dict()
    {'[end]': 0.0, 'a': 0.0, 'b': 0.67, 'c': 0.33}
    """

    order: int = 1
    smoothing: float = 0.0

    def __post_init__(self) -> None:
        check_count("order", self.order, minimum=0)
        check_scale("smoothing", self.smoothing, below=1e100)

    def _fit(self, corpus: Corpus, seed: int) -> None:
        self.weights = {"stream": corpus.stream}

    def predict_prefixes(self, tree: PrefixTree) -> Array:
        return deque(islice(self.by_order(tree), self.order + 1), maxlen=1)[0]

    def by_order(self, tree: PrefixTree, stop_early: bool = False) -> Iterator[Array]:
        """The predictions of orders 0, 1, 2 and so on, for as long as they can differ.

        With ``stop_early``, stop once each context has one outcome: longer ones can only lose it.
        """
        stream, size = self.weights["stream"], len(self.vocabulary)
        unigram = np.bincount(stream, minlength=size) + self.smoothing
        rows = np.tile(unigram / unigram.sum(), (len(tree), 1))
        yield rows
        # Each context gets a number. `at` holds the places in the stream that follow one.
        context = np.zeros(len(tree), dtype=np.intp)
        at, found = np.arange(len(stream)), np.zeros(len(stream), dtype=np.intp)
        for level in tree.levels:
            long_enough = slice(level.start, None)
            longer = context[tree.parent[long_enough]] * size + tree.word[long_enough]
            wanted, context[long_enough] = np.unique(longer, return_inverse=True)
            met = found * size + stream[at]
            hit = np.isin(met, wanted) & (at + 1 < len(stream))
            at, found = at[hit] + 1, np.searchsorted(wanted, met[hit])
            counts = np.bincount(found * size + stream[at], minlength=len(wanted) * size)
            table = normalised(counts.reshape(-1, size) + self.smoothing)
            rows = np.vstack([rows[: level.start], table[context[long_enough]]])
            yield rows
            settled = stop_early and not self.smoothing and np.isin(table, (0, 1)).all()
            if settled or not len(at):
                return


@dataclass
class BestMarkov:
    """At each point of a test, the Markov model of the order that scores best there.

    That choice takes the right answers, so this is a baseline for tests and can't ``predict``.
    """

    smoothing: float = 0.0

    IS_BASELINE: ClassVar[bool] = True

    def fit(self, sentences: Corpus, seed: int = 0) -> Self:
        self.markov = Markov(smoothing=self.smoothing).fit(sentences)
        return self

    def scores_on(self, test: Any, metric: Metric) -> Array:
        """Each forecast's score, on a ``TestSet``."""
        return self.best_orders(test, metric)[0]

    def best_orders(self, test: Any, metric: Metric) -> tuple[Array, Array]:
        """Each forecast's score under the best order at its point, and those orders."""
        by_order = self.markov.by_order(test.corpus.tree, stop_early=True)
        best, orders = test.score(next(by_order), metric), np.zeros(len(test.points), dtype=int)
        for order, p in enumerate(by_order, 1):
            rival = test.score(p, metric)
            better = metric.sign * test.means(rival) > metric.sign * test.means(best) + 1e-12
            best, orders[better] = np.where(better[test.point], rival, best), order
        return best, orders


@dataclass
class Uniform(Model):
    """Find all words equally likely: the score of knowing nothing."""

    IS_BASELINE: ClassVar[bool] = True

    def _fit(self, corpus: Corpus, seed: int) -> None:
        self.weights = {}

    def predict_prefixes(self, tree: PrefixTree) -> Array:
        return np.full((len(tree), len(self.vocabulary)), 1 / len(self.vocabulary))

    def _next_probabilities(self, corpus: Corpus) -> Array:
        return np.full(len(corpus.stream), 1 / len(self.vocabulary))
