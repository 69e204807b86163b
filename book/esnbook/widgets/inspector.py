"""Scores by word, where a tap on a word shows the predictions behind its score."""

from collections.abc import Mapping

from IPython.display import HTML

from esnbook.display.charts import Chart
from esnbook.widgets.scripts import toy


def inspector(chart: Chart, predictions: Mapping[str, Chart], start: str, caption: str) -> HTML:
    """``predictions`` and ``start`` name a position by its type and number, as in "SRC1-4"."""
    invitation = "Press a word to see the prediction after it."
    chart = chart | {"key": f"{chart['key']} {invitation}"}
    return toy("inspector", {"chart": chart, "predictions": predictions, "start": start}, caption)


def beginnings(examples: Mapping[str, str]) -> dict[tuple[str, int], str]:
    """For each type and position, the words of the example that have been read by then."""
    return {
        (kind, position): " ".join(sentence.split()[:position])
        for kind, sentence in examples.items()
        for position in range(1, len(sentence.split()) + 1)
    }
