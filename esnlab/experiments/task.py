"""What models learn from, and what they are tested on."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from esnlab.base.arrays import Array
from esnlab.base.corpus import Corpus, Sentences
from esnlab.base.registry import find
from esnlab.checks import InputError, as_list, check_choice, check_count, some
from esnlab.experiments.testset import TestSet
from esnlab.files.reading import Titles, reading
from esnlab.files.text import FilePath, each_source
from esnlab.grammar.languages import Language
from esnlab.grammar.pcfg import Grammar
from esnlab.grammar.recognise import as_grammar
from esnlab.grammar.sentences import read_training
from esnlab.scoring.metrics import Metric

SENTENCES = 5_000
Source = FilePath | Sentences


class Defaults(NamedTuple):
    """What a task is run with, unless the user says."""

    models: tuple[str, ...]
    baseline: str
    metric: str


WITH_A_GRAMMAR = Defaults(("esn", "esn+"), "markov", "cosine")
WITH_A_TEXT = Defaults(("esn-lm",), "kn", "surprisal")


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
    # The SHA-256 of each file that was read.
    inputs: dict[str, str] = field(default_factory=dict, kw_only=True, repr=False)
    # For each test of a text, the sentences that training lacks as they were written.
    new_sentences: dict[str, Array] = field(default_factory=dict, kw_only=True, repr=False)
    # The ids of the words that count as known, if those are not just the sample's.
    known: Array | None = field(default=None, kw_only=True, repr=False)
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
        column: Titles = None,
        by: Titles = None,
        sheet: str | None = None,
    ) -> "Task":
        """Make a task from the arguments of :func:`compare`, which mean the same here."""
        if sentences is not None:
            check_count("sentences", sentences)
        check_choice("drop_seen", str(drop_seen), ["False", "True"])
        with reading(column, by, sheet) as files:
            if language is not None:
                truth, train, test = _from_language(language, truth, train, test)
            task = cls._read(truth, train, test, sentences, min_count)
        return replace(task, drop_seen=drop_seen, inputs=files.inputs)

    @classmethod
    def _read(
        cls, truth: Any, train: Any, test: Any, sentences: int | None, min_count: int | None
    ) -> "Task":
        if train is None or test is None:
            raise InputError("give a `language`, or else both `train` and `test`")
        if not isinstance(test, Mapping):
            test = {Path(test).stem if isinstance(test, str | PathLike) else "test": test}
        if not test:
            raise InputError("there are no tests")
        train, test = _opened(train), {name: _opened(source) for name, source in test.items()}
        if truth is not None and min_count is not None:
            raise InputError("`min_count` is for a text, since a true grammar has its own words")
        truth = None if truth is None else Grammar.of(truth)
        words = truth.vocabulary if truth else ()
        grammar = as_grammar(train, words)
        for name, source in test.items():
            if as_grammar(source, words):
                raise InputError(f"the test {name!r} is a grammar; a test holds sentences")
        if truth is None:
            if grammar:
                raise InputError("to train on a grammar, give the true grammar too, as `truth`")
            corpus = _all_there(find("read_text")(train, sentences), sentences)
            return find("text_task")(corpus, test, min_count)
        if grammar and (extra := sorted(set(grammar.vocabulary) - set(truth.vocabulary))):
            raise InputError(f"the true grammar lacks these training words: {some(extra)}")
        tests = {name: TestSet.read(name, source, truth, grammar) for name, source in test.items()}
        training = grammar or _all_there(read_training(train, truth, sentences), sentences)
        return cls(training, tests, truth, sentences or SENTENCES)

    @property
    def is_text(self) -> bool:
        return self.truth is None

    @property
    def defaults(self) -> Defaults:
        return WITH_A_TEXT if self.is_text else WITH_A_GRAMMAR

    @property
    def mean_over(self) -> str:
        return "known words" if self.is_text else "words"

    @property
    def vocabulary(self) -> tuple[str, ...]:
        return (self.truth or self.training).vocabulary

    @property
    def training_size(self) -> int:
        """The number of sentences that a model is trained on."""
        return self.sentences if isinstance(self.training, Grammar) else len(self.training)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_latest": None}

    def resized(self, sentences: int) -> "Task":
        """With so many training sentences. The same words are scored at every size."""
        check_count("sentences", sentences)
        if isinstance(self.training, Grammar):
            known = np.flatnonzero(np.isin(self.vocabulary, self.training.vocabulary))
            return replace(self, sentences=sentences, known=known)
        if sentences > len(self.training):
            raise InputError(f"there are only {len(self.training):,} training sentences")
        known = np.unique(self.training.stream)
        return replace(self, training=self.training[:sentences], known=known)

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
            words, sentences = corpus.lacks(self.tests[test].corpus)
            known[test] = words, self.new_sentences.get(test, sentences)
        return known[test]

    def counted(self, test: str, seed: int, metric: Metric) -> Array:
        """Which forecasts of a test count. A score of the word that came needs a known word."""
        chosen = self.tests[test]
        counted = np.ones(len(chosen.item), dtype=bool)
        if "next" in as_list(metric.needs):
            known = self.sample(seed).stream if self.known is None else self.known
            counted = np.isin(chosen.corpus.stream, known)
        return counted & self.unseen(test, seed)[1][chosen.item] if self.drop_seen else counted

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


def _opened(source: Any) -> Any:
    sources = each_source(source)
    return sources if sources[1:] else sources[0]


def _all_there(corpus: Corpus, sentences: int | None) -> Corpus:
    if sentences and sentences > len(corpus):
        warnings.warn(f"there are only {len(corpus):,} training sentences", stacklevel=4)
    return corpus
