"""From a score for each forecast, the finer tables of a comparison."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from esnlab.base.arrays import Array
from esnlab.experiments.runner import Scores
from esnlab.experiments.task import Task
from esnlab.experiments.testset import TestSet
from esnlab.scoring.metrics import Metric


class Breakdown:
    """Scores by sentence and at withheld words, gathered one repetition at a time."""

    def __init__(self, task: Task, metrics: Sequence[Metric]) -> None:
        self.tests, self.metrics = task.tests, metrics
        # By model, test, metric and place: each distinct sentence's total score and its words.
        self.sums: dict[tuple[str, ...], Any] = defaultdict(int)
        self.at_new_words: dict[int, list[tuple[pd.DataFrame, pd.DataFrame]]] = {}

    def add(self, repetition: int, scores: Scores) -> None:
        self.at_new_words[repetition] = rows = []
        for (model, name), found in scores.items():
            test = self.tests[name]
            places = {"at": test.new_words, "after": np.roll(test.new_words, 1)}
            found = {m.name: _where_defined(found[m.name], test, m) for m in self.metrics}
            for metric in self.metrics:
                own, scored = found[metric.name], test.position >= test.first_position(metric)
                for place, here in {"": scored, **places}.items():
                    used = here & ~np.isnan(own)
                    sums = [np.bincount(test.original, x) for x in (np.where(used, own, 0), used)]
                    self.sums[model, name, metric.name, place] += np.array(sums)
            for place, here in places.items():
                if here.any():
                    keys = {"model": model, "test": name, "type": test.types[test.item[here]]}
                    table = pd.DataFrame(keys | {m: own[here] for m, own in found.items()})
                    table = table.assign(place=place, repetition=repetition)
                    types = table.groupby([*keys, "place", "repetition"], sort=False)
                    rows.append((types.mean(), types.count()))

    def tables(self) -> dict[str, pd.DataFrame]:
        items = []
        for (model, name, metric, place), (total, words) in self.sums.items():
            item = np.flatnonzero(words)
            keys = {"model": model, "test": name, "type": self.tests[name].types[item]}
            weight, score = words[item] / len(self.at_new_words), total[item] / words[item]
            numbers = {"item": item, "metric": metric, "weight": weight, "score": score}
            items.append(pd.DataFrame(keys | numbers).assign(place=place))
        table = pd.concat(items, ignore_index=True)
        tables = {"item_scores": table.query("place == ''").drop(columns="place")}
        if rows := [row for n in sorted(self.at_new_words) for row in self.at_new_words[n]]:
            means, counts = (pd.concat(part).reset_index() for part in zip(*rows))
            tables |= {"new_word_scores": means, "new_word_items": table.query("place != ''")}
            tables["new_word_counts"] = counts.drop(columns="model").drop_duplicates()
        return tables


def _where_defined(scores: Array, test: TestSet, metric: Metric) -> Array:
    """A metric of withheld words that skips first words must skip withheld first words too."""
    if not metric.at_gaps:
        return scores
    return np.where(test.position >= metric.first_position, scores, np.nan)
