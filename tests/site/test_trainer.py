"""The figure that trains in the page, held to the library."""

import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from esnbook.widgets import trainer
from esnbook.widgets.explorer import FOLDER, bundle
from esnlab import ESN
from esnlab.base.seeds import repetition_seeds
from esnlab.papers.frank2008.language import TESTS

CHAPTER = "book/06-size-and-scaling.html"
SEED = repetition_seeds(0, 1)[0]


@pytest.fixture(scope="module")
def task():
    return trainer.browser_task(0)


@pytest.fixture(scope="module")
def in_worker(browser):
    """Evaluate an expression among the worker's functions. It can read its keywords in `given`."""
    page, source = browser.new_page(), bundle(FOLDER / "trainer_worker.js")

    def evaluate(expression, **given):
        function = f"""text => {{
            {source}
            const plain = (_, value) => (ArrayBuffer.isView(value) ? [...value] : value);
            const given = JSON.parse(text);
            return JSON.stringify({expression}, plain);
        }}"""
        return json.loads(page.evaluate(function, json.dumps(given)))

    yield evaluate
    page.close()


def dense(sparse):
    matrix = np.zeros((len(sparse), len(sparse)))
    for row, entries in zip(matrix, sparse):
        row[entries["columns"]] = entries["values"]
    return matrix


@pytest.mark.parametrize(
    ("model", "units", "reservoir_scale", "input_scale", "full_rank"),
    [
        ("esn+", 100, 0.95, 2.0, True),
        ("esn", 200, 0.1, 0.4, True),  # The paper's plain ESN.
        ("esn", 100, 0.01, 0.005, False),  # So ill-conditioned that the cut-off decides.
        ("esn+", 10, 4.0, 8.0, False),  # Fewer units than words, and some are saturated.
    ],
)
def test_the_browser_scores_as_the_library_does_on_the_same_weights(
    in_worker, task, model, units, reservoir_scale, input_scale, full_rank
):
    setting = {"units": units, "reservoir_scale": reservoir_scale, "input_scale": input_scale}
    esn = ESN(representation=trainer.REPRESENTATIONS[model], **setting)
    weights = esn.fit(trainer.training_sentences(), SEED).weights
    recurrent = [
        {"columns": np.flatnonzero(row).tolist(), "values": row[row != 0].tolist()}
        for row in weights["recurrent"]
    ]
    network = {"recurrent": recurrent, "inputs": weights["inputs"].tolist()}
    ours = in_worker("trainAndScore(given.network, given.task)", network=network, task=task)

    result = trainer.at_setting([model], **setting)
    theirs = np.concatenate([result.by_point(model, test).iloc[0] for test in TESTS])
    assert ours["rank"] == esn.notes["rank"]
    assert (ours["rank"] == units + 1) == full_rank
    np.testing.assert_allclose(np.concatenate(ours["lines"]), theirs, rtol=0, atol=1e-4)


@pytest.mark.parametrize(("rows", "rank"), [(5, 5), (256, 9), (700, 4)])
def test_least_squares_against_numpy(in_worker, rows, rank):
    rng = np.random.default_rng(rows)
    a = rng.normal(size=(rows, rank)) @ rng.normal(size=(rank, 9))
    b, counts = rng.normal(size=(rows, 2)), rng.integers(1, 4, rows)
    solve = """(() => {
        const problem = new LeastSquares(9, 2);
        given.a.forEach((row, i) => problem.add(row, given.sums[i], given.counts[i]));
        return problem.solve(1e-10);
    })()"""
    sums = b * counts[:, None]
    ours = in_worker(solve, a=a.tolist(), sums=sums.tolist(), counts=counts.tolist())
    theirs = np.linalg.lstsq(a.repeat(counts, axis=0), b.repeat(counts, axis=0), rcond=1e-10)[0]
    assert ours["rank"] == rank
    np.testing.assert_allclose(np.transpose(ours["solutions"]), theirs, atol=1e-10)


@pytest.mark.parametrize("units", [10, 20, 100, 300])
def test_random_weights_follow_the_papers_recipe(in_worker, task, units):
    vectors, first_rows = np.array(task["wordVectors"]), set()
    for seed in range(5):
        setting = {"units": units, "reservoirScale": 0.7, "inputScale": 2, "seed": SEED + seed}
        plain, plus = in_worker(
            "[true, false].map(shuffled => randomNetwork(given.w, {...given.setting, shuffled}))",
            w=task["wordVectors"],
            setting=setting,
        )
        w = dense(plus["recurrent"])
        first_rows.add(w.tobytes())
        assert plain["recurrent"] == plus["recurrent"]
        assert (w != 0).mean() == pytest.approx(0.15)
        assert np.abs(np.linalg.eigvals(w)).max() == pytest.approx(0.7, rel=0.005)
        assert plain["inputs"] != plus["inputs"]
        if units < len(vectors):
            assert np.shape(plus["inputs"]) == (len(vectors), units // 4)
        else:
            np.testing.assert_array_equal(plus["inputs"], 2 * vectors)
            np.testing.assert_array_equal(
                np.sort(plain["inputs"], axis=None), np.sort(2 * vectors, axis=None)
            )
    assert len(first_rows) == 5


def lines_shown(page, label):
    expect(page.locator(".esn-trainer")).to_have_attribute("aria-busy", "false")
    panels = page.locator(".esn-trainer .esn-plots svg").all()
    pattern = re.escape(f". {label}: ") + r"(\S+\d)"
    return [json.loads(f"[{re.search(pattern, p.get_attribute('aria-label'))[1]}]") for p in panels]


def test_the_page_trains_what_its_sliders_say(site, visit, in_worker, task):
    page = visit(site / CHAPTER, 390, has_touch=True, is_mobile=True)
    figure = page.locator(".esn-trainer")
    assert all(int(slider.get_attribute("max")) >= 20 for slider in figure.locator("input").all())
    # Each move comes while the one before is still training.
    figure.get_by_role("slider", name="units").fill("3")
    figure.get_by_role("slider", name="reservoir scale").tap()
    figure.get_by_role("slider", name="input scale").press("ArrowLeft")
    before = lines_shown(page, "ESN+")
    figure.get_by_role("button", name="New reservoir").tap()
    assert lines_shown(page, "ESN+") != before

    values = [float(s.get_attribute("aria-valuetext")) for s in figure.locator("input").all()]
    assert values[0] == 40 and 0.4 < values[1] < 0.8 and values[2] == 1.5
    setting = dict(zip(["units", "reservoirScale", "inputScale"], values), seed=SEED + 2)
    means = figure.get_by_role("row", name="systematicity").locator("td").all_inner_texts()
    for label, mean in zip(["ESN", "ESN+"], means):
        expected = in_worker(
            "trainAndScore(randomNetwork(given.task.wordVectors, given.setting), given.task)",
            task=task,
            setting=setting | {"shuffled": label == "ESN"},
        )["lines"]
        np.testing.assert_allclose(lines_shown(page, label), expected, rtol=0, atol=6e-4)
        assert float(mean) == pytest.approx(np.mean(expected[4:]), abs=6e-4)
    markov = trainer.at_setting([]).by_point("markov", "systematicity")
    assert float(means[2]) == pytest.approx(markov.mean(axis=None), abs=1e-3)


def test_a_browser_without_workers_says_so(site, visit):
    page = visit(site / CHAPTER)
    page.evaluate("() => { window.Worker = undefined }")
    page.get_by_role("button", name="New reservoir").click()
    expect(page.locator(".esn-trainer [role=status]")).to_contain_text("Training failed")
