"""A sweep's folder: its settings, and a line for each fit as soon as that is finished."""

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from esnlab.base.csv_files import csv_text, write_csv
from esnlab.base.folders import FORMAT, check_folder, write_settings
from esnlab.checks import InputError, warn
from esnlab.experiments.identity import changed_settings
from esnlab.scoring.metrics import METRICS

Row = dict[str, Any]
Done = dict[tuple[Any, ...], Row]
FILES = ["fits.jsonl", "sweep.csv"]


def append(folder: Path, row: Row) -> None:
    path = folder / "fits.jsonl"
    # The line break comes first, so that a line cut short by a crash can't spoil this one.
    try:
        with path.open("a", encoding="utf-8") as journal:
            journal.write("\n" + json.dumps(row))
            journal.flush()
            os.fsync(journal.fileno())
    except OSError as error:
        advice = f"{error.strerror}. Finished fits are safe; the same command continues"
        raise OSError(error.errno, advice, str(path)) from None


def write_table(folder: Path, table: pd.DataFrame) -> None:
    """Write ``sweep.csv``, unless there is one, which somebody may have edited."""
    path = folder / "sweep.csv"
    if not path.exists():
        write_csv(table, path)
    elif path.read_bytes().splitlines() != csv_text(table).encode().splitlines():
        warn(
            str(path),
            "this differs from the sweep's fits, and was left as it is. The scores that you get "
            "now are those in fits.jsonl. If you edited that file, choose another folder. "
            "Otherwise rename sweep.csv, and run the sweep again to get a new one",
        )


def resume(
    folder: Path, settings: Row, models: Mapping[str, Any], fit_count: int, old_mean: str
) -> tuple[Done, str]:
    """Start a sweep, or give the fits that the folder has, and what their means are over.

    A folder of an early release does not name its mean, which is then ``old_mean``.
    """
    journal = folder / "fits.jsonl"
    table = folder / "sweep.csv"
    has_fits = journal.exists() or table.exists()
    if has_fits and not (folder / "settings.json").exists():
        raise InputError(f"{folder} holds a sweep whose settings.json is missing")
    if not has_fits:  # A sweep that failed before its first fit has no claim to the folder.
        check_folder(folder, "sweep", settings.get("files", FILES))
        write_settings(settings, folder)
    stored = _stored_settings(folder / "settings.json")
    if changes := "; ".join(_changes(stored, settings, models)):
        advice = "Choose another folder"
        raise InputError(f"{folder} holds a sweep with other settings ({changes}). {advice}")
    if table.exists() and not journal.exists():
        advice = "To run the sweep again, rename that file or choose another folder"
        raise InputError(f"{folder} holds a sweep.csv whose fits.jsonl is missing. {advice}")

    done = _stored_fits(journal, list(settings["grid"]))
    mean_over = stored.get("mean_over", old_mean)
    # An early release ran some models once that now vary, so its finished sweep has fewer fits.
    table_rows = len(table.read_bytes().splitlines()) - 1 if table.exists() else fit_count
    if mean_over == settings["mean_over"] or len(done) in (fit_count, table_rows):
        return done, mean_over
    # Fits with two kinds of mean must not stand in one table.
    if journal.exists():
        aside = journal.replace(folder / f"fits over {mean_over}.jsonl")
        warn(
            str(folder), f"its fits are means over {mean_over}, so all are made again; see {aside}"
        )
    if table.exists():
        table.replace(folder / f"sweep over {mean_over}.csv")
    write_settings(settings, folder)
    return {}, settings["mean_over"]


def _stored_settings(path: Path) -> Row:
    try:
        stored = dict(json.loads(path.read_text(encoding="utf-8-sig")))
    except (ValueError, TypeError):
        advice = "Restore that file, or choose another folder"
        raise InputError(f"{path} is damaged, or is not a sweep's. {advice}") from None
    if stored.get("format") != FORMAT or not isinstance(stored.get("grid"), dict):
        raise InputError(f"{path} does not describe a sweep of format {FORMAT}")
    return stored


def _changes(stored: Row, today: Row, models: Mapping[str, Any]) -> Iterator[str]:
    """Each way in which today's sweep differs from the stored one, in words."""
    if stored.get("task") != today.get("task"):
        yield "task: its grammars or sentences, or `drop_seen`, are not the same"
    pairs = {name: (stored.get(name), today.get(name)) for name in ("paper", "test", "seed")}
    pairs["metric"] = _metric_name(stored), _metric_name(today)
    for axis in today["grid"] | stored["grid"]:
        pairs[f"the grid's {axis}"] = stored["grid"].get(axis), today["grid"].get(axis)
    stored_repetitions, repetitions = pairs.pop("the grid's repetition")
    pairs["the number of repetitions"] = len(stored_repetitions or ()), len(repetitions or ())
    for label, description in today.get("models", {}).items():
        if earlier := stored.get("models", {}).get(label):
            for name, values in changed_settings(models[label], earlier, description).items():
                pairs[f"the {name} of {label!r}"] = values
    for name, (before, now) in pairs.items():
        if before != now:
            yield f"{name} was {before}, and is now {now}"


def _metric_name(settings: Row) -> str:
    """The name of the metric, which is marked if its function is the user's."""
    name, _, function = settings.get("metric", "").partition(", by ")
    is_ours = name in METRICS and function == METRICS[name].function.__name__
    return name if is_ours or not name else f"your own {name}"


def _stored_fits(journal: Path, axes: list[str]) -> Done:
    done = {}
    for line in journal.read_bytes().splitlines() if journal.exists() else []:
        try:
            row = json.loads(line)
            if isinstance(row["score"], int | float):
                done[tuple(row[axis] for axis in axes)] = row
        except (ValueError, KeyError, TypeError):
            continue  # That fit is simply made again.
    return done
