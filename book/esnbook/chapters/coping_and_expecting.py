"""Chapter 11: a model can cope with a noun in a new role without expecting it there."""

from typing import Any

from IPython.display import HTML
from matplotlib.figure import Figure

from esnbook.display.charts import by_model, draw_chart
from esnbook.display.notebook import CHECKED_IN_THE_RUN
from esnbook.display.verdicts import Claims
from esnbook.studies import criteria, papers
from esnbook.studies.stored import load
from esnbook.widgets.places import mean_predictions, two_places

MODELS = ["esn+", "esn", "markov", "lstm"]
GIVEN = {"0.03", "0.01", "0.02", "0.08", "0.25", "0.06"}  # The invented examples.
runs = criteria.at_and_after()


def at_and_after_the_noun() -> HTML:
    finding = "ESN+ does not expect a noun in a new role, but it copes with that noun."
    return two_places(["esn+", "esn", "markov"], finding)


def over_the_whole_test() -> Figure:
    panels = {
        "At the noun: expectation score": runs["expectation"][MODELS],
        "After the noun: coping score": runs["coping"][MODELS],
    }
    return draw_chart(by_model(panels, "score (1 is perfect)", (-0.25, 1)))


def statements() -> dict[str, Any]:
    return _on_the_examples() | _on_the_whole_test()


def _on_the_examples() -> dict[str, Any]:
    examples = mean_predictions()
    new = examples.loc["boys see girls", "esn+"]
    familiar = examples.loc["girls see boys", "esn+"]
    single_networks = load("places").query("sentence == 'girls see boys' and model == 'esn+'")
    plain_esn_in_a_clause = examples.loc["boys see girls that men love", "esn"]
    return {
        "The bars of ESN+ are almost the same as those of the true grammar": new["coping"] > 0.99,
        "ESN+ expects cats, but it gives girls only a little more than": (
            new["familiar noun"] > 0.08 and 0 < new["expectation"] < 0.1
        ),
        "Both scores of ESN+ are then close to 1": familiar[["expectation", "coping"]].min() > 0.95,
        "Most of our twenty networks reach the highest expectation score here": (
            0.5 < (single_networks["expectation"] == 1).mean() < 1
        ),
        "To see the plain ESN fail after men": (plain_esn_in_a_clause["coping"] < 0.7),
        "has never counted see girls, so it does not expect girls either": (
            examples.loc["boys see girls", "markov"]["the noun"] == 0
        ),
        "it would seldom say that one": new["the noun"] < new["familiar noun"] / 10,
        "all five networks cope with girls, and none has an expectation": CHECKED_IN_THE_RUN,
    }


def _on_the_whole_test() -> dict[str, Any]:
    expectation = runs["expectation"].mean()
    coping = runs["coping"].mean()
    in_its_own_language = criteria.overview().loc["frank2006", "esn-mlp"]
    return {
        "ESN+ and the LSTM are almost perfect, and the Markov model is poor": (
            coping[["esn+", "lstm"]].min() > 0.98 and coping["markov"] < 0.65
        ),
        "The plain ESN usually copes": 0.85 < coping["esn"] < coping["esn+"],
        "Their expectation scores are all below 0.05": expectation[MODELS].max() < 0.05,
        "The same is true of the network from the other paper": (
            in_its_own_language["predicting"] < 0.05
        ),
        "ESN+ passes, as we confirmed": Claims(papers.claims()).are("holds", "esn+-systematic"),
        "ESN+ copes with a noun in a new role, but it does not expect the noun there": (
            coping["esn+"] > 0.98 and expectation["esn+"] < 0.05
        ),
        "the LSTM has the same weakness": expectation["lstm"] < 0.05,
    }
