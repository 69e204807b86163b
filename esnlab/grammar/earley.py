"""Exact next-word probabilities, by a probabilistic Earley parser on binary rules."""

from typing import NamedTuple

import numpy as np

from esnlab.base.arrays import Array
from esnlab.base.prefixes import PrefixTree
from esnlab.grammar.equations import BinaryRules, closure

# An analysis this unlikely, given the words so far, is dropped before its reciprocal overflows.
NEGLIGIBLE = 1e-290


class Column(NamedTuple):
    """What is known between two words.

    ``expected[s]`` is the expected number of symbols s that begin here; for a word, that is its
    probability. The other arrays list half-finished rules: where each began, its cell in
    a table of origins × heads, the symbol it waits for, and the probability of its first half.
    """

    expected: Array
    origin: Array
    cell: Array
    awaited: Array
    inner: Array


class Parser:
    def __init__(self, rules: BinaryRules, words: int) -> None:
        self.words, self.size = words, rules.size
        unary = rules.where(rules.right == rules.nothing)
        self.binary = rules.where(rules.right != rules.nothing)
        self.climb = closure(unary.matrix(unary.left))
        self.descend = closure(rules.matrix(rules.left).T)
        self.stand_in = self._stand_ins(unary)

    def _stand_ins(self, unary: BinaryRules) -> Array:
        """Map words that the rules treat alike to one of them, so that a frame is parsed once."""
        parents = unary.matrix(unary.left).tocsc()
        in_binary = {*self.binary.left.tolist(), *self.binary.right.tolist()}
        first: dict[object, int] = {}
        stand_in = np.arange(self.words)
        for word in sorted(set(range(self.words)) - in_binary):
            span = slice(*parents.indptr[word : word + 2])
            ratios = np.log(parents.data[span]) - np.log(parents.data[span][:1])
            key = parents.indices[span].tobytes(), ratios.round(12).tobytes()
            stand_in[word] = first.setdefault(key, word)
        return stand_in

    def probabilities(self, tree: PrefixTree, classes: Array | None = None) -> Array:
        """A row for each prefix; all zeros where the grammar can't produce the prefix.

        With ``classes``, a number for each word, a word is read as any word of its class.
        """
        tree, image = tree.relabel(self.stand_in if classes is None else classes)
        labels = np.arange(self.words) if classes is None else classes
        heard = {label: np.flatnonzero(labels == label) for label in np.unique(tree.word)}
        rows = np.zeros((len(tree), self.words))
        first_child = 1 + np.searchsorted(tree.parent[1:], np.arange(len(tree) + 1))
        none = np.zeros(0, dtype=np.intp)
        start = self.descend((np.arange(self.size) == self.words) * 1.0)
        chart, agenda = [Column(start, none, none, none, np.zeros(0))], [(0, 0)]
        while agenda:
            node, depth = agenda.pop()
            if node:
                del chart[depth:]
                chart.append(self._advance(chart, heard[tree.word[node]]))
            expected = chart[-1].expected[: self.words]
            rows[node] = expected / expected.sum()
            for child in range(first_child[node], first_child[node + 1]):
                if expected[heard[tree.word[child]]].sum() > NEGLIGIBLE:
                    agenda.append((child, depth + 1))
        return rows[image]

    def _advance(self, chart: list[Column], words: Array) -> Column:
        rules, last = self.binary, len(chart) - 1
        # Dividing by the word's probability keeps a long prefix from underflowing.
        inside = np.zeros((len(chart), self.size))
        inside[last, words] = 1 / chart[last].expected[words].sum()
        cells, pending = inside.reshape(-1), np.arange(len(chart)) == last
        for origin in range(last, -1, -1):
            if pending[origin]:
                column = chart[origin]
                inside[origin] = finished = self.climb(inside[origin])
                gain = column.inner * finished[column.awaited]
                np.add.at(cells, column.cell, gain)
                pending[column.origin[gain > 0]] = True
        # Whatever is finished now may be the first half of a rule that was wanted where it began.
        origins = np.flatnonzero(pending)[::-1]
        halves = inside[origins][:, rules.left]
        wanted = np.array([chart[origin].expected for origin in origins])[:, rules.head]
        row, begun = np.nonzero((halves > 0) & (wanted > NEGLIGIBLE))
        inner = rules.probability[begun] * halves[row, begun]
        forward = inner * wanted[row, begun]
        expected = self.descend(np.bincount(rules.right[begun], forward, self.size))
        cell = origins[row] * self.size + rules.head[begun]
        return Column(expected, origins[row], cell, rules.right[begun], inner)
