"""From the outcomes of trials to a result."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from esnlab.base.arrays import Array
from esnlab.experiments.results import Result, as_scores
from esnlab.experiments.runner import Outcome
from esnlab.experiments.task import Task
from esnlab.scoring.metrics import Metric


def collect(
    task: Task,
    outcomes: Sequence[tuple[int, Outcome]],
    metrics: Sequence[Metric],
    novel: Mapping[str, Array],
) -> Result:
    """Put the outcomes of numbered repetitions into tables. ``novel`` marks each test's points."""
    means, counts, words, seconds = [], [], [], []
    models: dict[str, list[Any]] = {}
    for n in sorted({n for n, _ in outcomes}):
        own = [outcome for number, outcome in outcomes if number == n]
        trained = [(label, outcome) for outcome in own for label in outcome.seconds]
        for name, test in task.tests.items():
            points = test.points.assign(repetition=n)
            scored = points["position"] >= test.first_position(*metrics)
            for label, outcome in trained:
                tallies = outcome.tallies[label, name]
                table = points.assign(**{m: tally.means for m, tally in tallies.items()})
                means.append(_labelled(table[scored], label))
                if outcome.words:
                    table = _labelled(outcome.words[label, name], label)
                    table.insert(table.columns.get_loc("next") + 1, "repetition", n)
                    words.append(table)
            # All models are scored on the same words.
            counts.append(points.assign(**{m: tally.words for m, tally in tallies.items()})[scored])
        for label, outcome in trained:
            seconds.append((label, n, outcome.seconds[label]))
            if outcome.models:
                models.setdefault(label, []).append(outcome.models[label])
    details = {
        "metrics": pd.concat(means, ignore_index=True),
        "counts": pd.concat(counts, ignore_index=True),
        "seconds": pd.DataFrame(seconds, columns=["model", "repetition", "seconds"]),
    }
    if words:
        details["words"] = pd.concat(words, ignore_index=True)
    scores = as_scores(details["metrics"], metrics[0])
    points = point_table(task, novel, *metrics)
    return Result(scores, points, {}, [], details, tuple(metrics), models)


def point_table(task: Task, novel: Mapping[str, Array], *metrics: Metric) -> pd.DataFrame:
    tables = []
    for name, test in task.tests.items():
        table = test.points.assign(word=test.examples, novel=novel[name])
        if test.is_text:
            table["words"] = np.bincount(test.point, test.corpus.known).astype(int)
        tables.append(table[table["position"] >= test.first_position(*metrics)])
    return pd.concat(tables, ignore_index=True)


def _labelled(table: pd.DataFrame, model: str) -> pd.DataFrame:
    return table.assign(model=model)[["model", *table.columns]]
