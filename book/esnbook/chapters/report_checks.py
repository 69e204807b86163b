"""What the report's article says about the results, written again from the stored data.

The article is plain Markdown, so that anyone can edit it. The tests require that each phrase here
occurs in it and is true, and that it quotes no result which is missing here. An edit to a number
in the text therefore fails, and so does a change in the data.
"""

from esnbook.chapters import report
from esnbook.chapters.report_article import (
    NETWORKS,
    TESTS,
    by_experiment,
    count_positions,
    mean_lead,
    three_rules,
    worst_lead,
)
from esnbook.display.verdicts import Claims
from esnbook.studies import criteria, leads, papers, readings
from esnbook.studies.stored import load
from esnlab import MARGIN
from esnlab.experiments.worst_position import FAR_BEHIND
from esnlab.papers.frank2008 import search
from esnlab.scoring.statistics import mean

GENERALIZATION, SYSTEMATICITY = TESTS
claims = report.claims
# Each phrase of the article, and whether the data bear it out beyond the numbers that it quotes.
Phrases = dict[str, bool]


def phrases() -> Phrases:
    return _on_our_choices() | _on_2006() | _on_2008() | _on_the_rules() | _on_the_rest()


def _on_our_choices() -> Phrases:
    literal = load("literal")
    literal_holds = (
        mean(literal["esn+ worst"]).low > -FAR_BEHIND > mean(literal["esn worst"]).high
        and min(mean(literal["esn lead"]).low, mean(literal["esn+ lead"]).low) > MARGIN
    )
    observations = claims["esn-exception-observations"]
    versions = readings.reading_means(load("readings"))
    one_change = versions.loc[list(report.one_change().values())]
    # A change to a choice that the paper's text settles is not a change to one of our guesses.
    settled = ["after a preposition", "smoothing", "best order"]
    one_guess = one_change.xs(("same role", "unsmoothed", "for each point"), level=settled)
    published = [claims["esn-mean"].paper, claims["esn+-mean"].paper]
    end_too = versions.loc[report.one_change()["scored: [end] too"]]
    robust = report.holds[["esn+-beats-esn", "esn+-leads", "esn-not-systematic"]]
    lowest_in_2006 = report.versions["lowest"]
    return {
        "The main result of 2008 holds under both grammars": literal_holds,
        f"the test had {observations.paper:,} observations": True,
        "a fourth number fits the paper's tables": (
            observations.verdict == "not replicated"
            and abs(literal["observations"].mean() - float(observations.paper)) < 10
        ),
        "In all of them, ESN+ beats the plain ESN and the Markov model": robust.all(axis=None),
        f"ESN+ can be {-one_guess['esn+ worst'].min():.2f} behind at its worst position": True,
        f"can shrink to {one_guess['esn lead'].min():.3f}": True,
        f"ESN+ is {-versions['esn+ worst'].min():.2f} behind, and both networks can fail": (
            (versions[["esn lead", "esn+ lead"]].min() < -MARGIN).all()
        ),
        "One alternative fits the published scores almost as well": (
            (end_too[["esn", "esn+"]] - published).abs().max() < 1.5 * MARGIN
        ),
        f"just past our threshold, at {-end_too['esn+ worst']:.2f} behind": (
            end_too["esn+ worst"] < -FAR_BEHIND
        ),
        "The lowest mean score stayed above 0, though only narrowly in two versions": (
            lowest_in_2006.min() > 0 and (lowest_in_2006 < 0.1).sum() == 2
        ),
    }


def _on_2006() -> Phrases:
    result = papers.result_2006()
    networks = result.by_point("esn-mlp", "systematicity")
    failing = (networks.min(axis=1) < 0).sum()
    stopped = result.details["networks"]["stopped"].sum()
    lowest = by_experiment(result, "esn-mlp", "systematicity").min(axis=None)
    negative = claims["2006-negative-scores"]
    of_criteria = Claims(criteria.claims())
    rematch = of_criteria["rematch-cosine"]
    by_prefix = leads.negative_by_prefix().mean()
    return {
        f"{stopped} of our {len(networks)} networks reached": True,
        f"experiments, the mean score is positive at all {networks.shape[1]} positions": lowest > 0,
        "Four positions score under 0.6, as many as in the paper": claims.are(
            "replicated", "2006-hard-points", "2006-hard-points-are-verbs"
        ),
        f"{negative.ours:.1f}% of its scored predictions": negative.verdict == "not replicated",
        f"by {rematch.ours:.2f} in mean cosine": rematch.verdict == "supported",
        "behind at only one or two positions": 1 <= of_criteria["rematch-everywhere"].ours <= 2,
        f"We find {negative.ours:.1f}%, and even our best experiment has "
        f"{report.negative.min():.2f}%": report.negative.min() > float(negative.paper),
        f"{failing} of our {len(networks)} networks have a negative mean score at some": True,
        f"the percentage falls to {by_prefix:.2f}%": leads.negative_by_prefix().min() < 0.38,
        f"only {leads.significant_by_prefix().sum()} of our twenty experiments": True,
    }


