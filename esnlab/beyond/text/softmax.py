"""A softmax readout, trained by gradient descent on the surprisal of the next word.

One softmax chooses among the commonest words and a few groups of rarer ones, and each group has
a softmax of its own: ``p(word) = p(group) × p(word | group)``. So a training word costs the same
whatever the size of the vocabulary.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import softmax

from esnlab.base import progress
from esnlab.base.arrays import Array
from esnlab.base.seeds import generator
from esnlab.checks import check_choice, check_count, check_limit, check_scale

COMMON = 256  # Words that the first softmax chooses directly.
GROUP = 2_048  # Words in each group of rarer ones.
BATCH = 512  # Rows for one step, unless that would leave fewer than STEPS in a pass.
STEPS = 64
MERGED = 16  # About so many words that follow one state share a row of a batch.
PARTS = ("projection", "offset", "output", "bias")
# States, and for each training word the row of the state before it and its own id.
Examples = tuple[Array, Array, Array]


@dataclass
class Softmax:
    """``p = softmax(W_out a(t) + b)``, where W_out is a product of two matrices of low ``rank``.

    Adam makes ``passes`` through the training words, at a rate that falls to 0. ``decay`` pulls
    the weights toward 0. ``rectify`` sets negative values between the two matrices to 0, which
    makes them a hidden layer like that of Frank (2006).
    """

    rank: int = 96
    passes: int = 4
    learning_rate: float = 0.02
    decay: float = 30.0
    rectify: bool = False
    seed: int = 0

    def __post_init__(self) -> None:
        check_count("rank", self.rank)
        check_limit("units", self.rank, "rank")
        check_count("passes", self.passes)
        check_scale("learning_rate", self.learning_rate, below=1)
        check_scale("decay", self.decay)
        check_choice("rectify", repr(self.rectify), ["False", "True"])

    def fit(self, states: Array, next_words: Array, vocabulary_size: int) -> dict[str, Array]:
        counts = np.bincount(next_words, minlength=vocabulary_size)
        rows = np.arange(len(states))
        return self.fit_pieces([lambda: (states.astype(np.float32), rows, next_words)], counts)

    def fit_pieces(
        self, pieces: Sequence[Callable[[], Examples]], counts: Array
    ) -> dict[str, Array]:
        """Learn from examples that are made a piece at a time, and overwritten here.

        ``counts`` says how often each word occurs in all of them.
        """
        rng = generator(self.seed, "softmax")
        place = np.argsort(np.argsort(-counts, kind="stable"))  # 0 for the commonest word.
        states, rows, next_words = pieces[0]()
        centre, whitening = _whitening(states[rng.choice(rows, 10_000)])
        layers = [
            _Layer(self, len(centre), np.bincount(choice, counts[words]), rng)
            for words, choice in _choices(place)
        ]
        rounds = [*pieces] * self.passes
        for number, piece in enumerate(progress.steps(rounds, "readout")):
            if number and len(pieces) > 1:
                states, rows, next_words = piece()
            if not number or len(pieces) > 1:
                for block in np.array_split(states, 64):
                    block[:] = (block - centre) @ whitening
            for layer, (words, choice) in zip(layers, _choices(place[next_words])):
                layer.learn(states, rows[words], choice, rng)
        weights = {"centre": centre, "place": place}
        for number, layer in enumerate(layers):
            layer.weights[0] = whitening @ layer.weights[0]
            weights |= {f"{part} {number}": w for part, w in zip(PARTS, layer.weights)}
        return weights

    def predict(self, weights: Mapping[str, Array], states: Array) -> Array:
        first = self._softmax(weights, 0, states)
        by_place = [first[:, :COMMON]]
        for number, group in enumerate(first.T[COMMON:], 1):
            by_place.append(group[:, None] * self._softmax(weights, number, states))
        return np.hstack(by_place)[:, weights["place"]]

    def probabilities(self, weights: Mapping[str, Array], states: Array, words: Array) -> Array:
        """``predict`` for just one word after each state."""
        p = np.ones(len(words))
        for number, (rows, choice) in enumerate(_choices(weights["place"][words])):
            p[rows] *= self._softmax(weights, number, states[rows])[np.arange(len(rows)), choice]
        return p

    def _softmax(self, weights: Mapping[str, Array], number: int, states: Array) -> Array:
        projection, offset, output, bias = (weights[f"{part} {number}"] for part in PARTS)
        hidden = (states - weights["centre"]) @ projection + offset
        if self.rectify:
            hidden = np.maximum(hidden, 0)
        return softmax((hidden @ output + bias).astype(float), axis=1)


def _choices(places: Array) -> Iterator[tuple[Array, Array]]:
    """For each softmax in turn: which of these words pass through it, and their outputs there."""
    group, within = np.divmod(places - COMMON, GROUP)
    yield np.arange(len(places)), np.where(places < COMMON, places, COMMON + group)
    for number in range(group.max(initial=-1) + 1):
        members = np.flatnonzero(group == number)
        yield members, within[members]


def _whitening(sample: Array) -> tuple[Array, Array]:
    """A centre and a matrix that make units less correlated, so that descent is quicker."""
    centre, spread = sample.mean(axis=0, dtype=float), sample.std(axis=0, dtype=float)
    spread += 0.01 * spread.mean() + 1e-6
    standard = (sample - centre) / spread
    variances, axes = np.linalg.eigh(standard.T @ standard / len(sample))
    matrix = axes / np.sqrt(variances + 1) @ axes.T / spread[:, None]
    matrix /= max(np.sqrt(np.mean(variances / (variances + 1))), 0.1)
    return centre.astype(np.float32), matrix.astype(np.float32)


class _Layer:
    """One softmax in training. ``counts`` says how often each of its outputs is right in a pass."""

    def __init__(
        self, settings: Softmax, units: int, counts: Array, rng: np.random.Generator
    ) -> None:
        rank = settings.rank
        start = [
            rng.normal(0, units**-0.5, (units, rank)),
            np.zeros(rank),
            rng.normal(0, 0.3 * rank**-0.5, (rank, len(counts))),
            np.log(counts + 0.1),
        ]
        self.weights = [w.astype(np.float32) for w in start]
        self.means = [np.zeros_like(w) for w in self.weights]
        self.squares = [np.zeros_like(w) for w in self.weights]
        self.settings, self.words_in_pass = settings, float(counts.sum())
        self.steps, self.passes_done = 0, 0.0

    def learn(self, states: Array, rows: Array, choice: Array, rng: np.random.Generator) -> None:
        if not len(rows):
            return
        # Half of all words in speech follow a prefix that came before, so merging halves the work.
        copy = rng.integers(np.bincount(rows)[rows] // MERGED + 1)
        keys, merged = np.unique(copy * len(states) + rows, return_inverse=True)
        shape = len(keys), len(self.weights[-1])
        targets = sparse.csr_array((np.ones(len(rows), np.float32), (merged, choice)), shape)
        share = len(rows) / self.words_in_pass
        steps = math.ceil(max(len(keys) / BATCH, STEPS * share))
        for batch in np.array_split(
            np.resize(rng.permutation(len(keys)), max(len(keys), steps)), steps
        ):
            gradients = self.gradients(states[keys[batch] % len(states)], targets[batch].toarray())
            self.step(gradients, share / steps)

    def gradients(self, states: Array, counts: Array) -> list[Array]:
        """Of the summed surprisal, where ``counts`` says which outputs followed each state."""
        projection, offset, output, bias = self.weights
        hidden = states @ projection + offset
        active = hidden > 0 if self.settings.rectify else True
        hidden *= active
        error = hidden @ output
        error += bias
        error -= error.max(axis=1, keepdims=True)
        np.exp(error, out=error)
        error *= counts.sum(axis=1, keepdims=True) / error.sum(axis=1, keepdims=True)
        error -= counts
        back = (error @ output.T) * active
        return [states.T @ back, back.sum(axis=0), hidden.T @ error, error.sum(axis=0)]

    def step(self, gradients: list[Array], share_of_pass: float) -> None:
        """Adam, with a short warm-up. The decay in a pass is the same for any number of steps."""
        self.steps += 1
        schedule = min(self.steps / 20, 1 - self.passes_done / self.settings.passes)
        self.passes_done += share_of_pass
        rate = self.settings.learning_rate * schedule
        unbiased = rate * math.sqrt(1 - 0.99**self.steps) / (1 - 0.9**self.steps)
        for part, w, mean, square, gradient in zip(
            PARTS, self.weights, self.means, self.squares, gradients
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            if w.ndim == 2:
                w *= math.exp(-rate * self.settings.decay * share_of_pass)
            # A projection sums over many units, so it takes smaller steps.
            size = unbiased * (3 / math.sqrt(len(w)) if part == "projection" else 1)
            w -= size * mean / (np.sqrt(square) + 1e-6)
