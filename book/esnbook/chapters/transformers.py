"""Chapter 15: every model on three languages, with new roles and with deeper sentences."""

from matplotlib.figure import Figure

from esnbook.display.charts import Chart, curves, labelled, over_stored
from esnbook.display.looks import LABELS
from esnbook.display.verdicts import Claims
from esnbook.studies import contest
from esnbook.studies.stored import load, word_means
from esnbook.widgets.explorer import Explorer
from esnbook.widgets.results import LANGUAGES, STORED, measured
from esnlab import Result

claims = Claims(contest.claims())
runs, TODAY = load("contest"), list(contest.TODAY)
roles = runs.query("gap == 'roles'").groupby(["language", "model"]).mean(numeric_only=True)
reading, predicting, contrast = (roles[m].unstack() for m in ("reading", "predicting", "contrast"))
deep = runs.query("gap == 'depth'").pivot_table("cosine", "language", "model")
ahead = min(claims[f"{model}-new-roles"].ours for model in TODAY)
epochs = load("contest-epochs").groupby(["model", "tied", "epoch"]).mean()
centre = load("contest-centre").pivot_table("cosine", "clauses", "model")


def the_contest(gap: str, start: str) -> Explorer:
    title = {"roles": "Words in new roles", "depth": "Deeper sentences"}[gap]

    def chart(language: str, measure: str) -> Chart:
        chosen = (runs["gap"] == gap) & (runs["language"] == LANGUAGES[language])
        table = runs[chosen].pivot(index="repetition", columns="model", values=measure)
        return measured(table[list(contest.RIVALS)], title, measure)

    choices = {"language": list(LANGUAGES), "measure": [*contest.METRICS[gap], "seconds"]}
    return Explorer(chart, choices, f"{STORED} Each of those was tuned anew.", {"measure": start})


def own_contest(result: Result, language: str) -> Figure:
    chosen = runs[(runs["gap"] == "roles") & (runs["language"] == language)]
    stored = chosen.pivot(index="repetition", columns="model", values="cosine")
    own = word_means(result).unstack("model")
    return over_stored(labelled(own), labelled(stored), "mean cosine", (0.4, 1), legend=False)


def along_training() -> Figure:
    titles = {
        "held out": "held-out bits",
        "cosine": "cosine on the test",
        "predicting": "predicting",
    }
    names = [name for model in TODAY for name in (model, f"{LABELS[model]}, tied")]
    wide = epochs.unstack(["model", "tied"])
    panels = {title: wide[column].set_axis(names, axis=1) for column, title in titles.items()}
    return curves(panels, "epochs", "", xscale="log")


def closing_verbs() -> Figure:
    shown = centre[[*TODAY, "srn", "esn-class", "esn+", "markov", "uniform"]]
    return curves({"": shown}, "clauses inside each other", "cosine", ylim=(0.2, 1.03))
