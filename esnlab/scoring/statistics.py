"""Intervals and tests. They need only ``scipy.special``, which loads quickly."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from esnlab.base.arrays import Array

ROUNDING = 1e-9  # A difference that is smaller than this comes from rounding alone.


class Estimate(NamedTuple):
    """A figure with its interval. One repetition gives an endless interval."""

    value: float
    low: float
    high: float

    def within(self, least: float, most: float) -> "Estimate":
        """The same estimate, with its interval cut off where the figure cannot go."""
        # A user's metric may state a range that its scores leave, and then that is no true limit.
        if not least - ROUNDING <= self.value <= most + ROUNDING:
            return self
        low, high = np.clip([self.low, self.high], min(least, self.value), max(most, self.value))
        return Estimate(self.value, float(low), float(high))


class Evidence(NamedTuple):
    """What several runs say about one figure."""

    runs: Array
    value: float
    error: float  # The standard error of the value.
    spread: float  # The standard deviation of one experiment's figure.

    @classmethod
    def of(cls, experiments: ArrayLike) -> "Evidence":
        """From the figures of independent experiments."""
        runs = np.atleast_1d(np.asarray(experiments, dtype=float))
        with np.errstate(invalid="ignore"):
            known = len(runs) > 1 and np.isfinite(runs).all()
            spread = float((runs - runs[0]).std(ddof=1)) if known else np.inf
            return cls(runs, float(runs.mean()), spread / len(runs) ** 0.5, spread)

    @classmethod
    def jackknife(cls, value: float, without_each: ArrayLike) -> "Evidence":
        """From one experiment: its figure, and that figure without each repetition in turn."""
        others = cls.of(without_each)
        error = others.error * max(len(others.runs) - 1, 1)
        return cls(others.runs, value, error, error)

    def interval(self, level: float = 0.95, positive: bool = False) -> Estimate:
        """The t interval. ``positive`` takes it on a log scale, so that it stays above 0."""
        if np.isinf(self.error):
            return Estimate(self.value, 0 if positive else -np.inf, np.inf)
        half = self.error * float(special.stdtrit(len(self.runs) - 1, (1 + level) / 2))
        if positive and self.value > 0:
            factor = float(np.exp(half / self.value))
            return Estimate(self.value, self.value / factor, self.value * factor)
        return Estimate(self.value, self.value - half, self.value + half)

    def central(self, positive: bool = False, generous: bool = False) -> tuple[float, float]:
        """Where 95% of experiments fall, if they are normal, or log-normal with ``positive``.

        ``generous`` allows for a spread and a centre that were misjudged (Howe's tolerance limits,
        with 95% confidence).
        """
        if np.isinf(self.spread):
            return (-np.inf, np.inf) if generous else (self.value, self.value)
        reach = 1.96
        if generous:
            freedom = len(self.runs) - 1
            reach *= np.sqrt(freedom / special.chdtri(freedom, 0.95))
            reach *= np.sqrt(1 + (self.error / self.spread) ** 2) if self.spread else 1
        if positive and self.value > 0:
            variance = np.log1p((self.spread / self.value) ** 2)
            centre, half = np.log(self.value) - variance / 2, reach * np.sqrt(variance)
            return float(np.exp(centre - half)), float(np.exp(centre + half))
        return self.value - reach * self.spread, self.value + reach * self.spread


def mean(repetitions: ArrayLike) -> Estimate:
    """The mean and its 95% t interval."""
    return Evidence.of(repetitions).interval()


def crossed(repetitions: Array, items: Array, weights: Array) -> Estimate:
    """The mean of the repetitions, with a 95% interval for new repetitions and new items.

    ``items`` has each item's mean over the repetitions. Each source has a t interval of its own,
    and their squared half-widths add up. That of the items comes from leaving out each in turn.
    """
    value, _, high = mean(repetitions)
    with np.errstate(invalid="ignore", divide="ignore"):
        without_each = (items @ weights - items * weights) / (weights.sum() - weights)
    half = math.hypot(high - value, Evidence.jackknife(0, without_each).interval().high)
    return Estimate(value, value - half, value + half)


def wilson(share: float, cases: int) -> Estimate:
    """A share of independent cases, with Wilson's 95% interval."""
    if not cases:
        return Estimate(np.nan, np.nan, np.nan)
    prior = 1.96**2 / cases
    centre = (share + prior / 2) / (1 + prior)
    half = np.sqrt(prior * share * (1 - share) + prior**2 / 4) / (1 + prior)
    return Estimate(share, max(float(centre - half), 0), min(float(centre + half), 1))


def wilcoxon_z(differences: Array) -> float:
    """Wilcoxon's matched-pairs signed-rank statistic as a z; positive if the differences are."""
    differences = differences[differences != 0]
    _, size_class, ties = np.unique(np.abs(differences), return_inverse=True, return_counts=True)
    ranks = (np.cumsum(ties) - (ties - 1) / 2)[size_class]
    return float(ranks @ np.sign(differences) / np.sqrt(ranks @ ranks)) if len(ranks) else 0.0


def sign_test(positive: int, negative: int) -> float:
    """log10 of the one-sided p of so many positive values among these, by chance."""
    n, k = positive + negative, np.arange(positive, positive + negative + 1)
    ways = special.gammaln(n + 1) - special.gammaln(k + 1) - special.gammaln(n - k + 1)
    return float((special.logsumexp(ways) - n * np.log(2)) / np.log(10))
