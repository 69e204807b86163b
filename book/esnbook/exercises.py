"""A closed solution checks the student's answer, without showing its own."""

import re
from typing import Any

from IPython.utils.capture import capture_output

from esnlab import Grammar

CLOSED = "# @title Check my answer. Delete this line to run the solution."
TO_SEE = "For the solution, unfold this cell, delete its first line, and run it."
RIGHT, WRONG = "✓ That is right.", "✗ That is not it yet."


def closed_solutions_only_check(lines: list[str]) -> list[str]:
    """For IPython, which passes each cell through this before it runs it."""
    if not lines or lines[0].strip() != CLOSED:
        return lines
    call = f"check({''.join(lines[1:])!r}, globals())"
    return [f"print(__import__('importlib').import_module({__name__!r}).{call})\n"]


def check(solution: str, names: dict[str, Any]) -> str:
    """Run a solution in silence, and compare the ``answer_N`` that it sets with the student's."""
    found = re.search(r"(?m)^\s*(answer_\d) = ", solution)
    if not found:
        return f"This answer is in words, so compare it yourself. {TO_SEE}"
    if names.get(found[1], ...) is ...:
        return f"Set {found[1]} above, and run that cell and this one. {TO_SEE}"
    own = dict(names)
    with capture_output():
        exec(solution, own)
    try:
        return RIGHT if _same(names[found[1]], own[found[1]]) else WRONG
    except (TypeError, ValueError, AttributeError):
        return f"✗ {found[1]} is not the kind of value that its comment asks for."


def _same(given: Any, right: Any) -> bool:
    """A solution rounds a number to the digits that count, which are at least two decimals."""
    if isinstance(right, Grammar):
        pairs = [(given, right), (right, given)]
        return all(a.allows(list(b.sample(200, seed=0))).all() for a, b in pairs)
    if isinstance(right, str):
        return bool(given.strip().casefold() == right.casefold())
    if isinstance(right, set):
        return {word.casefold() for word in given} == {word.casefold() for word in right}
    if isinstance(right, tuple):
        return len(given) == len(right) and all(map(_same, given, right))
    if isinstance(right, dict):
        return bool(dict(given) == right)
    digits = max(2, len(str(right).partition(".")[2])) if isinstance(right, float) else 0
    return bool(abs(float(given) - right) <= 0.501 * 10**-digits)
