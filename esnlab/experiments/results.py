"""What a comparison or a replication gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from esnlab.checks import InputError, check_choice
from esnlab.experiments import result_files
from esnlab.experiments.claims import Claim
from esnlab.experiments.summary import Summariser
from esnlab.experiments.testset import POINT
from esnlab.files.text import FilePath
from esnlab.scoring.metrics import COSINE, Metric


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

    @property
    def mean_over(self) -> str:
        return self.settings.get("mean_over", "points")

    @property
    def is_text(self) -> bool:
        """Whether the models were scored on a text, without a true grammar."""
        return "min_count" in self.settings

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
        self, baseline: str | None = None, metric: str | None = None, *, by: str | None = None
    ) -> pd.DataFrame:
        """Each model's mean score, and its lead over the baseline on average and at its worst.

        The ``score`` is the mean over the test's ``words``, and ``score_low`` to ``score_high`` is
        its 95% interval. The baseline is ``markov``, or ``kn`` for a text. A positive ``lead``
        means a better score than the baseline's, whichever way the metric runs. A model ``beats``
        the baseline on average if the lead's interval, ``low`` to ``high``, lies above 0.

        The column ``over`` says what those intervals allow for: usually other repetitions and
        other test sentences. A model that was passed in already trained gets an interval over
        sentences alone. Without an interval there is no verdict.

        A model can be better on average and still fail badly at some words. With a grammar,
        ``worst_lead`` is therefore the lead at the position where it is lowest, and ``worst_low``
        to ``worst_high`` is its interval over the repetitions. Positions that only a few sentences
        reach are left out. The book calls a model systematic only if this lead, in cosine, stays
        above -0.05. ``behind`` counts the positions where a model trails by more than 0.01.

        ``by="type"`` gives rows for each type of sentence and for ``all``, as the command does.
        ``by="point"`` gives rows for each position in each type. Except at new words, their
        intervals are over repetitions alone, and a text has none. A paper's result has its mean
        over positions and not over words, as ``mean_over`` says.
        """
        check_choice("by", by or "type", ["type", "point"])
        return self.summariser(baseline, metric).table(by)

    def summariser(self, baseline: str | None = None, metric: str | None = None) -> Summariser:
        """The scores under one metric, with all that is needed to sum them up."""
        chosen = self.metric(metric)
        scores = self.scores_of(metric).assign(words=np.nan)
        if "counts" in self.details:
            counts = self.details["counts"].set_index([*POINT, "repetition"])[chosen.name]
            scores["words"] = counts.reindex(scores[counts.index.names]).to_numpy()
        items = self.details.get("item_scores")
        if items is not None:
            # A test of a single sentence gives no interval over sentences.
            has_several = items.groupby("test")["item"].transform("nunique") > 1
            items = items[has_several & (items["metric"] == chosen.name)]
        return Summariser(
            scores,
            items,
            baseline=baseline or self.settings.get("baseline", "markov"),
            metric=chosen,
            is_text=self.is_text,
            mean_over=self.mean_over,
            already_trained=self.settings.get("already_trained", ()),
        )

    def summaries(self, by: str) -> pd.DataFrame:
        """The summaries of all the metrics in one table, with each point's example word."""
        defined = [metric.name for metric in self.metrics if len(self.scores_of(metric.name))]
        tables = {name: self.summary(metric=name, by=by) for name in defined}
        table = pd.concat(tables, names=["metric"]).reset_index("metric")
        if by == "point":
            table = table.merge(self.points[[*POINT, "word"]], "left").drop(columns="behind")
            table["position"] = table.pop("word")
        return table.rename(columns={"position": "place"})

    def at_new_words(self) -> "Result":
        """The scores where a withheld word comes next (position 0), and after it (position 1).

        A cosine at position 0 compares whole predictions, so it can be high even if the withheld
        word gets no probability. To ask whether a model expects that word, use ``predicting``.
        """
        if "new_word_scores" not in self.details:
            raise InputError("this test has no word that a training grammar withholds")
        names = {"metrics": "scores", "counts": "counts", "item_scores": "items"}
        details = {
            name: table.assign(position=(table["place"] == "after") * 1)
            for name, own in names.items()
            if (table := self.details.get(f"new_word_{own}")) is not None
        }
        table = details["metrics"]
        table = table.iloc[np.argsort(pd.factorize(table["type"])[0], kind="stable")]
        points = table.assign(word=table["place"], novel=True)[[*POINT, "word", "novel"]]
        scores, points = as_scores(table, self.metrics[0]), points.drop_duplicates()
        return Result(scores, points, self.settings, [], details | {"metrics": table}, self.metrics)

    def save(self, folder: FilePath, *, figure: Any = None) -> None:
        """Write ``scores.csv``, ``settings.json``, the other tables that there are, and a figure.

        They may replace what the same kind of run left in the folder, and nothing else.
        ``figure`` may also map names to figures. Each is saved as PNG and as SVG.
        """
        tables = {"scores": self.scores} | ({"points": self.points} if len(self.points) else {})
        tables |= {
            name: self.details[name] for name in result_files.DETAILS if name in self.details
        }
        if "baseline" in self.settings:
            tables["summary"] = self.summaries("type")
        if "new_word_scores" in self.details:
            tables["new_words"] = self.at_new_words().summaries("point")
        result_files.write(Path(folder), tables, self.settings, self.claims, self.metrics, figure)

    @classmethod
    def load(cls, folder: FilePath) -> "Result":
        """Open what :meth:`save`, ``compare`` or one paper of ``replicate`` has written.

        A folder without ``points.csv`` has numbers in place of example words, and no shading.
        """
        return cls(**result_files.read(Path(folder)))


def as_scores(means: pd.DataFrame, metric: Metric) -> pd.DataFrame:
    scores = means[["model", *POINT, "repetition"]].assign(score=means[metric.name])
    return scores.dropna(subset="score").reset_index(drop=True)
