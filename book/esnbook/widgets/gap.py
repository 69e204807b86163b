"""Two sliders, for a noun's count and for the share of nouns that have both roles."""

from functools import cache

import numpy as np
import pandas as pd

from esnbook.display.charts import Chart, rows
from esnbook.figures.gaps import look_of
from esnbook.studies import gaps, ideal
from esnbook.studies.gap_languages import COUNTS, ROLES, SHARES, lexicon
from esnbook.widgets.explorer import Explorer

MODELS = [*gaps.RIVALS, "borrowing"]
TITLES = {"bare": "bare language", "clauses": "with relative clauses"}
NOTE = "The ideal learner is {chance}% sure that this gap is an accident, so its leap is {leap}."
CAPTION = (
    "How far each model leaps with a noun that it met only as a subject. Marks are means, and "
    f"bands span {gaps.REPETITIONS} stored runs. “Both roles” is the percentage of the other nouns "
    "that can be subject and object."
)


@cache
def lexicons(share: int) -> list[pd.DataFrame]:
    """The nouns' counts in each stored repetition."""
    return [lexicon(share, gaps.seed_of(share, n))[ROLES] for n in range(gaps.REPETITIONS)]


@cache
def _leaps() -> pd.DataFrame:
    planted = gaps.stored_runs().query("group == 'planted'")
    return planted.pivot_table("leap", "repetition", ["met", "share", "language", "model"])


def models_at(times_met: int, both_roles: int) -> Chart:
    names = pd.MultiIndex.from_tuples([(model, look_of(model)["label"]) for model in MODELS])
    leaps = _leaps()[times_met, both_roles]
    panels = {TITLES[key]: leaps[key][MODELS].set_axis(names, axis=1) for key in gaps.LANGUAGES}
    return rows(panels, "leap", (0, 0.6)) | {"looks": [*map(look_of, MODELS)], "legend": False}


def _planted(count: int) -> int:
    return list(lexicons(0)[0].index).index(f"planted{count}")


def chart_at(times_met: int, both_roles: int) -> Chart:
    """The models, and the ideal learner on the same training sets."""
    chances = [ideal.chance_of_both(n["subject"], n["object"]) for n in lexicons(both_roles)]
    chance = float(np.mean(chances, axis=0)[_planted(times_met)])
    chart = models_at(times_met, both_roles)
    for panel in chart["panels"]:
        panel["guides"] = {"ideal": chance / 2}
    return chart | {"note": NOTE.format(chance=round(100 * chance), leap=f"{chance / 2:.2f}")}


def the_leaps() -> Explorer:
    choices = {"times_met": COUNTS, "both_roles": SHARES}
    return Explorer(chart_at, choices, CAPTION, {"both_roles": 100}, means=False)
