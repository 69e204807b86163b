"""Chapter 10: the network of the 2006 paper, with one setting changed at a time."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from esnbook.studies import variants
from esnbook.widgets.tries import Backdrop, Curve
from esnbook.widgets.variations import PUBLISHED, Variations
from esnlab.scoring.statistics import mean

USUAL = variants.PUBLISHED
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
    loss = by_position.loc[USUAL].mean() - by_position.loc["radius 0.1"].mean()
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
        f"falls to {score['radius 0.1']:.2f}, and most networks score below 0": most_fail[
            "radius 0.1"
        ],
        "The loss is especially large after the last word": (
            loss.xs(6, level="position").mean() > loss.mean() + 0.1
        ),
        "brings no further gain": score["radius 0.9"] < score[USUAL] + 0.01,
        f"is only {score['30 units']:.2f}, and again most networks fail": most_fail["30 units"],
        f"the training score is {training[USUAL]:.2f}": True,
        f"Their training score also falls, to {training['radius 0.1']:.2f}": True,
        f"Their training score is only {training['30 units']:.2f}": True,
        f"the average score on the test is already {score['300 units']:.2f}": True,
        f"does fall, from {score[USUAL]:.2f} to {score['no hidden layer']:.2f}": layer_helps,
        f"still have a training score of {training['no hidden layer']:.2f}": learns_as_well,
        f"with 40 hidden units the score is still {score['40 hidden units']:.2f}": (
            score["40 hidden units"] > score[USUAL] - 0.02
        ),
        "more and more networks fail": alone["30 units"] < alone["100 units"] < alone[USUAL],
        "the average score is lower, but most networks still stay above 0": (
            score["radius 0.3"] < score[USUAL] - 0.1 and not most_fail["radius 0.3"]
        ),
        "Even the paper's settings are no guarantee": alone[USUAL] < variants.NETWORKS,
        "the group with 100 units passes, although many of its members fail": (
            group_lowest["100 units"] > 0 and alone["100 units"] < 0.75 * variants.NETWORKS
        ),
        "a reservoir scale of 0.1 fails even by the paper's rule": group_lowest["radius 0.1"] < 0,
        "so close to 0 that its verdict depends on luck": abs(group_lowest["30 units"]) < 0.1,
        "it does not learn the language well, and it usually fails": (
            training[without_memory].max() < 0.75 and most_fail[without_memory].all()
        ),
        "it is not needed for learning the language, but it helps with nouns in new roles": (
            learns_as_well and layer_helps
        ),
        "still passes with a tenth of the units": group_lowest["100 units"] > 0,
    }
