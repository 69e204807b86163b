"""Slips of the pen that would make another grammar than the one that was meant."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from esnlab.grammar.features import Category
from esnlab.grammar.rules import Rule, Symbol, Written, above, below

USUAL_STARTS = ("s", "sent", "sentence", "start", "top", "root")


def category_slips(written: Sequence[Written], start: str | None) -> list[str]:
    """Categories that are misspelt, and a start rule that does not stand first."""
    parse, heads = cache(Category.parse), defaultdict(list)
    places = {parse(rule.head).name: where for rule, where, _ in reversed(written)}
    for head in dict.fromkeys(rule.head for rule, _, _ in written):
        heads[parse(head).name].append(parse(head))
    slips, bare = [], []
    for rule, _, _ in written:
        body = [s if s.is_word else Symbol(parse(s.name).name) for s in rule.body]
        bare.append(Rule(parse(rule.head).name, tuple(body), 1))
    uses = {s.name: w.where for w in reversed(written) for s in w.rule.body if not s.is_word}
    for name, where in reversed(uses.items()):
        if not any(parse(name).fits(head) for head in heads.get(parse(name).name, ())):
            slips.append(f"{where}: {name} is undefined; give it a rule, or put a word in quotes")
    first = Symbol(parse(start).name if start else bare[0].head)
    used = below(bare, [first.name])
    outside = [name for name in heads if Symbol(name) not in used]
    spelled = {symbol.name.lower(): symbol.name for symbol in used if not symbol.is_word}
    for name in outside:
        if name.lower() in spelled:
            slips.append(f"{places[name]}: no rule uses {name}; is it {spelled[name.lower()]}?")
    over = above(bare, [first])
    rivals = [name for name in outside if Symbol(name) in over and name.lower() not in spelled]
    if first.name.lower() not in USUAL_STARTS:
        rivals += [name for name in heads if name.lower() in USUAL_STARTS]
    if rivals and not start:
        advice = f"put its rule first, or write %start {rivals[-1]} or %start {first.name}"
        slips.append(f"{places[rivals[-1]]}: {rivals[-1]} looks like the start symbol; {advice}")
    return slips + _features_alike(written)


def _features_alike(written: Sequence[Written]) -> list[str]:
    """Features, values or variables that differ only in their capitals."""
    slips, first = [], dict[tuple[str, ...], str]()
    for (head, body, _), where, _ in written:
        for name in (head, *(symbol.name for symbol in body if not symbol.is_word)):
            for feature, value in Category.parse(name).features.items():
                scope = where if value[0] == "?" else feature.lower()
                for place, own in [("", feature), (scope, value)]:
                    if (other := first.setdefault((place, own.lower()), own)) != own:
                        slips.append(f"{where}: {own} differs from {other} in capitals only")
    return slips


def missed_sums(written: Sequence[Written]) -> list[str]:
    """Categories whose weights are written as probabilities, and miss 1 by more than rounding."""
    names: dict[str, dict[str, list[Written]]] = defaultdict(lambda: defaultdict(list))
    for one in written:
        names[Category.parse(one.rule.head).name][one.rule.head].append(one)
    slips = []
    for heads in names.values():
        for head, own in heads.items():
            weights = [one.rule.weight for one in own]
            decimal = all(one.decimal for one in own if one.rule.weight)
            if set(weights) <= {0, 1} or max(weights) > 1 or not decimal:
                continue
            if not _is_one(weights) and not _shares_one(head, heads):
                advice = "mend them, or add a line %weights if they need not sum to 1"
                total = f"the probabilities of {head} sum to {sum(weights):.6g}"
                slips.append(f"{own[0].where}: {total}; {advice}")
    return slips


def _is_one(weights: list[float]) -> bool:
    return abs(sum(weights) - 1) <= (0.02 if weights[2:] else 0.01) + 1e-9


def _shares_one(head: str, heads: dict[str, list[Written]]) -> bool:
    """With features, 1 may be shared by all the rules of a name, or by all that fit one use."""
    parse = cache(Category.parse)
    uses = [parse(head)._replace(features={}), *filter(parse(head).fits, map(parse, heads))]
    return any(
        _is_one([one.rule.weight for h in heads if use.fits(parse(h)) for one in heads[h]])
        for use in uses
    )
