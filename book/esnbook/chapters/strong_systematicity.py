"""Chapter 7: the learner that only remembers, and the score against it."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from IPython.display import HTML
from matplotlib.figure import Figure

from esnbook.display.charts import curves
from esnbook.widgets.grammars import exported, for_the_page
from esnbook.widgets.scripts import toy
from esnlab import Memoriser, frank2006, gain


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
        "examples": ["boys that man likes see girl", "girls that woman likes see boy"],
    }
    caption = (
        "A row for each word read. Struck words are forgotten, since training never has that run. "
        "The mass is the share of its forecast that the grammar allows. Try both examples."
    )
    return toy("memoriser", data, caption)


def score_by_mass(baselines: Iterable[float]) -> Figure:
    mass = np.linspace(0, 1, 201)
    table = pd.DataFrame({f"baseline {b:.2f}": gain(mass, b) for b in baselines}, mass)
    return curves({"": table}, "grammatical mass of the network", "generalization score")
