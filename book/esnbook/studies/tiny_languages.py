"""The reader's test: tiny languages, and what each model chooses in them.

Words go by their job here, and the page makes up their sounds. No model looks at a word's letters.
"""

import itertools
from dataclasses import replace

import pandas as pd

from esnbook.studies.accepting import MAIN, RIVALS, prefers
from esnbook.studies.stored import Study, Tables, product
from esnlab import generator

LANGUAGES, EACH = 30, 6  # How many are stored, and the pairs of each kind.
ORDERS = ["SVO", "SOV", "VSO"]
SHARED, VERBS = ["noun1", "noun2", "noun3"], ["verb1", "verb2"]
WORDS = ["subject", "object", "opener", *VERBS, *SHARED]
Sentence = dict[str, str]  # By place: subject, verb and object, and an opener that may be empty.


def _all(subjects: list[str], objects: list[str]) -> list[Sentence]:
    choices = itertools.product(["", "opener"], subjects, VERBS, objects)
    return [dict(zip("ASVO", words)) for words in choices if words[1] != words[3]]


def _swapped(sentence: Sentence, one: str, other: str) -> Sentence:
    return sentence | {one: sentence[other], other: sentence[one]}


def tiny_language(number: int) -> tuple[str, list[str], pd.DataFrame]:
    """The word order, the sentences to learn from, and pairs of sentences that are not among them.

    In training the noun "subject" is never an object, and the noun "object" never a subject.
    """
    rng, order = generator(number, "tiny language"), ORDERS[number % len(ORDERS)]

    def shuffled(sentences: list[Sentence]) -> list[Sentence]:
        return [sentences[n] for n in rng.permutation(len(sentences))]

    def text(sentence: Sentence) -> str:
        return " ".join(sentence[place] for place in "A" + order).strip()

    plain, rows = shuffled(_all(SHARED, SHARED)), []
    # Turned round, each of these puts one noun in this role for the first time.
    kept_from = {"O": shuffled(_all(["subject"], SHARED)), "S": shuffled(_all(SHARED, ["object"]))}
    for role in "SO" * (EACH // 2):
        familiar, usual = plain.pop(), kept_from[role].pop()
        new = _swapped(kept_from[role].pop(), "S", "O")
        rows.append(["familiar over wrong", text(familiar), text(_swapped(familiar, role, "V"))])
        rows.append(["new role over wrong", text(new), text(_swapped(new, role, "V"))])
        rows.append(["new role over familiar", text(_swapped(usual, "S", "O")), text(usual)])
    pairs = pd.DataFrame(rows, columns=["kind", "one", "other"])
    possible = map(text, shuffled(_all([*SHARED, "subject"], [*SHARED, "object"])))
    tested = {*pairs["one"], *pairs["other"]}
    return order, [sentence for sentence in possible if sentence not in tested], pairs


def choices(language: int, models: tuple[str, ...] = tuple(MAIN)) -> Tables:
    _, training, pairs = tiny_language(language)
    for name in models:
        trained = replace(RIVALS[name]).fit(training, language)
        pairs[name] = prefers(trained, pairs)
    return {"tiny-languages": pairs.assign(language=language)}


STUDIES = {
    "tiny-languages": Study(
        choices,
        product(language=range(LANGUAGES)),
        {"language": 1, "models": ("esn+", "esn-class", "srn")},
        [],
        {name: RIVALS[name] for name in MAIN},
    )
}
