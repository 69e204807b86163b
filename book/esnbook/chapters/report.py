"""The figure and the tables of the report's appendices."""

import pandas as pd
from matplotlib.figure import Figure

from esnbook.display.looks import LABELS, among_others
from esnbook.display.spread import draw_spread
from esnbook.display.verdicts import Claims
from esnbook.studies import (
    accepting,
    answer,
    classes,
    criteria,
    papers,
    readings,
    readings_2006,
    speech,
)
from esnbook.studies.stored import load, lowest
from esnlab import MARGIN, Memoriser, frank2006, frank2008
from esnlab.experiments.worst_position import FAR_BEHIND
from esnlab.presentation import interval, number
from esnlab.scoring.statistics import Estimate, mean

of_2008, of_2006 = papers.result_2008(), papers.result_2006()
claims = Claims(papers.claims())
paper_is_lowest = papers.averages_lie_under_ours()
srn_settings = len(load("srn-search").query("depth == 1 and paper == 'frank2006'"))
SRN_COLUMNS = {"learning_rate": "learning rate", "loss": "cross-entropy"}
grades = readings.grades(load("readings"))
holds = grades == "holds"
versions = readings_2006.summary().rename({"our reading": "our version"}).rename_axis("version")
own_texts, versions = versions.loc[readings_2006.OWN_TEXTS], versions.drop(readings_2006.OWN_TEXTS)
trained = versions.query("stopped > 0.5")
negative = of_2006.details["experiments"].query("claim == 'negative-scores'")["ours"]
mixed = (
    load("elman-classes")
    .eval("mixed = mixed > 0")
    .groupby("sentences")["mixed"]
    .agg(["sum", "size"])
)
cosines = criteria.in_2008()["cosine"].mean()
CONCLUSIONS = {
    "esn+-beats-esn": "ESN+ beats the plain ESN",
    "esn+-leads": "ESN+ beats the Markov model on average",
    "esn-not-systematic": "The plain ESN is far behind somewhere",
    "esn+-systematic": "ESN+ is never far behind",
    "esn+-generalizes": "ESN+ generalizes",
    "esn-generalizes": "The plain ESN generalizes",
}


def spread() -> Figure:
    panels = {
        "Plain ESN: mean score": (of_2008, "esn-mean", "esn"),
        "ESN+: mean score": (of_2008, "esn+-mean", "esn+"),
        "Plain ESN: worst lead": (of_2008, "esn-not-systematic", "esn"),
        "ESN+: worst lead": (of_2008, "esn+-systematic", "esn+"),
        "2006: lowest score": (of_2006, "all-positive", "esn-mlp"),
        "2006: % negative scores": (of_2006, "negative-scores", "esn-mlp"),
    }
    return draw_spread(panels)


def remaining_claims() -> pd.DataFrame:
    """The papers' claims that are not in the table of the article."""
    table = papers.all_claims()
    return table[~table["claim"].isin(papers.HEADLINES)]


def one_change() -> dict[str, tuple[str, ...]]:
    """Our version, and those that differ from it in one choice."""
    found = {"our version": readings.OURS}
    for n, (point, choices) in enumerate(readings.OPTIONS.items()):
        for choice in choices[1:]:
            found[f"{point}: {choice}"] = (*readings.OURS[:n], choice, *readings.OURS[n + 1 :])
    return found


def versions_of_2008() -> pd.DataFrame:
    means = readings.reading_means(load("readings"))
    columns = {
        "esn": "Plain ESN",
        "esn+": "ESN+",
        "markov": "Markov",
        "esn worst": "Worst lead, plain ESN",
        "esn+ worst": "Worst lead, ESN+",
        "esn lead": "Mean lead, plain ESN",
    }
    changed = means.loc[list(one_change().values()), list(columns)].set_axis(list(one_change()))
    return changed.rename(columns=columns).rename_axis("version")


def fitting_versions() -> pd.DataFrame:
    """The means of the versions that come within the margin of both published scores."""
    stored = load("readings")
    return readings.reading_means(stored)[readings.fitting(stored)]


def the_next_nearest_versions_fail() -> bool:
    """Whether the nearest versions outside the margin score ``[end]``, and put ESN+ far behind."""
    means = readings.reading_means(load("readings")).drop(fitting_versions().index)
    published = [claims["esn-mean"].paper, claims["esn+-mean"].paper]
    distance = (means[["esn", "esn+"]] - published).abs().max(axis=1)
    nearest = means[distance == distance.min()]
    score_the_end = set(nearest.index.unique("scored")) == {"[end] too"}
    return score_the_end and (nearest["esn+ worst"] < -FAR_BEHIND).all()


def versions_by_grade() -> pd.DataFrame:
    counts = grades.apply(pd.Series.value_counts).T.fillna(0).astype(int)
    counts = counts.loc[list(CONCLUSIONS), ["holds", "tie", "open", "reversed"]]
    return counts.rename(CONCLUSIONS).rename_axis("conclusion")


