"""One large picture of the score against a setting, on which a reader's tries leave marks."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from esnbook.display.by_word import by_word, picture_with_key
from esnbook.display.looks import named
from esnbook.display.notebook import picture
from esnbook.widgets.explorer import Explorer, Range, label_of

# For each model, its score at each position of the test.
Scores = dict[str, pd.Series]
Setting = Mapping[str, Any]


@dataclass
class Curve:
    """The mean scores of many stored networks, at several values of one setting.

    ``runs`` has a row for each repetition, and a column for each pair of a model and a value.
    """

    runs: pd.DataFrame
    ticks: Sequence[float]
    log: bool = False

    def set_up(self, axes: Axes, setting: str) -> None:
        axes.set(xscale="log" if self.log else "linear", xlabel=label_of(setting))
        axes.set_xticks(self.ticks, [f"{tick:g}" for tick in self.ticks])
        axes.minorticks_off()
        axes.grid(axis="y", color="0.9")

    def draw(self, axes: Axes, model: str) -> None:
        runs = self.runs[model]
        colour = named(model)["color"]
        axes.fill_between(runs.columns, runs.min(), runs.max(), color=colour, alpha=0.25, lw=0)
        axes.plot(runs.mean(), color=colour, linewidth=1.5)

    def for_site(self, models: Sequence[str]) -> dict[str, Any]:
        tables = [self.runs[model].round(3) for model in models]
        return {
            "log": self.log,
            "ticks": list(self.ticks),
            "values": tables[0].columns.tolist(),
            "means": [table.mean().round(3).tolist() for table in tables],
            "lows": [table.min().tolist() for table in tables],
            "highs": [table.max().tolist() for table in tables],
        }


@dataclass
class Backdrop:
    """What the large picture shows before any try.

    There is a curve for each setting, while the other settings keep the values in ``held``.
    ``baseline`` is a name and a score, and ``limits`` are the ends of the axis of scores.
    """

    curves: Mapping[str, Curve]
    held: Setting
    baseline: tuple[str, float]
    limits: tuple[float, float]

    @property
    def models(self) -> list[str]:
        return list(next(iter(self.curves.values())).runs.columns.unique(0))

    def key(self, setting: str) -> str:
        """A sentence that says which networks the curve of this setting stands for."""
        count = len(self.curves[setting].runs)
        others = [
            f"{label_of(name)} = {value:g}" for name, value in self.held.items() if name != setting
        ]
        return (
            f"A line shows the average of {count} networks at each value, with "
            f"{' and '.join(others)}. Its band runs from the worst of them to the best. A big "
            "mark is one network with the present settings, which may be above or below the line "
            "by chance. Your earlier tries stay as small marks."
        )

    def figure(self, setting: str) -> Figure:
        figure = Figure(figsize=(6.6, 3.4), layout="constrained")
        axes = figure.add_subplot(ylabel="average score", ylim=self.limits)
        self.curves[setting].set_up(axes, setting)
        for model in self.models:
            self.curves[setting].draw(axes, model)
        name, score = self.baseline
        axes.axhline(score, color="0.3", linestyle="--", linewidth=1)
        axes.text(1, score, name, transform=axes.get_yaxis_transform(), ha="right", va="bottom")
        return figure


class Tries(Explorer):
    """Sliders that train networks. The large picture's axis is the slider that was moved last.

    ``train`` takes the settings and a ``seed``, and gives each model's scores.
    """

    def __init__(
        self,
        train: Callable[..., Scores],
        choices: Mapping[str, Range | Sequence[Any]],
        start: Setting,
        backdrop: Backdrop,
        examples: Mapping[str, str],
        caption: str,
    ) -> None:
        with_a_seed = {**choices, "seed": Range(0, 1000, [start["seed"]])}
        super().__init__(train, with_a_seed, caption, start)
        self.backdrop = backdrop
        self.examples = examples
        self.axis = next(iter(backdrop.curves))
        self.tries: list[tuple[Setting, Scores]] = []

    def site_data(self) -> dict[str, Any]:
        """What ``addTries`` in tries.js needs, with the scores at the first setting."""
        backdrop = self.backdrop
        curves = {
            label_of(name): curve.for_site(backdrop.models) | {"key": backdrop.key(name)}
            for name, curve in backdrop.curves.items()
        }
        return {
            "controls": self.site_controls()[:-1],  # A button takes the place of the seed.
            "curves": curves,
            "baseline": backdrop.baseline,
            "limits": backdrop.limits,
            "chart": by_word(self.chart(**self.setting), self.examples),
        }

    def comparable_tries(self, setting: Setting) -> list[tuple[Setting, Scores]]:
        """The tries that differ from this setting only along the axis, or in their seed."""
        others = [name for name in self.backdrop.curves if name != self.axis]
        return [
            (tried, scores)
            for tried, scores in self.tries
            if all(tried[name] == setting[name] for name in others)
        ]

    def _figure(self, setting: Setting) -> str:
        scores = self.chart(**setting)
        for name in self.backdrop.curves:
            if setting[name] != self.setting[name]:
                self.axis = name

        figure = self.backdrop.figure(self.axis)
        (axes,) = figure.axes
        for model in self.backdrop.models:
            look: dict[str, Any] = named(model) | {"linestyle": "", "markeredgecolor": "0.1"}
            for tried, earlier in self.comparable_tries(setting):
                small: dict[str, Any] = look | {"label": "", "markersize": 6}
                axes.plot(tried[self.axis], earlier[model].mean(), **small)
            average = scores[model].mean()
            large: dict[str, Any] = look | {
                "label": f"{look['label']}: {average:.2f}",
                "markersize": 12,
            }
            axes.plot(setting[self.axis], average, **large)
        figure.legend(loc="outside upper center", ncols=2)
        self.tries.append((dict(setting), scores))

        return (
            f"{picture(figure, f'The average score against the {label_of(self.axis)}.')}"
            f"<p>{escape(self.backdrop.key(self.axis))}</p>"
            f"{picture_with_key(by_word(scores, self.examples))}"
            f"<p>{escape(self.caption)}</p>"
        )
