"""What a comparison or a replication gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from esnlab.base.arrays import Array
from esnlab.checks import InputError, check_choice
from esnlab.experiments.claims import MARGIN, Claim, claims_table
from esnlab.experiments.folders import result_folder
from esnlab.experiments.runner import Outcome
from esnlab.experiments.task import Task
from esnlab.experiments.testset import POINT
from esnlab.files.text import FilePath
from esnlab.files.writing import write_csv
from esnlab.scoring import statistics
from esnlab.scoring.metrics import COSINE, Metric

SAVED_DETAILS = ("metrics", "words", "pairs", "tuning", "experiments")


class _Default(str):
    """A default that can be told from the same name given by the user."""


_USUAL = _Default("markov")


@dataclass
class Result:
    """Scores, and the claims that rest on them.

    ``scores`` has the mean of the first of the ``metrics`` for each model, test, type, position
    and repetition. ``points`` has, for each test, type and position, an example ``word``, and
    ``novel``: whether any test sentence has by then left the training sentences behind.
    ``details`` holds further tables, by name. ``models`` has the trained models, if they were
    kept: for each label, one for each repetition.
    """

    scores: pd.DataFrame
    points: pd.DataFrame
    settings: dict[str, Any]
    claims: list[Claim] = field(default_factory=list)
    details: dict[str, pd.DataFrame] = field(default_factory=dict)
    metrics: Sequence[Metric] = (COSINE,)
    models: dict[str, list[Any]] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<Result with {len(self.scores):,} scores and {len(self.claims)} claims>"

    def metric(self, name: str | None = None) -> Metric:
        known = {metric.name: metric for metric in self.metrics}
        if name is not None:
            check_choice("metric", name, known)
        return self.metrics[0] if name is None else known[name]

    def scores_of(self, metric: str | None = None) -> pd.DataFrame:
        """A table like ``scores``, for any of the metrics."""
        if self.metric(metric) == self.metrics[0]:
            return self.scores
        return _as_scores(self.details["metrics"], self.metric(metric))

    def by_point(self, model: str, test: str, metric: str | None = None) -> pd.DataFrame:
        """One model's scores, with a row for each repetition and a column for each point."""
        scores = self.scores_of(metric)
        scores = scores[(scores["model"] == model) & (scores["test"] == test)]
        if scores.empty:
            raise InputError(f"there are no scores of {model!r} on {test!r}")
        return scores.pivot_table("score", "repetition", ["type", "position"], "max", sort=False)

    def summary(self, baseline: str = _USUAL, metric: str | None = None) -> pd.DataFrame:
        """Each model's mean score and its lead over the baseline, with a 95% interval.

        A positive lead is a better score, whichever way the metric runs. A model ``beats`` the
        baseline if that interval lies above 0. ``behind`` counts the points where it trails by
        more than .01 all the same. For a text the baseline is ``kn``, unless you name another.
        """
        chosen, scores, rows = self.metric(metric), self.scores_of(metric), []
        if baseline is _USUAL:
            baseline = self.settings.get("baseline", baseline)
        for test, model in scores.groupby(["test", "model"], sort=False).size().index:
            own, rival = self.by_point(model, test, metric), self.by_point(baseline, test, metric)
            gaps = chosen.sign * (own - rival) if model != baseline else own.where(own.isna(), 0)
            lead = statistics.mean(self._average(gaps, test))
            if np.isinf(lead.value):
                lead = statistics.Estimate(lead.value, lead.value, lead.value)
            beats = "yes" if lead.low > 0 else "no" if lead.high <= 0 else "unclear"
            behind = f"{(gaps.mean() < -MARGIN).sum()} of {gaps.shape[1]}"
            verdict = ("baseline", "") if model == baseline else (beats, behind)
            rows.append((test, model, self._average(own, test).mean(), *lead, *verdict))
        columns = ["test", "model", "score", "lead", "low", "high", "beats", "behind"]
        table = pd.DataFrame(rows, columns=columns)
        if chosen.is_surprisal:
            table.insert(3, "perplexity", 2 ** table["score"])
        return table

    def _average(self, by_point: pd.DataFrame, test: str) -> pd.Series:
        """A mean for each repetition: over the points, or over the words if this is a text."""
        with np.errstate(invalid="ignore"):
            if "words" not in self.points:
                return by_point.mean(axis=1)
            words = self.points[self.points["test"] == test].set_index(POINT[1:])["words"]
            words = words[by_point.columns]
            return (by_point * words).sum(axis=1) / (by_point.notna() * words).sum(axis=1)

    def save(self, folder: FilePath, *, figure: Any = None) -> None:
        """Write ``scores.csv``, ``settings.json``, the other tables that there are, and a figure.

        They may replace what the same kind of run left in the folder, and nothing else.
        """
        tables = {"scores": self.scores}
        tables |= {name: self.details[name] for name in SAVED_DETAILS if name in self.details}
        if len(self.metrics) == 1:
            tables.pop("metrics", None)
        if self.claims:
            tables["grades"] = claims_table(self.claims)
            tables["claims"] = tables["grades"][
                ["claim", "paper", "ours", "low", "high", "verdict"]
            ]
        names = [f"{name}.csv" for name in tables] + (["figure1.png"] if figure else [])
        command = "replicate" if "paper" in self.settings else "compare"
        with result_folder(Path(folder), command, names, self.settings) as drafts:
            for name, table in tables.items():
                write_csv(table, drafts / f"{name}.csv")
            if figure:
                figure.savefig(drafts / "figure1.png", dpi=200)


