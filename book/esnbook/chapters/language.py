"""Chapter 1: a sentence that grows, and the hole in the training grammar."""

import matplotlib.pyplot as plt
from IPython.display import HTML
from matplotlib.figure import Figure

from esnbook.widgets.grammars import for_the_page, rules_by_head
from esnbook.widgets.scripts import toy
from esnlab import Grammar, frank2008


def grower() -> HTML:
    """The true grammar of 2008, rule by rule."""
    data = {
        "rules": rules_by_head(Grammar.read(frank2008.FOLDER / "true.pcfg")),
        "training": for_the_page(Grammar.read(frank2008.FOLDER / "training.pcfg")),
        "start": "0.0.0.1.1.-",  # The numbers of the rules that make "girls see".
    }
    caption = (
        "While a category is blue, pick a rule for it. Tap any other to grow it anew. Can you make "
        "a sentence that no learner will hear in training?"
    )
    return toy("grower", data, caption)


def nouns_after(prefix: str, truth: Grammar, training: Grammar) -> Figure:
    nouns = [word for kind in ("N_fem", "N_anim", "N_male") for word in truth.category(kind)]
    figure, panels = plt.subplots(1, 2, sharey=True, figsize=(6.4, 2.4))
    for axes, title, grammar in zip(panels, ["True", "Training"], [truth, training]):
        axes.bar(nouns, grammar.next_words(prefix)[nouns])
        axes.tick_params(axis="x", rotation=90)
        axes.tick_params(labelleft=True)
        axes.set(title=f"{title} grammar", ylabel="probability")
    return figure
