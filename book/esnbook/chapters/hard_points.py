"""Chapter 9: where the probability goes at the four hard positions of the 2006 paper."""

from typing import Any

import numpy as np
from IPython.display import HTML
from matplotlib.figure import Figure

from esnbook.display.by_word import EXAMPLES_2006, by_word
from esnbook.display.charts import bars
from esnbook.display.looks import named
from esnbook.studies import leads, papers, tries
from esnbook.studies.stored import load
from esnbook.widgets.inspector import beginnings, inspector
from esnlab.papers.frank2006.measures import ERRORS, HARD

NAMES = {
    "grammatical": "grammatical word",
    "wrong number": "verb, wrong form",
    "verb": "verb, wrong place",
    "noun": "noun, wrong place",
    "that": "“that”, wrong place",
    "[end]": "ending too early",
}
BEGINNINGS = beginnings(EXAMPLES_2006)
# The hard positions, in the order of the chapter's table.
POSITIONS = [("SRC1", 4), ("ORC1", 3), ("ORC1", 4), ("ORC2", 5)]
GIVEN: set[str] = set()

stored = papers.result_2006()
scores = stored.by_point("esn-mlp", "systematicity").mean()
# At each position, the probability that goes to grammatical words and to each kind of error.
parts = stored.details["masses"].groupby(["type", "position"])[["grammatical", *ERRORS]].mean()
# Each of forty networks' grammatical probability after our own beginnings.
after_ours = load("tries-2006").pivot_table("mass", "seed", "prefix")


def scores_to_inspect() -> HTML:
    predictions = {}
    for (kind, position), beginning in BEGINNINGS.items():
        probabilities = parts.loc[kind, position].rename(NAMES).to_frame("esn-mlp")
        predictions[f"{kind}-{position}"] = bars(f"Next word after “{beginning}”", probabilities)
    caption = (
        "Most scores are near 1, but four are much lower. The bars show which words get the "
        "probability after the word in the box. The top bar is for grammatical words, and all "
        "other bars are errors. For example, a verb has the wrong form if it is plural instead of "
        "singular, and a noun is in the wrong place if no noun may come there. The bars are not "
        "scores, because they make no comparison with the memoriser."
    )
    return inspector(by_word({"esn-mlp": scores}, EXAMPLES_2006), predictions, "ORC1-3", caption)


def where_it_goes() -> Figure:
    at_hard_positions = parts.loc[POSITIONS]
    pieces = {
        "grammatical word": at_hard_positions["grammatical"],
        "verb of the wrong form": at_hard_positions["wrong number"],
        "noun": at_hard_positions["noun"],
    }
    pieces["other errors"] = 1 - sum(pieces.values())
    figure = Figure(figsize=(5.6, 3.2))
    axes = figure.add_subplot(xlabel="probability", yticks=[], xlim=(0, 1), ylim=(3.4, -0.7))
    left = np.zeros(len(POSITIONS))
    for (label, widths), colour in zip(pieces.items(), ["#009E73", "#56B4E9", "#D55E00", "0.7"]):
        axes.barh(range(len(POSITIONS)), widths, 0.45, left, color=colour, label=label)
        left = left + widths
    for row, position in enumerate(POSITIONS):
        axes.text(0.01, row - 0.3, f"{BEGINNINGS[position]} …", fontstyle="italic")
    figure.legend(loc="outside upper center", ncols=2)
    return figure


def by_beginning() -> Figure:
    figure = Figure(figsize=(5.6, 2.8))
    axes = figure.add_subplot(xlabel="grammatical probability", yticks=[])
    axes.set(xlim=(-0.02, 1.02), ylim=(2.4, -0.6))
    # The dots of a row lie at different heights, so that they do not hide each other.
    heights = np.linspace(-0.15, 0.15, len(after_ours))
    for row, beginning in enumerate(tries.PREFIXES):
        values = after_ours[beginning]
        axes.axhspan(row - 0.22, row + 0.22, color="0.95", linewidth=0)
        axes.plot(values, row + heights, "o", color=named("esn-mlp")["color"])
        axes.vlines(values.mean(), row - 0.22, row + 0.22, color="0.1", zorder=3)
        axes.text(0, row - 0.28, f"{beginning} …", fontstyle="italic")
    return figure


def statements() -> dict[str, Any]:
    are_the_four = set(scores[scores < HARD].index) == set(POSITIONS)
    at_hard_positions = parts.loc[POSITIONS]
    wrong_form = at_hard_positions["wrong number"] / (1 - at_hard_positions["grammatical"])
    after_man = parts.loc[leads.INSIDE_A_CLAUSE]
    familiar = after_ours["girls that woman"]
    new = after_ours["boy that man"]
    table = {f"| {BEGINNINGS[position]} |": are_the_four for position in POSITIONS}
    return table | {
        f"is below {HARD}. Like the paper, we find four hard positions": are_the_four,
        "nearly all of the error goes to verbs of the wrong form": wrong_form["SRC1", 4] > 0.9,
        "the wrong form is the main error": wrong_form["ORC1", 4] > 0.6,
        f"give about {round(after_man['noun'].mean(), 1):.0%} of their probability to nouns": True,
        "We trained forty new networks": len(after_ours) == 40,
        f"the grammatical probability is {familiar.mean():.2f} on average": True,
        f"After boy that man it is only {new.mean():.2f}": True,
        "the trouble is the new role": familiar.mean() > new.mean() + 0.3,
        "Some networks handle man well, while others fail almost completely": (
            new.max() > 0.8 and new.min() < 0.1
        ),
        "most networks cope well when a male noun is the first word": scores["SRC1", 1] > 0.8,
        "at each of them it often predicts a verb of the wrong form": (
            at_hard_positions["wrong number"].min() > 0.2
        ),
        "the network is not even sure that a verb must follow": after_man["noun"].min() > 0.2,
        "beats the memoriser even at these four positions": scores.min() > 0,
    }
