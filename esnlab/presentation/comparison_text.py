"""What ``esnlab compare`` prints: a table for each question that it can answer."""

import math
from typing import Any

import pandas as pd

from esnlab.checks import as_list
from esnlab.experiments.results import Result
from esnlab.experiments.summary import lies_above
from esnlab.experiments.worst_position import FAR_BEHIND, WorstPosition
from esnlab.presentation.printing import columns, counted, metric_title, number, paragraph
from esnlab.scoring.metrics import COSINE, Metric

BASELINES = {
    "markov": "the best Markov model at each position. Such a model only counts word sequences",
    "kn": "a Kneser-Ney trigram model. Such a model only counts word sequences",
}
# How a sentence words each verdict. The empty one belongs to a model that has no interval.
ON_AVERAGE = {
    "yes": "is better than the baseline on average",
    "no": "is not better than the baseline on average",
    "unclear": "may or may not be better than the baseline on average",
    "": "has no interval for its mean lead, and so no verdict",
}
AT_THE_WORST = {
    "yes": "It is never far behind.",
    "no": "It is far behind at its worst position.",
    "unclear": "More repetitions are needed to tell whether it is ever far behind.",
    "": "Its worst lead is {lead}, but without an interval there is no verdict on that.",
}
MEANINGS = {
    "predicting": """
        A score of 1 means that the withheld words get as much probability as the true grammar
        gives them, and 0 or less that they get no more than ungrammatical words do. A model
        that scores near 0 does not expect them, even if it is better than the baseline.
    """,
    "contrast": """
        A score above 0 means that the withheld words get more probability here than where the
        grammar forbids them, however little that is.
    """,
}
COPING = "This scores the next prediction. It does not show that the withheld word was expected."


def comparison_text(result: Result) -> str:
    """All the tables of a comparison, each under its question and the name of its metric."""
    baseline = result.settings["baseline"]
    introduction = f"""
        The baseline is {baseline}, {BASELINES[baseline]}. A model's lead is how much better it
        scores than the baseline, so a negative lead means that it is behind.
    """
    parts = [paragraph(introduction)]
    if "tuning" in result.settings:
        parts.append(_tuning(result.settings["tuning"]))
    for metric in result.metrics:
        if len(result.scores_of(metric.name)):
            parts += _tables_of(result, metric)
    if shares := result.settings.get("unknown"):
        texts = (f"{share:.1%} of {name}" for name, share in shares.items())
        parts.append(f"Rare and unknown words: {', '.join(texts)}")
    if "accuracy" in result.details:
        heading = "Minimal pairs. Metric: accuracy by total surprisal, where a tie counts half"
        parts.append(f"{heading}\n{columns(result.details['accuracy'])}")
    if COSINE in result.metrics and len(result.settings["models"]) > 1:
        parts.append(_conclusion(result))
    return "\n\n".join(parts)


def _tables_of(result: Result, metric: Metric) -> list[str]:
    tables = [_on_average(result, metric)]
    has_a_rival = len(result.settings["models"]) > 1
    if has_a_rival and not result.is_text:
        tables.append(_at_the_worst_position(result, metric))
    if "new_word_scores" in result.details:
        tables += _at_withheld_words(result, metric)
    return tables


def _section(
    result: Result, question: str, metric: Metric, table: pd.DataFrame, remarks: str
) -> str:
    if result.scores["test"].nunique() == 1:
        table = table.drop(columns="test")
    return "\n".join(
        [question, f"Metric: {metric_title(metric)}", columns(table), paragraph(remarks)]
    )


def _on_average(result: Result, metric: Metric) -> str:
    summary = result.summary(metric=metric.name, by="type")
    question = "Is the model better than the baseline on average?"
    remarks = f"{_about_the_means(result, summary)} {MEANINGS.get(metric.name, '')}"
    return _section(result, question, metric, _means(summary), remarks)


def _means(summary: pd.DataFrame) -> pd.DataFrame:
    """The columns of a summary that concern the mean."""
    shown = ["test", "type", "model", "score", "score_low", "score_high", "perplexity"]
    shown += ["lead", "low", "high", "beats", "words"]
    return summary.filter(shown).rename(columns={"beats": "better on average"})


def _about_the_means(result: Result, summary: pd.DataFrame) -> str:
    is_fixed = summary["model"].isin(result.settings.get("already_trained", ()))
    over = " or ".join(filter(None, summary.loc[~is_fixed, "over"].unique()))
    text = f"Means are over {result.mean_over}"
    text += f", and intervals over {over}." if over else "."
    if (summary["beats"] == "").any():
        text += " A row without an interval gets no verdict."
    for model in summary.loc[is_fixed, "model"].unique():
        text += f" {model} arrived already trained, so its intervals are over sentences alone."
    return text + _about_tuning(result)


