"""Controls and their figure in a notebook, through a reload and a restart."""

from collections.abc import Sequence
from typing import Any

import ipywidgets
from IPython.display import HTML, display

from esnbook import reader
from esnbook.widgets.scripts import FOLDER, sheet

RUN_ALL = "To get this figure's controls, choose Run All."
RELOAD = "The controls were just installed. To get them, reload this page and choose Run All."


def labelled_row(label: str, *widgets: Any) -> Any:
    name = ipywidgets.Label(label, layout={"width": "9em", "flex": "none"})
    return ipywidgets.HBox([name, *widgets], layout={"align_items": "center"})


class Live:
    """Rows of controls over a figure. All are widgets, which a reloaded page finds again.

    A widget dies with its kernel, so a still copy follows as an ordinary output. A saved notebook
    keeps that, and it shows whenever the controls can't work.
    """

    def __init__(self, rows: Sequence[Any], html: str) -> None:
        self.status = ipywidgets.Label()
        self.figure = ipywidgets.HTML(html).add_class("esn-drawing")
        self.box = ipywidgets.VBox([*rows, self.status, self.figure]).add_class("esn-live")
        # Colab has ipywidgets 7, whose widgets don't give their view themselves.
        view = {"version_major": 2, "version_minor": 0, "model_id": self.box.model_id}
        display({"application/vnd.jupyter.widget-view+json": view, "text/plain": ""}, raw=True)
        self.still = display(self._still(), display_id=True)

    def _still(self) -> HTML:
        hint = f"<p><strong>{RELOAD if reader.widgets_are_new else RUN_ALL}</strong></p>"
        return HTML(
            f'{sheet(FOLDER / "live.css")}<div class="esn-still">{hint}{self.figure.value}</div>'
        )

    def show(self, html: str) -> None:
        self.figure.value = html
        if self.still:  # Outside a notebook there is none.
            self.still.update(self._still())
