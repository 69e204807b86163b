"""Chapter 14: other word orders, two ways to tune, and the reader's own language."""

import re
from collections.abc import Sequence
from functools import cache
from html import escape
from textwrap import dedent
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from IPython.display import HTML
from matplotlib.figure import Figure

from esnbook.display.charts import Chart, by_model
from esnbook.display.looks import LABELS
from esnbook.display.notebook import building_site, picture, table_html
from esnbook.studies import classes, stored
from esnbook.studies.stored import read_language
from esnbook.widgets.explorer import Explorer
from esnbook.widgets.results import STORED, TUNINGS, tuned
from esnlab import Grammar, InputError, Language, Result, Task, compare, plot_scores, split
from esnlab.presentation import look

CHOSEN = ["verb-final", "verb-first", "free-order", "questions", "three-genders"]
# JupyterLab marks a cell that was edited after it ran.
ONLY_UNTIL_EDITED = """<style>
.jp-mod-dirty .esn-verdict > * { display: none }
.jp-mod-dirty .esn-verdict::before { content: "You have edited this cell. Run it for a verdict." }
</style>"""
folders = {name.rpartition("/")[2]: name for name in classes.LANGUAGES}
scores = classes.scores()
plus = scores["esn+"].mean().unstack("choice").loc[[folders[name] for name in CHOSEN]]
blind_wins = (plus["blind"] > plus["on the test"]).sum()


@cache
def _about(folder: str) -> str:
    rules = (stored.LANGUAGES / folder / "true.fcfg").read_text(encoding="utf-8")
    comment = " ".join(re.findall(r"(?m)^# (.*)", rules))
    task = Task.read(language=read_language(folder))
    (seen,) = Grammar.of(task.training).sample(1, seed=0)
    (new,) = next(iter(task.tests.values())).corpus[:1]
    return f"{comment}\nIn training: {' '.join(seen)}\nIn the test: {' '.join(new)}"


def some_languages() -> Explorer:
    def chart(language: str, tuning: str) -> Chart:
        table = tuned(scores, tuning).xs(folders[language], axis=1, level=1)
        made = by_model({"Words in new roles": table}, "mean cosine", (0.3, 1))
        return made | {"note": _about(folders[language])}

    caption = f"{STORED} Without tuning, ESN+ has the settings of the 2008 paper."
    return Explorer(chart, {"language": CHOSEN, "tuning": list(TUNINGS)}, caption)


def verdict(result: Result) -> str:
    """One sentence on which models beat the best Markov model."""
    summary = result.summary().set_index("model")
    outcomes = {"yes": "ahead of", "no": "not ahead of", "unclear": "too close to call against"}
    outcomes[""] = "without an interval, and so not judged against"
    clauses = []
    for beats, outcome in outcomes.items():
        scores = summary["score"][summary["beats"] == beats]
        names = [f"{look(model)['label']} ({score:.2f})" for model, score in scores.items()]
        if len(names) > 1:
            clauses.append(f"{', '.join(names[:-1])} and {names[-1]} are {outcome} it")
        elif names:
            clauses.append(f"{names[0]} is {outcome} it")
    return f"The best Markov model scores {summary['score']['markov']:.2f}: {'; '.join(clauses)}."


def _after_its_texts(result: Result, texts: str) -> str:
    """A notebook keeps an output after its cell is edited, so a verdict says what it is for."""
    tested = (
        "" if building_site() else f"<p>The last run tested this:</p><pre>{escape(texts)}</pre>"
    )
    return f"{tested}<p><strong>{escape(verdict(result))}</strong></p>"


def with_its_grammar(result: Result, language: Language) -> HTML:
    return HTML(_after_its_texts(result, str(language.truth)))


def try_language(rules: str, withhold: Sequence[str], seed: int, **options: Any) -> HTML:
    """The verdict on a language, with its scores. ``options`` go to ``compare``."""
    rules = dedent(rules).strip()
    result = compare(language=split(Grammar(rules), withhold, seed=seed), seed=seed, **options)
    html = _after_its_texts(result, f"{rules}\n\nWithheld: {withhold}")
    summary = result.summary()[["model", "score", "lead", "low", "high"]].replace({"model": LABELS})
    html += table_html(summary, "Mean cosine, and the lead with its 95% interval (low to high).")
    caption = "Lines are means, and dots repetitions. Shaded words need no generalization."
    drawing = picture(plot_scores(result), "Each model's cosine after each test word.")
    html += f'<figure class="esn-figure">{drawing}<figcaption>{caption}</figcaption></figure>'
    return HTML(f'{ONLY_UNTIL_EDITED}<div class="esn-verdict">{html}</div>')


def needs_both_networks(models: Sequence[str]) -> None:
    if not {"esn", "esn+"} <= set(models):
        raise InputError(
            'The next steps compare "esn" with "esn+", so keep both in models. The cell under '
            '"Write your own" takes any models.'
        )


def by_choice(default: Result, blind: Result, on_test: Result) -> pd.DataFrame:
    """Each model's score, for each way of choosing its settings."""
    runs = {"default": default, "tuned blind": blind, "tuned on the test": on_test}
    table = {name: run.summary().set_index("model")["score"] for name, run in runs.items()}
    return pd.DataFrame(table).rename(LABELS)


def settings_tried(blind: Result, on_test: Result) -> pd.DataFrame:
    """Both scores of each setting of ESN+."""
    first, second = (run.details["tuning"].query("model == 'esn+'") for run in (blind, on_test))
    return first.merge(second, on="settings", suffixes=(" blind", " test"))


def blind_against_test(tried: pd.DataFrame, markov: float) -> Figure:
    figure, axes = plt.subplots(figsize=(3.7, 2.8))
    pick = tried[tried["chosen blind"]]
    axes.axhline(markov, color=look("markov")["color"], linestyle="--")
    axes.plot(tried["score blind"], tried["score test"], ls="", **look("esn+"))
    axes.plot(pick["score blind"], pick["score test"], "o", ms=11, mfc="none", c="0.2")
    axes.set(xlabel="blind score", ylabel="cosine on the test", ylim=(0, 1.05))
    axes.locator_params(axis="x", nbins=4)
    return figure
