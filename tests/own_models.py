"""Models as a user writes them. Earlier releases swept these into ``tests/data/*/own-sweep``."""

from dataclasses import dataclass

import numpy as np

from esnlab import ESN

POWER = 1


@dataclass
class NamedESN(ESN):
    name: str = "mine"


@dataclass
class WordCounts:
    extra: float = 1.0

    def fit(self, sentences, seed):
        words = [word for sentence in sentences for word in (*sentence, "[end]")]
        counts = [words.count(word) ** POWER + self.extra for word in sentences.vocabulary]
        self.shares = np.array(counts) / sum(counts)
        return self

    def predict(self, sentences):
        return np.tile(self.shares, (sum(map(len, sentences)), 1))


def own_sweep(esnlab, folder):
    task = esnlab.Task.read(language="elman1991", sentences=100)
    models = {"network": NamedESN(ridge=0.1), "counts": WordCounts()}
    return esnlab.sweep(task, models, {"units": [5, 8], "extra": [1]}, folder, repetitions=1)
