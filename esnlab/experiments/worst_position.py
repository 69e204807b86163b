"""The position of a test at which a model's lead over the baseline is lowest.

A model can beat the baseline on average and still fail badly at a few positions. The 2008 paper
rejects its plain ESN for that reason, so a summary reports the worst position beside the mean.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from esnlab.scoring import statistics
from esnlab.scoring.statistics import Estimate

# The paper says "much worse" and gives no figure. We read it as this gap in mean cosine.
FAR_BEHIND = 0.05
# With fewer sentences a position's mean is so noisy that it would often be the lowest by chance.
ENOUGH_SENTENCES = 20


class WorstPosition(NamedTuple):
    """Where the lead is lowest, among the ``considered`` positions and not the ``rare`` ones."""

    type: str
    position: int
    lead: Estimate
    considered: int
    rare: int


def worst_position(leads: pd.DataFrame) -> WorstPosition:
    """Find the position with the lowest mean lead, among those that enough sentences reach.

    ``leads`` has one model's ``lead`` for each ``type``, ``position`` and repetition, with the
    number of ``words`` in that mean. Without those numbers, every position is considered.

    The interval is over the repetitions. It is that of the worst position, except that it reaches
    down as far as the interval of any other position, because with more repetitions another
    position might turn out to be the worst.
    """
    by_position = leads.groupby(["type", "position"], sort=False)
    sentences = by_position["words"].mean()
    # In a small test no position has many sentences, so half of the largest number is enough.
    needed = min(sentences.max() / 2, ENOUGH_SENTENCES)
    is_rare = sentences < needed

    estimates = [statistics.mean(lead) for _, lead in by_position["lead"]]
    considered = pd.DataFrame(estimates, index=sentences.index)[~is_rare]
    # The lead is undefined where both scores are infinite, and such a position comes last.
    kind, position = considered["value"].fillna(np.inf).idxmin()
    value, _, high = map(float, considered.loc[kind, position])
    lead = Estimate(value, float(considered["low"].min()), high)
    return WorstPosition(kind, position, lead, len(considered), int(is_rare.sum()))
