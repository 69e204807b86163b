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
    is_rare = sentences.to_numpy() < needed
    considered = np.flatnonzero(~is_rare)

    position_of_row = by_position.ngroup().to_numpy()
    all_leads = leads["lead"].to_numpy()
    estimates = [statistics.mean(all_leads[position_of_row == n]) for n in considered]
    means, lows, highs = np.array(estimates).T
    # The lead is undefined where both scores are infinite, and such a position comes last.
    worst = np.where(np.isnan(means), np.inf, means).argmin()
    lead = Estimate(float(means[worst]), float(np.fmin.reduce(lows)), float(highs[worst]))
    kind, position = sentences.index[considered[worst]]
    return WorstPosition(kind, int(position), lead, len(considered), int(is_rare.sum()))
