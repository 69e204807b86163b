"""Check the Markdown text of a chapter against the data.

A chapter's module has a function ``statements``. It writes each phrase that states a result, with
its numbers taken from the data, and says whether the data bear the phrase out. The module also
has a set ``GIVEN`` of the numbers that are no results, such as the papers' settings.
"""

import re
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

# A decimal or a percentage. Whole numbers are checked only as parts of their phrases.
NUMBER = re.compile(r"\d+\.\d+%?|\d+%")
UNCHECKED = "unchecked"  # The tag for a cell whose numbers are no results of the book.


@dataclass
class Findings:
    """``errors`` say where the text and the data disagree. ``reworded`` phrases were not found."""

    errors: list[str]
    reworded: list[str]


def plain_text(notebook: Any) -> str:
    """The Markdown cells as one line, without emphasis and without the addresses of links."""
    cells = [
        cell.source
        for cell in notebook.cells
        if cell.cell_type == "markdown" and UNCHECKED not in cell.metadata.get("tags", [])
    ]
    text = re.sub(r"\[([^][]+)\]\([^)]+\)", r"\1", " ".join(cells))
    return " ".join(text.replace("*", "").split())


def module_of(path: Path) -> Any:
    """The module that checks a chapter, or None if the chapter has no such checks."""
    title = re.sub(r"^(\d+|project)-", "", path.stem).replace("-", "_")
    name = f"esnbook.chapters.{title}"
    if not (title.isidentifier() and find_spec(name)):
        return None
    module = import_module(name)
    return module if hasattr(module, "statements") else None


def compare(text: str, statements: dict[str, Any], given: set[str]) -> Findings:
    """A translation keeps its numbers, so those are checked even where a phrase is reworded."""
    errors = [
        f"The data do not bear out “{phrase}”."
        for phrase, is_true in statements.items()
        if not is_true
    ]
    known = given | set(NUMBER.findall(" ".join(statements)))
    for number in sorted(set(NUMBER.findall(text)) - known):
        errors.append(
            f"The text has the number {number}, which is not among the chapter's results. "
            f"Correct it, or give its cell the tag “{UNCHECKED}”."
        )
    return Findings(errors, [phrase for phrase in statements if phrase not in text])


def check(path: Path, notebook: Any) -> Findings:
    module = module_of(path)
    if module is None:
        return Findings([], [])
    return compare(plain_text(notebook), module.statements(), module.GIVEN)
