"""Chapter 6: what the size and the two scales do to the networks of the 2008 paper."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.special import expit

from esnbook.display.looks import named
from esnbook.studies import mechanism, papers, tries
from esnbook.studies.stored import load
from esnbook.widgets.trainer import Trainer
from esnbook.widgets.tries import Backdrop, Curve
from esnlab import ESN, frank2008
from esnlab.papers.frank2008.search import AXES

TICKS: dict[str, list[float]] = {
    "units": [30, 50, 100, 150, 300],
    "reservoir_scale": [0.01, 0.1, 0.3, 1, 4],
    "input_scale": [0.005, 0.1, 0.4, 2, 8],
}
# The example of saturation: the pushes of two words on one unit, and two input scales.
PUSHES = {"girls": 3, "boys": 4}
WEAK = 0.4
STRONG = 2
GIVEN = {"0.02", "0.6", "60%"}  # These are in the exercises.
fits = load("tries-2008")


def runs_along(setting: str, test: str) -> pd.DataFrame:
    """A row for each stored reservoir, and a column for each network and value of the setting."""
    chosen = fits[(fits["slider"] == setting) & (fits["test"] == test)]
    return chosen.pivot_table("score", "repetition", ["model", setting])


def backdrop() -> Backdrop:
    curves = {
        setting: Curve(runs_along(setting, "systematicity"), ticks, log=True)
        for setting, ticks in TICKS.items()
    }
    baseline = papers.result_2008().by_point("markov", "systematicity").mean(axis=None)
    return Backdrop(curves, tries.START, ("Best Markov", round(baseline, 3)), (0.6, 1))


def sliders(seed: int = 0, **setting: Any) -> Trainer:
    return Trainer(backdrop(), seed, **setting)


def on_both_tests(setting: str) -> Figure:
    """Each network's mean score with familiar and with new roles, against one setting."""
    familiar = runs_along(setting, "generalization").mean()
    new = Curve(runs_along(setting, "systematicity"), TICKS[setting], log=True)
    lowest = min(0.75, new.runs.mean().min() - 0.02)
    figure = Figure(figsize=(7, 2.7))
    for axes, model in zip(figure.subplots(1, 2, sharey=True), ("esn", "esn+")):
        look = named(model)
        axes.plot(familiar[model], color="0.25", linestyle="--", label="familiar roles")
        axes.plot(new.runs[model].mean(), **look | {"label": "new roles"})
        new.set_up(axes, setting)
        axes.set(title=look["label"], ylabel="average score", ylim=(lowest, 0.96))
        axes.legend(loc="best", ncols=1)
    return figure


def saturation() -> Figure:
    pushes = np.linspace(0, 9, 200)
    figure = Figure(figsize=(7, 2.4))
    for axes, scale in zip(figure.subplots(1, 2, sharey=True), (WEAK, STRONG)):
        axes.plot(pushes, expit(pushes), color="0.5")
        # Each label is joined to its dot by a line, because the dots lie close together.
        for (word, push), offset in zip(PUSHES.items(), [(8, -38), (0, 18)]):
            dot = (scale * push, expit(scale * push))
            axes.plot(*dot, "o", color=named("esn+")["color"], markersize=6)
            line = {"arrowstyle": "-", "color": "0.3", "linewidth": 0.8}
            label = f"{word}: {dot[1]:.2f}"
            axes.annotate(
                label, dot, offset, textcoords="offset points", ha="center", arrowprops=line
            )
        axes.set(title=f"Input scale {scale}", xlabel="push", ylabel="value of the unit")
        axes.set(ylim=(0, 1.3), yticks=[0, 0.5, 1])
    return figure


def gender_in_the_state(input_scale: float) -> float:
    """How well ESN+'s state shows whether the last word was male or female, from 0 to 1.

    This is the proportion of variance that a linear regression explains, averaged over networks.
    """
    grammar = frank2008.true_grammar()
    sentences = grammar.sample(2000, seed=0)
    words = [word for sentence in sentences for word in sentence]
    is_male = np.isin(words, grammar.category("N_male"))
    is_female = np.isin(words, grammar.category("N_fem"))
    gender = is_male.astype(float) - is_female
    explained = []
    for seed in range(5):
        corpus = frank2008.training_grammar().sample(5000, seed)
        network = ESN(input_scale=input_scale)
        states = network.fit(corpus, seed).states(sentences)
        predictors = np.column_stack([states, np.ones(len(words))])
        errors = gender - predictors @ np.linalg.lstsq(predictors, gender)[0]
        explained.append(1 - errors.var() / gender.var())
    return float(np.mean(explained))


