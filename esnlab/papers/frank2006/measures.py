"""For each claim of 2006, its figure in one experiment: ten networks that read the same text."""

from functools import cache

import numpy as np
import pandas as pd

from esnlab.base.arrays import Array
from esnlab.experiments.claims import read_published
from esnlab.experiments.replication import Measure
from esnlab.experiments.results import Result
from esnlab.files.words import END
from esnlab.grammar.memoriser import Memoriser
from esnlab.papers.frank2006 import language
from esnlab.scoring.statistics import sign_test

PUBLISHED = read_published(language.FOLDER / "claims.toml")
HARD = PUBLISHED["hard-points"]["threshold"]
ERRORS = ["wrong number", "verb", "noun", "that", END]
POINT = ["type", "position"]


def _among(*categories: str) -> Array:
    grammar = language.true_grammar()
    return np.isin(grammar.vocabulary, [w for name in categories for w in grammar.category(name)])


def masses(predicted: Array) -> pd.DataFrame:
    """At each point, the mean probability of grammatical words and of each kind of error.

    A verb is of the "wrong number" where another verb may follow, and a "verb" error elsewhere.
    """
    test, words = language.systematicity(), np.array(language.true_grammar().vocabulary)
    wrong, verbs = predicted * (test.truth == 0), _among("V_sg", "V_pl")
    verb_is_due = test.truth @ verbs > 0
    errors = [wrong @ verbs * verb_is_due, wrong @ verbs * ~verb_is_due]
    errors += [wrong @ kind for kind in (_among("N_sg", "N_pl"), words == "that", words == END)]
    parts = {"grammatical": (predicted - wrong).sum(axis=1), **dict(zip(ERRORS, errors))}
    means = {kind: test.means(mass[test.node]) for kind, mass in parts.items()}
    return test.points.assign(**means).query("position > 0")


@cache
def _verb_after_both_numbers() -> pd.Series:
    """The points where a verb may come next, after nouns of both numbers."""
    test = language.systematicity()
    last_word = test.corpus.tree.word[test.node]
    read = pd.DataFrame({name: _among(name)[last_word] for name in ("N_sg", "N_pl")})
    both = read.groupby(test.item).cummax().all(axis=1).to_numpy()
    verb_is_due = (test.truth @ _among("V_sg", "V_pl") > 0)[test.node]
    points = pd.MultiIndex.from_frame(test.points[POINT])
    return pd.Series(test.means((both & verb_is_due) * 1.0) > 0, points)


@cache
def _ends_after_a_male_noun() -> float:
    return Memoriser(language.training_grammar()).next_words("boys")[END]


def means(result: Result) -> pd.Series:
    """The mean over the networks, at each point."""
    return result.by_point("esn-mlp", "systematicity").mean()


def hard_points(result: Result) -> pd.MultiIndex:
    return means(result).index[means(result) < HARD]


def share_trained(result: Result) -> float:
    return result.details["networks"]["stopped"].mean()


def first_word(result: Result) -> float:
    return means(result).xs(1, level="position").mean()


def largest_sign_test(result: Result) -> float:
    signs = result.details["signs"].groupby(POINT)[["positive", "negative"]].sum()
    return max(sign_test(*signs.loc[point]) for point in means(result).groupby("type").idxmin())


def negative_percentage(result: Result) -> float:
    return result.details["networks"]["negative"].mean()


def hard_points_that_are_no_verbs(result: Result) -> float:
    return (~_verb_after_both_numbers()[hard_points(result)]).sum()


def hard_points_with_another_error(result: Result) -> float:
    errors = result.details["masses"].groupby(POINT)[ERRORS].mean().loc[hard_points(result)]
    return (errors["wrong number"] < errors.max(axis=1)).sum()


MEASURES: dict[str, Measure] = {
    "sentence-length": lambda _: language.training_grammar().check()["mean_length"],
    "test-sentences": lambda _: len(language.systematicity().corpus),
    "male-noun-ends": lambda _: _ends_after_a_male_noun(),
    "trained": share_trained,
    "first-word": first_word,
    "all-positive": lambda result: means(result).min(),
    "sign-tests": largest_sign_test,
    "negative-scores": negative_percentage,
    "hard-points": lambda result: len(hard_points(result)),
    "hard-points-are-verbs": hard_points_that_are_no_verbs,
    "number-explains-them": hard_points_with_another_error,
}
