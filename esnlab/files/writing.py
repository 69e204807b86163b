"""Writing results so that a crash leaves no half file, and nobody's files are replaced."""

import hashlib
import json
import os
import tempfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from esnlab.checks import InputError, some

FORMAT = 1


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of ``path`` once it is complete."""
    draft = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def write_csv(table: pd.DataFrame, path: Path) -> None:
    text = {name: _defused(table[name]) for name in table if table[name].dtype.kind == "O"}
    with replacing(path) as draft:
        table.assign(**text).to_csv(draft, index=False, lineterminator="\n")


def _defused(column: pd.Series) -> pd.Series:
    """An apostrophe keeps a spreadsheet from running a label as a formula."""
    starts = ("=", "+", "-", "@", "\t", "\r")
    risky = {text for text in column.unique() if isinstance(text, str) and text.startswith(starts)}
    return column.map(lambda value: f"'{value}" if value in risky else value) if risky else column


def write_settings(settings: Mapping[str, Any], folder: Path) -> None:
    with replacing(folder / "settings.json") as draft:
        text = json.dumps({"format": FORMAT, **settings}, indent=2, default=lambda n: n.item())
        draft.write_text(text + "\n")


def check_folder(folder: Path, command: str, names: Collection[str]) -> set[str]:
    """Refuse a place where these files can't go or would do harm; give our earlier files there."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"{nearest} is not a folder that can be written to")
    writer, ours = _last_written(folder)
    if writer not in (None, command):
        what = "a sweep" if writer == "sweep" else f"the results of {writer}"
        raise InputError(f"{folder} holds {what}; choose another folder")
    present = [name for name in [*names, "settings.json"] if (folder / name).exists()]
    if foreign := [name for name in present if name not in ours]:
        raise InputError(
            f"{folder} holds {some(foreign)}, which this {command} must not replace; "
            "choose another folder"
        )
    return ours


def _hash(path: Path) -> str | None:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else None


def _last_written(folder: Path) -> tuple[str | None, set[str]]:
    """The command that wrote the folder's ``settings.json``, and the files that it wrote."""
    try:
        settings = json.loads((folder / "settings.json").read_text(encoding="utf-8-sig"))
        if settings["format"] != FORMAT or "seed" not in settings:
            return None, set()
        if "files" in settings:
            hashes = settings.get("hashes", {})
            edited = {name for name in hashes if _hash(folder / name) not in (None, hashes[name])}
            return settings["command"], {"settings.json", *settings["files"]} - edited
    except (OSError, ValueError, TypeError, KeyError):
        return None, set()
    # Sweeps, and the folders of the first release, name neither their command nor their files.
    if "grid" in settings:
        return "sweep", {"settings.json", "fits.jsonl", "sweep.csv"}
    common = {"settings.json", "scores.csv", "figure1.png"}
    return ("replicate", common | {"claims.csv"}) if "paper" in settings else ("compare", common)


@contextmanager
def result_folder(
    folder: Path, command: str, names: Collection[str], settings: Mapping[str, Any]
) -> Iterator[Path]:
    """A place for drafts of these files. Once all are complete, they replace the last run's."""
    earlier = check_folder(folder, command, names)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=folder) as name:
        drafts = Path(name)
        yield drafts
        if command == "split":  # People edit these files, and an edited one is theirs.
            settings = {**settings, "hashes": {file: _hash(drafts / file) for file in names}}
        write_settings({"seed": None, **settings, "command": command, "files": [*names]}, drafts)
        for path in folder.iterdir():
            if path.name in earlier and not (drafts / path.name).exists():
                path.unlink()
        for file in ["settings.json", *names]:
            (drafts / file).replace(folder / file)
