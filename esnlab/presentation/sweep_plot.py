"""A sweep's table as lines with intervals."""

from itertools import cycle
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from esnlab.checks import InputError
from esnlab.experiments.sweeps import SIZE, means
from esnlab.presentation.plots import LITERAL_STYLE, LOOKS, PALETTE, axis_label, look
from esnlab.scoring.metrics import Metric, choose_metrics


def plot_sweep(table: pd.DataFrame, metric: str | Metric | None = None) -> Figure:
    """Draw a :func:`sweep`: mean scores over ``sentences``, or over the setting with most values.

    There is a line for each model and combination of the other settings, up to the best twelve.
    Bars are 95% intervals over the repetitions, on this very test. A table that was read from
    ``sweep.csv`` does not know its ``metric``, so name it.
    """
    if not isinstance(table, pd.DataFrame) or not {"model", "repetition", "score"} <= {*table}:
        raise InputError("expected a sweep's table, with the columns model, repetition and score")
    (measure,) = choose_metrics(metric) if metric else [table.attrs.get("metric")]
    # Before the repetition, rank is a setting. Joined tables may have settings after it.
    after = table.columns[table.columns.get_loc("repetition") :]
    names = [name for name in table.columns.drop("model") if name not in after]
    names += list(after.difference(["repetition", "score", "rank"]))
    if table.duplicated(["model", *names, "repetition"]).any() or "Unnamed: 0" in table:
        raise InputError("the table has a fit twice, or a column of row numbers")
    varied = [name for name in names if table[name].nunique() > 1]
    varied.sort(key=lambda name: (name != SIZE, -table[name].nunique()))
    along = (varied or names or ["model"])[0]
    lines = _lines(means(table, names, measure), along, varied[1:])
    shown = _best(lines, measure.sign if measure else 1)
    taken = {LOOKS[model][1] for model in table["model"] if model in LOOKS}
    free = cycle([colour for colour, _ in PALETTE if colour not in taken] or ["0.2"])
    colours = {m: LOOKS[m][1] if m in LOOKS else next(free) for m in table["model"].unique()}
    with mpl.rc_context(LITERAL_STYLE):
        figure = Figure(figsize=(6.4, 3 + 0.2 * len(shown)))
        axes = figure.add_subplot(xlabel=along.replace("_", " "))
        x = _lay_out(axes, list(lines[shown[0]].index))
        for key, (_, marker), dashes in zip(shown, PALETTE, cycle(["-", "--", ":"])):
            line, colour = lines[key], colours[key[0]]
            axes.plot(x, line["score"], label=key[1], ls=dashes, c=colour, marker=marker, ms=5)
            axes.vlines(x, line["low"], line["high"], colors=colour, linewidth=1)
            axes.scatter([*x, *x], [*line["low"], *line["high"]], c=colour, marker="_", lw=1)
        axes.set(ylabel=f"mean {axis_label(measure) if measure else 'score'}")
        if (repetitions := table["repetition"].nunique()) > 1:
            axes.set_title(f"Bars are 95% intervals over {repetitions} repetitions", loc="right")
        chosen = f"the {'best' if measure else 'highest'} {len(shown)} of {len(lines)}"
        title = chosen if len(shown) < len(lines) else None
        figure.legend(loc="outside lower center", title=title, handlelength=3.5)
    return figure


def _lines(found: pd.DataFrame, along: str, others: list[str]) -> dict[Any, pd.DataFrame]:
    """By model and label, a row for each value of the axis."""
    has_axis = found[along].notna().groupby(found["model"]).transform("any")
    if (is_none := has_axis & found[along].isna()).any():
        found = found.assign(**{along: found[along].astype(object).mask(is_none, "None")})
    values, lines = list(found[along].dropna().unique()), {}
    if pd.api.types.is_numeric_dtype(found[along]):
        values.sort()
    for (model, *settings), own in found.groupby(["model", *others], dropna=False, sort=False):
        parts = [f"{name} {value}" for name, value in zip(others, settings) if pd.notna(value)]
        label = ", ".join([look(model)["label"], *(part.replace("_", " ") for part in parts)])
        label += " (gaps are infinite)" if np.isinf(own["score"]).any() else ""
        if own[along].isna().all():  # A model that lacks the setting is a level line.
            own = pd.concat([own[:1]] * len(values)).assign(**{along: values})
        lines[model, label] = own.set_index(along).reindex(values)
    return lines


def _best(lines: dict[Any, pd.DataFrame], sign: float) -> list[Any]:
    """All lines if there is room. Else each model's best, then each one's next best, and so on."""
    if len(lines) <= len(PALETTE):
        return list(lines)
    peaks = pd.Series({key: (sign * line["score"]).max() for key, line in lines.items()})
    places = peaks.groupby(level=0).rank(ascending=False, method="first")
    return list(places.sort_values(kind="stable").index[: len(PALETTE)])


def _lay_out(axes: Any, values: list[Any]) -> list[float]:
    """Where the values stand: numbers at their true distances, and names side by side."""
    x = [float(n) for n in range(len(values))]
    if all(isinstance(v, float | int | np.number) and not isinstance(v, bool) for v in values):
        positive = [value for value in values if value > 0] or [1]
        if max(positive) < 10 * min(positive):
            x = list(map(float, values))
        elif len(positive) == len(values):  # A log scale has no room for 0.
            x = list(map(float, values))
            axes.set_xscale("log")
    places = axes.xaxis.get_transform().transform(np.array(x))
    labelled = [0]
    for n, place in enumerate(places):  # Labels that would touch are left out.
        if place - places[labelled[-1]] > 0.06 * np.ptp(places):
            labelled.append(n)
    axes.set_xticks(x, [str(value) if n in labelled else "" for n, value in enumerate(values)])
    axes.minorticks_off()
    return x
