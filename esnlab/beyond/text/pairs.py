"""Minimal pairs: does a model find the good sentence less surprising than the bad one?"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from esnlab.base.arrays import Array
from esnlab.base.corpus import UNKNOWN, Corpus
from esnlab.beyond.text.surprisals import surprisals
from esnlab.checks import InputError, check_limit, some, warn
from esnlab.experiments.evaluation import check_work, scores
from esnlab.experiments.runner import Outcome
from esnlab.experiments.task import Task
from esnlab.experiments.testset import TestSet
from esnlab.experiments.user_models import is_scorer
from esnlab.files.columns import find_column
from esnlab.files.records import by_kind, name_of
from esnlab.files.tables import Table, column_name
from esnlab.files.text import each_source
from esnlab.files.words import VocabularySpeller, normalise
from esnlab.scoring.metrics import SURPRISAL
from esnlab.scoring.statistics import wilson

TIE = 1e-9  # Totals that are closer than this many bits differ by rounding alone.
COLUMNS = ("sentence_good", "sentence_bad")


class Pair(NamedTuple):
    file: str
    line: int
    sides: list[str]  # The good sentence and the bad one, as they were written.
    columns: Mapping[str, str]


def read_pairs(sources: Any) -> list[Pair]:
    named = ((source, name_of(source, "pairs")) for source in each_source(sources))
    return [
        pair for s, name in named for pair in pairs_of(by_kind(s, name, COLUMNS), name, COLUMNS)
    ]


def pairs_of(table: Any, name: str, titles: Sequence[str]) -> list[Pair]:
    if not isinstance(table, Table):
        raise InputError(f"{name}: pairs need a header with the columns {' and '.join(titles)}")
    chosen, width, pairs = [find_column(table, title) for title in titles], len(table.header), []
    check_limit("test sentences", 2 * len(table.rows), name)
    for number, cells in table.rows:
        sides, where = [(cells + [""] * width)[n] for n in chosen], f"{name}, line {number}"
        if any(cells[width:]):
            raise InputError(f"{where}: more than {width} cells; is a quote missing?")
        if any(sides) and not all(sides):
            raise InputError(f"{where}: {titles[sides.index('')]} is empty")
        check_limit("words in a sentence", max(len(side.split()) for side in sides), where)
        pairs += [Pair(name, number, sides, table.named(cells))] if all(sides) else []
    if not pairs:
        raise InputError(f"{name}: there are no pairs")
    return pairs


def both_sides(pairs: Sequence[Pair]) -> list[list[str]]:
    """The tokens of the good sentences, and then those of the bad ones."""
    return [pair.sides[side].split() for side in (0, 1) for pair in pairs]


def warn_of_alike(pairs: Sequence[Pair], words: Sequence[Sequence[str]]) -> None:
    read = zip(pairs, words, words[len(pairs) :])
    if alike := [pair for pair, good, bad in read if good == bad and len(set(pair.sides)) > 1]:
        where = f"{alike[0].file}, line {alike[0].line}"
        warn(
            where, f"the sides differ in marks or capitals only, so they tie ({len(alike)} in all)"
        )


def paradigms(pairs: Sequence[Pair], by: str | None = None) -> pd.Series:
    """The group of each pair: its column ``by``, or else a paradigm's column, or else its file."""
    table = pd.DataFrame([{"file": pair.file, **pair.columns} for pair in pairs]).fillna("")
    titles = {column_name(title): title for title in table}
    wanted = ["uid", "paradigm", "file"] if by is None else [column_name(by)]
    if not (found := [titles[name] for name in wanted if name in titles]):
        raise InputError(f"the pairs have no column {by}; they have {some(list(table))}")
    return table[found[0]]


def credit(good: Any, bad: Any) -> Array:
    """1 if the good sentence's total surprisal is lower, and .5 for a tie or no answer."""
    tied = np.isclose(good, bad, rtol=0, atol=TIE, equal_nan=True)
    return np.where(tied, 0.5, good < bad)


