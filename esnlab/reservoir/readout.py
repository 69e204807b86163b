"""Readouts: the trained part of an echo state network, from states to next words."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from esnlab.base.arrays import Array, normalised
from esnlab.checks import check_scale


class Readout(Protocol):
    """Two methods that make a readout, to be given as ``ESN(readout=...)``."""

    def fit(self, states: Array, next_words: Array, vocabulary_size: int) -> dict[str, Array]:
        """Weights by name, from a row of ``states`` and a word id for each training word."""

    def predict(self, weights: Mapping[str, Array], states: Array) -> Array:
        """A row of probabilities for each row of ``states``."""


@dataclass
class LeastSquares:
    """The readout of Frank and Čerňanský (2008), "Training" and "Output".

    ``ridge`` adds that many times the sum of the squared weights to the error; the bias is free.
    Singular values under ``cutoff`` × the largest count as 0.

    ``ESN(readout=LeastSquares())`` is the plain route to what ``ESN()`` computes faster.
    """

    ridge: float = 0.0
    cutoff: float | None = None

    def __post_init__(self) -> None:
        check_scale("ridge", self.ridge, below=1e20)  # Beside more, the bias is lost to rounding.
        if self.cutoff is not None:
            check_scale("cutoff", self.cutoff, below=1)

    def fit(self, states: Array, next_words: Array, vocabulary_size: int) -> dict[str, Array]:
        """``W = U pinv(A)``, with a row for each word where the paper has a column."""
        a = np.column_stack([states, np.ones(len(states))])
        u = (next_words[:, None] == np.arange(vocabulary_size)).astype(float)
        w, *_ = np.linalg.lstsq(*self.penalised(a, u), rcond=self.cutoff_for(*a.shape))
        return {"readout": w}

    def predict(self, weights: Mapping[str, Array], states: Array) -> Array:
        """``W_out a(t) + b``, with negative values set to 0 and the rest scaled to sum to 1."""
        w_out, b = weights["readout"][:-1], weights["readout"][-1]
        return normalised(np.maximum(states @ w_out + b, 0))

    def penalised(self, a: Array, u: Array) -> tuple[Array, Array]:
        """Ridge regression is least squares with one more row for each weight, whose aim is 0."""
        if not self.ridge:
            return a, u
        penalty = np.sqrt(self.ridge) * np.eye(a.shape[1])[:-1]
        return np.vstack([a, penalty]), np.vstack([u, np.zeros((len(penalty), u.shape[1]))])

    def cutoff_for(self, rows: int, columns: int) -> float:
        return self.cutoff or max(rows, columns) * float(np.finfo(float).eps)
