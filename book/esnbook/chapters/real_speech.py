"""The project on real speech: withheld roles in the talk of children and their carers."""

from typing import Any

import pandas as pd
from IPython.display import HTML
from matplotlib.figure import Figure

from esnbook.display.charts import by_model, draw_chart, rows
from esnbook.display.notebook import CHECKED_IN_THE_RUN
from esnbook.display.verdicts import Claims
from esnbook.studies import speech
from esnbook.widgets.tables import Cell, View, changing_table

# These are quoted from the corpus of Bernstein-Ratner (1987). They only illustrate the method, and
# are not in the treebank on which the study was run.
UTTERANCES = [
    ("what does this doggie say", "doggie", "subject"),
    ("doggie got a kiss from you", "doggie", "subject"),
    ("take the doggie out", "doggie", "object"),
    ("you get the doggie", "doggie", "object"),
    ("mommy will get it for you", "mommy", "subject"),
    ("mommy doesn't have her hand in it", "mommy", "subject"),
    ("you think he'll bite mommy", "mommy", "object"),
    ("make him bite mommy", "mommy", "object"),
]
NETWORKS = ["esn-lm", "esn-classes", "lstm"]
TITLES = {"obj": "The noun is a new object", "nsubj": "The noun is a new subject"}
GIVEN = {"0.10", "0.05", "0.5"}  # The invented example of a ratio.
runs = speech.stored()


def utterance_view(withheld_noun: str, withheld_role: str) -> View:
    body = []
    for utterance, noun, role in UTTERANCES:
        is_withheld = (noun, role) == (withheld_noun, withheld_role)
        use = Cell("test", "orange") if is_withheld else Cell("training", "green")
        body.append([Cell(utterance), Cell(f"{noun} is the {role}"), use])
    note = (
        f"The network still hears “{withheld_noun}” in training, but never as the {withheld_role}. "
        "That role is new in the test."
    )
    return View(note, [[Cell("Utterance"), Cell("Role"), Cell("Used for")]], body)


def withholding_a_role() -> HTML:
    caption = (
        "Withholding a role moves some utterances from training to the test. These examples are "
        "quoted from the recordings of Bernstein-Ratner (1987), in the CHILDES collection of "
        "children's language."
    )
    choices = {"noun": ["doggie", "mommy"], "withheld role": ["subject", "object"]}
    return changing_table(utterance_view, choices, caption)


def ratio_with_the_control(place: str, role: str) -> pd.DataFrame:
    """By split and model: the probability with the role withheld, divided by the control's.

    The study stores surprisals in bits, and each extra bit halves the probability.
    """
    return 0.5 ** speech.cost(runs, place).loc[role]


def ratio_with_counting(role: str) -> pd.DataFrame:
    """By split and network: its probability after the noun, divided by the best Markov model's."""
    return 2 ** speech.lead(runs).loc[role]


def compared_with_the_control() -> Figure:
    places = {"at": "at the noun\n(expecting)", "after": "after the noun\n(coping)"}
    panels = {}
    for role, title in TITLES.items():
        ratios = {
            ("esn-lm", label): ratio_with_the_control(place, role)["esn-lm"]
            for place, label in places.items()
        }
        panels[title] = pd.DataFrame(ratios)
    chart = rows(panels, "ratio with the control", (0, 1.1), {"no harm": 1})
    figure = draw_chart(chart | {"legend": False})
    figure.set_figheight(2)  # The labels have two lines.
    return figure


def compared_with_counting() -> Figure:
    panels = {title: ratio_with_counting(role)[NETWORKS] for role, title in TITLES.items()}
    axis = "ratio with the counting model"
    return draw_chart(by_model(panels, axis, (0.8, 1.6), {"": 1}))


def statements() -> dict[str, Any]:
    claims = Claims(speech.claims())
    at_object, after_object, at_subject, after_subject = (
        ratio_with_the_control(place, role)["esn-lm"].mean()
        for role in TITLES
        for place in ("at", "after")
    )
    objects = runs.query("role == 'obj'")
    is_last = (objects["noun_is_last"] / objects["items"]).mean()
    leads = speech.lead(runs)[["esn-classes", "lstm"]].groupby("role")
    others_win = (leads.mean() > 3 * leads.sem()).all(axis=None)
    unclear_for_subjects = claims.are("inconclusive", "speech-criterion-esn-lm-nsubj")
    return {
        "We repeated both experiments ten times": speech.SPLITS == 10,
        "only about a quarter of the probability that the control gives it": 0.2 < at_object < 0.3,
        "it predicts the next word almost as well as the control": after_object > 0.8,
        "more than half of these objects are simply the last word": is_last > 0.5,
        "gets only about half of the probability that the control gives": 0.45
        < after_subject
        < 0.55,
        "After a new object, the ESN beats counting": claims.are(
            "supported", "speech-criterion-esn-lm-obj"
        ),
        "its advantage is so small that it could be due to chance": unclear_for_subjects,
        "The ESN with classes and the LSTM beat counting for both roles": others_win,
        "they make the network worse at predicting ordinary utterances": claims.are(
            "supported", "speech-classes-price-nsubj", "speech-classes-price-obj"
        ),
        "The first ratio is even lower than in real speech": CHECKED_IN_THE_RUN,
        "a new role does almost no harm after the noun": CHECKED_IN_THE_RUN,
        "the network expects a noun less in a role": max(at_object, at_subject) < 0.8,
        "a new subject makes its next prediction clearly worse": claims.are(
            "supported", "speech-cost-after-nsubj"
        ),
        "no longer clearly better than counting, unless it has word classes": (
            unclear_for_subjects and others_win
        ),
    }
