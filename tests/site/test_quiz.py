"""The reader's test of chapter 14, and the table that answers the book's title."""

import re
from collections import Counter

import browsers
import pytest
from playwright.sync_api import expect
from test_walk import Walk

from esnbook.display.looks import among_others
from esnbook.studies.stored import load
from esnbook.studies.tiny_languages import LANGUAGES, NETWORKS, tiny_language

AT_ONCE = "button => { button.disabled = false; button.click() }"  # A reader has to wait.
PHONE = {"has_touch": True, "is_mobile": True}


@pytest.fixture
def address(site):
    return (site / "book/14-your-turn.html").as_uri()


def sentences(page):
    return page.locator(".esn-quiz li").all_text_contents()


def take_the_test(page, choose, pairs=8):
    page.get_by_role("button", name="Hide them, and start").click()
    for _ in range(pairs):
        options = page.locator(".esn-option")
        chosen = options.nth(choose(options.all_text_contents()))
        chosen.evaluate(AT_ONCE)


def scores(page):
    rows = [
        row.locator("*").all_text_contents() for row in page.locator(".esn-quiz tbody tr").all()
    ]
    return {name: list(map(float, counts)) for name, *counts in rows}


@pytest.mark.parametrize("number", [0, 31, 999_998])
def test_a_reader_who_knows_the_gap_beside_the_models_own_choices(visit, address, number):
    page = visit(f"{address}?language={number}", 390, **PHONE)
    _, training, _ = tiny_language(number % LANGUAGES)
    shown = " ".join(sentences(page)).split()
    meaning = dict(zip(shown, " ".join(training).split(), strict=True))
    assert [meaning[word] for word in shown] == " ".join(training).split() and len(meaning) == 7
    stored = load("tiny-languages").query(f"language == {number % LANGUAGES}")
    asked, places = [], Counter()

    def choose(options):
        sides = [" ".join(meaning[word] for word in option.split()) for option in options]
        (pair,) = stored.query("one in @sides and other in @sides").itertuples()
        asked.append(pair.Index)
        places[sides.index(pair.one)] += 1
        return sides.index(pair.other if pair.kind == "new role over familiar" else pair.one)

    take_the_test(page, choose)
    assert sorted(asked) == list(stored.index) != asked and len(places) == 2
    totals = stored.groupby("kind", sort=False)[list(NETWORKS)].sum()
    totals = totals.rename(columns=lambda model: among_others(model)["label"])
    assert scores(page) == {"You": [4, 0], **totals.to_dict("list")}
    sound = {word: sound for sound, word in meaning.items()}
    expect(page.locator(".esn-quiz")).to_contain_text(f"“{sound['subject']}” as an object")
    # The ESN with classes sees no difference between a new role and a familiar one.
    assert page.locator(".esn-quiz details").text_content().count("No preference: ") >= 4


def test_each_visit_has_a_new_language_and_the_address_keeps_it(visit, address):
    page, other = visit(address), visit(address)
    first = sentences(page)
    assert len(first) == 22 and first != sentences(other)
    page.reload()
    assert sentences(page) == first == sentences(visit(page.url))
    take_the_test(page, lambda _: 0)
    first_scores = scores(page)["You"]
    page.get_by_role("button", name="Another language").click()
    assert first != sentences(page) == sentences(visit(page.url))
    take_the_test(page, lambda _: 1)
    assert scores(page)["You, language 1"] == first_scores


def test_answers_last_through_a_jump_and_a_reload_and_stay_out_of_the_address(visit, address):
    page, requests = visit(f"{address}?language=5"), []
    # Only fonts may still be loading. Playwright's "networkidle" sometimes never fires here.
    page.evaluate("async () => { await document.fonts.ready }")
    page.on("request", lambda request: requests.append(request.url))
    take_the_test(page, lambda _: 1, pairs=5)
    page.get_by_role("button", name="Back", exact=True).click()
    assert page.url == f"{address}?language=5"
    assert all(url.endswith("/mark.svg") for url in requests)  # The tab's icon may come late.
    page.evaluate("location.hash = 'exercises'")
    for _ in range(3):
        page.reload()
        expect(page.locator(".esn-quiz")).to_contain_text("Pair 5 of 8")
    link = page.get_by_role("link", name="Copy a link").first.get_attribute("href")
    assert link == f"{address}?language=5#figure-1" and len(sentences(visit(link))) == 22


def test_a_double_tap_answers_one_pair(visit, address):
    page = visit(address)
    take_the_test(page, lambda _: 0, pairs=0)
    expect(page.locator(".esn-option").first).to_be_enabled()
    page.evaluate("for (const _ of [1, 2]) document.querySelector('.esn-option').click()")
    expect(page.locator(".esn-quiz")).to_contain_text("Pair 2 of 8")


def test_an_impossible_language_is_named_and_replaced(visit, address):
    page = visit(f"{address}?language=-5")
    expect(page.get_by_role("alert")).to_contain_text("“language” is not possible")
    assert len(sentences(page)) == 22 and re.search(r"language=\d+", page.url)


def walk_through(browser, address):
    """Each stage keeps the layout's promises, and comes into view by itself."""
    walk = Walk(browser, phone=True)
    browser.open(address)
    walk.audit("while reading")
    for _ in range(9):
        walk.wait(lambda: browser.run("!document.querySelector('.esn-option:disabled')"), "stuck")
        walk.press(0)
        top = browser.run("document.querySelector('.esn-hint').getBoundingClientRect().top")
        assert 40 < top < 500
    browser.run("document.querySelector('.esn-quiz details').open = true")
    walk.audit("at the end")
    state = walk.state()
    assert len(state[0]) == 5 * 2
    browser.reload()
    assert walk.state() == state


def test_in_chromium(visit, address):
    walk_through(browsers.Chromium(visit(address, 390, **PHONE), True), address)


@pytest.mark.sharded
def test_in_firefox(tmp_path, address):
    with browsers.firefox(tmp_path) as send:
        walk_through(browsers.WebDriver(send, True, 390), address)


@pytest.mark.sharded
def test_in_webkit(address):
    with browsers.webkit() as send:
        walk_through(browsers.WebDriver(send, False, 390), address)


@pytest.mark.sharded
def test_in_jupyterlab_the_results_survive_run_all(run_chapter):
    page = run_chapter("14-your-turn", "the_test()")
    before = page.url
    take_the_test(page, lambda _: 0)
    finished = scores(page)
    assert len(finished) == 5 and page.url == before
    page.locator(".esn-quiz").evaluate("quiz => quiz.classList.add('old')")
    page.evaluate("window.jupyterapp.commands.execute('notebook:run-all-cells')")
    page.evaluate("jupyterapp.shell.currentWidget.content.scrollToItem(3, 'start')")
    expect(page.locator(".esn-quiz[data-ready]:not(.old)")).to_have_count(1)
    assert scores(page) == finished


def test_the_first_page_leads_to_the_answer_whose_table_fits_a_phone(site, visit):
    page = visit(site / "book/index.html", 390, **PHONE)
    page.get_by_role("link", name="our full answer").tap()
    expect(page.get_by_text("Echo state networks are partly systematic")).to_be_in_viewport()
    table = page.locator("#the-answer table")
    table.evaluate("table => table.scrollIntoView({block: 'center', behavior: 'instant'})")
    expect(table).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("width", [390, 1280])
def test_the_explanation_is_off_the_screen_while_the_reader_studies(visit, address, width):
    page = visit(address, width)
    expect(page.get_by_text("Your language had a")).not_to_be_in_viewport()
