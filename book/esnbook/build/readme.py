"""Bring the README's verdicts up to date, and the picture that it shares with links to the site.

python -m esnbook.build.readme
"""

import re
from pathlib import Path

from matplotlib.figure import Figure

from esnbook.chapters import index
from esnbook.display.style import use_the_books_style
from esnbook.display.verdicts import Claims
from esnbook.studies import papers

ROOT = Path(__file__).parents[3]
VERDICTS = re.compile(r"(?<=<!-- verdicts -->\n).*(?=<!-- /verdicts -->)", re.DOTALL)
# For some claims of the report: what the paper says, and a template for our own figure.
ROWS = {
    "esn+-systematic": (
        "2008: With swapped roles, ESN+ is never far behind the baseline.",
        "At its worst word it is {size:.2f} behind.",
    ),
    "esn-not-systematic": (
        "2008: With swapped roles, the plain ESN is far behind the baseline at some words.",
        "At its worst word it is {size:.2f} behind.",
    ),
    "esn-not-generally-better": (
        "2008: With swapped roles, the plain ESN does not generally beat the baseline.",
        "On average it beats the baseline by {size:.2f}.",
    ),
    "esn+-mean": ("2008: ESN+ has an average score of {paper}.", "It scores {size:.3f}."),
    "esn-mean": ("2008: The plain ESN has an average score of {paper}.", "It scores {size:.3f}."),
    "2006-all-positive": (
        "2006: Averaged over sentences, the network beats its baseline at each scored word.",
        "Even at its worst word, it makes {size:.0%} less error than that baseline.",
    ),
    "2006-negative-scores": (
        "2006: Only {paper}% of the network's single predictions are worse than the baseline's.",
        "We find {size:.1f}%, although the paper may have counted differently.",
    ),
}


def headline_table() -> str:
    claims = Claims(papers.claims())
    lines = ["| What the paper says | What we found | Verdict |", "|---|---|---|"]
    for name, (says, found) in ROWS.items():
        claim = claims[name]
        cells = [says.format(paper=claim.paper), found.format(size=abs(claim.ours)), claim.verdict]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"


def preview() -> Figure:
    """At 200 dots per inch it has 1200 by 630 pixels, which is the usual size for previews."""
    use_the_books_style()
    figure = Figure(figsize=(6, 3.15), layout="constrained")
    figure.get_layout_engine().set(w_pad=0.15, h_pad=0.08)  # type: ignore[union-attr, call-arg]
    title = "If a neural network learns “girls see boys”,\ncan it handle “boys see girls”?"
    figure.suptitle(title, fontsize=15, weight="bold")
    index.draw_scores(figure.add_subplot())
    return figure


if __name__ == "__main__":
    preview().savefig(ROOT / "book/_static/preview.png", dpi=200)
    text = (ROOT / "README.md").read_text(encoding="utf-8")
    (ROOT / "README.md").write_text(
        VERDICTS.sub(lambda _: headline_table(), text), encoding="utf-8"
    )
