"""Scores by word, where a tap on a word shows the forecasts behind its score."""

from collections.abc import Mapping

from IPython.display import HTML

from esnbook.display.charts import Chart
from esnbook.widgets.scripts import toy


def inspector(chart: Chart, forecasts: Mapping[str, Chart], start: str, caption: str) -> HTML:
    return toy("inspector", {"chart": chart, "forecasts": forecasts, "start": start}, caption)


def examples(chart: Chart) -> dict[tuple[str, int], str]:
    """The example at each point of a chart."""
    return {
        (panel["title"], n): " ".join(panel["ticks"][:n])
        for panel in chart["panels"]
        for n in range(1, len(panel["ticks"]) + 1)
    }
