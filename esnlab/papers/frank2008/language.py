"""The language and the tests of 2008."""

from functools import cache
from pathlib import Path

from esnlab.experiments.task import Task
from esnlab.experiments.testset import TestSet
from esnlab.grammar.pcfg import Grammar

FOLDER = Path(__file__).parent
TESTS = ("generalization", "systematicity")
SENTENCES = 5_000
REPETITIONS = 5


@cache
def true_grammar() -> Grammar:
    """The language of 2008, in which any noun can take any role."""
    return Grammar.read(FOLDER / "true.pcfg")


@cache
def training_grammar() -> Grammar:
    """The same without male subjects and female objects."""
    return Grammar.read(FOLDER / "training.pcfg")


def tests() -> dict[str, TestSet]:
    """The "generalization" and the "systematicity" test, for :func:`evaluate`."""
    return {name: _test(name) for name in TESTS}


@cache
def _test(name: str) -> TestSet:
    return TestSet.read(name, FOLDER / f"{name}.txt", true_grammar(), training_grammar())


def task(*names: str, drop_seen: bool = False) -> Task:
    chosen = {name: _test(name) for name in names}
    return Task(training_grammar(), chosen, true_grammar(), SENTENCES, drop_seen)


def categories() -> list[str]:
    """Each word's part of speech; ``that`` and ``[end]`` stand alone."""
    grammar = true_grammar()
    known = {word: name for name in ("N", "V", "P") for word in grammar.category(name)}
    return [known.get(word, word) for word in grammar.vocabulary]
