"""What a comparison or a replication gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from esnlab.checks import Default, InputError, check_choice
from esnlab.experiments import result_files
from esnlab.experiments.claims import Claim
from esnlab.experiments.summary import summary
from esnlab.experiments.testset import POINT
from esnlab.files.text import FilePath
from esnlab.scoring.metrics import COSINE, Metric

_USUAL = Default("markov")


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
        return as_scores(self.details["metrics"], self.metric(metric))

    def by_point(self, model: str, test: str, metric: str | None = None) -> pd.DataFrame:
        """One model's scores, with a row for each repetition and a column for each point."""
        scores = self.scores_of(metric)
        scores = scores[(scores["model"] == model) & (scores["test"] == test)]
        if scores.empty:
            raise InputError(f"there are no scores of {model!r} on {test!r}")
        return scores.pivot_table("score", "repetition", ["type", "position"], "max", sort=False)

    def summary(
        self, baseline: str = _USUAL, metric: str | None = None, *, by: str | None = None
    ) -> pd.DataFrame:
        """Each model's mean score and its lead over the baseline, with a 95% interval.

        A positive lead is a better score, whichever way the metric runs. A model ``beats`` the
        baseline if that interval lies above 0. ``behind`` counts the points where it trails by
        more than .01 all the same. For a text the baseline is ``kn``, unless you name another.

        ``by="type"`` gives rows for each type and for ``all``, and ``by="point"`` for each point.
        These tables say what the interval is ``over``: repetitions or, if those can't differ, the
        test's sentences. Where they have no interval, they give no verdict.
        """
        check_choice("by", by or "type", ["type", "point"])
        if baseline is _USUAL:
            baseline = self.settings.get("baseline", baseline)
        return summary(self, baseline, self.metric(metric), by)

    def at_new_words(self) -> "Result":
        """The scores of the forecast of a withheld word, as position 0, and of the next, as 1."""
        if "new_word_scores" not in self.details:
            raise InputError("this test has no word that a training grammar withholds")
        table = self.details["new_word_scores"]
        table = table.iloc[np.argsort(pd.factorize(table["type"])[0], kind="stable")]
        table = table.assign(position=(table["place"] == "after") * 1)
        points = table.assign(word=table["place"], novel=True)[[*POINT, "word", "novel"]]
        scores, points = as_scores(table, self.metrics[0]), points.drop_duplicates()
        return Result(scores, points, self.settings, [], {"metrics": table}, self.metrics)

    def save(self, folder: FilePath, *, figure: Any = None) -> None:
        """Write ``scores.csv``, ``settings.json``, the other tables that there are, and a figure.

        They may replace what the same kind of run left in the folder, and nothing else.
        ``figure`` may also map names to figures. Each is saved as PNG and as SVG.
        """
        result_files.write(self, Path(folder), figure)

    @classmethod
    def load(cls, folder: FilePath) -> "Result":
        """Open what :meth:`save`, ``compare`` or one paper of ``replicate`` has written.

        A folder without ``points.csv`` has numbers in place of example words, and no shading.
        """
        return cls(**result_files.read(Path(folder)))


def as_scores(means: pd.DataFrame, metric: Metric) -> pd.DataFrame:
    scores = means[["model", *POINT, "repetition"]].assign(score=means[metric.name])
    return scores.dropna(subset="score").reset_index(drop=True)
