"""Chapter 11: which version of 2008 did the authors run, and two loose ends."""

from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from esnbook.display.charts import Chart, draw_chart, rows
from esnbook.display.looks import LABELS
from esnbook.display.verdicts import Claims
from esnbook.studies import leads, papers, readings
from esnbook.studies.stored import load
from esnbook.widgets.explorer import Explorer
from esnbook.widgets.results import STORED
from esnlab import MARGIN
from esnlab.experiments.worst_position import FAR_BEHIND
from esnlab.papers.frank2008.measures import PUBLISHED

claims = Claims(papers.claims(), leads.claims())
paper = {model: PUBLISHED[f"{model}-mean"]["matches"] for model in ("esn", "esn+")}
stored = load("readings")
means = readings.reading_means(stored)
holds = (readings.grades(stored) == "holds").reindex(means.index)
systematic = holds["esn+-systematic"]
fits = {near: readings.fitting(stored, near) for near in (0.005, 0.01, 0.012, 0.02)}
held = {near: systematic[chosen] for near, chosen in fits.items()}
added = means[fits[0.012] & ~fits[0.01]]
literal = load("literal").mean()
winners = {tuple(leads.winner(cutoff).values()) for cutoff in leads.CUTOFFS}
table_4_wins = papers.published_setting("esn") in winners
rates, by_prefix = leads.by_rate(), leads.negative_by_prefix()
significant = leads.significant_by_prefix().sum()
rank_sum = {m: PUBLISHED[f"{m}-exception-observations"]["rank_sum"] for m in paper}
published = float(claims["2006-negative-scores"].paper)


def versions() -> Explorer:
    """The choices that move the networks. The other four concern only the baseline."""
    names = [*readings.OF_THE_LANGUAGE, *readings.OF_THE_NETWORKS, "scored"]
    ours = dict(zip(readings.OPTIONS, readings.OURS))

    def chart(**chosen: str) -> Chart:
        runs = stored[stored["reading"] == readings.READINGS[tuple((ours | chosen).values())]]
        marks = {(model, LABELS[model]): runs[model] for model in paper}
        marks |= {("paper", LABELS[model]): paper[model] for model in paper}
        off = max(abs(runs[model].mean() - paper[model]) for model in paper)
        behind = -runs["esn+ worst"].mean()
        note = f"Both are within {MARGIN} of the paper." if off <= MARGIN else f"Off by {off:.3f}."
        note += f" At its worst word ESN+ trails the best Markov model by {behind:.3f}"
        note += ", which is too much for the paper's claim." if behind > FAR_BEHIND else "."
        made = rows({"Systematicity test": pd.DataFrame(marks)}, "mean cosine", (0.6, 0.95))
        return made | {"note": note, "digits": 3}

    start = {"equally likely": "categories", "neighbours": "within sentences"}
    caption = (
        "Can you bring ESN to the paper's {esn}, and ESN+ to its {esn+}? ".format(**paper) + STORED
    )
    return Explorer(chart, {name: readings.OPTIONS[name] for name in names}, caption, start)


def all_readings() -> Figure:
    """Each version's two averages. It is blue where ESN+ holds up at its worst point."""
    (x, y), ours = paper.values(), means.loc[readings.OURS]
    figure, axes = plt.subplots(figsize=(5.2, 4))
    groups = {
        "not shown to be so": (~systematic, "x", "0.6"),
        "nowhere much worse": (systematic, "o", "#0072B2"),
    }
    for label, (chosen, marker, colour) in groups.items():
        own = means[chosen]
        axes.plot(own["esn"], own["esn+"], marker, color=colour, ms=3.5, label=f"ESN+ is {label}")
    axes.add_patch(Rectangle((x - MARGIN, y - MARGIN), 2 * MARGIN, 2 * MARGIN, fill=False, lw=0.6))
    axes.plot(x, y, "k+", ms=10)
    pointer: dict[str, Any] = {
        "textcoords": "offset points",
        "arrowprops": {"arrowstyle": "-", "lw": 0.6},
    }
    axes.annotate("the paper", (x, y), (-75, 22), **pointer)
    axes.annotate("ours", (ours["esn"], ours["esn+"]), (-8, 28), **pointer)
    axes.set(xlabel="ESN's average", ylabel="ESN+'s average")
    figure.legend(loc="outside upper center", reverse=True)
    return figure


def by_cutoff() -> Figure:
    """ESN at the paper's setting and at the best one, at several cut-offs of the solver."""
    scores = leads.by_cutoff().rename(columns={"ours": "our cut-off"})
    panels = {"Table 4's setting": scores["esn"], "the best setting": scores["esn best"]}
    tables = {title: pd.concat({"esn": runs}, axis=1) for title, runs in panels.items()}
    chart = rows(tables, "ESN's mean cosine", (0.75, 0.88), {"paper": paper["esn"]})
    return draw_chart(chart | {"legend": False, "digits": 3})


def negative_scores() -> Figure:
    runs = rates.rename(columns=lambda rate: f"learning rate {rate:g}")
    table = pd.concat({"esn-mlp": runs.assign(**{"0.01, by prefix": by_prefix})}, axis=1)
    chart = rows({"": table}, "negative scores (%)", (0, 1), {"paper": published})
    return draw_chart(chart | {"legend": False})
