"""A closed solution checks the student's answer, without showing its own."""

import re
from textwrap import shorten
from typing import Any

from IPython.utils.capture import capture_output

from esnlab import Grammar

# Before Run All, IPython stops at the second line and names it, so the solution stays unseen.
GUARD = "%check_after_run_all  # Delete this line to run the solution."
CLOSED = f"# @title Shift+Enter checks your answer. A click unfolds the solution.\n{GUARD}"
TO_SEE = "For the solution, unfold this cell, delete its line with the %, and run it."
RIGHT, WRONG = "✓ That is right", "✗ That is not it yet"


def closed_solutions_only_check(lines: list[str]) -> list[str]:
    """For IPython, which passes each cell through this before it runs it."""
    solution = [line for line in lines if line.strip() != GUARD]
    if solution == lines:
        return lines
    call = f"check({''.join(solution)!r}, globals())"
    return [f"print(__import__('importlib').import_module({__name__!r}).{call})\n"]


def check(solution: str, names: dict[str, Any]) -> str:
    """Run a solution in silence, and compare the ``answer_N`` that it sets with the student's."""
    found = re.search(r"(?m)^(answer_\d) = ", solution)
    if not found:
        return f"This answer is in words, so compare it yourself. {TO_SEE}"
    name, own = found[1], dict(names)
    if names.get(name, ...) is ...:
        return f"Set {name} above, and run that cell and this one. {TO_SEE}"
    try:
        with capture_output():
            exec(solution, own)
    except Exception:  # Its traceback would show the solution.
        return (
            "The check can't run. If a cell of yours reuses one of the chapter's names, give it "
            "another. Then choose Run All."
        )
    try:
        judgement = RIGHT if _same(names[name], own[name]) else WRONG
    except (TypeError, ValueError, AttributeError):
        judgement = "✗ That is not the kind of value that the comment asks for"
    return f"{judgement}: {name} = {shorten(str(names[name]), 70)}"


def _same(given: Any, right: Any) -> bool:
    """A solution rounds a number to the digits that count, which are at least two decimals."""
    if isinstance(right, Grammar):
        pairs = [(given, right), (right, given)]
        return all(a.allows(list(b.sample(200, seed=0))).all() for a, b in pairs)
    if isinstance(right, str):
        return bool(given.strip().casefold().rstrip("s") == right.casefold().rstrip("s"))
    if isinstance(right, set):
        return {word.casefold() for word in given} == {word.casefold() for word in right}
    if isinstance(right, tuple):
        return len(given) == len(right) and all(map(_same, given, right))
    if isinstance(right, dict):
        return bool(dict(given) == right)
    digits = max(2, len(str(right).partition(".")[2])) if isinstance(right, float) else 0
    return bool(abs(float(given) - right) <= 0.501 * 10**-digits)
