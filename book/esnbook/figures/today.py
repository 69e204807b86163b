"""The figures of chapters 15 and 16: today's networks, and real speech."""

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

from esnbook.display.charts import draw_chart, rows
from esnbook.display.looks import LABELS, style
from esnbook.figures.bands import row_band
from esnbook.studies import contest, speech
from esnbook.studies.stored import word_means
from esnlab import Result
from esnlab.presentation import look


def contest_scores(runs: pd.DataFrame, own: Result) -> Figure:
    """The range of each model's stored ``runs``, and marks for the reader's ``own`` repetitions."""
    marks = word_means(own)
    stored, models = runs.set_index("model")["cosine"], list(marks.index.unique("model"))
    figure, axes = plt.subplots(figsize=(4.6, 0.9 + 0.3 * len(models)))
    axes.set(xlabel="mean cosine", xlim=(min(0.4, marks.min() - 0.05), 1.03))
    for row, model in enumerate(models):
        if model in stored:
            row_band(axes, row, stored[model], look(model)["color"])
        axes.plot(marks[model], [row] * len(marks[model]), ls="", mec="0.1", **style(model))
    axes.set_yticks(range(len(models)), [style(model)["label"] for model in models])
    axes.set(ylim=(len(models) - 0.5, -0.5))
    return figure


def along_training(curves: pd.DataFrame) -> Figure:
    labels = {"held out": "held-out bits", "cosine": "cosine on the test"}
    figure, panels = plt.subplots(1, 3, figsize=(7.6, 2.8))
    for axes, column in zip(panels, ["held out", "cosine", "predicting"]):
        for (model, tied), curve in curves[column].groupby(["model", "tied"]):
            shape = style(model) | {"ms": 3}
            if tied:
                shape |= {"ls": "--", "label": f"{shape['label']}, tied"}
            axes.plot(contest.EPOCHS, curve.to_numpy(), **shape)
        axes.set(xlabel="epochs", ylabel=labels.get(column, column), xscale="log")
        axes.set_xticks([1, 2, 4, 8, 20], [1, 2, 4, 8, 20])
        axes.minorticks_off()
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=2)
    return figure


def closing_verbs(centre: pd.DataFrame) -> Figure:
    figure, axes = plt.subplots(figsize=(5.6, 3.4))
    for model in ("lstm", "transformer", "srn", "esn-class", "esn+", "markov", "uniform"):
        axes.plot(centre[model], **style(model))
    axes.axvspan(0.8, 2.5, color="0.93", zorder=0)
    axes.set(xlabel="clauses inside each other", ylabel="cosine", xticks=centre.index)
    axes.set(xlim=(0.8, 4.2), ylim=(0.25, 1.03))
    figure.legend(loc="outside upper center", ncols=3, columnspacing=0.8)
    return figure


def cost_of_withholding(runs: pd.DataFrame, toy: pd.DataFrame, role: str) -> Figure:
    """The costs in real speech, and strokes for those in the reader's ``toy``."""
    panels = {}
    for place, title in {"at": "at the noun", "after": "after it"}.items():
        costs = speech.cost(runs, place).loc[role]
        marks = {(model, LABELS[model]): costs[model] for model in costs}
        marks["your toy", LABELS["trigram"]] = toy[place]["Kneser-Ney"]
        marks["your toy", LABELS["esn-lm"]] = toy[place]["ESN-LM"]
        panels[title] = pd.DataFrame(marks)
    limits = min(-0.5, toy.min(axis=None)), max(5, toy.max(axis=None))
    chart = rows(panels, "bits more than the control", limits, {"": 0})
    return draw_chart(chart | {"legend": False})
