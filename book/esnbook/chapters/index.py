"""The first page: a predictor that runs in the page, and the findings that it sums up."""

import base64
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import HTML

from esnbook.display.looks import kinds_of_word, style
from esnbook.display.verdicts import Claims
from esnbook.studies import criteria, papers
from esnbook.widgets.grammars import for_the_page
from esnbook.widgets.scripts import toy
from esnlab import MODELS, Corpus, cosine, frank2008, repetition_seeds
from esnlab.presentation import look

claims = Claims(papers.claims())
markov = papers.result_2008().by_point("markov", "systematicity").mean(axis=None)
predicting = criteria.in_2008()["predicting"].mean()
NETWORKS = ["esn", "esn+", "esn-class"]
EXAMPLES = ["boys see", "girls see", "boys", "boys that men love"]
HARD_EXAMPLE = "boys see girls that men"


@cache
def train(seed: int = 0) -> tuple[Corpus, dict[str, Any]]:
    """The first repetition of the 2008 experiment."""
    (first_seed,) = repetition_seeds(seed, 1)
    corpus = frank2008.training_grammar().sample(5000, first_seed)
    return corpus, {name: replace(MODELS[name]).fit(corpus, first_seed) for name in NETWORKS}


def _packed(array: Any, kind: str = "<f8") -> str:
    # Double precision, because the plain ESN's readout subtracts huge weights from each other.
    return base64.b64encode(np.ascontiguousarray(array, dtype=kind).tobytes()).decode()


def _network(name: str, weights: dict[str, Any]) -> dict[str, Any]:
    return {
        "look": look(name),
        "recurrent": [
            [_packed(np.flatnonzero(row), "<u2"), _packed(row[row != 0])]
            for row in weights["recurrent"]
        ],
        "inputs": [_packed(row) for row in weights["inputs"]],
        "readout": [_packed(row) for row in weights["readout"].T],
    }


def playground(seed: int = 0) -> HTML:
    grammar, (corpus, networks) = frank2008.true_grammar(), train(seed)
    data = for_the_page(grammar) | {
        "groups": kinds_of_word(),
        "examples": EXAMPLES,
        "stream": _packed(corpus.stream, "u1"),
        "truth": style("True grammar"),
        "markov": look("markov"),
        "networks": [_network(name, model.weights) for name, model in networks.items()],
    }
    caption = (
        "Each column is one forecast of the next word, added up by kind of word. “Match” compares "
        "it with the grammar's, word by word, and 1 is perfect. A row is marked where ESN+ gives "
        "much too little."
    )
    return toy("playground", data, caption)


def after(prefix: str, words: Sequence[str]) -> pd.Series:
    """What each network of the predictor gives to these words."""
    return pd.Series({name: m.next_words(prefix)[words].sum() for name, m in train(0)[1].items()})


def the_example_separates_the_networks(seed: int = 0) -> bool:
    """Whether ESN+ predicts well after the first page's example, and the plain ESN does not."""
    _, networks = train(seed)
    truth = frank2008.true_grammar().next_words(HARD_EXAMPLE)
    plain = cosine(networks["esn"].next_words(HARD_EXAMPLE), truth)
    plus = cosine(networks["esn+"].next_words(HARD_EXAMPLE), truth)
    return bool(plain < 0.85 and plus > 0.9)
