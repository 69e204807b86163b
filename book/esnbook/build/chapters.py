"""What is done to a chapter's cells when it is stored, downloaded, built or tested."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbclient import NotebookClient
from nbformat import v4

from esnbook.reader import CLOSED_SOLUTION, STRICT

Notebook = Any
OPEN_SOLUTION = "# Solution"
INSTALL = """\
# Installs the book's code if it is missing, as it is in Colab.
from importlib.util import find_spec

source = "{source}"
if not find_spec("esnlab"):
    if not source:
        raise SystemExit(
            "This chapter needs esnlab. Set `source` above to the book's repository, "
            "as git+https://github.com/OWNER/NAME or a folder, and run this cell again."
        )
    %pip install --quiet "$source"
%load_ext esnbook.reader"""


@dataclass(frozen=True)
class Repository:
    url: str
    branch: str
    commit: str


def repository(folder: Path) -> Repository | None:
    """The book's place on GitHub, from a setting or else the git remote."""

    def git(*arguments: str) -> str:
        try:
            done = subprocess.run(["git", "-C", folder, *arguments], capture_output=True, text=True)
        except OSError:
            return ""
        return done.stdout.strip() if done.returncode == 0 else ""

    setting = os.environ.get("ESNLAB_REPOSITORY", "").strip()
    host = r"(?:(?:https?|ssh)://)?(?:[^@/]+@)?github\.com[:/]"
    pattern = rf"(?:{host}){'?' if setting else ''}([\w-]+/[\w.-]+?)(?:\.git)?/?"
    match = re.fullmatch(pattern, setting or git("remote", "get-url", "origin"))
    if setting and not match:
        raise ValueError(
            f"ESNLAB_REPOSITORY must be OWNER/NAME or a GitHub address, not {setting!r}"
        )
    if not match:
        return None
    branch = os.environ.get("ESNLAB_BRANCH") or git("branch", "--show-current") or "main"
    return Repository(f"https://github.com/{match[1]}", branch, git("rev-parse", "HEAD") or branch)


def tagged(notebook: Notebook, tag: str) -> list[Any]:
    return [cell for cell in notebook.cells if tag in cell.metadata.get("tags", [])]


def set_install_cell(notebook: Notebook, source: str) -> None:
    """Begin with the cell that installs ``source``, an address for pip, if esnlab is missing."""
    if not tagged(notebook, "install"):
        metadata = {"tags": ["install", "remove-cell"]}
        notebook.cells.insert(0, v4.new_code_cell(id="install", metadata=metadata))
    cell = tagged(notebook, "install")[0]
    cell.source = INSTALL.format(source=source)


def _solutions(notebook: Notebook) -> list[Any]:
    return [cell for cell in tagged(notebook, "hide-cell") if cell.source.startswith(OPEN_SOLUTION)]


def open_solutions(notebook: Notebook) -> None:
    """Let the solutions run like any other cell."""
    for cell in _solutions(notebook):
        cell.source = cell.source.replace(CLOSED_SOLUTION, OPEN_SOLUTION)
        cell.metadata["mystnb"] = {
            "code_prompt_show": "Show the solution",
            "code_prompt_hide": "Hide the solution",
        }


def close_solutions(notebook: Notebook) -> None:
    """Fold the solutions, and give them the first line that makes Run All pass them by."""
    for cell in _solutions(notebook):
        cell.source = CLOSED_SOLUTION + "\n" + cell.source.partition("\n")[2]
        cell.outputs = []
        cell.metadata.pop("mystnb", None)
        cell.metadata["jupyter"] = {"source_hidden": True}
        cell.metadata["cellView"] = "form"  # The same, for Colab.


def run(notebook: Notebook, folder: Path, strict: bool = True) -> None:
    """Run all cells, solutions too. If ``strict``, a sentence that does not hold is an error."""
    open_solutions(notebook)
    # Chapters run side by side, so each keeps to one thread.
    settings = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", STRICT: "1" if strict else ""}
    client = NotebookClient(notebook, timeout=900, record_timing=False)
    client.execute(cwd=str(folder), env=os.environ | settings)
