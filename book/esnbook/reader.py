"""What each chapter's first code cell sets up for a reader."""

import sys
import warnings
from importlib.metadata import version
from typing import Any

from esnbook.display.style import use_the_books_style
from esnbook.exercises import closed_solutions_only_check
from esnlab import InputError

# Set in the environment when the book is built or refreshed, and never for a reader.
STRICT = "ESNLAB_STRICT"
widgets_are_new = False  # If so, the page was loaded without their scripts.


def _forget_an_old_chardet() -> None:
    """Colab has loaded its own, which pip has since replaced. Its users keep what they hold."""
    if "chardet" in sys.modules and sys.modules["chardet"].__version__ != version("chardet"):
        for name in [name for name in sys.modules if name.partition(".")[0] == "chardet"]:
            del sys.modules[name]


def prepare(shell: Any, had_widgets: bool) -> None:
    """Close the solutions, show bad input and warnings as their messages, and style figures."""
    global widgets_are_new
    widgets_are_new = not had_widgets
    _forget_an_old_chardet()
    use_the_books_style()
    if closed_solutions_only_check not in shell.input_transformers_cleanup:
        shell.input_transformers_cleanup.append(closed_solutions_only_check)
    # IPython shows these lines in place of the traceback.
    InputError._render_traceback_ = lambda error: [str(error)]  # type: ignore[attr-defined]
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
    # A reader may train on so many sentences that this is no news.
    warnings.filterwarnings("ignore", ".*also occur in training")
