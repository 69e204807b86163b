"""The figures of chapters 11 to 14."""

from collections.abc import Mapping, Set
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from esnbook.display.looks import style
from esnbook.figures.bands import row_band
from esnbook.studies import classes, criteria, readings
from esnlab import MARGIN, Result
from esnlab.papers.frank2008.measures import PUBLISHED
from esnlab.presentation import look


def all_readings(means: pd.DataFrame, holds: pd.Series) -> Figure:
    """Each reading's two averages. It is dark where ESN+ ``holds`` up at its worst point."""
    paper = [PUBLISHED[f"{model}-mean"]["matches"] for model in ("esn", "esn+")]
    ours = means.loc[tuple(choices[0] for choices in readings.OPTIONS.values())]
    figure, axes = plt.subplots(figsize=(5.2, 4))
    groups = {
        "not shown to be so": (~holds, "x", "0.6"),
        "nowhere much worse": (holds, "o", "#0072B2"),
    }
    for label, (chosen, marker, colour) in groups.items():
        own = means[chosen]
        axes.plot(own["esn"], own["esn+"], marker, color=colour, ms=3.5, label=f"ESN+ is {label}")
    axes.add_patch(
        Rectangle(
            (paper[0] - MARGIN, paper[1] - MARGIN), 2 * MARGIN, 2 * MARGIN, fill=False, lw=0.6
        )
    )
    axes.plot(*paper, "k+", ms=10)
    pointer: dict[str, Any] = {
        "textcoords": "offset points",
        "arrowprops": {"arrowstyle": "-", "lw": 0.6},
    }
    axes.annotate("the paper", (paper[0], paper[1]), (-75, 22), **pointer)
    axes.annotate("ours", (ours["esn"], ours["esn+"]), (-8, 28), **pointer)
    axes.set(xlabel="ESN's average", ylabel="ESN+'s average")
    figure.legend(loc="outside upper center", reverse=True)
    return figure


def cosine_against_predicting(points: pd.DataFrame) -> Figure:
    runs = points.groupby(["paper", "model", "repetition"])[["cosine", "predicting"]].mean()
    figure, panels = plt.subplots(1, 2, figsize=(6.6, 3.3))
    for axes, paper in zip(panels, criteria.PAPERS):
        for model in criteria.RIVALS:
            own = runs.loc[paper, model]
            axes.plot(own["predicting"], own["cosine"], ls="", **style(model))
        ceiling = runs.loc[paper, "perfect learner"]["cosine"].mean()
        axes.axhline(ceiling, color="0.2", linestyle="--", linewidth=0.8)
        axes.text(0.5, ceiling - 0.01, "perfect learner", ha="center", va="top")
        axes.set(title=f"the language of {paper[-4:]}", xlabel="predicting")
        axes.set(ylabel="mean cosine", ylim=(0.45, 1.02), xlim=(-0.7, 1.1))
        axes.set_xticks([-0.5, 0, 0.5, 1])
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=2)
    return figure


def predicting_and_contrast(runs: pd.DataFrame) -> Figure:
    models = list(runs["model"].unique())
    figure, panels = plt.subplots(1, 2, figsize=(6.4, 2.2), sharey=True)
    for axes, metric in zip(panels, ["predicting", "contrast"]):
        for row, model in enumerate(models):
            own = runs.loc[runs["model"] == model, metric]
            axes.plot(own, [row] * len(own), ls="", alpha=0.6, **look(model, 1))
        axes.axvline(0, color="0.7", linewidth=0.8, zorder=0)
        axes.set(xlabel=metric, xlim=(-0.7, 1.08), ylim=(len(models) - 0.5, -0.5))
        axes.set_yticks(range(len(models)), [look(model)["label"] for model in models])
    return figure


def shared_frames(frames: Mapping[str, Set[Any]]) -> Figure:
    share = [[len(own & other) / len(own) for other in frames.values()] for own in frames.values()]
    labels = [kind[2:].replace("_", " ") for kind in frames]
    figure, axes = plt.subplots(figsize=(3.7, 3.3))
    axes.imshow(share, cmap="Greys", vmin=0, vmax=1.2)
    for (row, column), value in np.ndenumerate(share):
        ink = "w" if value > 0.7 else "k"
        axes.text(column, row, f"{value:.0%}", ha="center", va="center", c=ink)
    axes.set_xticks(range(len(labels)), labels, rotation=45, ha="right")
    axes.set_yticks(range(len(labels)), labels)
    axes.set(ylabel="frames of", xlabel="that also take")
    return figure


