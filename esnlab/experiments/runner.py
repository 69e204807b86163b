"""The one place that samples, trains and scores."""

import copy
import pickle
import time
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from esnlab.base.arrays import Array
from esnlab.experiments.evaluation import scores
from esnlab.experiments.parallel import HERE, Workers
from esnlab.experiments.task import Task
from esnlab.experiments.testset import Tally
from esnlab.experiments.user_models import fit, needs_training
from esnlab.scoring.metrics import Metric

Key = TypeVar("Key", bound=Hashable)
Scores = dict[tuple[str, str], dict[str, Array]]  # By model and test, and then by metric.


class Trial(NamedTuple):
    """Models by label, to be trained on one sample. ``seed`` draws it, unless it has its own."""

    models: Mapping[str, Any]
    seed: int
    sample_seed: int | None = None


class Wanted(NamedTuple):
    """What to keep of a trial, beside its means. ``facts`` may look at the trained models."""

    words: bool = False
    models: bool = False
    facts: Callable[[Task, dict[str, Any], int], Any] | None = None
    scores: bool = False  # Each forecast's, for the caller to tally. NaN does not count.


@dataclass
class Outcome:
    """What came of a trial, by the model's label or by (label, test)."""

    tallies: dict[tuple[str, str], dict[str, Tally]] = field(default_factory=dict)
    words: dict[tuple[str, str], pd.DataFrame] = field(default_factory=dict)
    scores: Scores = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)
    models: dict[str, Any] = field(default_factory=dict)
    facts: Any = None

    def score(self, metric: Metric) -> float:
        """The mean over the words of all the tests, for a trial of one model."""
        means, words = np.hstack([own[metric.name] for own in self.tallies.values()])
        used = words > 0
        return float(np.average(means[used], weights=words[used])) if used.any() else np.nan

    def tally(self, task: Task, metrics: Sequence[Metric]) -> None:
        """Put sums by point in the place of ``scores``, which take much memory."""
        for (label, name), own in self.scores.items():
            test = task.tests[name]
            self.tallies[label, name] = {
                m.name: test.tally(own[m.name], test.first_position(m)) for m in metrics
            }
        self.scores = {}


def run_trial(task: Task, trial: Trial, metrics: Sequence[Metric], wanted: Wanted) -> Outcome:
    sample_seed = trial.seed if trial.sample_seed is None else trial.sample_seed
    corpus, outcome, trained = task.sample(sample_seed), Outcome(), {}
    for label, model in trial.models.items():
        start = time.process_time()
        if needs_training(model):
            model = fit(copy.deepcopy(model), corpus, trial.seed)
        trained[label] = model
        outcome.seconds[label] = time.process_time() - start
        for name, test in task.tests.items():
            found = scores(trained[label], test, metrics)
            outcome.scores[label, name] = own = {
                m.name: np.where(task.counted(name, sample_seed, m), found[m.name], np.nan)
                for m in metrics
            }
            if wanted.words:
                words = test.table().assign(**own)
                if task.drop_seen:
                    words = words[task.unseen(name, sample_seed)[1][test.item]]
                outcome.words[label, name] = words
    if not wanted.scores:
        outcome.tally(task, metrics)
    if wanted.models:
        outcome.models = trained
    if wanted.facts:
        outcome.facts = wanted.facts(task, trained, sample_seed)
    return outcome


def run(
    task: Task,
    trials: Mapping[Key, Trial],
    metrics: Sequence[Metric],
    wanted: Wanted = Wanted(),  # noqa: B008 (a tuple can't change)
    workers: Workers = HERE,
    label: str = "",
) -> Iterator[tuple[Key, Outcome]]:
    """Yield each trial's key and outcome as it finishes. List the trials of one sample together."""
    # Workers get the task as bytes, so that they can tell that it is the one they have already.
    sent = task if workers.jobs == 1 and not workers.scheduler else pickle.dumps(task)
    calls = ((sent, key, trial, metrics, wanted) for key, trial in trials.items())
    return workers.map(_work, calls, len(trials), label)


_unpack = lru_cache(maxsize=1)(pickle.loads)


def _work(task: Task | bytes, key: Key, *arguments: Any) -> tuple[Key, Outcome]:
    return key, run_trial(_unpack(task) if isinstance(task, bytes) else task, *arguments)
