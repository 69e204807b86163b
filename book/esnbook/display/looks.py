"""Labels and markers for the named models, and for the few that only the book has."""

from typing import Any

from esnlab import MODELS
from esnlab.presentation import look

LABELS = {name: look(name)["label"] for name in MODELS}
LABELS |= {"srn-elman": "SRN, Elman's rule", "perfect learner": "Perfect learner"}


def style(model: str) -> dict[str, Any]:
    return look(model) | {"label": LABELS[model]}
