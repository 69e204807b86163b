"""The figures and tables of the article with which the report opens."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from esnbook.display.by_word import write_words
from esnbook.display.verdicts import Claims
from esnbook.studies import papers
from esnbook.studies.stored import load
from esnlab import MARGIN, Result, frank2006, frank2008
from esnlab.experiments.summary import lies_above
from esnlab.experiments.worst_position import FAR_BEHIND
from esnlab.papers.frank2008.measures import PUBLISHED
from esnlab.presentation import interval, look, number
from esnlab.presentation.plots import TYPES
from esnlab.scoring.statistics import Estimate, mean

NETWORKS = {"esn": "Plain ESN", "esn+": "ESN+"}
TESTS = list(frank2008.tests())
THRESHOLDS = [0.02, 0.03, 0.04, 0.05, 0.07, 0.1, 0.2, 0.25, 0.3]
OFTEN = PUBLISHED["esn-often-worse"]["above"]
OUTCOMES = {"yes": "passes", "no": "fails", "unclear": "unclear"}


def mean_lead(model: str, test: str) -> Estimate:
    return mean(papers.leads_by_experiment(model, test).mean(axis=1))


def worst_lead(model: str, test: str) -> Estimate:
    return mean(papers.leads_by_experiment(model, test).min(axis=1))


def count_positions(model: str, test: str) -> dict[str, int]:
    """How many positions an experiment scores, and at how many of them the model is ahead."""
    leads = papers.leads_by_experiment(model, test)
    chosen = {"scored": leads.notna(), "ahead": leads > MARGIN}
    return {name: round(where.sum(axis=1).mean()) for name, where in chosen.items()}


def positions_far_behind(model: str, test: str) -> Estimate:
    return mean((papers.leads_by_experiment(model, test) < -FAR_BEHIND).sum(axis=1))


def _judged(lead: Estimate, threshold: float) -> str:
    outcome = OUTCOMES[lies_above(lead, threshold)]
    unbroken_interval = interval(lead.low, lead.high).replace(" ", "\N{NO-BREAK SPACE}")
    return f"{outcome}: {number(lead.value)} {unbroken_interval}"


def three_rules() -> pd.DataFrame:
    """Each network on each test, judged by its mean, its worst position and its failures."""
    rows = []
    for model, label in NETWORKS.items():
        for test in TESTS:
            failures = positions_far_behind(model, test)
            is_seldom = {"yes": "fails", "no": "passes"}.get(lies_above(failures, OFTEN), "unclear")
            row = {
                "Network and test": f"{label}, {test}",
                "Better on average?": _judged(mean_lead(model, test), MARGIN),
                "Never far behind?": _judged(worst_lead(model, test), -FAR_BEHIND),
                "Seldom far behind?": f"{is_seldom}: {failures.value:.1f} positions",
            }
            rows.append(row)
    return pd.DataFrame(rows)


def by_threshold() -> pd.DataFrame:
    """Whether each network is never far behind on each test, for several meanings of "far"."""
    columns = {}
    for test in reversed(TESTS):
        for model, label in NETWORKS.items():
            worst = papers.leads_by_experiment(model, test).min(axis=1)
            cells = []
            for threshold in THRESHOLDS:
                outcome = OUTCOMES[lies_above(mean(worst), -threshold)]
                cells.append(f"{outcome} ({(worst > -threshold).sum()})")
            columns[f"{label}, {test}"] = cells
    return pd.DataFrame(columns, pd.Index(THRESHOLDS, name="Threshold"))


def the_departure() -> pd.DataFrame:
    """The published figures, beside ours under both ways of choosing a noun."""
    claims = Claims(papers.result_2008().claims)
    literal = load("literal").mean()
    # Each row has the name of our claim, the column of the literal study, and its decimals.
    figures = {
        "Mean score of the plain ESN": ("esn-mean", "esn", 3),
        "Mean score of ESN+": ("esn+-mean", "esn+", 3),
        "Test sentences that also occur in training": ("seen-in-training", "seen", 0),
        "Observations, as we infer them": ("esn-exception-observations", "observations", 0),
        "Worst lead of the plain ESN": ("esn-not-systematic", "esn worst", 3),
        "Worst lead of ESN+": ("esn+-systematic", "esn+ worst", 3),
    }
    rows = []
    for title, (name, column, digits) in figures.items():
        claim = claims[name]
        row = {
            "Measure": title,
            "From the paper": "not given" if isinstance(claim.paper, str) else str(claim.paper),
            "Nouns equally likely (ours)": f"{claim.ours:.{digits}f}",
            "Categories equally likely (the paper's tables)": f"{literal[column]:.{digits}f}",
        }
        rows.append(row)
    return pd.DataFrame(rows)


def by_experiment(result: Result, model: str, test: str) -> pd.DataFrame:
    """A model's mean score at each position, with a row for each experiment."""
    scores = result.by_point(model, test)
    return scores.groupby(scores.index // result.settings["repetitions"]).mean()


def _set_up_panel(axes: Any, test: Any, kind: str, left_out: list[int]) -> None:
    """Write an example sentence along the axis, and shade the positions that are not judged."""
    points = test.points.assign(word=test.examples)
    points = points[(points["type"] == kind) & (points["position"] > 0)]
    write_words(axes, points["word"].tolist(), points["position"].isin(left_out).tolist())


def _draw_scores(axes: Any, experiments: pd.DataFrame, style: dict[str, Any]) -> None:
    """A line through the means, with a bar over the range of the experiments."""
    positions = np.arange(1, 7)
    experiments = experiments.reindex(columns=positions)
    axes.plot(positions, experiments.mean(), linewidth=1.3, **style)
    axes.vlines(positions, experiments.min(), experiments.max(), color=style["color"], linewidth=1)


def scores_of_2008() -> Figure:
    figure = Figure(figsize=(7.4, 6.6))
    panels = figure.subplots(len(TYPES), len(TESTS), sharey=True, gridspec_kw={"hspace": 0.1})
    labels = NETWORKS | {"markov": "Best Markov"}
    for row, kind in zip(panels, TYPES):
        for axes, (name, test) in zip(row, frank2008.tests().items()):
            for model, label in labels.items():
                experiments = by_experiment(papers.result_2008(), model, name)[kind]
                _draw_scores(axes, experiments, look(model) | {"label": label})
            # A position is shaded if most experiments found all its sentences in training.
            times_judged = papers.leads_by_experiment("esn", name)[kind].count()
            judged = times_judged.index[times_judged > papers.EXPERIMENTS / 2]
            _set_up_panel(axes, test, kind, [n for n in range(1, 7) if n not in judged])
            axes.set(title=f"{kind}, {name} test", ylim=(0.15, 1.05), yticks=[0.25, 0.5, 0.75, 1])
    figure.supylabel("Score (cosine with the grammar's prediction)", fontsize="medium")
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return figure


def scores_of_2006() -> Figure:
    figure = Figure(figsize=(7.4, 3.2))
    panels = figure.subplots(2, 2, sharey=True, gridspec_kw={"hspace": 0.1})
    test = frank2006.tests()["systematicity"]
    scores = by_experiment(papers.result_2006(), "esn-mlp", test.name)
    for axes, kind in zip(panels.flat, TYPES):
        _draw_scores(axes, scores[kind], look("esn-mlp") | {"markersize": 6})
        _set_up_panel(axes, test, kind, [n for n in range(1, 7) if n not in scores[kind]])
        axes.axhline(0, color="0.4", linewidth=0.8)
        axes.set(title=kind, ylim=(-0.1, 1.08), yticks=[0, 0.5, 1])
    figure.supylabel("Score (0 is the baseline)", fontsize="medium")
    return figure
