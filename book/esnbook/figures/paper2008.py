"""The figures of chapters 1 to 6."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from scipy.cluster import hierarchy

from esnbook.studies import papers
from esnlab import ESN, Grammar, Result, frank2008
from esnlab.presentation import look

KINDS = {"female": "N_fem", "male": "N_male", "animal": "N_anim", "verb": "V", "preposition": "P"}


def _groups() -> dict[str, list[str]]:
    truth = frank2008.true_grammar()
    groups = {label: truth.category(name) for label, name in KINDS.items()}
    return groups | {"that, [end]": ["that", "[end]"]}


def nouns_after(prefix: str, truth: Grammar, training: Grammar) -> Figure:
    nouns = [word for kind in ("N_fem", "N_anim", "N_male") for word in truth.category(kind)]
    figure, panels = plt.subplots(1, 2, sharey=True, figsize=(6.4, 2.4))
    for axes, title, grammar in zip(panels, ["True", "Training"], [truth, training]):
        axes.bar(nouns, grammar.next_words(prefix)[nouns])
        axes.tick_params(axis="x", rotation=90)
        axes.tick_params(labelleft=True)
        axes.set(title=f"{title} grammar", ylabel="probability")
    return figure


def markov_orders(scores: Mapping[str, Any]) -> Figure:
    """``scores`` has, for each test, a row for each order and a column for each point."""
    figure, panels = plt.subplots(1, 2, figsize=(6.4, 2.7))
    for axes, (name, by_order) in zip(panels, scores.items()):
        axes.plot(by_order.mean(axis=1), "o-", label="one order throughout")
        best, colour = by_order.max(axis=0).mean(), look("markov")["color"]
        axes.axhline(best, color=colour, ls="--", label="best order at each point")
        axes.set(title=f"{name} test", xlabel="order", ylabel="mean cosine", ylim=(0, 1))
    panels[0].legend(loc="lower left")
    return figure


def states_by_word(sentence: Sequence[str], states: Any) -> Figure:
    figure, axes = plt.subplots(figsize=(6.4, 2.3))
    image = axes.imshow(states, aspect="auto", cmap="PuOr", vmin=0, vmax=1, interpolation="nearest")
    axes.set(yticks=range(len(sentence)), yticklabels=sentence, xlabel="unit")
    figure.colorbar(image, label="value")
    return figure


def fading(distances: Any, later_words: Sequence[str]) -> dict[str, Any]:
    """A chart, for sliders, of how far two states are apart after each word."""
    digits = np.log10(distances.clip(1e-14))
    panel = {
        "title": "girls … or boys …",
        "ticks": ["first word", *later_words],
        "shaded": [False] * len(digits),
        "lines": [digits.round(1).tolist()],
    }
    axis = {"y": "log10 of the distance", "range": [-14, 2]}
    return {"panels": [panel], "looks": [look("esn")], **axis}


def word_vectors(vectors: Any, words: Sequence[str]) -> Figure:
    labels = [word for group in _groups().values() for word in group]
    order = [words.index(word) for word in labels]
    figure, axes = plt.subplots(figsize=(5, 4.2))
    image = axes.imshow(vectors[np.ix_(order, order)], cmap="Greys", aspect="auto")
    axes.set_xticks(range(len(words)), labels, rotation=90, fontsize=7.5)
    axes.set_yticks(range(len(words)), labels, fontsize=7.5)
    figure.colorbar(image, label="ratio", shrink=0.6)
    return figure


def family_tree(tree: Any, words: Sequence[str]) -> Figure:
    figure, axes = plt.subplots(figsize=(4.5, 4.2))
    options = {"orientation": "right", "link_color_func": lambda _: "0.2"}
    hierarchy.dendrogram(tree, labels=words, ax=axes, **options)
    axes.tick_params(axis="y", labelsize=8)
    axes.set(xlabel="distance between vectors")
    return figure


def attractors(networks: Mapping[str, ESN]) -> Figure:
    """Each word's attractor, along the two directions in which they differ most."""
    shades = ["#56B4E9", "#7B3294", "#8C6D31", "0.2", "0.55", "0.2"]
    figure, panels = plt.subplots(1, 2, figsize=(6.6, 3.2))
    for axes, (title, network) in zip(panels, networks.items()):
        centred = network.attractors() - network.attractors().mean(axis=0)
        centred = np.pad(centred, [(0, 0), (0, 1)])  # A single unit has but one direction.
        flat = centred @ np.linalg.svd(centred)[2][:2].T
        for (label, group), marker, shade in zip(_groups().items(), "o^s+dx", shades):
            x, y = flat[[network.vocabulary.index(word) for word in group]].T
            axes.plot(x, y, marker, color=shade, label=label, markersize=7, fillstyle="none")
        axes.set(title=title, xticks=[], yticks=[])
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure


def sorted_leads(result: Result) -> Figure:
    figure, panels = plt.subplots(1, 2, figsize=(6.6, 2.7), sharey=True)
    for axes, name in zip(panels, frank2008.tests()):
        for model in ("esn", "esn+"):
            gaps = result.by_point(model, name) - result.by_point("markov", name)
            axes.plot(np.sort(gaps.mean()), **look(model))
        axes.axhline(0, color=look("markov")["color"])
        axes.axhline(-0.05, color="0.2", linestyle=":", linewidth=1)
        axes.set(title=name, xlabel="points, from worst to best", ylabel="lead", xticks=[])
    panels[0].legend()
    return figure


def search_grid(grid: pd.DataFrame) -> Figure:
    """A star marks the settings that are ``short`` of full rank, and a box the paper's best."""
    figure, panels = plt.subplots(2, 3, figsize=(7.8, 5.4))
    for axes, ((model, size), fits) in zip(panels.flat, grid.groupby(["model", "units"])):
        cells = fits.pivot_table(["score", "short"], "reservoir_scale", "input_scale")
        scores = cells["score"]
        axes.imshow(scores, cmap="Blues", vmin=0.7, vmax=0.95, aspect="auto")
        for (row, column), score in np.ndenumerate(scores):
            text = f"{score:.3f}"[1:] + ("*" if cells["short"].iloc[row, column] else "")
            axes.text(column, row, text, ha="center", va="center", c="w" if score > 0.85 else "k")
            if (size, scores.index[row], scores.columns[column]) == papers.published_setting(model):
                corner = column - 0.47, row - 0.45
                axes.add_patch(Rectangle(corner, 0.94, 0.9, fill=False, lw=2, ec="#E69F00"))
        axes.set(title=f"{look(model)['label']}, {size} units")
        axes.set(xlabel="input scale", xticks=range(4), xticklabels=scores.columns)
        axes.set(ylabel="reservoir scale", yticks=range(7), yticklabels=scores.index)
    return figure
