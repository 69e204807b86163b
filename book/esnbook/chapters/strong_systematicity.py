"""Chapter 7: the learner that only remembers, and the score against it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from IPython.display import HTML
from matplotlib.figure import Figure

from esnbook.display.by_word import EXAMPLES_2006
from esnbook.display.looks import named
from esnbook.widgets.grammars import exported, for_the_page
from esnbook.widgets.scripts import toy
from esnlab import Memoriser, frank2006, gain

PUZZLE = EXAMPLES_2006["ORC1"]
# The grammatical probabilities of the worked example.
MEMORISER = 0.45
NETWORK = 0.89
GIVEN: set[str] = set()


def memoriser() -> HTML:
    truth, training = frank2006.true_grammar(), frank2006.training_grammar()
    kinds = {"a noun": ("N_sg", "N_pl"), "a singular verb": ("V_sg",), "a plural verb": ("V_pl",)}
    groups = {
        label: [word for name in names for word in truth.category(name)]
        for label, names in kinds.items()
    }
    data = {
        "truth": for_the_page(truth),
        "training": for_the_page(training),
        "anywhere": exported(Memoriser(training).anywhere, training.vocabulary),
        "groups": groups | {"“that”": ["that"], "the end": ["[end]"]},
        "examples": [PUZZLE, "girls that woman likes see boy"],
    }
    caption = (
        "The memoriser makes errors after a noun in a new role, and sometimes after the next word "
        "too. Words that are crossed out are those that it had to drop. Try the second example as "
        "well, in which the nouns keep their familiar roles. You can also type a sentence, or "
        "build one with the word buttons, where [end] ends the sentence."
    )
    return toy("memoriser", data, caption)


def score_ruler() -> Figure:
    figure = Figure(figsize=(3.7, 1.9))
    axes = figure.add_subplot(xlim=(-0.08, 1.08), ylim=(-1.5, 1.9))
    axes.set_axis_off()
    axes.plot([0, 1], [0, 0], color="0.6", linewidth=3, zorder=1)
    axes.text(0.5, 1.55, "grammatical probability", ha="center", weight="bold")
    axes.text(0.5, -1.35, "score", ha="center", weight="bold")
    for probability, name in [(0, ""), (MEMORISER, "memoriser"), (NETWORK, "network"), (1, "")]:
        colour = named("esn-mlp")["color"] if name == "network" else "0.2"
        axes.plot(probability, 0, "o", color=colour, markersize=8)
        axes.text(probability, 0.35, f"{name}\n{probability:g}", ha="center")
        axes.text(probability, -0.7, f"{gain(probability, MEMORISER):.2g}", ha="center")
    return figure


def counts_are_close(after_boys: Sequence[str]) -> bool:
    exact = Memoriser(frank2006.training_grammar()).next_words("boys")
    total = max(len(after_boys), 1)
    return all(abs(after_boys.count(w) / total - exact[w]) < 0.03 for w in ("[end]", "that"))


def statements() -> dict[str, Any]:
    truth = frank2006.true_grammar()
    model = Memoriser(frank2006.training_grammar())
    after_boys = model.next_words("boys")
    plural, singular = (after_boys[truth.category(name)].sum() for name in ("V_pl", "V_sg"))
    is_allowed = truth.predict([PUZZLE.split()]) > 0
    grammatical = (model.predict([PUZZLE.split()]) * is_allowed).sum(axis=1).to_numpy()
    after_nouns = grammatical[[0, 2, 5]]
    after_likes = grammatical[3]
    blind_guess = gain(is_allowed.iloc[3].mean(), after_likes)
    error = 1 - MEMORISER
    removed = NETWORK - MEMORISER
    return {
        f"| The end of the sentence | {after_boys['[end]']:.2f} | No |": True,
        f"| that | {after_boys['that']:.2f} | Yes |": True,
        f"| A plural verb, such as see | {plural:.2f} | Yes |": True,
        f"| A singular verb, such as sees | {singular:.2f} | No |": True,
        f"The two grammatical rows add up to {grammatical[0]:.2f}": True,
        "The memoriser goes wrong after every noun": after_nouns.max() < 0.999,
        "it makes the same prediction as after boys": np.allclose(
            model.next_words("boys that man"), after_boys
        ),
        f"gives singular verbs a probability of only {singular:.2f}": np.isclose(
            grammatical[2], singular
        ),
        f"it predicts is that, with a probability of {grammatical[5]:.2f}": np.isclose(
            grammatical[5], model.next_words(PUZZLE)["that"]
        ),
        "the memoriser's whole prediction is wrong": after_likes == 0,
        f"probability is {MEMORISER}, so its error is {error:.2f}": (
            round(grammatical[0], 2) == MEMORISER
        ),
        f"a network has a grammatical probability of {NETWORK}": True,
        f"score is {removed:.2f} / {error:.2f} = {gain(NETWORK, MEMORISER):.1f}": True,
        f"it scores −{-gain(MEMORISER / 2, MEMORISER)} if it has lost half": True,
        "even a blind guess beats it": blind_guess > 0,
    }
