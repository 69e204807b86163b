"""Bring the README's figure and verdicts up to date.

python -m esnbook.build.readme
"""

import re
from pathlib import Path

from esnbook.studies.papers import headline_claims
from esnlab import frank2008, plot_scores
from esnlab.presentation import interval, number

ROOT = Path(__file__).parents[3]
VERDICTS = re.compile(r"(?<=<!-- verdicts -->\n).*(?=<!-- /verdicts -->)", re.DOTALL)


def headline_table() -> str:
    lines = ["| Claim | Measure | Paper | Ours [95% interval] | Verdict |", "|---" * 5 + "|"]
    for claim in headline_claims().itertuples():
        ours = f"{number(claim.ours)} {interval(claim.low, claim.high)}".strip()
        cells = [claim.statement, claim.measure, str(claim.paper), ours, claim.verdict]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    plot_scores(frank2008.replicate()).savefig(ROOT / "docs/figure1.png", dpi=120)
    text = (ROOT / "README.md").read_text(encoding="utf-8")
    (ROOT / "README.md").write_text(
        VERDICTS.sub(lambda _: headline_table(), text), encoding="utf-8"
    )
