"""A typed sentence in the reservoir, on the site and with a kernel."""

import numpy as np
import pytest
from playwright.sync_api import expect
from standalone import among_functions, dense, page_of

from esnbook.chapters.reservoir import NO_DIFFERENCE, SENTENCE, Ripple
from esnlab import ESN, Corpus, ratios
from esnlab.reservoir import recurrence


@pytest.fixture(scope="module")
def ripple():
    return Ripple(seed=3, units=40)


@pytest.fixture(scope="module")
def address(ripple, tmp_path_factory):
    return page_of(ripple, tmp_path_factory.mktemp("ripple"))


def labels(page):
    """Those of the first sentence's ponds, of the second's, and of the differences."""
    return [row.locator("span").all_inner_texts() for row in page.locator(".esn-pond-row").all()]


@pytest.mark.parametrize("width", [390, 1280])
def test_all_ponds_are_in_view_while_a_reader_taps_words(site, visit, width):
    page = visit(site / "book/03-reservoir.html", width, reduced_motion="reduce")
    to_the_top = "e => scrollBy({top: e.getBoundingClientRect().top - 64, behavior: 'instant'})"
    page.locator(".esn-ponds").evaluate(to_the_top)
    page.get_by_role("textbox").fill("boys see ")
    expect(page.locator(".esn-ponds")).to_be_in_viewport(ratio=1)
    expect(page.locator(".esn-palette")).to_be_in_viewport(ratio=1)


def echo_in_the_library(w, inputs, words):
    corpus = Corpus([SENTENCE.split(), ["boys", *SENTENCE.split()[1:]]], words)
    ours, theirs = np.split(recurrence.states(w, inputs, corpus.tree)[corpus.tree.node], 2)
    distances = np.linalg.norm(ours - theirs, axis=1)
    return pytest.approx(100 * distances / distances[0], rel=0.051)  # Two digits are shown.


def test_the_echo_fades_as_in_the_library_on_the_same_weights(ripple, address, visit):
    page = visit(address)
    page.get_by_role("slider", name="units").fill("3")
    page.get_by_role("slider", name="reservoir scale").press("ArrowRight")
    page.get_by_role("slider", name="input scale").press("ArrowLeft")
    network = among_functions(page, "random_network.js")(
        "randomNetwork(given.vectors, given.setting)",
        vectors=ratios(ripple.corpus).tolist(),
        setting={"units": 60, "reservoirScale": 1.25, "inputScale": 1.5, "shuffled": 1, "seed": 3},
    )
    weights = dense(network["recurrent"]), np.array(network["inputs"])
    shown = [float(label[:-1]) for label in labels(page)[2]]
    assert shown == echo_in_the_library(*weights, ripple.words)


def test_a_scale_of_0_stops_the_echo_or_all_ripples(address, visit):
    page = visit(address)
    dots = page.locator('.esn-ponds path:not([d=""])')
    page.get_by_role("slider", name="reservoir scale").press("Home")
    assert labels(page)[2] == ["100%"] + ["0%"] * 5
    assert dots.count() > 0
    page.get_by_role("slider", name="input scale").press("Home")
    assert dots.count() == 0
    expect(page.locator(".esn-note")).to_have_text(NO_DIFFERENCE)


def test_the_two_sentences_stay_different_and_survive_a_reload(address, visit):
    page = visit(address)
    page.get_by_role("textbox").fill("boys see")
    page.get_by_role("textbox").press("Enter")
    assert labels(page)[:2] == [["boys", "see"], ["girls", "see"]]
    page.get_by_role("button", name="Undo").click()
    assert labels(page)[1][0] == "boys"
    page.get_by_role("textbox").fill("boys see ")
    page.get_by_role("combobox").select_option("mice")
    before = labels(page)
    page.wait_for_url("**mice*#*")
    page.reload()
    assert labels(page) == before
    assert before[1] == ["mice", "see"]


def test_with_a_kernel_the_boxes_drive_the_librarys_reservoir():
    ripple = Ripple(seed=3, units=40)
    ripple._ipython_display_()
    ripple.inputs["reservoir_scale"].value = 1.3
    weights = ESN(40, 1.3, 2, "shuffled").fit(ripple.corpus, 3).weights
    left = ripple.live.figure.value.split("What is left: ")[1].split('%"')[0].split("%, ")
    expected = echo_in_the_library(weights["recurrent"], weights["inputs"], ripple.words)
    assert list(map(float, left)) == expected
    ripple.inputs["sentence"].value = "<i>"
    assert "“&lt;i&gt;” can’t come there" in ripple.live.figure.value
