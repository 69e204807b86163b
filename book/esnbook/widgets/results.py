"""What the buttons of chapters 12 to 15 choose among."""

import pandas as pd

from esnbook.display.charts import Chart, by_model
from esnbook.studies import classes

LANGUAGES = {"2008": "frank2008", "2006": "frank2006", "Elman's": "elman1991"}
# Each measure's axis, and what it says.
MEASURES = {
    "cosine": ((0.4, 1), "How well the whole forecast matches the grammar's."),
    "reading": ((0.2, 1), "The cosine, with the withheld words left out."),
    "predicting": ((-0.5, 1), "At 1 withheld words get their due, and at 0 as much as wrong ones."),
    "contrast": ((-1, 1), "Above 0, withheld words get more where they fit than where they don't."),
    "rank": ((0, 1), "How often a withheld word is ranked above an ungrammatical one."),
    "surprisal": ((0, 8), "In bits; lower is better. A model without a mark gave some word 0."),
    "gpe": ((0, 1), "The grammatical prediction error; lower is better."),
    "seconds": ((0, 20), "Training time, on one core."),
}
TUNINGS = {"none": "default", "blind": "blind", "on the test": "on the test"}
STORED = "Marks are means, and bands span the stored repetitions."


def measured(runs: pd.DataFrame, title: str, measure: str) -> Chart:
    """``runs`` has a row for each repetition, and a column for each model."""
    limits, meaning = MEASURES[measure]
    return by_model({title: runs}, measure, limits) | {"note": meaning}


def tuned(scores: pd.DataFrame, tuning: str) -> pd.DataFrame:
    """By model and language. The best Markov model always gets its order on the test."""
    choices = {"markov": "on the test"} | dict.fromkeys(classes.RIVALS, TUNINGS[tuning])
    return pd.concat({model: scores[model, choice] for model, choice in choices.items()}, axis=1)
