"""A reader's run, in front of the stored runs of the same experiment."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from esnlab import Result, plot_scores
from esnlab.presentation import look

BAND: dict[str, Any] = {"alpha": 0.25, "linewidth": 0, "zorder": 1}


def against_stored(own: Result, stored: Result, means: bool = False) -> Figure:
    """Figure 1 of ``own``. Behind each line, a band holds the middle 90% of the stored runs."""
    figure = plot_scores(own)
    panels = own.points.groupby(["test", "type"], sort=False)
    for axes, ((test, kind), points) in zip(figure.axes, panels):
        for model in own.scores["model"].unique():
            runs = stored.by_point(model, test)[kind].reindex(columns=points["position"])
            low, high = runs.quantile([0.05, 0.95]).to_numpy()
            # Each point gets a stretch of its own, since its neighbours may have no score.
            edges = (np.arange(len(points))[:, None] + [-0.4, 0.4, np.nan]).ravel()
            axes.fill_between(
                edges, low.repeat(3), high.repeat(3), color=look(model)["color"], **BAND
            )
            if means:
                axes.plot(edges, runs.mean().to_numpy().repeat(3), color="0.1", linewidth=1)
    return figure


def row_band(axes: Any, row: float, runs: Any, colour: str, height: float = 0.7) -> None:
    """From the lowest to the highest of some runs, and wide enough to be seen."""
    low, high = axes.get_xlim()
    margin = 0.008 * (high - low)
    width = runs.max() - runs.min() + 2 * margin
    axes.barh(row, width, height, runs.min() - margin, color=colour, **BAND | {"alpha": 0.55})
