"""Chapter 13: when an ideal learner takes a gap for an accident, and what real speech does."""

from typing import Any

import pandas as pd
from IPython.display import HTML
from matplotlib.figure import Figure

from esnbook.display.notebook import CHECKED_IN_THE_RUN
from esnbook.studies import criteria, ideal, speech_gaps
from esnbook.studies.stored import load
from esnbook.widgets.tables import Cell, View, changing_table
from esnlab import frank2008

# The numbers of nouns of each kind, in the chapter's imaginary language.
FLEXIBLE = 64
ONE_ROLE = 32
TIMES_HEARD = list(range(7))  # After six times, a single flexible noun is left.
GIVEN = {"0%", "50%"}  # The two ends of what the ideal learner can predict.
speech = speech_gaps.by_count(load("speech-gaps").query("treebank == 'childes'"))


def chance_of_accident(times_heard: int) -> float:
    """The chance that a noun is flexible, if it has been an object every time."""
    flexible = FLEXIBLE / 2**times_heard
    return flexible / (flexible + ONE_ROLE)


def after_hearing(times: int) -> View:
    flexible = FLEXIBLE // 2**times
    only_subjects = 0 if times else ONE_ROLE
    kinds = [
        ("Flexible, so the gap is an accident", flexible, FLEXIBLE),
        ("Only an object, so the gap is a rule", ONE_ROLE, ONE_ROLE),
        ("Only a subject", only_subjects, ONE_ROLE),
    ]
    body = [
        [Cell(kind), Cell(look="dots", filled=left, empty=total - left), Cell(str(left))]
        for kind, left, total in kinds
    ]
    note = "You have not heard “wugs” yet, so it could be any of the nouns."
    if times:
        how_often = {1: "once", 2: "twice"}.get(times, f"{times} times")
        note = (
            f"You have heard “wugs” {how_often}, as an object. Of the {flexible + ONE_ROLE} "
            f"blue dots, the top row has {flexible}. So the chance that the gap is an "
            f"accident is {chance_of_accident(times):.0%}."
        )
    return View(note, [[Cell("Kind of noun"), Cell("Nouns"), Cell("Blue")]], body)


def what_wugs_could_be() -> HTML:
    caption = (
        "The more often a noun has been an object and never a subject, the less likely it is to be "
        "flexible. An empty dot is a noun that would have been a subject at least once by now."
    )
    return changing_table(after_hearing, {"times heard": TIMES_HEARD}, caption, {"times heard": 2})


def in_real_speech() -> Figure:
    groups = ["1", "2–3", "4–7", "8–15", "16 or more"]
    percentages = 100 * speech
    figure = Figure(figsize=(5.2, 3.2))
    axes = figure.add_subplot(ylim=(-1, 50))
    axes.fill_between(
        groups, percentages["low"], percentages["high"], color="#0072B2", alpha=0.2, linewidth=0
    )
    axes.plot(groups, percentages["later"], "o-", color="#0072B2")
    axes.plot(groups, percentages["ours"], "s--", color="0.3")
    axes.text(3.9, 22, "real nouns", color="#0072B2", ha="right")
    axes.text(0.15, 38, "what the ideal learner predicts", color="0.3")
    axes.set_xlabel("times heard so far, always as an object")
    axes.set_ylabel("uses as a subject elsewhere (%)")
    return figure


def boys_in_training() -> pd.Series:
    """How often "boys" is an object, and the chance that its gap is an accident.

    That chance is given for three learners: one whose flexible nouns toss a fair coin, and two
    whose nouns may prefer one role somewhat or strongly.
    """
    nouns = frank2008.true_grammar().category("N")
    training = frank2008.training_grammar().sample(criteria.SENTENCES, seed=0)
    as_subject, as_object = ideal.roles_in_paper(training, nouns)
    boys = nouns.index("boys")
    found: dict[str, float] = {"times": as_object[boys]}
    for name, lean in {"fair": 0, "some preference": 1, "strong preference": 10}.items():
        found[name] = ideal.chance_of_both(as_subject, as_object, lean=lean)[boys]
    return pd.Series(found)


def statements() -> dict[str, Any]:
    boys = boys_in_training()
    once = speech.loc[1]
    often = speech.loc[8]
    falls = once["low"] > often["high"]
    return {
        "The two explanations are now equally likely": chance_of_accident(1) == 0.5,
        f"the gap is an accident has fallen to {chance_of_accident(3):.0%}": True,
        "it is an object about 700 times": 650 < boys["times"] < 800,
        "The ideal learner would be practically certain that this is a rule": boys["fair"] < 1e-9,
        f"once was a subject in {once['later']:.0%} of its uses in the other transcripts. For a "
        f"noun that had been heard 8 to 15 times, it was only {often['later']:.0%}": falls,
        # After one hearing, the chance of an accident equals the proportion of flexible nouns.
        "about three quarters of these nouns are flexible": 0.7 < 2 * once["ours"] < 0.8,
        "the ideal learner predicts too many uses as a subject": once["ours"] > once["high"],
        "it predicts almost none, although such nouns do still turn up as subjects": (
            often["ours"] < 0.01 and often["low"] > 0.05
        ),
        "The simulation agrees with the ideal learner": CHECKED_IN_THE_RUN,
        "Real speech shows the same trend, but much more weakly": (
            falls and once["later"] - often["later"] < (once["ours"] - often["ours"]) / 2
        ),
    }
