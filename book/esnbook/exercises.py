"""A closed solution checks the student's answer, without showing its own."""

import re
from textwrap import shorten
from typing import Any

import numpy as np
from IPython.utils.capture import capture_output

from esnlab import Grammar

# Before Run All, the cell stops at this line. IPython shows a UsageError without a traceback,
# so the solution stays unseen.
GUARD = 'raise __import__("IPython").core.error.UsageError("Please choose Run All first.")'
CLOSED = f"# @title Shift+Enter checks your answer. A click unfolds the solution.\n{GUARD}"
TO_SEE = "To run the solution, unfold this cell and delete the line that begins with raise."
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
    # A solution states the probabilities of its rules only if the exercise asks for them.
    has_probabilities = bool(re.search(r"->.*\[0\.\d+\]", solution))
    try:
        judgement = RIGHT if _same(names[name], own[name], has_probabilities) else WRONG
    except (TypeError, ValueError, AttributeError):
        judgement = "✗ That is not the kind of value that the comment asks for"
    return f"{judgement}: {name} = {shorten(str(names[name]), 70)}"


def _same_language(given: Grammar, right: Grammar, has_probabilities: bool) -> bool:
    """Whether two grammars agree on a sample of the sentences of each."""
    sentences = [*given.sample(200, seed=0), *right.sample(200, seed=0)]
    if not (given.allows(sentences).all() and right.allows(sentences).all()):
        return False
    if not has_probabilities:
        return True
    return bool(np.allclose(given.surprisal(sentences), right.surprisal(sentences), atol=0.01))


def _same(given: Any, right: Any, has_probabilities: bool) -> bool:
    """A solution rounds a number to the digits that count, which are at least two decimals."""
    if isinstance(right, Grammar):
        return _same_language(given, right, has_probabilities)
    if isinstance(right, str):
        return bool(given.strip().casefold().rstrip("s") == right.casefold().rstrip("s"))
    if isinstance(right, set):
        return {word.casefold() for word in given} == {word.casefold() for word in right}
    if isinstance(right, tuple):
        parts_agree = [_same(ours, theirs, has_probabilities) for ours, theirs in zip(given, right)]
        return len(given) == len(right) and all(parts_agree)
    if isinstance(right, dict):
        return bool(dict(given) == right)
    digits = max(2, len(str(right).partition(".")[2])) if isinstance(right, float) else 0
    return bool(abs(float(given) - right) <= 0.501 * 10**-digits)