def _means(setting: str) -> list[pd.Series]:
    """The plain ESN's mean scores with familiar and with new roles, and then those of ESN+."""
    return [
        runs_along(setting, test).mean()[model]
        for model in ("esn", "esn+")
        for test in ("generalization", "systematicity")
    ]


def statements() -> dict[str, Any]:
    grid = load("sweep").pivot_table("score", AXES, "model")
    best = grid.max()
    plain_stays_behind = max(best["esn"], _means("units")[1].max()) < best["esn+"] - 0.05
    blind_guess = mechanism.blind_guess()
    baseline = papers.result_2008().by_point("markov", "systematicity").mean()
    on_the_search = {
        f"already scores about {blind_guess:.1f}": True,
        "It beats a blind guess on average, but at some words the new roles mislead it badly": (
            baseline.min() + 0.2 < blind_guess < baseline.mean()
        ),
        "averages over twenty reservoirs": fits["repetition"].nunique() == 20,
        f"tried {len(grid)} combinations": True,
        f"plain ESN scored {best['esn']:.2f}, and the best ESN+ scored {best['esn+']:.2f}": True,
        "none of these settings lets the plain ESN catch up": plain_stays_behind,
        "None of the settings that we tried brings the plain ESN up": plain_stays_behind,
    }
    return on_the_search | _on_size() | _on_the_reservoir_scale() | _on_the_input_scale()


def _on_size() -> dict[str, Any]:
    plain_familiar, plain_new, _, plus_new = _means("units")
    rise_and_fall = all(new[30] + 0.05 < new[150] > new[300] for new in (plain_new, plus_new))
    return {
        "More units help, up to a point": rise_and_fall,
        "the plain ESN keeps improving with familiar roles, while it gets worse with new ones": (
            plain_familiar.is_monotonic_increasing and plain_new[300] < plain_new[150]
        ),
        "more units do not make it more systematic": rise_and_fall,
    }


def _on_the_reservoir_scale() -> dict[str, Any]:
    _, plain_new, _, plus_new = _means("reservoir_scale")
    only_plus_gains = np.ptp(plain_new) < 0.04 < plus_new.iloc[-1] - plus_new.iloc[0]
    return {
        f"raises the score of ESN+ from {plus_new.iloc[0]:.2f} to {plus_new.iloc[-1]:.2f}": True,
        "both networks still work at the smallest scales": plain_new.iloc[0] > 0.75,
        "A longer echo helps ESN+, and does little for the plain ESN": only_plus_gains,
    }


def _on_the_input_scale() -> dict[str, Any]:
    _, plain_new, plus_familiar, plus_new = _means("input_scale")
    cost_of_new_roles = plus_familiar - plus_new
    girls, boys = (expit(WEAK * push) for push in PUSHES.values())
    saturated = expit(STRONG * min(PUSHES.values()))
    return {
        "With a weak input, ESN+ is not much better than the plain ESN": (
            plus_new[0.1] - plain_new[0.1] < 0.03
        ),
        f"{WEAK}, the unit's values for the two words are {girls:.2f} and {boys:.2f}": True,
        f"At an input scale of {STRONG}, both values round to {saturated:.2f}": True,
        f"scale of {WEAK}, we could tell perfectly": gender_in_the_state(WEAK) > 0.98,
        "it was no longer reliable": gender_in_the_state(STRONG) < 0.8,
        "at a scale of 8 it was practically impossible": gender_in_the_state(8) < 0.05,
        "does a little better with a weak input": 0.01 < plain_new[0.1] - plain_new[2] < 0.05,
        "whatever the network learns about girls also applies to boys": (
            abs(cost_of_new_roles[STRONG]) < 0.005 and cost_of_new_roles[0.1] > 0.03
        ),
    }
