"""From one grammar, a training grammar with gaps in it, and test sentences that fill them."""

import math
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from esnlab.checks import InputError, check_count, check_limit, some
from esnlab.files.words import normalise
from esnlab.grammar.equations import closure
from esnlab.grammar.export import with_plain_names
from esnlab.grammar.features import FEATURES, Category
from esnlab.grammar.normal_form import chances_of_finishing
from esnlab.grammar.pcfg import Grammar
from esnlab.grammar.rules import Rule, Symbol, above, below, by_head, in_use

TEST_SENTENCES = 100  # Of each type.
DRAWS = 1_000
DEEPER = (1, 2)  # How far the tests go beyond the depth of training.
_WITHHOLD = re.compile(rf"(?P<category>[^\s\[]+?(?:{FEATURES})?|\S+)\s*:(?P<words>.+)")
_Rules = tuple[list[Rule], str]  # With their start symbol.


class Gap(NamedTuple):
    """What training lacks: ``words`` in a category, or else more than ``depth`` nested uses."""

    category: Category
    words: frozenset[str] = frozenset()
    depth: int = 0

    def covers(self, name: str) -> bool:
        other = Category.parse(name.split()[0])
        same_name = other.name == self.category.name
        return same_name and self.category.features.items() <= other.features.items()

    @property
    def label(self) -> str:
        name = re.sub("[,:#]", " ", str(self.category))  # These mean something in a test file.
        return f"new word in {name}" if self.words else f"{name} at depth {self.depth + 1}"


def read_gaps(truth: Grammar, withhold: Iterable[str], depth: Mapping[str, int]) -> list[Gap]:
    """The gaps that ``"CATEGORY: words"``, ``"CATEGORY=N"`` and a ``depth`` ask for, checked."""
    rules = in_use(truth.rules, truth.start)
    listed: dict[str, str] = {}  # Lines about one category count as one.
    for line in (normalise(str(line)).strip() for line in withhold):
        if match := re.fullmatch(r"([^:]+?)\s*=\s*(\d{1,9})", line):
            depth = {**depth, match[1]: int(match[2])}
        elif match := _WITHHOLD.fullmatch(line):
            name = str(Category.parse(match["category"]))
            listed[name] = f"{listed.get(name, '')} {match['words']}"
        elif line:
            raise InputError(f"expected a category and words, as in 'N: boys men', not {line!r}")
    gaps = []
    for name, words in listed.items():
        try:
            gaps.append(_withheld(truth, rules, name, words))
        except InputError as error:
            # After an edit to the grammar, a user would otherwise look for the fault in its rules.
            raise InputError(
                f"can't withhold '{name}: {words.strip()}': {error}. Change what is withheld, so "
                "that it fits the grammar"
            ) from None
    for name, most in depth.items():
        check_count(f"the depth of {name}", most, minimum=0)
        gaps.append(Gap(Category.parse(normalise(str(name)).strip()), depth=most))
        _uses(gaps[-1], rules)
    if not gaps:
        raise InputError("a split needs words to withhold, or a depth")
    return gaps


def _withheld(truth: Grammar, rules: Sequence[Rule], category: str, text: str) -> Gap:
    gap, known = Gap(Category.parse(category)), set(truth.vocabulary)
    held = {symbol.name for symbol in below(rules, _uses(gap, rules)) if symbol.is_word}
    names: list[str] = []
    for token in text.split():  # Commas may part the words, too.
        names += [token] if token in known else re.findall(r"(?:\[.*?\]|[^,])+", token)
    words: set[str] = set()
    for typed in names:  # A word may have the quotes that it has in the grammar.
        name = typed if typed in known else typed.strip("'\"")
        try:
            found = held.intersection([name] if name in known else truth.category(name))
        except InputError as error:
            raise InputError(f"{error}; {category} has {some(sorted(held))}") from None
        if not found:
            raise InputError(f"{category} never holds {name!r}; it has {some(sorted(held))}")
        words |= found
    if not words or words == held:
        raise InputError(f"withhold some of the words of {category}, but not all")
    gap = gap._replace(words=frozenset(words))
    _warn_of_open_uses(gap, rules)
    return gap


