"""A stored result that today's code would not give is stale: run ``make results``."""

import json

import numpy as np
import pytest

from esnbook.studies import stored

STUDIES = stored.all_studies()
# Columns of fractions that say which run a row is, and are no measurement.
SETTINGS = ["reservoir_scale", "input_scale", "learning_rate"]


@pytest.mark.parametrize("name", STUDIES)
def test_a_sample_comes_out_the_same(name):
    study = STUDIES[name]
    for table, fresh in study.run(**study.sample).items():
        assert stored.stored_settings(table) == json.loads(json.dumps(study.settings()))
        fresh = fresh.drop(columns="seconds", errors="ignore")
        numbers = [column for column in fresh.select_dtypes("float") if column not in SETTINGS]
        keys = [column for column in fresh if column not in numbers]
        old = fresh[keys].merge(stored.load(table), on=keys)
        assert len(old) == len(fresh) > 0
        old, fresh = old[numbers], fresh[numbers]
        if study.long_training:
            old, fresh = old.mean(), fresh.mean()
        np.testing.assert_allclose(old, fresh, atol=study.tolerance)
        if table == "scores-2008":  # That study's tolerance is for its counts and test statistics.
            np.testing.assert_allclose(old, fresh, atol=1e-3)
