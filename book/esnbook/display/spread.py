"""Published figures, drawn against the spread of our paper-sized experiments."""

import math
from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from esnlab import Result
from esnlab.presentation import look

BINS = 24


def draw_spread(panels: Mapping[str, tuple[Result, str, str]]) -> Figure:
    """A dot for each experiment, stacked. ``panels`` maps a title to a result, claim and model."""
    columns, rows = min(3, len(panels)), math.ceil(len(panels) / 3)
    figure = Figure(figsize=(2.5 * columns, 1.9 * rows), layout="constrained")
    for n, (title, (result, name, model)) in enumerate(panels.items()):
        claim = next(claim for claim in result.claims if claim.claim == name)
        ours = result.details["experiments"].query("claim == @name")["ours"]
        published = float(str(claim.paper).lstrip("<> "))
        low, high = min(ours.min(), published), max(ours.max(), published)
        step = (high - low) / BINS or 1
        column = ((ours - low) / step).round()
        height = column.groupby(column).cumcount() + 0.5
        axes = figure.add_subplot(rows, columns, n + 1)
        axes.plot(low + column * step, height, "o", color=look(model)["color"], markersize=4.5)
        is_bound = isinstance(claim.paper, str)
        axes.axvline(published, color="0.15", linestyle=":" if is_bound else "-", linewidth=1.2)
        top = max(8, height.max() + 2)
        side = 1 if published - low < high - published else -1
        axes.annotate(
            "threshold" if is_bound else "paper",
            (published, top),
            (3 * side, 0),
            textcoords="offset points",
            ha="left" if side > 0 else "right",
            va="top",
        )
        axes.set(title=title, yticks=[], ylim=(0, top), xlim=(low - 2 * step, high + 2 * step))
        axes.xaxis.set_major_locator(MaxNLocator(4, integer=bool(np.all(ours % 1 == 0))))
        axes.spines["left"].set_visible(False)
    return figure