def accuracy_by(groups: pd.Series, right: Any, unknown: Any, ties: Any = None) -> pd.DataFrame:
    """Every pair counts. The 95% interval is over pairs."""
    ties = right == 0.5 if ties is None else ties
    table = pd.DataFrame({"right": right, "ties": ties, "unknown": unknown})
    rows = [
        (group, *wilson(own["right"].mean(), len(own)), len(own), *own[["ties", "unknown"]].sum())
        for group, own in table.groupby(groups, sort=False)
    ]
    columns = ["accuracy", "low", "high", "pairs", "ties", "unknown"]
    return pd.DataFrame(rows, columns=["own_" * (groups.name in columns) + groups.name, *columns])


@dataclass
class Pairs:
    """The pairs of a comparison. ``sentences`` has both sides of those that can be ``scored``."""

    written: list[Pair]
    sentences: TestSet
    scored: Array
    known: Array

    @classmethod
    def read(cls, source: Any, vocabulary: tuple[str, ...], models: Mapping[str, Any]) -> "Pairs":
        pairs, speller, rows = read_pairs(source), VocabularySpeller(vocabulary), []
        for side, pair in ((side, pair) for side in (0, 1) for pair in pairs):
            try:
                rows.append(speller.words(normalise(pair.sides[side])))
            except InputError as error:
                raise InputError(f"{pair.file}, line {pair.line}: {error}") from None
        warn_of_alike(pairs, rows)
        known = np.reshape([speller.known.issuperset(row) for row in rows], (2, -1)).min(axis=0)
        scored = known | (UNKNOWN in vocabulary)
        if not scored.any():
            raise InputError("every pair has a word that the true grammar lacks")
        corpus = Corpus.from_words(compress(rows, np.tile(scored, 2)), vocabulary)
        test = TestSet("pairs", corpus, ["all"] * len(corpus))
        check_work(Task(corpus, {test.name: test}), _judges(models), [SURPRISAL], seed=0)
        return cls(pairs, test, scored, known)

    def totals(self, task: Task, trained: dict[str, Any], seed: int) -> dict[str, Array]:
        """By model, each pair's two total surprisals."""
        found = {}
        for label, model in _judges(trained).items():
            if is_scorer(model):
                found[label] = surprisals(model, both_sides(self.written)).totals.reshape(2, -1)
                continue
            bits = scores(model, self.sentences, [SURPRISAL])[SURPRISAL.name]
            if np.isnan(bits).any():
                raise InputError(f'for pairs, {label} needs a method next_words that takes ""')
            found[label] = np.full((2, len(self.scored)), np.nan)
            found[label][:, self.scored] = np.bincount(self.sentences.item, bits).reshape(2, -1)
        return found

    def tables(self, outcomes: Iterable[tuple[int, Outcome]]) -> dict[str, pd.DataFrame]:
        """Repetitions are averaged within a pair."""
        items, groups = np.arange(len(self.known)), paradigms(self.written)
        rows = [
            pd.DataFrame({"model": label, "item": items, "repetition": n, "good": good, "bad": bad})
            for n, outcome in outcomes
            for label, (good, bad) in outcome.facts.items()
        ]
        if not rows:
            return {}
        pairs, every, plain = pd.concat(rows, ignore_index=True), {}, []
        for model, own in pairs.groupby("model", sort=False):
            right = pd.Series(credit(own["good"], own["bad"]), own["item"])
            ties = (right == 0.5).groupby("item").all()
            every[model] = accuracy_by(groups, right.groupby("item").mean(), ~self.known, ties)
            clear = right[(right != 0.5) & self.known[right.index]].groupby("item").mean()
            counts = len(clear), self.known.sum() - len(clear), (~self.known).sum()
            plain.append((model, *wilson(clear.mean(), len(clear)), *counts))
        columns = ["model", "accuracy", "low", "high", "pairs", "ties", "unknown"]
        return {
            "pairs": pairs,
            "paradigms": pd.concat(every, names=["model"]).reset_index("model"),
            "accuracy": pd.DataFrame(plain, columns=columns),  # Without ties and unknown words.
        }


def _judges(models: Mapping[str, Any]) -> dict[str, Any]:
    """A baseline that scores itself, knowing the answers, has no surprisal of its own."""
    return {label: model for label, model in models.items() if not hasattr(model, "scores_on")}
