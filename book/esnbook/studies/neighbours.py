"""A model that knows nothing of roles, which shows how much a measure really demands."""

from dataclasses import dataclass

import numpy as np

from esnlab import Corpus
from esnlab.base.arrays import Array, normalised
from esnlab.base.model import Model
from esnlab.base.prefixes import PrefixTree


@dataclass
class Neighbours(Model):
    """Expects the words that stood on either side of the last one. It knows no order or role."""

    def _fit(self, corpus: Corpus, seed: int) -> None:
        pairs = np.zeros((len(corpus.vocabulary),) * 2)
        np.add.at(pairs, (corpus.stream[:-1], corpus.stream[1:]), 1)
        self.weights = {"beside": normalised(pairs + pairs.T)}

    def predict_prefixes(self, tree: PrefixTree) -> Array:
        return self.weights["beside"][tree.word]
