"""Both replications at twenty experiments each, and the parameter search of 2008."""

from dataclasses import replace
from functools import cache
from typing import Any

import pandas as pd

from esnbook.studies.stored import Study, Tables, load, product
from esnlab import ESNMLP, METRICS, MODELS, Claim, Result, claims_table, frank2008
from esnlab.experiments.replication import part
from esnlab.papers.frank2006 import experiment as experiment2006
from esnlab.papers.frank2008 import experiment as experiment2008
from esnlab.papers.frank2008 import measures as measures2008
from esnlab.papers.frank2008 import search
from esnlab.presentation import look

EXPERIMENTS = 20
NETWORKS = experiment2006.NETWORKS
REPETITIONS = 5
# The claims that make up the papers' main results.
MAIN = ["esn-generalizes", "esn+-generalizes", "esn+-systematic", "esn-not-systematic"]
MAIN += ["2006-all-positive"]
# The report's first table adds the published figures and every failed finding.
HEADLINES = [
    "2006-all-positive",
    "2006-hard-points",
    "2006-first-word",
    "2006-negative-scores",
    "esn-generalizes",
    "esn+-generalizes",
    "esn+-systematic",
    "esn-not-systematic",
    "esn-not-generally-better",
    "esn-mean",
    "esn+-mean",
    "esn-only-exception",
    "smoothing",
    "esn-optimum",
]
published_setting = search.published_setting


def run_2006(experiment: int, networks: int = NETWORKS, cap: int | None = None) -> Tables:
    """One experiment of ``frank2006.replicate(experiments=20)``. A ``cap`` gives its start."""
    network = ESNMLP(sentences=cap or experiment2006.CAP)
    trials = experiment2006.paper_trials(network, 0, NETWORKS, experiment + 1)
    numbers = range(experiment * NETWORKS, experiment * NETWORKS + networks)
    result = experiment2006.train_and_test({n: trials[n] for n in numbers})
    tables = {"scores": result.scores} | result.details
    if cap:
        tables = {"learning": tables["learning"]}
    elif experiment:  # The curves of one experiment are enough.
        del tables["learning"]
    return {f"{name}-2006": table for name, table in tables.items()}


def run_2008(experiments: int, repetitions: int = REPETITIONS) -> Tables:
    result = frank2008.replicate(repetitions=repetitions, experiments=experiments)
    return {
        "scores-2008": pd.concat([result.scores, result.details["laplace"]]),
        "repetitions-2008": result.details["repetitions"],
        "familiar-2008": result.details["familiar"],
        "exceptions-2008": _numbered(result.details["exceptions"]),
    }


def _numbered(leads: pd.DataFrame) -> pd.DataFrame:
    return leads.assign(prefix=leads.groupby(["model", "repetition"]).cumcount()).round(4)


def run_sweep(units: int, **axes: Any) -> Tables:
    table = frank2008.sweep(units=[units], jobs=1, **axes)
    other = frank2008.sweep(units=[units], jobs=1, test="generalization", **axes)
    return {"sweep": table.assign(generalization=other["score"])}


def run_optima(experiments: int, repetitions: int = REPETITIONS) -> Tables:
    """The stored sweep's winners on new repetitions, and those of a choice without the test."""
    grid = load("sweep")
    blind = search.contenders(grid.assign(score=grid["generalization"]))
    models = search.contenders(grid) | {f"{m} blind": blind[f"{m} best"] for m in search.NETWORKS}
    return {"optima": search.rerun(models, 0, repetitions, experiments)}


