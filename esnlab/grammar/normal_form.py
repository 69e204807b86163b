"""Rewrite any grammar into one with the same sentence probabilities that is easy to run."""

from collections.abc import Sequence

import numpy as np

from esnlab.base.arrays import Array
from esnlab.base.corpus import make_vocabulary
from esnlab.checks import InputError
from esnlab.files.words import END
from esnlab.grammar.equations import EDGE, BinaryRules, closure, finishing, outgrows, reached
from esnlab.grammar.rules import Rule, Symbol


def binarise(
    rules: Sequence[Rule], start: str, vocabulary: Sequence[str]
) -> tuple[BinaryRules, dict[str, int]]:
    """Binary rules, and the number given to each category.

    The symbol after the words is a new start, which rewrites to the old start and ``[end]``.
    """
    number: dict[object, int] = {Symbol(word, True): i for i, word in enumerate(vocabulary)}
    top = number["top"] = len(number)

    def index(key: object) -> int:
        return number.setdefault(key, len(number))

    rows = [(top, index(Symbol(start)), 0, 1.0)]
    for rule in rules:
        head, body = index(Symbol(rule.head)), [index(symbol) for symbol in rule.body]
        while len(body) > 2:
            pair = body[-2], body[-1]
            if pair not in number:
                rows.append((index(pair), *pair, 1.0))
            body[-2:] = [number[pair]]
        left, right = [*body, -1, -1][:2]
        rows.append((head, left, right, rule.weight))
    size = len(number) + 1
    heads, lefts, rights, weights = map(np.array, zip(*rows))
    largest = np.full(size, np.finfo(float).tiny)
    np.maximum.at(largest, heads, weights)  # So that a sum of huge weights can't overflow.
    binary = BinaryRules(heads, lefts % size, rights % size, weights, size)
    categories = {s.name: i for s, i in number.items() if isinstance(s, Symbol) and not s.is_word}
    return binary.weighted(weights / largest[heads]), categories


def chances_of_finishing(rules: Sequence[Rule], start: str) -> dict[Symbol, float]:
    """For each symbol, the probability that rewriting it ends in words alone."""
    words = make_vocabulary(s.name for rule in rules for s in rule.body if s.is_word)
    binary, categories = binarise(rules, start, words)
    symbols = np.arange(binary.size)
    chance = finishing(binary, (symbols < len(words)) | (symbols == binary.nothing)).tolist()
    certain = {Symbol(word, is_word=True): 1.0 for word in words}
    return certain | {Symbol(name): chance[n] for name, n in categories.items()}


def drop_own_end(rules: BinaryRules, words: int) -> BinaryRules:
    """Make the new start's ``[end]`` the only one, for a grammar that wrote its own."""
    symbols, inner, up = np.arange(rules.size), rules.head != words, rules.offspring().T
    ends, speaks = reached(up, symbols == 0), reached(up, (symbols > 0) & (symbols < words))
    if (ends[rules.left] & speaks[rules.right]).any():
        raise InputError(f"words can follow {END}; it may only stand last in a sentence")
    return rules._replace(
        left=np.where(inner & (rules.left == 0), rules.nothing, rules.left),
        right=np.where(inner & (rules.right == 0), rules.nothing, rules.right),
    )


def drop_empty(rules: BinaryRules, words: int) -> BinaryRules:
    """Condition each symbol on yielding a word. Rules that lose a child become unary."""
    empty = finishing(rules, np.arange(rules.size) == rules.nothing)
    # The chance of yielding a word. As 1 - empty, a tiny one would be lost to rounding.
    is_word = np.arange(rules.size) < words
    live = rules.where(reached(rules.offspring().T, is_word)[rules.head])
    full = closure(live.matrix(live.left) + live.matrix(live.right, empty[live.left]))(
        is_word * 1.0
    )
    head, left, right, probability, size = rules
    blank = np.full_like(head, rules.nothing)
    both = probability * full[left] * full[right]
    only_left = probability * full[left] * empty[right]
    only_right = probability * empty[left] * full[right]
    weight = np.r_[both, only_left, only_right]
    spread = BinaryRules(
        np.tile(head, 3), np.r_[left, left, right], np.r_[right, blank, blank], weight, size
    )
    return reachable(spread.weighted(weight), words)


def reachable(rules: BinaryRules, top: int) -> BinaryRules:
    return rules.where(reached(rules.offspring(), np.arange(rules.size) == top)[rules.head])


def mean_lengths(rules: BinaryRules, words: int) -> Array:
    """The expected number of words under each symbol, for rules without empty ones."""
    offspring = rules.offspring()
    endless = outgrows(offspring, 1 - EDGE)
    finite = rules.where(~endless[rules.head]).offspring()
    return np.where(endless, np.inf, closure(finite)((np.arange(rules.size) < words) * 1.0))


def tails(rules: BinaryRules, words: int) -> BinaryRules:
    """Rules for the rest of a sentence, from a word picked at random in running text.

    Each symbol gets a twin that holds the picked word. The pick falls in a child in proportion
    to that child's mean length; whatever stands to its left is cut off.
    """
    length = mean_lengths(rules, words)
    if not np.isfinite(length).all():
        raise InputError("running text has no word frequencies when the mean length is infinite")
    head, left, right, probability, size = rules
    # The twins take over the old numbers, so that the start stays where it is.
    symbols = np.arange(size)
    whole = np.where(symbols < words, symbols, symbols + size)
    weight = np.r_[probability, probability * length[left], probability * length[right]]
    blank = np.full_like(head, 2 * size - 1)
    return BinaryRules(
        np.r_[whole[head], head, head],
        np.r_[whole[left], left, right],
        np.r_[whole[right], whole[right], blank],
        weight,
        2 * size,
    ).weighted(weight)
