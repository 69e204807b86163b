"""Train several models on the same sentences, and score them on the same tests."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from esnlab.base.arrays import Array
from esnlab.base.corpus import UNKNOWN
from esnlab.base.model import Model
from esnlab.base.predictor import Predictor
from esnlab.base.registry import MODELS
from esnlab.base.seeds import repetition_seeds
from esnlab.beyond.text.pairs import Pairs
from esnlab.checks import InputError, as_list, check_choice, check_count, some
from esnlab.experiments.results import Result, collect
from esnlab.experiments.runner import Outcome, Trial, Wanted, run
from esnlab.experiments.task import Source, Task
from esnlab.experiments.tuning import tuned
from esnlab.files.text import FilePath
from esnlab.grammar.pcfg import Grammar
from esnlab.scoring.metrics import Metric, Metrics, choose_metrics

Models = Iterable[str] | Mapping[str, str | Predictor]
PAPER_MODELS = ("esn", "esn+")


def compare(
    truth: Grammar | FilePath | Task | None = None,
    train: Grammar | Source | None = None,
    test: Source | Mapping[str, Source] | None = None,
    models: Models = PAPER_MODELS,
    *,
    language: Any = None,
    metrics: Metrics | None = None,
    sentences: int | None = None,
    units: int | None = None,
    repetitions: int = 5,
    seed: int = 0,
    drop_seen: bool = False,
    min_count: int | None = None,
    pairs: Any = None,
    tune: int | None = None,
    tune_on: str = "training",
    words: bool = False,
    keep: bool = False,
    jobs: int | None = 1,
    progress: bool = False,
) -> Result:
    """Score models against a true grammar, beside the best Markov model, or on a text.

    ``train`` is a grammar, from which each repetition draws ``sentences`` sentences (5,000 unless
    told), or else sentences, of which it takes the first so many (all unless told). ``test`` holds
    lines like ``"LABEL: N_male see N_fem"``, or maps names to such tests. A string is a path.
    A ``language`` (a name, a folder or a :class:`Language`) stands for all three, and so does a
    :class:`Task` given first. ``drop_seen`` leaves out test sentences met in training.

    Without a truth the metric is surprisal, the model ``esn-lm`` and the baseline ``kn``. Words
    seen fewer than ``min_count`` times become one word. ``pairs`` are minimal pairs to judge.

    ``models`` lists names, or maps labels to names and predictors. A predictor that has
    ``fit(sentences, seed)`` is copied and trained in each repetition, unless it is one of this
    library's models and is trained already. ``units`` resizes the networks that are given by name.

    ``tune`` lets each model try that many settings, from its ``SEARCH``. They are judged on new
    sentences of the training language, or with ``tune_on="test"`` on the test, as in the paper.

    ``metrics`` lists names and :class:`Metric` objects. In the result's ``details``, ``"metrics"``
    has their means by point, ``"seconds"`` the training times, and ``"words"`` a row for each word
    if you ask for ``words``. ``keep`` keeps the trained models.

    >>> truth = Grammar("S -> N 'see' N \\n N -> 'boys' | 'girls' | 'cats'")
    >>> result = compare(truth, ["girls see cats", "cats see boys"], ["boys see girls"], ["esn+"])
    >>> list(result.summary()["model"])
    ['esn+', 'markov']
    """
    seeds = repetition_seeds(seed, repetitions)
    if tune is None and tune_on != "training":
        raise InputError("tune-on needs tune, the number of settings to try")
    is_text = truth.truth is None if isinstance(truth, Task) else truth is None and language is None
    baseline = "kn" if is_text else "markov"
    chosen = choose(["esn-lm"] if is_text and models is PAPER_MODELS else models, units, baseline)
    measures = metrics_for(metrics, is_text)
    options: dict[str, Any] = {
        "sentences": sentences,
        "drop_seen": drop_seen,
        "min_count": min_count,
    }
    if not isinstance(truth, Task):
        task = Task.read(truth, train, test, language=language, **options)
    elif any(options.values()) or any(part is not None for part in (train, test, language)):
        raise InputError("a task has its own training sentences and tests; give those to Task.read")
    else:
        task = truth
    check_needs(task, measures)
    minimal = None if pairs is None else Pairs.read(pairs, task.vocabulary)
    novel = _survey(task, seeds)

    settings: dict[str, Any] = {"seed": seed, "repetitions": repetitions, "sentences": sentences}
    details = {}
    if tune is not None:
        running: dict[str, Any] = {"jobs": jobs, "progress": "tuning" if progress else ""}
        chosen, details["tuning"], settings["tuning"] = tuned(
            task, chosen, measures[0], tune, tune_on, seed, ["units"] if units else [], **running
        )
    trials = {
        (n, label): Trial({label: model}, seeds[n])
        for n in range(repetitions)
        for label, model in chosen.items()
    }
    wanted = Wanted(words, keep, minimal.totals if minimal else None)
    done = dict(
        run(task, trials, measures, wanted, jobs=jobs, progress="compare" if progress else "")
    )
    outcomes = [(n, done[n, label]) for n, label in trials]

    result = collect(task, outcomes, measures, novel)
    if result.scores.empty:
        raise InputError(
            "every test sentence occurs in training, so none is left to score"
            if task.drop_seen
            else f"{measures[0].name} is defined at no word of the test"
        )
    _warn_of_infinities([outcome for _, outcome in outcomes])
    if is_text:
        _level_first_words(result)
    result.details |= details | (minimal.tables(outcomes) if minimal else {})
    if is_text:
        settings |= {"min_count": min_count or 1, "unknown": _unknown_shares(task)}
    result.settings = settings | {
        "drop_seen": task.drop_seen,
        "baseline": baseline,
        "metrics": [metric.name for metric in measures],
        "models": {label: repr(model) for label, model in chosen.items()},
    }
    return result


def choose(models: Models, units: int | None = None, baseline: str | None = None) -> dict[str, Any]:
    """Models by label, with the baseline among them."""
    if units is not None:
        check_count("units", units)
    if not isinstance(models, Mapping):
        names = as_list(models)
        if not all(isinstance(name, str) for name in names):
            raise InputError('give each predictor a label, as in models={"mine": predictor}')
        models = {name: name for name in names}
    chosen: dict[str, Any] = dict(models)
    if baseline:
        chosen.setdefault(baseline, baseline)
    for label, model in chosen.items():
        if isinstance(model, str):
            check_choice("model", model, MODELS)
            resize = {"units": units} if units and hasattr(MODELS[model], "units") else {}
            chosen[label] = replace(MODELS[model], **resize)
        elif isinstance(model, type) or not (hasattr(model, "predict") or hasattr(model, "fit")):
            raise InputError(
                f"the model {label!r} must be a name or an object with a predict method"
            )
        if isinstance(chosen[label], Model):
            chosen[label].require()
    return chosen


def metrics_for(metrics: Metrics | None, is_text: bool) -> tuple[Metric, ...]:
    default = "surprisal" if is_text else "cosine"
    return choose_metrics(default if metrics is None else metrics)


def check_needs(task: Task, metrics: Sequence[Metric]) -> None:
    """Refuse, before any training, a metric that this task can't serve."""
    for metric in metrics:
        for need in set(as_list(metric.needs)) - {"next"}:
            try:
                for test in task.tests.values():
                    getattr(test, need)
            except InputError as error:
                raise InputError(f"{metric.name}: {error}") from None


