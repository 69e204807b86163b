"""Draw many sentences side by side, each with a stack of its own."""

import warnings

import numpy as np
from scipy import sparse

from esnlab.base.arrays import Array
from esnlab.checks import LIMITS, InputError, check_limit
from esnlab.grammar.equations import BinaryRules, cycles

BATCH = 5_000
LONGEST = LIMITS["words in a sentence"]


def draw(rules: BinaryRules, words: int, count: int, rng: np.random.Generator) -> list[Array]:
    """Word ids and lengths of ``count`` sentences. Over-long ones are replaced, with a warning."""
    choices = _choices(rules)
    batches, kept, dropped, total = [], 0, 0, 0
    while kept < count:
        size = min(BATCH, max(count - kept, min(dropped, 200)))
        ids, lengths, finished = _draw_batch(rules, choices, words, size, rng)
        needed = np.cumsum(finished) - finished < count - kept
        keep = finished & needed
        batches.append((ids[np.repeat(keep, lengths)], lengths[keep]))
        kept, dropped = kept + keep.sum(), dropped + (needed & ~finished).sum()
        total += lengths[keep].sum()
        if dropped > 1_000 + 20 * kept:
            raise InputError(f"nearly all sentences of this grammar have over {LONGEST:,} words")
        check_limit("words in a corpus", total / kept * count if kept >= 1_000 else total)
    if dropped:
        message = f"dropped {dropped:,} sentences of over {LONGEST:,} words, and drew others"
        warnings.warn(message, stacklevel=3)
    return [np.concatenate(part) for part in zip(*batches)]


def _choices(rules: BinaryRules) -> sparse.csr_matrix:
    """Each symbol's chance of each rule, with cycles of unary rules summed out."""
    is_unary = rules.right == rules.nothing
    unary = rules.where(is_unary)
    loops = cycles(unary.matrix(unary.left))
    looping = is_unary & (np.asarray(loops[rules.head, rules.left]).ravel() > 0)
    exits = np.flatnonzero(~looping)
    shape = (rules.size, len(looping))
    choices = sparse.csr_matrix((rules.probability[exits], (rules.head[exits], exits)), shape)
    if len(members := np.unique(rules.head[looping])):
        check_limit("categories in unary cycles", len(members))
        # A hair above 1, so that a loop that rounds to certainty can still be left.
        identity = np.eye(len(members))
        visits = np.linalg.inv(identity * (1 + 1e-15) - loops[members][:, members].toarray())
        pick = sparse.identity(rules.size, format="csr")[members]
        choices += pick.T @ sparse.csr_matrix(np.maximum(visits - identity, 0)) @ choices[members]
    rows = np.repeat(np.arange(rules.size), np.diff(choices.indptr))
    choices.data /= np.bincount(rows, choices.data)[rows]
    return choices


def _draw_batch(
    rules: BinaryRules, choices: sparse.csr_matrix, words: int, size: int, rng: np.random.Generator
) -> tuple[Array, Array, Array]:
    edges = np.r_[0, np.cumsum(choices.data)]
    stack = np.empty((LONGEST + 3, size), dtype=np.int32)
    stack[0] = words
    height, length = np.ones(size, dtype=np.intp), np.zeros(size, dtype=np.intp)
    active, spoken = np.arange(size), []
    while len(active):
        height[active] -= 1
        symbol = stack[height[active], active]
        speaks = (symbol > 0) & (symbol < words)
        spoken.append((active[speaks], symbol[speaks]))
        length[active[speaks]] += 1
        growing, symbol = active[symbol >= words], symbol[symbol >= words]
        first, stop = choices.indptr[symbol], choices.indptr[symbol + 1]
        picked = np.searchsorted(edges, edges[first] + rng.random(len(symbol)), side="right") - 1
        rule = choices.indices[np.minimum(picked, stop - 1)]
        for child in (rules.right[rule], rules.left[rule]):
            stack[height[growing], growing] = child
            height[growing] += child != rules.nothing
        # Each symbol on a stack yields at least one word, and [end] is one of them.
        active = active[(height[active] > 0) & (length[active] + height[active] <= LONGEST + 1)]
    owner, ids = map(np.concatenate, zip(*spoken))
    return ids[np.argsort(owner, kind="stable")].astype(np.intp), length, height == 0
