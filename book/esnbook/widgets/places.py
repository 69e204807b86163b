"""The book's central picture: what a model predicts at a noun, and what it predicts after it."""

from collections.abc import Mapping, Sequence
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


def _beside_the_truth(sentence: str, model: str) -> pd.DataFrame:
    truth = pd.Series(places.both_places(places.TRUTH.next_words, sentence))
    return pd.DataFrame({TRUTH: truth, model: mean_predictions().loc[sentence, model]})


def view(sentence: str, model: str) -> dict[str, Any]:
    before, noun, rest = places.EXAMPLES[sentence]
    predictions = _beside_the_truth(sentence, model)
    own = predictions[model]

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


def _brief_view(sentence: str, model: str, label: str) -> dict[str, Any]:
    before, noun, rest = places.EXAMPLES[sentence]
    predictions = _beside_the_truth(sentence, model)
    predictions.loc["other"] = predictions.loc["that"] + predictions.loc["preposition"]
    looks = [among_others(TRUTH) | {"label": "Correct"}, among_others(model) | {"label": label}]
    # As percentages, the probabilities cannot be mistaken for the score.
    percentages = (100 * predictions).round()
    style = {"looks": looks, "y": "probability (%)", "digits": 0}

    nouns = {"the noun": noun, "familiar noun": places.FAMILIAR_NOUN}
    kinds = {"verb": "a verb", "noun": "a noun", "other": "other words", "[end]": "full stop"}
    at = {
        "question": f"Does it expect “{noun}”?",
        "chart": _bars(before, percentages, nouns) | style | {"range": [0, 10]},
        "verdict": "",
    }
    after = {
        "question": f"Does it cope after “{noun}”?",
        "chart": _bars(f"{before} {noun}", percentages, kinds) | style | {"range": [0, 100]},
        "verdict": f"Score after “{noun}”: {predictions[model]['coping']:.2f}",
    }
    return {"before": before, "noun": noun, "rest": rest, "places": [at, after]}


def two_places_in_brief(sentence: str, labels: Mapping[str, str], caption: str) -> HTML:
    """The picture for one sentence, with fewer bars and one score. ``labels`` names the models."""
    models = {label: model for model, label in labels.items()}
    choices = {"learner": list(models)}
    data = every_view(lambda label: _brief_view(sentence, models[label], label), choices)
    (buttons,) = data["controls"]
    buttons["label"] = "Choose a learner:"
    return toy("places", data, caption)