def _language_rows(axes: Any, names: list[str]) -> None:
    short = [name.replace("development/", "").replace("/", ": ") for name in names]
    axes.set_yticks(range(len(names)), short, fontsize=8)
    axes.set(xlabel="mean cosine", ylim=(len(names) - 0.5, -0.5))
    axes.tick_params(labelleft=True)
    axes.grid(axis="y", color="0.92")
    axes.set_axisbelow(True)


def _mark(model: str) -> dict[str, Any]:
    ring = {"markersize": 9, "markerfacecolor": "none"} if model == "class-markov" else {}
    return style(model) | {"ls": ""} | ring


def own_contest(results: Mapping[str, Result], stored: pd.DataFrame) -> Figure:
    """The reader's scores by language, over the range of the stored ones at default settings."""
    choices = {"markov": "on the test"} | dict.fromkeys(classes.RIVALS, "default")
    scores = pd.DataFrame({n: r.summary().set_index("model")["score"] for n, r in results.items()})
    figure, axes = plt.subplots(figsize=(5.6, 1.2 + 0.35 * len(results)))
    axes.set(xlim=(min(0.3, scores.min(axis=None) - 0.05), 1.03))
    for model, choice in choices.items():
        axes.plot(scores.loc[model], range(len(results)), **_mark(model))
        for row, language in enumerate(results):
            if (model, choice, language) in stored:
                row_band(axes, row, stored[model, choice, language], look(model)["color"])
    _language_rows(axes, list(results))
    figure.legend(loc="outside upper center", ncols=2)
    return figure


def tuned_contest(means: pd.Series) -> Figure:
    order = classes.LANGUAGES
    figure, panels = plt.subplots(1, 2, figsize=(7.6, 5), sharey=True)
    for axes, tuning in zip(panels, ["blind", "on the test"]):
        choices = {"markov": "on the test"} | dict.fromkeys(classes.RIVALS, tuning)
        for model, choice in choices.items():
            axes.plot(means[model, choice][order], range(len(order)), **_mark(model))
        axes.set(title=f"tuned {tuning}", xlim=(0.3, 1.03))
        _language_rows(axes, order)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=2)
    return figure


def after_a_clause() -> Figure:
    bands = {"1–3": (1, 3), "4–7": (4, 7), "8–12": (8, 12), "13+": (13, 1000)}
    by_length = pd.DataFrame({n: classes.at_the_verb(*band).mean() for n, band in bands.items()})
    choices = {"markov": "on the test", "class-markov": "on the test", "esn-class": "blind"}
    figure, panels = plt.subplots(1, 2, figsize=(6.6, 2.9), sharey=True)
    for axes, name in zip(panels, ["long-clause", "attractors"]):
        for model, choice in choices.items():
            axes.plot(list(bands), by_length.loc[model, choice, f"memory/{name}"], **style(model))
        axes.set(title=name, xlabel="words in the clause", ylabel="cosine", ylim=(0, 1.05))
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=2)
    return figure


def blind_against_test(tried: pd.DataFrame, markov: float) -> Figure:
    figure, panels = plt.subplots(1, 2, sharey=True, figsize=(6.4, 2.8))
    for axes, model in zip(panels, ["esn", "esn+"]):
        own = tried[tried["model"] == model]
        pick = own[own["chosen blind"]]
        axes.axhline(markov, color="0.5", linestyle="--")
        axes.plot(own["score blind"], own["score test"], ls="", **look(model))
        axes.plot(pick["score blind"], pick["score test"], "o", ms=11, mfc="none", c="0.2")
        axes.set(title=look(model)["label"], xlabel="blind score", ylabel="cosine on the test")
        axes.set(ylim=(0, 1.05))
        axes.locator_params(axis="x", nbins=4)
    return figure
