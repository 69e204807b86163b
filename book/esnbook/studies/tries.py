"""Many networks at the settings that a reader tries, to show what is typical."""

import pandas as pd

from esnbook.studies.stored import Study, Tables, product
from esnlab import ESN, ESNMLP, frank2006, frank2008, sweep
from esnlab.papers.frank2008 import language

TRIES = 40
SLIDERS = {"esn": ESN(representation="shuffled"), "esn+": ESN()}
RESERVOIRS = 20
# The paper's setting for ESN+, where chapter 6's sliders start.
START: dict[str, float] = {"units": 100, "reservoir_scale": 0.95, "input_scale": 2.0}
# The values that each setting takes while the other two stay at the start.
VALUES: dict[str, list[float]] = {
    "units": [30, 40, 50, 70, 100, 150, 200, 300],
    "reservoir_scale": [0.01, 0.03, 0.1, 0.3, 0.5, 0.95, 2.0, 4.0],
    "input_scale": [0.005, 0.02, 0.1, 0.4, 1.0, 2.0, 4.0, 8.0],
}
PREFIXES = ["boys that man", "girls that woman", "boy that man"]  # Chapter 9 compares these.
SENTENCE, OTHER = "girls that cats see love boys", "boys"


def echo(seed: int) -> Tables:
    """After each word, the share of the first one's echo that is left in chapter 3's figure."""
    corpus, tables = frank2008.training_grammar().sample(1000, seed), []
    both = [SENTENCE.split(), [OTHER, *SENTENCE.split()[1:]]]
    for units, scale in [(30, 0.95), (100, 0.95), (300, 0.95), (100, 0.1)]:
        states = ESN(units, scale, representation="shuffled").fit(corpus, seed).states(both)
        apart = ((states.loc[0] - states.loc[1]) ** 2).sum(axis=1) ** 0.5
        left = (apart / apart[1]).rename_axis("word").reset_index(name="left")
        tables.append(left.assign(seed=seed, units=units, scale=scale))
    return {"tries-echo": pd.concat(tables)}


def along_a_slider(slider: str, repetitions: int = RESERVOIRS) -> Tables:
    """Both networks' scores on both tests, at each value of one setting."""
    grid = {name: [value] for name, value in START.items()}
    grid[slider] = VALUES[slider]
    tables = []
    for test in frank2008.tests():
        fits = sweep(language.task(test), SLIDERS, grid, repetitions=repetitions, seed=1)
        tables.append(fits.drop(columns="rank").assign(test=test, slider=slider))
    return {"tries-2008": pd.concat(tables)}


def after_prefixes(seed: int) -> Tables:
    """The grammatical mass of chapter 9's network."""
    corpus, truth = frank2006.training_grammar().sample(20_000, seed), frank2006.true_grammar()
    network = ESNMLP(sentences=len(corpus)).fit(corpus, seed)
    mass = [network.next_words(prefix)[truth.next_words(prefix) > 0].sum() for prefix in PREFIXES]
    return {"tries-2006": pd.DataFrame({"seed": seed, "prefix": PREFIXES, "mass": mass})}


STUDIES = {
    "tries-echo": Study(echo, product(seed=range(100, 300)), {"seed": 100}, ["frank2008"], SLIDERS),
    "tries-2008": Study(
        along_a_slider,
        product(slider=VALUES),
        {"slider": "input_scale", "repetitions": 1},
        ["frank2008"],
        SLIDERS,
    ),
    "tries-2006": Study(
        after_prefixes,
        product(seed=range(100, 100 + TRIES)),
        {"seed": 100},
        ["frank2006"],
        {"esn-mlp": ESNMLP()},
        tolerance=0.03,
        long_training=True,
    ),
}
