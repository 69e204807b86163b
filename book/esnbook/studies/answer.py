"""The book's answer: a few questions about each of four kinds of echo state network."""

from dataclasses import dataclass

import pandas as pd

from esnbook.studies import criteria, real_gap
from esnbook.studies.stored import hypotheses, load
from esnlab import MARGIN
from esnlab.experiments.summary import lies_above
from esnlab.experiments.worst_position import FAR_BEHIND
from esnlab.scoring.statistics import mean

NETWORKS = ["esn", "esn+", "esn-mlp", "esn-class"]
EXPECTS = hypotheses(criteria.__file__)["esn+-predicts"]["above"]


@dataclass
class Question:
    """``runs`` has a row for each repetition, and a column for each network."""

    runs: pd.DataFrame
    pass_mark: float
    higher_is_better: bool = True

    def verdict(self, model: str) -> str:
        """It is "yes" or "no" only if the whole 95% interval lies on one side of the pass mark."""
        sign = 1 if self.higher_is_better else -1
        return lies_above(mean(sign * self.runs[model]), sign * self.pass_mark)


def questions() -> dict[str, Question]:
    scores = load("criteria").pivot_table("cosine", "repetition", ["paper", "model"])
    leads = {paper: scores[paper].sub(scores[paper, "markov"], axis=0) for paper in criteria.PAPERS}
    worst = criteria.at_the_worst_word()["worst"]
    return {
        "Mean lead, 2008 language": Question(leads["frank2008"], MARGIN),
        "Mean lead, 2006 language": Question(leads["frank2006"], MARGIN),
        "Worst lead, 2008 language": Question(worst["frank2008"], -FAR_BEHIND),
        "Worst lead, 2006 language": Question(worst["frank2006"], -FAR_BEHIND),
        "Expectation score": Question(criteria.in_2008()["predicting"], EXPECTS),
        "Probability in a real gap": Question(
            real_gap.probabilities(), real_gap.STAYS_OPEN, higher_is_better=False
        ),
    }


def verdicts() -> pd.DataFrame:
    """A row for each question, and a column for each network."""
    rows = {
        name: [question.verdict(model) for model in NETWORKS]
        for name, question in questions().items()
    }
    return pd.DataFrame.from_dict(rows, orient="index", columns=NETWORKS)
