"""Chapter 18: the reader's test, and the book's answer."""

from typing import Any

import pandas as pd
from IPython.display import HTML
from scipy.stats import binom

from esnbook.display.looks import LABELS
from esnbook.display.notebook import building_site
from esnbook.display.verdicts import Claims
from esnbook.studies import classes, criteria
from esnbook.studies.accepting import MAIN
from esnbook.studies.stored import hypotheses, load
from esnbook.studies.tiny_languages import EACH, LANGUAGES, WORDS, tiny_language
from esnbook.widgets.scripts import toy
from esnlab.experiments.worst_position import FAR_BEHIND
from esnlab.scoring.statistics import mean

CAPTION = "Each visit draws a new language. The site's address keeps it, but never your answers."
EXPECTS = hypotheses(criteria.__file__)["esn+-predicts"]["above"]
choices = load("tiny-languages")
tiny = EACH * choices.groupby("kind", sort=False)[MAIN].mean()
worst = criteria.at_the_worst_word().xs("frank2008", axis=1, level="paper")
worst_in_2006 = criteria.at_the_worst_word().mean().xs("frank2006", level="paper")


# For each sense: the runs, and the bound that they must clear.
SENSES = {
    # The bound of 2006 is 0, but on this language a table of neighbours just clears that.
    "beats a memoriser": (worst["weakest"], worst["weakest"]["neighbours"].mean()),
    "keeps up": (worst["worst"], -FAR_BEHIND),
    "expects": (criteria.in_2008()["predicting"], EXPECTS),
}
FIGURES = {
    "beats a memoriser": ("12-is-it-systematic.html", "?criterion2=of+2006#figure-2"),
    "keeps up": ("12-is-it-systematic.html", "#figure-2"),
    "expects": ("12-is-it-systematic.html", "?measure=predicting#figure-1"),
}


def verdict(sense: str, model: str) -> str:
    runs, bound = SENSES[sense]
    _, low, high = mean(runs[model])
    return "yes" if low > bound else "no" if high < bound else "open"


answer = pd.DataFrame({model: {sense: verdict(sense, model) for sense in SENSES} for model in MAIN})


def is_the_answer() -> bool:
    """Whether the data bear out what this chapter, the first page and the README conclude."""
    keeps_up = answer.loc["keeps up"]
    leads_in_2006 = worst_in_2006["worst"]
    each_remedy_has_its_language = (
        keeps_up["esn+"] == "yes"
        and keeps_up["esn-mlp"] == "no"
        and leads_in_2006["esn-mlp"] > -FAR_BEHIND > leads_in_2006["esn+"]
    )
    cosines = criteria.in_2008()["cosine"].mean()
    of_classes = Claims(classes.claims())
    return (
        cosines["esn"] > cosines["markov"]
        and keeps_up["esn"] == "no"
        and each_remedy_has_its_language
        and (answer["esn-class"] == "yes").all()
        and (answer.loc["expects"].drop("esn-class") == "no").all()
        and of_classes.are("tie", "reservoir-2008")
        and of_classes.are("supported", "class-price")
    )


def _cell(sense: str, model: str) -> str:
    word, (page, figure) = answer[model][sense], FIGURES[sense]
    text = f"{'**yes**' if word == 'yes' else word}<br>{SENSES[sense][0][model].mean():z.2f}"
    if building_site():  # Only there can a link press a figure's buttons.
        return f'<a href="{page}{figure}">{text}</a>'
    return f"[{text}]({page.removesuffix('.html')}.ipynb)"


def the_answer(titles: dict[str, str]) -> str:
    """A table in Markdown. A title has a place for its row's bound."""
    head = ["Sense", *(LABELS[model].replace("Trans", "Trans&shy;") for model in MAIN)]
    rows = [head, ["---"] * len(head)]
    for sense, (_, bound) in SENSES.items():
        rows.append([titles[sense].format(f"{bound:.2f}"), *(_cell(sense, m) for m in MAIN)])
    return "\n".join(f"|{'|'.join(row)}|" for row in rows)


def the_test() -> HTML:
    languages = []
    for number in range(LANGUAGES):
        order, training, _ = tiny_language(number)
        pairs = choices[choices["language"] == number].rename(columns=LABELS)
        languages.append({"order": order, "training": training, "pairs": pairs.to_dict("records")})
    data = {
        "languages": languages,
        "words": WORDS,
        "kinds": list(tiny.index),
        "models": [LABELS[model] for model in MAIN],
        "luck": round(1 / binom.sf(EACH - 2, EACH, 0.5)),
    }
    return toy("quiz", data, CAPTION)


def by_word(network: Any, sentences: dict[str, str]) -> pd.DataFrame:
    """Each word after the first, which they share, with its surprisal in bits."""
    columns = {}
    for name, sentence in sentences.items():
        words, bits = [*sentence.split(), "[end]"], network.surprisal([sentence])
        columns[name] = [f"{w} {b:.1f}".replace("inf", "∞") for w, b in zip(words, bits)][1:]
    return pd.DataFrame(columns)