def _on_2008() -> Phrases:
    plain = claims["esn-mean"]
    plus = claims["esn+-mean"]
    markov = papers.result_2008().by_point("markov", SYSTEMATICITY).mean(axis=None)
    best = search.contenders(load("sweep"))["esn best"]
    optimum = claims["esn-optimum"]
    smoothed = papers.lead_over_laplace("esn")
    return {
        "The main results replicate": claims.are("replicated", *papers.MAIN),
        f"the plain ESN scores {plain.ours:.3f} and ESN+ scores {plus.ours:.3f}": (
            claims.are("replicated", "esn-mean", "esn+-mean") and report.paper_is_lowest
        ),
        f"The best Markov model scores {markov:.3f}": True,
        f"ESN+ is {-worst_lead('esn+', SYSTEMATICITY).value:.2f} behind the Markov model, and the "
        f"plain ESN is {-worst_lead('esn', SYSTEMATICITY).value:.2f} behind": True,
        "We also find both of the exceptions": claims.are(
            "replicated", "esn-exception", "esn+-exception"
        ),
        f"a little behind at about {claims['esn-only-exception'].ours:.0f} more": True,
        f"from {mean_lead('esn', GENERALIZATION).value:.3f} to {smoothed:.3f}": (
            abs(smoothed) < MARGIN < papers.lead_over_laplace("esn+")
        ),
        f"a reservoir scale of {best.reservoir_scale} and an input scale of {best.input_scale}, "
        f"which score {optimum.ours:.3f} more": best.units == 200,
    }


def _on_the_rules() -> Phrases:
    general = mean_lead("esn", GENERALIZATION)
    systematic = mean_lead("esn", SYSTEMATICITY)
    positions = count_positions("esn", SYSTEMATICITY)
    fewer = count_positions("esn", GENERALIZATION)
    worst_general = worst_lead("esn", GENERALIZATION)
    worst_systematic = worst_lead("esn", SYSTEMATICITY)
    worst_of_plus = worst_lead("esn+", SYSTEMATICITY)
    later_words = papers.leads_by_experiment("esn", SYSTEMATICITY).drop(columns=1, level="position")
    plus_passes = all(
        mean_lead("esn+", test).low > MARGIN and worst_lead("esn+", test).low > -FAR_BEHIND
        for test in TESTS
    )
    return {
        f"mean lead is {systematic.value:.2f} on the systematicity test and only "
        f"{general.value:.2f} on the generalization test": systematic.low > general.high,
        f"ahead at {positions['ahead']} of {positions['scored']} positions in the systematicity "
        f"test, but at only {fewer['ahead']} of {fewer['scored']}": True,
        "By its mean the plain ESN passes both tests, and by its worst position it fails both": (
            general.low > MARGIN and max(worst_general.high, worst_systematic.high) < -FAR_BEHIND
        ),
        f"Without that word the lead is {later_words.mean(axis=None):.2f}": True,
        "that one rule gives all four of the paper's verdicts": (
            list(three_rules()["Seldom far behind?"].str.startswith("passes")) == [1, 0, 1, 1]
        ),
        "ESN+ passes both tests under all three rules": plus_passes,
        "Both networks are ahead of the Markov model at most positions": (
            min(count_positions(model, SYSTEMATICITY)["ahead"] for model in NETWORKS) > 12
        ),
        "any threshold from 0.04 to 0.2 separates the two networks": (
            worst_of_plus.low > -0.04 and worst_systematic.high < -0.2
        ),
        "at 0.03 ESN+ fails too": worst_of_plus.high < -0.03,
        f"that is {-claims['esn-exception'].ours:.2f} in our runs": True,
        "With a threshold from 0.1 to 0.2, the worst position alone": worst_general.low > -0.1,
    }


def _on_the_rest() -> Phrases:
    overview = criteria.overview()
    worst = overview["worst"]
    others = report.remaining_claims()["verdict"].value_counts()
    return {
        f"{others.sum()} smaller claims and checks, of which {others['replicated']} replicate and "
        f"{others['inconclusive']} are inconclusive. The one that fails is a count": (
            claims.are("not replicated", "esn-exception-observations")
        ),
        "neither paper's network gives such a noun much more probability than an ungrammatical "
        "word": overview["predicting"][:, "esn+"].max() < 0.05
        and overview["predicting"][:, "esn-mlp"].max() < 0.05,
        "each paper's network falls far behind the Markov model somewhere in the other paper's": (
            max(worst["frank2006", "esn+"], worst["frank2008", "esn-mlp"]) < -2 * FAR_BEHIND
        ),
    }
