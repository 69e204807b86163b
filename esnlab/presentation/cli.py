"""The ``esnlab`` command. Results go to standard output, all else to standard error.

Each command is imported only when it is asked for, and inside the handler of Ctrl-C.
"""

import io
import logging
import os
import re
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

_KINDS = {"grammar": "language", "split": "language", "train": "stimulus", "score": "stimulus"}
_NAMES = "by|column|drop_seen|language|min_count|pairs|sheet|test|train|truth|tune|tune_on"
_ARGUMENT = re.compile(rf'`(?P<name>{_NAMES})(?:=True|="(?P<value>[^"`]*)")?`')


def main(argv: Sequence[str] | None = None) -> int:
    try:
        return _run(argv)
    except KeyboardInterrupt:
        note("interrupted")
        return 130


def _run(argv: Sequence[str] | None) -> int:
    from concurrent.futures import BrokenExecutor

    from esnlab.checks import InputError
    from esnlab.presentation.arguments import parser

    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    log = logging.getLogger("esnlab")  # It says what was read.
    log.setLevel(logging.INFO)
    log.handlers = [logging.StreamHandler()]
    log.handlers[0].setFormatter(logging.Formatter("esnlab: %(message)s"))
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: note(f"warning: {message}")
        warnings.filterwarnings("ignore", module="joblib")
        try:
            options = vars(parser().parse_args(argv))
            name = options.pop("command")
            kind = _KINDS.get(name, "experiment")
            command = getattr(import_module(f"esnlab.presentation.{kind}_commands"), name)
            with import_module("esnlab.base.folders").claimed(options.get("out")):
                command(**options)
            sys.stdout.flush()
        except BrokenPipeError:  # As when piped into head.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except InputError as error:
            note(f"error: {error}")
            return 2
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}" if error.filename else error
            note(f"error: {cause}")
            return 1
        except (MemoryError, BrokenExecutor):
            note("error: out of memory, or a worker was killed; try fewer --jobs or a smaller size")
            return 1
        finally:
            log.handlers = []
    return 0


def note(message: str) -> None:
    from tqdm import tqdm  # It keeps the message clear of a progress bar.

    tqdm.write(f"esnlab: {as_options(message)}", file=sys.stderr)


def as_options(message: str) -> str:
    """The message with each of Python's arguments spelled as the option of a command.

    The library names an argument between backticks, so that one message serves both callers.

    >>> as_options('add `min_count`, `drop_seen=True` or `by=""`')
    'add --min-count, --drop-seen or --by ""'
    """

    def option(argument: re.Match[str]) -> str:
        flag = "--" + argument["name"].replace("_", "-")
        value = argument["value"]
        return flag if value is None else f"{flag} " + (value or '""')

    return _ARGUMENT.sub(option, message)
