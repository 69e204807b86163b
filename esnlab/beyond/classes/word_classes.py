"""Find word classes in raw sentences, in two steps.

First, words that keep the same company are grouped. Then a narrow group joins a wide one if

1. it has no context of its own, so that the wide group can stand wherever it does, and
2. its words tell nothing about what follows them, or else they mark a role.

The second step is the leap: it takes the places where the narrow group was never seen for
accidents. It is made unless there is strong evidence against it.
"""

from collections import Counter
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp, softmax

from esnlab.base.arrays import Array
from esnlab.base.corpus import Corpus
from esnlab.beyond.classes.word_groups import REACH, any_of, contrast, group_alike, renumber

# A Bayes factor of 20 is where "strong" evidence begins on the scale of Kass and Raftery (1995).
STRONG = np.log(20)
SHARES = np.linspace(0.01, 0.99, 50)  # Every unknown share has a uniform prior, on this grid.
SAMPLE = 200_000  # A limit on the work: the words of the corpus that are looked at.

Window = tuple[int, int]  # A context, as so many words to the left and to the right.
WINDOWS = [window for n in range(1, REACH + 1) for window in [(n, n), (n, 0), (0, n)]]
FRAME = (REACH, REACH)


@lru_cache(maxsize=2)  # Tuning and comparing fit many models to one corpus.
def induce(corpus: Corpus) -> tuple[Array, Array]:
    """Each word's class, and its probability within that class. ``[end]`` is class 0."""
    corpus = corpus[corpus.lengths > 0][:: 1 + len(corpus.ids) // SAMPLE]
    counts = np.bincount(corpus.stream, minlength=len(corpus.vocabulary))
    offsets = np.r_[-REACH:0, 1 : REACH + 1]
    place = corpus.position[:, None] + offsets
    inside = (place >= 1) & (place <= corpus.lengths[corpus.sentence, None])
    around = corpus.ids.take(np.arange(len(corpus.ids))[:, None] + offsets, mode="clip") * inside
    groups = group_alike(corpus.ids, around, counts)
    hosts = _join_wider(groups[corpus.ids], groups[around])
    # A word that was barred from half of its places is twice as common as it looks.
    contexts = Contexts(groups[corpus.ids], hosts[groups[around]])
    coverage = [1 if g == host else contexts.coverage(g, host) for g, host in enumerate(hosts)]
    # One that was never seen counts as half an occurrence, so that it is not ruled out.
    weight = np.maximum(counts, 0.5) / np.array(coverage)[groups]
    classes = renumber(hosts[groups])
    return classes, weight / np.bincount(classes, weight)[classes]


def class_names(classes: Array) -> tuple[str, ...]:
    return tuple(str(number) for number in range(classes.max() + 1))


def as_classes(corpus: Corpus, classes: Array) -> Corpus:
    """The corpus with each word replaced by its class."""
    return Corpus.from_ids(classes[corpus.ids], corpus.lengths, class_names(classes))


def _log_shared(a: Array, b: Array, odds: Array | float) -> Array:
    """The log probability of counts a > 0 and b in a context that two groups share at such odds."""
    log_b = -np.log1p(odds)
    return a * (np.log(odds) + log_b) + b * log_b - np.log(-np.expm1((a + b) * log_b))


def _own_contexts(a: Array, b: Array, times: Array, odds: Array | float) -> Array:
    """For each of ``SHARES``, the log Bayes factor for that share of contexts being a's alone."""
    alone = np.where(b == 0, -_log_shared(a, b, odds), -np.inf)[..., None, :]
    share = SHARES[:, None]
    return np.logaddexp(np.log1p(-share), np.log(share) + alone) @ times


class Contexts:
    """Where each group occurs, from the group of each word of a text and of its neighbours."""

    def __init__(self, groups: Array, around: Array) -> None:
        self.groups, self.around, self.sizes = groups, around, np.bincount(groups)
        self.numbers: dict[Window, Array] = {}
        self.counts: dict[Window, list[Counter[int]]] = {}
        for left, right in WINDOWS:
            number = np.zeros(len(groups), dtype=np.intp)
            for column in around.T[REACH - left : REACH + right]:
                number = renumber(number * (column.max() + 1) + column)
            self.numbers[left, right] = number
            self.counts[left, right] = [
                Counter(number[groups == group].tolist()) for group in range(len(self.sizes))
            ]

    def _tally(self, group: int, other: int, window: Window) -> tuple[Array, Array, Array]:
        """The group's contexts: its count a, the other's count b, and how many have that pair."""
        ours, theirs = self.counts[window][group], self.counts[window][other]
        pairs = Counter((count, theirs.get(context, 0)) for context, count in ours.items())
        a, b = np.transpose(list(pairs))
        return a, b, np.array(list(pairs.values()))

    def share_a_frame(self, group: int, other: int) -> bool:
        return not self.counts[FRAME][group].keys().isdisjoint(self.counts[FRAME][other].keys())

    def coverage(self, narrow: int, wide: int) -> float:
        """The share of the wide group's uses that are open to the narrow one: a posterior mean."""
        a, b, times = self._tally(narrow, wide, FRAME)
        odds = self.sizes[narrow] / (self.sizes[wide] * SHARES[:, None])
        fit = _log_shared(a, b, odds) @ times + logsumexp(_own_contexts(a, b, times, odds), axis=1)
        return float(softmax(fit) @ SHARES)

    def stands_alone(self, narrow: int, wide: int) -> float:
        """The log Bayes factor for the narrow group having contexts that the wide one can't use."""
        odds = self.sizes[narrow] / (self.sizes[wide] * self.coverage(narrow, wide))
        factors = np.full(len(WINDOWS), -np.inf)
        for n, window in enumerate(WINDOWS):
            factors[n] = any_of(_own_contexts(*self._tally(narrow, wide, window), odds))
            if any_of(factors) > STRONG:  # More windows could only add to it.
                break
        return any_of(factors)

    def foretells(self, group: int, other: int) -> float:
        """The log Bayes factor for different words following the two, after the same words."""
        both = np.isin(self.groups, [group, other])
        ours, past = self.groups[both] == group, renumber(self.numbers[REACH, 0][both])
        share = (np.bincount(past, ours) / np.bincount(past))[past]
        shared = (share > 0) & (share < 1)
        cells = (self.around[both][shared, REACH:] * REACH + np.arange(REACH)).ravel()
        total = np.bincount(cells)
        own = np.bincount(cells, np.repeat(ours[shared], REACH))
        expected = np.bincount(cells, np.repeat(share[shared], REACH))
        return contrast(own, total, expected / np.maximum(total, 1))

    def are_roles(self, group: int, other: int) -> bool:
        """Do the two share no frame, and do the words before them mostly tell which one comes?

        That holds for subjects and objects, even if a particle after them marks their case.
        It fails for verbs with and without an object, which follow the same words.
        """

        def lead(x: int, y: int, words: int) -> float:
            """Right minus wrong guesses, as a share of x's uses, each guessed from all others."""
            a, b, times = self._tally(x, y, (words, 0))
            guesses = np.sign((a - 1) / self.sizes[x] - b / self.sizes[y])
            return float(np.average(guesses, weights=a * times))

        return not self.share_a_frame(group, other) and any(
            (lead(group, other, words) + lead(other, group, words)) / 2 > 1 / 2
            for words in range(1, REACH + 1)
        )


class Join(NamedTuple):
    doubt: float
    narrow: int
    wide: int
    is_role: bool


def _joins(contexts: Contexts) -> list[Join]:
    """The joins that are allowed, the least doubtful first."""
    included = {}
    for narrow, wide in permutations(np.flatnonzero(contexts.sizes).tolist(), 2):
        if contexts.share_a_frame(narrow, wide):
            alone = contexts.stands_alone(narrow, wide)
            if alone <= STRONG:
                included[narrow, wide] = alone
    joins = []
    for (narrow, wide), alone in included.items():
        foretells = contexts.foretells(narrow, wide)
        is_role = any(contexts.are_roles(narrow, other) for other, host in included if host == wide)
        if foretells <= STRONG or is_role:
            joins.append(Join(alone + foretells, narrow, wide, is_role))
    return sorted(joins)


def _join_wider(groups: Array, around: Array) -> Array:
    """For each group, the widest group of its class."""
    hosts = np.arange(groups.max() + 1)
    while joins := _joins(Contexts(hosts[groups], hosts[around])):
        grown = set()
        for _, narrow, wide, is_role in joins:
            # A group that has just grown is judged again first. A role can't wait for that:
            # it shows only as long as the opposite role is a group too.
            waits = narrow in grown and not is_role
            if hosts[narrow] == narrow and hosts[wide] == wide and not waits:
                hosts[hosts == narrow] = wide
                grown.add(wide)
    return hosts
