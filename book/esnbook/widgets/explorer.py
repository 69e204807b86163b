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
from esnbook.widgets.scripts import FOLDER, scripted, sheet
from esnlab import InputError

RUN_ALL = "To get the controls, choose Run All."


def _view(widget: Any) -> dict[str, Any]:
    """A widget's view, with something to show where no kernel is running."""
    # Colab has ipywidgets 7, whose widgets don't give their view themselves.
    view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    return {"application/vnd.jupyter.widget-view+json": view, "text/plain": RUN_ALL}


def show_live(controls: Any, html: str) -> Callable[[str], None]:
    """Show a widget, and some HTML under it. Returns a function that replaces the HTML.

    A widget dies with its kernel. The HTML is an ordinary output, which a saved notebook keeps,
    and it hides what is left of the widget. It dims while the widget has the class ``esn-busy``.
    """

    def wrapped(html: str) -> HTML:
        hint = '<p class="esn-rerun">If there are no controls above, choose Run All.</p>'
        return HTML(f'<div class="esn-live">{sheet(FOLDER / "live.css")}{hint}{html}</div>')

    controls.add_class("esn-live-controls")
    display(_view(controls), raw=True)
    handle = display(wrapped(html), display_id=True)
    return lambda html: handle.update(wrapped(html))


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
    name = ipywidgets.Label(label, layout={"width": "8em", "flex": "none"})
    if not isinstance(values, Range):
        buttons = ipywidgets.ToggleButtons(
            options=values, value=start, style={"button_width": "auto"}
        )
        return ipywidgets.HBox([name, buttons]), buttons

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
    return ipywidgets.HBox([name, slider, box]), box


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
        """What ``addControls`` in controls.js needs. Names get buttons, and numbers a slider."""
        return [
            {
                "name": _label(name),
                "values": _stored(values),
                "start": self.setting[name],
                "buttons": isinstance(self.setting[name], str),
            }
            for name, values in self.choices.items()
        ]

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
        values = ", ".join(f"{_label(name)} {value}" for name, value in setting.items())
        html = picture(draw_chart(chart), self.caption)
        html += f'<p class="esn-setting">Drawn for {escape(values)}.</p>'
        if note := chart.get("note"):
            html += f'<p style="white-space: pre-line">{escape(note)}</p>'
        if not self._has_means(chart):
            return html + f"<p>{escape(self.caption)}</p>"
        labels = [look["label"] for look in chart["looks"]]
        means = pd.DataFrame(mean_scores(chart), index=labels, dtype=float).T
        return html + table_html(means.rename_axis(f"mean {chart['y']}"), self.caption, digits=3)

    def _show_live(self) -> None:
        rows, self.inputs = [], {}
        for name, values in self.choices.items():
            row, self.inputs[name] = _control(_label(name), values, self.setting[name])
            self.inputs[name].observe(self._redraw, "value")
            rows.append(row)
        self.status = ipywidgets.Label()
        self.controls = ipywidgets.VBox([*rows, self.status])
        self._replace_figure = show_live(self.controls, self._figure(self.setting))

    def _redraw(self, change: object) -> None:
        wanted = {name: widget.value for name, widget in self.inputs.items()}
        if wanted == self.setting:
            return
        try:
            self.controls.add_class("esn-busy")
            self.status.value = "Working…"
            self._replace_figure(self._figure(wanted))
            self.setting, self.status.value = wanted, ""
        except KeyboardInterrupt:
            self.status.value = "Interrupted."
        except Exception as error:
            self.status.value = f"That failed: {error}"
            if not isinstance(error, InputError):
                raise
        finally:
            self.controls.remove_class("esn-busy")
            # If there is no new figure, the controls go back to the one that is shown.
            for name, widget in self.inputs.items():
                widget.value = self.setting[name]


def _label(name: str) -> str:
    return name.replace("_", " ")


def _stored(values: Range | Sequence[Any]) -> list[Any]:
    return list(values.stored if isinstance(values, Range) else values)