def versions_of_2006() -> pd.DataFrame:
    columns = {"stopped": "reach 0.98", "lowest": "lowest score", "hard": "hard positions"}
    columns |= {"negative": "% negative", "fewest": "at best"}
    return versions.rename(columns=columns).sort_values("% negative")


def errata() -> dict[str, float]:
    """What the grammars say, where the papers' words say otherwise."""
    old, new = frank2006.training_grammar(), frank2008.training_grammar()
    printed = readings.grammar("training", "categories")
    animals = old.category("N_anim_sg") + old.category("N_anim_pl")
    return {
        "animals 2006": old.next_words("")[animals].sum(),
        "plural": Memoriser(old).next_words("boys that")[old.category("V_pl")].sum(),
        "animals 2008": new.next_words("")[new.category("N_anim")].sum(),
        "animals as printed": printed.next_words("")[printed.category("N_anim")].sum(),
    }


def worst_lead_as_published() -> Estimate:
    """The lead of the 2006 network at its worst position, when it is trained as in its paper."""
    result = criteria.rematch_result()
    network, baseline = (result.by_point(m, "systematicity") for m in ("esn-mlp", "markov"))
    return mean(lowest(network - baseline))


def classes_by_language() -> pd.DataFrame:
    means = classes.scores().mean()
    columns = {LABELS[model]: means[model, "blind"] for model in classes.RIVALS}
    columns[LABELS["markov"]] = means["markov", "on the test"]
    return pd.DataFrame(columns).loc[classes.LANGUAGES].rename_axis("language")


def classes_on_one_side() -> pd.DataFrame:
    means = classes.scores().mean().xs("default", level="choice").unstack("model")
    chosen = means.loc[classes.SHIPPED, ["esn-class", *classes.CONTROLS]]
    return chosen.rename(columns={"esn-class": "both sides"})


def contest_scores() -> pd.DataFrame:
    scores = load("contest").pivot_table("cosine", "model", ["gap", "language"], sort=False)
    tests = {"roles": "New roles", "depth": "Deeper"}
    languages = {"frank2008": "2008", "frank2006": "2006", "elman1991": "Elman"}
    columns = {
        f"{test}, {name}": scores[gap, language]
        for gap, test in tests.items()
        for language, name in languages.items()
    }
    return pd.DataFrame(columns).rename(LABELS)


def the_answer() -> pd.DataFrame:
    rows = []
    for measure, question in answer.questions().items():
        side = "above" if question.higher_is_better else "below"
        row = {"Measure": measure, "Needs": f"{side} {question.pass_mark}"}
        for model in answer.NETWORKS:
            value, low, high = mean(question.runs[model])
            row[among_others(model)["label"]] = f"{number(value)} {interval(low, high)}"
        rows.append(row)
    return pd.DataFrame(rows)


def speech_costs() -> pd.DataFrame:
    columns = {}
    for role, plural in speech.ROLES.items():
        for place in ("at", "after"):
            columns[f"{place} {plural}"] = speech.cost(speech.stored(), place).loc[role].mean()
    return pd.DataFrame(columns).rename(LABELS)


def speech_sizes() -> pd.DataFrame:
    facts = {"sentences": "sentences", "vocabulary": "words"}
    facts |= {"nouns": "withheld nouns", "items": "test sentences"}
    sizes = speech.stored().groupby("role")[list(facts)].mean()
    return sizes.rename(index=speech.ROLES, columns=facts)


def speech_models() -> pd.DataFrame:
    withheld = speech.stored().query("training == 'withheld'")
    return withheld.groupby("model", sort=False)[["perplexity", "seconds"]].mean().rename(LABELS)


def hardest_foils() -> pd.DataFrame:
    """Each column has the share of pairs won with the kind of foil for which it is lowest."""
    runs = load("accepting").drop(columns=["role", "repetition"])
    runs = runs[runs["foil"].isin(accepting.ONE_ROLE)]
    means = runs.groupby(["model", "foil"], sort=False).mean()
    return means.groupby("model", sort=False).min().rename(LABELS)


def won_against_random_foils() -> pd.DataFrame:
    pairs = load("random-foils").groupby("new roles")["pairs"].mean()
    groups = ["No new role", "One", "Two", "Three or more"]
    headings = [f"{group} ({count:.0f})" for group, count in zip(groups, pairs)]
    return accepting.against_random_foils().set_axis(headings, axis=1).rename(LABELS)


def choosing_flatters_the_plain_esn() -> bool:
    """Whether luck adds little to a winner's score, and knowing the test adds only to one."""
    in_the_search, rerun, chosen_blind = papers.choosing_on_the_test().to_numpy()
    luck = in_the_search - rerun
    plain_gains, plus_gains = rerun - chosen_blind
    return bool(luck.max() < MARGIN and plus_gains < MARGIN < plain_gains)
