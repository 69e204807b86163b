"""Chapter 14: the reader's test, and the book's answer."""

from typing import Any

from IPython.display import HTML

from esnbook.chapters.systematicity import differences_of
from esnbook.display.looks import among_others
from esnbook.display.notebook import CHECKED_IN_THE_RUN
from esnbook.display.verdicts import Claims
from esnbook.studies import answer, classes, criteria, papers
from esnbook.studies.stored import load
from esnbook.studies.tiny_languages import LANGUAGES, NETWORKS, WORDS, tiny_language
from esnbook.widgets.scripts import toy
from esnlab.experiments.worst_position import FAR_BEHIND

CAPTION = "Each visit gives you a new language. Your answers stay in your own browser."
# The words that stand before each row's verdicts in the chapter's table.
ROWS = {
    "Mean lead, 2008 language": "on average, in both languages",
    "Mean lead, 2006 language": "on average, in both languages",
    "Worst lead, 2008 language": "at every position, in the language of the 2008 paper",
    "Worst lead, 2006 language": "at every position, in the language of the 2006 paper",
    "Expectation score": "expects a noun in its new role (chapter 11)",
    "Probability in a real gap": "in a role that the language really forbids (chapter 12)",
}
GIVEN = {str(FAR_BEHIND)}


def the_test() -> HTML:
    labels = {model: among_others(model)["label"] for model in NETWORKS}
    choices = load("tiny-languages").rename(columns=labels)
    languages = []
    for number in range(LANGUAGES):
        order, training, _ = tiny_language(number)
        pairs = choices[choices["language"] == number]
        languages.append({"order": order, "training": training, "pairs": pairs.to_dict("records")})
    data = {"languages": languages, "words": WORDS, "models": list(labels.values())}
    return toy("quiz", data, CAPTION)


def is_the_answer() -> bool:
    """Whether the data bear out this chapter, whose answer the first page and the README repeat."""
    return all(statements().values())


def statements() -> dict[str, Any]:
    verdicts = answer.verdicts()
    passes = verdicts == "yes"
    fails = verdicts == "no"
    on_average = passes.loc[["Mean lead, 2008 language", "Mean lead, 2006 language"]]
    in_2008 = "Worst lead, 2008 language"
    in_2006 = "Worst lead, 2006 language"
    each_has_its_language = (
        passes["esn+"][in_2008]
        and fails["esn+"][in_2006]
        and passes["esn-mlp"][in_2006]
        and fails["esn-mlp"][in_2008]
    )
    expects = passes.loc["Expectation score"]
    leaves_open = passes.loc["Probability in a real gap"]
    only_classes_expect = list(verdicts.loc["Expectation score"]) == ["no", "no", "no", "yes"]
    counting_keeps_up = classes.markov_keeps_up().mean() > 0.75
    in_language_of_2006 = load("criteria").query("paper == 'frank2006'")
    by_position = in_language_of_2006.pivot_table("cosine", ["type", "position"], "model")
    hardest_in_2006 = by_position.loc[by_position["esn-mlp"].idxmin()]
    chosen = load("tiny-languages").groupby("kind")[list(NETWORKS)].mean()

    table = {f"{words} | {' | '.join(verdicts.loc[row])} |": True for row, words in ROWS.items()}
    return table | {
        "| Plain ESN | ESN+ | Network of 2006 | ESN with classes |": (
            answer.NETWORKS == ["esn", "esn+", "esn-mlp", "esn-class"]
        ),
        "We therefore gave the networks thirty such languages": LANGUAGES == 30,
        "usually choose the new role over a wrong word order": (
            chosen.loc["new role over wrong"].min() > 0.75
        ),
        "the first three networks usually prefer the familiar roles": (
            chosen.loc["new role over familiar"].drop("esn-class").max() < 0.3
        ),
        "Only the last network has no preference": (
            chosen.loc["new role over familiar", "esn-class"] == 0.5
        ),
        "they do not expect it there unless we give them a way to find word classes": (
            only_classes_expect
        ),
        "It beats the baseline on average, and yet it fails badly at some words": (
            on_average["esn"].all() and fails["esn"][[in_2008, in_2006]].all()
        ),
        "After boys see girls that, the plain ESN is far behind the baseline": (
            differences_of("esn")["ORC2", 4] < -FAR_BEHIND
        ),
        "Each paper reports that its network passes, and we found the same": (
            Claims(papers.claims()).are("replicated", *papers.MAIN)
        ),
        "Each paper's improvement works in its own language": each_has_its_language,
        "because the baseline predicts those verbs poorly too": (
            hardest_in_2006["esn-mlp"] < 0.75 and hardest_in_2006["markov"] < 0.75
        ),
        "Neither improvement makes the network expect the noun": (
            criteria.overview()["predicting"].unstack()[["esn+", "esn-mlp"]].max(axis=None) < 0.05
        ),
        "also expects nouns in roles that the language forbids": (
            fails["esn-class"]["Probability in a real gap"]
        ),
        "that model usually predicts just as well": counting_keeps_up,
        "No network has a yes in both of the last two rows": not (expects & leaves_open).any(),
        "Again all three networks are ahead on average": CHECKED_IN_THE_RUN,
        "The plain ESN does so most of the time": (
            criteria.at_and_after()["coping", "esn"].mean() > 0.85
        ),
        "improved network does so more reliably in that paper's language": each_has_its_language,
        "Only the network with word classes did that. But the classes work about as well": (
            only_classes_expect and counting_keeps_up
        ),
    }
