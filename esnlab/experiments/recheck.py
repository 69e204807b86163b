"""Whether the user's models still give the scores that a sweep's folder holds for them.

Code can depend on anything, such as a global variable or a file, so no digest of it can show that
a model is unchanged. We therefore run one stored fit again, and compare the scores.
"""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from esnlab.checks import InputError, warn
from esnlab.experiments.identity import is_fully_described
from esnlab.experiments.journal import Done
from esnlab.experiments.parallel import Workers
from esnlab.experiments.runner import Outcome, Trial, run
from esnlab.experiments.task import Task
from esnlab.scoring.metrics import METRICS, Metric

TOLERANCE = 1e-6  # Scores that differ by less than this differ by rounding alone.
# These metrics count other words than they did in the releases that had another kind of mean.
REDEFINED = ("surprisal", "kl", "predicting", "contrast")


def recheck(
    folder: Path,
    done: Done,
    mean_over: str,
    fits: Mapping[tuple[Any, ...], tuple[Task, Trial]],
    metric: Metric,
    workers: Workers,
) -> None:
    """Refuse the folder if a model no longer gives its score. A fit's key starts with its label."""
    for label in dict.fromkeys(key[0] for key in done):
        own = [key for key in fits if key[0] == label]
        if not own:
            continue
        if is_fully_described(fits[own[0]][1].models[label]) and metric in METRICS.values():
            continue
        # The first value of a setting is often the one that switches it off, so we take the last.
        # An infinite score would stay the same after most edits, so we prefer a finite one.
        stored = [key for key in reversed(own) if key in done]
        stored.sort(key=lambda key: not math.isfinite(done[key]["score"]))
        if not stored:
            _warn_unchecked(folder, label)
            continue
        task, trial = fits[stored[0]]
        ((_, outcome),) = run(task, {label: trial}, [metric], workers=workers, label="checking")
        before = done[stored[0]]["score"]
        now = _mean_over_points(outcome, metric) if mean_over == "points" else outcome.score(metric)
        if np.isclose(now, before, rtol=0, atol=TOLERANCE, equal_nan=True):
            continue
        if mean_over != task.mean_over and metric.name in REDEFINED:
            _warn_unchecked(folder, label)
            continue
        raise InputError(
            f"{folder} holds a sweep of {label!r}, but the model or the metric has changed since: "
            f"a fit that scored {before:.7g} now scores {now:.7g}. Choose another folder. If you "
            "changed nothing, make sure that all of the model's random numbers come from its seed"
        )


def _mean_over_points(outcome: Outcome, metric: Metric) -> float:
    """The score as the releases before 0.3.0 stored it."""
    tallies = [own[metric.name] for own in outcome.tallies.values()]
    return float(np.mean([tally.means[tally.words > 0].mean() for tally in tallies]))


def _warn_unchecked(folder: Path, label: str) -> None:
    cause = f"an earlier release scored {label!r} in another way"
    advice = "If you have changed that model since, choose another folder"
    warn(str(folder), f"{cause}, so its stored scores can't be checked. {advice}")
