"""The project on today's networks: a small LSTM and a small Transformer, beside ESN+."""

from typing import Any

import pandas as pd
from IPython.display import HTML
from matplotlib.figure import Figure

from esnbook.display.looks import among_others
from esnbook.display.notebook import CHECKED_IN_THE_RUN
from esnbook.studies import contest
from esnbook.studies.stored import load
from esnbook.widgets.places import mean_predictions, two_places

TODAY = ["transformer", "lstm"]
GIVEN: set[str] = set()
by_depth = load("contest-centre").pivot_table("cosine", "clauses", "model")


def at_and_after_the_noun() -> HTML:
    finding = "All three networks cope with a noun in a new role, and none of them expects it."
    return two_places([*TODAY, "esn+"], finding)


def closing_verbs() -> Figure:
    figure = Figure(figsize=(5.2, 3.3))
    axes = figure.add_subplot(xlim=(0.8, 5.5), ylim=(0, 1.1), xticks=by_depth.index)
    axes.axvspan(0.8, 2.5, color="0.9", linewidth=0)
    axes.text(1.65, 0.05, "as deep as\nin training", ha="center")
    axes.text(3.5, 0.05, "deeper than\nin training", ha="center")
    looks = {model: among_others(model) for model in [*TODAY, "esn+"]}
    looks["uniform"] = {"label": "Blind guess", "color": "0.35", "linestyle": "--"}
    # The last two lines end close together, so their labels are moved apart.
    shifts = {"uniform": 0.02, "esn+": -0.02}
    for model, look in looks.items():
        scores = by_depth[model]
        axes.plot(scores, **look)
        axes.text(4.1, scores[4] + shifts.get(model, 0), look["label"], va="center")
    axes.set(xlabel="clauses inside each other", ylabel="score for the last verbs")
    return figure


def expectation_during_training() -> pd.Series:
    """The Transformer's expectation score after so many passes through its training sentences."""
    runs = load("contest-epochs").query("model == 'transformer' and not tied")
    return runs.groupby("epoch")["predicting"].mean()


def statements() -> dict[str, Any]:
    example = mean_predictions().loc["boys see girls"].loc[[*TODAY, "esn+"]]
    roles = load("contest").query("gap == 'roles'")
    expectation = roles.pivot_table("predicting", "language", "model")
    highest = expectation[TODAY].max(axis=None)
    deepest = by_depth.loc[4]
    better_at_depth = deepest[TODAY].min() > deepest["esn+"] + 0.1
    return {
        "they predict almost exactly what the grammar does": example["coping"].min() > 0.99,
        "they give that word almost no probability": example["the noun"].max() < 0.01,
        "We also let every network try eight settings": contest.BUDGET == 8,
        f"the LSTM and the Transformer were {highest:.2f} at most": True,
        "Those of ESN+ were no higher": expectation["esn+"].max() < highest + 0.01,
        "and scores almost one half": by_depth["uniform"].between(0.4, 0.5).all(),
        "ESN+ is no better than a blind guess": deepest["esn+"] < deepest["uniform"] + 0.01,
        "The LSTM and the Transformer still do better than that": (
            deepest[TODAY].min() > deepest["uniform"] + 0.1
        ),
        "neither of those two networks has mastered such sentences": deepest[TODAY].max() < 0.9,
        "Again the expectation score is far from 1": CHECKED_IN_THE_RUN,
        "they cope with a noun in a new role, but they do not expect it there": highest < 0.1,
        "they handle very deep sentences much better than ESN+": better_at_depth,
    }
