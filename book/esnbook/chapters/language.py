"""Chapter 1: a sentence that grows, and the gap in the training grammar."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from IPython.display import HTML
from matplotlib.figure import Figure

from esnbook.display.by_word import EXAMPLES_2008, with_brackets
from esnbook.display.notebook import CHECKED_IN_THE_RUN
from esnbook.widgets.grammars import for_the_page, rules_by_head
from esnbook.widgets.scripts import toy
from esnlab import Grammar, frank2008

NAMES = {
    "S": "sentence",
    "NP": "noun phrase",
    "N": "noun",
    "V": "verb",
    "P": "preposition",
    "SRC": "subject clause",
    "ORC": "object clause",
    "PP": "preposition phrase",
    "N_fem": "female noun",
    "N_male": "male noun",
    "N_anim": "animal noun",
}
GIVEN = {"0.7", "0.3"}  # The example of a rule, in the last exercise.


def grower() -> HTML:
    """The true grammar of the 2008 paper, rule by rule."""
    data = {
        "rules": rules_by_head(Grammar.read(frank2008.FOLDER / "true.pcfg")),
        "names": NAMES,
        "training": for_the_page(Grammar.read(frank2008.FOLDER / "training.pcfg")),
        "start": "0.0.0.1.1.-",  # The numbers of the rules that make "girls see".
    }
    caption = (
        "The diagram shows the parts of your sentence, and the blue part is the next one to fill "
        "in. Choose an option for it with the buttons at the top. A percentage says how often the "
        "language uses that option. You can also press any part of the diagram to change it."
    )
    return toy("grower", data, caption)


def nouns_after(beginning: str, true_grammar: Grammar) -> Figure:
    kinds = ("N_fem", "N_anim", "N_male")
    nouns = [noun for kind in kinds for noun in true_grammar.category(kind)]
    grammars = {"True grammar": true_grammar, "Training grammar": frank2008.training_grammar()}
    figure = Figure(figsize=(4.3, 2.9))
    panels = figure.subplots(1, 2, sharex=True, sharey=True)
    for axes, (title, grammar) in zip(panels, grammars.items()):
        axes.barh(nouns, grammar.next_words(beginning).reindex(nouns), color="#0072B2")
        axes.set(title=title, xlabel="probability", ylim=(len(nouns) - 0.5, -0.5))
    return figure


def are_close(counted: Mapping[str, float], exact: Mapping[str, float]) -> bool:
    return all(abs(counted[word] - exact[word]) < 0.02 for word in exact)


def statements() -> dict[str, Any]:
    truth = frank2008.true_grammar()
    training = frank2008.training_grammar()
    tests = frank2008.tests()
    options = rules_by_head(Grammar.read(frank2008.FOLDER / "true.pcfg"))["NP"]
    bare, subject, object_, preposition = (option["probability"] for option in options)
    after_boys = truth.next_words("boys")
    sizes = [len(truth.category(name)) for name in ("N_fem", "N_male", "N_anim", "V", "P")]
    female_objects = training.next_words("girls see")[truth.category("N_fem")]
    male_subjects = training.next_words("")[truth.category("N_male")]
    new_roles = list(tests["systematicity"].corpus)
    familiar_roles = list(tests["generalization"].corpus)
    types = dict(zip(new_roles, tests["systematicity"].types))
    table_of_types = {
        f"| {with_brackets(example.split(), kind)} |": types.get(tuple(example.split())) == kind
        for kind, example in EXAMPLES_2008.items()
    }
    return table_of_types | {
        f"| girls | {bare:.2f} |": True,
        f"| girls that see cats | {subject:.2f} |": True,
        f"| girls that cats see | {object_:.2f} |": True,
        f"| girls with cats | {preposition:.2f} |": True,
        "three female nouns, three male nouns and six animal nouns": sizes[:3] == [3, 3, 6],
        "ten verbs, two prepositions": sizes[3:] == [10, 2],
        f"With probability {bare:.2f} the noun phrase is complete": True,
        f"see therefore has a probability of {after_boys['see']:.2f}": True,
        f"{subject:.2f} + {object_:.2f} = {after_boys['that']:.2f}": True,
        f"A preposition phrase has a probability of {preposition:.2f}": True,
        f"so with gets one half of this, which is {after_boys['with']:.3f}": True,
        "The proportions come close to the exact probabilities": CHECKED_IN_THE_RUN,
        "they could have occurred in training": np.all(training.allows(familiar_roles)),
        "they could never have occurred in training": not np.any(training.allows(new_roles)),
        f"we get {len(new_roles):,} sentences for each test": len(new_roles) == len(familiar_roles),
        "because male nouns are never subjects and female nouns are never objects": (
            female_objects.sum() == male_subjects.sum() == 0
        ),
    }
