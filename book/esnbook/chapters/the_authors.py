"""The project on what the papers leave unsaid: three cases, and the clues that we have."""

from typing import Any

import pandas as pd

from esnbook.chapters import report
from esnbook.display.charts import Chart, rows
from esnbook.display.looks import named
from esnbook.display.notebook import CHECKED_IN_THE_RUN
from esnbook.display.verdicts import Claims
from esnbook.studies import leads, papers, readings
from esnbook.studies.stored import load
from esnbook.widgets.explorer import Explorer
from esnlab import MARGIN, cosine, frank2008
from esnlab.experiments.worst_position import FAR_BEHIND
from esnlab.reservoir.representations import ratios

# What each button stands for, in the terms of the stored study.
NOUNS = {"each kind": "categories", "each noun": "nouns"}
NEIGHBOURS = {"within sentences": "within sentences", "across sentences": "across [end]"}
GIVEN = {"0.38%"}  # The 2006 paper's own figure.
claims = Claims(papers.claims(), leads.claims())
published = pd.Series({model: claims[f"{model}-mean"].paper for model in ("esn", "esn+")})
stored = load("readings")


def experiments_with(equally_likely: str, neighbours: str) -> pd.DataFrame:
    """The stored experiments with these two choices, and with ours in all other respects."""
    choices = dict(zip(readings.OPTIONS, readings.OURS))
    choices["equally likely"] = NOUNS[equally_likely]
    choices["neighbours"] = NEIGHBOURS[neighbours]
    return stored[stored["reading"] == readings.READINGS[tuple(choices.values())]]


def matches(experiments: pd.DataFrame) -> pd.Series:
    """For each network, whether its mean score is within the margin of the published one."""
    return (experiments[published.index].mean() - published).abs() <= MARGIN


def scores_with(equally_likely: str, counting: str) -> Chart:
    experiments = experiments_with(equally_likely, counting)
    marks = {}
    sentences = []
    for model, is_near in matches(experiments).items():
        name = named(str(model))["label"]
        marks[model, name] = experiments[model]
        marks["paper", name] = published[model]
        difference = experiments[model].mean() - published[model]
        miss = f"scores {abs(difference):.3f} too {'low' if difference < 0 else 'high'}"
        sentences.append(f"{name} {f'is within {MARGIN} of the paper' if is_near else miss}.")
    chart = rows({"Our scores and the paper's": pd.DataFrame(marks)}, "average score", (0.78, 0.94))
    return chart | {"note": " ".join(sentences), "digits": 3, "legend": False}


def two_choices() -> Explorer:
    caption = (
        "The choice about nouns changes both scores. The way of counting matters only to ESN+, "
        "because the plain ESN learns nothing from neighbours. The short upright strokes are the "
        "published scores. A coloured mark is our average over four repetitions, with its value on "
        "the right. A narrow coloured band behind the mark shows their range."
    )
    choices = {"equally_likely": list(NOUNS), "counting": list(NEIGHBOURS)}
    return Explorer(scores_with, choices, caption)


def _likeness_of_girls_and_boys(across_end: bool) -> float:
    training = frank2008.training_grammar().sample(5000, seed=0)
    vectors = pd.DataFrame(ratios(training, across_end), index=training.vocabulary)
    return float(cosine(vectors.loc["girls"], vectors.loc["boys"]))


def statements() -> dict[str, Any]:
    return _on_the_nouns() | _on_the_neighbours() | _on_the_failures()


def _on_the_nouns() -> dict[str, Any]:
    matching = [
        (nouns, neighbours)
        for nouns in NOUNS
        for neighbours in NEIGHBOURS
        if matches(experiments_with(nouns, neighbours)).all()
    ]
    literal = load("literal").mean()
    observations = claims["esn-exception-observations"]
    same_conclusion = literal["esn+ worst"] > -FAR_BEHIND > literal["esn worst"]
    return {
        f"(echo state network) averaged {published['esn']}": True,
        f"ESN+, averaged {published['esn+']}": True,
        f"Only one of the four combinations comes within {MARGIN} of both: each noun is": (
            matching == [("each noun", "across sentences")]
        ),
        "both networks score too low": (literal[published.index] < published - MARGIN).all(),
        f"says that {claims['seen-in-training'].paper} of these test sentences": True,
        "The first count is much nearer to the paper's 41": CHECKED_IN_THE_RUN,
        f"as we work it out | {observations.paper:,} |": True,
        f"Each noun equally likely | {observations.ours:,.0f} |": observations.grade == "differs",
        f"Each kind equally likely | {literal['observations']:,.0f} |": True,
        "it is the printed grammar that gives an almost perfect match": (
            abs(literal["observations"] - observations.paper) < 10
        ),
        "We find the same with both grammars": same_conclusion,
        "The paper's conclusion holds with either grammar": same_conclusion,
    }


def _on_the_neighbours() -> dict[str, Any]:
    within, across = (
        -experiments_with("each noun", way)["esn+ worst"].mean() for way in NEIGHBOURS
    )
    return {
        f"if the baseline beats it by more than {FAR_BEHIND}": True,
        f"ESN+ is at most {across:.2f} behind, so it passes": across < FAR_BEHIND,
        f"it is {within:.2f} behind, so it fails": within > FAR_BEHIND,
        "The two kinds of noun then look less similar": (
            _likeness_of_girls_and_boys(across_end=False) < _likeness_of_girls_and_boys(True)
        ),
        "lists eight more": len(readings.OPTIONS) == 10,
        "almost as well as ours, but ESN+ is then just far enough behind": (
            report.the_next_nearest_versions_fail()
        ),
        "with another way of counting neighbours, we would not have reached": within
        > FAR_BEHIND
        > across,
    }


def _on_the_failures() -> dict[str, Any]:
    failures = claims["2006-negative-scores"]
    paper = float(failures.paper)
    by_beginning = leads.negative_by_prefix()
    return {
        f"In our networks it was {failures.ours:.1f}%, which is about seven times as often": (
            round(failures.ours / paper) == 7
        ),
        "never got a number as low as his": report.negative.min() > paper,
        "poor predictions did not clearly become rarer": claims.are(
            "inconclusive", "smaller-steps-help"
        ),
        f"poor predictions falls to {by_beginning.mean():.2f}% on average": True,
        "one of our twenty experiments is even lower than the paper's": (
            (by_beginning < paper).sum() == 1
        ),
        "because it counted repeated predictions only once": claims.are(
            "matches", "prefixes-explain"
        ),
    }
