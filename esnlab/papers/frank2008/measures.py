"""For each claim of 2008, its figure in one experiment."""

from functools import partial

import numpy as np
import pandas as pd

from esnlab.base.arrays import Array
from esnlab.experiments.claims import MARGIN, read_published
from esnlab.experiments.replication import Measure
from esnlab.experiments.results import Result
from esnlab.experiments.worst_position import FAR_BEHIND
from esnlab.papers.frank2008 import language
from esnlab.scoring.statistics import wilcoxon_z

PUBLISHED = read_published(language.FOLDER / "claims.toml")
GENERALIZATION, SYSTEMATICITY = language.TESTS
BAD = 0.5
# The test in which the paper names one exception for each network.
EXCEPTIONS = {"esn": GENERALIZATION, "esn+": SYSTEMATICITY}


def implied_observations(model: str) -> dict[str, float]:
    """The paper's "N" is Wilcoxon's rank sum. With z, it gives the number of observations."""
    z, n = PUBLISHED[f"{model}-exception-z"], np.arange(1.0, 10_000)
    rank_sum = PUBLISHED[f"{model}-exception-observations"]["rank_sum"]
    all_z = (n * (n + 1) / 4 - rank_sum) / np.sqrt(n * (n + 1) * (2 * n + 1) / 24)
    fitting = n[np.abs(all_z - z["matches"]) <= z["rounding"]]
    return {"matches": round(fitting.mean()), "rounding": np.ptp(fitting) / 2}


for _model in EXCEPTIONS:
    PUBLISHED[f"{_model}-exception-observations"] |= implied_observations(_model)


def means(result: Result, model: str, test: str = SYSTEMATICITY) -> pd.Series:
    """A model's mean over the repetitions, at each point."""
    return result.by_point(model, test).mean()


def familiar_points(result: Result) -> pd.MultiIndex:
    """The generalization points where every prefix was met in training, in every repetition."""
    times = result.details["familiar"].groupby(["type", "position"]).size()
    return times.index[times == result.scores["repetition"].nunique()]


def leads(result: Result, model: str, test: str, baseline: str = "markov") -> pd.Series:
    """A model's lead at each point that needs generalization."""
    gaps = means(result, model, test) - means(result, baseline, test)
    return gaps[~gaps.index.isin(familiar_points(result))] if test == GENERALIZATION else gaps


def fact(result: Result, name: str) -> float:
    return result.details["repetitions"][name].mean()


def types_with_a_familiar_start(result: Result) -> float:
    return familiar_points(result).get_level_values("type").value_counts().isin([2, 3]).sum()


def mean_score(result: Result, model: str) -> float:
    return means(result, model).mean()


def mean_lead(result: Result, model: str, test: str, baseline: str = "markov") -> float:
    return leads(result, model, test, baseline).mean()


def worst_lead(result: Result, model: str, baseline: str = "markov") -> float:
    return leads(result, model, SYSTEMATICITY, baseline).min()


def points_behind(result: Result, model: str, test: str, by: float = MARGIN) -> float:
    return (leads(result, model, test) < -by).sum()


def lead_at_the_exception(result: Result, model: str) -> float:
    point = tuple(PUBLISHED[f"{model}-exception"]["point"])
    return leads(result, model, EXCEPTIONS[model])[point]


def _pooled_leads(result: Result, model: str) -> tuple[Array, float]:
    """At the exception, the lead after each unseen prefix; and the paper's size over ours."""
    table = result.details["exceptions"]
    size = language.REPETITIONS / result.scores["repetition"].nunique()
    return table.loc[table["model"] == model, "lead"].to_numpy(), size


def observations(result: Result, model: str) -> float:
    pooled, size = _pooled_leads(result, model)
    return len(pooled) * size


def z_against(result: Result, model: str) -> float:
    """Wilcoxon's z, positive if the Markov model wins. It grows as the root of the observations."""
    pooled, size = _pooled_leads(result, model)
    return -wilcoxon_z(pooled) * size**0.5


def other_exceptions(result: Result, model: str) -> float:
    named = lead_at_the_exception(result, model) < -MARGIN
    return points_behind(result, model, EXCEPTIONS[model]) - named


def first_word(result: Result, model: str) -> float:
    return means(result, model).xs(1, level="position").mean()


def first_word_of_the_weaker(result: Result) -> float:
    return min(first_word(result, "esn"), first_word(result, "esn+"))


def points_where_markov_is_bad(result: Result) -> float:
    return (means(result, "markov") < BAD).sum()


def lead_where_markov_is_bad(result: Result) -> float:
    """ESN+'s smallest lead at the points where the best Markov model averages under .5."""
    return leads(result, "esn+", SYSTEMATICITY)[means(result, "markov") < BAD].min()


def conclusions_changed_by_smoothing(result: Result) -> float:
    """Each conclusion has the bound of its own claim, so a lead that becomes a tie is a change."""

    def conclusions(baseline: str) -> list[bool]:
        general = [mean_lead(result, m, GENERALIZATION, baseline) > MARGIN for m in EXCEPTIONS]
        systematic = [worst_lead(result, m, baseline) > -FAR_BEHIND for m in EXCEPTIONS]
        return general + systematic

    return sum(a != b for a, b in zip(conclusions("markov"), conclusions("laplace")))


MEASURES: dict[str, Measure] = {
    "vocabulary": lambda _: len(language.true_grammar().vocabulary),
    "sentence-length": partial(fact, name="length"),
    "test-sentences": lambda _: len(language.tests()[SYSTEMATICITY].corpus),
    "seen-in-training": partial(fact, name="seen"),
    "familiar-start": types_with_a_familiar_start,
    "esn-mean": partial(mean_score, model="esn"),
    "esn+-mean": partial(mean_score, model="esn+"),
    "esn+-beats-esn": partial(mean_lead, model="esn+", test=SYSTEMATICITY, baseline="esn"),
    "esn-generalizes": partial(mean_lead, model="esn", test=GENERALIZATION),
    "esn+-generalizes": partial(mean_lead, model="esn+", test=GENERALIZATION),
    "esn-exception": partial(lead_at_the_exception, model="esn"),
    "esn-exception-significant": partial(z_against, model="esn"),
    "esn-exception-z": partial(z_against, model="esn"),
    "esn-exception-observations": partial(observations, model="esn"),
    "esn-only-exception": partial(other_exceptions, model="esn"),
    "esn+-no-exception": partial(points_behind, model="esn+", test=GENERALIZATION),
    "markov-first-word": partial(first_word, model="markov"),
    "first-word": first_word_of_the_weaker,
    "markov-often-bad": points_where_markov_is_bad,
    "esn+-where-markov-is-bad": lead_where_markov_is_bad,
    "unigram-often-best": partial(fact, name="unigram"),
    "esn+-systematic": partial(worst_lead, model="esn+"),
    "esn+-exception": partial(lead_at_the_exception, model="esn+"),
    "esn+-exception-significant": partial(z_against, model="esn+"),
    "esn+-exception-z": partial(z_against, model="esn+"),
    "esn+-exception-observations": partial(observations, model="esn+"),
    "esn+-only-exception": partial(other_exceptions, model="esn+"),
    "esn-not-systematic": partial(worst_lead, model="esn"),
    "esn-often-worse": partial(points_behind, model="esn", test=SYSTEMATICITY, by=FAR_BEHIND),
    "esn-not-generally-better": partial(mean_lead, model="esn", test=SYSTEMATICITY),
    "smoothing": conclusions_changed_by_smoothing,
    "attractors": partial(fact, name="esn+ attractors"),
}
