"""Charts as plain data, which both matplotlib and the page's script can draw.

A chart has ``looks``, an axis ``y`` with its ``range``, and ``panels``, as ``score_chart`` gives
them. A panel has a ``title``, ``ticks``, and in ``lines`` a value for each look and tick. It may
have ``bands`` of (low, high) around those, labelled ``guides``, and its own ``y`` and ``range``.
Ticks run along the bottom, unless the chart's ``kind`` is "rows" or "bars". A ``note`` is text
that goes under the chart, and a ``key`` goes above it and says how to read it. ``digits`` gives
the decimals of the values that are written beside the rows.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from esnbook.display.looks import INK, LABELS, among_others, kinds_of_word, named, style
from esnlab.presentation import draw

Chart = dict[str, Any]
FULL_NAMES = {
    "female": "female noun",
    "male": "male noun",
    "animal": "animal noun",
    "prep.": "preposition",
    "that": "“that”",
}


def _plain(value: float) -> float | None:
    return round(float(value), 5) if math.isfinite(value) else None


def rows(
    panels: Mapping[str, pd.DataFrame],
    y: str,
    limits: Sequence[float],
    guides: Mapping[str, float] | None = None,
) -> Chart:
    """A mark for the mean of each column, and a band over its runs. Columns are (model, tick)."""
    first = next(iter(panels.values()))
    models = list(first.columns.unique(0))
    chart: Chart = {"kind": "rows", "y": y, "range": [*map(_plain, limits)], "panels": []}
    for title, runs in panels.items():
        ticks = list(runs.columns.unique(1))
        cells = [
            [runs.get((model, tick), pd.Series([np.nan])) for tick in ticks] for model in models
        ]
        chart["panels"].append(
            {
                "title": title,
                "ticks": ticks,
                "lines": [[_plain(cell.mean()) for cell in line] for line in cells],
                "bands": [[_band(cell) for cell in line] for line in cells],
                "guides": {label: _plain(value) for label, value in (guides or {}).items()},
            }
        )
    return chart | {"looks": [style(model) for model in models]}


def _band(runs: pd.Series) -> list[float | None] | None:
    known = runs.count() > 1 and math.isfinite(runs.mean())
    return [_plain(runs.min()), _plain(runs.max())] if known else None


def by_model(panels: Mapping[str, pd.DataFrame], *axis: Any, **options: Any) -> Chart:
    """Like ``rows``, where each column is a model and gets a row to itself."""
    tables = {}
    for title, runs in panels.items():
        pairs = [(model, among_others(model)["label"]) for model in runs]
        tables[title] = runs.set_axis(pd.MultiIndex.from_tuples(pairs), axis=1)
    return rows(tables, *axis, **options) | {"legend": False}


def bars(title: str, shares: pd.DataFrame) -> Chart:
    """Probabilities, with a row for each kind of word and a column for each model."""
    chart = rows({title: shares.unstack().to_frame().T}, "probability", (0, 1))
    return chart | {"kind": "bars", "looks": [named(model) for model in shares]}


def by_kind(prefix: str, predictions: Mapping[str, pd.Series]) -> Chart:
    """Each model's prediction in the language of the 2008 paper, summed by kind of word."""
    table = pd.DataFrame(predictions)
    kinds = {
        FULL_NAMES.get(kind, kind): table.loc[words].sum()
        for kind, words in kinds_of_word().items()
    }
    return bars(f"Next word after “{prefix}”", pd.DataFrame(kinds).T)