def collect(
    task: Task,
    outcomes: Sequence[tuple[int, Outcome]],
    metrics: Sequence[Metric],
    novel: Mapping[str, Array],
) -> Result:
    """Put the outcomes of numbered repetitions into tables. ``novel`` marks each test's points."""
    means, words, seconds = [], [], []
    models: dict[str, list[Any]] = {}
    for n in sorted({n for n, _ in outcomes}):
        own = [outcome for number, outcome in outcomes if number == n]
        trained = [(label, outcome) for outcome in own for label in outcome.seconds]
        for name, test in task.tests.items():
            for label, outcome in trained:
                found = outcome.means[label, name]
                scored = {m.name: np.where(test.weights(m), found[m.name], np.nan) for m in metrics}
                table = test.points.assign(repetition=n, **scored)
                means.append(_labelled(table[test.weights(*metrics) > 0], label))
                if outcome.words:
                    table = _labelled(outcome.words[label, name], label)
                    table.insert(table.columns.get_loc("next") + 1, "repetition", n)
                    words.append(table)
        for label, outcome in trained:
            seconds.append((label, n, outcome.seconds[label]))
            if outcome.models:
                models.setdefault(label, []).append(outcome.models[label])
    details = {
        "metrics": pd.concat(means, ignore_index=True),
        "seconds": pd.DataFrame(seconds, columns=["model", "repetition", "seconds"]),
    }
    if words:
        details["words"] = pd.concat(words, ignore_index=True)
    scores = _as_scores(details["metrics"], metrics[0])
    points = point_table(task, novel, *metrics)
    return Result(scores, points, {}, [], details, tuple(metrics), models)


def point_table(task: Task, novel: Mapping[str, Array], *metrics: Metric) -> pd.DataFrame:
    tables = []
    for name, test in task.tests.items():
        table = test.points.assign(word=test.examples, novel=novel[name])
        if test.is_text:
            table["words"] = test.weights()
        tables.append(table[test.weights(*metrics) > 0])
    return pd.concat(tables, ignore_index=True)


def _labelled(table: pd.DataFrame, model: str) -> pd.DataFrame:
    return table.assign(model=model)[["model", *table.columns]]


def _as_scores(means: pd.DataFrame, metric: Metric) -> pd.DataFrame:
    scores = means[["model", *POINT, "repetition"]].assign(score=means[metric.name])
    return scores.dropna(subset="score").reset_index(drop=True)
