"""Judge a paper's claims on one experiment of the paper's size, or on many."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

import pandas as pd

from esnlab.base.seeds import generator, repetition_seeds
from esnlab.checks import check_count, check_limit
from esnlab.experiments.claims import Entry, judge, within_reach
from esnlab.experiments.results import Result
from esnlab.experiments.runner import Trial
from esnlab.scoring.statistics import Evidence

Measure = Callable[[Result], float]


def experiment_trials(
    models: Mapping[str, Any], seed: int, repetitions: int, experiments: int, shared: bool = False
) -> dict[int, Trial]:
    """Trials by repetition. ``shared`` gives those of one experiment the same sentences.

    The first experiment has the seed itself, so asking for more leaves it unchanged.
    """
    check_count("experiments", experiments)
    check_count("repetitions", repetitions)
    check_limit("repetitions", repetitions * experiments, "all experiments together")
    others = (
        int(generator(seed, f"experiment {n}").integers(2**32)) for n in range(1, experiments)
    )
    trials = [
        Trial(models, own_seed, experiment_seed if shared else None)
        for experiment_seed in [seed, *others]
        for own_seed in repetition_seeds(experiment_seed, repetitions)
    ]
    return dict(enumerate(trials))


def part(result: Result, repetitions: Collection[int]) -> Result:
    """The result of these repetitions alone, for reading only."""

    def chosen(table: pd.DataFrame) -> pd.DataFrame:
        return table[table["repetition"].isin(repetitions)] if "repetition" in table else table

    details = {name: chosen(table) for name, table in result.details.items()}
    small = replace(result, scores=chosen(result.scores), details=details)
    small.by_point = cache(small.by_point)  # type: ignore[method-assign]
    return small


def judged(
    result: Result, published: Mapping[str, Entry], measures: Mapping[str, Measure]
) -> Result:
    """The result with its claims, and with each experiment's figures in ``details``.

    Repetitions are numbered on through the experiments. A single experiment gets its intervals
    from leaving out each repetition in turn.
    """
    size, experiments = result.settings["repetitions"], result.settings["experiments"]

    def figures(groups: list[list[int]]) -> pd.DataFrame:
        parts = (part(result, group) for group in groups)
        return pd.DataFrame([{name: float(f(p)) for name, f in measures.items()} for p in parts])

    each = figures([list(range(n * size, (n + 1) * size)) for n in range(experiments)])
    evidence = {name: Evidence.of(each[name]) for name in each}
    if experiments == 1 and size > 1:
        without = figures([[n for n in range(size) if n != out] for out in range(size)])
        evidence = {name: Evidence.jackknife(each[name][0], without[name]) for name in each}
    for name in each:
        if published[name].get("exact"):  # It follows from the grammar, and no run changes it.
            evidence[name] = Evidence.of([each[name][0]] * 2)
    claims = [within_reach(c, published[c.claim], experiments) for c in judge(published, evidence)]
    if experiments == 1:
        claims = [replace(claim, share=math.nan) for claim in claims]
    table = each.rename_axis("experiment").reset_index()
    table = table.melt("experiment", var_name="claim", value_name="ours")
    return replace(result, claims=claims, details=result.details | {"experiments": table})
