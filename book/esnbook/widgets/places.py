"""The book's central picture: what a model predicts at a noun, and what it predicts after it."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import pandas as pd
from IPython.display import HTML

from esnbook.display.charts import Chart, bars
from esnbook.display.looks import among_others
from esnbook.studies import places
from esnbook.studies.stored import load
from esnbook.widgets.scripts import every_view, toy

TRUTH = "True grammar"


@cache
def mean_predictions() -> pd.DataFrame:
    """The means over the stored repetitions, with a row for each sentence and model."""
    return load("places").drop(columns="repetition").groupby(["sentence", "model"]).mean()


def _bars(beginning: str, predictions: pd.DataFrame, rows: dict[str, str]) -> Chart:
    chosen = predictions.loc[list(rows)].rename(rows)
    chart = bars(f"Next word after “{beginning}”", chosen)
    return chart | {"looks": [among_others(model) for model in predictions]}


def view(sentence: str, model: str) -> dict[str, Any]:
    before, noun, rest = places.EXAMPLES[sentence]
    own = mean_predictions().loc[sentence, model]
    truth = pd.Series(places.both_places(places.TRUTH.next_words, sentence))
    predictions = pd.DataFrame({TRUTH: truth, model: own})

    single_words = {
        "the noun": noun,
        "familiar noun": places.FAMILIAR_NOUN,
        "impossible word": "impossible word",
    }
    kinds = {kind: kind for kind in places.KINDS} | {"that": "“that”"}
    at = {
        "question": f"At the noun: does it expect “{noun}”?",
        "chart": _bars(before, predictions, single_words) | {"range": [0, 0.15], "digits": 3},
        "verdict": f"Expectation score: {own['expectation']:z.2f}",
    }
    after = {
        "question": f"After the noun: does it cope with “{noun}”?",
        "chart": _bars(f"{before} {noun}", predictions, kinds),
        "verdict": f"Coping score: {own['coping']:.2f}",
    }
    return {"before": before, "noun": noun, "rest": rest, "places": [at, after]}


def two_places(models: Sequence[str], finding: str) -> HTML:
    """The picture with a button for each model. Its caption begins with the ``finding``."""
    by_label = {among_others(model)["label"]: model for model in models}
    choices = {"sentence": list(places.EXAMPLES), "model": list(by_label)}
    data = every_view(lambda sentence, label: view(sentence, by_label[label]), choices)
    caption = (
        f"{finding} A score of 1 is perfect. In box 1, “impossible word” is the average of the "
        "words that cannot come next. In box 2, each bar adds up all the words of one kind. The "
        "prepositions are “with” and “from”, and [end] is the end of the sentence. Bars and scores "
        "are averages over twenty separately trained models."
    )
    return toy("places", data, caption)
