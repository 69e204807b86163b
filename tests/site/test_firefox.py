"""Firefox's arithmetic gives the figures that Chromium's does, so a link means the same to all."""

import time

import browsers
import pytest
from standalone import lines_in, lines_shown, page_of

from esnbook.chapters.size_and_scaling import sliders
from esnbook.widgets.learner import Learner

STATUS = "document.querySelector('[aria-busy=false] [role=status]')?.textContent"
LINES = "[...document.querySelectorAll('.esn-plots svg')].map(svg => svg.ariaLabel)"


def test_both_networks_train_alike(visit, tmp_path):
    figures = [
        (sliders(), "units=40", "ESN+"),
        (Learner(units=40), "thousands-read=3", "Network"),
    ]
    with browsers.firefox(tmp_path) as send:
        firefox = browsers.WebDriver(send, False, 1280)
        for figure, query, model in figures:
            address = f"{page_of(figure, tmp_path).as_uri()}?{query}"
            firefox.open(address)
            page = visit(address)
            page.wait_for_function(STATUS)
            deadline = time.monotonic() + 60
            while not firefox.run(STATUS) and time.monotonic() < deadline:
                time.sleep(0.1)
            expected = pytest.approx(lines_shown(page, model), abs=1.5e-3, nan_ok=True)
            assert lines_in(firefox.run(LINES), model) == expected
