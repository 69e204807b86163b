"""The figure that trains in the page, held to the library."""

import numpy as np
import pytest
from playwright.sync_api import expect
from standalone import among_functions, dense, lines_shown, page_of, sparse

from esnbook.chapters import size_and_scaling as trainer
from esnlab import ESN
from esnlab.base.seeds import repetition_seeds
from esnlab.papers.frank2008.language import TESTS

SEED = repetition_seeds(0, 1)[0]


@pytest.fixture(scope="module")
def task():
    return trainer.browser_task(0)


@pytest.fixture(scope="module")
def in_worker(browser):
    page = browser.new_page()
    yield among_functions(page, "trainer_worker.js")
    page.close()


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    return page_of(trainer.Figure1(), tmp_path_factory.mktemp("trainer"))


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
    network = {"recurrent": sparse(weights["recurrent"]), "inputs": weights["inputs"].tolist()}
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


def trained(figure, label):
    expect(figure).to_have_attribute("aria-busy", "false")
    return lines_shown(figure, label)


def test_the_page_trains_what_its_sliders_say(address, visit, in_worker, task):
    page = visit(address, 390, has_touch=True, is_mobile=True)
    figure = page.locator(".esn-trainer")
    assert all(int(slider.get_attribute("max")) >= 20 for slider in figure.locator("input").all())
    # Each move comes while the one before is still training.
    figure.get_by_role("slider", name="units").fill("3")
    figure.locator(".esn-track").nth(1).tap()
    figure.get_by_role("slider", name="input scale").press("ArrowLeft")
    before = trained(figure, "ESN+")
    figure.get_by_role("button", name="New reservoir").tap()
    assert (trained(figure, "ESN+") != before).any()

    values = [float(s.get_attribute("aria-valuetext")) for s in figure.locator("input").all()]
    assert values[0] == 40 and 0.4 < values[1] < 0.8 and values[2] == 1.5
    setting = dict(zip(["units", "reservoirScale", "inputScale"], values), seed=SEED + 1)
    means = figure.get_by_role("row", name="systematicity").locator("td").all_inner_texts()
    for label, mean in zip(["ESN", "ESN+"], means):
        expected = in_worker(
            "trainAndScore(randomNetwork(given.task.wordVectors, given.setting), given.task)",
            task=task,
            setting=setting | {"shuffled": label == "ESN"},
        )["lines"]
        np.testing.assert_allclose(trained(figure, label), expected, rtol=0, atol=6e-4)
        assert float(mean) == pytest.approx(np.mean(expected[4:]), abs=6e-4)
    markov = trainer.at_setting([]).by_point("markov", "systematicity")
    assert float(means[2]) == pytest.approx(markov.mean(axis=None), abs=1e-3)


def test_the_spread_is_that_of_five_reservoirs_after_a_shared_link(address, visit, in_worker, task):
    page = visit(f"{address.as_uri()}?units=10&reservoir=3")
    runs = in_worker(
        """[3, 4, 5, 6, 7].map(n => trainAndScore(
            randomNetwork(given.task.wordVectors, {...given.setting, seed: given.seed + n}),
            given.task,
        ).lines)""",
        task=task,
        setting={"units": 10, "reservoirScale": 0.95, "inputScale": 2},
        seed=SEED,
    )
    means, note = np.mean(np.array(runs)[:, 4:], axis=(1, 2)), page.locator(".esn-note")
    expect(note).to_contain_text("Bands span 5 reservoirs")
    assert f"ESN+ {means.min():.3f} to {means.max():.3f}" in note.inner_text()
    np.testing.assert_allclose(lines_shown(page, "ESN+"), runs[0], rtol=0, atol=6e-4)
    bands = page.locator(".esn-plots rect[style*='#0072B2']")
    heights = bands.evaluate_all("all => all.map(band => band.height.baseVal.value)")
    assert np.corrcoef(heights, np.ptp(runs, axis=0).ravel())[0, 1] > 0.999


def test_with_a_kernel_the_spread_is_that_of_five_repetitions():
    chart = trainer.chart_with_spread(0, units=10)
    runs = trainer.at_setting(["esn+"], repetitions=5, units=10).by_point("esn+", "systematicity")
    means = runs.mean(axis=1)
    assert f"ESN+ {means.min():.3f} to {means.max():.3f}" in chart["note"]
    lines = [panel["lines"][1] for panel in chart["panels"][4:]]
    np.testing.assert_allclose(np.ravel(lines), runs.iloc[0], rtol=0, atol=6e-4)


def test_a_change_of_scale_keeps_the_stored_reservoir(address, visit):
    page = visit(address)
    page.get_by_role("slider", name="input scale").press("ArrowRight")
    result = trainer.at_setting(input_scale=3)
    for model in ("esn", "esn+"):
        expected = np.concatenate([result.by_point(model, test).iloc[0] for test in TESTS])
        shown = trained(page.locator(".esn-trainer"), model.upper())
        np.testing.assert_allclose(shown.ravel(), expected, rtol=0, atol=6e-4)


def test_the_first_picture_is_the_librarys_and_needs_no_training(address, visit):
    page = visit(address)
    page.add_init_script("window.Worker = undefined")
    page.reload()
    result = trainer.at_setting(["esn+"])
    expected = np.concatenate([result.by_point("esn+", test).iloc[0] for test in TESTS])
    np.testing.assert_allclose(lines_shown(page, "ESN+").ravel(), expected, rtol=0, atol=6e-4)
    page.get_by_role("button", name="New reservoir").click()
    expect(page.locator(".esn-trainer [role=status]")).to_contain_text("Training failed")
