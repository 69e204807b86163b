"""Chapter 2: the cosine, and Markov models against the grammar."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Arc

from esnbook.display.charts import Chart, by_kind, curves
from esnbook.display.notebook import CHECKED_IN_THE_RUN, note_unless
from esnbook.widgets.explorer import Explorer
from esnlab import Markov, cosine, frank2008

BEGINNINGS = ["girls that cats see", "boys", "boys that men"]
# The example in a language of two words.
TRUTH = (0.5, 0.5)
PREDICTION = (0.8, 0.2)
ANGLE = float(np.degrees(np.arccos(cosine(PREDICTION, TRUTH))))
TEST_TITLES = {
    "generalization": "Familiar roles (generalization test)",
    "systematicity": "New roles (systematicity test)",
}
GIVEN = {"0.60", "0.85", "0.30"}  # The invented scores of three orders.


def markov_against_truth(sentences: int, seed: int) -> Explorer:
    true_grammar = frank2008.true_grammar()
    corpus = frank2008.training_grammar().sample(sentences, seed)

    def chart(beginning: str, order: int) -> Chart:
        truth = true_grammar.next_words(beginning)
        prediction = Markov(order).fit(corpus).next_words(beginning)
        bars = by_kind(beginning, {"True grammar": truth, "markov": prediction})
        bars["looks"][1]["label"] = "Markov model"
        last_words = " ".join(beginning.split()[-order:])
        note = f"The model looks only at “{last_words}”."
        if order == 0:
            note = "The model looks at no words, and predicts each word by how common it is."
        elif order > len(beginning.split()):
            note = f"The model sees that the sentence begins with “{last_words}”."
        if not prediction.any():
            note += " That never occurred in training, so it predicts nothing."
        return bars | {"note": f"{note} Its score is {cosine(prediction, truth):.2f} out of 1."}

    caption = (
        "The more a model's prediction resembles the grammar's, the higher is its score. Choose "
        "the beginning of a sentence, and move the slider. Each bar adds up the probabilities of "
        "all the words of one kind, and its value is on the right. The prepositions are “with” "
        "and “from”, and [end] is the end of the sentence."
    )
    return Explorer(chart, {"beginning": BEGINNINGS, "order": [0, 1, 2, 3]}, caption, {"order": 1})


def two_arrows() -> Figure:
    figure = Figure(figsize=(3.6, 2.7))
    axes = figure.add_subplot(xlim=(0, 1), ylim=(0, 0.65), aspect="equal")
    axes.set(xlabel="probability of “see”", ylabel="probability of “that”")
    arrows = [("true probabilities", TRUTH, "#333333"), ("prediction", PREDICTION, "#0072B2")]
    for label, (across, up), colour in arrows:
        shape = {"arrowstyle": "-|>", "color": colour, "linewidth": 2, "shrinkA": 0, "shrinkB": 0}
        axes.annotate("", (across, up), (0, 0), arrowprops=shape)
        axes.text(across, up + 0.04, label, color=colour, ha="center")
    axes.add_patch(Arc((0, 0), 0.6, 0.6, theta1=45 - ANGLE, theta2=45, color="0.4"))
    axes.text(0.29, 0.16, f"{ANGLE:.0f}°")
    return figure


def markov_orders(scores: Mapping[str, pd.DataFrame]) -> Figure:
    """``scores`` has, for each test, a row for each order and a column for each position."""
    panels = {}
    for test, by_order in scores.items():
        lines = {
            "Markov model of this order": by_order.mean(axis=1).to_numpy(),
            "best Markov model": by_order.max().mean(),
        }
        panels[TEST_TITLES[test]] = pd.DataFrame(lines)
    return curves(panels, "order", "average score", ylim=(0, 1))


def check_orders(scores: Mapping[str, pd.DataFrame]) -> None:
    familiar = scores["generalization"].mean(axis=1).to_numpy()
    new = scores["systematicity"].mean(axis=1).to_numpy()
    note_unless(
        familiar[1:3].min() > familiar[0] + 0.1 and familiar[-1] < familiar.max() - 0.1,
        "With familiar roles, your scores do not clearly rise and then fall with the order.",
    )
    note_unless(
        new.argmax() == 0 and new.max() < familiar.max() - 0.1,
        "With new roles, your Markov models do better than the text describes.",
    )


def statements() -> dict[str, Any]:
    after_boys = frank2008.true_grammar().next_words("boys")
    blind_guess = cosine(np.ones(len(after_boys)), after_boys)
    corpus = frank2008.training_grammar().sample(5000, seed=0)
    frequencies = Markov(order=0).fit(corpus).next_words("boys")
    lengths = np.linalg.norm([PREDICTION, TRUTH], axis=1)
    return {
        f"the true probability of each word is {TRUTH[0]}": TRUTH[0] == TRUTH[1],
        f"gives {PREDICTION[0]} to see and {PREDICTION[1]} to that": True,
        f"the angle is {ANGLE:.0f} degrees, so the score is {cosine(PREDICTION, TRUTH):.2f}": True,
        f"The language of our experiments has {len(after_boys)} words": True,
        f"This model knows nothing, and yet it scores {blind_guess:.2f}": True,
        "it expects the end, and scores even lower than the model": CHECKED_IN_THE_RUN,
        "a low order helps a great deal, but a high order hurts": CHECKED_IN_THE_RUN,
        "With new roles, order 0 is the best on average": CHECKED_IN_THE_RUN,
        "the most common word, `[end]`": frequencies.idxmax() == "[end]",
        "even the best single order is worse than giving all words the same": CHECKED_IN_THE_RUN,
        "the best Markov model is clearly better than a blind guess": CHECKED_IN_THE_RUN,
        f"0.8 × 0.5 + 0.2 × 0.5 = {np.dot(PREDICTION, TRUTH)}": True,
        f"0.5 / ({lengths[0]:.2f} × {lengths[1]:.2f}) = {cosine(PREDICTION, TRUTH):.2f}": True,
        "even a model that knows nothing scores far above 0": blind_guess > 0.5,
        "Counting works well when words keep their roles, and much less well": CHECKED_IN_THE_RUN,
    }
