"""Score one trained model on one test."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from esnlab.base.arrays import Array
from esnlab.base.predictor import Predictor
from esnlab.checks import InputError, as_list, check_limit
from esnlab.experiments.testset import TestSet
from esnlab.experiments.user_models import forecasts, is_ours
from esnlab.scoring.markov import BestMarkov
from esnlab.scoring.metrics import COSINE, SURPRISAL, Metric, Metrics, choose_metrics


def evaluate(model: Predictor, test: TestSet, metrics: Metrics = "cosine") -> pd.DataFrame:
    """A row for each word of the test, with a column for each metric.

    ``word`` has just been read, and ``next`` is predicted. Position 0 is before the first word.

    >>> from esnlab import Markov, frank2008
    >>> bigram = Markov(1).fit(frank2008.training_grammar().sample(500))
    >>> words = evaluate(bigram, frank2008.tests()["systematicity"], ["cosine", "surprisal"])
    >>> list(words.columns)
    ['test', 'type', 'item', 'position', 'word', 'next', 'cosine', 'surprisal']
    """
    return test.table().assign(**scores(model, test, choose_metrics(metrics)))


def scores(model: Any, test: TestSet, metrics: Sequence[Metric]) -> dict[str, Array]:
    """By metric, a score for each forecast."""
    if isinstance(model, BestMarkov):
        return {metric.name: best_order(model, test, metric)[0] for metric in metrics}
    if list(metrics) == [SURPRISAL] and is_ours(model, test):  # This needs no table of forecasts.
        return {SURPRISAL.name: model.surprisal(test.corpus).to_numpy()}
    p = forecasts(model, test)
    return {metric.name: score(p, test, metric) for metric in metrics}


def score(p: Array, test: TestSet, metric: Metric) -> Array:
    """Apply a metric to ``p``, which has a row of probabilities for each distinct prefix."""
    needs, unanswered = as_list(metric.needs), np.isnan(p[:, 0])
    if unanswered.any():
        p = np.nan_to_num(p)
    if "next" in needs:  # Sentences with one prefix go on differently, so each needs its own row.
        check_limit("predicted probabilities", len(test.node) * p.shape[1], test.name)
        known = [test.corpus.stream if n == "next" else getattr(test, n)[test.node] for n in needs]
        values = _call(metric, p[test.node], known)
    else:
        values = _call(metric, p, [getattr(test, need) for need in needs])[test.node]
    return np.where(unanswered[test.node], np.nan, values)


def _call(metric: Metric, p: Array, known: list[Array]) -> Array:
    values = np.asarray(metric.function(p, *known), dtype=float)
    if values.shape != (len(p),):
        raise InputError(f"the metric {metric.name!r} must give one number for each row of p")
    return values


def best_order(model: BestMarkov, test: TestSet, metric: Metric = COSINE) -> tuple[Array, Array]:
    """Each forecast's score under the best Markov order at its point, and those orders."""
    by_order = model.markov.by_order(test.corpus.tree, stop_early=True)
    best, orders = score(next(by_order), test, metric), np.zeros(len(test.points), dtype=int)
    for order, p in enumerate(by_order, 1):
        rival = score(p, test, metric)
        better = metric.sign * test.means(rival) > metric.sign * test.means(best) + 1e-12
        best, orders[better] = np.where(better[test.point], rival, best), order
    return best, orders
