"""Can a reservoir fill gaps as the ideal learner does, if rare words borrow from common ones?"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from esnbook.studies.gap_languages import SHARES, frames
from esnbook.studies.gaps import REPETITIONS, at_gaps, training_set, tuned
from esnbook.studies.stored import Study, Tables, product
from esnlab import ESN, LeastSquares, Readout
from esnlab.base.arrays import Array

FLOOR = 0.01  # No place is quite impossible, or one stray use would rule a lender out.


@dataclass
class Borrowing:
    """Each word borrows the forecasts of the common words that would best explain its own uses.

    A word that was met ``common`` times or more is a lender. Bayes' rule weighs the lenders by how
    much they were expected where the word came, and by how many other words borrow from them.
    Nothing here knows of nouns or roles.
    """

    base: Readout
    common: int = 20

    def fit(self, states: Array, next_words: Array, vocabulary_size: int) -> dict[str, Array]:
        weights = self.base.fit(states, next_words, vocabulary_size)
        counts = np.bincount(next_words, minlength=vocabulary_size)
        lenders = np.flatnonzero(counts >= min(self.common, counts.max()))
        p = self.base.predict(weights, states)[:, lenders]
        usual = p.mean(axis=0)
        evidence = np.zeros((vocabulary_size, len(lenders)))
        np.add.at(evidence, next_words, np.log(p / usual + FLOOR))
        popularity = np.ones(len(lenders))
        for _ in range(20):  # Each of these two depends on the other, so they settle in turns.
            borrowed = softmax(evidence + np.log(popularity), axis=1)
            popularity = borrowed.sum(axis=0) + 1e-12
        # A word borrows where it is expected, but keeps its own frequency.
        loans = borrowed.T / usual[:, None] * counts / counts.sum()
        return weights | {"lenders": lenders, "borrowed": borrowed, "loans": loans}

    def predict(self, weights: Mapping[str, Array], states: Array) -> Array:
        return self.base.predict(weights, states)[:, weights["lenders"]] @ weights["loans"]


# The best of five variants on the other two languages, in trials whose seeds no study uses.
BORROWER, HELD_OUT = ESN(readout=Borrowing(LeastSquares(ridge=0.01))), "verb first"


def borrowing(share: int, repetition: int) -> Tables:
    data, seed = training_set(HELD_OUT, share, repetition)
    rows = at_gaps(tuned(BORROWER, data, seed), data)
    return {"gaps-borrowing": rows.assign(share=share, repetition=repetition)}


STUDIES = {
    "gaps-borrowing": Study(
        borrowing,
        product(repetition=range(REPETITIONS), share=SHARES),
        {"share": 50, "repetition": 0},
        {HELD_OUT: frames(HELD_OUT)},
        {"borrowing": BORROWER},
    ),
}
