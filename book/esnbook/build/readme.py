"""Bring the README's figure and verdicts up to date.

python -m esnbook.build.readme
"""

import re
from pathlib import Path

import pandas as pd

from esnbook.studies.papers import all_claims
from esnlab import frank2008, plot_scores
from esnlab.presentation import interval, number

ROOT = Path(__file__).parents[3]
HEADLINES = [
    ("2008", "esn+-systematic"),
    ("2008", "esn-not-systematic"),
    ("2008", "esn-mean"),
    ("2008", "esn+-mean"),
    ("2008", "esn-only-exception"),
    ("2008", "esn-optimum"),
    ("2006", "all-positive"),
    ("2006", "hard-points"),
    ("2006", "negative-scores"),
]
VERDICTS = re.compile(r"(?<=<!-- verdicts -->\n).*(?=<!-- /verdicts -->)", re.DOTALL)


def headline_table() -> str:
    lines = ["| Claim | Paper | Ours [95% interval] | Verdict |", "|---" * 4 + "|"]
    for claim in all_claims().set_index(["year", "claim"]).loc[HEADLINES].itertuples():
        ours = f"{claim.measure}: {number(claim.ours)} {interval(claim.low, claim.high)}".strip()
        share = "" if pd.isna(claim.share) else f"; {claim.share:.0%} of experiments"
        verdict = f"{claim.verdict} ({claim.grade}{share})"
        lines.append(
            f"| {claim.Index[0]}: {claim.statement} | {claim.paper} | {ours} | {verdict} |"
        )
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    plot_scores(frank2008.replicate()).savefig(ROOT / "docs/figure1.png", dpi=120)
    text = (ROOT / "README.md").read_text(encoding="utf-8")
    (ROOT / "README.md").write_text(
        VERDICTS.sub(lambda _: headline_table(), text), encoding="utf-8"
    )
