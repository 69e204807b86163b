"""Chapter 10: the network of the 2006 paper, with one setting changed at a time."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from esnbook.studies import variants
from esnbook.widgets.tries import Backdrop, Curve
from esnbook.widgets.variations import PUBLISHED, Variations
from esnlab.scoring.statistics import mean

USUAL = variants.PUBLISHED
SLOWER = "no hidden layer, rate .001"
# For each slider, the stored variant at each of its values.
ALONG: dict[str, dict[float, str]] = {
    "units": {30: "30 units", 100: "100 units", 300: "300 units", 1000: USUAL},
    "reservoir_scale": {
        0.1: "radius 0.1",
        0.3: "radius 0.3",
        0.5: "radius 0.5",
        0.7: USUAL,
        0.9: "radius 0.9",
    },
    "hidden_units": {0: "no hidden layer", 10: USUAL, 40: "40 hidden units"},
}
# The rows of the chapter's table.
ROWS = {
    "As in the paper": USUAL,
    "Only 300 units": "300 units",
    "Only 100 units": "100 units",
    "Only 30 units": "30 units",
    "Reservoir scale of 0.3": "radius 0.3",
    "Reservoir scale of 0.1": "radius 0.1",
    "No hidden layer": "no hidden layer",
}
GIVEN = {"1.1"}  # This is in an exercise.
by_position = variants.scores_by_position()
# A row for each repetition, and a column for each variant.
mean_scores = by_position.mean(axis=1).unstack("variant")


def backdrop() -> Backdrop:
    curves = {}
    for setting, names in ALONG.items():
        runs = {("esn-mlp", value): mean_scores[name] for value, name in names.items()}
        curves[setting] = Curve(pd.DataFrame(runs), list(names), log=setting == "units")
    return Backdrop(curves, PUBLISHED, ("Memoriser", 0), (-0.05, 1))


def sliders(seed: int = 0, **setting: Any) -> Variations:
    return Variations(backdrop(), seed, **setting)


def against(setting: str) -> Figure:
    figure = backdrop().figure(setting)
    figure.set_size_inches(5.6, 2.7)
    return figure


def statements() -> dict[str, Any]:
    summary = variants.summary()
    score = summary["mean score"]
    training = summary["training score"]
    alone = summary["networks that pass"]
    group_lowest = summary["lowest mean score"]
    most_fail = alone < variants.NETWORKS / 2
    # This is how much a variant's networks differ from each other at an average position.
    spread = by_position.groupby("variant").std().mean(axis=1)
    without_memory = ["30 units", "radius 0.1"]
    learns_as_well = abs(training["no hidden layer"] - training[USUAL]) < 0.01
    # A variant shares its texts and seeds with the published network, so we compare in pairs.
    layer_helps = mean(mean_scores[USUAL] - mean_scores["no hidden layer"]).low > 0
    table = {
        f"| {title} | {alone[name]} of {variants.NETWORKS} |": True for title, name in ROWS.items()
    }
    return table | {
        f"learns from {variants.SENTENCES:,} sentences": True,
        f"their average score is {score[USUAL]:.2f}": True,
        f"At the paper's scale of {PUBLISHED['reservoir_scale']}, about half": (
            round(PUBLISHED["reservoir_scale"] ** 2, 1) == 0.5
        ),
        f"the average score on the test falls to {score['radius 0.1']:.2f}": True,
        "brings no further gain": score["radius 0.9"] < score[USUAL] + 0.01,
        f"With 30 units, the average score is only {score['30 units']:.2f}": True,
        f"the training score is {training[USUAL]:.2f}": True,
        f"The training score also falls, to {training['radius 0.1']:.2f}": True,
        f"the training score is only {training['30 units']:.2f}": True,
        f"the average score on the test is already {score['300 units']:.2f}": True,
        f"does fall, from {score[USUAL]:.2f} to {score['no hidden layer']:.2f}": layer_helps,
        f"still have a training score of {training['no hidden layer']:.2f}": learns_as_well,
        f"with 40 hidden units the score is still {score['40 hidden units']:.2f}": (
            score["40 hidden units"] > score[USUAL] - 0.02
        ),
        "Most networks fail with a tiny reservoir": most_fail[without_memory].all(),
        "a few fail even with the paper's settings": alone[USUAL] < variants.NETWORKS,
        f"falls to {score['radius 0.3']:.2f}, and yet most networks pass": (
            not most_fail["radius 0.3"]
        ),
        f"Their average score is still only {score[SLOWER]:.2f}": (
            score[SLOWER] < score[USUAL] - 0.05
        ),
        "Without a hidden layer, more than half of the networks fail": most_fail["no hidden layer"],
        "The scores now vary much less": spread[SLOWER] < spread["no hidden layer"] / 2,
        "and all sixty pass": alone[SLOWER] == variants.NETWORKS,
        "a network that learns slowly enough can pass without it": not most_fail[SLOWER],
        "the group with 100 units passes, although many of its members fail": (
            group_lowest["100 units"] > 0 and alone["100 units"] < 0.75 * variants.NETWORKS
        ),
        "With a reservoir scale of 0.1, the group as a whole fails": group_lowest["radius 0.1"] < 0,
        "it does not learn the language well, and it usually fails": (
            training[without_memory].max() < 0.75 and most_fail[without_memory].all()
        ),
        "it raises the score with nouns in new roles": layer_helps,
        "A network without that layer still learns the language": learns_as_well,
        "still passes with a tenth of the units": group_lowest["100 units"] > 0,
    }
