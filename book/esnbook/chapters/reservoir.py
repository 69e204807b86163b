"""Chapter 3: a sentence ripples through a reservoir, beside one with another first word."""

import re
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import ipywidgets
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from esnbook.display.charts import curves
from esnbook.display.diagrams import Layer, stack
from esnbook.display.notebook import picture
from esnbook.studies import tries
from esnbook.studies.stored import load
from esnbook.widgets.explorer import Explorer, Range
from esnbook.widgets.grammars import for_the_page
from esnbook.widgets.live import labelled_row
from esnbook.widgets.scripts import scripted
from esnlab import ESN, MODELS, Corpus, Grammar, InputError, Task, ratios
from esnlab.reservoir import step

SENTENCE, OTHER, LONGEST = tries.SENTENCE, tries.OTHER, 10
RESERVOIR_SCALES = [0, 0.02, 0.05, 0.1, 0.15, *(n / 10 for n in range(2, 10)), 0.95, 1.25, 1.5]
RESERVOIR_SCALES += [2, 2.5, 3, 3.5, 4, 5, 6, 7, 8]
INPUT_SCALES = [0, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1, 1.5, 2, 3, 4, 6, 8]
# A sentence's end, or a word, as in typing.js.
TOKEN = re.compile(r"""(\[end\][.!?]*|[.!?]+)|((?:(?!\[end\])[^\s.!?,;:…"“”„'‘’«»()])+)""")
ROWS = ["Your sentence", "Other first word", "The difference"]
NO_DIFFERENCE = "To the reservoir the two first words are the same, so there is no echo to follow."
CAPTION = (
    "A dot is a unit: purple if the words have raised it, green if they have lowered it, and the "
    "larger the further. Words push on the inner disc only, and with the paper's vectors only "
    "upward. All that differs between the two sentences is the echo of the first word, and the "
    "percentage is how much of it is left."
)
# For each stored reservoir, the share of the first word's echo that is left after each word.
echoes = load("tries-echo").pivot_table("left", "seed", ["units", "scale", "word"])
left = echoes.xs(5, axis=1, level="word")
by_size, by_scale = left[300, 0.95] / left[30, 0.95], left[100, 0.95] / left[100, 0.1]


def fading() -> Figure:
    labels = {"{} units, scale {:g}".format(*setting): setting for setting in left.columns[::-1]}
    medians = pd.DataFrame({label: 100 * echoes[own].median() for label, own in labels.items()})
    table = medians.set_axis(SENTENCE.split())
    return curves({"": table}, "word", "echo of the first word (%)", yscale="log")


def largest_weight(corpus: Corpus, seed: int) -> float:
    return np.abs(MODELS["esn"].fit(corpus, seed).weights["readout"]).max()


def network(units: int, words: int) -> Figure:
    return stack(
        [
            Layer("Word just read", f"one of {words}", 1.5),
            Layer("Reservoir", f"state a: {units:,} logistic units", 2.4, "word vectors", loop="W"),
            Layer("Forecast", f"{words} probabilities", 1.5, "readout", trained=True),
        ]
    )


def ripples(w: Any, word_vectors: Any) -> Any:
    """After each word, how far each unit is from where it would be without any input."""
    state = still = np.full(len(w), 0.5)
    moved = np.zeros((len(word_vectors), len(w)))
    for t, vector in enumerate(word_vectors):
        state = step(state, w, np.pad(vector, (0, len(w) - len(vector))))
        still = step(still, w, np.zeros(len(w)))
        moved[t] = state - still
    return moved


def understand(text: str, grammar: Grammar) -> tuple[list[str], str]:
    """The last sentence that the grammar allows, and a hint if the text goes on."""
    sentence: list[str] = []
    ended = False
    spaced = re.sub(r"\.{3,}", " ", text)  # Three dots mean that the sentence goes on.
    for end, word in TOKEN.findall(spaced.lower()):
        sentence, word = [] if ended else sentence, "[end]" if end else word
        following = grammar.next_words(sentence)
        if not following.get(word):
            allowed = ", ".join(following.index[following > 0])
            return sentence, f"“{word}” can’t come there. These can: {allowed}."
        sentence, ended = sentence if end else [*sentence, word], bool(end)
    if len(sentence) > LONGEST:
        return sentence, f"These are the first {LONGEST} words."
    return sentence, "" if sentence else "Type a sentence."


def _percent(share: float) -> str:
    return "<.001%" if 0 < share < 1e-5 else f"{float(f'{100 * share:.2g}'):g}%"


