"""Why ESN+ works: how a reservoir orders its states, and what its word vectors need."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist

from esnbook.studies.papers import published_setting
from esnbook.studies.stored import Study, Tables, hypotheses, judged, load, product
from esnlab import ESN, MODELS, Claim, Corpus, compare, cosine, frank2008, ratios
from esnlab.base.arrays import Array
from esnlab.papers.frank2008 import language

NETWORKS = ("esn", "esn+")
REPETITIONS = 10
SHARES = (0, 0.25, 0.5, 0.75, 1)
BY_CLASS = "random, one for each class"
LENGTH = 5  # Of the prefixes whose states are compared.


def distances(network: ESN, seed: int) -> pd.DataFrame:
    """How far apart the states after two prefixes are, by how much of their endings they share.

    Prefixes share at least so many last ``"words"``, or so many last ``"classes"`` though the last
    word differs. The unit is the distance between prefixes that end in different classes.
    """
    sentences = frank2008.true_grammar().sample(2000, seed)
    prefixes = sorted({words[:LENGTH] for words in sentences if len(words) >= LENGTH})
    ids = np.array([[network.vocabulary.index(word) for word in words] for words in prefixes])
    states = network.states([" ".join(words) for words in prefixes]).xs(LENGTH, level="position")

    def shared(symbols: Array) -> Array:
        first, second = np.triu_indices(len(symbols), 1)
        return np.cumprod(symbols[first, ::-1] == symbols[second, ::-1], axis=1).sum(axis=1)

    words, classes = shared(ids), shared(np.array(language.categories())[ids])
    apart = pdist(states)
    unit = apart[classes == 0].mean() or 1
    table = pd.DataFrame({"words": [1.0], "classes": [1.0]}).rename_axis("shared")
    for n in (1, 2, 3):
        alike = words >= n, (classes >= n) & (words == 0)
        table.loc[n] = [apart[pairs].mean() / unit for pairs in alike]
    return table


@dataclass
class OtherVectors(ESN):
    """ESN+ with a share of ESN's shuffled vectors mixed in, or with one of those for each class."""

    vectors: str = "0"

    def _word_vectors(self, corpus: Corpus, seed: int) -> Array:
        shuffled = ESN(self.units, representation="shuffled")._word_vectors(corpus, seed)
        if self.vectors == BY_CLASS:
            classes = language.categories()
            return shuffled[[classes.index(own) for own in classes]]
        share = float(self.vectors)
        return (1 - share) * ratios(corpus) + share * shuffled


def run(repetition: int) -> Tables:
    models = {
        f"{vectors}:{name}": replace(OtherVectors(*published_setting(name)), vectors=str(vectors))
        for vectors in (*SHARES, BY_CLASS)
        for name in NETWORKS
    }
    task = language.task("systematicity")
    scores = compare(task, models=models, repetitions=1, seed=repetition).scores
    means = scores.groupby("model", sort=False)["score"].mean().reset_index()
    corpus = task.sample(repetition)
    states = pd.concat(
        distances(MODELS[name].fit(corpus, repetition), repetition).reset_index().assign(model=name)
        for name in NETWORKS
    )
    return {
        "vectors": means.assign(repetition=repetition),
        "states": states.assign(repetition=repetition),
    }


def vector_scores() -> pd.DataFrame:
    """By repetition, each kind of vector at the better of the two settings, and Best Markov."""
    runs = load("vectors").pivot_table("score", "repetition", "model", sort=False)
    kinds = runs.columns.str.partition(":").get_level_values(0)
    best = runs.mean().groupby(kinds, sort=False).idxmax()
    return runs[best].set_axis(best.index, axis=1)


def blind_guess() -> float:
    """The mean score on the systematicity test for giving all words the same probability."""
    truth = frank2008.true_grammar().predict(frank2008.tests()["systematicity"].corpus)
    return float(np.mean(cosine(np.ones(truth.shape), truth)))


def claims() -> list[Claim]:
    states = load("states").pivot(index="repetition", columns=["model", "shared"])
    words, classes, scores = states["words"], states["classes"], vector_scores()
    measured = {
        "recent-words": words["esn", 2] / words["esn", 1],
        "recent-classes": classes["esn+", 2],
        "esn-has-no-classes": classes["esn", 2],
        "blending-hurts": scores["0.5"] - scores["0"],
        "class-vectors-suffice": scores[BY_CLASS] - scores["0"],
    }
    return judged(hypotheses(__file__), measured)


STUDIES = {
    "mechanism": Study(
        run,
        product(repetition=range(REPETITIONS)),
        {"repetition": 0},
        ["frank2008"],
        {name: MODELS[name] for name in NETWORKS},
        tolerance=0.005,
    )
}
