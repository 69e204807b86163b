"""The experiment of 2008 under other readings of the points that the paper leaves open."""

import itertools
import re
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from esnbook.studies.stored import Study, Tables, hypotheses, judged, load, product
from esnlab import (
    MARGIN,
    MODELS,
    Claim,
    Corpus,
    Grammar,
    Markov,
    Task,
    TestSet,
    cosine,
    frank2008,
    judge,
)
from esnlab.base.arrays import Array
from esnlab.papers.frank2008.experiment import seeds_of
from esnlab.papers.frank2008.measures import PUBLISHED

HYPOTHESES = hypotheses(__file__)
EXPERIMENTS = 4
# The first option of each is the one that the replication uses.
OF_THE_LANGUAGE = {
    "equally likely": ("nouns", "categories"),
    "after a preposition": ("same role", "object"),
}
OF_THE_NETWORKS = {
    "neighbours": ("across [end]", "within sentences"),
    "targets": ("with first words", "no first words"),
    "cut-off": ("rows × eps", "1e-15 × largest", "1e-8 × largest"),
}
OF_THE_SCORES = {
    "no forecast": ("scores 0", "an even guess"),
    "smoothing": ("unsmoothed", "Laplace"),
    "best order": ("for each point", "for each sentence"),
    "left out": ("seen sentences", "seen prefixes"),
    "scored": ("six words", "[end] too"),
}
OPTIONS = OF_THE_LANGUAGE | OF_THE_NETWORKS | OF_THE_SCORES
READINGS = {reading: n for n, reading in enumerate(itertools.product(*OPTIONS.values()))}
OURS = next(iter(READINGS))
CUTOFFS = dict(zip(OPTIONS["cut-off"], (None, 1e-15, 1e-8)))
Reading = tuple[str, ...]


def grammar(name: str, equal: str = "nouns", role: str = "same role") -> Grammar:
    """The "true" or the "training" grammar, under a reading of the paper's Table 1."""
    text = (frank2008.FOLDER / f"{name}.pcfg").read_text(encoding="utf-8")
    if equal == "categories":
        text = re.sub(r"(N_(fem|male|anim)) \[\d\]", r"\1", text)
    return Grammar(text.replace("P NP_subj", "P NP_obj") if role == "object" else text)


@cache
def _tests_with_end(equal: str) -> list[TestSet]:
    """Both tests with a seventh position: after ``[end]``, where the next sentence begins."""
    truth, tests = grammar("true", equal), []
    for name, plain in frank2008.tests().items():
        words = plain.corpus
        ended = Corpus.from_ids(words.stream, words.lengths + 1, words.vocabulary)
        test = TestSet(name, ended, list(plain.types), truth)
        test.truth = np.tile(truth.next_words("").to_numpy(), (len(ended.tree), 1))
        rows = truth.predict_prefixes(words.tree)[words.tree.node]
        test.truth[ended.tree.node[ended.ids != 0]] = rows
        tests.append(test)
    return tests


def _cosines(p: Array, test: TestSet, no_forecast: str) -> Array:
    if no_forecast == "an even guess":
        p = np.where(p.any(axis=1, keepdims=True), p, 1)
    return cosine(p, test.truth)[test.node]


def _counted(corpus: Corpus, test: TestSet) -> dict[str, Array]:
    """For each way of leaving out what training showed, the forecasts that count."""
    plain = frank2008.tests()[test.name].corpus
    new_word, new_sentence = corpus.lacks(plain)
    new_prefix = np.zeros(len(test.node), dtype=bool)
    new_prefix[(test.position > 0) & (test.position < 7)] = new_word
    new_prefix[test.position == 7] = new_sentence
    return {"seen sentences": new_sentence[test.item], "seen prefixes": new_prefix}


def _point_means(equal: str, corpus: Corpus, trained: dict[Any, Any]) -> dict[Any, Array]:
    """Means by point, for each test and each model under the readings that concern it."""
    means: dict[Any, Array] = {}
    for test in _tests_with_end(equal):
        counted, tree = _counted(corpus, test), test.corpus.tree
        for key, model in trained.items():
            is_markov = isinstance(model, Markov)
            forecasts = list(model.by_order(tree)) if is_markov else [model.predict_prefixes(tree)]
            for no_forecast in OPTIONS["no forecast"]:
                orders = np.array([_cosines(p, test, no_forecast) for p in forecasts])
                best = np.argmax([test.means(scores) for scores in orders], axis=0)[test.point]
                choices = [orders[best, np.arange(len(best))], orders.max(axis=0)]
                for order, scores in zip(OPTIONS["best order"], choices[: 1 + is_markov]):
                    for left_out, used in counted.items():
                        label = (*key, order) if is_markov else key
                        kept = np.where(used, scores, np.nan)
                        means[test.name, label, no_forecast, left_out] = test.means(kept)
        means[test.name] = test.means(counted["seen prefixes"] * 1.0)
    return means


