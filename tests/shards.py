"""Share the slowest test cases among the three jobs that run on GitHub."""

from collections import defaultdict

SHARDS = 3


def left_out(subjects, shard):
    """The cases that a shard does not run. ``subjects`` maps each case to its chapter or page.

    The cases of each subject are dealt out like cards, so every shard tests every subject.
    A subject with fewer cases than there are shards has some of them in several shards.
    """
    cases_by_subject = defaultdict(list)
    for case, subject in subjects.items():
        cases_by_subject[subject].append(case)
    skipped = set()
    # Each subject starts at another shard, so that no shard gets all the cases of one test.
    for offset, cases in enumerate(cases_by_subject.values()):
        hands = min(len(cases), SHARDS)
        for place, case in enumerate(cases):
            if (place + offset) % hands != shard % hands:
                skipped.add(case)
    return skipped
