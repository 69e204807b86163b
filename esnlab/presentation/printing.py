"""Numbers and tables as plain text."""

import math
import textwrap

import pandas as pd

from esnlab.scoring.metrics import Metric

WIDTH = 100  # The columns of a terminal that running text may fill.


def paragraph(text: str, indent: int = 0) -> str:
    """The text with single spaces, broken into lines that fit the terminal."""
    margin = " " * indent
    return textwrap.fill(
        " ".join(text.split()),
        WIDTH,
        initial_indent=margin,
        subsequent_indent=margin,
        break_long_words=False,
        break_on_hyphens=False,
    )


def counted(count: int, noun: str) -> str:
    """A count with its noun, such as "1 repetition" or "5 repetitions"."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def metric_title(metric: Metric) -> str:
    return f"{metric.name} ({'higher' if metric.higher_is_better else 'lower'} is better)"


def number(value: float) -> str:
    """With about three digits."""
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else f"{value}"
    digits = 0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 3 if abs(value) >= 5e-4 else 4
    whole = abs(value - round(value)) < 1e-9
    return f"{round(value):d}" if whole else f"{value:z.{digits}f}"


def interval(low: float, high: float) -> str:
    """Nothing for an exact figure."""
    if low == high or math.isnan(high - low):
        return ""
    return "(one repetition)" if math.isinf(high - low) else f"[{number(low)}, {number(high)}]"


def columns(table: pd.DataFrame) -> str:
    """A table with left-aligned columns, and each ``low`` and ``high`` joined into one."""
    for low, high in [("score_low", "score_high"), ("low", "high")]:
        if low in table:
            table = table.assign(**{low: list(map(interval, table[low], table[high]))})
            table = table.drop(columns=high)
    table = table.rename(columns=dict.fromkeys(["score_low", "low"], "95% interval"))
    rows = [list(table.columns)] + [
        [number(cell) if isinstance(cell, float) else str(cell) for cell in row]
        for row in table.itertuples(index=False)
    ]
    widths = [max(map(len, column)) for column in zip(*rows)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
