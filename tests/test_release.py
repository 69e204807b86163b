"""What the releases gave stays as it was.

Release 080a177 wrote ``tests/data/format-1``, release 82e9540 ``tests/data/format-2``, and
the releases 5658599 and a76adde the folders of those names.
"""

import inspect
import json
import operator
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import esnlab
from esnlab import ESNMLP, frank2006, load_model

RELEASE = Path(__file__).parent / "data/format-1"
SECOND = RELEASE.with_name("format-2")
THIRD = RELEASE.with_name("5658599")
FOURTH = RELEASE.with_name("a76adde")
SIGNATURES = {
    f"{release.name} {name}": signature
    for release in (RELEASE, SECOND)
    for name, signature in json.loads((release / "signatures.json").read_text()).items()
}
COMMANDS = json.loads((SECOND / "commands.json").read_text())
FORECASTS = json.loads((SECOND / "predictions.json").read_text())
# The settings that ESN has gained, at their defaults.
LATER = re.compile(
    r"""density=0.15, activation='logistic', |"density": "0.15",\s+"activation": "'logistic'",\s"""
)
# These defaults are now None, which stands for the released default if there is a grammar.
CHOSEN_BY_THE_TASK = [
    ("compare", "models"),
    ("Result.summary", "baseline"),
    ("evaluate", "metrics"),
]
PREDICTIONS = json.loads((RELEASE / "predictions.json").read_text())


def assert_same_files(folder, released):
    """The same scores, the same columns, and every setting that the release recorded."""
    ours, theirs = (pd.read_csv(path / "scores.csv") for path in (folder, released))
    pd.testing.assert_frame_equal(ours, theirs, atol=1e-4)
    ours, theirs = (json.loads((path / "settings.json").read_text()) for path in (folder, released))
    assert ours.keys() >= theirs.keys()
    plain = [key for key in theirs if key not in ("models", "network")]
    assert [ours[key] for key in plain] == [theirs[key] for key in plain]
    if (released / "claims.csv").exists():
        ours, theirs = (pd.read_csv(path / "claims.csv") for path in (folder, released))
        assert list(ours.columns) == list(theirs.columns)
        assert set(ours["claim"]) >= set(theirs["claim"])
        assert set(ours["verdict"]) <= {"replicated", "not replicated", "inconclusive"}


@pytest.mark.parametrize("name", SIGNATURES)
def test_a_released_call_still_works(name):
    parameters = inspect.signature(operator.attrgetter(name.split()[1])(esnlab)).parameters
    for place, (argument, kind, default) in enumerate(SIGNATURES[name]):
        assert parameters[argument].kind.name == kind
        if (name.split()[1], argument) in CHOSEN_BY_THE_TASK:
            assert parameters[argument].default is None
        elif default is not None:
            assert repr(parameters[argument].default) == default
        assert kind == "KEYWORD_ONLY" or list(parameters).index(argument) == place
    added = parameters.keys() - {argument for argument, *_ in SIGNATURES[name]}
    assert all(parameters[new].default is not inspect.Parameter.empty for new in added)


def test_a_default_that_became_none_means_what_it_meant():
    result = esnlab.compare(language="elman1991", sentences=50, units=5, repetitions=2)
    summary = result.summary().set_index("model")
    assert list(summary.index) == ["esn", "esn+", "markov"]
    assert summary.loc["markov", "beats"] == "baseline"
    model = esnlab.Markov().fit(esnlab.Grammar.of("elman1991").sample(50))
    assert esnlab.evaluate(model, ["boys walk"], truth="elman1991").columns[-1] == "cosine"


def test_replicate_2008(cli, tmp_path):
    options = ["--seed", 3, "--repetitions", 2, "--jobs", 1, "--out", tmp_path]
    assert cli("replicate", "frank2008", *options)[0] == 0
    assert_same_files(tmp_path / "frank2008", RELEASE / "frank2008")


def test_replicate_2006(tmp_path):
    frank2006.replicate(3, 2, network=ESNMLP(100, sentences=3000)).save(tmp_path)
    assert_same_files(tmp_path, RELEASE / "frank2006")


def test_compare(cli, tmp_path):
    language = RELEASE / "language"
    code, _, _ = cli(
        *("compare", "--truth", language / "true.pcfg", "--train", language / "training.pcfg"),
        *("--test", language / "test.txt", "--models", "esn,esn+,srn,esn-mlp", "--units", 12),
        *("--sentences", 300, "--repetitions", 2, "--seed", 3, "--jobs", 1, "--out", tmp_path),
    )
    assert code == 0
    assert_same_files(tmp_path, RELEASE / "compare")


