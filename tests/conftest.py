from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from esnlab import frank2008
from esnlab.presentation.cli import main

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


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
