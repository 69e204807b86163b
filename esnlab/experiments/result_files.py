"""A result as a folder, and back."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from esnlab.base.csv_files import read_csv, write_csv
from esnlab.base.folders import FORMAT, edited, result_folder
from esnlab.checks import InputError, some, warn
from esnlab.experiments.claims import Claim, claims_table
from esnlab.experiments.testset import POINT
from esnlab.scoring.metrics import METRICS, Metric

# Those ``details`` that are saved.
DETAILS = ["metrics", "counts", "words", "pairs", "accuracy", "tuning", "experiments"]
DETAILS += ["item_scores", "new_word_scores", "new_word_counts", "new_word_items"]
TEXT = ["model", "test", "type", "word", "next", "metric"]
TEXT += ["claim", "statement", "where", "measure", "paper", "rule", "grade"]


def write(
    folder: Path,
    tables: dict[str, pd.DataFrame],
    settings: dict[str, Any],
    claims: list[Claim],
    metrics: Sequence[Metric],
    figure: Any,
) -> None:
    if len(metrics) == 1:
        tables.pop("metrics", None)
    if claims:
        tables["grades"] = claims_table(claims)
        tables["claims"] = tables["grades"][["claim", "paper", "ours", "low", "high", "verdict"]]
    figures = figure if isinstance(figure, Mapping) else {"figure1": figure} if figure else {}
    pictures = {f"{name}.{kind}": figures[name] for name in figures for kind in ("png", "svg")}
    scales = {m.name: {"higher_is_better": m.higher_is_better, "range": m.range} for m in metrics}
    command = "replicate" if "paper" in settings else "compare"
    names = [f"{name}.csv" for name in tables] + list(pictures)
    with result_folder(folder, command, names, settings | {"scales": scales}) as drafts:
        for name, table in tables.items():
            write_csv(table, drafts / f"{name}.csv")
        for name, picture in pictures.items():
            import matplotlib as mpl

            with mpl.rc_context({"svg.fonttype": "none"}):  # Words stay text.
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
    if settings.get("unfinished"):
        raise InputError(f"the run that wrote {folder} was stopped while it saved; run it again")
    first_files = ["scores.csv", "claims.csv"] if "paper" in settings else ["scores.csv"]
    ours = settings.pop("files", first_files)
    if "scores.csv" not in ours or "grid" in settings:
        raise InputError(f"{folder} holds no results of compare or replicate")
    needed = [n for n in ours if n.endswith(".csv") and n not in ("summary.csv", "new_words.csv")]
    tables = {name[:-4]: read_csv(folder / name, TEXT) for name in needed}
    changed = edited(folder, settings) & {*needed} or _incomplete(tables)
    if changed:
        raise InputError(f"{folder}: {some(sorted(changed))} is damaged or edited; run it again")
    settings.pop("hashes", None)
    settings.pop("checksum", None)
    usual = "generalization" if settings.get("paper") == "frank2006" else "cosine"
    scales = settings.pop("scales", None) or dict.fromkeys(settings.get("metrics", [usual]), {})
    if "points" not in tables:
        points = tables["scores"][POINT].drop_duplicates(ignore_index=True)
        tables["points"] = points.assign(word=points["position"].astype(str), novel=True)
        if "min_count" in settings:
            _count_words(folder, settings, tables)
    if "mean_over" not in settings:
        _name_the_mean(settings, tables, list(scales))
    claims = tables.get("grades", tables.get("claims", pd.DataFrame()))
    return {
        "scores": tables["scores"],
        "points": tables["points"],
        "settings": settings,
        "claims": list(map(_claim, claims.to_dict("records"))),
        "details": {name: tables[name] for name in DETAILS if name in tables},
        "metrics": tuple(_metric(name, scale) for name, scale in scales.items()),
    }


def _incomplete(tables: dict[str, pd.DataFrame]) -> set[str]:
    """What shows as damaged in a folder that has no hashes."""
    scores, points = tables["scores"], tables.get("points", tables["scores"])
    if not {"model", *POINT, "repetition", "score"} <= {*scores} or scores.empty:
        return {"scores.csv"}
    if not {*POINT} <= {*points} or len(scores.merge(points[POINT].drop_duplicates())) < len(
        scores
    ):
        return {"points.csv"}
    return {"scores.csv"} if scores["model"].value_counts().nunique() > 1 else set()


def _count_words(folder: Path, settings: dict[str, Any], tables: dict[str, Any]) -> None:
    """Restore the weights of a text's points, which a folder without points.csv has not stored."""
    if "words" not in tables or settings.get("drop_seen"):
        cause = "an early release stored this text result without the number of words at each point"
        effect = "Its means are now over points, so they differ from those that the release printed"
        warn(str(folder), f"{cause}. {effect}. To get means over words, run the comparison again")
        return
    words = tables["words"].drop_duplicates([*POINT, "item"])
    counts = words.groupby(POINT).size().rename("words")
    tables["points"] = tables["points"].join(counts, on=POINT)


def _name_the_mean(settings: dict[str, Any], tables: dict[str, Any], metrics: list[str]) -> None:
    """A folder that does not say has counted the words of a text, unknown ones too, or none."""
    settings["mean_over"] = "all words" if "words" in tables["points"] else "points"
    if "words" in tables["points"]:
        counts = tables["scores"][[*POINT, "repetition"]].drop_duplicates().merge(tables["points"])
        words = dict.fromkeys(metrics, counts["words"])
        tables["counts"] = counts[[*POINT, "repetition"]].assign(**words)


def _claim(row: dict[str, Any]) -> Claim:
    if row["paper"][0] not in "<>":  # A figure, and no bound.
        row["paper"] = int(row["paper"]) if row["paper"].isdigit() else float(row["paper"])
    # The first release stored the figures and verdicts alone.
    blank: dict[str, Any] = dict.fromkeys(["statement", "where", "measure", "rule"], "")
    return Claim(**blank | row)


def _metric(name: str, scale: dict[str, Any]) -> Metric:
    """A user's own function is not saved, and is not needed to draw or sum up its scores."""
    metric = replace(METRICS.get(name, Metric(name, np.mean)), **scale)
    return replace(metric, range=metric.range and (metric.range[0], metric.range[1]))
