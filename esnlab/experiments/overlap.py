"""How the test sentences of a task overlap with its training sentences."""

import warnings
from collections.abc import Sequence

import numpy as np

from esnlab.base.arrays import Array
from esnlab.base.vocabulary import unknown_word
from esnlab.checks import InputError, some
from esnlab.experiments.task import Task
from esnlab.grammar.pcfg import Grammar


def survey(task: Task, seeds: Sequence[int], stacklevel: int = 3) -> dict[str, Array]:
    """Warn of what training lacks and what it gives away; find the points that are ever novel."""
    novel = {name: np.zeros(len(test.points), dtype=bool) for name, test in task.tests.items()}
    named: set[str | None] = {unknown_word(task.vocabulary)}
    has_new_sentences = False
    for seed in seeds if isinstance(task.training, Grammar) else seeds[:1]:
        corpus = task.sample(seed)
        for name, test in task.tests.items():
            novel[name] |= task.novel_points(name, seed)
            unseen = {corpus.vocabulary[i] for i in np.setdiff1d(test.corpus.ids, corpus.ids)}
            if new_words := sorted(unseen - named):
                message = f"test words never seen in training: {some(new_words)}"
                warnings.warn(message, stacklevel=stacklevel)
            named |= unseen
            _, is_new = task.unseen(name, seed)
            has_new_sentences |= bool(is_new.any())
            if seed == seeds[0] and not is_new.all():
                warnings.warn(_overlap_message(name, is_new, task.drop_seen), stacklevel=stacklevel)
    if task.drop_seen and not has_new_sentences:
        raise InputError("every test sentence occurs in training, so none is left to score")
    return novel


def _overlap_message(test: str, is_new: Array, drop_seen: bool) -> str:
    seen = (
        f"{(~is_new).sum():,} of the {len(is_new):,} sentences of {test!r} also occur in training"
    )
    if drop_seen:
        return f"{seen}, and are dropped"
    risk = (
        "They favour a model that memorises; to leave them out, read the task with `drop_seen=True`"
    )
    return f"{seen}, and are kept. {risk}"
