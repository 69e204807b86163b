"""The SRN's training loop, compiled by numba. Import this only when it is needed."""

import numpy as np

from esnlab.base.arrays import Array
from esnlab.reservoir._kernels import compiled, descend, hidden_error, layer, output_error


@compiled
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
        layer(recurrent, bias, states[(n - 1) % ring], hidden)
        for i in range(len(hidden)):
            hidden[i] = 1 / (1 + np.exp(-hidden[i] - inputs[stream[t], i]))
        output_error(w_out, b_out, hidden, stream[t + 1], error)
        hidden_error(w_out, error, hidden, deltas[0])
        for back in range(1, min(depth, n)):
            hidden_error(recurrent, deltas[back - 1], states[(n - back) % ring], deltas[back])
        descend(w_out, b_out, hidden, error, rates[t])
        for back in range(min(depth, n)):
            descend(recurrent, bias, states[(n - back - 1) % ring], deltas[back], rates[t])
            for i in range(len(hidden)):
                inputs[stream[t - back], i] -= rates[t] * deltas[back, i]
