"""Search lands on its match, and quotes only what a reader can see."""

from urllib.parse import quote

import pytest
from playwright.sync_api import expect


def search(site, visit, query):
    page = visit(f"{(site / 'search.html').as_uri()}?q={quote(query)}", 390)
    expect(page.locator("#search-results h2")).to_contain_text(query)
    return page


@pytest.mark.parametrize(
    ("query", "name", "quoted"),
    [
        ("Laplace smoothing", "report", "Laplace smoothing"),
        (".923", "report", ".923"),
        (".38", "08-learning", "0.38"),
        ("10800", "01-language", "10,800"),
        ("1168", "project-the-authors", "1,168"),
        ("2006", "08-learning", "2006"),
        ("Cernansky", "bibliography", "Čerňanský"),
        ("Kneser-Ney", "report", "Kneser"),
        ("even a blind guess", "07-strong-systematicity", "even a blind guess"),
        ("train_readout", "03-reservoir", "train_readout"),
        ("Generalisation", "01-language", "eneralization"),
        ("neighbors", "04-representations", "neighbours"),
        ("memorizer", "07-strong-systematicity", "memoriser"),
        ("readouts", "glossary", "Readout"),
    ],
)
def test_a_result_quotes_its_match_and_leads_to_it(site, visit, query, name, quoted):
    page = search(site, visit, query)
    result = page.locator(f"#search-results li:has(a[href*='{name}.html'])").first
    expect(result.locator("mark")).to_contain_text(quoted)
    result.locator("a").click()
    expect(page.locator(":target")).to_contain_text(quoted)
    expect(page.locator(":target")).to_be_in_viewport()


@pytest.mark.parametrize("query", ["no_echo", "needs JavaScript figure", "92", "<b>zzz</b>", "?!"])
def test_folded_code_and_parts_of_numbers_are_not_found(site, visit, query):
    marks = search(site, visit, query).locator("#search-results mark").all_inner_texts()
    assert set(marks) <= {"92"}
    assert "no_echo" in (site / "book/03-reservoir.html").read_text("utf-8")


def test_a_search_without_a_hit_says_so(site, visit):
    page = search(site, visit, "zebras")
    expect(page.get_by_text("Nothing found for “zebras”")).to_be_visible()
    page.locator("#search-results").get_by_role("link", name="glossary").click()
    expect(page.locator("article h1")).to_contain_text("Glossary")


def test_the_search_box_leads_to_the_results(site, visit):
    page = visit(site / "book/glossary.html", 390)
    page.locator("button.search-button__button:visible").last.click()
    page.keyboard.type("Hadley\n")
    expect(page.locator("#search-results mark").first).to_have_text("Hadley")
