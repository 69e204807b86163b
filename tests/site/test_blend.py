"""The map of the words' states, between ESN's vectors and ESN+'s."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from standalone import page_of

from esnbook.chapters.representations import Blend, flattened
from esnlab import ESN, frank2008
from esnlab.papers.frank2008.experiment import clumping

BOXES = """all => all.map(element => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    return [left, top, right, bottom];
})"""


@pytest.fixture(scope="module")
def blend():
    return Blend(seed=2, units=40)


@pytest.fixture(scope="module")
def ends():
    """The library's attractors at the shares 0 and 1."""
    corpus = frank2008.training_grammar().sample(5000, 2)
    networks = [ESN(40, representation=name).fit(corpus, 2) for name in ("ratios", "shuffled")]
    return [network.attractors() for network in networks]


def test_the_ends_are_esn_plus_and_esn(blend, ends):
    np.testing.assert_allclose([blend.attractors(0), blend.attractors(1)], ends)


def test_a_map_of_points_that_lie_in_a_plane_is_exact():
    rng = np.random.default_rng(0)
    plane = rng.normal(size=(20, 2))
    states = plane @ np.linalg.qr(rng.normal(size=(9, 2)))[0].T
    found = flattened(states, 3 * plane + rng.normal(size=(20, 2)))
    np.testing.assert_allclose(pdist(found), pdist(plane), atol=1e-3)


def test_the_nouns_draw_together_and_their_labels_stay_legible(blend, ends, visit, tmp_path):
    page = visit(page_of(blend, tmp_path), 390)
    slider, tightness = page.get_by_role("slider"), []
    for key, states in zip(["Home", "End"], ends):
        slider.press(key)
        assert f" {clumping(states):.0%} " in page.locator(".esn-note").inner_text()
        marks = np.array(page.locator(".esn-plots path").evaluate_all(BOXES))
        tightness.append(clumping((marks[:, :2] + marks[:, 2:]) / 2))
        labels = page.locator(".esn-plots text")
        assert labels.all_text_contents() == blend.words
        left, top, right, bottom = np.transpose(labels.evaluate_all(BOXES))
        middle = (top + bottom) / 2
        across = (left[:, None] < right) & (left < right[:, None])
        covering = across & (top[:, None] < middle) & (middle < bottom[:, None])
        assert covering.sum() == len(blend.words)  # Each covers only itself.
    assert tightness[0] < 0.2 and tightness[1] > 0.8


@pytest.mark.parametrize(
    ("setting", "note"),
    [({"units": 2}, "words of the same kind"), ({"input_scale": 0}, "the same state")],
)
def test_with_a_kernel_any_share_is_drawn_even_at_odd_settings(setting, note):
    blend = Blend(**{"units": 30} | setting)
    blend._ipython_display_()
    blend.inputs["shuffling"].value = 0.873
    assert note in blend.live.figure.value and "= 0.873" in blend.live.figure.value
