"""One command at a time writes to a folder, and none leaves a trace of its drafts."""

import subprocess
import sys

import pytest

SPLIT = ["split", "elman1991", "--depth", "RC=1", "--out"]
WRITER = """
import pathlib, sys, time
from esnlab.experiments.folders import result_folder

with result_folder(pathlib.Path(sys.argv[1]), "split", ["test.txt"], {}) as drafts:
    (drafts / "test.txt").write_text("half")
    print("writing", flush=True)
    time.sleep(300)
"""


@pytest.fixture
def writer(tmp_path):
    with subprocess.Popen(
        [sys.executable, "-c", WRITER, tmp_path], stdout=subprocess.PIPE
    ) as other:
        assert other.stdout.readline().strip() == b"writing"
        yield other
        other.kill()


def test_a_second_command_is_refused(cli, writer, tmp_path):
    before = set(tmp_path.rglob("*"))
    code, _, error = cli(*SPLIT, tmp_path)
    assert (code, set(tmp_path.rglob("*"))) == (2, before)
    assert "another command is writing to" in error


def test_the_next_command_clears_what_a_kill_has_left(cli, writer, tmp_path):
    writer.kill()
    writer.wait()
    assert cli(*SPLIT, tmp_path)[0] == 0
    names = {path.name for path in tmp_path.iterdir()}
    assert names == {"true.pcfg", "training.pcfg", "test.txt", "settings.json"}


def test_bad_input_leaves_no_folder(cli, tmp_path):
    assert cli("split", "elman1991", "--depth", "XY=1", "--out", tmp_path / "a/b")[0] == 2
    assert list(tmp_path.iterdir()) == []
