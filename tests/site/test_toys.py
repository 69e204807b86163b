"""The sentence that grows, the memoriser and the points of Figure 1, held to the library."""

import pytest
from playwright.sync_api import expect

from esnbook.studies.stored import load
from esnlab import Memoriser, frank2006, frank2008


def test_a_sentence_grows_by_hand_and_a_slip_can_be_undone(site, visit):
    page = visit(site / "book/01-language.html", 390)
    expect(page.locator(".esn-tree em")).to_have_text(["girls", "see"])
    for rule in ("noun · 70%", "female noun · 25%", "women · 33%"):
        page.get_by_role("button", name=rule, exact=True).click()
    expect(page.locator(".esn-grown")).to_have_text("Your sentence: girls see women")
    expect(page.locator(".esn-stranger")).to_have_text("women")
    expect(page.locator(".esn-hint")).to_contain_text(
        "no training sentence begins “girls see women”"
    )
    page.locator(".esn-tree").get_by_role("button", name="sentence", exact=True).click()
    expect(page.locator(".esn-tree em")).to_have_count(0)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".esn-tree em")).to_have_text(["girls", "see", "women"])


def test_sentences_by_chance_are_judged_as_the_grammars_judge_them(site, visit):
    page, verdicts = visit(site / "book/01-language.html", 390), set()
    page.evaluate("let x = 1; Math.random = () => (x = (x * 16807) % 2147483647) / 2147483647")
    for _ in range(25):
        page.get_by_role("button", name="random").click()
        sentence = [page.locator(".esn-tree em").all_inner_texts()]
        in_training = "could be" in page.locator(".esn-grower [role=status]").inner_text()
        assert frank2008.true_grammar().allows(sentence)[0]
        assert frank2008.training_grammar().allows(sentence)[0] == in_training
        assert page.locator(".esn-tree").evaluate("tree => tree.scrollWidth <= tree.clientWidth")
        verdicts.add(in_training)
    assert verdicts == {True, False}


def test_the_memoriser_is_the_librarys(site, visit):
    page = visit(site / "book/07-strong-systematicity.html")
    truth, memoriser = frank2006.true_grammar(), Memoriser(frank2006.training_grammar())
    box = page.locator("textarea")
    for sentence in (["boys", "that", "man", "likes", "see", "girl"], *truth.sample(8, seed=1)):
        box.fill(" ".join(sentence[:20]))
        masses = (memoriser.predict([sentence]) * (truth.predict([sentence]) > 0)).sum(axis=1)
        shown = page.locator("meter").evaluate_all("all => all.map(meter => meter.value)")
        assert shown == pytest.approx(list(masses)[:20], abs=1e-9)


def test_a_point_shows_where_its_probability_goes(site, visit):
    page = visit(site / "book/09-hard-points.html", 390)
    page.get_by_role("button", name="Type 1", exact=True).click()
    page.get_by_role("button", name="Type 1, word 4").press("Enter")
    masses = load("masses-2006").query("type == 'SRC1' and position == 4")
    expected = masses[["grammatical", "wrong number", "verb", "noun", "that", "[end]"]].mean()
    bars = page.locator(".esn-inspector .esn-rows rect title").all_text_contents()
    assert list(map(float, bars)) == pytest.approx(list(expected), abs=1e-3)


@pytest.mark.parametrize("kind", ["Type 1", "Type 4"])
def test_on_a_laptop_the_prediction_is_in_view_beside_the_word_that_is_pressed(site, visit, kind):
    page = visit(site / "book/05-systematicity.html")
    page.set_viewport_size({"width": 1366, "height": 680})
    word = page.get_by_role("button", name=f"{kind}, word 2")
    word.evaluate("word => word.scrollIntoView({block: 'center', behavior: 'instant'})")
    word.click()
    expect(page.locator(".esn-side .esn-rows")).to_be_in_viewport(ratio=0.6)
