"""The equations of a grammar whose rules all have two symbols on the right."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.sparse.linalg import splu

from esnlab.base.arrays import Array
from esnlab.checks import InputError

# Rounding can't tell a growth rate this close to 1 from 1.
EDGE = 1e-11


class BinaryRules(NamedTuple):
    """Rules ``head -> left right`` over ``size`` symbols.

    Words come first. The last symbol stands for nothing, and pads shorter rules.
    """

    head: Array
    left: Array
    right: Array
    probability: Array
    size: int

    @property
    def nothing(self) -> int:
        return self.size - 1

    def where(self, keep: Array) -> "BinaryRules":
        head, left, right, probability = (column[keep] for column in self[:4])
        return BinaryRules(head, left, right, probability, self.size)

    def weighted(self, weight: Array) -> "BinaryRules":
        """The same rules with new weights, which are made to sum to 1 for each head."""
        kept = self._replace(probability=weight).where(weight > 0)
        return kept._replace(probability=kept.probability / kept.total(kept.probability)[kept.head])

    def total(self, values: Array) -> Array:
        return np.bincount(self.head, values, self.size)

    def matrix(self, child: Array, values: Array | float = 1.0) -> Any:
        entries = (self.probability * values, (self.head, child))
        return sparse.csr_matrix(entries, shape=(self.size, self.size))

    def offspring(self) -> Any:
        """Entry (a, b) is the expected number of b's in one expansion of a."""
        return self.matrix(self.left) + self.matrix(self.right)


def closure(matrix: Any, diagonal: float = 1.0) -> Any:
    """A solver for (I - matrix) x = b, which sums over paths of every length.

    Without row exchanges nothing cancels, so what is impossible comes out as exactly 0.
    """
    system = diagonal * sparse.identity(matrix.shape[0]) - matrix
    try:
        return splu(system.tocsc(), diag_pivot_thresh=0, options={"SymmetricMode": True}).solve
    except RuntimeError:
        raise InputError("the chance that a recursion ends is too small to compute with") from None


def reached(graph: Any, sources: Array) -> Array:
    return np.isfinite(dijkstra(graph, indices=np.flatnonzero(sources), min_only=True))


def cycles(graph: Any) -> Any:
    """The graph without the edges that lie on no cycle."""
    edges, component = graph.tocoo(), connected_components(graph, connection="strong")[1]
    keep = component[edges.row] == component[edges.col]
    return sparse.csr_matrix((edges.data[keep], (edges.row[keep], edges.col[keep])), graph.shape)


def outgrows(offspring: Any, rate: float) -> Array:
    """The symbols that lead to a recursion which grows faster than ``rate``."""
    series = closure(cycles(offspring), rate)(np.ones(offspring.shape[0]))
    return reached(offspring.T, ~(series > 0))


def derivable(rules: BinaryRules, leaves: Array) -> Array:
    """The symbols that can be rewritten into ``leaves`` alone."""
    uses: list[list[tuple[int, int]]] = [[] for _ in range(rules.size)]
    for head, left, right in zip(rules.head.tolist(), rules.left.tolist(), rules.right.tolist()):
        uses[left].append((head, right))
        uses[right].append((head, left))
    found, agenda = leaves.tolist(), np.flatnonzero(leaves).tolist()
    while agenda:
        for head, sibling in uses[agenda.pop()]:
            if found[sibling] and not found[head]:
                found[head] = True
                agenda.append(head)
    return np.array(found)


def finishing(rules: BinaryRules, leaves: Array) -> Array:
    """For each symbol, the probability that rewriting it ends in ``leaves`` alone.

    This is the least solution of x[head] = sum of probability * x[left] * x[right], found by
    Newton's method. That loses half its digits at the edge of terminating, so the symbols
    whose answer is exactly 0 or 1 are settled first, from the shape of the grammar.
    """
    possible, offspring = derivable(rules, leaves), rules.offspring()
    uncertain = reached(offspring.T, ~possible) | outgrows(offspring, 1 + EDGE)
    x = (~uncertain).astype(float)
    rules = rules.where(uncertain[rules.head] & possible[rules.left] & possible[rules.right])
    unknown = uncertain & possible
    for _ in range(200 if unknown.any() else 0):
        slope = rules.matrix(rules.left, x[rules.right]) + rules.matrix(rules.right, x[rules.left])
        image = rules.total(rules.probability * x[rules.left] * x[rules.right])
        residual = np.where(unknown, image - x, 0)
        if (np.abs(residual) <= 1e-15 * x).all():
            break
        x = np.clip(x + closure(slope, 1 + 1e-14)(residual), 0, 1)
    return x
