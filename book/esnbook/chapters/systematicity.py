"""Chapter 5: the experiment of 2008, in the reader's run and in twenty stored ones."""

from dataclasses import replace

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import HTML
from matplotlib.figure import Figure

from esnbook.display.charts import against_stored, by_kind, by_model, draw_chart
from esnbook.display.looks import LABELS
from esnbook.display.spread import draw_spread
from esnbook.display.verdicts import Claims
from esnbook.studies import papers, textbook
from esnbook.widgets.inspector import examples, inspector
from esnlab import ESN, MODELS, Markov, Result, Task, compare, cosine, frank2008, repetition_seeds
from esnlab.experiments.worst_position import FAR_BEHIND
from esnlab.presentation import look, score_chart

twenty = papers.result_2008()
claims = Claims(twenty.claims, textbook.claims())
overall = twenty.summary().set_index(["test", "model"])
familiar, new = (overall["score"][name] for name in frank2008.tests())
lead = overall["lead"]["systematicity"]
paper_is_lowest = papers.averages_lie_under_ours()
tuned_score, tuned_worst = textbook.by_experiment("score"), textbook.by_experiment("worst")


def leads_of(result: Result, model: str, test: str = "systematicity") -> pd.DataFrame:
    """A row for each repetition, and a column for each point."""
    return result.by_point(model, test) - result.by_point("markov", test)


worst = {model: leads_of(twenty, model).min(axis=1) for model in ("esn", "esn+")}
far_behind_with_familiar_roles = (
    leads_of(twenty, "esn", "generalization").mean() < -FAR_BEHIND
).sum()


def points(units: int, sentences: int, seed: int) -> HTML:
    """One repetition on the systematicity test. It opens where ESN is furthest behind."""
    networks = {"esn": replace(MODELS["esn"], units=2 * units), "esn+": ESN(units)}
    truth, test = frank2008.true_grammar(), frank2008.tests()["systematicity"]
    task = Task(frank2008.training_grammar(), {test.name: test}, truth, sentences)
    result = compare(task, models=networks, repetitions=1, seed=seed)
    (own_seed,) = repetition_seeds(seed, 1)
    corpus, chart = task.sample(own_seed), score_chart(result)
    trained = {name: network.fit(corpus, own_seed) for name, network in networks.items()}
    orders = [Markov(order).fit(corpus) for order in range(7)]
    forecasts = {}
    for (kind, position), prefix in examples(chart).items():
        scores = [cosine(model.next_words(prefix), truth.next_words(prefix)) for model in orders]
        best = orders[scores.index(max(scores[: position + 1]))]
        forecasts[f"{kind}-{position}"] = by_kind(
            prefix, {**trained, "markov": best, "True grammar": truth}
        )
    chart["looks"].append(forecasts["SRC1-1"]["looks"][-1])
    for panel in chart["panels"]:  # The grammar has bars, so it needs a place in the legend.
        panel["lines"].append([None] * len(panel["ticks"]))
    caption = (
        "Each mark is the mean cosine after that word, over all sentences of the type, in one "
        "repetition. Tap a word to see each model's forecast after it."
    )
    kind, position = leads_of(result, "esn").mean().idxmin()
    return inspector(chart, forecasts, f"{kind}-{position}", caption)


def figure_1(result: Result) -> Figure:
    return against_stored(result, twenty)


def sorted_leads(result: Result) -> Figure:
    figure, panels = plt.subplots(1, 2, figsize=(6.6, 2.7), sharey=True)
    for axes, name in zip(panels, frank2008.tests()):
        for model in ("esn", "esn+"):
            axes.plot(np.sort(leads_of(result, model, name).mean()), **look(model))
        axes.axhline(0, color=look("markov")["color"])
        axes.axhline(-FAR_BEHIND, color="0.2", linestyle=":", linewidth=1)
        axes.set(title=name, xlabel="points, from worst to best", ylabel="lead", xticks=[])
    panels[0].legend()
    return figure


def averages() -> Figure:
    panels = {f"{LABELS[m]}'s average": (twenty, f"{m}-mean", m) for m in ("esn", "esn+")}
    return draw_spread(panels)


def with_a_textbook_esn() -> Figure:
    y, bound = "lead at the worst point", {"passes →": -FAR_BEHIND}
    return draw_chart(by_model({"": tuned_worst}, y, (-0.5, 0.1), bound))
