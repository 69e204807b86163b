"""The sliders of chapter 17."""

import itertools

import numpy as np
import pytest
from standalone import lines_shown, page_of

from esnbook.chapters.filling_a_gap import chart_at, the_leaps
from esnbook.studies import gaps
from esnbook.studies.gap_languages import COUNTS, SHARES
from esnbook.studies.stored import load


def test_the_sliders_show_the_stored_runs_and_their_ideal_learner(visit, tmp_path):
    page = visit(page_of(the_leaps(), tmp_path))
    runs = load("gaps").query("model == 'srn' and language == 'clauses'")
    found, best = gaps.grid(runs).mean(), gaps.grid(runs, "ideal").mean()
    for count, share in itertools.product([1, 4, 256], [0, 75]):
        page.get_by_label("times met").fill(str(COUNTS.index(count)))
        page.get_by_label("both roles").fill(str(SHARES.index(share)))
        note = page.locator(".esn-note").inner_text()
        assert note == chart_at(count, share)["note"]
        assert note.endswith(f"{best[share, count]:.2f}.")
        shown = np.nanmax(lines_shown(page, "SRN")[1])
        assert shown == pytest.approx(found[share, count], abs=1e-3)
