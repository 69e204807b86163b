"""Training sets with gaps in them, and how to measure what a model makes of a gap."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from esnlab import Corpus, Grammar, InputError, generator

ROLES = ["subject", "object"]
COUNTS = (1, 2, 4, 8, 32, 256)  # How often the planted nouns are met.
SHARES = (0, 25, 50, 75, 100)  # The percentage of the other nouns that have both roles.
COMMON, RARE = 16, (1, 2, 3, 4) * 4  # The number of common nouns; the count of each rare one.
SENTENCES, PROBES = 1000, 200
# The words "subject" and "object" stand for nouns, and are equally common. No sentence begins with
# a noun, since some models only count first words.
FRAMES = {
    "bare": "S -> 'today' 'subject' V 'object'",
    "clauses": """
        S -> SUBJECT V OBJECT
        SUBJECT -> 'the' 'subject' [0.8] | 'the' 'subject' CLAUSE [0.2]
        OBJECT -> 'the' 'object' [0.8] | 'the' 'object' CLAUSE [0.2]
        CLAUSE -> 'that' V 'the' 'object' | 'that' 'the' 'subject' V
    """,
    # Kept aside as a test for the borrowing reservoir.
    "verb first": """
        S -> V THE 'subject' THE 'object' [0.7] | V THE 'subject' THE 'object' CLAUSE [0.3]
        THE -> 'the' [0.7] | 'the' 'old' [0.15] | 'the' 'small' [0.15]
        CLAUSE -> 'while' V THE 'subject' THE 'object'
    """,
}


@cache
def frames(language: str) -> Grammar:
    if language not in FRAMES:
        raise InputError(f"the language must be one of {', '.join(FRAMES)}, not {language!r}")
    rules = [line.strip() for line in FRAMES[language].strip().splitlines()]
    return Grammar("\n".join([*rules, "V -> 'chase' | 'see' | 'love' | 'avoid'"]))


def lexicon(share: int, seed: int) -> pd.DataFrame:
    """Each noun's group, its true kind, and how often it is met in each role.

    A rare noun with both roles gets them by the toss of a coin, so it may have a gap by accident.
    Each planted subject has a twin that is only an object, which keeps the roles in balance.
    The counts of common nouns are rough: they fill whatever places are left.
    """
    if not 0 <= share <= 100:
        raise InputError(f"the share is a percentage, from 0 to 100, not {share!r}")
    # The nouns with one role come in pairs.
    rng, both = generator(seed, "lexicon"), 2 * round(COMMON * share / 200)
    kinds = ["both"] * both + ROLES * ((COMMON - both) // 2)
    as_subject, rows = {"both": 1 / 2, "subject": 1, "object": 0}, {}
    for n, kind in enumerate(kinds):
        rows[f"common{n}"] = "common", kind, 80, round(80 * as_subject[kind])
    for n, (kind, met) in enumerate(zip(rng.permutation(kinds), RARE, strict=True)):
        rows[f"rare{n}"] = "rare", kind, met, rng.binomial(met, as_subject[kind])
    for met in COUNTS:
        rows[f"planted{met}"] = "planted", "subject", met, met
        rows[f"twin{met}"] = "twin", "object", met, 0
    nouns = pd.DataFrame(rows.values(), list(rows), ["group", "kind", "met", "subject"])
    return nouns.assign(object=nouns["met"] - nouns["subject"])


def fill(empty: Corpus, nouns: pd.DataFrame, seed: int, vocabulary: list[str]) -> Corpus:
    """Put nouns into frames: all but the common ones exactly as often as ``nouns`` says."""
    rng, words = generator(seed, "places"), np.array(empty.vocabulary, dtype=object)[empty.ids]
    common, others = nouns[nouns["group"] == "common"], nouns[nouns["group"] != "common"]
    for role in ROLES:
        places, exact = np.flatnonzero(words == role), others.index.repeat(others[role])
        rest = rng.choice(
            common.index, len(places) - len(exact), p=common[role] / sum(common[role])
        )
        words[places] = rng.permutation([*exact, *rest])
    return Corpus([" ".join(row) for row in np.split(words, empty.starts[1:])], vocabulary)


@dataclass
class Sample:
    """Sentences to train on, more to tune on, and probes that have only common nouns.

    ``due`` says for each word of the probes whether a subject, or an object, may come next.
    """

    nouns: pd.DataFrame
    training: Corpus
    tuning: Corpus
    probes: Corpus
    due: pd.DataFrame

    @property
    def gaps(self) -> pd.DataFrame:
        """The planted and the rare nouns that were never an object."""
        return self.nouns.query("object == 0 and group != 'common'")

    def measure(self, model: Any) -> pd.DataFrame:
        """For each gap: the noun's probability as an object, and its leap."""
        p = model.predict(self.probes)[self.gaps.index].to_numpy()
        as_subject, as_object = (p[self.due[role]].mean(axis=0) for role in ROLES)
        leap = as_object / np.where(as_object > 0, as_object + as_subject, 1)
        return self.gaps[["group", "kind", "met"]].assign(probability=as_object, leap=leap)


def sample(language: str, share: int, seed: int) -> Sample:
    grammar, nouns = frames(language), lexicon(share, seed)
    vocabulary = [*(word for word in grammar.vocabulary if word not in ROLES), *nouns.index]
    first, second, third = generator(seed, "samples").integers(2**32, size=3).tolist()
    # In the second sample the rare nouns toss their coins again.
    again, tossing = nouns.copy(), (nouns["group"] == "rare") & (nouns["kind"] == "both")
    again.loc[tossing, "subject"] = generator(seed, "again").binomial(nouns["met"][tossing], 1 / 2)
    again["object"] = again["met"] - again["subject"]
    empty = grammar.sample(PROBES, third)
    return Sample(
        nouns,
        fill(grammar.sample(SENTENCES, first), nouns, first, vocabulary),
        fill(grammar.sample(SENTENCES, second), again, second, vocabulary),
        fill(empty, nouns[nouns["group"] == "common"], third, vocabulary),
        grammar.predict(empty)[ROLES] > 0,
    )
