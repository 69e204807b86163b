"""Do nouns that were only objects stay so, in real speech? ``childes`` renews the table."""

import itertools
from collections.abc import Sequence

import numpy as np
import pandas as pd

from esnbook.studies import ideal
from esnbook.studies.speech import generated
from esnlab import generator
from esnlab.beyond.text.treebank import Treebank

LEAST = [1, 2, 4, 8, 16]  # Nouns are grouped by how often they were met: at least so many times.
SHARES = ["later", "ours", "bent coins"]


def role_counts(treebank: Treebank) -> pd.DataFrame:
    words = np.array(treebank.corpus.vocabulary)[treebank.corpus.ids]
    roles = treebank.tags["role"].str.split(":").str[0]  # Such as nsubj:pass.
    uses = pd.DataFrame({role: roles == role for role in ("nsubj", "obj")}).set_axis(words)
    counts = uses[treebank.tags["noun"].to_numpy()].groupby(level=0).sum()
    return counts[counts.any(axis=1)]


def later_shares(children: Sequence[Treebank]) -> pd.DataFrame:
    """A draw takes half of the recordings, rounded down, as the past. We make every such draw.

    A noun that was only an object, and comes again, gets a row in each group that it falls in: its
    share of later uses as a subject, and the ideal learner's forecast, as means over its draws.
    """
    counts, found = list(map(role_counts, children)), []
    whole = pd.concat(counts).groupby(level=0).sum()
    for half in itertools.combinations(counts, len(counts) // 2):
        past = pd.concat(half).groupby(level=0).sum()
        future = whole.loc[past.index] - past
        nouns = past.assign(later=future["nsubj"] / future.sum(axis=1))
        for name, lean in {"ours": 0, "bent coins": 1}.items():
            nouns[name] = ideal.leaps(past["obj"], past["nsubj"], lean=lean)
        found.append(nouns.query("nsubj == 0").dropna())
    rows = pd.concat(found).rename_axis("noun")
    rows["met"] = np.take(LEAST, np.digitize(rows["obj"], LEAST) - 1)
    groups = rows.groupby(["met", "noun"])[SHARES]
    return groups.mean().assign(draws=groups.size()).droplevel("noun").reset_index()


def by_count(nouns: pd.DataFrame) -> pd.DataFrame:
    """Means over nouns and draws. Draws overlap, so the 95% interval resamples the nouns."""
    rng, found = generator(0, "resampled nouns"), {}
    for met, group in nouns.groupby("met"):
        later, draws = group["later"].to_numpy(), group["draws"].to_numpy()
        again = rng.integers(len(group), size=(2000, len(group)))
        low, high = np.quantile(np.average(later[again], 1, draws[again]), [0.025, 0.975])
        found[met] = [*np.average(group[SHARES], 0, draws), low, high, len(group)]
    return pd.DataFrame(found, [*SHARES, "low", "high", "nouns"]).T


def witness() -> pd.DataFrame:
    return later_shares([generated(4, seed) for seed in range(4)])
