"""The reservoir: Equation 2 of Frank and Čerňanský (2008), and its random weights.

``step`` is the equation. To try another, edit it and take the plain route:

    ESN(readout=LeastSquares()).fit(sentences)

Without that argument, ``ESN`` gets the same forecasts from ``_fast.py``, which ignores your edit.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from esnlab.base.arrays import Array
from esnlab.base.prefixes import PrefixTree
from esnlab.base.seeds import generator

DENSITY = 0.15
REST = 0.5
Activation = Callable[[Array], Array]


def logistic(x: Array) -> Array:
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-x))


def step(
    a: Array, w: Array, word_vectors: Array, leak: float | Array = 1.0, f: Activation = logistic
) -> Array:
    """``a(t) = (1 - leak) a(t-1) + leak f(W a(t-1) + W_in[word])``. Equation 2 has leak 1."""
    return (1 - leak) * a + leak * f(a @ w.T + word_vectors)


def states(
    w: Array,
    w_in: Array,
    tree: PrefixTree,
    leak: float | Array = 1.0,
    activation: Activation = logistic,
    start: Array | None = None,
) -> Array:
    """The state after each prefix. Unless told, a sentence starts from f(0): .5 in the paper."""
    w_in = padded(w_in, len(w))
    a = np.empty((len(tree), len(w)), dtype=w.dtype)
    a[0] = activation(np.zeros(len(w))) if start is None else start
    for level in tree.levels:
        a[level] = step(a[tree.parent[level]], w, w_in[tree.word[level]], leak, activation)
    return a


def padded(w_in: Array, units: int) -> Array:
    """Word vectors that are shorter than the state get zeros at the end."""
    missing = units - w_in.shape[1]
    return np.pad(w_in, [(0, 0), (0, missing)]) if missing else w_in


def recurrent_weights(units: int, seed: int) -> Array:
    """A matrix of 85% zeros and 15% uniform values around 0, with a spectral radius of 1."""
    where, values = _connections(units, seed)
    weights = np.zeros((units, units))
    weights.flat[where] = values
    return weights


@lru_cache(maxsize=16)
def _connections(units: int, seed: int) -> tuple[Array, Array]:
    rng = generator(seed, "recurrent weights")
    while True:
        where = rng.choice(units**2, max(1, round(DENSITY * units**2)), replace=False)
        weights = np.zeros((units, units))
        weights.flat[where] = rng.uniform(-1, 1, len(where))
        # A tiny reservoir may have no loop, and so no radius to divide by.
        if (radius := np.abs(np.linalg.eigvals(weights)).max()) > 1e-6:
            return where, weights.flat[where] / radius
