"""Scores after each word, with a panel for each of the four types of test sentence."""

import math
from collections.abc import Mapping, Sequence
from html import escape

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from esnbook.display.charts import Chart
from esnbook.display.looks import named
from esnbook.display.notebook import picture

# One sentence of each type. The words are short, so that they fit side by side on a phone.
EXAMPLES_2008 = {
    "SRC1": "boys that see girls love women",
    "SRC2": "boys see girls that love women",
    "ORC1": "boys that men see love girls",
    "ORC2": "boys see girls that men love",
}
EXAMPLES_2006 = {
    "SRC1": "boy that likes girls sees woman",
    "SRC2": "boy likes girls that see woman",
    "ORC1": "boys that man likes see girl",
    "ORC2": "boys like girl that man sees",
}
# The words of each type's relative clause, as the ends of a slice.
CLAUSES = {"SRC1": (1, 4), "SRC2": (3, 6), "ORC1": (1, 4), "ORC2": (3, 6)}
# These sentences stand directly above the four panels, and say how to read them.
KEY = (
    "The test has four types of sentence, and each small picture below shows one type by an "
    "example. The words in brackets say more about the noun before them. The point above a word "
    "shows the score for predicting what follows, which may be the end of the sentence."
)
SHADED = "Shaded words have no score, because the memoriser already makes no error there."


def with_brackets(words: Sequence[str], kind: str) -> str:
    start, end = CLAUSES[kind]
    clause = f"({' '.join(words[start:end])})"
    return " ".join([*words[:start], clause, *words[end:]])


def by_word(
    scores: Mapping[str, pd.Series], examples: Mapping[str, str], limits: Sequence[float] = (0, 1)
) -> Chart:
    """Each model's ``scores`` are indexed by type and position. Those without one are shaded."""
    panels = []
    for kind, sentence in examples.items():
        words = sentence.split()
        positions = range(1, len(words) + 1)
        lines = []
        for own in scores.values():
            values = own[kind].reindex(positions).round(3)
            lines.append([None if math.isnan(value) else value for value in values])
        panel = {
            "title": with_brackets(words, kind),
            "type": kind,
            "subtitle": "score after each word",
            "ticks": words,
            "shaded": [value is None for value in lines[0]],
            "lines": lines,
        }
        panels.append(panel)
    looks = [named(model) for model in scores]
    has_shading = any(True in panel["shaded"] for panel in panels)
    return {
        "panels": panels,
        "looks": looks,
        "key": f"{KEY} {SHADED}" if has_shading else KEY,
        "y": "score",
        "range": list(limits),
    }


def write_words(axes: Axes, words: Sequence[str], shaded: Sequence[bool]) -> None:
    """Write a sentence along the axis, starting at position 1, and shade some of its words."""
    positions = np.arange(1, len(words) + 1)
    axes.set_xticks(positions, words, fontstyle="italic")
    axes.set_xlim(0.5, len(words) + 0.5)
    for position in positions[np.asarray(shaded)]:
        axes.axvspan(position - 0.5, position + 0.5, color="0.89", linewidth=0)


def draw_by_word(chart: Chart) -> Figure:
    figure = Figure(figsize=(7.2, 3.8), layout="constrained")
    grid = figure.subplots(2, 2, sharey=True, gridspec_kw={"hspace": 0.1})
    for axes, panel in zip(grid.flat, chart["panels"]):
        write_words(axes, panel["ticks"], panel["shaded"])
        for look, line in zip(chart["looks"], panel["lines"]):
            scores = np.array(line, dtype=float)
            axes.plot(axes.get_xticks(), scores, linewidth=1.3, markersize=5, **look)
        axes.axhline(0, color="0.4", linewidth=0.8)
        low, high = chart["range"]
        axes.set(title=panel["title"], ylabel="score", yticks=np.linspace(low, high, 3))
        axes.set_ylim(low - 0.15, high + 0.08)
    if len(chart["looks"]) > 1:
        figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return figure


def picture_with_key(chart: Chart) -> str:
    """The HTML that a notebook shows for a chart of :func:`by_word`."""
    drawn = picture(draw_by_word(chart), "The score after each word.")
    return f"<p>{escape(chart['key'])}</p>{drawn}"