_OF_2008 = ["frank2008"], {name: MODELS[name] for name in search.NETWORKS}
_CORNER = {"units": 200, "reservoir_scales": [0.5], "input_scales": [0.4], "repetitions": 2}
_FIRST = {"experiments": 1, "repetitions": 1}
STUDIES = {
    "frank2006": Study(
        run_2006,
        product(experiment=range(EXPERIMENTS)),
        {"experiment": 0, "networks": 1, "cap": 4000},
        ["frank2006"],
        {"esn-mlp": MODELS["esn-mlp"]},
    ),
    "frank2008": Study(run_2008, [{"experiments": EXPERIMENTS}], _FIRST, *_OF_2008, 0.05),
    "sweep": Study(run_sweep, product(units=search.UNITS), _CORNER, *_OF_2008),
    "optima": Study(run_optima, [{"experiments": EXPERIMENTS}], _FIRST, *_OF_2008, 0.01),
}


@cache
def result_2006() -> Result:
    """What ``frank2006.replicate(experiments=20)`` gives; ten repetitions are one experiment."""
    details = {name: load(f"{name}-2006") for name in ("learning", "networks", "masses", "signs")}
    points = experiment2006.points()
    settings = {"paper": "frank2006", "repetitions": NETWORKS, "experiments": EXPERIMENTS}
    result = Result(load("scores-2006"), points, settings, [], details, [METRICS["generalization"]])
    return experiment2006.with_claims(result)


@cache
def result_2008() -> Result:
    """The scores and claims of ``frank2008.replicate(experiments=20)``."""
    details = {name: load(f"{name}-2008") for name in ("repetitions", "familiar", "exceptions")}
    settings = {"paper": "frank2008", "repetitions": REPETITIONS, "experiments": EXPERIMENTS}
    result = Result(load("scores-2008"), pd.DataFrame(), settings, [], details)
    return experiment2008.with_claims(result)


@cache
def leads_by_experiment(model: str, test: str) -> pd.DataFrame:
    """A network's lead at each position that needs generalization, with a row per experiment."""
    firsts = range(0, EXPERIMENTS * REPETITIONS, REPETITIONS)
    experiments = (part(result_2008(), range(first, first + REPETITIONS)) for first in firsts)
    return pd.DataFrame([measures2008.leads(one, model, test) for one in experiments])


def averages_lie_under_ours() -> bool:
    """Whether both published averages of 2008 are lower than in any of our experiments."""
    result = result_2008()
    lowest = result.details["experiments"].groupby("claim")["ours"].min()
    averages = [claim for claim in result.claims if claim.claim in ("esn-mean", "esn+-mean")]
    return all(claim.paper < lowest[claim.claim] for claim in averages)


def lead_over_laplace(model: str) -> float:
    """A network's mean lead over smoothed Markov models, where generalization is needed."""
    return measures2008.mean_lead(result_2008(), model, "generalization", "laplace")


def choosing_on_the_test() -> pd.DataFrame:
    """The best score in the sweep, that setting's on new repetitions, and a blind choice's."""
    swept = load("sweep").pivot_table("score", search.AXES, "model").max()
    new = load("optima").groupby("model")["score"].mean()
    columns = {
        look(model)["label"]: {
            "chosen on the test": swept[model],
            "the same, on new repetitions": new[f"{model} best"],
            "chosen blind, on new repetitions": new[f"{model} blind"],
        }
        for model in search.NETWORKS
    }
    return pd.DataFrame(columns).rename_axis("setting")


def optimum_claims() -> list[Claim]:
    return search.search_claims(load("optima"), EXPERIMENTS)


def claims() -> list[Claim]:
    """Every claim of both papers. The names of 2006 begin with their year."""
    of_2006 = [replace(claim, claim=f"2006-{claim.claim}") for claim in result_2006().claims]
    return result_2008().claims + optimum_claims() + of_2006


def all_claims() -> pd.DataFrame:
    """A row for each claim of both papers, whose statement begins with the paper's year."""
    table = claims_table(claims())
    table["year"] = ["2006" if name.startswith("2006") else "2008" for name in table["claim"]]
    table["statement"] = table["year"] + ": " + table["statement"]
    return table


def headline_claims() -> pd.DataFrame:
    return all_claims().set_index("claim").loc[HEADLINES].reset_index()