def _survey(task: Task, seeds: Sequence[int]) -> dict[str, Array]:
    """Warn of what training lacks and what it gives away; find the points that are ever novel."""
    novel = {name: np.zeros(len(test.points), dtype=bool) for name, test in task.tests.items()}
    named = {UNKNOWN}
    for seed in seeds if isinstance(task.training, Grammar) else seeds[:1]:
        corpus = task.sample(seed)
        for name, test in task.tests.items():
            novel[name] |= task.novel_points(name, seed)
            unseen = {corpus.vocabulary[i] for i in np.setdiff1d(test.corpus.ids, corpus.ids)}
            if new := sorted(unseen - named):
                warnings.warn(f"test words never seen in training: {some(new)}", stacklevel=3)
            named |= unseen
            seen = (~task.unseen(name, seed)[1]).sum()
            if seen and seed == seeds[0]:
                fate = "dropped" if task.drop_seen else "kept"
                message = f"{seen:,} of the {len(test.corpus):,} sentences of {name!r}"
                warnings.warn(f"{message} also occur in training, and are {fate}", stacklevel=3)
    return novel


def _level_first_words(result: Result) -> None:
    """If a model can't forecast first words, leave those out for all, to keep the means alike."""
    first = result.scores["position"] == 0
    if lacking := set(result.scores["model"]) - set(result.scores["model"][first]):
        message = f'first words are not scored: {some(lacking)} has no next_words that takes ""'
        warnings.warn(message, stacklevel=3)
        result.scores = result.scores[~first]
        result.details["metrics"] = result.details["metrics"].query("position > 0")


def _unknown_shares(task: Task) -> dict[str, float]:
    """The share of each text's words that became the one word for rare and unknown ones."""
    texts = {"training": task.sample(0)}
    for name, test in task.tests.items():
        texts["the test" if name == "training" else name] = test.corpus
    unknown = task.vocabulary.index(UNKNOWN) if UNKNOWN in task.vocabulary else -1
    return {name: float(np.mean(corpus.ids == unknown)) for name, corpus in texts.items()}


def _warn_of_infinities(outcomes: Sequence[Outcome]) -> None:
    rows = [
        (label, metric, share)
        for outcome in outcomes
        for (label, _), shares in outcome.infinite.items()
        for metric, share in shares.items()
    ]
    table = pd.DataFrame(rows, columns=["model", "metric", "share"])
    for (label, metric), share in (
        table.groupby(["model", "metric"], sort=False)["share"].mean().items()
    ):
        if share:
            message = f"the {metric} of {label} is infinite at {100 * share:.2g}% of the words"
            warnings.warn(message + why_infinite(metric), stacklevel=3)


def why_infinite(metric: str) -> str:
    if metric not in ("surprisal", "kl"):
        return ""
    return (
        ": it gives a probability of 0 to a word that can come next. A linear readout "
        "sets negative outputs to 0, and a Markov model has 0 for what it never counted"
    )
