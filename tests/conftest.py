import os
import shutil
import subprocess
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from esnlab import frank2008
from esnlab.presentation.cli import main

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@cache
def commit_number():
    command = ["git", "-C", Path(__file__).parent, "rev-parse", "HEAD"]
    found = subprocess.run(command, capture_output=True).stdout if shutil.which("git") else ""
    return int(found.strip() or "0", 16)


def pytest_collection_modifyitems(config, items):
    """Of each n cases of a slow test that is marked ``in_turn(n)``, the commit picks one."""
    if os.environ.get("ESNLAB_ALL"):
        return
    met, waiting = Counter(), []
    for item in items:
        if marker := item.get_closest_marker("in_turn"):
            (n,), place = marker.args, met[item.function]
            met[item.function] += 1
            if (commit_number() + place + place // n) % n:
                waiting.append(item)
    config.hook.pytest_deselected(items=waiting)
    items[:] = [item for item in items if item not in waiting]


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[1]


@pytest.fixture(scope="session")
def corpus():
    return frank2008.training_grammar().sample(600, seed=5)


@pytest.fixture
def saved(tmp_path):
    def save(content, name="s.txt"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.fixture
def cli(capsys):
    """Run the command line; gives the exit code, standard output and standard error."""

    def run(*arguments):
        code = main(list(map(str, arguments)))
        return code, *capsys.readouterr()

    return run
