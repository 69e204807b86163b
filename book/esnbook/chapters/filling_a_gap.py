"""Chapter 17: when an ideal learner fills a gap, and which models do as it does."""

import pandas as pd
from matplotlib.figure import Figure

from esnbook.display.charts import Chart, by_model, curves
from esnbook.display.verdicts import Claims
from esnbook.studies import gaps, ideal, speech_gaps
from esnbook.studies.gap_languages import COUNTS, SHARES, Sample
from esnbook.studies.stored import load
from esnbook.widgets.explorer import Explorer
from esnlab import ESN, frank2008

TITLES = {"bare": "bare language", "clauses": "with relative clauses"}
NOTE = "To the ideal learner an accident has a chance of {:.0%}, so its leap is {:.2f}."
CAPTION = (
    "How far each model leaps with a noun that it met only as a subject. Marks are means, and "
    f"bands span {gaps.REPETITIONS} stored runs. “Both roles” is the percentage of the other nouns "
    "that can be subject and object."
)
claims = Claims(gaps.claims())
runs = load("gaps")
of = dict(list(runs.groupby("model")))
effect = pd.DataFrame({model: gaps.effects(of[model]).mean() for model in of}).T
leap = pd.DataFrame({model: gaps.grid(of[model]).mean() for model in of})
best = gaps.grid(of["uniform"], "ideal").mean()
speech = speech_gaps.by_count(load("speech-gaps").query("treebank == 'childes'"))


def chart_at(times_met: int, both_roles: int) -> Chart:
    """The models, and the ideal learner on the same training sets."""
    chosen = runs.query("group == 'planted' and met == @times_met and share == @both_roles")
    leaps = chosen.pivot_table("leap", "repetition", ["language", "model"])
    panels = {title: leaps[language][list(gaps.RIVALS)] for language, title in TITLES.items()}
    due = best[both_roles, times_met]
    return by_model(panels, "leap", (0, 0.6), {"ideal": due}) | {"note": NOTE.format(2 * due, due)}


def the_leaps() -> Explorer:
    choices = {"times_met": COUNTS, "both_roles": SHARES}
    return Explorer(chart_at, choices, CAPTION, {"both_roles": 100}, means=False)


def girls_in_2008() -> pd.Series:
    """How often girls is a subject, and by ``lean`` the chance that its gap is an accident."""
    grammar, nouns = frank2008.training_grammar(), frank2008.true_grammar().category("N")
    tally, girls = ideal.roles_in_paper(grammar.sample(5000, 0), nouns), nouns.index("girls")
    chances = {lean: ideal.chance_of_both(*tally, lean=lean)[girls] for lean in (0, 1, 10)}
    return pd.Series([tally[0][girls], *chances.values()], ["met", *chances])


def own_leaps(borrower: ESN, data: Sample) -> pd.DataFrame:
    planted = gaps.at_gaps(borrower, data).query("group == 'planted'").set_index("met")
    return planted[["ideal", "leap"]].set_axis(["ideal", "borrowing"], axis=1).T.rename_axis("met")


def in_real_speech() -> Figure:
    ticks = ["1", "2–3", "4–7", "8–15", "more"]
    names = {"later": "real nouns", "ours": "ideal learner", "bent coins": "with bent coins"}
    table = speech[list(names)].rename(columns=names).set_axis(ticks)
    figure = curves({"": table}, "times met, only as an object", "later uses as a subject")
    figure.axes[0].fill_between(ticks, speech["low"], speech["high"], alpha=0.25, linewidth=0)
    return figure
