"""Scores in a few rows: means, leads over a baseline, and verdicts."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from esnlab.base.arrays import Array
from esnlab.checks import InputError
from esnlab.experiments.claims import MARGIN
from esnlab.experiments.testset import POINT
from esnlab.experiments.worst_position import WorstPosition, worst_position
from esnlab.scoring import statistics
from esnlab.scoring.metrics import Metric
from esnlab.scoring.statistics import ROUNDING, Estimate

WORST_COLUMNS = ["worst_lead", "worst_low", "worst_high"]


@dataclass
class Summariser:
    """Sums up the scores of one result under one metric.

    ``scores`` has the ``words`` in each mean, or NaN if every point counts once. ``items`` has
    each test sentence's mean, and a text gets no interval without them. ``already_trained`` names
    the models that were not trained again in each repetition.
    """

    scores: pd.DataFrame
    items: pd.DataFrame | None
    baseline: str
    metric: Metric
    is_text: bool
    mean_over: str
    already_trained: Collection[str]

    def table(self, by: str | None) -> pd.DataFrame:
        """A row for each test and model, and for each type or point if ``by`` asks for that."""
        sentences = self._sentences_by_row(by)
        has_positions = not self.is_text and by != "point"
        rows = []
        for keys, own in _rows(self._leads(), by):
            row = keys | self._means(keys["model"], own, sentences.get(tuple(keys.values())))
            is_judged = has_positions and keys["model"] != self.baseline
            row["behind"] = _points_behind(own) if is_judged else ""
            row["words"] = own["words"].sum(min_count=1) / own["repetition"].nunique()
            row["mean_over"] = self.mean_over
            if has_positions:
                row |= dict(zip(WORST_COLUMNS, self._worst(keys["model"], own).lead))
            rows.append(row)
        return pd.DataFrame(rows)

    def worst_positions(self) -> dict[tuple[str, str], WorstPosition]:
        """The worst position in the whole test, by test and model."""
        return {
            (keys["test"], keys["model"]): self._worst(keys["model"], own)
            for keys, own in _rows(self._leads(), by=None)
        }

    def _leads(self) -> pd.DataFrame:
        return self._with_leads(self.scores, [*POINT, "repetition"])

    def _with_leads(self, table: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
        rival = table.loc[table["model"] == self.baseline, [*keys, "score"]]
        if rival.empty:
            raise InputError(f"there are no scores of {self.baseline!r}; name another baseline")
        table = table.merge(rival.rename(columns={"score": "rival"}))
        return table.assign(lead=self.metric.sign * (table["score"] - table["rival"]))

    def _sentences_by_row(self, by: str | None) -> dict[tuple[Any, ...], pd.DataFrame]:
        """Each test sentence's score and lead, under the first cells of its row in the summary."""
        items = self.items
        if items is None or items.empty or (by == "point" and "position" not in items):
            return {}
        items = self._with_leads(items, [*items.columns.intersection(POINT), "item"])
        return {tuple(keys.values()): own for keys, own in _rows(items, by)}

    def _means(self, model: str, own: pd.DataFrame, sentences: Any) -> dict[str, Any]:
        """The cells for a model's mean score and its mean lead, with intervals and a verdict."""
        over = self._sources_of_variation(model, has_sentences=sentences is not None)
        score = _estimate(own, sentences, "score", over).within(*self.metric.limits)
        lead = _estimate(own, sentences, "lead", over).within(*self.metric.lead_limits)
        cells: dict[str, Any] = dict(zip(["score", "score_low", "score_high"], score))
        if self.metric.is_surprisal and own["words"].notna().all():
            cells["perplexity"] = 2**score.value
        cells |= dict(zip(["lead", "low", "high"], lead))
        cells["over"] = "" if np.isnan(lead.low) else over
        cells["beats"] = lies_above(lead, 0)
        if model == self.baseline:
            cells |= {"lead": 0.0, "beats": "baseline"}
        return cells

    def _sources_of_variation(self, model: str, has_sentences: bool) -> str:
        """What a model's interval allows for. An empty string means that it gets no interval."""
        if model in self.already_trained:
            # Every repetition scored the same network, so they say nothing about other networks.
            return "sentences" if has_sentences else ""
        if has_sentences:
            return "repetitions and sentences"
        return "" if self.is_text else "repetitions"

    def _worst(self, model: str, own: pd.DataFrame) -> WorstPosition:
        worst = worst_position(own)
        over = self._sources_of_variation(model, has_sentences=False)
        lead = _checked(worst.lead, over).within(*self.metric.lead_limits)
        return worst._replace(lead=lead)


def lies_above(estimate: Estimate, threshold: float) -> str:
    """The verdict "yes", "no" or "unclear", or an empty string if there is no interval."""
    if np.isnan(estimate.low):
        return ""
    if estimate.low > threshold:
        return "yes"
    return "no" if estimate.high <= threshold else "unclear"


def _rows(table: pd.DataFrame, by: str | None) -> Iterator[tuple[dict[str, Any], pd.DataFrame]]:
    """The first cells of each row of the summary, and the part of the table that it sums up."""
    for test, whole in table.groupby("test", sort=False):
        parts: list[tuple[dict[str, Any], pd.DataFrame]] = []
        if by == "point":
            for (kind, position), part in whole.groupby(["type", "position"], sort=False):
                parts.append(({"type": kind, "position": position}, part))
        else:
            if by and set(whole["type"]) != {"all"}:
                for kind, part in whole.groupby("type", sort=False):
                    parts.append(({"type": "no type" if kind == "all" else kind}, part))
            parts.append(({"type": "all"} if by else {}, whole))
        for keys, part in parts:
            for model, own in part.groupby("model", sort=False):
                yield {"test": test, **keys, "model": model}, own


def _points_behind(scores: pd.DataFrame) -> str:
    leads = scores.groupby(POINT)["lead"].mean()
    return f"{(leads < -MARGIN).sum()} of {len(leads)}"


def _by_repetition(scores: pd.DataFrame, column: str) -> Array:
    repetition = pd.factorize(scores["repetition"])[0]
    weight = scores["words"].fillna(1)
    return np.bincount(repetition, weight * scores[column]) / np.bincount(repetition, weight)


def _estimate(scores: pd.DataFrame, sentences: Any, column: str, over: str) -> Estimate:
    """The mean of a column, with its 95% interval."""
    repetitions = _by_repetition(scores, column)
    if sentences is None:
        return _checked(statistics.mean(repetitions), over)
    items, weights = sentences[[column, "weight"]].to_numpy().T
    return _checked(statistics.crossed(repetitions, items, weights), over)


def _checked(estimate: Estimate, over: str) -> Estimate:
    """The estimate, with NaN in place of an interval that would mean nothing."""
    has_interval = over and ROUNDING < estimate.high - estimate.low < np.inf
    return estimate if has_interval else Estimate(estimate.value, np.nan, np.nan)
