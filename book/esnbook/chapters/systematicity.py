"""Chapter 5: the experiment of the 2008 paper, judged by the average and by the worst word."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import HTML
from matplotlib.figure import Figure

from esnbook.display.by_word import EXAMPLES_2008, by_word
from esnbook.display.charts import by_kind
from esnbook.display.looks import kinds_of_word, named
from esnbook.display.notebook import CHECKED_IN_THE_RUN, note_unless
from esnbook.display.verdicts import Claims
from esnbook.studies import papers, readings
from esnbook.studies.stored import load
from esnbook.widgets.inspector import beginnings, inspector
from esnlab import MARGIN, MODELS, Markov, cosine, frank2008
from esnlab.experiments.worst_position import FAR_BEHIND

NETWORKS = ("esn", "esn+")
BEGINNINGS = beginnings(EXAMPLES_2008)
WORST_BEGINNING = "boys see girls that"
GIVEN = {"0.60", "0.90", "0.30"}  # The invented example of a difference.
stored = papers.result_2008()


def mean_scores(model: str, test: str = "systematicity") -> pd.Series:
    """The mean over all stored repetitions, at each position."""
    return stored.by_point(model, test).mean()


def differences_of(model: str, test: str = "systematicity") -> pd.Series:
    return mean_scores(model, test) - mean_scores("markov", test)


@cache
def _ten_of_each() -> dict[Any, list[Any]]:
    """Ten trained copies of each network, and of the Markov model of each order."""
    corpora = [frank2008.training_grammar().sample(5000, seed) for seed in range(10)]
    models: dict[Any, list[Any]] = {}
    for name in NETWORKS:
        models[name] = [MODELS[name].fit(corpus, seed) for seed, corpus in enumerate(corpora)]
    for order in range(7):
        models[order] = [Markov(order).fit(corpus) for corpus in corpora]
    return models


def average_predictions(beginning: str) -> dict[str, pd.Series]:
    """The stored results have only scores, so these predictions come from newly trained models."""
    truth = frank2008.true_grammar().next_words(beginning)
    predictions = {
        name: pd.DataFrame([model.next_words(beginning) for model in models])
        for name, models in _ten_of_each().items()
    }

    def mean_score(order: int) -> float:
        return float(np.mean([cosine(row, truth) for row in predictions[order].to_numpy()]))

    best_order = max(range(len(beginning.split()) + 1), key=mean_score)
    averages = {name: predictions[name].mean() for name in NETWORKS}
    return averages | {"markov": predictions[best_order].mean(), "True grammar": truth}


def scores_to_inspect() -> HTML:
    """The stored scores by word. The figure opens where the plain ESN is furthest behind."""
    chart = by_word({model: mean_scores(model) for model in (*NETWORKS, "markov")}, EXAMPLES_2008)
    bars = {
        f"{kind}-{position}": by_kind(beginning, average_predictions(beginning))
        for (kind, position), beginning in BEGINNINGS.items()
    }
    # The grammar has bars, so it needs a place in the legend.
    chart["looks"].append(
        named("True grammar") | {"label": "True grammar (bars only)", "onlyBars": True}
    )
    for panel in chart["panels"]:
        panel["lines"].append([None] * len(panel["ticks"]))
    caption = (
        "ESN+ stays close to the baseline or above it, while the plain ESN sometimes drops far "
        "below it. The bars show what each model typically predicts after the word in the box. "
        "Each bar adds up all the words of one kind, and [end] is the end of the sentence."
    )
    kind, position = differences_of("esn").idxmin()
    return inspector(chart, bars, f"{kind}-{position}", caption)


def differences() -> Figure:
    figure = Figure(figsize=(7.2, 3.1))
    for axes, model in zip(figure.subplots(1, 2, sharey=True), NETWORKS):
        look = named(model)
        in_order = np.sort(differences_of(model))
        axes.bar(range(len(in_order)), in_order, color=look["color"])
        axes.axhline(0, color="0.3", linewidth=0.8)
        axes.axhline(in_order.mean(), color="0.2", linestyle="--", linewidth=1)
        axes.text(0, in_order.mean() + 0.02, f"average: {in_order.mean():+.2f}")
        axes.axhline(-FAR_BEHIND, color="0.2", linestyle=":", linewidth=1)
        axes.text(23.4, -FAR_BEHIND - 0.02, "below this line: far behind", ha="right", va="top")
        axes.text(-0.4, in_order[0] - 0.04, f"worst: {in_order[0]:+.2f}", va="top")
        axes.set(title=look["label"], xticks=[], ylim=(-0.42, 0.72))
        axes.set(xlabel="positions, from worst to best", ylabel="score minus the baseline's score")
    return figure


def worst_prediction() -> Figure:
    """The probability of every single word, at the plain ESN's worst position."""
    predictions = average_predictions(WORST_BEGINNING)
    kinds = kinds_of_word()
    groups = {
        "female\nnouns": kinds["female"],
        "male\nnouns": kinds["male"],
        "animal\nnouns": kinds["animal"],
        "verbs": kinds["verb"],
        "other\nwords": kinds["prep."] + kinds["that"],
        "[end]": kinds["[end]"],
    }
    # Each group's bars stand together, with an empty space before the next group.
    places = {}
    first = 0
    for label, words in groups.items():
        places[label] = first + np.arange(len(words))
        first += len(words) + 5

    figure = Figure(figsize=(5.6, 4.4))
    panels = figure.subplots(3, 1, sharey=True)
    for axes, model in zip(panels, ("True grammar", *NETWORKS)):
        look = named(model)
        for label, words in groups.items():
            axes.bar(places[label], predictions[model][words], color=look["color"])
        axes.set_xticks([group.mean() for group in places.values()], list(groups))
        axes.set(title=look["label"], ylabel="probability")
    return figure


