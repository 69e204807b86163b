"""Chapter 18: the reader's test, unlikely against ungrammatical, and the book's answer."""

from typing import Any

import pandas as pd
from IPython.display import HTML
from scipy.stats import binom

from esnbook.display.charts import Chart, by_model
from esnbook.display.looks import LABELS
from esnbook.display.notebook import building_site
from esnbook.studies import accepting, criteria
from esnbook.studies.accepting import MAIN, ONE_ROLE, RIVALS, RULE
from esnbook.studies.stored import hypotheses, load, lowest
from esnbook.studies.tiny_languages import EACH, LANGUAGES, WORDS, tiny_language
from esnbook.widgets.explorer import Explorer
from esnbook.widgets.results import STORED
from esnbook.widgets.scripts import toy
from esnlab.experiments.worst_position import FAR_BEHIND
from esnlab.scoring.statistics import mean

CAPTION = "Each visit draws a new language. The site's address keeps it, but never your answers."
EXPECTS = hypotheses(criteria.__file__)["esn+-predicts"]["above"]
choices = load("tiny-languages")
tiny = EACH * choices.groupby("kind", sort=False)[MAIN].mean()
worst = criteria.at_the_worst_word().xs("frank2008", axis=1, level="paper")
worst_in_2006 = criteria.at_the_worst_word().mean().xs("frank2006", level="paper")


def hardest(role: str = "either") -> pd.DataFrame:
    """By repetition, the share of pairs that each model wins with its worst kind of foil."""
    runs = accepting.shares(role=role)[ONE_ROLE]
    return pd.DataFrame({model: lowest(runs.xs(model, axis=1, level=1)) for model in RIVALS})


by_foil = accepting.shares()
won = {"hardest": hardest(), "new subject": hardest("subject"), "new object": hardest("object")}
won |= {foil.replace("-", " "): by_foil[foil] for foil in accepting.FOILS}
by_one_word = accepting.shares("worst word")["tempting"].mean()

# For each sense: the runs, and the bound that they must clear.
SENSES = {
    # The bound of 2006 is 0, but on this language a table of neighbours just clears that.
    "reads": (worst["weakest"], worst["weakest"]["neighbours"].mean()),
    "keeps up": (worst["worst"], -FAR_BEHIND),
    "expects": (criteria.in_2008()["predicting"], EXPECTS),
    "accepts": (won["hardest"], RULE["above"]),
}
FIGURES = {
    "reads": ("12-is-it-systematic.html", "?criterion2=of+2006#figure-2"),
    "keeps up": ("12-is-it-systematic.html", "#figure-2"),
    "expects": ("12-is-it-systematic.html", "?measure=predicting#figure-1"),
    "accepts": ("", "#figure-2"),
}


def verdict(sense: str, model: str) -> str:
    runs, bound = SENSES[sense]
    _, low, high = mean(runs[model])
    return "yes" if low > bound else "no" if high < bound else "open"


answer = pd.DataFrame({model: {sense: verdict(sense, model) for sense in SENSES} for model in MAIN})


def is_the_answer() -> bool:
    """Whether the table bears out what this chapter, the first page and the README conclude."""
    passed = {model: list(answer.index[answer[model] == "yes"]) for model in MAIN}
    return (
        passed["esn"] == ["reads"]
        and passed["esn+"] == ["reads", "keeps up", "accepts"]
        and passed["esn-class"] == list(SENSES)
        and (answer.loc["expects"].drop("esn-class") == "no").all()
    )


def _cell(sense: str, model: str) -> str:
    word, (page, figure) = answer[model][sense], FIGURES[sense]
    text = f"{'**yes**' if word == 'yes' else word}<br>{SENSES[sense][0][model].mean():z.2f}"
    if building_site():  # Only there can a link press a figure's buttons.
        return f'<a href="{page}{figure}">{text}</a>'
    return f"[{text}]({page.removesuffix('.html') or '18-your-turn'}.ipynb)"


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


def the_foils() -> Explorer:
    def chart(pairs: str) -> Chart:
        panels = {"A sentence against its foil": won[pairs]}
        return by_model(panels, "share of pairs won", (0, 1), {"passes →": RULE["above"]})

    caption = f"The first three choices take each model's worst of the three kinds. {STORED}"
    return Explorer(chart, {"pairs": list(won)}, caption)
