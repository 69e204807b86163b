"""A table that changes with its controls, and needs no kernel."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from IPython.display import HTML

from esnbook.widgets.scripts import every_view, toy


@dataclass
class Cell:
    """``look`` names a style of tables.css. A cell may hold ``filled`` and ``empty`` dots."""

    text: str = ""
    look: str = "plain"
    span: int = 1
    filled: int = 0
    empty: int = 0


@dataclass
class View:
    """The table at one setting, with a ``note`` above it that says what to see."""

    note: str
    head: list[list[Cell]]
    body: list[list[Cell]]


def changing_table(
    view: Callable[..., View],
    choices: Mapping[str, Sequence[Any]],
    caption: str,
    start: Mapping[str, Any] | None = None,
) -> HTML:
    """A control for each of the ``choices``, whose values go to ``view`` in that order."""
    data = every_view(lambda *values: asdict(view(*values)), choices, start)
    return toy("tables", data, caption)


def table_with_a_question(
    view: Callable[[str], View], question: str, choice: Mapping[str, Sequence[str]], before: View
) -> HTML:
    """The table shows ``before`` until the reader answers by pressing one value of ``choice``."""
    data = every_view(lambda answer: asdict(view(answer)), choice)
    (control,) = data["controls"]
    control |= {"label": question, "start": ""}
    return toy("tables", data | {"before": asdict(before)}, caption="")
