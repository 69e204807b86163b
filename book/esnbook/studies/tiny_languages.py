"""The reader's test: tiny languages, and what each network chooses in them.

Words go by their job here, and the page makes up their sounds. No model looks at a word's letters.
"""

import itertools
from dataclasses import replace

import pandas as pd

from esnbook.studies.accepting import prefers
from esnbook.studies.stored import Study, Tables, product
from esnlab import MODELS, generator

LANGUAGES = 30
PAIRS_OF_A_KIND = 4
ORDERS = ["SVO", "SOV", "VSO"]
SHARED = ["noun1", "noun2", "noun3"]  # These nouns have both roles.
VERBS = ["verb1", "verb2"]
WORDS = ["subject", "object", *VERBS, *SHARED]
NETWORKS = {name: MODELS[name] for name in ("esn", "esn+", "esn-mlp", "esn-class")}
Sentence = dict[str, str]  # The words by their place: "S", "V" and "O".


def _all(subjects: list[str], objects: list[str]) -> list[Sentence]:
    choices = itertools.product(subjects, VERBS, objects)
    return [dict(zip("SVO", words)) for words in choices if words[0] != words[2]]


def _swapped(sentence: Sentence, one: str, other: str) -> Sentence:
    return sentence | {one: sentence[other], other: sentence[one]}


def tiny_language(number: int) -> tuple[str, list[str], pd.DataFrame]:
    """The word order, the sentences to learn from, and pairs of sentences that are not among them.

    In training the noun "subject" is never an object, and the noun "object" never a subject.
    """
    rng = generator(number, "tiny language")
    order = ORDERS[number % len(ORDERS)]

    def shuffled(sentences: list[Sentence]) -> list[Sentence]:
        return [sentences[n] for n in rng.permutation(len(sentences))]

    def text(sentence: Sentence) -> str:
        return " ".join(sentence[place] for place in order)

    # Turned round, each of these sentences puts one noun in this role for the first time.
    kept_from = {"O": shuffled(_all(["subject"], SHARED)), "S": shuffled(_all(SHARED, ["object"]))}
    rows = []
    for role in "SO" * (PAIRS_OF_A_KIND // 2):
        new = _swapped(kept_from[role].pop(), "S", "O")
        wrong = _swapped(new, role, "V")
        rows.append(["new role over wrong", text(new), text(wrong)])
        familiar = kept_from[role].pop()
        turned_round = _swapped(familiar, "S", "O")
        rows.append(["new role over familiar", text(turned_round), text(familiar)])
    pairs = pd.DataFrame(rows, columns=["kind", "one", "other"])
    possible = map(text, shuffled(_all([*SHARED, "subject"], [*SHARED, "object"])))
    tested = {*pairs["one"], *pairs["other"]}
    return order, [sentence for sentence in possible if sentence not in tested], pairs


def choices(language: int, models: tuple[str, ...] = tuple(NETWORKS)) -> Tables:
    _, training, pairs = tiny_language(language)
    for name in models:
        trained = replace(NETWORKS[name]).fit(training, language)
        pairs[name] = prefers(trained, pairs)
    return {"tiny-languages": pairs.assign(language=language)}


STUDIES = {
    "tiny-languages": Study(
        choices,
        product(language=range(LANGUAGES)),
        {"language": 1, "models": ("esn+", "esn-class")},
        [],
        NETWORKS,
    )
}
