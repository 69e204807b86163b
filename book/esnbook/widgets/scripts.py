"""Figures that run in the page: their data, their script and their style, as one piece of HTML."""

import itertools
import json
import re
from collections.abc import Callable, Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Any

from IPython.display import HTML

from esnbook.display.notebook import building_site

FOLDER = Path(__file__).parents[1] / "browser"
IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+\.js)";$', re.MULTILINE)


def bundle(script: Path, pasted: set[str] | None = None) -> str:
    """A script with the modules that it imports pasted in: a page on disk can't load them."""
    pasted = set() if pasted is None else pasted
    if script.name in pasted:
        return ""
    pasted.add(script.name)
    source = re.sub(r"^export ", "", script.read_text(encoding="utf-8"), flags=re.MULTILINE)
    whole = IMPORT.sub(lambda match: bundle(script.with_name(match[1]), pasted), source)
    names = re.findall(r"^(?:(?:async )?function\*?|const|class) (\w+)", whole, re.MULTILINE)
    if twice := {name for name in names if names.count(name) > 1}:
        raise ValueError(f"{script.name} and its imports both define {twice.pop()}")
    return whole


def sheet(path: Path) -> str:
    return f"<style>{path.read_text(encoding='utf-8')}</style>"


def scripted(name: str, data: Any, caption: str, on_site: bool = True) -> str:
    """The figure of ``name.js``. Each script that it uses may have a style sheet of its name."""
    scripts: set[str] = set()
    code = bundle(FOLDER / f"{name}.js", scripts)
    # The figure's own sheet comes last, so that it can override the shared ones.
    shared = sorted({Path(script).stem for script in scripts} - {"chart", name})
    sheets = [path for stem in ["chart", *shared, name] for path in FOLDER.glob(f"{stem}.css")]
    packed = json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
    notice = "This figure needs JavaScript." if on_site else "To get this figure, choose Run All."
    return (
        "".join(map(sheet, sheets))
        + f'<div class="esn-chart esn-{name}"{" data-site" if on_site else ""}>'
        f'<p class="esn-waiting">{notice}</p><p class="esn-caption">{escape(caption)}</p>'
        f'<script type="application/json">{packed}</script></div>'
        f'<script>(() => {{"use strict";\n{code}}})();</script>'
    )


def toy(name: str, data: Any, caption: str) -> HTML:
    """A figure that needs no kernel, and so is the same script in a notebook as on the site."""
    return HTML(scripted(name, data, caption, building_site()))


def controls_for(
    choices: Mapping[str, Sequence[Any]], start: Mapping[str, Any] | None = None
) -> list[dict[str, Any]]:
    """What ``addControls`` in controls.js needs. Names get buttons, and numbers a slider.

    A control starts at its first value, unless ``start`` gives another.
    """
    return [
        {
            "name": name,
            "values": list(values),
            "start": (start or {}).get(name, values[0]),
            "buttons": isinstance(values[0], str),
        }
        for name, values in choices.items()
    ]


def every_view(
    view: Callable[..., Any],
    choices: Mapping[str, Sequence[Any]],
    start: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """The controls of a figure, and its view at each combination of their values."""
    views = [view(*values) for values in itertools.product(*choices.values())]
    return {"controls": controls_for(choices, start), "views": views}
