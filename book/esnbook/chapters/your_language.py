"""The project on a language of one's own: what a split does, and the verdict on a comparison."""

from collections.abc import Sequence
from html import escape
from textwrap import dedent
from typing import Any

import pandas as pd
from IPython.display import HTML

from esnbook.display.looks import among_others
from esnbook.display.notebook import CHECKED_IN_THE_RUN, building_site, note_unless, table_html
from esnbook.studies import criteria
from esnbook.widgets.tables import Cell, View, changing_table
from esnlab import Grammar, Language, Result, compare, split

NOUNS = ["cooks", "girls", "cats"]
NOBODY = "no noun"
SMALL_GRAMMAR = Grammar(f"""
S -> Subject 'ga' Object 'o' 'see'
Subject -> Noun
Object -> Noun
Noun -> {" | ".join(map(repr, NOUNS))}
""")
# JupyterLab marks a cell that was edited after it ran.
ONLY_UNTIL_EDITED = """<style>
.jp-mod-dirty .esn-verdict > * { display: none }
.jp-mod-dirty .esn-verdict::before { content: "You have edited this cell. Run it for a verdict." }
</style>"""
OUTCOMES = {
    "yes": "beats the baseline",
    "no": "does not beat the baseline",
    "unclear": "is not clearly better or worse",
    "": "gets no verdict, because that needs more repetitions and test sentences",
}
GIVEN: set[str] = set()


def split_view(never_a_subject: str, never_an_object: str) -> View:
    roles = {"Subject": never_a_subject, "Object": never_an_object}
    withhold = [f"{role}: {noun}" for role, noun in roles.items() if noun != NOBODY]
    training = Grammar.of(split(SMALL_GRAMMAR, withhold).training) if withhold else SMALL_GRAMMAR
    sentences = [f"{subject} ga {thing} o see" for subject in NOUNS for thing in NOUNS]
    in_training = training.allows(sentences)
    body = [
        [Cell(sentence), Cell("training", "green") if is_heard else Cell("test", "orange")]
        for sentence, is_heard in zip(sentences, in_training)
    ]
    note = f"Of the nine sentences, {in_training.sum()} can occur in training. "
    if not withhold:
        note += "Nothing is withheld, so there is nothing to test."
    elif never_a_subject == never_an_object:
        note += f"The learner never hears “{never_a_subject}” at all, so this is not a fair test."
    else:
        note += "Each of the others has a noun in a new role."
    return View(note, [[Cell("Sentence"), Cell("Used for")]], body)


def training_or_test() -> HTML:
    caption = (
        "A sentence goes to the test if it has a noun in a withheld role. The noun before “ga” is "
        "the subject, and the noun before “o” is the object."
    )
    choices = {"never a subject": [*NOUNS, NOBODY], "never an object": [*NOUNS, NOBODY]}
    start = {"never a subject": "girls", "never an object": "cooks"}
    return changing_table(split_view, choices, caption, start)


def _name(model: str) -> str:
    return among_others(model)["label"]


def verdict(result: Result) -> str:
    """A sentence on the baseline, and one on each of its rivals."""
    summary = result.summary().set_index("model")
    sentences = [f"The baseline scores {summary['score']['markov']:.2f}."]
    for model, row in summary.drop("markov").iterrows():
        outcome = OUTCOMES[row["beats"]]
        sentences.append(f"{_name(str(model))} scores {row['score']:.2f}, and {outcome}.")
    if len(summary) == 1:
        sentences.append('To compare it with a network, add "esn+" to the models.')
    return " ".join(sentences)


def _after_its_texts(result: Result, texts: str) -> str:
    """A notebook keeps an output after its cell is edited, so a verdict says what it is for."""
    tested = f"<p>The last run tested this:</p><pre>{escape(texts)}</pre>"
    return f"{'' if building_site() else tested}<p><strong>{escape(verdict(result))}</strong></p>"


def with_its_grammar(result: Result, language: Language) -> HTML:
    return HTML(_after_its_texts(result, str(language.truth)))


def worst_predictions(result: Result) -> pd.DataFrame:
    """For each model, the beginning of a test sentence after which its mean score is lowest."""
    words = result.details["words"].query("position > 0")
    rows = []
    for model, own in words.groupby("model", sort=False):
        places = own.groupby(["item", "position"], as_index=False).agg(
            word=("word", "first"), score=("cosine", "mean")
        )
        worst = places.loc[places["score"].idxmin()]
        is_read = (places["item"] == worst["item"]) & (places["position"] <= worst["position"])
        row = {
            "Model": _name(str(model)),
            "Words that it had read": " ".join(places["word"][is_read]),
            "Score of its next prediction": worst["score"],
        }
        rows.append(row)
    return pd.DataFrame(rows)


def try_language(rules: str, withhold: Sequence[str], seed: int, **options: Any) -> HTML:
    """Give the verdict and each model's worst prediction. ``options`` go to ``compare``."""
    rules = dedent(rules).strip()
    language = split(Grammar(rules), withhold, seed=seed)
    options["words"] = True  # The table needs the score of every word.
    result = compare(language=language, seed=seed, **options)
    # A slip such as a missing bar gives a valid grammar, and only its sentences reveal it.
    sample = Grammar.of(language.training).sample(50, seed)
    examples = dict.fromkeys(" ".join(words) for words in sample)
    quoted = ", ".join(f"“{example}”" for example in list(examples)[:6])
    html = f"<p>The training sentences include {escape(quoted)}.</p>"
    html += _after_its_texts(result, f"{rules}\n\nWithheld: {withhold}")
    # A table shows words in any script, whereas a plot needs a font that has their letters.
    caption = "An average can hide a failure, so here is the worst single prediction of each model."
    html += table_html(worst_predictions(result), caption)
    return HTML(f'{ONLY_UNTIL_EDITED}<div class="esn-verdict">{html}</div>')


def before_and_after_tuning(untuned: Result, tuned: Result) -> pd.DataFrame:
    runs = {"With the paper's settings": untuned, "After tuning": tuned}
    scores = {title: run.summary().set_index("model")["score"] for title, run in runs.items()}
    return pd.DataFrame(scores).rename(_name).rename_axis("Model")


def check_run(result: Result, should_win: bool) -> None:
    """Tell the reader if ESN+ does not do what the text says about this comparison."""
    leads = result.summary().set_index("model")["lead"]
    note_unless("esn+" in leads, "The text is about ESN+, which is not among your models.")
    if "esn+" in leads:
        wins = leads["esn+"] > 0
        side = "ahead of" if wins else "behind"
        note_unless(wins == should_win, f"In your run, ESN+ is {side} the baseline here.")


def statements() -> dict[str, Any]:
    scores = criteria.overview()["cosine"]["frank2008"]
    return {
        "ESN+ clearly beat the baseline in the paper's language": (
            scores["esn+"] > scores["markov"] + 0.1
        ),
        # The tests run the notebook at two other seeds.
        "the tuned ESN+ won both times": CHECKED_IN_THE_RUN,
        "but here it loses": CHECKED_IN_THE_RUN,
        "With suitable settings, ESN+ beats the baseline in this language too": CHECKED_IN_THE_RUN,
        "to the baseline with the paper's settings, but wins after tuning": CHECKED_IN_THE_RUN,
    }
