"""Sliders on the site, where there is no kernel."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from esnbook.widgets import trainer

CHAPTERS = {
    path.stem: path.read_text(encoding="utf-8")
    for path in sorted(Path(__file__).parents[2].glob("book/*.ipynb"))
}
WITH_EXPLORER = [name for name, text in CHAPTERS.items() if "Explorer(" in text]
WITH_SLIDERS = ["04-representations", "06-size-and-scaling"]


def drawing(figure):
    expect(figure).not_to_have_attribute("aria-busy", "true")
    return figure.locator(".esn-plots path").evaluate_all("all => all.map(p => p.outerHTML).join()")


@pytest.mark.parametrize("name", WITH_EXPLORER)
def test_every_step_of_every_slider_changes_the_figure(site, visit, name):
    page = visit(site / f"book/{name}.html")
    assert page.locator(".esn-explorer input").count() >= 2
    for figure in page.locator(".esn-explorer").all():
        for slider in figure.locator("input").all():
            start, steps = slider.input_value(), int(slider.get_attribute("max"))
            slider.press("Home")
            drawings = {drawing(figure)}
            for _ in range(steps):
                slider.press("ArrowRight")
                drawings.add(drawing(figure))
            assert len(drawings) == steps + 1
            slider.fill(start)


def test_the_means_are_the_librarys(site, visit):
    figure = visit(site / "book/04-representations.html").locator(".esn-explorer")
    figure.get_by_role("slider", name="representation").press("End")
    figure.get_by_role("slider", name="units").press("Home")
    setting = {
        name: json.loads(slider.get_attribute("aria-valuetext"))
        for name in ("units", "reservoir_scale", "input_scale")
        for slider in [figure.get_by_role("slider", name=name.replace("_", " "))]
    }
    result = trainer.at_setting(["esn+"], **setting)
    for test in ("generalization", "systematicity"):
        shown = figure.get_by_role("row", name=test).locator("td").all_inner_texts()
        expected = [result.by_point(model, test).mean(axis=None) for model in ("esn+", "markov")]
        assert list(map(float, shown)) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("name", WITH_SLIDERS)
def test_after_back_thumbs_labels_and_figure_agree(site, visit, name):
    page = visit(site / f"book/{name}.html")
    figure = page.locator(".esn-chart").first
    slider = figure.get_by_role("slider", name="units")

    def state():
        return slider.input_value(), figure.locator("label").all_inner_texts(), drawing(figure)

    first = state()
    slider.press("Home")
    moved = state()
    page.goto((site / "book/index.html").as_uri())
    page.go_back()
    page.wait_for_timeout(200)  # A browser restores its forms just after the page has loaded.
    assert first != moved
    assert state() in (first, moved)


@pytest.mark.parametrize("name", WITH_SLIDERS)
def test_sliders_and_legend_stay_in_view_on_a_phone(site, visit, name):
    page = visit(site / f"book/{name}.html", 390)
    figure = page.locator(".esn-chart").first
    figure.evaluate(
        "e => scrollBy({top: e.getBoundingClientRect().top + 300, behavior: 'instant'})"
    )
    assert figure.bounding_box()["y"] < -250
    uncovered = """element => {
        const { x, y, width, height } = element.getBoundingClientRect();
        return [y + 2, y + height - 2].every(
            (at) => element.contains(document.elementFromPoint(x + width / 2, at)));
    }"""
    assert figure.locator("input").first.evaluate(uncovered)
    assert figure.locator(".esn-means").evaluate(uncovered)
    assert figure.locator(".esn-bar-on-top").bounding_box()["height"] < 220