def _about_tuning(result: Result) -> str:
    if "tuning" not in result.settings:
        return ""
    return " The intervals are for the settings that were chosen; another search may choose others."


def _at_the_worst_position(result: Result, metric: Metric) -> str:
    worst = _worst_of_the_rivals(result, metric)
    rows = []
    for (test, model), found in worst.items():
        row: dict[str, Any] = {"test": test, "model": model, "type": found.type}
        row["after word"] = found.position
        row |= dict(zip(["lead there", "low", "high"], found.lead))
        if metric == COSINE:  # The threshold is a gap in cosine, and fits no other metric.
            row["never far behind"] = lies_above(found.lead, -FAR_BEHIND)
        rows.append(row)

    remarks = "An average can hide a failure, so this is the position where the lead is lowest."
    question = "How does the model do at its worst position?"
    if metric == COSINE:
        question = "Is the model never far behind the baseline?"
        remarks += f" Far behind means a lead under -{FAR_BEHIND}, which is our own threshold."
    has_interval = [not math.isnan(found.lead.low) for found in worst.values()]
    if any(has_interval):
        remarks += " Intervals are over repetitions, for these very test sentences."
        remarks += _about_tuning(result)
    if not all(has_interval):
        remarks += " A lead gets an interval only if it is finite and varies over new trainings."
    if rare := sum({test: found.rare for (test, _), found in worst.items()}.values()):
        remarks += f" We left out {counted(rare, 'position')} that too few sentences reach."
    return _section(result, question, metric, pd.DataFrame(rows), remarks)


def _worst_of_the_rivals(result: Result, metric: Metric) -> dict[tuple[str, str], WorstPosition]:
    worst = result.summariser(metric=metric.name).worst_positions()
    baseline = result.settings["baseline"]
    return {(test, model): worst[test, model] for test, model in worst if model != baseline}


def _at_withheld_words(result: Result, metric: Metric) -> list[str]:
    """The scores at and after a word that training withholds from its role."""
    new_words = result.at_new_words()
    if not len(new_words.scores_of(metric.name)):
        return []
    summary = new_words.summary(metric=metric.name, by="point")
    at = summary[summary["position"] == 0]
    after = summary[summary["position"] == 1]
    sections = []
    if len(at) and _measures_expectation(metric):
        question = "Does the model expect a word in a role that training withheld from it?"
        scores = at[["test", "type", "model", "score", "score_low", "score_high", "words"]]
        remarks = f"{_about_the_means(new_words, at)} {MEANINGS.get(metric.name, '')}"
        sections.append(_section(result, question, metric, scores, remarks))
    if len(after) and not metric.at_gaps:
        question = "Does the model cope after it has read a word in a role that training withheld?"
        remarks = f"{_about_the_means(new_words, after)} {COPING}"
        if not any(map(_measures_expectation, result.metrics)):
            remarks += " To ask that, add predicting to --metrics."
        sections.append(_section(result, question, metric, _means(after), remarks))
    return sections


def _measures_expectation(metric: Metric) -> bool:
    """Other metrics compare whole predictions, and can be high if the word gets no probability."""
    return metric.at_gaps or "next" in as_list(metric.needs)


def _tuning(record: dict[str, Any]) -> str:
    where = (
        "the test itself" if record["on"] == "test" else "separate sentences like those in training"
    )
    heading = f"""
        Each model tried up to {counted(record["budget"], "setting")}, judged by the {record["by"]}
        on {where}. These were chosen:
    """
    lines = [paragraph(heading)]
    for model, settings in record["chosen"].items():
        chosen = ", ".join(f"{name}={value}" for name, value in settings.items())
        lines.append(paragraph(f"{model}: {chosen}", indent=2))
    return "\n".join(lines)


def _conclusion(result: Result) -> str:
    """For each model, its answers to both questions in words."""
    summary = result.summary(metric=COSINE.name).set_index(["test", "model"])
    has_several_tests = summary.index.unique("test").size > 1
    lines = ["In short, by cosine:"]
    for (test, model), worst in _worst_of_the_rivals(result, COSINE).items():
        who = f"On {test}, {model}" if has_several_tests else model
        on_average = ON_AVERAGE[summary.loc[(test, model), "beats"]]
        verdict = lies_above(worst.lead, -FAR_BEHIND)
        at_the_worst = AT_THE_WORST[verdict].format(lead=number(worst.lead.value))
        if worst.rare and verdict != "no":
            at_the_worst += f"""
                That holds only for the {worst.considered} of {worst.considered + worst.rare}
                positions that enough test sentences reach.
            """
        lines.append(paragraph(f"{who} {on_average}. {at_the_worst}", indent=2))
    lines.append(
        paragraph("""
            The book calls a model systematic only if it is better on average and never far
            behind, on sentences that the training grammar cannot make.
        """)
    )
    return "\n".join(lines)
