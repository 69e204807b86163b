"""Pairs of a sentence and an ungrammatical foil, where chance and not the authors picks both.

The designed foils of ``accepting`` can be made as hard as we like. These pairs show what the
same models do when nobody chooses.
"""

import numpy as np
import pandas as pd

from esnbook.studies.ideal import roles_in_paper
from esnlab import Corpus, frank2008, generator

SENTENCES = 1_500
MOST_WORDS = 8
# Few short sentences have more nouns in a new role than this, so they share one group.
MOST_NEW_ROLES = 3
Sentence = tuple[str, ...]


def random_pairs(seed: int) -> pd.DataFrame:
    """Distinct sentences of the true grammar of 2008, each with a foil drawn at random.

    The column ``one`` holds the sentence, ``other`` its foil, and ``new roles`` the number of
    nouns that stand in a role which training withholds from them.
    """
    rng = generator(seed, "random foils")
    sentences = _short_sentences(rng)
    foils = _ungrammatical_swaps(sentences)
    rows = []
    for sentence in sentences:
        candidates = foils[sentence]
        foil = candidates[rng.integers(len(candidates))]
        group = min(count_new_roles(sentence), MOST_NEW_ROLES)
        rows.append({"one": " ".join(sentence), "other": " ".join(foil), "new roles": group})
    return pd.DataFrame(rows)


def count_new_roles(sentence: Sentence) -> int:
    """The number of male subjects and female objects in a sentence of the 2008 language."""
    truth = frank2008.true_grammar()
    nouns = truth.category("N")
    as_subject, as_object = roles_in_paper(Corpus([sentence]), nouns)
    male_subjects = np.isin(nouns, truth.category("N_male")) @ np.array(as_subject)
    female_objects = np.isin(nouns, truth.category("N_fem")) @ np.array(as_object)
    return int(male_subjects + female_objects)


def _short_sentences(rng: np.random.Generator) -> list[Sentence]:
    # We draw more than we need, because long and repeated sentences are dropped.
    sample = frank2008.true_grammar().sample(3 * SENTENCES, int(rng.integers(2**32)))
    distinct = dict.fromkeys(sentence for sentence in sample if len(sentence) <= MOST_WORDS)
    return list(distinct)[:SENTENCES]


def _ungrammatical_swaps(sentences: list[Sentence]) -> dict[Sentence, list[Sentence]]:
    """For each sentence, the swaps of two neighbouring words that make it ungrammatical."""
    swaps = []
    for sentence in sentences:
        # The first word stays in place, as in the designed foils.
        for left in range(1, len(sentence) - 1):
            words = list(sentence)
            words[left : left + 2] = [sentence[left + 1], sentence[left]]
            swaps.append((sentence, tuple(words)))
    allowed = frank2008.true_grammar().allows([swapped for _, swapped in swaps])
    foils: dict[Sentence, list[Sentence]] = {sentence: [] for sentence in sentences}
    for (sentence, swapped), is_grammatical in zip(swaps, allowed):
        if not is_grammatical:
            foils[sentence].append(swapped)
    return foils
