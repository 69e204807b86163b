"""Chapter 6: Figure 1 of 2008 at any setting, and the search for the best one."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from esnbook.display.charts import Chart, draw_chart, rows
from esnbook.display.verdicts import Claims
from esnbook.studies import papers
from esnbook.studies.stored import load
from esnbook.widgets.explorer import Explorer, Range, mean_scores
from esnbook.widgets.scripts import FOLDER, bundle, scripted
from esnlab import ESN, Corpus, Result, Task, compare, frank2008, ratios, repetition_seeds
from esnlab.papers.frank2008 import language
from esnlab.papers.frank2008.search import AXES
from esnlab.presentation import look, score_chart

REPRESENTATIONS = {"esn": "shuffled", "esn+": "ratios"}
# The steps of the site's sliders. They include the paper's grid.
UNITS = list(range(10, 301, 10))
RESERVOIR_SCALES = [0.01, 0.02, 0.03, *(n / 20 for n in range(1, 21)), 1.25, 1.5, 2, 3, 4]
INPUT_SCALES = [
    *(0.005, 0.007, 0.01, 0.015, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2),
    *(0.3, 0.4, 0.5, 0.7, 1, 1.5, 2, 3, 4, 6, 8),
]
RESERVOIRS = 5  # So many are trained at each setting, to show how far they differ.
CAPTION = (
    "Both networks at one setting. Each mark is the mean cosine after that word, over all test "
    "sentences of the type. Shaded words need no generalization. A change that is smaller than "
    "the spread among reservoirs may be luck."
)
claims = Claims(papers.optimum_claims())
grid = load("sweep").assign(short=lambda fits: fits["rank"] <= fits["units"])
means = grid.pivot_table("score", AXES, "model")
best = {model: means[model].groupby("units").idxmax() for model in means}
loses_rank = grid.query("model == 'esn'").groupby(AXES)["short"].any()
# What one reservoir scores, by model and setting.
tried = load("tries-2008").pivot_table("score", "repetition", ["model", *AXES])
at_start = tried.xs((0.95, 2), axis=1, level=AXES[1:])
size_effect = at_start.mean().drop(30, level="units").groupby("model").agg(np.ptp)
choices = papers.choosing_on_the_test()
luck, peek = (choices.iloc[0] - choices.iloc[1]).abs(), choices.iloc[1] - choices.iloc[2]


@cache
def _task() -> Task:
    return language.task(*language.TESTS, drop_seen=True)


def training_sentences(seed: int = 0) -> Corpus:
    """The sentences on which :func:`at_setting` trains."""
    return _task().sample(repetition_seeds(seed, 1)[0])


def at_setting(
    models: Iterable[str] = ("esn", "esn+"), seed: int = 0, repetitions: int = 1, **setting: Any
) -> Result:
    """The 2008 experiment on one text, with ``setting`` given to each network."""
    networks = {name: ESN(representation=REPRESENTATIONS[name], **setting) for name in models}
    task = replace(_task(), training=training_sentences(seed))
    with warnings.catch_warnings():
        # The paper drops the few test sentences that were seen, so that is no news here.
        warnings.filterwarnings("ignore", ".* also occur in training")
        return compare(task, models=networks, repetitions=repetitions, seed=seed)


def chart_with_spread(seed: int, **setting: Any) -> Chart:
    """The lines of the first repetition, and a dot for each of several."""
    result = at_setting(REPRESENTATIONS, seed, RESERVOIRS, **setting)
    chart = score_chart(result, each_run=True)
    for panel in chart["panels"]:
        panel["lines"] = [runs[0].round(3).tolist() for runs in panel["runs"]]
    means = {
        model: result.by_point(model, "systematicity").mean(axis=1) for model in REPRESENTATIONS
    }
    ranges = ", ".join(
        f"{look(m)['label']} {x.min():.3f} to {x.max():.3f}" for m, x in means.items()
    )
    note = f"Dots are {RESERVOIRS} reservoirs. Their systematicity: {ranges}."
    return chart | {"note": note}


def _sentence_type(test: str, symbols: Sequence[str]) -> dict[str, Any]:
    """The words that can fill each slot, and the true forecast after it."""
    grammar = frank2008.true_grammar()
    slots = [[s] if s in grammar.vocabulary else grammar.category(s) for s in symbols]
    # The true grammar treats a slot's words alike, so one sentence speaks for all.
    example = [words[0] for words in slots]
    return {
        "test": test,
        "slots": [[grammar.vocabulary.index(word) for word in words] for words in slots],
        "truth": [grammar.next_words(example[: n + 1]).tolist() for n in range(len(example))],
    }


def browser_task(seed: int) -> dict[str, Any]:
    """What ``trainer_worker.js`` needs: the sentences of :func:`at_setting`, and the tests."""
    corpus = training_sentences(seed)
    types = [
        _sentence_type(test, line.partition(":")[2].split())
        for test in language.TESTS
        for line in (language.FOLDER / f"{test}.txt").read_text(encoding="utf-8").splitlines()
        if line and not line.startswith("#")
    ]
    return {
        "stream": corpus.stream.tolist(),
        "wordVectors": ratios(corpus).tolist(),
        "types": types,
    }


def _unscaled(representation: str, units: int, seed: int) -> dict[str, Any]:
    """The first repetition's weights at scales of 1, as ``trainer.js`` takes them."""
    network = ESN(units, 1, 1, representation)
    weights = network.fit(training_sentences(seed), repetition_seeds(seed, 1)[0]).weights
    rows = [[np.flatnonzero(row).tolist(), row[row != 0].tolist()] for row in weights["recurrent"]]
    return {"recurrent": rows, "inputs": weights["inputs"].tolist()}


