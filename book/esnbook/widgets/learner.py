"""The network of 2006 learns while the reader watches: in the library, or in the browser."""

import asyncio
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache
from html import escape
from typing import Any

import ipywidgets
import numpy as np
from matplotlib.figure import Figure

from esnbook.display.charts import Chart, against_stored
from esnbook.display.notebook import picture
from esnbook.studies.papers import result_2006
from esnbook.widgets.explorer import Explorer, Range, described
from esnbook.widgets.grammars import rules_by_head
from esnbook.widgets.live import labelled_row
from esnbook.widgets.scripts import FOLDER, bundle, scripted
from esnlab import ESNMLP, Corpus, Predictor, Result, evaluate, frank2006, gain, generator
from esnlab.papers.frank2006.experiment import CAP, CRITERION, points
from esnlab.papers.frank2006.measures import HARD
from esnlab.presentation import look, score_chart
from esnlab.scoring.metrics import GENERALIZATION

UNITS = [*range(10, 100, 10), *range(100, 300, 20), *range(300, 1001, 50)]
RADII = [n / 20 for n in range(20)]
HIDDEN = [0, 5, 10, 20, 40]
LEVELS = [0, 0.5, 0.8, 0.9, 0.95, CRITERION]  # On the learning curve's axis.
CAPTION = (
    "The curve is the performance on sentences of the training grammar, on an axis that stretches "
    "towards 1. The four panels show the score after each word of sentences with nouns in new "
    "roles. Above 0 the network beats the non-generalizing baseline. Shaded words have no score. "
    "The bands hold 90% of the stored networks, which were fully trained at the paper's setting."
)


def scored_as_in_2006(network: Predictor) -> Result:
    """One trained network's generalization score at each point."""
    words = evaluate(network, frank2006.tests()["systematicity"], GENERALIZATION)
    by_point = words.query("position > 0").groupby(["test", "type", "position"], sort=False)
    scores = by_point[GENERALIZATION.name].mean().dropna().reset_index(name="score")
    scores = scores.assign(model="esn-mlp", repetition=0)
    return Result(scores, points(), {"paper": "frank2006"}, metrics=[GENERALIZATION])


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
        chart = score_chart(scored_as_in_2006(self.network))
        stored = result_2006().by_point("esn-mlp", "systematicity").quantile([0.05, 0.95]).round(3)
        for panel in chart["panels"]:
            bands = stored[panel["title"]].dropna(axis=1).to_dict("list")
            panel["bands"] = [[bands.get(n + 1) for n in range(len(panel["ticks"]))]]
        return chart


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


def _draw_curves(run: Run, previous: Run | None) -> Figure:
    def stretched(performance: Any) -> Any:
        return -np.log(1 - np.asarray(performance))

    figure = Figure(figsize=(5.6, 2.2), layout="constrained")
    axes = figure.add_subplot(xlabel="thousands of sentences", ylabel="performance")
    for shown, alpha, label in [(previous, 0.4, "the one before"), (run, 1, "this network")]:
        if shown:
            sentences, performance = np.transpose(shown.curve)
            line = sentences / 1000, stretched(performance)
            axes.plot(*line, alpha=alpha, markevery=[-1], **look("esn-mlp"))[0].set_label(label)
    axes.axhline(stretched(CRITERION), color="0.3", ls="--", lw=1, label="the paper stops here")
    figure.legend(loc="outside upper center", ncols=3)
    axes.set_yticks(stretched(LEVELS), list(map(str, LEVELS)))
    axes.set(xlim=(0, max(20, axes.get_xlim()[1])), ylim=(0, stretched(0.986)))
    return figure


class Learner(Explorer):
    """The network of 2006, which learns until its performance passes the paper's criterion.

    With a kernel it first reads that many ``sentences``. On the site it starts from nothing, and
    the browser draws its own weights and sentences.
    """

    def __init__(
        self,
        seed: int = 0,
        units: int = 1000,
        spectral_radius: float = 0.7,
        hidden: int = 10,
        sentences: int = 0,
    ) -> None:
        ESNMLP(units, spectral_radius, hidden=hidden)  # Refuses echoes that would never fade.
        choices: dict[str, Any] = {
            "units": Range(10, 1000, UNITS, log=True),
            "spectral_radius": Range(0.0, 0.95, RADII),
            "hidden_units": sorted({*HIDDEN, hidden}),
        }
        start = dict(zip(choices, [units, spectral_radius, hidden]))
        super().__init__(Run.chart, choices, CAPTION, start)
        self.seed, self.sentences, self.restarts = seed, sentences, 0
        self.run: Run | None = None
        self.previous: Run | None = None
        self.next_round: asyncio.TimerHandle | None = None  # Only while it plays.

    def for_site(self) -> str:
        units, radius, hidden = self.site_controls()
        data = {
            "controls": [units, radius, hidden | {"buttons": True}],
            "chart": Run(self.seed, 0, units=10).chart(),  # The browser replaces its lines.
            "task": browser_task(self.seed),
            "seed": self.seed,
            "limits": {"criterion": CRITERION, "cap": CAP, "hard": HARD},
            "levels": LEVELS,
            "workerSource": bundle(FOLDER / "learner_worker.js"),
        }
        return scripted("learner", data, self.caption)

    def _begin(self, setting: Mapping[str, Any], sentences: int) -> Run:
        """A new run. The curve of the last one stays, as a faint line."""
        units, radius, hidden = setting.values()
        run = Run(self.seed, self.restarts, units=units, spectral_radius=radius, hidden=hidden)
        while run.curve[-1][0] < sentences and not run.finished:
            run.advance()
        if self.run and len(self.run.curve) > 1:
            self.previous = self.run
        self.run = run
        return run

    def _figure(self, setting: Mapping[str, Any]) -> str:
        return self._progress(self._begin(setting, self.sentences))

    def _progress(self, run: Run) -> str:
        sentences, performance = run.curve[-1]
        text = f"{sentences:,} sentences, performance {performance:.3f}."
        if run.finished:
            text += f" It has {'passed' if performance > CRITERION else 'missed'} the criterion."
        scores = against_stored(scored_as_in_2006(run.network), result_2006())
        return (
            f"<p><strong>{text}</strong></p>"
            f"{picture(_draw_curves(run, self.previous), 'The learning curve.')}<br>"
            f"{picture(scores, 'The scores by word.')}"
            f"<p>{escape(self.caption)}</p>"
        )

    def _rows(self) -> list[Any]:
        self.play, restart = (ipywidgets.Button(description=name) for name in ("Play", "Restart"))
        self.play.on_click(lambda _: self._set_playing(not self.next_round))
        restart.on_click(self._restart)
        return [*super()._rows(), labelled_row("", self.play, restart)]

    def _set_playing(self, playing: bool) -> None:
        # The kernel's own clock needs no thread, and leaves it free for the controls in between.
        if self.next_round:
            self.next_round.cancel()
        self.next_round = asyncio.get_event_loop().call_later(0.1, self._tick) if playing else None
        self.play.description = "Pause" if playing else "Play"

    def _restart(self, button: object) -> None:
        self.restarts += 1
        self.live.status.value = "Making a reservoir…"
        self._begin(self.setting, 0)
        self.live.status.value = ""
        self._set_playing(True)

    def _tick(self) -> None:
        assert self.run
        # Drawing takes longer than a round, and late rounds change little.
        for _ in range(1 + len(self.run.curve) // 5):
            if not self.run.finished:
                self.run.advance()
        self.live.show(self._progress(self.run) + described(self.setting))
        self._set_playing(not self.run.finished)