def _draw(labels: Sequence[Sequence[str]], values: Any, driven: int) -> Figure:
    """Units lie on a spiral, so the first few, which the word pushes on, are in the middle."""
    _, length, units = values.shape
    turns = np.arange(units) * np.pi * (3 - np.sqrt(5))
    spiral = np.sqrt((np.arange(units) + 0.5) / units) * np.exp(1j * turns)
    figure = Figure(figsize=(1.2 + length, 3.6), layout="constrained")
    axes = figure.add_subplot(xlim=(-4.2, 2.5 * length - 1.2), ylim=(7.3, -1.7))
    axes.axis("off")
    for row, title in enumerate(ROWS):
        axes.text(-1.4, 3 * row, title, ha="right", va="center")
        for t, (label, moved) in enumerate(zip(labels[row], values[row])):
            x, y = 2.5 * t, 3 * row
            axes.text(x, y - 1.25, label, ha="center")
            for radius in (1.1, np.sqrt(driven / units)):
                axes.add_patch(Circle((x, y), radius, color="0.5", alpha=0.2, linewidth=0))
            # The cube root keeps faint ripples in sight.
            sizes = (58 * np.cbrt(np.abs(moved) / 0.5)) ** 2 / (units + 20)
            colours = np.where(moved > 0, "#7B3294", "#1B7837")
            axes.scatter(x + spiral.real, y + spiral.imag, sizes, colours, linewidths=0)
    return figure


class Ripple(Explorer):
    """The plain ESN's reservoir. On the site the browser draws its own."""

    def __init__(
        self,
        seed: int = 0,
        units: int = 100,
        reservoir_scale: float = 0.95,
        input_scale: float = 2.0,
        sentences: int = 5000,
        language: str = "frank2008",
    ) -> None:
        self.seed, self.grammar = seed, Grammar.of(language)
        self.corpus = Task.read(language=language, sentences=sentences).sample(seed)
        self.words = list(self.corpus.vocabulary)
        choices = {
            "units": Range(10, 500, range(30, 301, 10)),
            "reservoir_scale": Range(0.0, 8, RESERVOIR_SCALES),
            "input_scale": Range(0.0, 8, INPUT_SCALES),
        }
        start = dict(zip(choices, [units, reservoir_scale, input_scale]))
        super().__init__(self.ponds, choices, CAPTION, start)
        sentence = SENTENCE if "that" in self.words else "girls who cats see chase boys"
        if missing := [word for word in [*sentence.split(), OTHER] if word not in self.words]:
            raise InputError(
                f"This chapter needs words that your language lacks: {', '.join(missing)}. "
                "Choose a language named in the settings, or take yours to chapter 14."
            )
        self.setting |= {"sentence": sentence, "other": OTHER}

    def ponds(self, sentence: str, other: str, **setting: Any) -> dict[str, Any]:
        """The ripples of both sentences and their difference, each with a label."""
        weights = ESN(representation="shuffled", **setting).fit(self.corpus, self.seed).weights
        known, hint = understand(sentence, self.grammar)
        known = known[:LONGEST]
        both = [known, [other, *known[1:]][: len(known)]]
        ours, theirs = (
            ripples(weights["recurrent"], weights["inputs"][[self.words.index(w) for w in words]])
            for words in both
        )
        sizes = np.linalg.norm(ours - theirs, axis=1)
        return {
            "labels": [*both, [_percent(size / (sizes[0] or 1)) for size in sizes]],
            "values": np.array([ours, theirs, ours - theirs]),
            "driven": weights["inputs"].shape[1],
            "hint": hint or (NO_DIFFERENCE if sizes[0] == 0 else ""),
        }

    def for_site(self) -> str:
        data = {
            "controls": self.site_controls(),
            "grammar": for_the_page(self.grammar),
            "rows": ROWS,
            "wordVectors": ratios(self.corpus).round(4).tolist(),
            "seed": self.seed,
            "sentence": SENTENCE,
            "other": OTHER,
            "longest": LONGEST,
            "noDifference": NO_DIFFERENCE,
        }
        return scripted("ripple", data, self.caption)

    def _figure(self, setting: Mapping[str, Any]) -> str:
        ponds = self.ponds(**setting)
        hint = f"<strong>{escape(ponds.pop('hint'))}</strong>"
        drawn = picture(_draw(**ponds), f"What is left: {', '.join(ponds['labels'][2])}")
        return f"<p>{hint}</p>{drawn}<p>{escape(self.caption)}</p>"

    def _rows(self) -> list[Any]:
        sliders = super()._rows()
        boxes = {
            "sentence": ipywidgets.Text(self.setting["sentence"], continuous_update=False),
            "other": ipywidgets.Dropdown(options=self.words, value=self.setting["other"]),
        }
        self.inputs |= boxes
        return [*map(labelled_row, ROWS, boxes.values()), *sliders]
