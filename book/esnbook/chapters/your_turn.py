"""Chapter 18: the reader's test, unlikely against ungrammatical, and the book's answer."""

from typing import Any

import pandas as pd
from IPython.display import HTML
from matplotlib.figure import Figure
from scipy.stats import binom

from esnbook.display.charts import by_model, draw_chart
from esnbook.display.looks import LABELS
from esnbook.studies import accepting, criteria
from esnbook.studies.accepting import MAIN, RULE
from esnbook.studies.stored import hypotheses, load
from esnbook.studies.tiny_languages import EACH, LANGUAGES, WORDS, tiny_language
from esnbook.widgets.scripts import toy
from esnlab.papers.frank2008.measures import MUCH
from esnlab.scoring.statistics import mean

CAPTION = (
    "Each visit draws a new language, which the site's link keeps. No answer leaves your browser."
)
EXPECTS = hypotheses(criteria.__file__)["esn+-predicts"]["above"]
choices = load("tiny-languages")
tiny = EACH * choices.groupby("kind", sort=False)[MAIN].mean()
runs = load("accepting").pivot(index="repetition", columns=["foil", "model"])
share = runs.mean().unstack("model")
wins = {f"{foil} foils": runs["new role"][foil] for foil in accepting.FOILS}
worst = criteria.at_the_worst_word().xs("frank2008", axis=1, level="paper")
worst_in_2006 = criteria.at_the_worst_word().mean().xs("frank2006", level="paper")
CRITERIA = "12-is-it-systematic.ipynb#who-passes-the-papers-own-tests"
# For each sense: every test that a model must pass, the bound, and where those runs are shown.
SENSES = {
    # The bound of 2006 is 0, but on this language a table of neighbours just clears that.
    "new role": ([worst["weakest"]], worst["weakest"]["neighbours"].mean(), CRITERIA),
    "bar": ([worst["worst"]], -MUCH, CRITERIA),
    "expects": ([criteria.in_2008()["predicting"]], EXPECTS, "12-is-it-systematic.ipynb"),
    "accepts": (list(wins.values()), RULE["above"], "#unlikely-is-not-ungrammatical"),
}


def verdict(sense: str, model: str) -> str:
    tests, bound, _ = SENSES[sense]
    scores = [mean(test[model]) for test in tests]
    if any(score.low <= bound <= score.high for score in scores):
        return "open"
    passed = [score.value > bound for score in scores]
    return "yes" if all(passed) else "partly" if any(passed) else "no"


answer = pd.DataFrame({model: {sense: verdict(sense, model) for sense in SENSES} for model in MAIN})


def is_the_answer() -> bool:
    """Whether the table bears out what this chapter, the first page and the README conclude."""
    passed = {model: list(answer.index[answer[model] == "yes"]) for model in MAIN}
    return (
        passed["esn"] == ["new role"]
        and passed["esn+"] == ["new role", "bar", "accepts"]
        and passed["esn-class"] == list(SENSES)
        and (answer.loc["expects"].drop("esn-class") == "no").all()
    )


def the_answer(titles: dict[str, str]) -> str:
    """A table in Markdown, so that its links work on the site and in a notebook."""
    head = ["Sense", *(LABELS[model].replace("Trans", "Trans&shy;") for model in MAIN)]
    rows = [head, ["---"] * len(head)]
    for sense, (tests, bound, link) in SENSES.items():
        words = answer.loc[sense].replace({"yes": "**yes**"})
        lowest = pd.concat(test.mean() for test in tests).groupby("model").min()
        cells = [f"[{words[model]}]({link})<br>{lowest[model]:z.2f}" for model in MAIN]
        rows.append([f"{titles[sense]}. Needs&nbsp;{bound:.2f}.", *cells])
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
        "luck": f"{binom.sf(EACH - 2, EACH, 0.5):.0%}",
    }
    return toy("quiz", data, CAPTION)


def by_word(network: Any, sentences: dict[str, str]) -> pd.DataFrame:
    """Each word after the first, which they share, with its surprisal in bits."""
    columns = {}
    for name, sentence in sentences.items():
        words, bits = [*sentence.split(), "[end]"], network.surprisal([sentence])
        columns[name] = [f"{w} {b:.1f}".replace("inf", "∞") for w, b in zip(words, bits)][1:]
    return pd.DataFrame(columns)


def foils() -> Figure:
    return draw_chart(by_model(wins, "share of pairs won", (0, 1), {"passes →": RULE["above"]}))
