"""Write rules: in our dialect, which can spell nearly anything, or as strict NLTK."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

import numpy as np

from esnlab.checks import InputError
from esnlab.grammar.features import Category
from esnlab.grammar.notation import parse_rules, spell
from esnlab.grammar.rules import Rule, Symbol, by_head, category_names

_NLTK_NAME = r"[\w/](?:(?!->)[\w/^<>-])*"


def format_rule(rule: Rule) -> str:
    return " ".join([spell(Symbol(rule.head)), "->", *map(spell, rule.body)])


def format_rules(rules: Sequence[Rule], start: str) -> str:
    """Text that reads back as these very rules."""
    lines = [f"{format_rule(rule)} [{rule.weight!r}]\n" for rule in rules]
    text = "".join([f"%start {spell(Symbol(start))}\n\n", *lines])
    *read, slips = parse_rules(text, "the written grammar")
    if read != [list(rules), start]:
        raise InputError("this grammar has symbols that a file can't spell")
    return f"%weights\n{text}" if slips else text


def format_for_nltk(rules: Sequence[Rule], start: str) -> str:
    """NLTK wants plain names, and probabilities that sum to 1 and have no exponent."""
    rules, start = with_plain_names([rule for rule in rules if rule.weight], start)
    lines = [f"%start {start}\n"]
    for head, group in by_head(rules).items():
        largest = max(rule.weight for rule in group)  # So that the sum can't overflow.
        weights: dict[tuple[Symbol, ...], float] = {}
        for _, body, weight in group:
            weights[body] = weights.get(body, 0) + weight / largest
            if both := [s.name for s in body if "'" in s.name and '"' in s.name]:
                raise InputError(f"NLTK can't spell {both[0]}, which has both kinds of quote")
        total = sum(weights.values())
        for body, weight in weights.items():
            probability = np.format_float_positional(weight / total, 15, fractional=False, trim="0")
            lines.append(f"{format_rule(Rule(head, body, weight))} [{probability}]\n")
    return "".join(lines)


def with_plain_names(rules: Sequence[Rule], start: str) -> tuple[list[Rule], str]:
    """Rename the categories that NLTK can't spell: ``N[NUM=sg]`` becomes ``N_sg``."""
    names = category_names(rules, start)
    new = {name: name for name in names if re.fullmatch(_NLTK_NAME, name)}
    taken, tries = set(new), Counter[str]()
    for name in names:
        if name not in new:
            new[name] = stem = _plain_name(name)
            while new[name] in taken:
                tries[stem] += 1
                new[name] = f"{stem}_{tries[stem] + 1}"
            taken.add(new[name])
    renamed = [
        Rule(new[head], tuple(s if s.is_word else Symbol(new[s.name]) for s in body), weight)
        for head, body, weight in rules
    ]
    return renamed, new[start]


def _plain_name(text: str) -> str:
    name, features = Category.parse(text.split()[0])  # A split marks its copies after a space.
    values = [{"True": f, "False": f"not{f}"}.get(v, v) for f, v in sorted(features.items())]
    if not re.search(r"\w", name):
        name = " ".join(unicodedata.name(character, "X") for character in name)
    return "_".join(re.findall(r"\w+", " ".join([name, *values])))
