"""What models learn from, and what they are tested on."""

import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any

from esnlab.base.arrays import Array
from esnlab.base.corpus import Corpus, Sentences
from esnlab.checks import InputError, check_count, some
from esnlab.experiments.testset import TestSet
from esnlab.files.text import FilePath, read_start
from esnlab.files.words import END, UNKNOWN, split_clitic
from esnlab.grammar.languages import Language
from esnlab.grammar.notation import looks_like_rules
from esnlab.grammar.pcfg import Grammar
from esnlab.grammar.sentences import read_tests, read_training

SENTENCES = 5_000
GRAMMAR_SUFFIXES = (".pcfg", ".cfg", ".fcfg", ".gr")
Source = FilePath | Sentences


@dataclass
class Task:
    """Training sentences for any seed, named ``tests``, and a true grammar if there is one.

    A ``training`` grammar gives a new sample of that many ``sentences`` for each seed, and a
    corpus is the same for all. ``drop_seen`` leaves out test sentences met in training.
    """

    training: Grammar | Corpus
    tests: dict[str, TestSet]
    truth: Grammar | None = None
    sentences: int = SENTENCES
    drop_seen: bool = False
    # The latest sample, with what has been worked out about it: trials on one sample come in runs.
    _latest: tuple[int, Corpus, dict[str, Any]] | None = field(default=None, init=False, repr=False)

    @classmethod
    def read(
        cls,
        truth: Grammar | FilePath | None = None,
        train: Grammar | Source | None = None,
        test: Source | Mapping[str, Source] | None = None,
        *,
        language: Any = None,
        sentences: int | None = None,
        drop_seen: bool = False,
        min_count: int | None = None,
    ) -> "Task":
        """Make a task from the arguments of :func:`compare`, which mean the same here."""
        if sentences is not None:
            check_count("sentences", sentences)
        if language is not None:
            truth, train, test = _from_language(language, truth, train, test)
        if train is None or test is None:
            raise InputError("give a language, or else something to train on and a test")
        if not isinstance(test, Mapping):
            test = {Path(test).stem if isinstance(test, str | PathLike) else "test": test}
        if not test:
            raise InputError("there are no tests")
        if truth is None:
            if _is_grammar(train):
                raise InputError("to train on a grammar, give the true grammar too")
            if grammars := [name for name, source in test.items() if _is_grammar(source)]:
                raise InputError(f"the test {grammars[0]!r} is a grammar; a test holds sentences")
            min_count = 1 if min_count is None else min_count
            check_count("min-count", min_count)
            text = _text_task(_corpus(train, None, sentences), test, min_count)
            return replace(text, drop_seen=drop_seen)
        if min_count is not None:
            raise InputError("min-count is for a text; a true grammar has its own vocabulary")
        truth = Grammar.of(truth)
        grammar = _as_grammar(train, truth.vocabulary)
        if grammar and (extra := sorted(set(grammar.vocabulary) - set(truth.vocabulary))):
            raise InputError(f"the true grammar lacks these training words: {some(extra)}")
        tests = {name: TestSet.read(name, source, truth, grammar) for name, source in test.items()}
        training = grammar or _corpus(train, truth, sentences)
        return cls(training, tests, truth, sentences or SENTENCES, drop_seen)

    @property
    def vocabulary(self) -> tuple[str, ...]:
        return (self.truth or self.training).vocabulary

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_latest": None}

    def sample(self, seed: int) -> Corpus:
        """The training sentences for a seed."""
        return self._sample(seed)[0]

    def _sample(self, seed: int) -> tuple[Corpus, dict[str, Any]]:
        latest = self._latest
        if isinstance(self.training, Corpus):
            latest = latest or (seed, self.training, {})
        elif latest is None or latest[0] != seed:
            sample = self.training.sample(self.sentences, seed)
            latest = seed, Corpus.of(sample, self.vocabulary), {}
        self._latest = latest
        return latest[1], latest[2]

    def unseen(self, test: str, seed: int) -> tuple[Array, Array]:
        """Which test words end a prefix that the sample lacks, and which sentences it lacks."""
        corpus, known = self._sample(seed)
        if test not in known:
            known[test] = corpus.lacks(self.tests[test].corpus)
        return known[test]

    def counted(self, test: str, seed: int) -> Array | None:
        """Which forecasts of a test count; None if all do."""
        return self.unseen(test, seed)[1][self.tests[test].item] if self.drop_seen else None

    def novel_points(self, test: str, seed: int) -> Array:
        """The points at which some test sentence has left the training sentences behind."""
        chosen = self.tests[test]
        novel = chosen.position > 0
        novel[chosen.position > 0] = self.unseen(test, seed)[0]
        return chosen.means(novel * 1.0) > 0


def _from_language(language: Any, truth: Any, train: Any, test: Any) -> tuple[Any, Any, Any]:
    """A language's three parts. Training sentences or a test that are given beside it win."""
    if truth is not None:
        raise InputError("a language has its own true grammar; give one or the other")
    if not isinstance(language, Language):
        language = Language.read(language)
    train = language.training if train is None else train
    return language.truth, train, language.test if test is None else test


def _is_grammar(source: Any) -> bool:
    """For a text, which has no vocabulary to go by: a grammar's suffix, or a first rule."""
    if not isinstance(source, str | PathLike):
        return isinstance(source, Grammar)
    first_rule = re.match(r"(\s*#.*\n)*\s*\S+\s*(->|→)", read_start(source))
    return Path(source).suffix in GRAMMAR_SUFFIXES or bool(first_rule)


def _as_grammar(train: Any, words: tuple[str, ...]) -> Grammar | None:
    """The grammar that ``train`` is or names; None if it stands for sentences."""
    if isinstance(train, str | PathLike):
        is_grammar = looks_like_rules(read_start(train), words, source=str(train))
        return Grammar.read(train) if is_grammar else None
    return (
        Grammar.of(train) if isinstance(train, Grammar) or hasattr(train, "productions") else None
    )


def _corpus(train: Any, truth: Grammar | None, sentences: int | None) -> Corpus:
    corpus = read_training(train, truth, sentences)
    if sentences and sentences > len(corpus):
        warnings.warn(f"there are only {len(corpus):,} training sentences", stacklevel=4)
    return corpus


def _text_task(corpus: Corpus, sources: Mapping[str, Source], min_count: int) -> Task:
    """The words that are frequent enough in training are the vocabulary, for every model."""
    vocabulary, tests = corpus.frequent_words(min_count), {}
    if min_count > 1 and len(vocabulary) == len([END, UNKNOWN]):
        raise InputError(f"no training word occurs {min_count:,} times; lower min-count")
    known = set(corpus.vocabulary)
    for name, source in sources.items():
        sentences, types, _ = read_tests(source, None)
        parts = {word: split_clitic(word, known) for word in sentences.vocabulary}
        if not isinstance(source, Corpus) and any(len(own) > 1 for own in parts.values()):
            sentences = Corpus.from_words(
                [part for word in words for part in parts[word]] for words in sentences
            )
        tests[name] = TestSet(name, sentences.with_vocabulary(vocabulary), types)
    return Task(corpus.with_vocabulary(vocabulary), tests)