def test_sweep(cli, tmp_path):
    axes = ["--models", "esn+", "--units", 30, "--reservoir-scales", 0.9, "--input-scales", 2]
    options = ["--repetitions", 2, "--jobs", 1, "--out", tmp_path]
    assert cli("sweep", "frank2008", *axes, *options)[0] == 0
    ours, theirs = (pd.read_csv(path / "sweep.csv") for path in (tmp_path, RELEASE / "sweep"))
    pd.testing.assert_frame_equal(ours, theirs, atol=1e-8)


@pytest.mark.parametrize("name", PREDICTIONS)
def test_a_saved_model_predicts_as_it_did(name):
    model = load_model(RELEASE / f"{name}.npz")
    np.testing.assert_allclose(model.predict(["boys see girls"]), PREDICTIONS[name], atol=1e-8)


@pytest.mark.parametrize("name", ["markov", "srn", "esn-mlp", "esn-shuffled"])
def test_a_seed_gives_the_weights_that_it_gave(name):
    released = load_model(RELEASE / f"{name}.npz")
    corpus = esnlab.Grammar.read(RELEASE / "language/training.pcfg").sample(300, seed=1)
    again = load_model(RELEASE / f"{name}.npz").fit(corpus, seed=2)
    assert again.weights.keys() >= released.weights.keys()
    np.testing.assert_allclose(again.predict(["boys see girls"]), PREDICTIONS[name], atol=1e-5)


def assert_same_folder(folder, released):
    """Every released file is there, with its rows, its columns and its settings.

    A sweep's means are over words now, and an unknown word has no surprisal. Tuning judges on
    more sentences than it did, so its scores differ, and the summary has gained columns.
    """
    for path in filter(Path.is_file, released.rglob("*")):
        ours = folder / path.relative_to(released)
        if path.name == "settings.json":
            new, old = (json.loads(LATER.sub("", file.read_text())) for file in (ours, path))
            assert set(new.pop("files")) >= set(old.pop("files"))
            old.pop("hashes", None)  # The last digit of a weight depends on the processor.
            old.pop("version", None)
            if old.get("sentences", 0) is None:  # The number that was used is now recorded.
                assert new["sentences"] > 0
                del old["sentences"]
            assert {key: new[key] for key in old} == old
        elif path.name in ("claims.csv", "grades.csv", "experiments.csv"):
            new, old = pd.read_csv(ours), pd.read_csv(path)
            assert list(new.columns) == list(old.columns)
            assert set(new["claim"]) >= set(old["claim"])
        elif path.suffix == ".csv" and released.name in ("text", "sweep"):
            new, old = pd.read_csv(ours), pd.read_csv(path)
            assert list(new.columns[: len(old.columns)]) == list(old.columns)
            if path.name == "words.csv":
                old["surprisal"] = old["surprisal"].mask(old["next"] == "<unk>")
                pd.testing.assert_frame_equal(new, old, atol=1e-3)
        elif path.suffix == ".csv":
            new, old = pd.read_csv(ours), pd.read_csv(path)
            kept = old.columns.drop("score") if path.name == "tuning.csv" else old.columns
            assert list(new.columns[: len(old.columns)]) == list(old.columns)
            pd.testing.assert_frame_equal(new[kept], old[kept], atol=1e-3)
        elif path.suffix == ".pcfg":
            new, old = esnlab.Grammar.read(ours), esnlab.Grammar.read(path)
            assert [rule[:2] for rule in new.rules] == [rule[:2] for rule in old.rules]
            assert [r.weight for r in new.rules] == pytest.approx([r.weight for r in old.rules])
        elif path.suffix == ".txt":
            assert ours.read_text() == path.read_text()


@pytest.fixture
def second(tmp_path, monkeypatch):
    """Work in a copy of what the second release wrote."""
    monkeypatch.chdir(shutil.copytree(SECOND, tmp_path / "copy"))


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_writes_what_it_wrote(cli, second, name):
    assert cli(*COMMANDS[name].split(), "--out", "new")[0] == 0
    assert_same_folder(Path("new"), SECOND / name)


@pytest.mark.parametrize("name", ["language", "text", "sweep"])
def test_a_command_takes_up_its_released_folder(cli, second, name):
    assert cli(*COMMANDS[name].split(), "--out", name)[0] == 0
    assert_same_folder(Path(name), SECOND / name)
    assert Path("sweep/fits.jsonl").read_text() == (SECOND / "sweep/fits.jsonl").read_text()


