"""The networks of the 2008 paper, trained at any setting: by the library, or in the browser."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from esnbook.display.by_word import EXAMPLES_2008
from esnbook.widgets.explorer import Range
from esnbook.widgets.scripts import FOLDER, bundle, scripted
from esnbook.widgets.tries import Backdrop, Scores, Tries
from esnlab import ESN, Corpus, Result, Task, compare, frank2008, ratios, repetition_seeds
from esnlab.papers.frank2008 import language

TEST = "systematicity"
REPRESENTATIONS = {"esn": "shuffled", "esn+": "ratios"}
# The steps of the site's sliders. They include the paper's grid.
UNITS = list(range(30, 301, 10))
RESERVOIR_SCALES = [0.01, 0.02, 0.03, *(n / 20 for n in range(1, 21)), 1.25, 1.5, 2, 3, 4]
INPUT_SCALES = [
    *(0.005, 0.007, 0.01, 0.015, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2),
    *(0.3, 0.4, 0.5, 0.7, 1, 1.5, 2, 3, 4, 6, 8),
]
CAPTION = (
    "ESN+ is ahead of the plain ESN at most settings. The small pictures show where in a sentence "
    "your two networks do well or badly."
)


@cache
def _task() -> Task:
    return language.task(TEST)


def training_sentences(seed: int = 0) -> Corpus:
    """The sentences on which :func:`at_setting` trains."""
    return _task().sample(repetition_seeds(seed, 1)[0])


def at_setting(models: Iterable[str] = ("esn", "esn+"), seed: int = 0, **setting: Any) -> Result:
    """One repetition of the systematicity test, with ``setting`` given to each network."""
    networks = {name: ESN(representation=REPRESENTATIONS[name], **setting) for name in models}
    task = replace(_task(), training=training_sentences(seed))
    return compare(task, models=networks, repetitions=1, seed=seed)


def scores_at(seed: int, **setting: Any) -> Scores:
    result = at_setting(REPRESENTATIONS, seed, **setting)
    return {model: result.by_point(model, TEST).iloc[0] for model in [*REPRESENTATIONS, "markov"]}


def _sentence_type(symbols: Sequence[str]) -> dict[str, Any]:
    """The words that can fill each slot, and the true probabilities after it."""
    grammar = frank2008.true_grammar()
    slots = [[s] if s in grammar.vocabulary else grammar.category(s) for s in symbols]
    # The true grammar treats a slot's words alike, so one sentence speaks for all.
    example = [words[0] for words in slots]
    return {
        "slots": [[grammar.vocabulary.index(word) for word in words] for words in slots],
        "truth": [grammar.next_words(example[: n + 1]).tolist() for n in range(len(example))],
    }


def browser_task(seed: int) -> dict[str, Any]:
    """What ``trainer_worker.js`` needs: the sentences of :func:`at_setting`, and the test."""
    corpus = training_sentences(seed)
    lines = (language.FOLDER / f"{TEST}.txt").read_text(encoding="utf-8").splitlines()
    patterns = [line.partition(":")[2] for line in lines if line and not line.startswith("#")]
    return {
        "stream": corpus.stream.tolist(),
        "wordVectors": ratios(corpus).tolist(),
        "types": [_sentence_type(pattern.split()) for pattern in patterns],
    }


def _unscaled(representation: str, units: int, seed: int) -> dict[str, Any]:
    """A network's weights at scales of 1, as ``trainer.js`` takes them."""
    network = ESN(units, 1, 1, representation)
    weights = network.fit(training_sentences(seed), repetition_seeds(seed, 1)[0]).weights
    rows = [[np.flatnonzero(row).tolist(), row[row != 0].tolist()] for row in weights["recurrent"]]
    return {"recurrent": rows, "inputs": weights["inputs"].tolist()}


class Trainer(Tries):
    """The plain ESN and ESN+, which are trained again whenever a slider moves."""

    def __init__(self, backdrop: Backdrop, seed: int = 0, **setting: Any) -> None:
        choices = {
            "units": Range(30, 500, UNITS, log=True),
            "reservoir_scale": Range(0.01, 4, RESERVOIR_SCALES, log=True),
            "input_scale": Range(0.005, 8, INPUT_SCALES, log=True),
        }
        start = {**backdrop.held, **setting, "seed": seed}
        super().__init__(scores_at, choices, start, backdrop, EXAMPLES_2008, CAPTION)

    def for_site(self) -> str:
        seed = self.setting["seed"]
        units = self.setting["units"]
        data = {
            "weights": [_unscaled(kind, units, seed) for kind in REPRESENTATIONS.values()],
            "task": browser_task(seed),
            "seed": repetition_seeds(seed, 1)[0],
            "workerSource": bundle(FOLDER / "trainer_worker.js"),
        }
        return scripted("trainer", self.site_data() | data, self.caption)
