"""The essay's first screen, and what its simpler figures show."""

import numpy as np
import pytest
from playwright.sync_api import expect
from standalone import among_functions, dense

from esnbook.chapters import index
from esnlab import frank2008, ratios
from esnlab.reservoir import step


@pytest.fixture
def first_page(site, visit):
    return lambda width=390, **options: visit(site / "book/index.html", width, **options)


# A phone's browser takes part of the screen for itself.
@pytest.mark.parametrize(("width", "height"), [(1280, 720), (390, 664), (360, 640)])
def test_the_first_screen_has_the_question_the_answer_and_a_choice(first_page, width, height):
    page = first_page(width)
    page.set_viewport_size({"width": width, "height": height})
    answer = page.locator("article h1 + p")
    assert answer.inner_text().count(".") == 2
    for part in (page.locator("article h1"), answer, page.locator(".esn-question .esn-buttons")):
        expect(part).to_be_in_viewport(ratio=1)


def test_the_gap_is_coloured_only_after_a_choice(first_page):
    figure = first_page().locator(".esn-question")
    expect(figure.locator("[aria-pressed=true], .esn-orange, .esn-blue")).to_have_count(0)
    figure.get_by_role("button", name="girls").click()
    expect(figure.locator(".esn-orange")).to_have_text(["girls", "women", "sisters", "girls"])
    expect(figure.locator(".esn-blue")).to_have_text(["boys", "men", "brothers", "boys"])


@pytest.mark.parametrize(("wish", "moves"), [("no-preference", True), ("reduce", False)])
def test_nothing_moves_for_a_reader_who_wants_less_motion(first_page, wish, moves):
    page = first_page(reduced_motion=wish)
    for figure in (".esn-question", ".esn-one_echo"):
        parts = page.locator(f"{figure} :is(button, svg)")
        names = parts.evaluate_all("all => all.map(part => getComputedStyle(part).animationName)")
        assert (set(names) != {"none"}) == moves
    press = "button => { button.click(); return button.closest('.esn-blend').ariaBusy }"
    glides = page.get_by_role("button", name="From neighbours").evaluate(press) == "true"
    assert glides == moves

    expect(page.locator(".esn-blend")).to_have_attribute("aria-busy", "false")
    after_the_move = page.locator(".esn-blend .esn-plots").inner_html()
    page.wait_for_url("**vectors*#*")
    page.reload()
    assert page.locator(".esn-blend .esn-plots").inner_html() == after_the_move


def test_the_echo_of_a_word_is_the_one_that_the_library_gives(first_page):
    page = first_page()
    corpus = frank2008.training_grammar().sample(5000, 0)
    network = among_functions(page, "random_network.js")(
        "randomNetwork(given.vectors, given.setting)",
        vectors=ratios(corpus).tolist(),
        setting=index.RESERVOIR,
    )
    weights = dense(network["recurrent"])
    with_word = with_pause = np.full(100, 0.5)
    distances = []
    for word in index.SENTENCE.split():
        vector = np.pad(network["inputs"][corpus.vocabulary.index(word)], (0, 74))
        with_word = step(with_word, weights, vector)
        with_pause = step(with_pause, weights, vector * (word != "girls"))
        distances.append(np.linalg.norm(with_word - with_pause))

    page.locator(".esn-one_echo").get_by_role("button", name="girls").click()
    labels = page.locator(".esn-pond-row").last.locator("span").all_inner_texts()
    assert labels[:2] == ["not yet"] * 2
    shown = [float(label.rstrip("%")) for label in labels[2:]]
    assert shown == pytest.approx(100 * np.array(distances[2:]) / distances[2], rel=0.051)
