"""The experiment of 2006: train to a criterion, then score against the non-generalizing network."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from esnlab.base.arrays import Array
from esnlab.base.corpus import Corpus
from esnlab.base.predictor import PrefixPredictor
from esnlab.base.prefixes import PrefixTree
from esnlab.base.seeds import generator
from esnlab.experiments.collecting import collect, point_table
from esnlab.experiments.parallel import HERE, Workers
from esnlab.experiments.replication import experiment_trials, judged
from esnlab.experiments.results import Result
from esnlab.experiments.runner import Trial, Wanted, run
from esnlab.experiments.task import Task
from esnlab.papers.frank2006 import language, measures
from esnlab.reservoir.mlp import ESNMLP
from esnlab.scoring.metrics import GENERALIZATION, gain, grammatical_mass

CRITERION = 0.98
CAP = 250_000
NETWORKS = 10


@dataclass
class ToCriterion(PrefixPredictor):
    """A network that trains until its performance on the ``probe`` sentences passes a criterion."""

    network: ESNMLP
    probe: Corpus
    criterion: float = CRITERION

    def fit(self, corpus: Corpus, seed: int) -> Self:
        tree, curve = self.probe.tree, []
        truth = language.true_grammar().predict_prefixes(tree)
        chance = grammatical_mass(np.bincount(corpus.stream) / len(corpus.stream), truth)
        for sentences in self.network.train(corpus, seed):
            if not sentences:
                states = self.network._states(tree)
            mass = grammatical_mass(self.network.read_out(states), truth)
            curve.append((sentences, gain(mass, chance)[tree.node].mean()))
            if curve[-1][1] > self.criterion:
                break
        self.vocabulary = corpus.vocabulary
        self.curve = pd.DataFrame(curve, columns=["sentences", "performance"])
        return self

    def predict_prefixes(self, tree: PrefixTree) -> Array:
        return self.network.predict_prefixes(tree)


def replicate(
    seed: int = 0,
    repetitions: int = NETWORKS,
    *,
    network: ESNMLP | None = None,
    experiments: int = 1,
    jobs: int | None = 1,
    progress: bool = False,
) -> Result:
    """Train ten networks until their performance passes .98, and judge the paper's claims.

    ``network`` gives other settings than the paper's. Its ``sentences`` is the cap on training,
    which is 250,000 otherwise. ``details["learning"]`` has the learning curves, and
    ``details["networks"]`` says which networks reached the criterion.

    Some claims need twenty ``experiments``, and are inconclusive with fewer. The repetitions
    are numbered on, and ``details["experiments"]`` has each claim's figure in each experiment.
    """
    network = network or ESNMLP(sentences=CAP)
    trials = paper_trials(network, seed, repetitions, experiments)
    result = train_and_test(trials, Workers(jobs, progress=progress))
    result.settings = {
        "paper": "frank2006",
        "seed": seed,
        "repetitions": repetitions,
        "experiments": experiments,
        "mean_over": "points",
        "network": repr(network),
    }
    return with_claims(result)


def with_claims(result: Result) -> Result:
    return judged(result, measures.PUBLISHED, measures.MEASURES)


def paper_trials(
    network: ESNMLP, seed: int, repetitions: int, experiments: int = 1, criterion: float = CRITERION
) -> dict[int, Trial]:
    """The networks of an experiment share their text, and the 100 sentences that stop them."""
    trials = experiment_trials({}, seed, repetitions, experiments, shared=True)
    for n, trial in trials.items():
        probe_seed = int(generator(trial.sample_seed or 0, "probe").integers(2**32))
        probe = language.training_grammar().sample(100, probe_seed)
        trials[n] = trial._replace(models={"esn-mlp": ToCriterion(network, probe, criterion)})
    return trials


def task() -> Task:
    return Task(language.training_grammar(), language.tests(), language.true_grammar(), CAP)


def train_and_test(trials: Mapping[int, Trial], workers: Workers = HERE) -> Result:
    """The scores of numbered networks, and the tables that the claims need."""
    done = dict(run(task(), trials, [GENERALIZATION], Wanted(facts=_facts), workers, "frank2006"))
    result = collect(task(), [*done.items()], [GENERALIZATION], _novel_points())
    result.details = {
        name: pd.concat(
            (done[n].facts[name].assign(repetition=n) for n in trials), ignore_index=True
        )
        for name in ("learning", "networks", "masses", "signs")
    }
    return result


def points() -> pd.DataFrame:
    """The ``points`` of a result."""
    return point_table(task(), _novel_points(), GENERALIZATION)


def _novel_points() -> dict[str, Array]:
    """The points at which the non-generalizing network errs, so that a score is defined."""
    test = language.systematicity()
    return {test.name: ~np.isnan(test.means(test.score(test.truth, GENERALIZATION)))}


def _facts(task: Task, trained: dict[str, Any], seed: int) -> dict[str, pd.DataFrame]:
    model, test = trained["esn-mlp"], task.tests["systematicity"]
    p = model.predict_prefixes(test.corpus.tree)
    words = test.table().assign(score=test.score(p, GENERALIZATION))
    words = words.query("position > 0").dropna(subset="score")
    words = words.assign(positive=words["score"] > 0, negative=words["score"] < 0)
    last = model.curve.tail(1)
    return {
        "learning": model.curve,
        "networks": last.assign(
            stopped=last["performance"] > CRITERION, negative=100 * words["negative"].mean()
        ),
        "masses": measures.masses(p),
        "signs": words.groupby(measures.POINT, as_index=False)[["positive", "negative"]].sum(),
    }
