"""Chapter 12: reading against predicting, and who passes the papers' own tests."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from esnbook.display.charts import Chart, by_model, draw_chart
from esnbook.display.looks import LABELS
from esnbook.display.verdicts import Claims
from esnbook.studies import contrasts, criteria
from esnbook.studies.stored import lowest
from esnbook.widgets.explorer import Explorer
from esnbook.widgets.results import LANGUAGES, STORED, measured
from esnlab import METRICS, Result
from esnlab.experiments.worst_position import FAR_BEHIND
from esnlab.presentation import score_chart
from esnlab.scoring import statistics

claims = Claims(criteria.claims())
HOLE = ["any noun", "uniform", "neighbours", "esn", "esn+", "esn-mlp"]
HOLE += ["srn", "lstm", "transformer", "esn-class"]
runs = criteria.in_2008()
mean = runs.mean().unstack(0)
above_the_table = runs["contrast"].gt(runs["contrast", "neighbours"], axis=0).mean()
overview = criteria.overview()
of_2008, of_2006 = (overview.loc[paper] for paper in criteria.PAPERS)
rematch = criteria.rematch_result()
leads = rematch.by_point("esn-mlp", "systematicity") - rematch.by_point("markov", "systematicity")
worst_lead = statistics.mean(lowest(leads))


def the_hole() -> Explorer:
    return Explorer(
        lambda measure: measured(runs[measure][HOLE], "The language of 2008", measure),
        {"measure": ["reading", "predicting", "contrast", "rank"]},
        f"Each model at its default settings. {STORED} The first three know nothing of roles: see "
        "which measures they can pass.",
    )


def worked(measure: str) -> float:
    """The text's case by the library: the second row is a place where girls is forbidden."""
    p = np.array([[0.2, 0.6, 0.15, 0.05], [0.05, 0, 0.95, 0]])
    q = np.array([[0.5, 0.5, 0, 0], [0, 0, 1, 0]])
    metric = METRICS.get(measure, contrasts.RANK)
    return round(metric.function(p, q, p == 0.2)[0], 2)


def live(result: Result) -> pd.DataFrame:
    scores = result.summaries("type").query("type == 'all'")
    return scores.pivot_table("score", "model", "metric", sort=False).rename(LABELS)


def both_criteria() -> Explorer:
    models = [model for model in criteria.RIVALS if model not in ("markov", "any noun")]
    tests = {
        "of 2008": ("worst", "lead over Best Markov at the worst word", (-0.6, 0.1), -FAR_BEHIND),
        "of 2006": ("weakest", "generalization score at the worst word", (-1, 1), 0),
    }

    def chart(language: str, criterion: str) -> Chart:
        column, y, limits, bound = tests[criterion]
        scores = criteria.at_the_worst_word()[column, LANGUAGES[language]][models]
        return by_model({f"The language of {language}": scores}, y, limits, {"passes →": bound})

    caption = f"Each model at its own settings, after 5,000 sentences. {STORED}"
    return Explorer(chart, {"language": ["2008", "2006"], "criterion": list(tests)}, caption)


def the_rematch() -> Figure:
    return draw_chart(score_chart(rematch))
