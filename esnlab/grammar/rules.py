"""Rules, as every reader gives them and every rewriting takes them."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from esnlab.checks import InputError

ARROW = r"[-=]{1,2}>|[–—]>|[→⟶⇒]|::="
Line = tuple[str, str]  # Where it stands, and its text.


class Symbol(NamedTuple):
    name: str
    is_word: bool = False


class Rule(NamedTuple):
    head: str
    body: tuple[Symbol, ...]
    weight: float


class Written(NamedTuple):
    """A rule with its place in a file, and whether its weight is written like a probability."""

    rule: Rule
    where: str
    decimal: bool


def read_weight(text: str, where: str) -> float:
    text = text.strip()
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        options = f"{text.replace(',', '.')} or {text.replace(',', '')}"
        raise InputError(f"{where}: the weight {text} is ambiguous; write {options}")
    top, slash, bottom = text.replace(",", ".").partition("/")
    try:
        weight = float(top) / (float(bottom) if slash else 1)
    except (ValueError, ZeroDivisionError):
        weight = math.nan
    if not 0 <= weight < math.inf:
        fault = f"the weight {text!r} is not a finite number of at least 0"
        raise InputError(f"{where}: {fault}; write it like 0.6, 3/5 or 3")
    return weight


def by_head(rules: Iterable[Rule]) -> dict[str, list[Rule]]:
    groups = defaultdict(list)
    for rule in rules:
        groups[rule.head].append(rule)
    return groups


def category_names(rules: Iterable[Rule], start: str) -> list[str]:
    """Every category once, in order of appearance."""
    names = [start]
    for rule in rules:
        names += [rule.head, *(symbol.name for symbol in rule.body if not symbol.is_word)]
    return list(dict.fromkeys(names))


def below(rules: Iterable[Rule], names: Iterable[str]) -> set[Symbol]:
    """These categories, and every symbol that they can lead to."""
    children: dict[Symbol, list[Symbol]] = defaultdict(list)
    for rule in rules:
        children[Symbol(rule.head)] += rule.body if rule.weight else ()
    return _spread(children, map(Symbol, names))


def above(rules: Iterable[Rule], symbols: Iterable[Symbol]) -> set[Symbol]:
    """These symbols, and every category that can lead to one."""
    parents = defaultdict(list)
    for rule in rules:
        for symbol in rule.body:
            parents[symbol].append(Symbol(rule.head))
    return _spread(parents, symbols)


def _spread(links: Mapping[Symbol, Sequence[Symbol]], sources: Iterable[Symbol]) -> set[Symbol]:
    found = set(sources)
    agenda = list(found)
    while agenda:
        new = set(links.get(agenda.pop(), ())) - found
        found |= new
        agenda += new
    return found


def in_use(rules: Sequence[Rule], start: str) -> list[Rule]:
    """Without the rules that have no weight, or that the start never leads to."""
    used = below(rules, [start])
    return [rule for rule in rules if rule.weight and Symbol(rule.head) in used]
