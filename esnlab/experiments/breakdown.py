"""From a score for each forecast, the finer tables of a comparison."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from esnlab.base.arrays import Array
from esnlab.experiments.task import Task
from esnlab.scoring.metrics import Metric

Scores = Mapping[tuple[str, str], Mapping[str, Array]]  # By model and test, and then by metric.


def at_new_words(task: Task, scores: Scores) -> list[pd.DataFrame]:
    """By type, the means at the forecasts of withheld words, and at the forecasts after them."""
    tables = []
    for (model, name), found in scores.items():
        test = task.tests[name]
        for place, here in {"at": test.new_words, "after": np.roll(test.new_words, 1)}.items():
            if here.any():
                table = pd.DataFrame({metric: own[here] for metric, own in found.items()})
                means = table.groupby(test.types[test.item[here]], sort=False).mean()
                keys = {"model": model, "test": name, "type": means.index, "place": place}
                tables.append(means.assign(**keys)[[*keys, *found]])
    return tables


def by_item(task: Task, scores: Scores, metrics: Sequence[Metric]) -> pd.DataFrame:
    """Each sentence's mean score, with the ``weight`` that it has in the test's."""
    tables = []
    for (model, name), found in scores.items():
        test = task.tests[name]
        for metric in metrics:
            rivals = [own[metric.name] for (_, other), own in scores.items() if other == name]
            used = ~np.isnan(rivals).any(axis=0) & (test.weights(metric) > 0)[test.point]
            point, item = test.point[used], test.item[used]
            weights = test.weights(metric)[point] / np.bincount(point)[point]
            items, total = np.unique(item), np.bincount(item, weights)
            mean = np.bincount(item, weights * found[metric.name][used])[items] / total[items]
            keys = {"model": model, "test": name, "type": test.types[items], "item": items}
            numbers = {"metric": metric.name, "weight": total[items], "score": mean}
            tables.append(pd.DataFrame(keys | numbers))
    return pd.concat(tables, ignore_index=True)
