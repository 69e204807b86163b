"""Chapter 8: the 200 stored networks of the 2006 paper."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from esnbook.display.by_word import EXAMPLES_2006, by_word, draw_by_word
from esnbook.display.diagrams import Layer, stack
from esnbook.display.looks import named
from esnbook.display.verdicts import Claims
from esnbook.studies import papers
from esnlab import ESNMLP, MODELS, evaluate, frank2006
from esnlab.papers.frank2006.experiment import CRITERION
from esnlab.papers.frank2006.measures import HARD

GIVEN = {"0.3", "0.2", "0.8", "1%", "98%"}  # These are in invented examples and in the exercises.
stored = papers.result_2006()
# A row for each network, and a column for each position that has a score.
scores = stored.by_point("esn-mlp", "systematicity")


def network(units: int, hidden: int) -> Figure:
    words = len(frank2006.true_grammar().vocabulary)
    return stack(
        [
            Layer("Word just read", f"one of {words} words", 1.7),
            Layer("Reservoir", f"{units:,} linear units", 2.4, "word vectors", loop="weights"),
            Layer("Hidden layer", f"{hidden} units", 1.45, "weights", trained=True),
            Layer("Prediction", f"{words} probabilities", 1.7, "weights", trained=True),
        ]
    )


def average_scores() -> Figure:
    return draw_by_word(by_word({"esn-mlp": scores.mean()}, EXAMPLES_2006))


def lowest_scores() -> Figure:
    lowest = scores.min(axis=1)
    edges = np.arange(np.floor(10 * lowest.min()), np.ceil(10 * lowest.max()) + 1) / 10
    figure = Figure(figsize=(5.6, 2.7))
    axes = figure.add_subplot(xlabel="a network's lowest score", ylabel="number of networks")
    groups = {
        "fails": (lowest[lowest < 0], "0.55"),
        "passes": (lowest[lowest >= 0], named("esn-mlp")["color"]),
    }
    for label, (values, colour) in groups.items():
        axes.hist(values, edges.tolist(), color=colour, edgecolor="white", label=label)
    axes.axvline(0, color="0.2", linestyle="--", linewidth=1)
    axes.legend(loc="upper left")
    return figure


def _blind_guess() -> pd.Series:
    """The score at each position for giving all words the same probability."""
    model = MODELS["uniform"].fit(frank2006.training_grammar().sample(100, seed=0))
    words = evaluate(model, frank2006.tests()["systematicity"], "generalization")
    return words.groupby(["type", "position"])["generalization"].mean()


def statements() -> dict[str, Any]:
    claims = Claims(stored.claims)
    means = scores.mean()
    experiments = scores.groupby(scores.index // papers.NETWORKS).mean()
    always_positive = experiments.min(axis=None) > 0 and claims.are("replicated", "all-positive")
    failing = scores.min(axis=1) < 0
    some_fail = 0.1 < failing.mean() < 0.25
    negative = claims["negative-scores"]
    published = float(negative.paper)
    return {
        f"when the training score passes {CRITERION}": True,
        f"so we have {len(scores)} networks in all": True,
        f"above 0 at all {len(means)} positions that have a score": means.min() > 0,
        "This was so in each of our twenty experiments": always_positive,
        f"scores {means.xs(1, level='position').mean():.2f} at the first word": True,
        f"At four positions its score is below {HARD}": (means < HARD).sum() == 4,
        f"the lowest score is only {means.min():.2f}": True,
        f"already scores {_blind_guess()[means.idxmin()]:.2f} there": True,
        f"Of our {len(scores)} networks, {failing.sum()} are worse than the memoriser": True,
        "That happens to one or two networks in every ten": some_fail,
        f"with {len(frank2006.tests()['systematicity'].corpus) // 4} sentences of each type": True,
        f"only {published}% of all predictions": True,
        f"We find {negative.ours:.1f}%, which is several times": negative.ours > 3 * published,
        "this finding does not replicate": claims.are("not replicated", "negative-scores"),
        "The main result of the 2006 paper replicates": always_positive,
        "one or two networks in every ten are worse than the memoriser somewhere": some_fail,
        f"multiplied by about {ESNMLP().spectral_radius}": True,
    }
