import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from shards import SHARDS, left_out

from esnlab import frank2008
from esnlab.presentation.cli import main

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


def pytest_collection_modifyitems(config, items):
    """If ESNLAB_SHARD names a shard, run only its share of the tests that are marked as slow."""
    shard = os.environ.get("ESNLAB_SHARD") or "all"
    if shard == "all":
        return
    if shard not in map(str, range(1, SHARDS + 1)):
        raise pytest.UsageError(f"ESNLAB_SHARD must be all, or a number from 1 to {SHARDS}")
    slow = [item for item in items if item.get_closest_marker("sharded")]
    skipped = left_out({item: subject_of(item) for item in slow}, int(shard))
    config.hook.pytest_deselected(items=list(skipped))
    items[:] = [item for item in items if item not in skipped]


def subject_of(item):
    """The chapter or page that a case is about, or else the file of the test."""
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    subject = parameters.get("path") or parameters.get("name") or item.path
    return item.path.parent.name, Path(subject).stem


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
