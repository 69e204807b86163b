"""Minimal pairs: does a model find the good sentence less surprising than the bad one?"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from esnlab.base.arrays import Array
from esnlab.base.corpus import UNKNOWN, Corpus
from esnlab.checks import InputError, check_limit, warn
from esnlab.experiments.evaluation import check_work, scores
from esnlab.experiments.runner import Outcome
from esnlab.experiments.task import Task
from esnlab.experiments.testset import TestSet
from esnlab.files.columns import find_column
from esnlab.files.records import name_of, read_table
from esnlab.files.text import opened
from esnlab.files.words import Speller, VocabularySpeller, normalise
from esnlab.scoring.metrics import SURPRISAL
from esnlab.scoring.statistics import wilson

TIE = 1e-9  # Totals that are closer than this many bits differ by rounding alone.
COLUMNS = ("sentence_good", "sentence_bad")


def read_pairs(source: Any, speller: Speller) -> tuple[list[list[str]], list[list[str]]]:
    """The words of the good and of the bad sentences."""
    source = opened(source)
    table = read_table(source, name_of(source, "pairs"), COLUMNS)
    sides, width = [find_column(table, title) for title in COLUMNS], len(table.header)
    check_limit("test sentences", 2 * len(table.rows), table.name)
    good, bad, alike = [], [], []
    for number, cells in table.rows:
        texts = [normalise((cells + [""] * width)[side]) for side in sides]
        try:
            if any(cells[width:]):
                raise InputError(f"more than {width} cells; is a quote missing?")
            pair = [speller.words(text) for text in texts]
            if any(pair) and not all(pair):
                raise InputError(f"{COLUMNS[pair.index([])]} is empty")
        except InputError as error:
            raise InputError(f"{table.name}, line {number}: {error}") from None
        if all(pair):
            good.append(pair[0])
            bad.append(pair[1])
            alike += [number] if pair[0] == pair[1] and texts[0] != texts[1] else []
    if not good:
        raise InputError(f"{table.name}: there are no pairs")
    if alike:
        where = f"{table.name}, line {alike[0]}"
        warn(where, f"the sides differ in marks or capitals only, so they tie ({len(alike)} pairs)")
    return good, bad


@dataclass
class Pairs:
    """``sentences`` has the good ones and then the bad ones, of the pairs that can be scored."""

    sentences: TestSet
    scored: Array
    known: Array

    @classmethod
    def read(cls, source: Any, vocabulary: tuple[str, ...], models: Mapping[str, Any]) -> "Pairs":
        good, bad = read_pairs(source, VocabularySpeller(vocabulary))
        words = set(vocabulary)
        known = np.array([words.issuperset([*a, *b]) for a, b in zip(good, bad)], dtype=bool)
        scored = known | (UNKNOWN in words)
        if not scored.any():
            raise InputError("every pair has a word that the true grammar lacks")
        chosen = [sentence for side in (good, bad) for sentence, ok in zip(side, scored) if ok]
        corpus = Corpus.of(Corpus.from_words(chosen), vocabulary)
        test = TestSet("pairs", corpus, ["all"] * len(corpus))
        judges = {label: model for label, model in models.items() if _can_judge(model)}
        check_work(Task(corpus, {test.name: test}), judges, [SURPRISAL], seed=0)
        return cls(test, scored, known)

    def totals(self, task: Task, trained: dict[str, Any], seed: int) -> dict[str, Array]:
        """By model, each pair's two total surprisals."""
        found = {}
        for label, model in trained.items():
            if _can_judge(model):
                bits = scores(model, self.sentences, [SURPRISAL])[SURPRISAL.name]
                if np.isnan(bits).any():
                    raise InputError(f'for pairs, {label} needs a method next_words that takes ""')
                found[label] = np.full((2, len(self.scored)), np.nan)
                found[label][:, self.scored] = np.bincount(self.sentences.item, bits).reshape(2, -1)
        return found

    def tables(self, outcomes: Iterable[tuple[int, Outcome]]) -> dict[str, pd.DataFrame]:
        items = np.arange(len(self.known))
        rows = [
            pd.DataFrame({"model": label, "item": items, "repetition": n, "good": good, "bad": bad})
            for n, outcome in outcomes
            for label, (good, bad) in outcome.facts.items()
        ]
        if not rows:
            return {}
        pairs = pd.concat(rows, ignore_index=True)
        return {"pairs": pairs, "accuracy": accuracy(pairs, self.known)}


def _can_judge(model: Any) -> bool:
    """A baseline that scores itself, knowing the answers, has no surprisal of its own."""
    return not hasattr(model, "scores_on")


def accuracy(pairs: pd.DataFrame, known: Array) -> pd.DataFrame:
    """Each model's share of right choices, over the pairs with known words that are no ties.

    Repetitions are averaged within a pair, and the 95% interval is over pairs.
    """
    rows = []
    for model, own in pairs[known[pairs["item"]]].groupby("model", sort=False):
        tied = np.isclose(own["good"], own["bad"], rtol=0, atol=TIE)
        right = (own["good"] < own["bad"])[~tied].groupby(own["item"]).mean()
        rows.append(
            (model, *wilson(right.mean(), len(right)), len(right), known.sum() - len(right))
        )
    if not rows:
        rows = [(model, *wilson(np.nan, 0), 0, 0) for model in pairs["model"].unique()]
    table = pd.DataFrame(rows, columns=["model", "accuracy", "low", "high", "pairs", "ties"])
    return table.assign(unknown=(~known).sum())