class Figure1(Explorer):
    """ESN and ESN+ beside the best Markov model, retrained whenever a slider moves.

    With a kernel, the seed has a slider too. On the site it picks the training sentences, and a
    button draws new weights.
    """

    def __init__(
        self,
        seed: int = 0,
        units: int = 100,
        reservoir_scale: float = 0.95,
        input_scale: float = 2.0,
        caption: str = CAPTION,
    ) -> None:
        choices = {
            "units": Range(10, 500, UNITS),
            "reservoir_scale": Range(0.01, 4, RESERVOIR_SCALES),
            "input_scale": Range(0.005, 8, INPUT_SCALES, log=True),
            "seed": Range(0, 1000, [seed]),
        }
        start = dict(zip(choices, [units, reservoir_scale, input_scale, seed]))
        super().__init__(chart_with_spread, choices, caption, start)

    def for_site(self) -> str:
        seed = self.setting["seed"]
        result = at_setting(repetitions=RESERVOIRS, **self.setting)
        chart = score_chart(result)
        panels = score_chart(result, each_run=True)["panels"]
        data = {
            "controls": self.site_controls()[:3],
            "chart": chart | {"means": mean_scores(chart)},
            # By network, reservoir, panel and word.
            "stored": np.stack([panel["runs"][:2] for panel in panels], axis=2).round(4).tolist(),
            "weights": [
                _unscaled(kind, self.setting["units"], seed) for kind in REPRESENTATIONS.values()
            ],
            "task": browser_task(seed),
            "seed": repetition_seeds(seed, 1)[0],
            "workerSource": bundle(FOLDER / "trainer_worker.js"),
        }
        return scripted("trainer", data, self.caption)


def by_size() -> Figure:
    sizes = at_start.rename(columns=lambda units: f"{units} units", level="units")
    return draw_chart(rows({"": sizes}, "mean cosine, systematicity test", (0.5, 1)))


def search_grid() -> Figure:
    """A star marks the settings that are ``short`` of full rank, and a box the paper's best."""
    figure, panels = plt.subplots(2, 3, figsize=(7.8, 5.4))
    for axes, ((model, size), fits) in zip(panels.flat, grid.groupby(["model", "units"])):
        cells = fits.pivot_table(["score", "short"], "reservoir_scale", "input_scale")
        scores = cells["score"]
        axes.imshow(scores, cmap="Greys", vmin=0.7, vmax=0.95, aspect="auto")
        for (row, column), score in np.ndenumerate(scores):
            text = f"{score:.3f}"[1:] + ("*" if cells["short"].iloc[row, column] else "")
            axes.text(column, row, text, ha="center", va="center", c="w" if score > 0.85 else "k")
            if (size, scores.index[row], scores.columns[column]) == papers.published_setting(model):
                corner = column - 0.47, row - 0.45
                axes.add_patch(Rectangle(corner, 0.94, 0.9, fill=False, lw=2, ec="#E69F00"))
        axes.set(title=f"{look(model)['label']}, {size} units")
        axes.set(xlabel="input scale", xticks=range(4), xticklabels=scores.columns)
        axes.set(ylabel="reservoir scale", yticks=range(7), yticklabels=scores.index)
    return figure
