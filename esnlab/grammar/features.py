"""Expand a grammar with features, such as ``NP[NUM=?n]``, into plain rules.

Sentences are made from the top down. A category chooses among the rules that fit its features
and can finish, in proportion to their weights. A variable that is still open then, and that ties
two places together, takes each workable value with equal chance. Any other feature stays open,
so that a rule counts once however many values it would fit.
"""

import itertools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from scipy.cluster.hierarchy import DisjointSet

from esnlab.checks import InputError, check_limit
from esnlab.grammar.normal_form import chances_of_finishing
from esnlab.grammar.rules import Rule, Symbol, below, category_names

# Tells features from a weight, as in N[0.5], and from a mere name, such as S[dcl].
FEATURES = r"\[(?=\s*\]|\s*[+-]\s*[^\W\d]|[^\[\]]*=)[^\]]*\]"
_FEATURE = re.compile(
    r"""(?P<sign>[+-])\s*(?P<flag>[\w.]+)
    | (?P<name>[\w.]+)\s*=\s*(?P<value>\?\w+|-?\w+|'[^'\s]+'|"[^"\s]+")""",
    re.VERBOSE,
)


class _Flag(str):
    """The value of ``+A`` or ``-A``. As in NLTK, it equals that of ``A=1`` or ``A=0``."""


class Category(NamedTuple):
    """A name with features. A value that begins with ``?`` is a variable."""

    name: str
    features: dict[str, str]

    @classmethod
    def parse(cls, text: str) -> "Category":
        match = re.fullmatch(rf"([^\[]+)({FEATURES})(.*)", text, re.DOTALL)
        if not match:
            return cls(text, {})
        name, inside, rest = match[1], match[2][1:-1], match[3]
        for kind, pattern in {"semantics": "<", "nested features": r"[^\s,]*[\[({]"}.items():
            if found := re.search(rf"([\w.]+)\s*=\s*{pattern}", inside):
                raise InputError(f"{kind} are not supported, as in {found[1]} of {name}")
        if rest:
            raise InputError(f"slash categories are not supported, as in {text}")
        pairs = [_feature(part.strip(), name) for part in inside.split(",") if part.strip()]
        if len(dict(pairs)) < len(pairs):
            raise InputError(f"{text} gives one feature twice")
        return cls(name, dict(pairs))

    def __str__(self) -> str:
        signs = {"1": "+", "0": "-"}
        parts = [
            signs[value] + feature if isinstance(value, _Flag) else f"{feature}={value}"
            for feature, value in sorted(self.features.items())
        ]
        return f"{self.name}[{','.join(parts)}]" if parts else self.name

    def fits(self, other: "Category") -> bool:
        """Whether no feature has one value here, and another there."""
        pairs = ((value, other.features.get(f, "?")) for f, value in self.features.items())
        return all(one == two or "?" in (one[0], two[0]) for one, two in pairs)

    def given(self, values: dict[str, str]) -> "Category":
        """With its variables filled in. The features of the others are left open."""
        filled = {feature: values.get(value, value) for feature, value in self.features.items()}
        return Category(self.name, {f: value for f, value in filled.items() if value[0] != "?"})


def _feature(text: str, category: str) -> tuple[str, str]:
    match = _FEATURE.fullmatch(text)
    if not match:
        raise InputError(f"{text!r} in {category} is no feature like NUM=sg, NUM=?n or +AUX")
    if match["sign"]:
        return match["flag"], _Flag(int(match["sign"] == "+"))
    if match["value"] in ("True", "False"):
        return match["name"], _Flag(int(match["value"] == "True"))
    bare = match["value"].strip("'\"")  # As in NLTK, 'sg' is sg, but '3' is not 3.
    return match["name"], bare if bare.isidentifier() else match["value"].replace('"', "'")


def has_features(rules: Sequence[Rule], start: str) -> bool:
    return any(Category.parse(n).features or "/?" in n for n in category_names(rules, start))


