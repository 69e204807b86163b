"""A result in a few rows: mean scores, leads over a baseline, and verdicts."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from esnlab.checks import InputError, warn
from esnlab.experiments.claims import MARGIN
from esnlab.scoring import statistics
from esnlab.scoring.metrics import Metric
from esnlab.scoring.statistics import Estimate

if TYPE_CHECKING:
    from esnlab.experiments.results import Result

ROUNDING = 1e-9  # An interval that is narrower than this is none.


def summary(result: "Result", baseline: str, metric: Metric, by: str | None) -> pd.DataFrame:
    rows = []
    for test, models in result.scores_of(metric.name).groupby("test", sort=False)["model"]:
        scores = {m: result.by_point(m, test, metric.name) for m in [*models.unique(), baseline]}
        points = result.points[result.points["test"] == test] if len(result.points) else None
        weights = _weights(points)
        for keys, chosen in _groups(scores[baseline].columns, by):
            for model, table in scores.items():
                own = table.loc[:, table.columns.isin(chosen)] if by else table
                rival = scores[baseline][chosen]
                gaps = (
                    own.where(own.isna(), 0) if model == baseline else metric.sign * (own - rival)
                )
                lead, over = _lead(_average(gaps, weights)), "repetitions"
                if by == "type" and not _has_width(lead) and "item_scores" in result.details:
                    asked = result.details["item_scores"].query("test == @test")
                    asked = asked[asked["type"].isin(chosen.get_level_values("type"))]
                    lead, over = _over_items(asked, model, baseline, metric, lead), "sentences"
                beats = "yes" if lead.low > 0 else "no" if lead.high <= 0 else "unclear"
                if by and not _has_width(lead):
                    lead, over, beats = Estimate(lead.value, np.nan, np.nan), "", ""
                elif (
                    lead.high - lead.low < ROUNDING < abs(lead.value)
                    and "item_scores" in result.details
                ):
                    advice = 'summary(by="type") takes an interval over the sentences'
                    warn(
                        model,
                        f"its repetitions do not differ, so its verdict means little; {advice}",
                    )
                behind = f"{(gaps.mean() < -MARGIN).sum()} of {gaps.shape[1]}"
                if model == baseline:
                    beats, behind = "baseline", ""
                row = {"test": test, **keys, "model": model, "score": _average(own, weights).mean()}
                row |= {"perplexity": 2 ** row["score"]} if metric.is_surprisal else {}
                row |= dict(zip(["lead", "low", "high"], lead)) | ({"over": over} if by else {})
                rows.append(row | {"beats": beats, "behind": behind})
    return pd.DataFrame(rows)


def _groups(points: pd.MultiIndex, by: str | None) -> Iterator[tuple[dict[str, Any], Any]]:
    """The first cells of each row, and its points."""
    types = points.get_level_values("type")
    if by == "point":
        for n, (kind, position) in enumerate(points):
            yield {"type": kind, "position": position}, points[[n]]
        return
    for kind in types.unique() if by and set(types) != {"all"} else []:
        yield {"type": "no type" if kind == "all" else kind}, points[types == kind]
    yield {"type": "all"} if by else {}, points


def _weights(points: pd.DataFrame | None) -> pd.Series | None:
    """In a text, the words at each point."""
    if points is None or "words" not in points:
        return None
    if points["words"].isna().any():
        raise InputError("this folder lacks the counts of words that a text's mean needs; rerun it")
    return points.set_index(["type", "position"])["words"]


def _average(by_point: pd.DataFrame, weights: pd.Series | None) -> pd.Series:
    """A mean for each repetition: over the points, or over the words if this is a text."""
    with np.errstate(invalid="ignore"):
        if weights is None:
            return by_point.mean(axis=1)
        words = weights[by_point.columns]
        return (by_point * words).sum(axis=1) / (by_point.notna() * words).sum(axis=1)


def _lead(repetitions: pd.Series) -> Estimate:
    lead = statistics.mean(repetitions)
    return Estimate(lead.value, lead.value, lead.value) if np.isinf(lead.value) else lead


def _has_width(lead: Estimate) -> bool:
    return ROUNDING < lead.high - lead.low < np.inf


def _over_items(
    items: pd.DataFrame, model: str, baseline: str, metric: Metric, lead: Estimate
) -> Estimate:
    items = items[items["metric"] == metric.name]
    own, rival = (items[items["model"] == label] for label in (model, baseline))
    with np.errstate(invalid="ignore"):
        gaps = metric.sign * (own["score"].to_numpy() - rival["score"].to_numpy())
    return statistics.weighted_mean(gaps, own["weight"].to_numpy())._replace(value=lead.value)


def all_metrics(result: "Result", by: str) -> pd.DataFrame:
    """The summaries of all the metrics in one table. Only a grammar's test has points to count."""
    defined = [metric for metric in result.metrics if len(result.scores_of(metric.name))]
    tables = {metric.name: result.summary(metric=metric.name, by=by) for metric in defined}
    table = pd.concat(tables, names=["metric"]).reset_index("metric")
    if by == "point":
        table = table.merge(result.points.drop(columns="novel"), "left")
        table["position"] = table.pop("word")
        table = table.rename(columns={"position": "place"})
    return table.drop(columns="behind") if by == "point" or "words" in result.points else table