def test_a_sweep_scores_the_models_as_the_second_release_did(cli, second):
    """That release averaged over points, so its scores are rebuilt from ours at each point."""
    assert cli(*COMMANDS["sweep"].split(), "--out", "new")[0] == 0
    ours = pd.read_csv("new/sweep.csv")
    released = pd.read_csv(SECOND / "sweep/sweep.csv")
    models = {f"{units} units": esnlab.ESN(units, leak=0.5) for units in (8, 12)} | {"kn": "kn"}
    result = esnlab.compare(
        language="language", models=models, sentences=200, repetitions=2, seed=3, words=True
    )
    words = result.details["words"].query("position > 0 and model != 'markov'")
    fits = [(label, repetition) for label in models for repetition in (0, 1)]
    over_words = words.groupby(["model", "repetition"])["cosine"].mean()
    by_point = words.groupby(["model", "repetition", "type", "position"])["cosine"].mean()
    over_points = by_point.groupby(["model", "repetition"]).mean()
    np.testing.assert_allclose(over_points[fits], released["score"], atol=1e-4)
    np.testing.assert_allclose(over_words[fits], ours["score"], atol=1e-9)


def test_a_sweep_writes_the_scores_of_the_fourth_release(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FOURTH, tmp_path / "copy"))
    command = json.loads(Path("commands.json").read_text())["sweep"]
    assert cli(*command.split(), "--out", "new")[0] == 0
    ours = pd.read_csv("new/sweep.csv")
    pd.testing.assert_frame_equal(ours, pd.read_csv(FOURTH / "sweep/sweep.csv"), atol=1e-4)


def forecasts(model):
    return [model.next_words(""), *model.predict(["boys see girls"]).to_numpy()]


@pytest.mark.parametrize("name", FORECASTS)
def test_a_model_of_format_2_predicts_as_it_did_and_its_seed_gives_it_again(name):
    model = load_model(SECOND / f"{name}.npz")
    np.testing.assert_allclose(forecasts(model), FORECASTS[name], atol=1e-5)
    if name == "esn-softmax":  # That release gave the readout the seed 0, whatever the model's.
        model.readout = esnlab.Softmax(seed=0)
    corpus = esnlab.Grammar.read(SECOND / "language/training.pcfg").sample(300, seed=1)
    np.testing.assert_allclose(forecasts(model.fit(corpus, seed=2)), FORECASTS[name], atol=2e-3)


@pytest.mark.parametrize("name", ["compare", "text", "replicate/frank2008"])
def test_a_result_of_the_third_release_opens_with_all_its_tables(name, tmp_path):
    esnlab.Result.load(THIRD / name).save(tmp_path)
    for path in (THIRD / name).glob("*.csv"):
        old, new = pd.read_csv(path), pd.read_csv(tmp_path / path.name)
        kept = old.columns.difference(["low", "high", "over", "beats", "behind"])
        pd.testing.assert_frame_equal(new[kept], old[kept])


@pytest.mark.filterwarnings("error:.*differs from")
@pytest.mark.parametrize("name", ["sweep", "text-sweep", "sentences-sweep"])
def test_a_finished_sweep_of_the_third_release_opens_as_it_is(cli, name, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(THIRD, tmp_path / "copy"))
    command = json.loads(Path("commands.json").read_text())[name]
    code, printed, _ = cli(*command.split(), "--out", name)
    mean_over = "all words" if name == "text-sweep" else "points"
    assert (code, f"Means are over {mean_over}." in printed) == (0, True)
    for file in ("fits.jsonl", "sweep.csv", "settings.json"):
        assert Path(name, file).read_text() == (THIRD / name / file).read_text()


def test_a_released_sweep_is_not_taken_for_one_with_a_new_setting(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(THIRD, tmp_path / "copy"))
    task = esnlab.Task.read(language="language", test="inputs/frames.txt", sentences=200)
    options = {"grid": {"units": [8, 12]}, "out": "sweep", "repetitions": 2, "seed": 3}
    assert len(esnlab.sweep(task, ["esn+"], **options)) == 4
    with pytest.raises(esnlab.InputError, match="other settings"):
        esnlab.sweep(task, {"esn+": esnlab.ESN(activation="tanh")}, **options)


def test_a_language_and_a_model_of_the_third_release_open():
    training = esnlab.Language.read(THIRD / "language").training
    assert training.next_words("cats")["sleep"] == pytest.approx(1 / (1 + 2.8125))
    model = load_model(THIRD / "kn.npz")
    assert model.next_words("the yak").equals(model.next_words("the elk"))


