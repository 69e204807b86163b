"""Words in any script: drawn with an installed font if there is one, and numbered if not."""

import functools
import re

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

USUAL_FONT = "DejaVu Sans"


@functools.cache
def _font_for(character: str) -> str | None:
    """The name of an installed font that has this character."""
    installed = sorted({font.name for font in font_manager.fontManager.ttflist})
    for name in [USUAL_FONT, *installed]:
        if name.replace(" ", "").startswith("LastResort"):
            continue  # It has a box for every character.
        path = font_manager.findfont(font_manager.FontProperties(family=[name]))
        if font_manager.get_font(path).get_char_index(ord(character)):
            return name
    return None


def make_drawable(figure: Figure) -> dict[str, str]:
    """Choose fonts for a figure's text. Returns the words that none has, with their stand-ins."""
    stand_ins: dict[str, str] = {}

    def drawable_word(match: re.Match[str]) -> str:
        word = match[0]
        if word.isascii() or all(map(_font_for, word)):
            return word
        return stand_ins.setdefault(word, f"#{len(stand_ins) + 1}")

    def drawable(text: Text) -> str:
        return re.sub(r"\S+", drawable_word, text.get_text())

    # An axis rewrites its labels at each drawing, so they must be changed through the axis.
    for axis in [axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)]:
        labels = axis.get_majorticklabels()
        changed = [drawable(label) for label in labels]
        if changed != [label.get_text() for label in labels]:
            axis.set_ticks(axis.get_majorticklocs(), changed)
    for text in figure.findobj(Text):
        if not text.get_text().isascii():
            text.set_text(drawable(text))
            fonts = {_font_for(character) for character in text.get_text()}
            text.set_fontfamily([USUAL_FONT, *sorted(filter(None, fonts - {USUAL_FONT}))])
    return stand_ins
