"""The report's figure and tables."""

import pandas as pd
from matplotlib.figure import Figure

from esnbook.display.looks import LABELS
from esnbook.display.spread import draw_spread
from esnbook.display.verdicts import Claims
from esnbook.studies import papers, readings, readings_2006, speech
from esnbook.studies.accepting import ONE_ROLE
from esnbook.studies.stored import load
from esnlab import Memoriser, frank2006, frank2008

of_2008, of_2006 = papers.result_2008(), papers.result_2006()
claims = Claims(papers.claims())
excess = pd.Series({n: claims[n].ours - float(claims[n].paper) for n in ("esn-mean", "esn+-mean")})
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
CONCLUSIONS = {
    "esn+-beats-esn": "ESN+ beats ESN",
    "esn+-leads": "ESN+ beats Markov on average",
    "esn-not-systematic": "ESN is much worse in places",
    "esn+-systematic": "ESN+ is nowhere much worse",
    "esn+-generalizes": "ESN+ generalizes",
    "esn-generalizes": "ESN generalizes",
}


def spread() -> Figure:
    panels = {
        "ESN's average": (of_2008, "esn-mean", "esn"),
        "ESN+'s average": (of_2008, "esn+-mean", "esn+"),
        "ESN's lead, worst point": (of_2008, "esn-not-systematic", "esn"),
        "ESN+'s lead, worst point": (of_2008, "esn+-systematic", "esn+"),
        "2006: lowest score": (of_2006, "all-positive", "esn-mlp"),
        "2006: % negative scores": (of_2006, "negative-scores", "esn-mlp"),
    }
    return draw_spread(panels)


def of_the_papers(query: str) -> pd.DataFrame:
    table = papers.all_claims()
    main, replicated = table["claim"].isin(papers.MAIN), table["verdict"] == "replicated"
    detail = ~main & (table["kind"] == "finding")
    chosen = table.assign(main=main, detail=detail, replicated=replicated).query(query)
    return chosen.assign(statement=chosen["year"] + ": " + chosen["statement"])


def one_change() -> dict[str, tuple[str, ...]]:
    """Our version, and those that differ from it in one choice."""
    found = {"our version": readings.OURS}
    for n, (point, choices) in enumerate(readings.OPTIONS.items()):
        for choice in choices[1:]:
            found[f"{point}: {choice}"] = (*readings.OURS[:n], choice, *readings.OURS[n + 1 :])
    return found


def versions_of_2008() -> pd.DataFrame:
    means = readings.reading_means(load("readings"))
    columns = {"esn": "ESN", "esn+": "ESN+", "markov": "Markov"}
    columns |= {"esn worst": "ESN's worst", "esn+ worst": "ESN+'s worst"}
    changed = means.loc[list(one_change().values()), list(columns)].set_axis(list(one_change()))
    return changed.rename(columns=columns).rename_axis("version")


def versions_by_grade() -> pd.DataFrame:
    counts = grades.apply(pd.Series.value_counts).T.fillna(0).astype(int)
    counts = counts.loc[list(CONCLUSIONS), ["holds", "tie", "open", "reversed"]]
    return counts.rename(CONCLUSIONS).rename_axis("conclusion")


def versions_of_2006() -> pd.DataFrame:
    columns = {"stopped": "reach .98", "lowest": "lowest score", "hard": "hard points"}
    columns |= {"negative": "% negative", "fewest": "at best"}
    return versions.rename(columns=columns).sort_values("% negative")


def errata() -> dict[str, float]:
    """What the grammars say, where the papers' words say otherwise."""
    old, new = frank2006.training_grammar(), frank2008.training_grammar()
    animals = old.category("N_anim_sg") + old.category("N_anim_pl")
    return {
        "animals 2006": old.next_words("")[animals].sum(),
        "plural": Memoriser(old).next_words("boys that")[old.category("V_pl")].sum(),
        "animals 2008": new.next_words("")[new.category("N_anim")].sum(),
        "seen": readings.literal_counts()["seen"].mean(),
    }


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
    runs = runs[runs["foil"].isin(ONE_ROLE)]
    means = runs.groupby(["model", "foil"], sort=False).mean()
    return means.groupby("model", sort=False).min().rename(LABELS)
