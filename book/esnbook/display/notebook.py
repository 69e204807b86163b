"""Figures, tables and prose that read the same in JupyterLab and on the book's site."""

import base64
import io
import math
import os
from html import escape

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import HTML, Markdown, display
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from PIL import Image

from esnbook.display.dark import for_the_dark
from esnbook.reader import STRICT

PHONE = 3.7  # Inches.
PIXELS_PER_INCH = 108  # On a wide screen, labels are then as large as those of the live figures.
# The value of a statement that a cell of the notebook checks, on the reader's own run.
CHECKED_IN_THE_RUN = True
LEFT_OUT = "Your run does not bear out the conclusion that the book draws here, so it is left out."
# A notebook holds one picture for both themes, to stay small. The site has one for each.
DARK_IN_JUPYTERLAB = (
    "<style>[data-jp-theme-light=false] .esn-picture "
    "{ filter: invert(0.93) hue-rotate(180deg) }</style>"
)


def building_site() -> bool:
    return bool(os.environ.get("ESNLAB_STATIC"))


def _fail_or_tell(failure: str, note: str) -> None:
    """The book's own runs must match its text, but a reader's other settings need not."""
    if os.environ.get(STRICT):
        raise AssertionError(f"The results do not bear out the text: {failure}")
    display(Markdown(f"> {note}"))


def say(text: str, when: bool | np.bool_ = True, otherwise: str = LEFT_OUT) -> None:
    """Show prose that holds computed figures, and that is true ``when`` a condition holds.

    If it does not, the book's build fails, and a reader gets the note ``otherwise``.
    """
    if when:
        display(Markdown(text.strip()))
    else:
        _fail_or_tell(text.strip(), f"**Note.** {' '.join(otherwise.split())}")


def note_unless(holds: bool | np.bool_, note: str) -> None:
    """Check a conclusion that the Markdown text draws from the reader's own run.

    If the conclusion does not hold, the book's build fails, and a reader gets the ``note``.
    """
    if not holds:
        _fail_or_tell(note, f"**Your run differs from the text.** {note}")


def agree(ours: ArrayLike, theirs: ArrayLike, tolerance: float = 1e-6) -> None:
    """Say whether two computations gave the same numbers. Nothing at all is no agreement."""
    ours, theirs = np.asarray(ours, dtype=float), np.asarray(theirs, dtype=float)
    if ours.size == 0 or ours.shape != theirs.shape:
        say("They agree.", when=False, otherwise="With your settings there is nothing to compare.")
        return
    gap = np.abs(ours - theirs).max()
    say(
        f"They agree, to within {np.format_float_positional(tolerance, trim='-')}.",
        when=gap <= tolerance,
        otherwise=f"With your settings they differ, by up to {gap:.2g}.",
    )


def _show_every_mark(axes: Axes) -> None:
    """Widen limits that would cut a mark off."""
    if not axes.axison:
        return
    for name, (least, most) in zip("xy", axes.dataLim.get_points().T):
        low, high = getattr(axes, f"get_{name}bound")()
        room = 0.04 * (high - low) if getattr(axes, f"get_{name}scale")() == "linear" else 0
        limits = least - room if least < low else low, most + room if most > high else high
        getattr(axes, f"set_{name}bound")(*limits)


def _rendered(figure: Figure) -> Image.Image:
    raw = io.BytesIO()
    figure.savefig(raw, format="png", dpi=180, facecolor="white")
    return Image.open(raw).convert("RGB").quantize(dither=Image.Dither.NONE)


def _address(image: Image.Image) -> str:
    packed = io.BytesIO()
    image.save(packed, "png")
    return f"data:image/png;base64,{base64.b64encode(packed.getvalue()).decode()}"


def _fit_phone(figure: Figure) -> None:
    """Lay a figure's panels out again in one or two columns, at the same font size."""
    panels = [(axes, spec) for axes in figure.axes if (spec := axes.get_subplotspec())]
    (width, height), old = figure.get_size_inches(), panels[0][1].get_gridspec()
    columns = 2 if old.ncols > 1 and width / old.ncols < 2.2 else 1
    grid = figure.add_gridspec(math.ceil(len(panels) / columns), columns)
    for n, (axes, _) in enumerate(panels):
        axes.set_subplotspec(grid[n])
        if n % columns == 0:  # It may have shared its labels with a panel to its left.
            axes.tick_params(labelleft=True)
    figure.set_size_inches(PHONE, height / old.nrows * grid.nrows)


def picture(figure: Figure, alt: str) -> str:
    """The figure as an image that follows the theme; on the site, with a layout for phones too."""
    attributes = f'alt="{escape(alt)}" width="{round(figure.get_figwidth() * PIXELS_PER_INCH)}"'
    for axes in figure.axes:
        _show_every_mark(axes)
    wide = narrow = _rendered(figure)
    if building_site():
        if figure.get_figwidth() > PHONE:
            _fit_phone(figure)
            narrow = _rendered(figure)
        themes = {"light": (wide, narrow), "dark": (for_the_dark(wide), for_the_dark(narrow))}
        image = "".join(
            f'<picture><source media="(max-width: 560px)" srcset="{_address(small)}">'
            f'<img class="esn-picture only-{theme}" src="{_address(large)}" {attributes}></picture>'
            for theme, (large, small) in themes.items()
        )
    else:
        image = f'<img class="esn-picture" src="{_address(wide)}" {attributes}>{DARK_IN_JUPYTERLAB}'
    plt.close(figure)
    return image


def show(figure: Figure, caption: str, alt: str, stored: bool = False) -> None:
    """Show a figure with its caption, and with ``alt`` as its description for screen readers.

    If the figure shows ``stored`` results, the notebook says that the settings do not affect it.
    """
    if stored and not building_site():
        caption += " (This figure shows stored results, so the settings do not change it.)"
    body = f"{picture(figure, alt)}<figcaption>{escape(caption)}</figcaption>"
    display(HTML(f'<figure class="esn-figure">{body}</figure>'))


def table_of(caption: str, head: list[str], rows: list[list[str]], kind: str = "") -> str:
    left = ' style="text-align:left"'
    top = "".join(f'<th scope="col"{left}>{escape(name)}</th> ' for name in head)
    # The search index drops tags, so only the spaces keep the cells' words apart.
    lines = ["".join(f"<td{left}>{cell}</td> " for cell in row) for row in rows]
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    return (
        f'<p class="esn-caption esn-above">{escape(caption)}</p>'
        f'<div class="esn-table {kind}" tabindex="0" role="group" aria-label="{escape(caption)}">'
        f"<table><thead><tr>{top}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def table_html(frame: pd.DataFrame, caption: str, digits: int = 2) -> str:
    def cell(value: object) -> str:
        if isinstance(value, float):
            return "–" if math.isnan(value) else f"{round(value, digits) + 0:.{digits}f}"
        return escape(str(value))

    if {"low", "high"} <= set(frame.columns):  # One repetition gives no interval.
        frame = frame.replace(
            {end: {-math.inf: math.nan, math.inf: math.nan} for end in ("low", "high")}
        )
    frame = frame.reset_index(drop=not any(frame.index.names))
    rows = [list(map(cell, row)) for row in frame.itertuples(index=False)]
    return table_of(caption, list(map(str, frame.columns)), rows)


def table(frame: pd.DataFrame, caption: str, digits: int = 2) -> None:
    display(HTML(table_html(frame, caption, digits)))
