"""Does a model prefer a sentence with a new role to an ungrammatical one of the same words?"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from esnbook.display.looks import LABELS
from esnbook.studies.criteria import REPETITIONS, SENTENCES
from esnbook.studies.neighbours import Neighbours
from esnbook.studies.random_foils import random_pairs
from esnbook.studies.stored import Study, Tables, hypotheses, judged, load, product
from esnlab import MODELS, Claim, Corpus, KneserNey, Markov, frank2008, generator, repetition_seeds
from esnlab.base.arrays import Array, normalised
from esnlab.base.model import Model
from esnlab.base.prefixes import PrefixTree
from esnlab.beyond.text.pairs import TIE

RULE, FOILS = (hypotheses(__file__)[part] for part in ("accepts", "foils"))
ONE_ROLE = ["mirrored", "tempting", "same-ending"]
AS_ANIMALS = {"girls": "giraffes", "boys": "elephants", "women": "cats", "men": "cats"}
DRAWS = 100  # Of other words for each pair.
IMPOSSIBLE = 1000  # Bits for a probability of 0. That outweighs all other words of a sentence.
MILD = 14  # Bits. As a check, no word costs more than this: about once in a training text.


@dataclass
class Positions(Model):
    """Expects the words that it met at this place in a sentence, whatever came before."""

    def _fit(self, corpus: Corpus, seed: int) -> None:
        counts = np.zeros((corpus.lengths.max() + 2, len(corpus.vocabulary)))
        np.add.at(counts, (np.insert(corpus.position, corpus.starts, 0), corpus.stream), 1)
        self.weights = {"at": normalised(counts)}

    def predict_prefixes(self, tree: PrefixTree) -> Array:
        words_read = np.digitize(np.arange(len(tree)), [level.start for level in tree.levels])
        return self.weights["at"].take(words_read, axis=0, mode="clip")


@dataclass
class FarNeighbours(Neighbours):
    """Expects the words that are three steps from the last one, in the table of neighbours."""

    def predict_prefixes(self, tree: PrefixTree) -> Array:
        return np.linalg.matrix_power(self.weights["beside"], 3)[tree.word]


MAIN = ["esn", "esn+", "esn-mlp", "esn-class", "srn", "lstm", "transformer"]
RIVALS: dict[str, Any] = {"frequencies": Markov(order=0), "positions": Positions()}
RIVALS |= {"neighbours": Neighbours(), "far-neighbours": FarNeighbours()}
RIVALS |= {"bigram": KneserNey(order=2)}
RIVALS |= {name: MODELS[name] for name in ["kn", "class-markov", *MAIN]}


def pairs(foil: str, seed: int, new_role: bool = True) -> pd.DataFrame:
    """Each draw swaps words within their kinds. Without a new role, all nouns are animals."""
    truth, rng, rows = frank2008.true_grammar(), generator(seed, "foils"), []
    kinds = [truth.category(kind) for kind in ("N_fem", "N_male", "N_anim", "V", "P")]
    for _ in range(DRAWS):
        drawn = {old: new for kind in kinds for old, new in zip(kind, rng.permutation(kind))}
        if not new_role:
            drawn |= {noun: drawn[animal] for noun, animal in AS_ANIMALS.items()}
        for pair in FOILS[foil]:
            sides = [" ".join(drawn.get(word, word) for word in side.split()) for side in pair]
            rows.append([*sides, "subject" if "boys" in pair[0] else "object"])
    return pd.DataFrame(rows, columns=["one", "other", "role"])


def prefers(model: Any, pairs: pd.DataFrame, most: int = IMPOSSIBLE, by: str = "sum") -> Array:
    """For each pair: 1 if "one" surprises the model less than "other", 0 if more, .5 for a tie."""
    first, second = (
        model.surprisal(list(pairs[side])).clip(upper=most).groupby("sentence").agg(by)
        for side in ("one", "other")
    )
    return np.select([second - first > TIE, first - second > TIE], [1, 0], 0.5)


def accepting(model: str, repetition: int) -> Tables:
    """The networks and training texts are those of ``criteria``."""
    seed, tables = repetition_seeds(0, repetition + 1)[-1], []
    trained = replace(RIVALS[model]).fit(frank2008.training_grammar().sample(SENTENCES, seed), seed)
    for foil in FOILS:
        new = pairs(foil, seed)
        wins = {
            "new role": prefers(trained, new),
            "capped": prefers(trained, new, most=MILD),
            "familiar": prefers(trained, pairs(foil, seed, new_role=False)),
            "worst word": prefers(trained, new, by="max"),  # This came after looking.
        }
        won = pd.DataFrame(wins).groupby(new["role"]).mean().reset_index()
        tables.append(won.assign(model=model, repetition=repetition, foil=foil))
    drawn = random_pairs(seed)
    wins = {"won": prefers(trained, drawn), "capped": prefers(trained, drawn, most=MILD)}
    by_group = pd.DataFrame(wins).groupby(drawn["new roles"])
    at_random = by_group.mean().assign(pairs=by_group.size()).reset_index()
    return {
        "accepting": pd.concat(tables),
        "random-foils": at_random.assign(model=model, repetition=repetition),
    }


def shares() -> pd.DataFrame:
    """The share of pairs won: a row for each repetition, and a column for each foil and model."""
    return load("accepting").pivot_table("new role", "repetition", ["foil", "model"], sort=False)


def against_random_foils() -> pd.DataFrame:
    """The fraction of pairs won: a row for each model, and a column for each count of new roles."""
    return load("random-foils").pivot_table("won", "model", "new roles", sort=False)


def claims_by_model() -> dict[str, dict[str, Claim]]:
    """For each model's label, its verdict with each kind of designed foil."""
    claims: dict[str, dict[str, Claim]] = {}
    for (foil, model), runs in shares().items():
        name = f"accepts-{model}-{foil}"
        statement = RULE["statement"].format(model=LABELS[model], foil=foil)
        (claim,) = judged({name: RULE | {"statement": statement}}, {name: runs})
        claims.setdefault(LABELS[model], {})[foil.replace("-", " ")] = claim
    return claims


STUDIES = {
    "accepting": Study(
        accepting,
        product(repetition=range(REPETITIONS), model=RIVALS),
        {"model": "esn+", "repetition": 0},
        ["frank2008"],
        RIVALS,
        tolerance=0.01,
    )
}
