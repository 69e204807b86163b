"""The experiment of 2008 with Table 1 taken literally, at the size of the replication.

The table makes the three categories of noun equally likely. The replication departs from it, and
makes the twelve nouns equally likely.
"""

import numpy as np
import pandas as pd

from esnbook.studies import readings
from esnbook.studies.papers import EXPERIMENTS
from esnbook.studies.stored import Study, Tables, product
from esnlab import MODELS, frank2008
from esnlab.papers.frank2008.experiment import seeds_of
from esnlab.papers.frank2008.language import SENTENCES


def run_experiment(experiment: int) -> Tables:
    """One experiment's scores, and the two counts that the paper's text lets us compare."""
    # This call scores one pair of networks in every way, and the first way is the replication's.
    tables = readings.run_experiment(experiment, "categories", "same role", networks=1)
    scores = tables["readings"].head(1).drop(columns="reading")
    counts = pd.DataFrame([_counts(seed) for seed in seeds_of(experiment)])
    row = scores.assign(seen=counts["seen"].mean(), observations=counts["observations"].sum())
    return {"literal": row}


def _counts(seed: int) -> dict[str, int]:
    """The test sentences that occur in training, and the observations of ESN's Wilcoxon test."""
    test = frank2008.tests()["generalization"]
    training = readings.grammar("training", "categories").sample(SENTENCES, seed)
    is_new_prefix, is_new_sentence = training.lacks(test.corpus)
    after_a_word = test.position > 0
    at_the_exception = (test.types[test.item] == "ORC2") & (test.position == 5)
    prefixes = test.node[after_a_word][at_the_exception[after_a_word] & is_new_prefix]
    return {"seen": int((~is_new_sentence).sum()), "observations": len(np.unique(prefixes))}


STUDIES = {
    "literal": Study(
        run_experiment,
        product(experiment=range(EXPERIMENTS)),
        {"experiment": 5},
        ["frank2008"],
        {name: MODELS[name] for name in ("esn", "esn+")},
        tolerance=0.005,
    )
}
