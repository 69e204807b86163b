"""Group the words that keep the same company: the first step towards word classes.

This is Bayesian model merging (Stolcke and Omohundro 1994). Two groups merge if the evidence
favours one distribution of neighbours over two, both as a whole and against a difference in
a single neighbour. A close call stays apart, since the second step can still join it.
"""

import numpy as np
from scipy import sparse
from scipy.special import betaln, gammaln, xlog1py, xlogy

from esnlab.base.arrays import Array

# Two limits on the work: the words of context on either side, and how many words found groups.
REACH = 5
FOUNDERS = 120
RARE = 1  # The group of all other words, until they join one. Group 0 is [end].


def renumber(labels: Array) -> Array:
    return np.unique(labels, return_inverse=True)[1]


def any_of(factors: Array) -> float:
    """The log Bayes factor for "one of these holds", from the log Bayes factor for each."""
    return float(np.logaddexp.reduce(factors, axis=None) - np.log(factors.size))


def contrast(own: Array, total: Array, share: Array | float) -> float:
    """The log Bayes factor for a group having more or less than its share of some neighbour.

    It has ``own`` of each neighbour's ``total`` occurrences. Any other share is equally likely.
    """
    as_expected = xlogy(own, share) + xlog1py(total - own, -share)
    return any_of((betaln(own + 1, total - own + 1) - as_expected)[total > 0])


def group_alike(words: Array, around: Array, counts: Array) -> Array:
    """Each word's group. ``around`` has a row for each word of the text, with its neighbours."""
    founders = 1 + np.argsort(-counts[1:], kind="stable")[:FOUNDERS]
    founders = founders[counts[founders] > 0]
    alone = np.full(len(counts), RARE)
    alone[0], alone[founders] = 0, 2 + np.arange(len(founders))
    draft = _regroup(words, around, _merge(words, around, alone))
    # Differences show better among a few kinds of neighbour, so start again with the draft's.
    return renumber(_regroup(words, around, _merge(words, around, alone, kinds=draft)))


def _count_neighbours(labels: Array, around: Array, rows: int) -> sparse.csr_array:
    """For each label, how often each kind of neighbour stands at each distance."""
    kinds, distances = around.max() + 1, around.shape[1]
    cells = np.repeat(labels, distances), (around + kinds * np.arange(distances)).ravel()
    return sparse.csr_array((np.ones(around.size), cells), (rows, kinds * distances))


def _gains(counts: Array, groups: Array, prior: Array) -> Array:
    """The log Bayes factor for these neighbours being each group's, and not a new group's.

    At each distance, the Dirichlet prior is the whole text's neighbours, with the weight of one.
    Row 0 of ``groups`` is empty, and so stands for the new group.
    """
    seen, distances = np.flatnonzero(counts), 2 * REACH
    known, sizes = groups[:, seen] + prior[seen], groups.sum(axis=1) / distances + 1
    fits = (gammaln(known + counts[seen]) - gammaln(known)).sum(axis=1)
    fits -= distances * (gammaln(sizes + counts.sum() / distances) - gammaln(sizes))
    return fits - fits[0]


def _differ(a: Array, b: Array) -> bool:
    return contrast(a, a + b, a.sum() / (a + b).sum()) > 0


def _merge(words: Array, around: Array, groups: Array, kinds: Array | None = None) -> Array:
    """Merge groups that are each other's best match, until none are left.

    Neighbours are counted by their ``kinds``, or else by the groups as they grow.
    """
    while True:
        size = groups.max() + 1
        neighbours = (groups if kinds is None else kinds)[around]
        table = _count_neighbours(groups[words], neighbours, size).toarray()
        prior = table.sum(axis=0) / len(words)
        gain = np.zeros((size, size))
        for a in range(3, size):
            gain[a, 2:a] = _gains(table[a], table[:a], prior)[2:]
        target, matched = np.arange(size), set[int]()
        for a, b in np.argwhere(gain > 0)[np.argsort(-gain[gain > 0], kind="stable")]:
            if {a, b} <= matched or _differ(table[a], table[b]):
                continue
            if matched.isdisjoint({a, b}):
                target[a] = b
            matched |= {a, b}
        if not matched:
            return groups
        groups = renumber(target)[groups]


def _regroup(words: Array, around: Array, groups: Array) -> Array:
    """Move each word to the group that, without it, predicts its neighbours best."""
    groups, members = groups.copy(), np.bincount(groups)
    by_word = _count_neighbours(words, groups[around], len(groups))
    table = _count_neighbours(groups[words], groups[around], len(members)).toarray()
    prior = table.sum(axis=0) / len(words)
    for word in range(1, len(groups)):
        counts, home = by_word[[word]].toarray()[0], groups[word]
        table[home] -= counts
        members[home] -= 1
        rivals = 2 + np.flatnonzero(members[2:])
        if len(rivals):
            # A group is as likely beforehand as it has members, so unseen words join the largest.
            gains = _gains(counts, table, prior)
            best = rivals[np.argmax(gains[rivals] + np.log(members[rivals]))]
            if home == RARE or (gains[best] > 0 and not _differ(counts, table[best])):
                groups[word] = best
        table[groups[word]] += counts
        members[groups[word]] += 1
    return groups
