"""The papers' networks and the SRN on both languages, under both papers' criteria and ours."""

import math
import warnings
from typing import Any

import pandas as pd

from esnbook.studies.contest import lowest
from esnbook.studies.stored import Study, Tables, hypotheses, load, product
from esnlab import (
    ESNMLP,
    MARGIN,
    MODELS,
    SRN,
    Claim,
    Grammar,
    Language,
    PerfectLearner,
    Result,
    Task,
    compare,
    generator,
    judge,
)
from esnlab.papers.frank2006 import experiment as experiment2006

SENTENCES = 5_000
PAPERS = ("frank2008", "frank2006")
METRICS = ["cosine", "generalization", "reading", "predicting"]
SRN_GRID: dict[str, Any] = {
    "units": (10, 20, 40, 80),
    "learning_rate": (0.03, 0.1, 0.3),
    "depth": (1, 4),
    "epochs": (10, 40),
}
RIVALS = {
    **{name: MODELS[name] for name in ("uniform", "markov", "esn", "esn+", "esn-mlp")},
    "srn-elman": SRN(80, learning_rate=0.03, depth=1),  # The search's best at depth 1.
    **{name: MODELS[name] for name in ("srn", "esn-class")},
}


def criteria(paper: str, model: str, repetitions: int = 5) -> Tables:
    """The four metrics at each point of a paper's test, for a rival or the perfect learner."""
    language = Language.read(paper)
    chosen = RIVALS.get(model) or PerfectLearner(language.truth, Grammar.of(language.training))
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        result = compare(
            language=language, models={model: chosen}, metrics=METRICS, repetitions=repetitions
        )
    points = result.details["metrics"].query("model == @model")
    return {"criteria": points.drop(columns="test").assign(paper=paper)}


def rematch(repetition: int) -> Tables:
    """One network of 2006, trained as published, and the Markov models of the sentences it read."""
    paper, network = experiment2006.task(), ESNMLP(sentences=experiment2006.CAP)
    trial = experiment2006.paper_trials(network, 0, repetition + 1)[repetition]
    text = paper.sample(trial.sample_seed or 0)
    trained = trial.models["esn-mlp"].fit(text, trial.seed)
    task = Task(text[: trained.curve["sentences"].iloc[-1]], paper.tests, paper.truth)
    models, metrics = {"esn-mlp": trained.network}, ["cosine", "grammatical"]
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        points = compare(task, models=models, metrics=metrics, repetitions=1).details["metrics"]
    points = points.rename(columns={"cosine": "score", "grammatical": "mass"})
    return {"rematch": points.assign(repetition=repetition)}


def rematch_result() -> Result:
    points = experiment2006.points()
    return Result(load("rematch"), points.assign(novel=True), {})


def srn_trial(paper: str, **settings: Any) -> Tables:
    """An SRN's cross-entropy on fresh sentences of the *training* grammar; no test is touched."""
    grammar = Grammar.of(Language.read(paper).training)
    seeds = generator(0, "srn search").integers(2**32, size=2)
    srn = SRN(**settings).fit(grammar.sample(SENTENCES, seeds[0]), seeds[0])
    fresh = grammar.sample(2_000, seeds[1])
    nats = {
        name: math.log(2) * predictor.surprisal(fresh).drop(0, level="position").mean()
        for name, predictor in {"loss": srn, "floor": grammar}.items()
    }
    return {"srn-search": pd.DataFrame([{"paper": paper, **settings, **nats}])}


def srn_winners() -> pd.DataFrame:
    """For each depth, the setting with the lowest mean loss over both languages."""
    losses = load("srn-search").groupby(list(SRN_GRID), as_index=False)[["loss", "floor"]].mean()
    return losses.loc[losses.groupby("depth")["loss"].idxmin()].set_index("depth")


def overview() -> pd.DataFrame:
    """By paper and model: the means, the worst lead over Markov, and the weakest 2006 score."""
    points = load("criteria").groupby(["paper", "model", "type", "position"])[METRICS].mean()
    table, cosines = points.groupby(["paper", "model"]).mean(), points["cosine"].unstack("model")
    worst = cosines.sub(cosines["markov"], axis=0).groupby("paper").min().stack()
    weakest = points["generalization"].groupby(["paper", "model"]).min()
    table = table.assign(worst=worst, weakest=weakest)
    return table[["cosine", "worst", "weakest", "reading", "predicting"]]


def claims() -> list[Claim]:
    points = load("rematch").pivot(index="repetition", columns=["model", "type", "position"])
    cosine, mass = (points[m]["esn-mlp"] - points[m]["markov"] for m in ("score", "mass"))
    runs = load("criteria")
    means = runs.pivot_table(METRICS, "repetition", ["model", "paper"])
    cosines, predicting = means["cosine"], means["predicting"]
    of_2006 = runs.query("paper == 'frank2006'").pivot_table(
        "generalization", "repetition", ["model", "type", "position"]
    )
    measured = {
        "rematch-cosine": cosine.mean(axis=1),
        "rematch-mass": mass.mean(axis=1),
        "rematch-everywhere": (cosine < -MARGIN).sum(axis=1),
        "srn-beats-markov": lowest(cosines["srn"] - cosines["markov"]),
        "srn-beats-esn+": lowest(cosines["srn"] - cosines["esn+"]),
        "srn-passes-2006": lowest(of_2006["srn"]),
        "elman-passes-2006": lowest(of_2006["srn-elman"]),
        "reservoir-beats-elman": lowest(of_2006["esn-mlp"]) - lowest(of_2006["srn-elman"]),
        "esn+-reads": means["reading", "esn+", "frank2008"],
        "esn+-predicts": predicting["esn+", "frank2008"],
        "srn-predicts": predicting["srn", "frank2008"],
        "class-predicts": predicting["esn-class", "frank2008"],
    }
    return judge(hypotheses(__file__), measured, ("supported", "not supported"))


STUDIES = {
    "criteria": Study(
        criteria,
        product(model=[*RIVALS, "perfect learner"], paper=PAPERS),
        {"paper": "frank2006", "model": "esn-class", "repetitions": 1},
        RIVALS,
    ),
    "rematch": Study(
        rematch,
        product(repetition=range(10)),
        {"repetition": 1},
        {"esn-mlp": MODELS["esn-mlp"]},
        tolerance=0.02,
        long_training=True,
    ),
    "srn-search": Study(
        srn_trial,
        product(paper=PAPERS, **SRN_GRID),
        {"paper": "frank2006", "units": 10, "learning_rate": 0.03, "depth": 1, "epochs": 10},
    ),
}
