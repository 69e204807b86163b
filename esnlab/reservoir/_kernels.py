"""The word-by-word training loops, compiled by numba. Import this only when it is needed."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

from esnlab.base.arrays import Array

_Function = TypeVar("_Function", bound=Callable[..., Any])


def compiled(function: _Function) -> _Function:
    # Sums may be reordered, which lets them use vector instructions. Without the GIL, a worker
    # notices in the middle of a long loop that it should stop.
    options = {"fastmath": {"reassoc", "contract"}, "nogil": True}
    try:
        return cast(_Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # No folder for the cache can be written, so compile in every run.
        return cast(_Function, numba.njit(**options)(function))


@compiled
def sum_of_lags(tables: Array, words: Array, states: Array) -> None:
    """``states[t]`` = the sum of ``tables[lag, word]`` over the words that lead up to it.

    ``words`` begins with as many earlier words as there are lags after the first.
    """
    lags, _, units = tables.shape
    states[:] = 0
    for lag in range(0, lags, 8):  # Eight tables at a time stay in the processor's cache.
        table = tables[lag:]
        for t in range(len(states)):
            state, at = states[t], t + lags - 1 - lag
            a, b = table[0, words[at]], table[1, words[at - 1]]
            c, d = table[2, words[at - 2]], table[3, words[at - 3]]
            e, f = table[4, words[at - 4]], table[5, words[at - 5]]
            g, h = table[6, words[at - 6]], table[7, words[at - 7]]
            for i in range(units):
                state[i] += a[i] + b[i] + c[i] + d[i] + e[i] + f[i] + g[i] + h[i]


@compiled
def layer(weights: Array, bias: Array, x: Array, out: Array) -> None:
    for i in range(len(out)):
        total = bias[i]
        for j in range(len(x)):
            total += weights[i, j] * x[j]
        out[i] = total


@compiled
def descend(weights: Array, bias: Array, x: Array, delta: Array, rate: float) -> None:
    for i in range(len(delta)):
        step = rate * delta[i]
        bias[i] -= step
        for j in range(len(x)):
            weights[i, j] -= step * x[j]


@compiled
def _descend_and_apply(
    weights: Array, bias: Array, x: Array, delta: Array, rate: float, then: Array, out: Array
) -> None:
    """``descend``, and ``layer`` on the next input, in one pass over the weights."""
    for i in range(len(delta)):
        step = rate * delta[i]
        bias[i] -= step
        total = bias[i]
        for j in range(len(x)):
            weight = weights[i, j] - step * x[j]
            weights[i, j] = weight
            total += weight * then[j]
        out[i] = total


@compiled
def output_error(weights: Array, bias: Array, x: Array, target: int, error: Array) -> None:
    """The gradient of cross-entropy at a softmax layer: its output minus the target."""
    layer(weights, bias, x, error)
    top, total = error.max(), 0.0
    for i in range(len(error)):
        error[i] = np.exp(error[i] - top)
        total += error[i]
    for i in range(len(error)):
        error[i] /= total
    error[target] -= 1


@compiled
def hidden_error(weights: Array, above: Array, hidden: Array, delta: Array) -> None:
    """Pass an error back through ``weights`` into logistic units."""
    delta[:] = 0
    for i in range(len(above)):
        for j in range(len(hidden)):
            delta[j] += weights[i, j] * above[i]
    for j in range(len(hidden)):
        delta[j] *= hidden[j] * (1 - hidden[j])


@compiled
def train_mlp(states: Array, targets: Array, layers: tuple[Array, ...], rate: float) -> None:
    """One step of backpropagation for each state. Without hidden units the output reads it."""
    w_hid, b_hid, w_out, b_out = layers
    hidden, delta, error = np.empty(len(b_hid)), np.empty(len(b_hid)), np.empty(len(b_out))
    layer(w_hid, b_hid, states[0], hidden)
    for t in range(len(targets)):
        if not len(hidden):
            output_error(w_out, b_out, states[t], targets[t], error)
            descend(w_out, b_out, states[t], error, rate)
            continue
        for i in range(len(hidden)):
            hidden[i] = 1 / (1 + np.exp(-hidden[i]))
        output_error(w_out, b_out, hidden, targets[t], error)
        hidden_error(w_out, error, hidden, delta)
        descend(w_out, b_out, hidden, error, rate)
        following = states[min(t + 1, len(targets) - 1)]
        _descend_and_apply(w_hid, b_hid, states[t], delta, rate, following, hidden)
