"""Where the files of a language are."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from esnlab.base.folders import edited, last_settings
from esnlab.checks import InputError
from esnlab.files.text import FilePath

SHIPPED = Path(__file__).parents[1] / "papers"
TRUE_GRAMMAR = ("true.pcfg", "true.fcfg", "true.cfg", "true.gr")
TRAINING = ("training.pcfg", "training.txt", "withhold.txt")
TEST = ("test.txt", "systematicity.txt")
# How the releases before 0.3.0 wrote a grammar. Later ones leave a line blank after the first.
_EARLY_FORMAT = re.compile(rb"%start \S+\r?\n(\S+ ->( \S+)* \[\d+[.e][\d.e+-]+\]\r?\n)+")


def shipped_languages() -> list[str]:
    return sorted(path.parent.name for path in SHIPPED.glob("*/true.*"))


def find_language(source: FilePath) -> Path | None:
    """The folder that a path or a name stands for. A user's own file or language comes first."""
    path = Path(source)
    # Unlike Path's methods, these two never raise, whatever the text.
    own = any(map(os.path.isfile, [path, *(path / name for name in TRUE_GRAMMAR)]))
    if not own and source in shipped_languages():
        return SHIPPED / source
    return path if os.path.isdir(path) else None  # noqa: PTH112


def grammar_file(source: FilePath) -> FilePath:
    """A file, or the true grammar of a language."""
    folder = find_language(source)
    return one_file(folder, TRUE_GRAMMAR) if folder else source


def is_stored(path: Path) -> bool:
    """Whether this grammar belongs to a language that esnlab saved, and is unedited since."""
    if settings := last_settings(path.parent):
        has_hash = path.name in settings.get("hashes", ())
        return has_hash and path.name not in edited(path.parent, settings)
    # The early releases wrote no settings when Python saved a language, so only the form can tell.
    grammars = [path.parent / "true.pcfg", path.parent / "training.pcfg"]
    is_complete = all(map(os.path.isfile, [*grammars, path.parent / "test.txt"]))
    if not is_complete or path not in grammars:
        return False
    return all(_EARLY_FORMAT.fullmatch(grammar.read_bytes()) for grammar in grammars)


def one_file(folder: Path, names: Sequence[str]) -> Path:
    found = [name for name in names if (folder / name).exists()]
    if not found:
        hint = "; give its texts as `train` and `test`" if (folder / "control.txt").exists() else ""
        raise InputError(f"{folder}: a language folder needs one of {', '.join(names)}{hint}")
    if len(found) > 1:
        raise InputError(f"{folder}: holds both {found[0]} and {found[1]}; keep one")
    return folder / found[0]