def _uses(gap: Gap, rules: Sequence[Rule]) -> list[str]:
    heads = list(by_head(rules))
    if uses := list(filter(gap.covers, heads)):
        return uses
    alike = [head for head in heads if Category.parse(head).name == gap.category.name]
    names = dict.fromkeys(alike or (Category.parse(head).name for head in heads))
    raise InputError(f"no sentence has the category {gap.category}; there are {some(names)}")


def _warn_of_open_uses(gap: Gap, rules: Sequence[Rule]) -> None:
    holding = above(rules, [Symbol(word, is_word=True) for word in gap.words])
    for head in by_head(rules):
        name, features = Category.parse(head)
        filled = Category(name, gap.category.features | features)
        if Symbol(head) in holding and gap.covers(str(filled)) and not gap.covers(head):
            message = f"{head} leaves a feature of {gap.category} open, so it keeps all its words"
            warnings.warn(message, stacklevel=2)
            return


class _Traced:
    """Rules whose categories are copied for each number of the gap's category around them.

    What the gap forbids becomes a symbol without rules. So ``chance``, the probability that
    a symbol finishes, is the probability that it keeps clear of the gap.
    """

    def __init__(self, rules: list[Rule], start: str, gap: Gap) -> None:
        self.original, groups = rules, by_head(rules)
        counted = {Symbol(head) for head in groups if gap.covers(head)}
        affected = above(rules, [Symbol(w, is_word=True) for w in gap.words] or counted)
        self.source: dict[Symbol, Symbol] = {}
        self.forbidden: list[Symbol] = []
        agenda: list[tuple[Symbol, int]] = []

        def place(symbol: Symbol, depth: int) -> Symbol:
            depth = depth + (symbol in counted) if symbol in affected else 0
            depth = min(depth, 1) if gap.words else depth
            mark = f"{gap.label} {'word' if symbol.is_word else depth}"
            copy = Symbol(f"{symbol.name} {mark}") if depth else symbol
            if copy not in self.source:
                self.source[copy] = symbol
                if depth > gap.depth and (symbol.is_word or not gap.words):
                    self.forbidden.append(copy)
                elif not symbol.is_word:
                    agenda.append((copy, depth))
            return copy

        self.start = place(Symbol(start), 0).name
        self.rules: list[Rule] = []
        for copy, depth in agenda:
            for _, body, weight in groups[self.source[copy].name]:
                self.rules.append(Rule(copy.name, tuple(place(s, depth) for s in body), weight))
            check_limit("rules", len(self.rules), f"splitting on {gap.category}")
        self.outside = {copy.name for copy, depth in agenda if not depth}
        self.chance = chances_of_finishing(self.rules, self.start)

    def avoiding(self, locally: bool = False) -> _Rules:
        """Conditioned on keeping clear of the gap; ``locally``, only inside its category."""
        rules = []
        for rule in self.rules:
            chance = math.prod(self.chance[symbol] for symbol in rule.body)
            factor = (chance > 0) if locally and rule.head in self.outside else chance
            rules.append(rule._replace(weight=rule.weight * factor))
        return in_use(rules, self.start), self.start

    def entering(self) -> _Rules:
        """Conditioned on entering the gap, however rare that is.

        One child of each rule is the first to enter it. Those before it keep clear, and those
        after it are free.
        """

        def free(symbols: Iterable[Symbol]) -> tuple[Symbol, ...]:
            return tuple(s if s.is_word else Symbol(f"{s.name} free") for s in symbols)

        entry = self._chances_of_entering()
        rules = [Rule(f"{head} free", free(body), weight) for head, body, weight in self.original]
        rules += [Rule(f"{c.name} first", free([self.source[c]]), 1) for c in self.forbidden]
        for head, body, weight in self.rules:
            for n, child in enumerate(body):
                after = free(self.source[symbol] for symbol in body[n + 1 :])
                parts = (*body[:n], Symbol(f"{child.name} first"), *after)
                rules.append(Rule(f"{head} first", parts, weight * entry.get(child, 0)))
                weight *= self.chance[child]
            rules.append(Rule(head, body, weight))
        return in_use(rules, f"{self.start} first"), f"{self.start} first"

    def _chances_of_entering(self) -> dict[Symbol, float]:
        """A sum over the ways in. ``1 - chance`` would round a rare gap to 0."""
        number = {s: n for n, s in enumerate(sorted(above(self.rules, self.forbidden)))}
        ways = sparse.dok_matrix((len(number), len(number)))
        for head, rules in by_head(self.rules).items():
            total = sum(rule.weight for rule in rules)
            for _, body, weight in rules:
                for child in body:
                    if child in number:
                        ways[number[Symbol(head)], number[child]] += weight / total
                    weight *= self.chance[child]
        inside = np.array([symbol in self.forbidden for symbol in number], dtype=float)
        return dict(zip(number, closure(ways)(inside))) if number else {}


