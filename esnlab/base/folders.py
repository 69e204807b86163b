"""Folders of results: one command at a time, and nobody's files are replaced."""

import errno
import hashlib
import itertools
import json
import os
import shutil
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout

from esnlab import __version__
from esnlab.checks import InputError, some, warn
from esnlab.files.text import FilePath
from esnlab.files.writing import replacing

FORMAT = 1
LOCK, DRAFTS = ".esnlab-lock", ".esnlab-drafts"


@contextmanager
def claimed(place: FilePath | None) -> Iterator[Path | None]:
    """Keep other commands out of a folder, if there is one. If it stays empty, it is not kept."""
    if place is None:
        yield None
        return
    folder = Path(place)
    line = [folder.resolve(), *folder.resolve().parents]
    new = [path for path in line if not path.exists()]
    if not line[len(new)].is_dir() or not os.access(line[len(new)], os.W_OK):
        raise InputError(f"{line[len(new)]} is not a folder that can be written to")
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(line[0] / LOCK, timeout=0, is_singleton=True)  # One holder may claim it again.
    try:
        lock.acquire()
    except Timeout:
        raise InputError(
            f"another command is writing to {folder}; wait, or choose another"
        ) from None
    except OSError as error:
        if error.errno != errno.ENOLCK:  # Some network drives have no locks.
            raise
    try:
        shutil.rmtree(folder / DRAFTS, ignore_errors=True)  # What a killed command has left.
        yield folder
    finally:
        shutil.rmtree(folder / DRAFTS, ignore_errors=True)
        _release(lock)
        with suppress(OSError):  # A folder that is not empty stays.
            for path in new:
                path.rmdir()


def _release(lock: BaseFileLock) -> None:
    """Give up one claim on a folder, and delete the lock file if that was the last claim."""
    if lock.lock_counter > 1:
        lock.release()
        return
    lock_file = Path(lock.lock_file)
    try:
        # While we hold the lock, no other command can have begun to use this file.
        lock_file.unlink(missing_ok=True)
    except OSError:
        # Windows deletes no file that is open, so there the lock must be released first.
        lock.release()
        with suppress(OSError):
            lock_file.unlink()
    else:
        lock.release()


def write_settings(settings: Mapping[str, Any], folder: Path) -> None:
    with replacing(folder / "settings.json") as draft:
        text = json.dumps({"format": FORMAT, **settings}, indent=2, default=lambda n: n.item())
        draft.write_text(text + "\n")


def check_folder(folder: Path, command: str, names: Collection[str]) -> set[str]:
    """Refuse a place where these files would do harm; give our earlier files there."""
    settings = last_settings(folder)
    writer, written = _last_written(settings)
    if writer not in (None, command):
        what = "a sweep" if writer == "sweep" else f"the results of {writer}"
        raise InputError(f"{folder} holds {what}; choose another folder")
    advice = "Move that elsewhere, or choose another folder"
    # An edited file must not be replaced, and nor may it stay beside the results of another run.
    if changed := sorted(edited(folder, settings)):
        raise InputError(f"{folder} holds {some(changed)}, which was edited since. {advice}")
    present = [name for name in [*names, "settings.json"] if (folder / name).exists()]
    if foreign := [name for name in present if name not in written]:
        raise InputError(
            f"{folder} holds {some(foreign)}, which this {command} did not write. {advice}"
        )
    return written


def _hash(path: Path) -> str:
    # Git may change the ends of lines, which is no edit.
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()


def edited(folder: Path, settings: Mapping[str, Any]) -> set[str]:
    """The files that are no longer as they were written."""
    hashes = settings.get("hashes", {})
    changed = {n for n in hashes if (folder / n).is_file() and _hash(folder / n) != hashes[n]}
    if settings.get("checksum", _checksum(settings)) != _checksum(settings):
        changed.add("settings.json")
    return changed


def _checksum(settings: Mapping[str, Any]) -> str:
    """A hash of the other settings, since their file can't hold its own."""
    others = {name: value for name, value in settings.items() if name != "checksum"}
    return hashlib.sha256(json.dumps(others).encode()).hexdigest()


def last_settings(folder: Path) -> dict[str, Any]:
    """What the folder's ``settings.json`` holds, or nothing if esnlab did not write it."""
    try:
        settings = dict(json.loads((folder / "settings.json").read_text(encoding="utf-8-sig")))
    except (OSError, ValueError, TypeError):
        return {}
    return settings if settings.get("format") == FORMAT and "seed" in settings else {}


def _last_written(settings: Mapping[str, Any]) -> tuple[str | None, set[str]]:
    """The command that wrote a folder's settings, and the files that it wrote."""
    if not settings:
        return None, set()
    if isinstance(settings.get("files"), list):
        return settings.get("command"), {"settings.json", *settings["files"]}
    # Sweeps, and the folders of the first release, name neither their command nor their files.
    if "grid" in settings:
        return "sweep", {"settings.json", "fits.jsonl", "sweep.csv"}
    common = {"settings.json", "scores.csv", "figure1.png"}
    return ("replicate", common | {"claims.csv"}) if "paper" in settings else ("compare", common)


@contextmanager
def result_folder(
    folder: Path, command: str, names: Sequence[str], settings: Mapping[str, Any]
) -> Iterator[Path]:
    """A place for drafts of these files. Once all are complete, they replace the last run's."""
    with claimed(folder):
        earlier, drafts = check_folder(folder, command, names), folder / DRAFTS
        drafts.mkdir()
        yield drafts
        _keep_what_may_be_edited(folder, earlier)
        stale = sorted(
            {path.name for path in folder.iterdir()} & earlier - {*names, "settings.json"}
        )
        hashes = {name: _hash(drafts / name) for name in names}
        if (folder / names[0]).is_file() and _hash(folder / names[0]) == hashes[names[0]]:
            # The same scores have the same figures.
            hashes |= {n: _hash(folder / n) for n in stale if n.endswith((".png", ".svg"))}
        written = {"command": command, "files": [*hashes], "version": __version__}
        write_settings({"seed": None, **settings, **written, "hashes": hashes}, drafts)
        as_written = last_settings(drafts)
        write_settings(as_written | {"checksum": _checksum(as_written)}, drafts)
        # A stop among these renames would mix two runs. So until the last, the folder says so.
        both = {"files": sorted({*names, *earlier}), "unfinished": True}
        write_settings({"seed": None, **written, **both}, folder)
        if stale := [name for name in stale if name not in hashes]:
            warn(str(folder), f"removed {some(stale)}, which belonged to the run before")
        for name in stale:
            (folder / name).unlink()
        for file in [*names, "settings.json"]:
            (drafts / file).replace(folder / file)


def _keep_what_may_be_edited(folder: Path, earlier: Collection[str]) -> None:
    """Copy the last run to a subfolder, if it has no hashes to show that nobody edited it."""
    present = [path for path in folder.iterdir() if path.name in earlier]
    # If the last run was stopped while it saved, it had made this copy already.
    if not present or last_settings(folder).keys() & {"hashes", "unfinished"}:
        return
    places = (folder / f"earlier-run-{number}" for number in itertools.count(1))
    copy = next(place for place in places if not place.exists())
    copy.mkdir()
    for path in present:
        shutil.copy2(path, copy)
    warn(str(folder), f"its files may have been edited, so a copy of them is kept in {copy}")
