"""Does a model prefer a sentence with a new role to an ungrammatical one of the same words?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from esnbook.display.looks import LABELS
from esnbook.studies.contrasts import Neighbours
from esnbook.studies.criteria import REPETITIONS, SENTENCES
from esnbook.studies.stored import Study, Tables, hypotheses, judged, load, product
from esnlab import MODELS, Claim, Corpus, Markov, frank2008, generator, repetition_seeds
from esnlab.base.arrays import Array, normalised
from esnlab.base.model import Model
from esnlab.base.prefixes import PrefixTree
from esnlab.beyond.text.pairs import TIE

# A good sentence and its foil. They begin alike, since some models only count first words.
FOILS = {
    # Each second pair undoes the swap of the one before it, so places alone get one of the two.
    "mirrored": [
        ("cats that see girls love dogs", "cats that see love girls dogs"),
        ("cats from dogs love girls", "cats from dogs girls love"),
        (
            "cats from dogs with boys that see mice love bats",
            "cats from dogs with that boys see mice love bats",
        ),
        (
            "cats that see dogs that boys love like mice",
            "cats that see dogs boys that love like mice",
        ),
    ],
    # In the foil each word has a place and neighbours that it can have in training.
    "tempting": [
        ("cats that dogs see love girls", "cats that girls see dogs love"),
        ("cats that boys see love dogs", "cats that dogs see boys love"),
    ],
}
DRAWS = 100  # Of other words for each of those pairs.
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


MAIN = ["esn", "esn+", "esn-mlp", "esn-class", "srn", "lstm", "transformer"]
RIVALS = {"frequencies": Markov(order=0), "positions": Positions(), "neighbours": Neighbours()}
RIVALS |= {name: MODELS[name] for name in ["kn", "class-markov", *MAIN]}


def pairs(foil: str, seed: int, new_role: bool = True) -> pd.DataFrame:
    """Each draw swaps words within their kinds. Without a new role, all nouns are animals."""
    truth, rng, rows = frank2008.true_grammar(), generator(seed, "foils"), []
    kinds = [truth.category(kind) for kind in ("N_fem", "N_male", "N_anim", "V", "P")]
    for _ in range(DRAWS):
        drawn = {old: new for kind in kinds for old, new in zip(kind, rng.permutation(kind))}
        if not new_role:
            drawn["girls"] = drawn["boys"] = drawn["giraffes"]
        for pair in FOILS[foil]:
            rows.append([" ".join(drawn.get(word, word) for word in s.split()) for s in pair])
    return pd.DataFrame(rows, columns=["good", "foil"])


def prefers(model: Any, one: Sequence[str], other: Sequence[str], most: int = IMPOSSIBLE) -> Array:
    """For each pair: 1 if ``one`` surprises the model less, 0 if more, and .5 for a tie."""
    first, second = (
        model.surprisal(list(side)).clip(upper=most).groupby("sentence").sum()
        for side in (one, other)
    )
    return np.select([second - first > TIE, first - second > TIE], [1, 0], 0.5)


def accepting(model: str, repetition: int) -> Tables:
    """The networks and training texts are those of ``criteria``."""
    seed, rows = repetition_seeds(0, repetition + 1)[-1], []
    trained = replace(RIVALS[model]).fit(frank2008.training_grammar().sample(SENTENCES, seed), seed)
    for foil in FOILS:
        new, familiar = pairs(foil, seed), pairs(foil, seed, new_role=False)
        shares = {
            "new role": prefers(trained, new["good"], new["foil"]).mean(),
            "capped": prefers(trained, new["good"], new["foil"], MILD).mean(),
            "familiar": prefers(trained, familiar["good"], familiar["foil"]).mean(),
        }
        rows.append({"model": model, "repetition": repetition, "foil": foil, **shares})
    return {"accepting": pd.DataFrame(rows)}


def claims() -> list[Claim]:
    question, entries, measured = hypotheses(__file__)["accepts"], {}, {}
    for (model, foil), runs in load("accepting").groupby(["model", "foil"], sort=False):
        name = f"accepts-{model}-{foil}"
        statement = question["statement"].format(model=LABELS[model], foil=foil)
        entries[name], measured[name] = question | {"statement": statement}, runs["new role"]
    return judged(entries, measured)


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
