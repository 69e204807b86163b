"""The network of 2006 with one thing changed at a time."""

from typing import Any

import pandas as pd

from esnbook.studies.stored import Study, Tables, load, product
from esnlab import ESNMLP, MODELS
from esnlab.papers.frank2006.experiment import paper_trials, train_and_test

SENTENCES = 30_000
NETWORKS = 60
PUBLISHED = "as published"
VARIANTS: dict[str, dict[str, Any]] = {
    PUBLISHED: {},
    **{f"{units} units": {"units": units} for units in (30, 100, 300)},
    **{f"radius {radius}": {"spectral_radius": radius} for radius in (0.1, 0.3, 0.5, 0.9)},
    "tanh units": {"activation": "tanh"},
    "no hidden layer": {"hidden": 0},
    "no hidden layer, rate .001": {"hidden": 0, "learning_rate": 0.001},
    "40 hidden units": {"hidden": 40},
}


def variant(name: str, repetition: int) -> Tables:
    """One network's scores after a fixed number of sentences. Each repetition has its own text."""
    network = ESNMLP(sentences=SENTENCES, **VARIANTS[name])
    trial = paper_trials(network, 0, 1, experiments=NETWORKS, criterion=1)[repetition]
    result = train_and_test({repetition: trial})
    scores = result.scores[["type", "position", "score", "repetition"]]
    performance = result.details["networks"]["performance"].item()
    return {"variants-2006": scores.assign(performance=performance, variant=name)}


def scores_by_position() -> pd.DataFrame:
    """A row for each variant and repetition, and a column for each type and position."""
    stored = load("variants-2006")
    return stored.pivot_table("score", ["variant", "repetition"], ["type", "position"])


def summary() -> pd.DataFrame:
    """A row for each variant. A network passes if its score is above 0 at every position."""
    networks = scores_by_position()
    group_means = networks.groupby("variant").mean()
    columns = {
        "training score": load("variants-2006").groupby("variant")["performance"].mean(),
        "mean score": group_means.mean(axis=1),
        "lowest mean score": group_means.min(axis=1),
        "networks that pass": (networks.min(axis=1) > 0).groupby("variant").sum(),
    }
    return pd.DataFrame(columns).loc[list(VARIANTS)]


STUDIES = {
    "variants-2006": Study(
        variant,
        product(name=VARIANTS, repetition=range(NETWORKS)),
        {"name": "30 units", "repetition": 1},
        ["frank2006"],
        {"esn-mlp": MODELS["esn-mlp"]},
        tolerance=0.01,
        long_training=True,
    )
}
