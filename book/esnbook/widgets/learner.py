"""The network of 2006 learns while the reader watches: in the library, or in the browser."""

import asyncio
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from html import escape
from typing import Any

import ipywidgets
import numpy as np
import pandas as pd
from IPython.display import HTML, display
from matplotlib.figure import Figure

from esnbook.display.by_word import EXAMPLES_2006, by_word, picture_with_key
from esnbook.display.charts import Chart
from esnbook.display.looks import named
from esnbook.display.notebook import building_site, picture
from esnbook.widgets.grammars import rules_by_head
from esnbook.widgets.live import Live
from esnbook.widgets.scripts import FOLDER, bundle, scripted
from esnlab import ESNMLP, Corpus, Predictor, evaluate, frank2006, gain, generator
from esnlab.papers.frank2006.experiment import CAP, CRITERION

LEVELS = [0, 0.5, 0.8, 0.9, 0.95, CRITERION]  # On the learning curve's axis.
STEP = 10_000  # The sentences that one press of the notebook's second button adds.
CAPTION = (
    "The curve at the top shows how well the network has learned its training sentences, and the "
    "small pictures show how well it does on the test. The curve's axis is stretched near 1, so "
    "that the last small gains can be seen."
)


def scored_as_in_2006(network: Predictor) -> pd.Series:
    """One trained network's score at each position that has one, by type and position."""
    words = evaluate(network, frank2006.tests()["systematicity"], "generalization")
    by_position = words.query("position > 0").groupby(["type", "position"], sort=False)
    return by_position["generalization"].mean().dropna()


@lru_cache(maxsize=1)
def texts(seed: int) -> tuple[Corpus, Corpus, Any]:
    """Sentences to learn from, the 100 that measure performance, and each word's frequency."""
    grammar = frank2006.training_grammar()
    corpus = grammar.sample(CAP, seed)
    probe = grammar.sample(100, int(generator(seed, "probe").integers(2**32)))
    return corpus, probe, np.bincount(corpus.stream) / len(corpus.stream)


class Run:
    """One network of the library in training, with its performance after each round so far."""

    def __init__(self, seed: int, number: int, **setting: Any) -> None:
        corpus, self.probe, frequencies = texts(seed + number)
        self.allowed = frank2006.true_grammar().predict(self.probe).to_numpy() > 0
        self.chance = self.allowed @ frequencies
        self.network = ESNMLP(sentences=CAP, **setting)
        self.rounds = self.network.train(corpus, seed + number)
        self.curve: list[tuple[int, float]] = []
        self.advance()

    def advance(self) -> None:
        sentences = next(self.rounds)
        mass = (self.network.predict(self.probe).to_numpy() * self.allowed).sum(axis=1)
        self.curve.append((sentences, gain(mass, self.chance).mean()))

    @property
    def finished(self) -> bool:
        sentences, performance = self.curve[-1]
        return performance > CRITERION or sentences >= CAP

    def chart(self) -> Chart:
        return by_word({"esn-mlp": scored_as_in_2006(self.network)}, EXAMPLES_2006, (-1, 1))


def _questions(corpus: Corpus, nodes: Iterable[int], truth: Any, baseline: Any) -> list[Any]:
    """For each distinct prefix: its words, those allowed next, the baseline and its count."""
    tree = corpus.tree

    def prefix(node: int) -> list[int]:
        return [*prefix(tree.parent[node]), int(tree.word[node])] if node else []

    return [
        [prefix(node), np.flatnonzero(truth[node]).tolist(), round(baseline[node], 6), count]
        for node, count in Counter(nodes).items()
    ]


def browser_task(seed: int) -> dict[str, Any]:
    """What ``learner_worker.js`` needs: a grammar to sample from, and what to test."""
    grammar, test = frank2006.training_grammar(), frank2006.tests()["systematicity"]
    _, probe, frequencies = texts(seed)
    truth = frank2006.true_grammar().predict_prefixes(probe.tree)
    scored = test.baseline[test.node] < 1 - 1e-9
    types: dict[str, list[Any]] = {}
    for point, place in test.points.query("position > 0").iterrows():
        nodes = test.node[scored & (test.point == point)]
        questions = _questions(test.corpus, nodes, test.truth, test.baseline)
        types.setdefault(place["type"], []).append(questions)
    rules = rules_by_head(grammar, grammar.vocabulary.index)
    return {
        "words": len(grammar.vocabulary),
        "grammar": {"start": grammar.start, "rules": rules},
        "rate": ESNMLP().learning_rate,
        "probe": _questions(probe, probe.tree.node, truth, (truth > 0) @ frequencies),
        "types": list(types.values()),
    }


