"""The experiment of 2008."""

from typing import Any

import numpy as np
import pandas as pd

from esnlab.base.arrays import Array
from esnlab.experiments.collecting import collect
from esnlab.experiments.comparison import choose
from esnlab.experiments.evaluation import scores
from esnlab.experiments.parallel import Workers
from esnlab.experiments.replication import experiment_trials, judged
from esnlab.experiments.results import Result
from esnlab.experiments.runner import Wanted, run
from esnlab.experiments.task import Task
from esnlab.papers.frank2008 import language
from esnlab.papers.frank2008.language import REPETITIONS, TESTS
from esnlab.papers.frank2008.measures import EXCEPTIONS, MEASURES, PUBLISHED
from esnlab.scoring.markov import BestMarkov
from esnlab.scoring.metrics import COSINE
from esnlab.scoring.statistics import wilcoxon_z


def replicate(
    seed: int = 0,
    repetitions: int = REPETITIONS,
    *,
    experiments: int = 1,
    jobs: int | None = 1,
    progress: bool = False,
) -> Result:
    """Run the experiment at Table 4's settings, and judge the paper's claims.

    Some claims need twenty ``experiments``, and are inconclusive with fewer. The repetitions
    are numbered on, and ``details["experiments"]`` has each claim's figure in each experiment.
    """
    task = language.task(*TESTS, drop_seen=True)
    models = choose(["esn", "esn+", "markov"]) | {"laplace": BestMarkov(smoothing=1)}
    trials = experiment_trials(models, seed, repetitions, experiments)
    workers = Workers(jobs, progress=progress)
    done = dict(run(task, trials, [COSINE], Wanted(facts=_facts), workers, "frank2008"))
    facts = pd.DataFrame([{"repetition": n} | done[n].facts for n in trials])
    novel = {test: np.stack(facts.pop(test)) for test in TESTS}
    exceptions = pd.concat(
        pd.DataFrame({"model": model, "repetition": n, "lead": leads})
        for model in EXCEPTIONS
        for n, leads in facts.pop(model).items()
    )
    ever_novel = {test: np.logical_or.reduce(novel[test]) for test in TESTS}
    result = collect(task, [*done.items()], [COSINE], ever_novel)
    result.settings = {
        "paper": "frank2008",
        "seed": seed,
        "repetitions": repetitions,
        "experiments": experiments,
        "mean_over": "points",
    }
    points = task.tests["generalization"].points
    familiar = [points[~row].assign(repetition=n) for n, row in enumerate(novel["generalization"])]
    result.details = {"repetitions": facts, "familiar": pd.concat(familiar).query("position > 0")}
    result.details["exceptions"] = exceptions.reset_index(drop=True)
    result = with_claims(result)
    smoothed = result.scores["model"] == "laplace"
    result.details["laplace"] = result.scores[smoothed].reset_index(drop=True)
    result.scores = result.scores[~smoothed].reset_index(drop=True)
    return result


def with_claims(result: Result) -> Result:
    return judged(result, PUBLISHED, MEASURES)


def seeds_of(experiment: int, seed: int = 0) -> list[int]:
    """The seeds of the repetitions of one experiment, counted from 0."""
    trials = experiment_trials({}, seed, REPETITIONS, experiment + 1)
    return [trial.seed for trial in trials.values()][-REPETITIONS:]


def _facts(task: Task, trained: dict[str, Any], seed: int) -> dict[str, Any]:
    """What the claims need to know of a repetition, beside its scores."""
    systematicity = task.tests["systematicity"]
    orders = trained["markov"].best_orders(systematicity, COSINE)[1]
    orders = orders[systematicity.points["position"] > 0]
    facts = {
        "length": task.sample(seed).lengths.mean() + 1,
        "seen": (~task.unseen("generalization", seed)[1]).sum(),
        "unigram": (orders == 0).sum(),
    }
    for model, name in EXCEPTIONS.items():
        test, (kind, position) = task.tests[name], PUBLISHED[f"{model}-exception"]["point"]
        here = (test.types[test.item] == kind) & (test.position == position)
        own, rival = (scores(trained[m], test, [COSINE])["cosine"] for m in (model, "markov"))
        # Sentences that share a prefix get one prediction, so they are one observation.
        distinct = np.flatnonzero(here)[np.unique(test.node[here], return_index=True)[1]]
        facts[f"{model} z"] = wilcoxon_z((own - rival)[distinct])
        here[test.position > 0] &= task.unseen(name, seed)[0]
        facts[model] = (own - rival)[distinct[here[distinct]]]
        facts[f"{model} attractors"] = clumping(trained[model].attractors())
    return facts | {name: task.novel_points(name, seed) for name in TESTS}


def clumping(vectors: Array) -> float:
    """The mean distance between words of one category, over that between other words."""
    first, second = np.triu_indices(len(vectors), 1)
    distances = np.linalg.norm(vectors[first] - vectors[second], axis=1)
    categories = np.array(language.categories())
    same = categories[first] == categories[second]
    return float(distances[same].mean() / distances[~same].mean())
