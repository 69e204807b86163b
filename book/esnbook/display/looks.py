"""Labels and markers for the named models, and for the few that only the book has."""

from typing import Any

from esnlab import MODELS, frank2008
from esnlab.presentation import look

INK = "#333333"  # For what is no learner. In the page it takes the colour of the text.
# A variant of a model has that model's colour, and a label of its own.
VARIANTS = {
    "srn-elman": ("srn", "SRN, Elman's"),
    "esn-random": ("esn-lm", "ESN-LM, random"),
    "esn-classes": ("esn-lm", "ESN-LM, classes"),
    "textbook": ("esn", "Textbook ESN"),
    **{name: ("kn", name) for name in ("unigram", "bigram", "trigram", "4-gram")},
}
LABELS = {name: look(name)["label"] for name in MODELS}
LABELS |= {name: label for name, (_, label) in VARIANTS.items()}
LABELS |= {
    "perfect learner": "Perfect learner",
    "neighbours": "Neighbours",
    "far-neighbours": "Far neighbours",
    "positions": "Positions",
    "frequencies": "Frequencies",
}
# The names by which the chapters on the two papers call their models.
NAMES = {"esn": "Plain ESN", "esn-mlp": "Network"}
# The later chapters set many models side by side, so their names must say more.
LONGER_NAMES = NAMES | {
    "esn-mlp": "Network of 2006",
    "esn-class": "ESN with classes",
    "class-markov": "Markov with classes",
    "esn-lm": "ESN",
    "esn-classes": "ESN with classes",
}
KINDS = {"female": "N_fem", "male": "N_male", "animal": "N_anim", "verb": "V", "prep.": "P"}


def style(model: str) -> dict[str, Any]:
    label = LABELS.get(model, model)
    if model in MODELS or model in VARIANTS:
        return look(VARIANTS.get(model, [model])[0]) | {"label": label}
    return {"label": label, "color": INK, "marker": "|" if model == "paper" else "o"}


def named(model: str) -> dict[str, Any]:
    """A model's style, under the name that the chapters on the two papers use."""
    own = style(model)
    return own | {"label": NAMES.get(model, own["label"])}


def among_others(model: str) -> dict[str, Any]:
    """A model's style, under the name that the chapters after the two papers use."""
    own = style(model)
    return own | {"label": LONGER_NAMES.get(model, own["label"])}


def kinds_of_word() -> dict[str, list[str]]:
    truth = frank2008.true_grammar()
    groups = {label: truth.category(name) for label, name in KINDS.items()}
    return groups | {"that": ["that"], "[end]": ["[end]"]}
