"""The few private parts of esnlab that chapters show."""

from collections.abc import Sequence

import pandas as pd

from esnlab import Corpus, Predictor, Result, evaluate, frank2006
from esnlab.experiments.results import point_table
from esnlab.grammar.memoriser import Memoriser
from esnlab.papers.frank2006 import experiment
from esnlab.papers.frank2006.experiment import CAP, CRITERION
from esnlab.papers.frank2006.measures import ERRORS, HARD
from esnlab.papers.frank2008.experiment import clumping
from esnlab.presentation.plots import look, score_chart
from esnlab.scoring.metrics import GENERALIZATION

__all__ = ["CAP", "CRITERION", "ERRORS", "HARD", "Memoriser", "clumping", "look", "score_chart"]


def remembered(memoriser: Memoriser, sentence: Sequence[str]) -> list[str]:
    """After each word, the words that the non-generalizing network goes by."""
    _, ignored = memoriser.recall(Corpus([sentence], memoriser.vocabulary).tree)
    return [" ".join(sentence[ignored[n] : n]) for n in range(1, len(sentence) + 1)]


def points_2006() -> pd.DataFrame:
    return point_table(experiment.task(), experiment.novel_points())


def scored_as_in_2006(network: Predictor) -> Result:
    """One trained network's generalization score at each point."""
    words = evaluate(network, frank2006.tests()["systematicity"], GENERALIZATION)
    points = words.query("position > 0").groupby(["test", "type", "position"], sort=False)
    scores = points[GENERALIZATION.name].mean().dropna().reset_index(name="score")
    scores = scores.assign(model="esn-mlp", repetition=0)
    return Result(scores, points_2006(), {"paper": "frank2006"}, metrics=[GENERALIZATION])
