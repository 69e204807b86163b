"""Packaging, and the places where documents must keep up with the code."""

import ast
import os
import re
import shutil
import subprocess
import sys
from operator import attrgetter
from pathlib import Path

import esnlab
from esnbook.build import readme
from esnlab.base.registry import MODELS
from esnlab.checks import LIMITS
from esnlab.scoring.metrics import METRICS


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_an_installed_copy_runs_outside_the_checkout(root, tmp_path):
    clone, site = tmp_path / "clone", tmp_path / "site"
    for name in ("esnlab", "book/esnbook"):
        shutil.copytree(root / name, clone / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(root / name, clone)
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", site, clone)
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    assert str(site) in run(
        sys.executable, "-c", "import esnlab; print(esnlab.__file__)", **options
    )
    script = shutil.which("esnlab", path=f"{site / 'bin'}{os.pathsep}{site / 'Scripts'}")
    assert "esn+-mean" in run(script, "replicate", "frank2008", "--repetitions", 1, **options)
    assert "who" in run(script, "grammar", "next", "elman1991", "dogs", **options)


def test_the_readme_is_true(root, capsys):
    text = (root / "README.md").read_text(encoding="utf-8")
    assert readme.VERDICTS.search(text)[0] == readme.headline_table()
    exec(re.search(r"```python\n(.*?)```", text, re.DOTALL)[1], {})
    # The example prints the likeliest words after "boys see": nouns that were objects in training.
    printed = [line.split()[0] for line in capsys.readouterr().out.splitlines()[:5]]
    assert set(printed) < set(esnlab.frank2008.training_grammar().category("N_obj"))


def test_the_manual_has_every_limit_model_and_metric(root):
    files = (root / "docs/files.md").read_text("utf-8")
    assert [
        n for n, most in LIMITS.items() if f"| {n.capitalize()} | {most:,} |" not in files
    ] == []
    rows = re.findall(r"^\| ([^|]+) \|", (root / "docs/command-line.md").read_text("utf-8"), re.M)
    assert {*MODELS, *METRICS} <= set(re.findall(r"`(.+?)`", " ".join(rows)))


def test_the_reference_has_exactly_the_public_names(root):
    paths = re.findall(
        r"auto\w+:: esnlab\.(?:papers\.)?(\S+)", (root / "book/api.md").read_text("utf-8")
    )
    assert {path.split(".")[0] for path in paths} == set(esnlab.__all__)
    assert all(attrgetter(path)(esnlab).__doc__ for path in paths)
    source = ast.parse(Path(esnlab.__file__).read_text(encoding="utf-8"))
    for_editors = {node.asname for node in ast.walk(source) if isinstance(node, ast.alias)}
    assert for_editors - {None} == set(esnlab.__all__)