def _finishing(truth: Grammar) -> _Rules:
    """The grammar's rules, conditioned on finishing as all its probabilities are."""
    chance = chances_of_finishing(truth.rules, truth.start)
    rules = [Rule(h, body, w * math.prod(chance[s] for s in body)) for h, body, w in truth.rules]
    return in_use(rules, truth.start), truth.start


def training_grammar(truth: Grammar, gaps: Sequence[Gap]) -> Grammar:
    """Withheld words leave their share to the rest of their category, and nothing else changes.

    Sentences that are too deep leave theirs to all other sentences.
    """
    rules, start = _finishing(truth)
    for gap in gaps:
        rules, start = _Traced(rules, start, gap).avoiding(locally=bool(gap.words))
        if not rules:
            raise InputError(f"no training sentence is left by the split on {gap.category}")
    return Grammar.from_rules(*with_plain_names(rules, start), "the training grammar")


def sample_test(truth: Grammar, training: Grammar, gaps: Sequence[Gap], seed: int) -> list[str]:
    """Labelled sentences of the true grammar that the training grammar can't produce."""
    everything = _finishing(truth)
    labels: dict[str, str] = {}
    missing = []
    for gap in gaps:
        alone = everything
        for other in gaps:
            alone = alone if other == gap else _Traced(*alone, other).avoiding()
        # Each sentence has just one new thing, unless this gap lies within another.
        found = _tests_of(gap, alone, training, seed) or _tests_of(gap, everything, training, seed)
        labels |= {sentence: label for sentence, label in found.items() if sentence not in labels}
        missing += [] if found else [gap.label]
    message = f"found no sentence that training can't produce for {some(missing)}"
    if not labels:
        raise InputError(f"there is nothing to test: {message}")
    if missing:
        warnings.warn(message, stacklevel=3)
    return [f"{label}: {sentence}" for sentence, label in labels.items()]


def _tests_of(gap: Gap, rules: _Rules, training: Grammar, seed: int) -> dict[str, str]:
    """Sentences that enter one gap, with their labels."""
    if gap.words:
        return dict.fromkeys(_new_sentences(gap, rules, training, seed), gap.label)
    found: dict[str, str] = {}
    for step in DEEPER:
        no_deeper = _Traced(*rules, gap._replace(depth=gap.depth + step)).avoiding()
        level = gap._replace(depth=gap.depth + step - 1)
        for sentence in _new_sentences(level, no_deeper, training, seed):
            found.setdefault(sentence, level.label)
    return found


def _new_sentences(gap: Gap, rules: _Rules, training: Grammar, seed: int) -> list[str]:
    entering, start = _Traced(*rules, gap).entering()
    if not entering:
        return []
    grammar = Grammar.from_rules(*with_plain_names(entering, start), f"the test of {gap.label}")
    drawn = [sentence for sentence in dict.fromkeys(grammar.sample(DRAWS, seed)) if sentence]
    if len(drawn) > TEST_SENTENCES:
        # Figures go by position, and the last positions would rest on a sentence or two.
        median, most = np.quantile([len(sentence) for sentence in drawn], [0.5, 0.9])
        drawn = [sentence for sentence in drawn if len(sentence) <= min(most, 2 * median)]
    found: list[str] = []
    while drawn and len(found) < TEST_SENTENCES:
        batch, drawn = drawn[:TEST_SENTENCES], drawn[TEST_SENTENCES:]
        # In an ambiguous grammar, training may reach the same words by other rules.
        found += [" ".join(s) for s, old in zip(batch, training.allows(batch)) if not old]
    return found[:TEST_SENTENCES]