def _draw_curve(run: Run) -> Figure:
    def stretched(performance: Any) -> Any:
        return -np.log(1 - np.asarray(performance))

    figure = Figure(figsize=(5.6, 2.2), layout="constrained")
    axes = figure.add_subplot(xlabel="thousands of sentences read", ylabel="training score")
    sentences, performance = np.transpose(run.curve)
    axes.plot(sentences / 1000, stretched(performance), markevery=[-1], **named("esn-mlp"))
    axes.axhline(stretched(CRITERION), color="0.3", linestyle="--", linewidth=1)
    axes.text(0.5, stretched(0.981), "training stops here")
    axes.set_yticks(stretched(LEVELS), list(map(str, LEVELS)))
    axes.set(xlim=(0, max(20, axes.get_xlim()[1])), ylim=(0, stretched(0.988)))
    return figure


class Learner:
    """The network of 2006, which learns until its training score passes the paper's criterion.

    With a kernel it first reads that many ``sentences``. On the site it starts from nothing, and
    the browser draws its own weights and sentences.
    """

    def __init__(
        self, seed: int = 0, units: int = 1000, hidden: int = 10, sentences: int = 0
    ) -> None:
        self.seed = seed
        self.setting = {"units": units, "hidden": hidden}
        self.sentences = sentences
        self.restarts = 0
        self.next_round: asyncio.TimerHandle | None = None  # Only while it plays.

    def _ipython_display_(self) -> None:
        if building_site():
            display(HTML(self.for_site()))
            return
        self.run = Run(self.seed, 0, **self.setting)
        self._read(self.sentences)
        self.play = ipywidgets.Button(description="Play")
        self.play.on_click(lambda _: self._set_playing(not self.next_round))
        # Colab may not redraw a widget that changes in the background, as it does during Play.
        step = ipywidgets.Button(description=f"Read {STEP:,} more")
        step.on_click(self._step)
        restart = ipywidgets.Button(description="New network")
        restart.on_click(self._restart)
        self.live = Live([ipywidgets.HBox([self.play, step, restart])], self._progress())

    def for_site(self) -> str:
        data = {
            "chart": Run(self.seed, 0, units=10).chart(),  # The browser replaces its lines.
            "task": browser_task(self.seed),
            "recipe": self.setting | {"spectralRadius": ESNMLP().spectral_radius},
            "limits": {"criterion": CRITERION, "cap": CAP},
            "levels": LEVELS,
            "workerSource": bundle(FOLDER / "learner_worker.js"),
        }
        return scripted("learner", data, CAPTION)

    def _read(self, sentences: int) -> None:
        goal = self.run.curve[-1][0] + sentences
        while self.run.curve[-1][0] < goal and not self.run.finished:
            self.run.advance()

    def _progress(self) -> str:
        sentences, performance = self.run.curve[-1]
        text = f"{sentences:,} sentences read. The training score is {performance:.3f}."
        if performance > CRITERION:
            text += " Training is complete."
        elif self.run.finished:
            text += " That is the limit, so training stops."
        return (
            f"<p><strong>{text}</strong></p>"
            f"{picture(_draw_curve(self.run), 'The learning curve.')}<br>"
            f"{picture_with_key(self.run.chart())}"
            f"<p>{escape(CAPTION)}</p>"
        )

    def _set_playing(self, playing: bool) -> None:
        # The kernel's own clock needs no thread, and leaves it free for the controls in between.
        if self.next_round:
            self.next_round.cancel()
        self.next_round = asyncio.get_event_loop().call_later(0.1, self._tick) if playing else None
        self.play.description = "Pause" if playing else "Play"

    def _step(self, button: object) -> None:
        self._set_playing(False)
        self.live.status.value = "Training…"
        self._read(STEP)
        self.live.show(self._progress())
        self.live.status.value = ""

    def _restart(self, button: object) -> None:
        self.restarts += 1
        self.live.status.value = "Making a reservoir…"
        self.run = Run(self.seed, self.restarts, **self.setting)
        self.live.show(self._progress())
        self.live.status.value = ""
        self._set_playing(True)

    def _tick(self) -> None:
        # Drawing takes longer than a round, and late rounds change little.
        rounds = 1 + len(self.run.curve) // 5
        self._read(1000 * rounds)
        self.live.show(self._progress())
        self._set_playing(not self.run.finished)
