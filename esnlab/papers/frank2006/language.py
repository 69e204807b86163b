"""The language and the test of 2006."""

from functools import cache
from pathlib import Path

from esnlab.experiments.testset import TestSet
from esnlab.grammar.pcfg import Grammar

FOLDER = Path(__file__).parent


@cache
def true_grammar() -> Grammar:
    """The language of 2006, with number agreement, in which any noun can take any role."""
    return Grammar.read(FOLDER / "true.pcfg")


@cache
def training_grammar() -> Grammar:
    """The same without male subjects and female objects."""
    return Grammar.read(FOLDER / "training.pcfg")


def tests() -> dict[str, TestSet]:
    """The "systematicity" test, for :func:`evaluate`."""
    return {"systematicity": systematicity()}


@cache
def systematicity() -> TestSet:
    path = FOLDER / "systematicity.txt"
    return TestSet.read("systematicity", path, true_grammar(), training_grammar())
