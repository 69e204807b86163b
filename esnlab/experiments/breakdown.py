"""From a score for each forecast, the finer tables of a comparison."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from esnlab.experiments.runner import Scores
from esnlab.experiments.task import Task
from esnlab.scoring.metrics import Metric


class Breakdown:
    """Scores by sentence and at withheld words, gathered one repetition at a time."""

    def __init__(self, task: Task, metrics: Sequence[Metric]) -> None:
        self.tests, self.metrics = task.tests, metrics
        # By model, test and metric: each sentence's total score, and its number of words.
        self.sums: dict[tuple[str, str, str], Any] = defaultdict(int)
        self.at_new_words: dict[int, list[tuple[pd.DataFrame, pd.DataFrame]]] = {}

    def add(self, repetition: int, scores: Scores) -> None:
        self.at_new_words[repetition] = rows = []
        for (model, name), found in scores.items():
            test = self.tests[name]
            for metric in self.metrics:
                own = found[metric.name]
                used = ~np.isnan(own) & (test.position >= test.first_position(metric))
                sums = np.bincount(test.item, np.where(used, own, 0)), np.bincount(test.item, used)
                self.sums[model, name, metric.name] += np.array(sums)
            for place, here in {"at": test.new_words, "after": np.roll(test.new_words, 1)}.items():
                if here.any():
                    keys = {"model": model, "test": name, "type": test.types[test.item[here]]}
                    table = pd.DataFrame(keys | {m: own[here] for m, own in found.items()})
                    table = table.assign(place=place, repetition=repetition)
                    types = table.groupby([*keys, "place", "repetition"], sort=False)
                    rows.append((types.mean(), types.count()))

    def tables(self) -> dict[str, pd.DataFrame]:
        items = []
        for (model, name, metric), (total, words) in self.sums.items():
            item = np.flatnonzero(words)
            keys = {
                "model": model,
                "test": name,
                "type": self.tests[name].types[item],
                "item": item,
            }
            weight, score = words[item] / len(self.at_new_words), total[item] / words[item]
            items.append(pd.DataFrame(keys).assign(metric=metric, weight=weight, score=score))
        tables = {"item_scores": pd.concat(items, ignore_index=True)}
        if rows := [row for n in sorted(self.at_new_words) for row in self.at_new_words[n]]:
            means, counts = (pd.concat(part).reset_index() for part in zip(*rows))
            tables["new_word_scores"] = means
            tables["new_word_counts"] = counts.drop(columns="model").drop_duplicates()
        return tables
