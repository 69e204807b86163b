"""How good a forecast p is, given the true probabilities q or the word that came next."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from esnlab.base.arrays import Array
from esnlab.checks import InputError, as_list, check_choice

NEEDS = ("truth", "next", "withheld", "baseline")


@dataclass(frozen=True)
class Metric:
    """A score for each forecast: ``function(p, *needs)`` gives one number for each row of p.

    ``needs`` names the arguments after p: ``"truth"`` (rows of true probabilities), ``"next"``
    (the id of the word that came), ``"withheld"`` (rows that mark the words which only the true
    grammar allows) or ``"baseline"`` (the grammatical mass of 2006's non-generalizing network).
    NaN means that the score is not defined there. ``range`` is the lowest and the highest
    possible score. Intervals stay within it, and it is the axis of plots; None fits the axis.

    With a true grammar, means take in the forecasts from ``first_position`` on; 0 is that of the
    first word. ``in_bits`` marks a score of true probabilities, which tuning follows by surprisal.
    Any other score gets rows that are scaled to sum to 1. With ``at_gaps``, a type of sentence is
    scored only where the words that are new in it are withheld.

    >>> top = Metric("top", lambda p, q: q[np.arange(len(p)), p.argmax(axis=1)] > 0, range=(0, 1))
    """

    name: str
    function: Callable[..., Array]
    _: KW_ONLY
    needs: str | tuple[str, ...] = "truth"
    higher_is_better: bool = True
    range: tuple[float, float] | None = None
    first_position: int = 1
    in_bits: bool = False
    at_gaps: bool = False

    @property
    def sign(self) -> int:
        """Times this, a larger score is a better one."""
        return 1 if self.higher_is_better else -1

    @property
    def limits(self) -> tuple[float, float]:
        """The lowest and the highest score that is possible, as far as they are known."""
        if self.range:
            return self.range
        if self.function in (surprisal, kl):
            return 0, np.inf
        return -np.inf, 1 if self.function is predicting else np.inf

    @property
    def lead_limits(self) -> tuple[float, float]:
        """The limits of a difference between two scores."""
        least, most = self.limits
        return least - most, most - least

    @property
    def is_surprisal(self) -> bool:
        """Under any name. It needs only the probability of the word that came."""
        return self.function is surprisal

    @property
    def why_infinite(self) -> str:
        """The end of a warning."""
        return (
            ": it gives a probability of 0 to a word that can come next, as a linear readout does "
            "where its output is negative, and a Markov model for what it never counted"
        ) * self.in_bits


def cosine(predicted: Any, true: Any) -> Array:
    """``p · q / (|p| |q|)`` along the last axis (Frank and Čerňanský 2008). All zeros score 0.

    Two pandas objects are matched by their words, and by their rows if those have the same labels.

    >>> print(cosine([1, 0], [0.6, 0.8]))
    0.6
    """
    if isinstance(predicted, pd.Series | pd.DataFrame) and type(true) is type(predicted):
        predicted, true = _matched(predicted, true)
    p, q = np.asarray(predicted, dtype=float), np.asarray(true, dtype=float)
    if p.shape[-1:] != q.shape[-1:] or (p.size != q.size and q.shape[-1] not in (p.size, q.size)):
        raise InputError(f"can't compare predictions of shapes {p.shape} and {q.shape}")
    norms = np.sqrt(_dot(p, p) * _dot(q, q))
    if not np.isfinite(norms).all():
        raise InputError("a prediction holds a number that is not finite")
    return _dot(p, q) / np.where(norms > 0, norms, 1)


def _dot(a: Array, b: Array) -> Array:
    return np.einsum("...i,...i->...", a, b)


def _matched(predicted: Any, true: Any) -> tuple[Any, Any]:
    rows, other_rows = predicted.index, true.index
    if rows.is_unique and len(rows) == len(other_rows) and set(rows) == set(other_rows):
        true = true.reindex(rows)
    return predicted.align(true, axis=predicted.ndim - 1, fill_value=0)


def surprisal(p: Array, next_word: Array) -> Array:
    """``-log2 p(next word)``"""
    with np.errstate(divide="ignore"):
        return 0.0 - np.log2(p[np.arange(len(p)), next_word])


def kl(p: Array, q: Array) -> Array:
    """``Σ q log2(q / p)``: the surprisal to expect, beyond that of the true grammar."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(q > 0, q * np.log2(q / p), 0).sum(axis=-1)


def grammatical_mass(p: Array, q: Array) -> Array:
    """a(G): the probability given to the words that the grammar allows."""
    return (p * (q > 0)).sum(axis=-1)


def gpe(p: Array, q: Array) -> Array:
    """The grammatical prediction error of Christiansen and Chater (1999). All zeros score 1."""
    hits, total = grammatical_mass(p, q), p.sum(axis=-1)
    misses = np.maximum(total[..., None] * q - p, 0).sum(axis=-1)
    return 1 - hits / np.where(total > 0, total + misses, 1)


def gain(mass: ArrayLike, baseline: ArrayLike) -> Array:
    """Frank (2006), Equation 1: 1 if all mass is grammatical, 0 at the baseline, -1 if none is.

    Against word frequencies this is the performance score, and against the non-generalizing
    network the generalization score. Leave out the places where the baseline is 1 already.
    """
    lead = np.subtract(mass, baseline)
    room = np.where(lead > 0, np.subtract(1, baseline), baseline)
    return lead / np.where(room > 0, room, 1)


def generalization(p: Array, q: Array, baseline: Array) -> Array:
    """The score of Frank (2006). It is not defined where the baseline makes no error."""
    return np.where(baseline < 1 - 1e-9, gain(grammatical_mass(p, q), baseline), np.nan)


def reading(p: Array, q: Array, withheld: Array) -> Array:
    """The cosine over the words that are not withheld."""
    return cosine(p * ~withheld, q * ~withheld)


def predicting(p: Array, q: Array, withheld: Array) -> Array:
    """The share of their due that the withheld words get, up to 1.

    Only what they get beyond an average ungrammatical word counts, so a uniform guess scores 0.
    """
    wrong = q == 0
    spilled = (p * wrong).sum(axis=1) / np.maximum(wrong.sum(axis=1), 1)
    given = ((p - spilled[:, None]) * withheld).sum(axis=1)
    due = (q * withheld).sum(axis=1)
    return np.minimum(given / np.where(due > 0, due, np.nan), 1)


def contrast(p: Array, q: Array, withheld: Array) -> Array:
    """``(a - b) / (a + b)``, from -1 to 1. A forecast that ignores its context scores 0.

    a is what the withheld words get here. b is what the same words get, on average, after those
    prefixes of the test where the true grammar forbids them.
    """
    forbidden = (q == 0) & p.any(axis=1, keepdims=True)
    places = forbidden.sum(axis=0)
    counted = withheld & (places > 0)
    a = (p * counted).sum(axis=1)
    b = counted @ ((p * forbidden).sum(axis=0) / np.maximum(places, 1))
    return np.where(counted.any(axis=1), (a - b) / np.where(a + b > 0, a + b, 1), np.nan)


COSINE = Metric("cosine", cosine, range=(0, 1))
SURPRISAL = Metric("surprisal", surprisal, needs="next", higher_is_better=False, in_bits=True)
GENERALIZATION = Metric(
    "generalization", generalization, needs=("truth", "baseline"), range=(-1, 1)
)
_AT_GAPS: Any = {"needs": ("truth", "withheld"), "at_gaps": True}
METRICS = {
    metric.name: metric
    for metric in [
        COSINE,
        SURPRISAL,
        Metric("kl", kl, higher_is_better=False, in_bits=True),
        Metric("grammatical", grammatical_mass, range=(0, 1)),
        Metric("gpe", gpe, higher_is_better=False, range=(0, 1)),
        GENERALIZATION,
        Metric("reading", reading, needs=("truth", "withheld"), range=(0, 1)),
        # The first word may be the only place of a withheld subject.
        Metric("predicting", predicting, first_position=0, **_AT_GAPS),
        # Some models count first words and others learn them, and this ratio would show only that.
        Metric("contrast", contrast, range=(-1, 1), **_AT_GAPS),
    ]
}
Metrics = str | Metric | Iterable[str | Metric]
_COLUMNS = ("model", "test", "type", "item", "position", "word", "next", "repetition")


def choose_metrics(metrics: Metrics) -> tuple[Metric, ...]:
    chosen: dict[str, Metric] = {}
    for metric in as_list(metrics):
        if not isinstance(metric, Metric):
            check_choice("metric", metric, METRICS)
            metric = METRICS[metric]
        for need in as_list(metric.needs):
            check_choice("need", need, NEEDS)
        try:
            inspect.signature(metric.function).bind("p", *as_list(metric.needs))
        except TypeError:
            raise InputError(f"{metric.name} must take p, and needs={metric.needs!r}") from None
        if metric.name in _COLUMNS or chosen.setdefault(metric.name, metric) != metric:
            raise InputError(f"the name {metric.name!r} is taken; give the metric another")
    if not chosen:
        raise InputError("there are no metrics")
    return tuple(chosen.values())
