"""Chapter 4: shuffled word vectors are blended into ESN+'s, and what that does."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import HTML
from matplotlib.figure import Figure
from scipy.spatial.distance import pdist, squareform

from esnbook.display.charts import draw_chart, rows
from esnbook.display.looks import kinds_of_word
from esnbook.display.notebook import CHECKED_IN_THE_RUN, picture
from esnbook.studies import mechanism
from esnbook.widgets.explorer import Explorer, Range
from esnbook.widgets.scripts import controls_for, scripted, toy
from esnlab import ESN, Corpus, compare, cosine, frank2008, ratios
from esnlab.base.arrays import Array
from esnlab.papers.frank2008 import language
from esnlab.papers.frank2008.experiment import clumping

WIDTH, HEIGHT = 340, 300  # Of the map, in the units of its SVG.
LETTER, LINE = 7, 13  # The room that a label needs.
SHARES = [n / 50 for n in range(51)]
LOOKS: dict[str, dict[str, Any]] = {
    "N": {"label": "noun", "color": "#7B3294", "marker": "o"},
    "V": {"label": "verb", "color": "#009E73", "marker": "D"},
    "": {"label": "other word", "color": "#999999", "marker": "v"},
}
CAPTION = (
    "With shuffled vectors the words are scattered, and with counted vectors they form groups. Two "
    "words lie close together on this map if they lead to similar states of the reservoir. The "
    "directions on the map have no meaning. The word [end] stands for the end of a sentence."
)
GIVEN: set[str] = set()
vector_scores = mechanism.vector_scores()


def flattened(states: Any, start: Any) -> Any:
    """Points in a plane that are about as far apart as the states, by the SMACOF algorithm."""
    wanted, points = pdist(states), start
    for _ in range(50):
        pull = squareform(wanted / np.maximum(pdist(points), 1e-12))
        points = (pull.sum(axis=1, keepdims=True) * points - pull @ points) / len(points)
    return points


def labelled(marks: Any, words: Sequence[str], before: Any) -> Any:
    """The middle of each label: a free place near its mark, and near where it was ``before``."""
    x, y = np.meshgrid(np.arange(0, WIDTH, 3), np.arange(LINE // 2, HEIGHT - LINE // 2, 3))
    taken = [(*mark, 5.0, 5.0) for mark in marks]  # Boxes: their middles and half their sizes.
    for word, mark, old in zip(words, marks, before):
        half = LETTER * len(word) / 2 + 1
        cost = np.hypot(np.maximum(abs(x - mark[0]) - half, 0), y - mark[1])
        cost += 0.3 * np.hypot(x - old[0], y - old[1])
        cost[:, (x[0] < half) | (x[0] > WIDTH - half)] = np.inf
        for at_x, at_y, wide, high in taken:
            covered = abs(y[:, 0] - at_y) < high + LINE / 2, abs(x[0] - at_x) < wide + half
            cost[np.ix_(*covered)] = np.inf
        best = cost.argmin()
        taken.append((x.flat[best], y.flat[best], half, LINE / 2))
    return np.array(taken[len(marks) :])[:, :2]


class Blend(Explorer):
    """Attractors for the word vectors ``(1 - share) × ratios + share × shuffled``."""

    def __init__(
        self,
        seed: int = 0,
        units: int = 100,
        reservoir_scale: float = 0.95,
        input_scale: float = 2.0,
    ) -> None:
        corpus, truth = frank2008.training_grammar().sample(5000, seed), frank2008.true_grammar()
        self.network, plain = (
            ESN(units, reservoir_scale, input_scale, representation).fit(corpus, seed)
            for representation in ("ratios", "shuffled")
        )
        self.ratios, self.shuffled = self.network.weights["inputs"], plain.weights["inputs"]
        self.words = list(corpus.vocabulary)
        classes = {"N_fem": "N", "N_male": "N", "N_anim": "N", "V": "V"}
        kinds = {word: kind for name, kind in classes.items() for word in truth.category(name)}
        self.kinds = [kinds.get(word, "") for word in self.words]
        choices = {"shuffling": Range(0.0, 1.0, SHARES)}
        super().__init__(self.map_at, choices, CAPTION, {"shuffling": 1.0})

    def attractors(self, share: float) -> Any:
        self.network.weights["inputs"] = (1 - share) * self.ratios + share * self.shuffled
        return self.network.attractors()

    def maps(self, shares: Sequence[float]) -> Iterator[dict[str, Any]]:
        """By falling share. Each starts from the last, so that the words glide and do not jump."""
        # From the shuffled end, so that the map has no clumps but those that the states have.
        states = self.attractors(1)
        points = np.linalg.svd(states - states.mean(axis=0))[0][:, :2]
        labels = None
        for share in sorted(shares, reverse=True):
            states = self.attractors(share)
            points = flattened(states, points)
            spans = np.ptp(points, axis=0) / [WIDTH - 90, HEIGHT - 70]
            middle = (points.min(axis=0) + points.max(axis=0)) / 2
            marks = (points - middle) / (spans.max() or 1) + [WIDTH / 2, HEIGHT / 2]
            labels = labelled(marks, self.words, marks if labels is None else labels)
            note = "All words lead to the same state."
            if pdist(states).any():
                note = (
                    f"The distance between words of the same kind is {clumping(states):.0%} of the "
                    "distance between words of different kinds. Near 100%, there are no groups."
                )
            yield {"marks": marks.round(1).tolist(), "labels": labels.tolist(), "note": note}

    def map_at(self, shuffling: float) -> dict[str, Any]:
        on_the_way = [share for share in SHARES[::5] if share > shuffling]
        return list(self.maps([*on_the_way, shuffling]))[-1]

    def _page_data(self, shares: Sequence[float]) -> dict[str, Any]:
        return {
            "size": [WIDTH, HEIGHT],
            "looks": LOOKS,
            "words": self.words,
            "kinds": self.kinds,
            "maps": list(self.maps(shares))[::-1],
        }

    def for_site(self) -> str:
        (slider,) = self.site_controls()
        data = self._page_data(slider["values"])
        views = [{"map": n, "note": found.pop("note")} for n, found in enumerate(data["maps"])]
        return scripted("blend", data | {"control": slider, "views": views}, self.caption)

    def two_ends(self, label: str, notes: Mapping[str, str], caption: str) -> HTML:
        """The map with two buttons. ``notes`` names them, the shuffled end first."""
        data = self._page_data(SHARES)
        for found in data["maps"]:
            del found["note"]
        (buttons,) = controls_for({"vectors": list(notes)})
        shuffled, counted = notes.values()
        views = [{"map": len(SHARES) - 1, "note": shuffled}, {"map": 0, "note": counted}]
        return toy("blend", data | {"control": buttons | {"label": label}, "views": views}, caption)

    def _figure(self, setting: Mapping[str, Any]) -> str:
        found = self.map_at(**setting)
        marks, figure = np.array(found["marks"]), Figure(figsize=(4.6, 4.4), layout="constrained")
        axes = figure.add_subplot(xlim=(0, WIDTH), ylim=(HEIGHT, 0), aspect="equal")
        axes.axis("off")
        for word, kind, mark, label in zip(self.words, self.kinds, marks, found["labels"]):
            axes.plot(*zip(mark, label), color="0.7", linewidth=0.6)
            weight = "bold" if kind.startswith("N") else "normal"
            axes.text(label[0], label[1], word, ha="center", va="center", fontsize=8, weight=weight)
        for kind, shape in LOOKS.items():
            axes.plot(*marks[np.array(self.kinds) == kind].T, linestyle="", markersize=6, **shape)
        figure.legend(loc="outside upper center", ncols=3, columnspacing=0.6, handletextpad=0)
        note = f"<p><strong>{found['note']}</strong></p>"
        return f"{picture(figure, found['note'])}{note}<p>{escape(self.caption)}</p>"


def word_vectors(vectors: Any, words: Sequence[str]) -> Figure:
    kinds = kinds_of_word()
    labels = [word for group in kinds.values() for word in group]
    order = [words.index(word) for word in labels]
    figure, axes = plt.subplots(figsize=(5, 4.8))
    image = axes.imshow(vectors[np.ix_(order, order)], cmap="Greys", aspect="auto")
    axes.set_yticks(range(len(words)), labels, fontsize=9)

    # There is no room for a word under each column, so the columns are named by their kind.
    nouns = len(kinds["female"] + kinds["male"] + kinds["animal"])
    borders = np.array([0, nouns, nouns + len(kinds["verb"]), len(words)]) - 0.5
    axes.set_xticks((borders[:-1] + borders[1:]) / 2, ["nouns", "verbs", "others"])
    axes.tick_params(length=0)
    for border in borders[1:-1]:
        axes.axvline(border, color="#0072B2", linewidth=1)
    axes.set_xlabel("neighbour, in the same order as the rows")
    figure.colorbar(image, label="ratio", shrink=0.6)
    return figure


def nouns_are_alike(vectors: Any, words: Sequence[str]) -> bool:
    boys, girls, see = (vectors[words.index(word)] for word in ("boys", "girls", "see"))
    same_neighbours = np.array_equal(boys > 0, girls > 0)
    return bool(same_neighbours and cosine(boys, girls) > 0.8 and cosine(boys, see) < 0.3)


def by_vectors() -> Figure:
    names = {
        "0": "counted (ESN+)",
        "1": "shuffled (plain ESN)",
        mechanism.BY_CLASS: "one vector per class",
    }
    runs = {}
    for kind, scores in vector_scores.drop(columns="markov").items():
        name = names.get(kind) or f"{float(kind):.0%} shuffled"
        runs["esn+", name] = scores
    chart = rows({"": pd.DataFrame(runs)}, "score with new roles", (0.7, 1))
    return draw_chart(chart | {"legend": False})


class _BlendWithZeros(mechanism.OtherVectors):
    """A blend that keeps a 0 wherever the counted vectors have one."""

    def _word_vectors(self, corpus: Corpus, seed: int) -> Array:
        return np.where(ratios(corpus) > 0, super()._word_vectors(corpus, seed), 0)


def _score_of_a_blend_with_zeros(share: float) -> float:
    """Its mean score on the systematicity test, over five repetitions."""
    models = {"blend": _BlendWithZeros(vectors=str(share))}
    scores = compare(language.task("systematicity"), models=models, repetitions=5).scores
    return float(scores.groupby("model")["score"].mean()["blend"])


def statements() -> dict[str, Any]:
    score = vector_scores.mean()
    counted, quarter, shuffled = score[["0", "0.25", "1"]]
    by_class = score[mechanism.BY_CLASS]
    with_zeros = _score_of_a_blend_with_zeros(0.25)
    blind_guess = mechanism.blind_guess()
    return {
        f"So {50 / 1000:.0%} of all words are see": True,
        f"we would expect {40 * 50 / 1000:.0f} of those neighbours": True,
        "The vectors of boys and girls are very similar": CHECKED_IN_THE_RUN,
        "For ESN+, the new sentence is almost the same as the familiar one": CHECKED_IN_THE_RUN,
        "For the plain ESN, the two sentences are very different": CHECKED_IN_THE_RUN,
        f"ESN+ scores {counted:.2f}, but with a blend that is only one quarter": True,
        f"already scores about {blind_guess:.1f}": True,
        f"it falls to about the plain ESN's score of {shuffled:.2f}": abs(quarter - shuffled)
        < 0.02,
        f"It scores {with_zeros:.2f}, almost as well as ESN+": with_zeros > counted - 0.015,
        "even the plain ESN does much better than a blind guess": shuffled > blind_guess + 0.15,
        f"at least as well as counting, with a score of {by_class:.2f}": by_class > counted,
        "What matters is that the words of a class switch on the same units": (
            min(by_class, counted, with_zeros) > shuffled + 0.05
        ),
    }