def expand(rules: Sequence[Rule], start: str) -> tuple[list[Rule], str, list[Rule]]:
    """Rules without variables, their start symbol, and the given rules that no sentence uses."""
    parsed = {name: Category.parse(name) for name in category_names(rules, start)}
    for name, category in parsed.items():
        if "/" in category.name or name[0] == "?":
            kind = "slash categories" if "/" in name else "variables for categories"
            raise InputError(f"{kind} are not supported, as in {name}")
    top = parsed[start].given({})
    found = list(_instances(rules, parsed, top))
    chance = chances_of_finishing([rule for _, rule in found], str(top))
    if chance[Symbol(str(top))]:  # Otherwise all rules stay, so that the fault can be named.
        found = [(n, rule) for n, rule in found if all(chance[symbol] for symbol in rule.body)]
    reached = below((rule for _, rule in found), [str(top)])
    found = [(n, rule) for n, rule in found if Symbol(rule.head) in reached]
    ways = Counter((n, rule.head) for n, rule in found)
    shared = [rule._replace(weight=rule.weight / ways[n, rule.head]) for n, rule in found]
    used = {n for n, _ in found}
    return shared, str(top), [r for n, r in enumerate(rules) if n not in used and r.weight]


def _instances(
    rules: Sequence[Rule], parsed: dict[str, Category], top: Category
) -> Iterator[tuple[int, Rule]]:
    """For each category that ``top`` leads to, each instance of a rule, with that rule's number."""
    heads = [parsed[rule.head] for rule in rules]
    bodies = [[parsed[s.name] for s in rule.body if not s.is_word] for rule in rules]
    domains = _domains([[head, *body] for head, body in zip(heads, bodies)])
    numbers = defaultdict(set)
    for n, head in enumerate(heads):
        numbers[head.name].add(n)

    @cache
    def allowing(name: str, feature: str, value: str) -> set[int]:
        own = {n: heads[n].features.get(feature, "?") for n in numbers[name]}
        return {n for n in own if own[n] == value or own[n][0] == "?"}

    agenda, seen, count, symbols = [top], {str(top)}, 0, 0
    for wanted in agenda:
        fitting = [allowing(wanted.name, *pair) for pair in wanted.features.items()]
        for n in sorted(numbers[wanted.name].intersection(*fitting)):
            own = heads[n].features
            pairs = {(own[f], value) for f, value in wanted.features.items() if f in own}
            bound = dict(pairs)
            if len(bound) < len(pairs):  # One variable can't have two values.
                continue
            uses = Counter(value for part in bodies[n] for value in part.features.values())
            ties = [v for v in uses if uses[v] > 1 and v not in bound and domains.get((n, v))]
            ways = math.prod(len(domains[n, variable]) for variable in ties)
            count, symbols = count + ways, symbols + ways * len(rules[n].body)
            check_limit("rules", count, f"expanding the features of {wanted.name}")
            check_limit("symbols in all rules", symbols, f"expanding the features of {wanted.name}")
            for choice in itertools.product(*(domains[n, variable] for variable in ties)):
                values, body = bound | dict(zip(ties, choice)), []
                for symbol in rules[n].body:
                    if not symbol.is_word:
                        child = parsed[symbol.name].given(values)
                        symbol = Symbol(str(child))
                        if symbol.name not in seen:
                            seen.add(symbol.name)
                            agenda.append(child)
                    body.append(symbol)
                yield n, Rule(str(wanted), tuple(body), rules[n].weight)


def _domains(rules: list[list[Category]]) -> dict[tuple[int, str], list[str]]:
    """The values open to each variable of each rule: those of every slot that it is tied to."""
    tied, constants = DisjointSet(), []
    for n, categories in enumerate(rules):
        for name, features in categories:
            for feature, value in features.items():
                tied.add((name, feature))
                if value[0] == "?":
                    tied.add((n, value))
                    tied.merge((name, feature), (n, value))
                else:
                    constants.append(((name, feature), value))
    values = defaultdict(list)
    for root, value in dict.fromkeys((tied[slot], value) for slot, value in constants):
        values[root].append(value)
    return {key: values[tied[key]] for key in tied}
