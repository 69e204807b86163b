"""The word-by-word training loops, compiled by numba. Import this only when it is needed."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

from esnlab.base.arrays import Array

_Function = TypeVar("_Function", bound=Callable[..., Any])


def _compiled(function: _Function) -> _Function:
    # Sums may be reordered, which lets them use vector instructions. Without the GIL, a worker
    # notices in the middle of a long loop that it should stop.
    options = {"fastmath": {"reassoc", "contract"}, "nogil": True}
    try:
        return cast(_Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # No folder for the cache can be written, so compile in every run.
        return cast(_Function, numba.njit(**options)(function))


@_compiled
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


@_compiled
def _layer(weights: Array, bias: Array, x: Array, out: Array) -> None:
    for i in range(len(out)):
        total = bias[i]
        for j in range(len(x)):
            total += weights[i, j] * x[j]
        out[i] = total


@_compiled
def _descend(weights: Array, bias: Array, x: Array, delta: Array, rate: float) -> None:
    for i in range(len(delta)):
        step = rate * delta[i]
        bias[i] -= step
        for j in range(len(x)):
            weights[i, j] -= step * x[j]


@_compiled
def _descend_and_apply(
    weights: Array, bias: Array, x: Array, delta: Array, rate: float, then: Array, out: Array
) -> None:
    """``_descend``, and ``_layer`` on the next input, in one pass over the weights."""
    for i in range(len(delta)):
        step = rate * delta[i]
        bias[i] -= step
        total = bias[i]
        for j in range(len(x)):
            weight = weights[i, j] - step * x[j]
            weights[i, j] = weight
            total += weight * then[j]
        out[i] = total


@_compiled
def _output_error(weights: Array, bias: Array, x: Array, target: int, error: Array) -> None:
    """The gradient of cross-entropy at a softmax layer: its output minus the target."""
    _layer(weights, bias, x, error)
    top, total = error.max(), 0.0
    for i in range(len(error)):
        error[i] = np.exp(error[i] - top)
        total += error[i]
    for i in range(len(error)):
        error[i] /= total
    error[target] -= 1


@_compiled
def _hidden_error(weights: Array, above: Array, hidden: Array, delta: Array) -> None:
    """Pass an error back through ``weights`` into logistic units."""
    delta[:] = 0
    for i in range(len(above)):
        for j in range(len(hidden)):
            delta[j] += weights[i, j] * above[i]
    for j in range(len(hidden)):
        delta[j] *= hidden[j] * (1 - hidden[j])


@_compiled
def train_mlp(states: Array, targets: Array, layers: tuple[Array, ...], rate: float) -> None:
    """One step of backpropagation for each state. Without hidden units the output reads it."""
    w_hid, b_hid, w_out, b_out = layers
    hidden, delta, error = np.empty(len(b_hid)), np.empty(len(b_hid)), np.empty(len(b_out))
    _layer(w_hid, b_hid, states[0], hidden)
    for t in range(len(targets)):
        if not len(hidden):
            _output_error(w_out, b_out, states[t], targets[t], error)
            _descend(w_out, b_out, states[t], error, rate)
            continue
        for i in range(len(hidden)):
            hidden[i] = 1 / (1 + np.exp(-hidden[i]))
        _output_error(w_out, b_out, hidden, targets[t], error)
        _hidden_error(w_out, error, hidden, delta)
        _descend(w_out, b_out, hidden, error, rate)
        following = states[min(t + 1, len(targets) - 1)]
        _descend_and_apply(w_hid, b_hid, states[t], delta, rate, following, hidden)


@_compiled
def train_srn(stream: Array, layers: tuple[Array, ...], rates: Array, depth: int) -> None:
    """One step for each word, with the error passed back ``depth`` words into its sentence."""
    inputs, recurrent, bias, w_out, b_out = layers
    # Row n % (depth + 1) of the states belongs to the n-th word of the sentence.
    states, deltas = np.full((depth + 1, len(bias)), 0.5), np.empty((depth, len(bias)))
    error, n, ring = np.empty(len(b_out)), 0, depth + 1
    for t in range(len(stream)):
        if stream[t] == 0:
            states[0], n = 0.5, 0
            continue
        n += 1
        hidden = states[n % ring]
        _layer(recurrent, bias, states[(n - 1) % ring], hidden)
        for i in range(len(hidden)):
            hidden[i] = 1 / (1 + np.exp(-hidden[i] - inputs[stream[t], i]))
        _output_error(w_out, b_out, hidden, stream[t + 1], error)
        _hidden_error(w_out, error, hidden, deltas[0])
        for back in range(1, min(depth, n)):
            _hidden_error(recurrent, deltas[back - 1], states[(n - back) % ring], deltas[back])
        _descend(w_out, b_out, hidden, error, rates[t])
        for back in range(min(depth, n)):
            _descend(recurrent, bias, states[(n - back - 1) % ring], deltas[back], rates[t])
            for i in range(len(hidden)):
                inputs[stream[t - back], i] -= rates[t] * deltas[back, i]
