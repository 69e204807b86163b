"""The commands ``replicate``, ``compare`` and ``sweep``."""

from pathlib import Path
from typing import Any

import pandas as pd

from esnlab.base.folders import check_folder
from esnlab.checks import InputError, check_count
from esnlab.experiments import comparison, sweeps
from esnlab.experiments.parallel import Workers
from esnlab.experiments.result_files import DETAILS
from esnlab.experiments.results import Result
from esnlab.experiments.task import Task
from esnlab.files.writing import replacing
from esnlab.papers import frank2006, frank2008
from esnlab.papers.frank2008 import search
from esnlab.presentation.arguments import PAPERS
from esnlab.presentation.cli import note
from esnlab.presentation.comparison_text import comparison_text
from esnlab.presentation.printing import columns, counted, metric_title
from esnlab.presentation.replication_text import replication_text, table_4_text

TASK_OPTIONS = ("language", "truth", "train", "test", "sentences", "min_count", "drop_seen")
FIGURES = [f"{name}.{kind}" for name in ("figure1", "new_words") for kind in ("png", "svg")]
PAPER_AXES = dict(zip(["units", "reservoir_scales", "input_scales"], search.AXES))


def replicate(
    paper: str | None,
    out: Path | None = None,
    jobs: int | None = None,
    all_claims: bool = False,
    **options: Any,
) -> None:
    names = [paper] if paper else PAPERS
    for name in names:
        _check(out and out / name, "replicate", "claims", "grades", "experiments")
    for name in names:
        module: Any = frank2006 if name == "frank2006" else frank2008
        result = module.replicate(jobs=jobs, progress=True, **options)
        if "networks" in result.details:
            for network in result.details["networks"].query("not stopped").itertuples():
                note(
                    f"network {network.repetition} had not reached the paper's criterion after "
                    f"{network.sentences:,} sentences, so it was tested as it stood"
                )
        if name != names[0]:
            print()
        print(replication_text(result, all_claims))
        _save(result, out and out / name)


def compare(out: Path | None = None, jobs: int | None = None, **options: Any) -> None:
    if options.get("words") and not out:
        raise InputError("--words writes words.csv, so it needs --out")
    if "pairs" in options and not options.keys() & {"test", "language"}:
        raise InputError(
            "compare needs a --test; for pairs alone, use esnlab train and esnlab score"
        )
    more = {"words": ["words"], "pairs": ["pairs", "accuracy"], "tune": ["tuning"]}
    unasked = {table for option in more if option not in options for table in more[option]}
    asked = {"summary", "new_words", *DETAILS} - {"experiments", *unasked}
    _check(out, "compare", *asked)
    result = comparison.compare(jobs=jobs, progress=True, **_with_files(options))
    print(comparison_text(result))
    if (result.summary()["beats"] == "").any():
        note(
            "a model without an interval gets no verdict; an interval needs a finite lead, "
            "two repetitions, and scores that vary over the repetitions or the test sentences"
        )
    _save(result, out)


def sweep(paper: str | None, out: Path, jobs: int | None = None, **options: Any) -> None:
    axes = [(axis, options[flag]) for flag, axis in PAPER_AXES.items() if flag in options]
    axes += options.get("grid", [])
    changes = options.keys() & {"grid", "metrics", "models", *PAPER_AXES, *TASK_OPTIONS}
    if "experiments" in options and (changes or not paper):
        raise InputError("--experiments judges Table 4, so it goes with frank2008's own grid")
    if paper and changes <= {"models", *PAPER_AXES}:
        _paper_sweep(out, jobs, options)
        return
    if not axes:
        raise InputError("give frank2008, or a language and a --grid such as leak=0.3,1")
    names = [name for name, _ in axes] + [name for name in options if name == sweeps.SIZE]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"{twice[0]} is given twice; list all its values in one --grid")
    metric, *others = options.get("metrics", [None]) or [""]
    if others:
        raise InputError("a sweep has one metric")
    of_task = {
        name: options[name] for name in (*TASK_OPTIONS, "column", "by", "sheet") if name in options
    }
    of_task.setdefault("language", paper)
    task = Task.read(**_with_files(of_task))
    models = options.get("models", task.defaults.models)
    running = {key: options[key] for key in ("repetitions", "seed", "scheduler") if key in options}
    table = sweeps.sweep(
        task, models, dict(axes), out, metric=metric, jobs=jobs, progress=True, **running
    )
    _print_best(table, list(dict(axes)), out)
    from esnlab.presentation.sweep_plot import plot_sweep

    if not (out / "sweep.png").exists():  # One that is there may have been edited.
        with replacing(out / "sweep.png") as draft:
            plot_sweep(table).savefig(draft, dpi=200)


def _paper_sweep(out: Path, jobs: int | None, options: dict[str, Any]) -> None:
    experiments = options.pop("experiments", 1)
    options = {name: value for name, value in options.items() if value is not None}
    check_count("experiments", experiments)
    table = search.sweep(out, jobs=jobs, progress=True, **options)
    _print_best(table, search.AXES, out)
    if not options.keys() & {"models", *PAPER_AXES}:
        seed, repetitions = options.get("seed", 0), table["repetition"].nunique()
        workers = Workers(jobs, options.get("scheduler"), progress=True)
        reruns = search.rerun(search.contenders(table), seed, repetitions, experiments, workers)
        print(f"\n{table_4_text(search.search_claims(reruns, experiments), experiments)}")


def _with_files(options: dict[str, Any]) -> dict[str, Any]:
    """The options, with each repeated one as the library takes it."""
    files: dict[str, Any]
    files = {name: [*map(Path, options[name])] for name in ("train", "pairs") if name in options}
    if tests := options.get("test"):
        stems = [Path(test).stem for test in tests]
        names = stems if len({*stems}) == len(tests) else tests
        files["test"] = dict(zip(names, tests))
    return options | files


def _print_best(table: pd.DataFrame, axes: list[str], out: Path) -> None:
    metric = table.attrs["metric"]
    apart = ["model", *(axis for axis in axes if axis == sweeps.SIZE)]
    means = sweeps.means(table, axes, metric)
    ranked = means.sort_values("score", ascending=not metric.higher_is_better)
    best = ranked.groupby(apart, dropna=False).head(3).sort_values(apart, kind="stable")
    settings = {
        axis: ["" if pd.isna(value) else str(value) for value in best[axis]] for axis in axes
    }
    print(f"Each model's best settings, three at most; all fits are in {out / 'sweep.csv'}")
    print(f"Metric: {metric_title(metric)}")
    print(columns(best.assign(**settings)))
    print(f"Means are over {table.attrs['mean_over']}. Intervals are over repetitions.")
    has_ranks = "rank" in table and "rank" not in axes and "units" in table
    if has_ranks and (short := (table["rank"] <= table["units"]).sum()):
        fits = counted(short, "fit")
        note(f"in {fits} the states lack full rank, so their scores depend on the cut-off")


def _check(folder: Path | None, command: str, *tables: str) -> None:
    if folder:
        check_folder(
            folder, command, [*FIGURES, *(f"{t}.csv" for t in ("scores", "points", *tables))]
        )


def _save(result: Result, folder: Path | None) -> None:
    if folder:
        from esnlab.presentation.plots import plot_scores

        figures = {"figure1": plot_scores(result)}
        if "new_word_scores" in result.details:
            figures["new_words"] = plot_scores(result.at_new_words())
        result.save(folder, figure=figures)
