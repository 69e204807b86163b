"""The shards of the slow tests leave no case, chapter or page out."""

import yaml
from hypothesis import given
from hypothesis import strategies as st
from shards import SHARDS, left_out


@given(st.lists(st.sampled_from("abcde"), max_size=30))
def test_each_shard_has_every_subject_and_together_they_have_every_case(subjects):
    cases = dict(enumerate(subjects))
    shards = [cases.keys() - left_out(cases, shard) for shard in range(1, SHARDS + 1)]
    assert set().union(*shards) == cases.keys()
    for shard in shards:
        assert {cases[case] for case in shard} == set(subjects)


def test_the_shards_are_equal_shares():
    cases = {(chapter, test): chapter for chapter in range(18) for test in range(4)}
    assert [len(left_out(cases, shard)) for shard in (1, 2, 3)] == [48, 48, 48]


def test_github_runs_every_shard(root):
    jobs = yaml.safe_load((root / ".github/workflows/test.yml").read_text("utf-8"))["jobs"]
    shards = [int(job["shard"]) for job in jobs["test"]["strategy"]["matrix"]["include"]]
    assert shards == list(range(1, SHARDS + 1))
    assert jobs["test"]["steps"][-1]["env"]["ESNLAB_SHARD"] == "${{ matrix.shard }}"
