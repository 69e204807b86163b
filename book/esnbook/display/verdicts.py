"""The report's tables of claims. Each row has an anchor, for the chapters to link to."""

import math
from collections.abc import Sequence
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


def _statement(claim: Any) -> str:
    how = escape(f"{claim.where}. Measured: {claim.measure}. Rule: {claim.rule}.")
    name = escape(anchor(claim.claim))  # JupyterLab looks for it under an attribute of its own.
    return (
        f'<span id="{name}" data-jupyter-id="{name}">{escape(claim.statement)}</span> '
        f"<details><summary>The rule</summary> <small>{how}</small></details>"
    )


def _verdict(claim: Any, runs: str) -> str:
    mark = MARKS.get(claim.verdict, "✗")
    lines = [f'<strong class="esn-{claim.verdict.split()[0]}">{mark}&nbsp;{claim.verdict}</strong>']
    if claim.grade:
        lines.append(f"<small>{escape(claim.grade)}</small>")
    if not math.isnan(claim.share):
        lines.append(f"<small>{claim.share:.0%} of {runs}</small>")
    return " <br>".join(lines)


def verdicts(claims: pd.DataFrame | Sequence[Claim], caption: str, source: str = "Paper") -> None:
    """Show claims, each with its folded rule, verdict, finer grade and share of experiments."""
    if not isinstance(claims, pd.DataFrame):
        claims = claims_table(claims)
    rows = [
        [
            _statement(claim),
            f'<span data-label="{source}">{escape(str(claim.paper))}</span>',
            f'<span data-label="Ours">{number(claim.ours)}</span> '
            f"<small>{interval(claim.low, claim.high)}</small>",
            _verdict(claim, "experiments" if source == "Paper" else "runs"),
        ]
        for claim in claims.itertuples()
    ]
    display(HTML(table_of(caption, ["Claim", source, "Ours", "Verdict"], rows, "esn-claims")))
