"""Slips of the pen that would make another grammar than the one that was meant."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import cache

from esnlab.grammar.features import Category
from esnlab.grammar.rules import Rule, Symbol, Written, above, below

USUAL_STARTS = ("s", "sent", "sentence", "start", "top", "root")
# Names such as NP, V_sg, VerbPhrase and Noun, which no grammar is likely to have as a word.
_CATEGORY_NAME = re.compile(
    r"(?!I$)[A-Z][A-Z\d]*|[A-Z]\w*[A-Z_]\w*"
    r"|(Noun|Verb|Adj(ective)?|Adv(erb)?|Det(erminer)?|Prep(osition)?|Pro(n|noun)?|Aux|Name)s?"
)


def are_alike(one: str, other: str) -> bool:
    """Whether one of two different names is likely to be a misspelling of the other.

    >>> [are_alike("NUM", name) for name in ("Num", "NMU", "NUMM", "NUM2", "CASE")]
    [True, True, True, False, False]
    """
    one = one.lower()
    other = other.lower()
    if one == other:
        return True
    # People number their names on purpose, and short names are always nearly alike.
    if re.sub(r"\d", "", one) == re.sub(r"\d", "", other) or max(len(one), len(other)) < 3:
        return False
    if sorted(one) == sorted(other):
        return sum(a != b for a, b in zip(one, other)) == 2  # Two letters have changed places.
    if abs(len(one) - len(other)) != 1 or min(len(one), len(other)) < 2:
        return False
    shared = sum(block.size for block in SequenceMatcher(None, one, other).get_matching_blocks())
    return shared == min(len(one), len(other))  # One letter is missing or extra.


def _misspelling_of(name: str, others: Iterable[str]) -> str | None:
    return next((other for other in others if other != name and are_alike(name, other)), None)


def words_like_categories(rows: Sequence[tuple[str, str, list[str]]]) -> list[str]:
    """In the column format, symbols that have no rule although they look like categories.

    Each row has its place in the file, its left-hand side and its right-hand side.
    """
    heads = dict.fromkeys(head for _, head, _ in rows)
    used = {name for _, _, body in rows for name in body}
    unused_heads = [head for head in list(heads)[1:] if head not in used]
    words = used - heads.keys()
    # Some artificial languages write their words in capitals, and then capitals show nothing.
    capitals_matter = 2 * sum(word[0].isupper() for word in words) <= len(words)
    capitals_matter &= any(head[0].isupper() for head in heads)
    lexical_heads = {head for _, head, body in rows if any(name.islower() for name in body)}
    lexical_heads -= {head for _, head, body in rows if heads.keys() & body}
    slips: dict[str, str] = {}
    for where, head, body in rows:
        stands_by_category = bool(heads.keys() & body)
        for name in filter(words.__contains__, body):
            meant = _misspelling_of(name, heads if name[1:] and not name.islower() else [])
            # A name such as Nora is nearly like Norm, but a word among words is no category.
            if head in lexical_heads and meant and sorted(meant.lower()) != sorted(name.lower()):
                meant = None
            if stands_by_category:
                meant = meant or _misspelling_of(name, unused_heads)
            is_one_of_the_words = head in lexical_heads and len(body) == 1
            is_named_so = _CATEGORY_NAME.fullmatch(name) and not is_one_of_the_words
            is_placed_so = stands_by_category and name[0].isupper() and name != "I"
            if meant:
                advice = f"is it {meant}? If it is a word, put it in quotes"
            elif capitals_matter and (is_named_so or is_placed_so):
                advice = "give it a rule, or put it in quotes if it is a word"
            else:
                continue
            slips.setdefault(name, f"{where}: {name} is undefined; {advice}")
    return list(slips.values())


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
        if meant := _misspelling_of(name, spelled.values()):
            slips.append(f"{places[name]}: no rule uses {name}; is it {meant}?")
    over = above(bare, [first])
    rivals = [name for name in outside if Symbol(name) in over and name.lower() not in spelled]
    if first.name.lower() not in USUAL_STARTS:
        rivals += [name for name in heads if name.lower() in USUAL_STARTS]
    if rivals and not start:
        advice = f"put its rule first, or write %start {rivals[-1]} or %start {first.name}"
        slips.append(f"{places[rivals[-1]]}: {rivals[-1]} looks like the start symbol; {advice}")
    return slips + _features_alike(written)


def _features_alike(written: Sequence[Written]) -> list[str]:
    """Features, values or variables that are probably misspelt, and so switch agreement off."""
    # For each scope, the lines on which each name stands. A scope is a set of comparable names.
    scopes: dict[tuple[str, str], dict[str, dict[str, None]]] = defaultdict(dict)
    together: set[tuple[str, str]] = set()
    for (head, body, _), where, _ in written:
        for name in (head, *(symbol.name for symbol in body if not symbol.is_word)):
            features = Category.parse(name).features
            together.update((one, other) for one in features for other in features)
            for feature, value in features.items():
                own_scope = ("variable", where) if value[0] == "?" else ("value", feature.lower())
                scopes["feature", ""].setdefault(feature, {})[where] = None
                scopes[own_scope].setdefault(value, {})[where] = None
    slips = []
    for (kind, _), lines in scopes.items():
        # The rarer of two spellings is the likelier mistake.
        by_frequency = sorted(lines, key=lambda name: -len(lines[name]))
        for rank, name in enumerate(by_frequency):
            where = next(iter(lines[name]))
            commoner = by_frequency[:rank]
            if same := [other for other in commoner if other.lower() == name.lower()]:
                slips.append(f"{where}: {name} differs from {same[0]} in capitals only")
            elif kind != "value" or _is_lone_value(name, lines):
                rivals = [other for other in commoner if (name, other) not in together]
                if meant := _misspelling_of(name.lstrip("?"), (r.lstrip("?") for r in rivals)):
                    advice = "If the two are meant to differ, rename one"
                    slips.append(f"{where}: the {kind} {name} looks like {meant}. {advice}")
    return slips


def _is_lone_value(value: str, lines: dict[str, dict[str, None]]) -> bool:
    """Whether a value stands on one line only, so that nothing else can agree with it."""
    return len(lines[value]) == 1 and value.isalpha()


def missed_points(written: Sequence[Written]) -> list[str]:
    """Weights such as the 3 beside 0.7, which would sum to 1 if they had a decimal point."""
    alternatives = defaultdict(list)
    for one in written:
        alternatives[one.rule.head].append(one)
    slips = []
    for head, own in alternatives.items():
        small = [one.rule.weight for one in own if one.rule.weight < 1]
        whole = [one for one in own if one.rule.weight >= 1]
        if not any(small) or not whole or any(one.rule.weight % 1 for one in whole):
            continue
        for scale in (10, 100, 1000):
            mended = [one.rule.weight / scale for one in whole]
            if abs(sum(small + mended) - 1) < 1e-6:
                guess = f"is the weight {whole[0].rule.weight:g} of {head} meant as {mended[0]:g}?"
                advice = "Mend it, or add a line %weights if the weights need not sum to 1"
                slips.append(f"{whole[0].where}: {guess} {advice}")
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
