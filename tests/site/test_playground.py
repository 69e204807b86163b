import json

import numpy as np
import pytest
from playwright.sync_api import expect

from esnbook.chapters import index as playground
from esnlab import Markov, cosine, frank2008


@pytest.fixture
def page(site, visit):
    return visit(site / "book/index.html", 390)


def test_the_page_predicts_what_the_library_does(page):
    truth, (corpus, networks) = frank2008.true_grammar(), playground.train()
    prefixes = [s[:n] for s in truth.sample(8, seed=4) for n in range(1, len(s) + 1)]
    for prefix in [*prefixes, ("boys", *("with", "girls") * 100, "see")]:
        page.locator("textarea").fill(" ".join(prefix))
        shown = page.locator("[data-probabilities]").evaluate_all(
            "cells => cells.map(cell => cell.dataset.probabilities)"
        )
        true = truth.next_words(prefix)
        orders = [Markov(n).fit(corpus).next_words(prefix) for n in range(min(len(prefix), 12) + 1)]
        markov = max(orders, key=lambda row: cosine(row, true).round(12))
        expected = [true, markov, *(network.next_words(prefix) for network in networks.values())]
        np.testing.assert_allclose(list(map(json.loads, shown)), expected, atol=1e-4)


def button(page, name):
    return page.locator(".esn-playground").get_by_role("button", name=name, exact=True)


def test_the_row_that_matters_is_marked_and_the_words_are_on_the_first_screen(site, visit):
    page = visit(site / "book/index.html")
    expect(page.locator(".esn-marked th")).to_have_text("female")
    expect(button(page, "women")).to_be_in_viewport(ratio=1)


def test_the_keyboards_focus_stays_among_the_words(page):
    button(page, "girls").press("Enter")
    expect(button(page, "[end]")).to_be_focused()


def test_names_differ_and_type_is_legible_on_a_phone(page):
    names = page.locator(".esn-playground button").all_inner_texts()
    assert len(set(names)) == len(names)
    cells = page.locator(".esn-playground :is(th, td)")
    assert min(cells.evaluate_all("c => c.map(e => parseFloat(getComputedStyle(e).fontSize))")) > 13
    assert not cells.evaluate_all("c => c.some(e => e.scrollWidth > e.clientWidth)")