def curves(panels: Mapping[str, pd.DataFrame], x: str, y: str, **axis: Any) -> Figure:
    """A line for each column, over the index. One that is no model gets dashes of its own."""
    figure = Figure(figsize=(min(7.6, 1.8 + 2.6 * len(panels)), 3.1))
    row = figure.subplots(1, len(panels), squeeze=False, sharey=bool(y), subplot_kw=axis)[0]
    for axes, (title, table) in zip(row, panels.items()):
        axes.set(title=title, xlabel=x, ylabel=y)
        for name, dashes in zip(table, cycle(["-", "--", ":", "-."])):
            axes.plot(
                table[name], **style(name) if name in LABELS else {"ls": dashes, "label": name}
            )
        if len(table) < 10:
            axes.set_xticks(axes.convert_xunits(table.index), table.index)
        else:
            axes.xaxis.set_major_formatter("{x:g}")
        axes.yaxis.set_major_formatter(
            lambda value, _: np.format_float_positional(value, 9, trim="-")
        )
        axes.minorticks_off()
        axes.grid(axis="y", color="0.9")
    entries = axes.get_legend_handles_labels()
    figure.legend(*entries, loc="outside upper center")
    return figure


def draw_chart(chart: Chart) -> Figure:
    if "kind" not in chart:
        return draw(chart)
    panels, legend = chart["panels"], chart.get("legend", True)
    lanes = np.isfinite(np.array(panels[0]["lines"], dtype=float)).sum(axis=0).max()
    height = 0.95 + 0.35 * legend + (0.12 + 0.15 * lanes) * len(panels[0]["ticks"])
    figure = Figure(figsize=(min(7.6, 1.6 + 3 * len(panels)), height), layout="constrained")
    for n, panel in enumerate(panels, 1):
        axes = figure.add_subplot(1, len(panels), n)
        _draw_rows(axes, chart, panel)
        # Repeated labels would run into the values of the panel to their left.
        has_own_labels = n == 1 or panel["ticks"] != panels[0]["ticks"]
        axes.tick_params(labelleft=has_own_labels, length=0)
    if legend:
        figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=2)
    return figure


def _draw_rows(axes: Any, chart: Chart, panel: Chart) -> None:
    values, ticks = np.array(panel["lines"], dtype=float), panel["ticks"]
    # Models that share a row each get a lane, so that one does not hide another.
    in_lane = np.isfinite(values) & [[look["marker"] != "|"] for look in chart["looks"]]
    width = 0.8 / max(in_lane.sum(axis=0).max(), 1)
    lanes = (in_lane.cumsum(axis=0) - (in_lane.sum(axis=0) + 1) / 2) * in_lane
    beside = axes.get_yaxis_transform()
    for look, line, bands, lane in zip(chart["looks"], values, panel["bands"], lanes):
        heights = np.arange(len(ticks)) + width * lane
        for height, value in zip(heights, line):
            if math.isfinite(value) and look["marker"] != "|":
                text = f"{value:z.{chart.get('digits', 2)}f}"
                axes.text(1.02, height, text, transform=beside, va="center", fontsize=9)
        if chart["kind"] == "bars":
            paint = {"color": look["color"], "ec": look["color"], "fill": look["color"] != INK}
            axes.barh(heights, line, 0.8 * width, label=look["label"], **paint)
            continue
        for height, band in zip(heights, bands):
            if band:
                axes.plot(band, [height] * 2, color=look["color"], alpha=0.35, linewidth=5)
        axes.plot(
            line, heights, linestyle="", markersize=12 if look["marker"] == "|" else 5, **look
        )
    for label, value in panel["guides"].items():
        axes.axvline(value, color="0.3", linestyle="--", linewidth=0.8)
        axes.annotate(
            label, (value, 1), xycoords=("data", "axes fraction"), ha="center", va="bottom"
        )
    low, high = panel.get("range") or chart["range"]
    room = 0.03 * (high - low) * (chart["kind"] != "bars")
    axes.set(xlim=(low - room, high + room), ylim=(len(ticks) - 0.5, -0.5))
    axes.set(yticks=range(len(ticks)), yticklabels=ticks, xlabel=panel.get("y", chart["y"]))
    axes.spines[:].set_visible(False)
    axes.grid(axis="x", color="0.85")
    axes.set_axisbelow(True)
    axes.set_title(panel["title"], pad=14 if any(panel["guides"]) else 6)
    for n in range(0, len(ticks), 2):
        axes.axhspan(n - 0.5, n + 0.5, color="0.95", linewidth=0, zorder=0)