def run_experiment(experiment: int, equal: str, role: str, networks: int | None = None) -> Tables:
    """One experiment on one language, under all other readings, or for the first ``networks``."""
    readings = list(itertools.product(*OF_THE_NETWORKS.values()))[:networks]
    models: dict[Any, Any] = {("unsmoothed",): Markov(), ("Laplace",): Markov(smoothing=1)}
    # Networks with the same targets share their set-up, so they go together.
    for neighbours, targets, cutoff in sorted(readings, key=lambda reading: reading[1]):
        for name in ("esn", "esn+"):
            models[name, neighbours, targets, cutoff] = replace(
                MODELS[name],
                across_end=neighbours == "across [end]",
                first_words=targets == "with first words",
                cutoff=CUTOFFS[cutoff],
            )
    task, runs = Task(grammar("training", equal, role), {}, grammar("true", equal)), []
    for seed in seeds_of(experiment):
        trained = {key: replace(m).fit(task.sample(seed), seed) for key, m in models.items()}
        runs.append(_point_means(equal, task.sample(seed), trained))
    means = {key: pd.DataFrame([one[key] for one in runs]).mean().to_numpy() for key in runs[0]}
    rows = [
        {"experiment": experiment, "reading": READINGS[equal, role, *network, *scoring]}
        | _measures(means, network, scoring)
        for network in readings
        for scoring in itertools.product(*OF_THE_SCORES.values())
    ]
    return {"readings": pd.DataFrame(rows).round(4)}


def _measures(means: dict[Any, Array], network: Reading, scoring: Reading) -> dict[str, float]:
    no_forecast, smoothing, order, left_out, scored = scoring
    position = _tests_with_end("nouns")[0].points["position"].to_numpy()
    kept = (position > 0) & (position <= (6 if scored == "six words" else 7))
    novel = kept & (means["generalization"] > 0)

    def of(test: str, model: str) -> Array:
        label = (smoothing, order) if model == "markov" else (model, *network)
        return means[test, label, no_forecast, left_out]

    found = {model: of("systematicity", model)[kept].mean() for model in ("esn", "esn+", "markov")}
    for model in ("esn", "esn+"):
        general, systematic = (of(test, model) - of(test, "markov") for test in frank2008.tests())
        found[f"{model} lead"] = general[novel].mean()
        found[f"{model} worst"] = systematic[kept].min()
    return found


STUDIES = {
    "readings": Study(
        run_experiment,
        product(
            experiment=range(EXPERIMENTS),
            equal=OPTIONS["equally likely"],
            role=OPTIONS["after a preposition"],
        ),
        {"experiment": 1, "equal": "nouns", "role": "object", "networks": 1},
        ["frank2008"],
        {name: MODELS[name] for name in ("esn", "esn+")},
        tolerance=0.005,
    )
}


def by_reading(table: pd.DataFrame) -> pd.DataFrame:
    """The table with a column for each open point, in place of the reading's number."""
    names = pd.DataFrame(list(READINGS), columns=list(OPTIONS))
    return table.join(names, on="reading")


def reading_means(table: pd.DataFrame) -> pd.DataFrame:
    """For each reading, the means over its experiments."""
    return by_reading(table).groupby(list(OPTIONS)).mean()


def conclusions(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """For each conclusion, its measure by experiment and reading."""
    wide = table.pivot(index="experiment", columns="reading")
    return {
        "readings-esn+-beats-esn": wide["esn+"] - wide["esn"],
        "readings-esn+-leads": wide["esn+"] - wide["markov"],
        "readings-esn+-systematic": wide["esn+ worst"],
        "readings-esn-not-systematic": wide["esn worst"],
        "readings-esn+-generalizes": wide["esn+ lead"],
        "readings-esn-generalizes": wide["esn lead"],
    }


def grades(table: pd.DataFrame) -> pd.DataFrame:
    """Each conclusion's grade under each reading."""
    found = {}
    for name, wide in conclusions(table).items():
        runs = dict(enumerate(wide.to_numpy().T))
        judged = judge(dict.fromkeys(runs, HYPOTHESES[name]), runs)  # type: ignore[arg-type]
        found[name.removeprefix("readings-")] = [claim.grade for claim in judged]
    return pd.DataFrame(found, pd.MultiIndex.from_tuples(list(READINGS), names=list(OPTIONS)))


def fitting(table: pd.DataFrame, tolerance: float = MARGIN) -> pd.Series:
    """For each reading, whether both networks' averages are that near the published ones."""
    means = reading_means(table)[["esn", "esn+"]]
    published = [PUBLISHED[f"{model}-mean"]["matches"] for model in means]
    return ((means - published).abs() <= tolerance).all(axis=1)


def claims() -> list[Claim]:
    worst = {}
    for name, wide in conclusions(load("readings")).items():
        sign = 1 if "above" in HYPOTHESES[name] else -1
        worst[name] = wide[(sign * wide.mean()).idxmin()]
    return judged(HYPOTHESES, worst)
