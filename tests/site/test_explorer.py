"""Sliders and buttons on the site, where there is no kernel."""

import re
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect
from standalone import lines_shown

from esnbook.build.chapters import chapters_and_projects
from esnbook.studies.stored import load

CHAPTERS = [path.stem for path in chapters_and_projects(Path(__file__).parents[2] / "book")]


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_chapter_has_something_to_play_with_near_its_top_and_says_what_it_found(
    site, visit, name
):
    page = visit(site / f"book/{name}.html")
    assert page.locator(".esn-chart :is(input, button, [role=button])").count()
    assert page.locator(".esn-chart").first.bounding_box()["y"] < 1.5 * 850
    assert page.locator("article h2").all_text_contents()[-2:] == ["What we found#", "Exercises#"]
    assert page.locator(".esn-table").count() <= 3


def test_the_values_are_the_stored_ones_and_the_last_setting_stays_as_a_faint_mark(site, visit):
    figure = visit(site / "book/project-the-authors.html").locator(".esn-explorer")
    figure.get_by_role("button", name="each noun").click()
    places = "marks => marks.map(mark => mark.transform.baseVal[0].matrix.e)"
    before = figure.locator(".esn-plots path:not(.esn-previous)").evaluate_all(places)
    figure.get_by_role("button", name="across sentences").click()
    assert figure.locator(".esn-previous").evaluate_all(places) == before

    ours = load("readings").query("reading == 0").mean()
    shown = map(float, figure.locator(".esn-plots path title").all_text_contents())
    expected = [ours["esn"], ours["esn+"], 0.834, 0.923]
    assert sorted(shown) == pytest.approx(sorted(expected), abs=1e-3)


def test_the_central_picture_follows_the_sentence_and_the_model(site, visit):
    figure = visit(site / "book/11-coping-and-expecting.html").locator(".esn-places")
    sentence = "boys see girls that men love"
    for name in (sentence, "Plain ESN"):
        figure.get_by_role("button", name=name).click()
    expect(figure.locator(".esn-marked-sentence")).to_have_text("boys see girls that 1 men 2 love")
    runs = load("places").query("sentence == @sentence and model == 'esn'")
    assert figure.locator(".esn-verdict-line").all_text_contents() == [
        f"Expectation score: {runs['expectation'].mean():.2f}",
        f"Coping score: {runs['coping'].mean():.2f}",
    ]
    at_the_noun = figure.locator(".esn-two-places > div").first
    assert lines_shown(at_the_noun, "Plain ESN")[0, 0] == pytest.approx(
        runs["the noun"].mean(), abs=1e-4
    )


def test_the_dots_that_stay_filled_give_the_chance_of_an_accident(site, visit):
    figure = visit(site / "book/13-filling-a-gap.html").locator(".esn-tables")
    figure.get_by_role("slider").fill("3")
    rows = figure.locator("tbody tr").all()
    assert [row.locator(".esn-dot").count() for row in rows] == [64, 32, 32]
    assert [row.locator(".esn-dot:not(.esn-empty)").count() for row in rows] == [8, 32, 0]
    expect(figure.locator(".esn-note")).to_contain_text(re.compile("Of the 40 .* has 8.* is 20%"))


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
