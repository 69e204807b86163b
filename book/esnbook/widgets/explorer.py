"""Sliders that recompute with a kernel, and redraw from shipped numbers without one."""

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import ipywidgets
import pandas as pd
from IPython.display import HTML, display

from esnbook.display.charts import Chart, draw_chart
from esnbook.display.notebook import building_site, picture, table_html
from esnbook.widgets.live import Live, labelled_row
from esnbook.widgets.scripts import controls_for, scripted
from esnlab import InputError


@dataclass
class Range:
    """Any value from ``low`` to ``high`` with a kernel; the ``stored`` ones on the site.

    The values are whole numbers if all of these are. ``log`` spaces them by their ratios.
    """

    low: float
    high: float
    stored: Sequence[float]
    log: bool = False

    @property
    def whole(self) -> bool:
        return all(isinstance(value, int) for value in (self.low, self.high, *self.stored))

    def including(self, value: float) -> "Range":
        stored = sorted({*self.stored, value})
        return Range(min(self.low, value), max(self.high, value), stored, self.log and value > 0)

    def value_at(self, share: float) -> float:
        """The value at a share of the way along the slider, to three digits."""
        if self.log:
            value = self.low * (self.high / self.low) ** share
        else:
            value = self.low + (self.high - self.low) * share
        value = min(max(float(f"{value:.3g}"), self.low), self.high)
        return round(value) if self.whole else value

    def share_of(self, value: float) -> float:
        if self.log:
            return math.log(value / self.low) / math.log(self.high / self.low)
        return (value - self.low) / (self.high - self.low)


def _control(label: str, values: Range | Sequence[Any], start: Any) -> tuple[Any, Any]:
    """A row of widgets for one setting, and the widget in it that holds the value."""
    if not isinstance(values, Range):
        if isinstance(start, str):
            style = {"button_width": "auto"}
            choice = ipywidgets.ToggleButtons(options=values, value=start, style=style)
        else:
            choice = ipywidgets.SelectionSlider(
                options=values, value=start, continuous_update=False
            )
        return labelled_row(label, choice), choice

    # A slider would round what is typed to its nearest step, so a box holds the value.
    kind = ipywidgets.BoundedIntText if values.whole else ipywidgets.BoundedFloatText
    box = kind(start, min=values.low, max=values.high, layout={"width": "6em", "flex": "none"})
    if not values.whole:
        box.step = 0.01
    slider = ipywidgets.FloatSlider(
        values.share_of(start), max=1, step=0.002, readout=False, continuous_update=False
    )

    def follow_slider(change: Any) -> None:
        if slider.value != values.share_of(box.value):
            box.value = values.value_at(slider.value)

    def follow_box(change: Any) -> None:
        slider.value = values.share_of(box.value)

    slider.observe(follow_slider, "value")
    box.observe(follow_box, "value")
    return labelled_row(label, slider, box), box


def mean_scores(chart: Chart) -> dict[str, list[float | None]]:
    """Each line's mean over all its points: for each test, if the panels' titles name several."""
    tests: dict[str, list[pd.DataFrame]] = {}
    for panel in chart["panels"]:
        test = panel["title"].partition(", ")[2] or "all points"
        tests.setdefault(test, []).append(pd.DataFrame(panel["lines"], dtype=float))
    means = {test: pd.concat(lines, axis=1).mean(axis=1) for test, lines in tests.items()}
    return {test: [None if math.isnan(m) else round(m, 3) for m in means[test]] for test in means}


class Explorer:
    """A chart with a control for each argument of the function that makes it.

    ``choices`` gives each argument a :class:`Range`, or a list of its few values. ``start`` gives
    the values shown first, if not the first ones. ``means`` adds the mean of each line.
    """

    def __init__(
        self,
        chart: Callable[..., Chart],
        choices: Mapping[str, Range | Sequence[Any]],
        caption: str,
        start: Mapping[str, Any] | None = None,
        means: bool = True,
    ) -> None:
        self.chart, self.caption, self.means = chart, caption, means
        self.setting = {name: _stored(values)[0] for name, values in choices.items()}
        self.setting.update(start or {})
        self.choices = {
            name: values.including(self.setting[name]) if isinstance(values, Range) else values
            for name, values in choices.items()
        }

    def _ipython_display_(self) -> None:
        if building_site():
            display(HTML(self.for_site()))
        else:
            self._show_live()

    def site_controls(self) -> list[dict[str, Any]]:
        choices = {label_of(name): _stored(values) for name, values in self.choices.items()}
        start = {label_of(name): value for name, value in self.setting.items()}
        return controls_for(choices, start)

    def for_site(self) -> str:
        """The chart at every combination of stored values, with sliders that pick one."""
        stored = {name: _stored(values) for name, values in self.choices.items()}
        charts = []
        for values in itertools.product(*stored.values()):
            chart = self.chart(**dict(zip(stored, values)))
            charts.append(chart | {"means": mean_scores(chart) if self._has_means(chart) else {}})
        data = {"controls": self.site_controls(), "charts": charts}
        return scripted("explorer", data, self.caption)

    def _has_means(self, chart: Chart) -> bool:
        return self.means and "kind" not in chart

    def _figure(self, setting: Mapping[str, Any]) -> str:
        chart = self.chart(**setting)
        html = picture(draw_chart(chart), self.caption)
        if note := chart.get("note"):
            html += f'<p style="white-space: pre-line">{escape(note)}</p>'
        if not self._has_means(chart):
            return html + f"<p>{escape(self.caption)}</p>"
        labels = [look["label"] for look in chart["looks"]]
        means = pd.DataFrame(mean_scores(chart), index=labels, dtype=float).T
        return html + table_html(means.rename_axis(f"mean {chart['y']}"), self.caption, digits=3)

    def _labelled_figure(self, setting: Mapping[str, Any]) -> str:
        return self._figure(setting) + described(setting)

    def _rows(self) -> list[Any]:
        """The rows of controls. ``inputs`` gets the widget that holds each setting."""
        rows, self.inputs = [], {}
        for name, values in self.choices.items():
            widgets, self.inputs[name] = _control(label_of(name), values, self.setting[name])
            rows.append(widgets)
        return rows

    def _show_live(self) -> None:
        self.live = Live(self._rows(), self._labelled_figure(self.setting))
        for widget in self.inputs.values():
            widget.observe(self._redraw, "value")

    def _redraw(self, change: object) -> None:
        wanted = {name: widget.value for name, widget in self.inputs.items()}
        if wanted == self.setting:
            return
        live = self.live
        try:
            live.box.add_class("esn-busy")
            live.status.value = "Working…"
            live.show(self._labelled_figure(wanted))
            self.setting, live.status.value = wanted, ""
        except KeyboardInterrupt:
            live.status.value = "Interrupted, so the controls went back."
        except Exception as error:
            live.status.value = f"That failed: {error}"
            if not isinstance(error, InputError):
                raise
        finally:
            live.box.remove_class("esn-busy")
            # If there is no new figure, the controls go back to the one that is shown.
            for name, widget in self.inputs.items():
                widget.value = self.setting[name]


def described(setting: Mapping[str, Any]) -> str:
    values = "; ".join(f"{label_of(name)} = {value}" for name, value in setting.items())
    return f'<p class="esn-setting">Settings: {escape(values)}.</p>'


def label_of(name: str) -> str:
    return name.replace("_", " ")


def _stored(values: Range | Sequence[Any]) -> list[Any]:
    return list(values.stored if isinstance(values, Range) else values)