def check_repetition(differences: Mapping[str, pd.Series]) -> None:
    plain, plus = differences.values()
    note_unless(
        plain.mean() > 0 and plus.mean() > 0,
        "In your repetition, at least one network is behind the baseline on average.",
    )
    note_unless(
        plain.min() < plus.min(),
        "In your repetition, ESN+ is the network that is further behind at its worst position.",
    )


def statements() -> dict[str, Any]:
    return _on_the_average() | _on_the_worst_word() | _on_the_cause()


def _on_the_average() -> dict[str, Any]:
    claims = Claims(stored.claims)
    baseline, plain, plus = (mean_scores(model).mean() for model in ("markov", *NETWORKS))
    both_win = min(plain, plus) > baseline + 0.1
    first_word = [differences_of(model).xs(1, level="position").min() for model in NETWORKS]
    means = [claims["esn-mean"], claims["esn+-mean"]]
    return {
        f"scores {baseline:.2f}, the plain ESN {plain:.2f}, and ESN+ {plus:.2f}": True,
        f"within {MARGIN} of those in the paper": all(
            abs(claim.ours - float(claim.paper)) < MARGIN for claim in means
        ),
        "both networks beat the baseline by a wide margin": both_win,
        "They gain a great deal at the first word": min(first_word) > 0.3,
        "| better than the baseline on average | passes | passes |": both_win,
        "On average it beats the baseline clearly": both_win,
        f"averages over {len(stored.by_point('esn', 'systematicity'))} repetitions": True,
        "Again both networks are ahead on average, and the plain ESN is further behind": (
            CHECKED_IN_THE_RUN
        ),
    }


def _on_the_worst_word() -> dict[str, Any]:
    plain, plus = (differences_of(model) for model in NETWORKS)
    only_plus_passes = Claims(stored.claims).are("holds", "esn+-systematic", "esn-not-systematic")
    single = stored.by_point("esn+", "systematicity") - stored.by_point("markov", "systematicity")
    single_fails = single.min(axis=1) < -FAR_BEHIND
    hardest = mean_scores("esn+").idxmin()
    other_guesses = readings.reading_means(load("readings"))["esn+ worst"]
    return {
        f"whereas ESN+ is only {-plus.min():.2f} behind": True,
        f"At its worst word the plain ESN is {-plain.min():.2f} behind": True,
        f"ESN+ has a low score at one position too, after {BEGINNINGS[hardest]}": True,
        "the baseline does even worse there": plus[hardest] > 0,
        "simply difficult, even when the nouns have their familiar roles": (
            mean_scores("esn+", "generalization").idxmin() == hardest
        ),
        f"if the baseline beats it by more than {FAR_BEHIND}": True,
        "far behind at five positions, and ESN+ is far behind at none": (
            (plain < -FAR_BEHIND).sum() == 5 and plus.min() > -FAR_BEHIND
        ),
        "| never far behind the baseline | fails | passes |": only_plus_passes,
        "With other guesses ESN+ can be far behind": other_guesses.min() < -FAR_BEHIND,
        "far behind at some position in roughly one repetition out of five": (
            0.15 <= single_fails.mean() <= 0.25
        ),
        "its main result replicates: only ESN+ is systematic": only_plus_passes,
    }


def _on_the_cause() -> dict[str, Any]:
    plain_familiar, plus_familiar = (mean_scores(m, "generalization").mean() for m in NETWORKS)
    plus_is_unaffected = abs(plus_familiar - mean_scores("esn+").mean()) < MARGIN
    failures_with_familiar_roles = (differences_of("esn", "generalization") < -FAR_BEHIND).sum()
    at_worst = average_predictions(WORST_BEGINNING)
    last_word_alone = [model.next_words(WORST_BEGINNING) for model in _ten_of_each()[1]]
    return {
        f"The plain ESN is furthest behind after {WORST_BEGINNING}": (
            BEGINNINGS[differences_of("esn").idxmin()] == WORST_BEGINNING
        ),
        "The baseline does well here by looking at the last word alone": np.allclose(
            at_worst["markov"], np.mean(last_word_alone, axis=0)
        ),
        "gives more probability to the end of the sentence than to any single word": (
            at_worst["esn"].idxmax() == "[end]"
        ),
        "ESN+ gives much less probability to the end": (
            at_worst["esn+"]["[end]"] < at_worst["esn"]["[end]"] / 2
        ),
        "neither network expects a male noun": all(
            at_worst[model][["men", "boys", "brothers"]].sum() < 0.05
            for model in (*NETWORKS, "markov")
        ),
        f"ESN+ scores {plus_familiar:.2f} on both tests": plus_is_unaffected,
        f"The plain ESN's score rises to {plain_familiar:.2f} with familiar roles": (
            plain_familiar > mean_scores("esn").mean()
        ),
        "it is then far behind at only one position": failures_with_familiar_roles == 1,
        "as well with nouns in new roles as with nouns in familiar roles": plus_is_unaffected,
    }
