"""Does a model leave a gap open when the gap is a rule of the language?

In the language ``real-gap`` things can be seen, but they never see or think.
"""

from dataclasses import replace

import pandas as pd

from esnbook.studies.criteria import REPETITIONS, SENTENCES
from esnbook.studies.stored import Study, Tables, load, product, read_language
from esnlab import MODELS, repetition_seeds

LANGUAGE = "limits/real-gap"
BEGINNING = "cats think"  # A subject must come next.
LEARNERS = {name: MODELS[name] for name in ("esn", "esn+", "esn-mlp", "esn-class", "class-markov")}
# Half of the nouns are things, so a model that treats all nouns alike gives them 0.5, and the
# grammar gives them 0. We fixed the pass mark halfway between, before the run.
STAYS_OPEN = 0.25


def things_as_subjects(model: str, repetition: int) -> Tables:
    grammar = read_language(LANGUAGE).truth
    seed = repetition_seeds(0, repetition + 1)[-1]
    trained = replace(LEARNERS[model]).fit(grammar.sample(SENTENCES, seed), seed)
    probability = trained.next_words(BEGINNING)[grammar.category("Thing")].sum()
    row = {"model": model, "repetition": repetition, "probability": probability}
    return {"real-gap": pd.DataFrame([row])}


def probabilities() -> pd.DataFrame:
    """What each model gives to things, with a row for each repetition."""
    return load("real-gap").pivot_table("probability", "repetition", "model", sort=False)


STUDIES = {
    "real-gap": Study(
        things_as_subjects,
        product(repetition=range(REPETITIONS), model=LEARNERS),
        {"model": "esn-class", "repetition": 0},
        [LANGUAGE],
        LEARNERS,
    )
}
