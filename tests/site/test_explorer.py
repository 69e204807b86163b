"""Sliders and buttons on the site, where there is no kernel."""

from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from esnbook.studies.stored import load

CHAPTERS = sorted(path.stem for path in Path(__file__).parents[2].glob("book/[0-9]*.ipynb"))


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_chapter_has_something_to_play_with_near_its_top_and_says_what_it_found(
    site, visit, name
):
    page = visit(site / f"book/{name}.html")
    assert page.locator(".esn-chart :is(input, button, [role=button])").count()
    assert page.locator(".esn-chart").first.bounding_box()["y"] < 1.5 * 850
    assert page.locator("article h2").all_text_contents()[-2:] == ["What we found#", "Exercises#"]
    assert page.locator(".esn-table").count() <= 3


def test_the_values_are_the_stored_ones(site, visit):
    figure = visit(site / "book/15-transformers.html").locator(".esn-explorer").first
    for name in ("2006", "contrast"):
        figure.get_by_role("button", name=name).click()
    runs = load("contest").query("gap == 'roles' and language == 'frank2006'")
    shown = figure.locator(".esn-plots path title").all_text_contents()
    expected = runs.groupby("model", sort=False)["contrast"].mean()
    assert list(map(float, shown)) == pytest.approx(list(expected), abs=1e-3)


def test_the_last_setting_stays_as_a_faint_mark_while_the_measure_is_the_same(site, visit):
    figure = visit(site / "book/14-your-language.html").locator(".esn-explorer")
    places = "marks => marks.map(mark => mark.transform.baseVal[0].matrix.e)"
    before = figure.locator(".esn-plots path").evaluate_all(places)
    figure.get_by_role("button", name="blind").click()
    assert figure.locator(".esn-previous").evaluate_all(places) == before

    figure = visit(site / "book/12-is-it-systematic.html").locator(".esn-explorer").first
    figure.get_by_role("button", name="contrast").click()
    expect(figure.locator(".esn-previous")).to_have_count(0)


def test_a_tap_moves_a_slider_and_a_long_drag_does_not_flood_the_address(site, visit):
    page = visit(site / "book/04-representations.html", 390, has_touch=True, is_mobile=True)
    page.locator(".esn-track").tap()
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", "0.5")
    page.evaluate(
        "() => { window.times = []; history.replaceState = () => times.push(Date.now()) }"
    )
    for n in range(40):
        page.get_by_role("slider").fill(str(n))
        page.wait_for_timeout(25)
    page.wait_for_function("times.length > 1")
    assert min(np.diff(page.evaluate("times"))) > 300  # Safari allows 100 in 30 seconds.


def test_the_link_is_copied_and_an_impossible_value_is_named(site, visit):
    address = (site / "book/06-size-and-scaling.html").as_uri()
    page = visit(
        f"{address}?units=30&network=-5", permissions=["clipboard-read", "clipboard-write"]
    )
    expect(page.locator(".esn-chart[aria-busy=false]")).to_be_visible()
    expect(page.get_by_role("alert")).to_contain_text("“network” is not possible here")
    page.get_by_role("link", name="Copy a link").click()
    expect(page.locator(".esn-share")).to_contain_text("Copied")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied == f"{address}?units=30#figure-1"


def test_sliders_and_legend_stay_in_view_on_a_phone(site, visit):
    page = visit(site / "book/06-size-and-scaling.html", 390)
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
    assert figure.locator(".esn-track").first.evaluate(uncovered)
    assert figure.locator(".esn-means").evaluate(uncovered)
    assert figure.locator(".esn-bar-on-top").bounding_box()["height"] < 280
