"""A result as a folder, and back."""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from esnlab.checks import InputError
from esnlab.experiments.claims import Claim, claims_table
from esnlab.experiments.folders import FORMAT, result_folder
from esnlab.experiments.summary import all_metrics
from esnlab.experiments.testset import POINT
from esnlab.files.writing import read_csv, write_csv
from esnlab.scoring.metrics import METRICS, Metric

# The files of those ``details`` that are saved.
DETAILS = {name: name for name in ("metrics", "words", "pairs", "tuning", "experiments")}
DETAILS |= {name: name for name in ("item_scores", "new_word_scores")} | {"paradigms": "accuracy"}
TEXT = ("model", "test", "type", "word", "next", "metric", "claim")


def write(result: Any, folder: Path, figure: Any) -> None:
    tables = {"scores": result.scores} | ({"points": result.points} if len(result.points) else {})
    tables |= {file: result.details[n] for n, file in DETAILS.items() if n in result.details}
    if len(result.metrics) == 1:
        tables.pop("metrics", None)
    if result.claims:
        tables["grades"] = claims_table(result.claims)
        tables["claims"] = tables["grades"][["claim", "paper", "ours", "low", "high", "verdict"]]
    if "baseline" in result.settings:
        tables["summary"] = all_metrics(result, "type")
    if "new_word_scores" in result.details:
        tables["new_words"] = all_metrics(result.at_new_words(), "point")
    figures = figure if isinstance(figure, Mapping) else {"figure1": figure} if figure else {}
    pictures = {f"{name}.{kind}": figures[name] for name in figures for kind in ("png", "svg")}
    scales = {
        m.name: {"higher_is_better": m.higher_is_better, "range": m.range} for m in result.metrics
    }
    command = "replicate" if "paper" in result.settings else "compare"
    names = [f"{name}.csv" for name in tables] + list(pictures)
    with result_folder(folder, command, names, result.settings | {"scales": scales}) as drafts:
        for name, table in tables.items():
            write_csv(table, drafts / f"{name}.csv")
        for name, picture in pictures.items():
            picture.savefig(drafts / name, dpi=200)


def read(folder: Path) -> dict[str, Any]:
    """The fields of a ``Result``."""
    try:
        settings = dict(json.loads((folder / "settings.json").read_text(encoding="utf-8-sig")))
    except (OSError, ValueError, TypeError):
        hint = "replicate writes a folder for each paper"
        raise InputError(f"{folder} has no settings.json that can be read; {hint}") from None
    if settings.pop("format", None) != FORMAT:
        raise InputError(f"{folder} is not of format {FORMAT}, the one that this esnlab reads")
    ours = settings.pop("files", ["scores.csv"] + ["claims.csv"] * ("paper" in settings))
    if "scores.csv" not in ours or "grid" in settings:
        raise InputError(f"{folder} holds no results of compare or replicate")
    tables = {n[:-4]: read_csv(folder / n, TEXT) for n in ours if n.endswith(".csv")}
    usual = "generalization" if settings.get("paper") == "frank2006" else "cosine"
    scales = settings.pop("scales", None) or dict.fromkeys(settings.get("metrics", [usual]), {})
    details = {name: tables[file] for name, file in DETAILS.items() if file in tables}
    if "claims" in tables and "grades" not in tables:
        details["claims"] = tables["claims"]
    if "points" not in tables:
        points = tables["scores"][POINT].drop_duplicates(ignore_index=True)
        tables["points"] = points.assign(word=points["position"].astype(str), novel=True)
        if "min_count" in settings:  # A text, whose points have unlike weights.
            tables["points"]["words"] = np.nan
    return {
        "scores": tables["scores"],
        "points": tables["points"],
        "settings": settings,
        "claims": list(map(_claim, tables.get("grades", pd.DataFrame()).to_dict("records"))),
        "details": details,
        "metrics": tuple(_metric(name, scale) for name, scale in scales.items()),
    }


def _claim(row: dict[str, Any]) -> Claim:
    if str(row["paper"])[0] not in "<>":  # A figure, and no bound.
        row["paper"] = float(row["paper"])
    return Claim(**row)


def _metric(name: str, scale: dict[str, Any]) -> Metric:
    """A user's own function is not saved, and is not needed to draw or sum up its scores."""
    metric = replace(METRICS.get(name, Metric(name, np.mean)), **scale)
    return replace(metric, range=metric.range and (metric.range[0], metric.range[1]))
