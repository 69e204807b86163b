"""Chapter 17: when an ideal learner fills a gap, and which models do as it does."""

from functools import cache
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from esnbook.display.charts import Chart, by_model, curves
from esnbook.display.looks import INK, LABELS, style
from esnbook.display.verdicts import Claims
from esnbook.studies import gap_reservoirs, gaps, ideal
from esnbook.studies.gap_languages import COUNTS, ROLES, SHARES, lexicon
from esnbook.widgets.explorer import Explorer
from esnlab import ESN, frank2008

SHOWN = [*gaps.RIVALS, "borrowing"]
TITLES = {"bare": "bare language", "clauses": "with relative clauses"}
NOTE = "To the ideal learner an accident has a chance of {chance}%, so its leap is {leap}."
CAPTION = (
    "How far each model leaps with a noun that it met only as a subject. Marks are means, and "
    f"bands span {gaps.REPETITIONS} stored runs. “Both roles” is the percentage of the other nouns "
    "that can be subject and object."
)
IDEAL: dict[str, Any] = {"color": "0.65", "linewidth": 4, "zorder": 0}
DASHES = {100: "-", 0: ":"}
SHARE_NAMES = {100: "all others have both roles", 0: "none has"}
BELIEFS: dict[str, Any] = {
    "ours": {},
    "expects both roles": {"prior": (20, 1)},
    "bent coins": {"lean": 1},
}
claims = Claims(gaps.claims())
runs = gaps.stored_runs()
of = dict(list(runs[runs["language"].isin(gaps.LANGUAGES)].groupby("model")))
effect = pd.DataFrame({model: gaps.effects(of[model]).mean() for model in of}).T
leap = pd.DataFrame({model: gaps.grid(of[model]).mean() for model in of})
best = gaps.grid(of["uniform"], "ideal").mean()


@cache
def lexicons(share: int) -> list[pd.DataFrame]:
    """The nouns' counts in each stored repetition."""
    return [lexicon(share, gaps.seed_of(share, n))[ROLES] for n in range(gaps.REPETITIONS)]


def planted(share: int, function: Any, **belief: Any) -> pd.Series:
    """The mean of one of the ideal learner's figures, for the noun that was met so many times."""
    found = [function(nouns["subject"], nouns["object"], **belief) for nouns in lexicons(share)]
    means = pd.Series(np.mean(found, axis=0), lexicons(share)[0].index)
    return pd.Series({count: means[f"planted{count}"] for count in COUNTS})


def chart_at(times_met: int, both_roles: int) -> Chart:
    """The models, and the ideal learner on the same training sets."""
    chance = planted(both_roles, ideal.chance_of_both)[times_met]
    chosen = runs.query("group == 'planted' and met == @times_met and share == @both_roles")
    leaps = chosen.pivot_table("leap", "repetition", ["language", "model"])
    panels = {TITLES[key]: leaps[key][SHOWN] for key in gaps.LANGUAGES}
    note = NOTE.format(chance=round(100 * chance), leap=f"{chance / 2:.2f}")
    return by_model(panels, "leap", (0, 0.6), {"ideal": chance / 2}) | {"note": note}


def the_leaps() -> Explorer:
    choices = {"times_met": COUNTS, "both_roles": SHARES}
    return Explorer(chart_at, choices, CAPTION, {"both_roles": 100}, means=False)


def ideal_leaps(others: list[tuple[int, int]]) -> pd.DataFrame:
    """Beside nouns with these counts: a row for each count of a new one, a column by prior."""
    met = np.unique(np.geomspace(1, 256, 30).round().astype(int))
    counts = [np.transpose([(n, 0), *others]) for n in met]
    leaps = {
        name: [ideal.leaps(*c, **belief)[0] for c in counts] for name, belief in BELIEFS.items()
    }
    return pd.DataFrame(leaps, met)


everyone, no_one = ideal_leaps([(40, 40)] * 16), ideal_leaps([(80, 0), (0, 80)] * 8)


def girls_in_2008() -> pd.Series:
    """How often girls is a subject, and by ``lean`` the chance that its gap is an accident."""
    grammar, nouns = frank2008.training_grammar(), frank2008.true_grammar().category("N")
    tally, girls = ideal.roles_in_paper(grammar.sample(5000, 0), nouns), nouns.index("girls")
    chances = {lean: ideal.chance_of_both(*tally, lean=lean)[girls] for lean in (0, 1, 10)}
    return pd.Series([tally[0][girls], *chances.values()], ["met", *chances])


def standards() -> pd.DataFrame:
    """Each model's largest distance from the ideal leap, under each prior."""
    models, table = ["borrowing", "transformer", "lstm", "srn"], {}
    for name, belief in BELIEFS.items():
        ideals = pd.concat({share: planted(share, ideal.leaps, **belief) for share in SHARES})
        table[name] = leap[models].sub(ideals.rename_axis(leap.index.names), axis=0).abs().max()
    return pd.DataFrame(table).rename(LABELS).rename_axis("model")


def _count_axis(axes: Any) -> None:
    axes.set(xscale="log", xlabel="times met")
    axes.set_xticks([1, 4, 32, 256], [1, 4, 32, 256])
    axes.minorticks_off()


def priors() -> Figure:
    panels = {"16 nouns have both roles": everyone, "none has": no_one}
    return curves(panels, "times met", "ideal leap", xscale="log", ylim=(-0.02, 0.52))


def _curves(axes: Any, runs: pd.DataFrame, model: str) -> None:
    leaps, best = gaps.grid(runs).mean(), gaps.grid(runs, "ideal").mean()
    for share, dashes in DASHES.items():
        axes.plot(best[share], **IDEAL)
        axes.plot(leaps[share], dashes, color=style(model)["color"])
    axes.set(ylim=(-0.03, 0.56))
    _count_axis(axes)


def _key(figure: Figure) -> None:
    lines = [Line2D([], [], color=INK, ls=DASHES[share]) for share in DASHES]
    labels = [*SHARE_NAMES.values(), "ideal"]
    figure.legend(
        [*lines, Line2D([], [], **IDEAL)],
        labels,
        loc="outside upper center",
        ncols=3,
        columnspacing=0.8,
        handlelength=1.4,
        handletextpad=0.4,
    )


def leap_curves() -> Figure:
    models = ["kn", *gaps.PAPERS, *gaps.TRAINED, "esn-class"]
    figure, panels = plt.subplots(2, 4, figsize=(7.6, 4.1), sharey=True)
    for axes, model in zip(panels.flat, models):
        _curves(axes, of[model], model)
        axes.set(title=style(model)["label"])
    figure.supylabel("leap", fontsize=9)
    _key(figure)
    return figure


def borrowing(borrower: ESN, data: Any) -> Figure:
    """Each attempt on its held-out language, and the planted nouns of the reader's run."""
    figure, panels = plt.subplots(1, 3, figsize=(7.6, 2.7), sharey=True)
    for axes, (model, language), nth in zip(
        panels, gap_reservoirs.HELD_OUT.items(), ["first", "second"]
    ):
        _curves(axes, runs[(runs["model"] == model) & (runs["language"] == language)], model)
        axes.set(title=f"{nth} attempt: {language}")
    own = gaps.at_gaps(borrower, data).query("group == 'planted'").set_index("met")
    panels[2].plot(own["ideal"], **IDEAL)
    panels[2].plot(own["leap"], linestyle="", **style("borrowing"))
    panels[2].set(title="your run")
    _count_axis(panels[2])
    figure.supylabel("leap", fontsize=9)
    _key(figure)
    return figure
