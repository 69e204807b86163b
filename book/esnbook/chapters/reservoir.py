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
from scipy.special import expit

from esnbook.display.charts import curves
from esnbook.display.diagrams import Layer, stack
from esnbook.display.notebook import CHECKED_IN_THE_RUN, note_unless, picture
from esnbook.studies import tries
from esnbook.studies.stored import load
from esnbook.widgets.explorer import Explorer, Range
from esnbook.widgets.grammars import for_the_page
from esnbook.widgets.live import labelled_row
from esnbook.widgets.scripts import scripted
from esnlab import ESN, Grammar, frank2008, ratios
from esnlab.reservoir import step

SENTENCE, OTHER, LONGEST = tries.SENTENCE, tries.OTHER, 10
RESERVOIR_SCALES = [0, 0.02, 0.05, 0.1, 0.15, *(n / 10 for n in range(2, 10)), 0.95, 1.25, 1.5]
RESERVOIR_SCALES += [2, 2.5, 3, 3.5, 4, 5, 6, 7, 8]
INPUT_SCALES = [0, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1, 1.5, 2, 3, 4, 6, 8]
# A sentence's end, or a word, as in typing.js.
TOKEN = re.compile(r"""(\[end\][.!?]*|[.!?]+)|((?:(?!\[end\])[^\s.!?,;:…"“”„'‘’«»()])+)""")
ROWS = ["Sentence A", "Sentence B", "Their difference"]
NO_DIFFERENCE = "To the reservoir the two first words are the same, so there is no echo to follow."
CAPTION = (
    "The two sentences soon lead to almost the same state, because the echo of the first word "
    "fades. The words push on the units in the centre of a circle. In the first two rows, a dot is "
    "purple if the unit's value is higher than it would be without any words, and green if it is "
    "lower. In the bottom row, purple means higher in A than in B. A larger dot means a larger "
    "difference. You can change sentence A by typing, or with the word buttons."
)
GIVEN = {"0.95", "0.1"}  # The two reservoir scales of the stored echoes.
# For each stored reservoir, the proportion of the first word's echo that is left after each word.
echoes = load("tries-echo").pivot_table("left", "seed", ["units", "scale", "word"])


def fading() -> Figure:
    lines = {
        f"{units} units, reservoir scale {scale}": 100 * echoes[units, scale].median()
        for units, scale in [(300, 0.95), (100, 0.95), (30, 0.95), (100, 0.1)]
    }
    table = pd.DataFrame(lines).set_axis(SENTENCE.split())
    labels = ("word just read", "echo of the first word (%)")
    figure = curves({"": table}, *labels, yscale="log")
    figure.axes[0].set_yticks([100, 1, 0.01, 0.0001, 0.000001])
    figure.set_figheight(3.6)
    return figure


def network(units: int) -> Figure:
    words = len(frank2008.true_grammar().vocabulary)
    return stack(
        [
            Layer("Word just read", f"one of {words} words", 1.5),
            Layer("Reservoir", f"{units:,} units", 2.4, "word vectors", loop="weights"),
            Layer("Prediction", f"{words} probabilities", 1.5, "readout", trained=True),
        ]
    )


def check_use_of_the_echo(verb_probability: Mapping[str, float]) -> None:
    where_a_noun_follows, where_a_verb_follows = verb_probability.values()
    note_unless(
        where_a_verb_follows > where_a_noun_follows + 0.1,
        "Your network makes little use of the echo. It may need more units or a larger reservoir "
        "scale.",
    )


def _kept_by_each_word(input_scale: float) -> float:
    """The factor by which a word shrinks the echo, in one reservoir at this input scale."""
    corpus = frank2008.training_grammar().sample(1000, 0)
    network = ESN(input_scale=input_scale, representation="shuffled").fit(corpus, 0)
    states = network.states([SENTENCE.split(), [OTHER, *SENTENCE.split()[1:]]])
    distances = np.linalg.norm(states.loc[0] - states.loc[1], axis=1)
    return float(distances[5] / distances[0]) ** (1 / 5)


def statements() -> dict[str, Any]:
    medians = echoes.median()
    # The factor by which each word shrinks the echo, over the five words after the first.
    kept = medians.xs(6, level="word") ** (1 / 5)
    by_scale = kept[100, 0.95] / kept[100, 0.1]
    by_size = kept[300, 0.95] / kept[30, 0.95]
    return {
        f"We connect {ESN().density:.0%} of the pairs": True,
        f"a push of 0.5 × 0.6 = {0.5 * 0.6}. If the word pushes with 1.1": True,
        f"Our total of 1.4 becomes {expit(0.5 * 0.6 + 1.1):.2f}": True,
        f"the totals 1.0 and 1.4 differ by 0.4, but they become {expit(1):.2f}": True,
        f"which differ by only {expit(1.4) - expit(1):.2f}": True,
        f"we made {len(echoes)} reservoirs at each of four settings": len(kept) == 4,
        "The reservoir scale matters far more than the number of units": by_scale > 4 * by_size,
        "the echo shrinks to about a fifth with every further word": round(1 / kept[100, 0.95])
        == 5,
        "it shrinks to about a fiftieth": round(1 / kept[100, 0.1], -1) == 50,
        "the input scale has little effect on how fast the echo fades": (
            0.5 < _kept_by_each_word(0.1) / _kept_by_each_word(8) < 2
        ),
        "it expects a verb much more strongly in the second case": CHECKED_IN_THE_RUN,
        "How quickly it fades depends mainly on the reservoir scale": by_scale > 4 * by_size,
        "can still use the echo": CHECKED_IN_THE_RUN,
    }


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
    return "<0.001%" if 0 < share < 1e-5 else f"{float(f'{100 * share:.2g}'):g}%"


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
    ) -> None:
        self.seed = seed
        self.grammar = Grammar.of("frank2008")
        self.corpus = frank2008.training_grammar().sample(sentences, seed)
        self.words = list(self.corpus.vocabulary)
        choices = {
            "units": Range(10, 500, range(30, 301, 10)),
            "reservoir_scale": Range(0.0, 8, RESERVOIR_SCALES),
            "input_scale": Range(0.0, 8, INPUT_SCALES),
        }
        start = dict(zip(choices, [units, reservoir_scale, input_scale]))
        super().__init__(self.ponds, choices, CAPTION, start)
        self.setting |= {"sentence": SENTENCE, "other": OTHER}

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
        return [*map(labelled_row, ["Sentence A", "First word of B"], boxes.values()), *sliders]
