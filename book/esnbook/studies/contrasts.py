"""The rank of a withheld word, and models that know nothing of roles to try the measures on."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from esnlab import Corpus, Metric, frank2008
from esnlab.base.arrays import Array, normalised
from esnlab.base.model import Model
from esnlab.base.prefixes import PrefixTree


def outranks(p: Array, q: Array, withheld: Array) -> Array:
    """How often a withheld word gets more than an ungrammatical one. A tie counts half."""
    pairs = withheld[:, :, None] & (q == 0)[:, None, :]
    wins = (1 + np.sign(p[:, :, None] - p[:, None, :])) / 2
    count = pairs.sum(axis=(1, 2))
    return (wins * pairs).sum(axis=(1, 2)) / np.where(count > 0, count, np.nan)


RANK = Metric("rank", outranks, needs=("truth", "withheld"), range=(0, 1))


@dataclass
class AnyNoun:
    """Expects a noun, whatever it has read: the score of knowing nothing about context."""

    def next_words(self, prefix: Any) -> pd.Series:
        nouns = frank2008.true_grammar().category("N")
        return pd.Series(1 / len(nouns), nouns)

    def predict(self, sentences: Corpus) -> pd.DataFrame:
        row = self.next_words("")
        return pd.DataFrame(np.tile(row, (len(sentences.ids), 1)), columns=row.index)


@dataclass
class Neighbours(Model):
    """Expects the words that stood on either side of the last one. It knows no order or role."""

    def _fit(self, corpus: Corpus, seed: int) -> None:
        pairs = np.zeros((len(corpus.vocabulary),) * 2)
        np.add.at(pairs, (corpus.stream[:-1], corpus.stream[1:]), 1)
        self.weights = {"beside": normalised(pairs + pairs.T)}

    def predict_prefixes(self, tree: PrefixTree) -> Array:
        return self.weights["beside"][tree.word]