def test_an_unfinished_sweep_of_the_third_release_is_not_mixed(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(THIRD, tmp_path / "copy"))
    half = "\n".join(Path("sweep/fits.jsonl").read_text().splitlines()[:3])
    Path("sweep/fits.jsonl").write_text(half)
    command = json.loads(Path("commands.json").read_text())["sweep"].split()
    assert "all are made again" in cli(*command, "--out", "sweep")[2]
    assert cli(*command, "--out", "fresh")[0] == 0
    for file in ("sweep.csv", "settings.json"):
        assert Path("sweep", file).read_text() == Path("fresh", file).read_text()
    assert Path("fresh/sweep.csv").read_text() != (THIRD / "sweep/sweep.csv").read_text()
    assert Path("sweep/fits over points.jsonl").read_text() == half


@pytest.mark.parametrize(
    ("folder", "mean_over", "has_verdict"),
    [
        ("format-1/compare", "points", True),
        ("format-2/text", "all words", False),
        ("5658599/compare", "points", True),
        ("5658599/text", "all words", True),
    ],
)
def test_a_stored_folder_says_what_its_mean_is_over(folder, mean_over, has_verdict):
    row = esnlab.Result.load(RELEASE.parent / folder).summary().iloc[0]
    assert (row["mean_over"], bool(row["beats"])) == (mean_over, has_verdict)
    assert ("perplexity" in row) == (mean_over == "all words")


def test_a_text_result_of_the_second_release_has_its_score_or_says_why_not(second):
    summary = esnlab.Result.load("uneven-text").summary().set_index("model")
    assert summary.loc["kn", "score"] == pytest.approx(2.1442232174560782)  # As it printed.
    settings = json.loads(Path("uneven-text/settings.json").read_text())
    settings["files"].remove("words.csv")
    Path("uneven-text/settings.json").write_text(json.dumps(settings))
    with pytest.warns(UserWarning, match="differ from those that the release printed"):
        summary = esnlab.Result.load("uneven-text").summary().set_index("model")
    assert summary.loc["kn", "mean_over"] == "points"
    assert abs(summary.loc["kn", "score"] - 2.144) > 0.01


def test_a_paper_of_format_1_keeps_its_claims(tmp_path):
    esnlab.Result.load(RELEASE / "frank2008").save(tmp_path)
    ours, theirs = (pd.read_csv(path / "claims.csv") for path in (tmp_path, RELEASE / "frank2008"))
    pd.testing.assert_frame_equal(ours, theirs)
    assert len(esnlab.Result.load(tmp_path).claims) == len(theirs)


@pytest.mark.parametrize("name", ["compare", "text", "replicate/frank2008"])
def test_a_result_of_the_fourth_release_opens_with_all_its_tables(name, tmp_path):
    result = esnlab.Result.load(FOURTH / name)
    result.save(tmp_path)
    for path in (FOURTH / name).glob("*.csv"):
        old = pd.read_csv(path)
        new = pd.read_csv(tmp_path / path.name)
        assert list(new.columns[: len(old.columns)]) == list(old.columns)
        # That release let an interval leave the range of its metric, and now it stops there.
        ends = old.columns.intersection(["score_low", "score_high", "low", "high"])
        is_same = np.isclose(new[ends], old[ends], equal_nan=True)
        assert (is_same | new[ends].isin([-1, 0, 1])).all(axis=None)
        kept = old.columns.drop(ends)
        pd.testing.assert_frame_equal(new[kept], old[kept])


def test_a_sweep_a_language_and_a_model_of_the_fourth_release_open(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FOURTH, tmp_path / "copy"))
    command = json.loads(Path("commands.json").read_text())["sweep"]
    assert cli(*command.split(), "--out", "sweep")[0] == 0
    for file in ("fits.jsonl", "sweep.csv", "settings.json"):
        assert Path("sweep", file).read_text() == (FOURTH / "sweep" / file).read_text()
    assert esnlab.Language.read("language").training.next_words("")["boys"] == 0
    trained_today = esnlab.train("kn", Path("inputs/training.txt"))
    assert load_model("kn.npz").next_words("the").equals(trained_today.next_words("the"))


def test_replicate_writes_the_files_and_figures_of_the_fourth_release(cli, tmp_path):
    command = json.loads((FOURTH / "commands.json").read_text())["replicate"]
    assert cli(*command.split(), "--out", tmp_path)[0] == 0
    assert_same_folder(tmp_path, FOURTH / "replicate")
    old = pd.read_csv(FOURTH / "replicate/frank2008/claims.csv", index_col="claim")
    new = pd.read_csv(tmp_path / "frank2008/claims.csv", index_col="claim").loc[old.index]
    columns = ["paper", "ours", "verdict"]
    pd.testing.assert_frame_equal(new[columns], old[columns], rtol=0.01)
