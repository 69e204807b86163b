"""Chapter 12: how words fall into classes, what classes gain, and what they cost."""

import itertools
from typing import Any

from IPython.display import HTML
from matplotlib.figure import Figure

from esnbook.display.charts import by_model, draw_chart
from esnbook.display.notebook import CHECKED_IN_THE_RUN
from esnbook.display.verdicts import Claims
from esnbook.studies import classes, criteria, real_gap
from esnbook.studies.stored import read_language
from esnbook.widgets.places import mean_predictions, two_places
from esnbook.widgets.tables import Cell, View, changing_table
from esnlab import frank2008

SENTENCES = list(itertools.product(["girls", "cats"], ["see", "chase"], ["boys", "cats"]))
WORDS = ["girls", "cats", "boys", "see", "chase"]
WITH_CLASSES = ["esn-class", "class-markov"]
# For each step: the word to which it applies the rule, if any, and what the reader should see.
STEPS = {
    "1": (
        None,
        "A tick means that the word has occurred in that frame. At first, each word is a class of "
        "its own.",
    ),
    "2": (
        "chase",
        "“See” has a tick wherever “chase” has one. So “chase” joins the class of “see”.",
    ),
    "3": (
        "girls",
        "“Cats” has a tick wherever “girls” has one, and more ticks besides. So “girls” joins the "
        "class of “cats”.",
    ),
    "4": (
        "boys",
        "“Cats” also has a tick wherever “boys” has one. So “boys” joins that class too.",
    ),
    "5": (
        None,
        "Each word may now use all the frames of its class. Every plus is a sentence that the "
        "learner allows without having heard it.",
    ),
}
LETTERS = dict(zip(WORDS, "ABCDE"))
COLOURS = {"cats": "blue", "see": "orange"}
GIVEN: set[str] = set()


def frames_of(word: str) -> set[str]:
    return {
        " ".join([*sentence[:place], "___", *sentence[place + 1 :]])
        for sentence in SENTENCES
        for place in range(len(sentence))
        if sentence[place] == word
    }


def hosts_after(step: str) -> dict[str, str]:
    """For each word, the word whose class it has joined by this step, or else itself."""
    hosts = {word: word for word in WORDS}
    joined = [word for name, (word, _) in STEPS.items() if word and name <= step]
    for word in joined:
        others = [other for other in WORDS if other != word]
        (hosts[word],) = [other for other in others if frames_of(word) <= frames_of(other)]
    return hosts


def step_view(step: str) -> View:
    hosts = hosts_after(step)
    members = {host: list(words) for host, words in itertools.groupby(WORDS, hosts.__getitem__)}
    looks = {
        word: COLOURS[host] if len(members[host]) > 1 else "plain" for word, host in hosts.items()
    }
    is_last = step == max(STEPS)

    def cell(frame: str, word: str) -> Cell:
        if frame in frames_of(word):
            return Cell("✓", looks[word])
        if is_last and frame in frames_of(hosts[word]):
            return Cell("+", "outlined")
        return Cell()

    def place_of_blank(frame: str) -> tuple[int, str]:
        return frame.split().index("___"), frame

    frames = sorted(set().union(*map(frames_of, WORDS)), key=place_of_blank)
    class_names = [
        Cell(LETTERS[host], looks[host], span=len(words)) for host, words in members.items()
    ]
    head = [
        [Cell("Class"), *class_names],
        [Cell("Frame"), *(Cell(word, looks[word]) for word in WORDS)],
    ]
    body = [[Cell(frame), *(cell(frame, word) for word in WORDS)] for frame in frames]
    return View(STEPS[step][1], head, body)


def finding_classes() -> HTML:
    caption = (
        "In five steps, five words fall into two classes. Words of one class share a letter and a "
        "colour."
    )
    return changing_table(step_view, {"step": list(STEPS)}, caption)


def at_and_after_the_noun() -> HTML:
    finding = "With classes, a model both expects a noun in a new role and copes with it."
    return two_places([*WITH_CLASSES, "esn+"], finding)


def at_a_real_gap() -> Figure:
    runs = real_gap.probabilities()[[*WITH_CLASSES, "esn+"]]
    panel = {f"Next word after “{real_gap.BEGINNING}”": runs}
    return draw_chart(by_model(panel, "total probability of things,\nsuch as “stones”", (0, 1)))


def true_classes() -> list[list[str]]:
    """The classes of the 2008 language, in the order in which the library lists them."""
    grammar = frank2008.true_grammar()
    return sorted([["[end]"], ["that"], *(sorted(grammar.category(name)) for name in "NVP")])


def statements() -> dict[str, Any]:
    example = mean_predictions().loc["boys see girls"]
    network, counting = (example.loc[model] for model in WITH_CLASSES)
    scores = criteria.at_and_after().mean()
    expectation = scores["expectation"]
    keeps_up = classes.markov_keeps_up()
    far_agreement = {"development/long-range", *classes.MEMORY}
    things = real_gap.probabilities().mean()
    fills_real_gaps = things[WITH_CLASSES].between(0.45, 0.55).all()
    sample = read_language(real_gap.LANGUAGE).truth.sample(criteria.SENTENCES, seed=0)
    return {
        "The rule ends with two classes: girls, cats and boys in one": (
            list(hosts_after("5").values()) == ["cats", "cats", "cats", "see", "see"]
        ),
        "the network gives girls as much probability as cats": (
            abs(network["the noun"] - network["familiar noun"]) < 0.005
        ),
        f"its expectation score is {expectation['esn-class']:.2f}, whereas that of ESN+ is "
        f"{expectation['esn+']:.2f}": True,
        "You will see almost no change": (network - counting).abs().max() < 0.01,
        f"on {len(keeps_up)} small languages": True,
        f"On {keeps_up.sum()} of them, counting did about as well as the network, or better": True,
        "In the other three, a verb has to agree with a noun that came many words earlier": (
            set(keeps_up.index[~keeps_up]) == far_agreement
        ),
        "the network's longer memory is a real help": Claims(classes.claims()).are(
            "supported", "reservoir-long-clause-verb", "reservoir-attractors-verb"
        ),
        "expect things as subjects just as much as animals": fills_real_gaps,
        "they have heard stones hundreds of times": 200 < sum("stones" in s for s in sample) < 1000,
        "it is ESN+ that is right, because it leaves the gap open": things["esn+"] < 0.05,
        "These are exactly the five classes of the true grammar": CHECKED_IN_THE_RUN,
        "a network both copes with a noun in a new role and expects it there": (
            min(scores["coping", "esn-class"], expectation["esn-class"]) > 0.95
        ),
        "a model that only counts classes usually does as well": keeps_up.mean() > 0.75,
        "they also fill gaps that are real": fills_real_gaps,
    }
