"""The report's tables of claims. Each row has an anchor, for the chapters to link to."""

import math
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import pandas as pd
from IPython.display import HTML, display

from esnbook.display.notebook import table_of
from esnlab import Claim, claims_table
from esnlab.presentation import interval, number

MARKS = {"replicated": "✓", "supported": "✓", "inconclusive": "?"}


class Claims(dict[str, Claim]):
    """Rows of the report by name, for a chapter to quote."""

    def __init__(self, *lists: Sequence[Claim]) -> None:
        super().__init__((claim.claim, claim) for claims in lists for claim in claims)

    def are(self, outcome: str, *names: str) -> bool:
        """Whether all these have this verdict, or this grade."""
        return all(outcome in (self[name].verdict, self[name].grade) for name in names)


def anchor(claim: str) -> str:
    return "claim-" + claim.replace("+", "-plus")


def _target(claim: Any, content: str) -> str:
    """The content, as the place that a link to this claim leads to."""
    name = escape(anchor(claim.claim))  # JupyterLab looks for it under an attribute of its own.
    return f'<span id="{name}" data-jupyter-id="{name}">{content}</span>'


def _statement(claim: Any) -> str:
    rule = escape(f"Where the claim is made: {claim.where}. Rule: {claim.rule}.")
    return (
        f"{_target(claim, escape(claim.statement))} <br>"
        f"<small>Measure: {escape(claim.measure)}.</small> "
        f"<details><summary>The rule</summary> <small>{rule}</small></details>"
    )


def _verdict(claim: Any, runs: str, grades: bool) -> str:
    mark = MARKS.get(claim.verdict, "✗")
    lines = [f'<strong class="esn-{claim.verdict.split()[0]}">{mark}&nbsp;{claim.verdict}</strong>']
    if grades and claim.grade:
        lines.append(f"<small>{escape(claim.grade)}</small>")
    if grades and not math.isnan(claim.share):
        lines.append(f"<small>{claim.share:.0%} of {runs}</small>")
    return " <br>".join(lines)


def _ours(claim: Any) -> str:
    return (
        f'<span data-label="Ours">{number(claim.ours)}</span> '
        f"<small>{interval(claim.low, claim.high)}</small>"
    )


def verdicts(
    claims: pd.DataFrame | Sequence[Claim], caption: str, source: str = "Paper", grades: bool = True
) -> None:
    """Show claims, each with its measure, its folded rule and its verdict.

    With ``grades``, a verdict also has its finer grade and the percentage of runs that agree.
    """
    if not isinstance(claims, pd.DataFrame):
        claims = claims_table(claims)
    rows = [
        [
            _statement(claim),
            f'<span data-label="{source}">{escape(str(claim.paper))}</span>',
            _ours(claim),
            _verdict(claim, "experiments" if source == "Paper" else "runs", grades),
        ]
        for claim in claims.itertuples()
    ]
    display(HTML(table_of(caption, ["Claim", source, "Ours", "Verdict"], rows, "esn-claims")))


def verdict_grid(claims: Mapping[str, Mapping[str, Claim]], caption: str) -> None:
    """Show one question that was judged for several models (rows) and conditions (columns)."""
    rows = []
    for model, by_condition in claims.items():
        cells = [escape(model)]
        for claim in by_condition.values():
            mark = MARKS.get(claim.verdict, "✗")
            figure = _target(claim, f"{mark}&nbsp;{claim.ours:.2f}")
            cells.append(f"{figure} <br><small>{interval(claim.low, claim.high)}</small>")
        rows.append(cells)
    conditions = list(next(iter(claims.values())))
    display(HTML(table_of(caption, ["model", *conditions], rows)))
