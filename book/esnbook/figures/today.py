"""The figures of chapters 15 and 16: today's networks, and real speech."""

from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

from esnbook.display.looks import LABELS, style
from esnbook.figures.bands import row_band
from esnbook.studies import contest, speech
from esnlab import Result
from esnlab.presentation import look

TITLES = {"frank2008": "2008", "frank2006": "2006", "elman1991": "Elman's"}
ORDER = [*contest.BASELINES, *contest.NETWORKS]
SPEECH_NAMES = {"esn-random": "ESN-LM, random", "esn-lm": "ESN-LM"}
SPEECH_NAMES |= {"esn-classes": "ESN-LM, classes", "lstm": "LSTM"}


def contest_scores(runs: pd.DataFrame, own: Result | None = None, language: str = "") -> Figure:
    """The range of each model's stored ``runs``, and marks for the reader's ``own`` repetitions."""
    titles = TITLES | ({} if own is None or language in TITLES else {language: "yours"})
    figure, panels = plt.subplots(1, len(titles), figsize=(7.6, 3.1), sharey=True)
    marks = None if own is None else own.scores.groupby(["model", "repetition"])["score"].mean()
    for axes, (name, title) in zip(panels, titles.items()):
        axes.set(title=f"language: {title}", xlabel="mean cosine")
        axes.set(xlim=(0.4 if marks is None else min(0.4, marks.min() - 0.05), 1.03))
        stored = runs[runs["language"] == name].set_index("model")["cosine"]
        for row, model in enumerate(ORDER):
            if model in stored:
                row_band(axes, row, stored[model], look(model)["color"])
            if marks is not None and name == language and model in marks:
                axes.plot(marks[model], [row] * len(marks[model]), ls="", mec="0.1", **style(model))
        if len(stored):
            axes.axvline(stored["markov"].mean(), color="0.7", zorder=0)
        axes.set_yticks(range(len(ORDER)), [LABELS[model] for model in ORDER])
        axes.grid(axis="y", color="0.94")
        axes.set_axisbelow(True)
    axes.set(ylim=(len(ORDER) - 0.5, -0.5))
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


def _dots(axes: Any, values: pd.DataFrame, shift: float = 0, **shape: Any) -> None:
    """A row of dots for each model, one for each split."""
    for row, model in enumerate(values):
        axes.plot(values[model], [row + shift] * len(values), ls="", alpha=0.6, **shape)
        shape.pop("label", None)
    axes.set_yticks(range(values.shape[1]), [SPEECH_NAMES.get(model, model) for model in values])
    axes.set_ylim(values.shape[1] - 0.5, -0.5)
    axes.tick_params(labelleft=True)
    axes.axvline(0, color="0.6", linewidth=0.8, zorder=0)


def bits_saved(lead: pd.DataFrame) -> Figure:
    figure, panels = plt.subplots(1, 2, figsize=(7, 2.2), sharex=True)
    for axes, (role, title) in zip(panels, speech.ROLES.items()):
        _dots(axes, lead.loc[role], marker="o", color=look("esn+")["color"])
        axes.set(title=title, xlabel="bits saved after the noun")
    return figure


def cost_of_withholding(runs: pd.DataFrame, toy: pd.DataFrame, toy_role: str) -> Figure:
    """Dots for real speech, and large open marks for the reader's ``toy``."""
    places = {
        "at": (-0.15, "s", "#E69F00", "at the noun"),
        "after": (0.15, "o", "#0072B2", "after it"),
    }
    rows = [list(speech.MODELS).index(model) for model in ("trigram", "esn-lm")]
    figure, panels = plt.subplots(1, 2, figsize=(7, 3.3), sharex=True)
    for axes, (role, title) in zip(panels, speech.ROLES.items()):
        for place, (shift, marker, colour, label) in places.items():
            _dots(
                axes,
                speech.cost(runs, place).loc[role],
                shift,
                marker=marker,
                c=colour,
                label=label,
            )
            if role == toy_role:
                own = toy.loc[["Kneser-Ney", "ESN-LM"], place]
                heights = [row + shift for row in rows]
                axes.plot(own, heights, marker, ms=10, mfc="none", mew=1.5, c=colour)
        axes.set(title=title, xlabel="bits more than the control")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=2)
    return figure
