"""The first page: one sentence, three learners and one score, in the chapters' own figures."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import HTML
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from esnbook.chapters import your_turn
from esnbook.chapters.representations import Blend
from esnbook.chapters.systematicity import average_predictions, differences_of, mean_scores
from esnbook.display.by_word import EXAMPLES_2008, write_words
from esnbook.display.looks import named
from esnbook.display.verdicts import Claims
from esnbook.studies import answer, papers, readings
from esnbook.studies.stored import load
from esnbook.widgets import places
from esnbook.widgets.scripts import controls_for, toy
from esnbook.widgets.tables import Cell, View, table_with_a_question
from esnlab import MODELS, Markov, frank2008, ratios
from esnlab.experiments.worst_position import FAR_BEHIND
from esnlab.papers.frank2008.experiment import clumping

TYPE = "ORC2"
SENTENCE = EXAMPLES_2008[TYPE]
LEARNERS = {"markov": "Counting model", "esn": "Plain ESN", "esn+": "ESN+"}
TRAINING = ["girls see boys", "women love cats", "cats chase men", "sisters like brothers"]
BLANK = "?"
PATTERN = (
    "But look at the colours: in training, a female noun (orange) never comes last, and a male "
    "noun (blue) never comes first."
)
REPLIES = {
    "girls": f"Yes, you can say that. {PATTERN} Your sentence breaks both patterns.",
    "cats": f"Yes, and “girls” would be just as good. {PATTERN}",
    "love": f"No, we need a noun here, such as “girls”. {PATTERN}",
}
RESERVOIR = {"units": 100, "reservoirScale": 0.95, "inputScale": 2, "shuffled": True, "seed": 0}
GIVEN: set[str] = set()


def _row(sentence: str, coloured: bool) -> list[Cell]:
    truth = frank2008.true_grammar()
    colours = dict.fromkeys(truth.category("N_fem"), "orange")
    colours |= dict.fromkeys(truth.category("N_male"), "blue")
    looks = {BLANK: "blank"} | (colours if coloured else {})
    return [Cell(word, looks.get(word, "plain")) for word in sentence.split()]


def _after_choosing(word: str) -> View:
    """The colours show the gap, so they appear only when the reader has chosen a word."""
    is_chosen = word in REPLIES
    body = [_row(sentence, is_chosen) for sentence in TRAINING]
    body.append([Cell("And here is a new sentence:", "heading", span=3)])
    body.append(_row(f"boys see {word}", is_chosen))
    head = [[Cell("A network is trained on sentences like these:", span=3)]]
    return View(REPLIES.get(word, ""), head, body)


def the_gap() -> HTML:
    return table_with_a_question(
        _after_choosing,
        "Your turn: tap a word that could come next.",
        {"next word": list(REPLIES)},
        before=_after_choosing(BLANK),
    )


def the_echo() -> HTML:
    """Chapter 3's ponds, with the reservoir that its sliders start from."""
    corpus = frank2008.training_grammar().sample(5000, 0)
    sentence = SENTENCE.split()
    (control,) = controls_for({"word": sentence[:-1]})
    data = {
        "controls": [control | {"label": "Tap a word to follow its echo:"}],
        "sentence": sentence,
        "wordVectors": {"words": corpus.vocabulary, "all": ratios(corpus).round(4).tolist()},
        "reservoir": RESERVOIR,
    }
    caption = (
        "Each word leaves an echo, which fades as more words arrive. The circles show one "
        "reservoir, word after word. A word pushes on the units in the middle, and the echo "
        "spreads from there. Each dot is a unit whose number has gone up (purple) or down (green). "
        "A larger dot means a larger change, and "
        "the percentages say how much of the echo is left."
    )
    return toy("one_echo", data, caption)


@cache
def _blend() -> Blend:
    return Blend()


def the_vectors() -> HTML:
    notes = {
        "Random (plain ESN)": "Nouns and verbs are mixed up.",
        "From neighbours (ESN+)": "The nouns form one group, and the verbs another.",
    }
    caption = (
        "Only the vectors of ESN+ make all nouns alike. Two words lie close together on this map "
        "if their vectors make similar ripples in the reservoir. Here [end] is the full stop."
    )
    return _blend().two_ends("Choose the vectors:", notes, caption)


def the_predictions() -> HTML:
    caption = (
        "No learner expects “men”, and only ESN+ copes well after it. Box 1 shows just two of "
        "the possible words, and “cats” is there for comparison. Bars and scores are averages "
        "over twenty separately trained learners."
    )
    return places.two_places_in_brief(SENTENCE, LEARNERS, caption)


def draw_scores(axes: Axes) -> None:
    """Each learner's score after each word. The README and the site's preview show this too."""
    words = SENTENCE.split()
    write_words(axes, words, shaded=[word == "that" for word in words])
    label_places = {"markov": (1.7, 0.31), "esn": (3.65, 0.53), "esn+": (5, 1.02)}
    for model, label in LEARNERS.items():
        scores = mean_scores(model)[TYPE]
        look = named(model)
        axes.plot(scores, linewidth=2, markersize=6, **look)
        axes.text(*label_places[model], label, color=look["color"], ha="center", weight="bold")
    axes.set(ylim=(0, 1.12), yticks=[0, 0.5, 1], ylabel="score (1 is perfect)")
    axes.set_xlabel("the word that the learner has just read")
    axes.grid(axis="y", color="0.9")


def along_the_sentence() -> Figure:
    figure = Figure(figsize=(6, 3.2), layout="constrained")
    draw_scores(figure.add_subplot())
    return figure


def scores_after_men() -> pd.DataFrame:
    """A row for each stored repetition, with its own reservoirs and training sentences."""
    runs = load("places")
    own = runs[runs["sentence"] == SENTENCE]
    return own.pivot(index="repetition", columns="model", values="coping")


def statements() -> dict[str, Any]:
    return _on_the_experiment() | _on_the_sentence() | _on_the_papers()


def _on_the_experiment() -> dict[str, Any]:
    truth = frank2008.true_grammar()
    training = frank2008.training_grammar()
    female_objects = training.next_words("girls see")[truth.category("N_fem")].sum()
    male_subjects = training.next_words("")[truth.category("N_male")].sum()
    plus = MODELS["esn+"].fit(training.sample(5000, 0), 0)
    sentences = ["boys see girls", "girls see cats", "girls that see"]
    new, familiar, different = (plus.states([sentence]).iloc[-1] for sentence in sentences)
    return {
        "makes almost the same ripples as the familiar sentence": (
            np.linalg.norm(new - familiar) < 0.1 * np.linalg.norm(different - familiar)
        ),
        f"a tiny language of {len(truth.vocabulary) - 1} words": True,
        "female nouns are never objects, and male nouns are never subjects": (
            female_objects == male_subjects == 0 and all(training.allows(TRAINING))
        ),
        "all the nouns get similar vectors": clumping(_blend().attractors(0)) < 0.25,
        "the vector for girls has nothing to do with the vector for cats": (
            clumping(_blend().attractors(1)) > 0.8
        ),
    }


def _on_the_sentence() -> dict[str, Any]:
    after_men = scores_after_men()
    counting, plain, plus = after_men[list(LEARNERS)].mean()
    of_each_noun = places.mean_predictions().query("model in @LEARNERS")
    at_girls = of_each_noun.loc["boys see girls"]
    at_men = of_each_noun.loc[SENTENCE]
    both_cope = at_girls["coping"][["esn", "esn+"]].min() > 0.95
    none_expects = all(
        (at["the noun"] < at["familiar noun"] / 4).all() for at in (at_girls, at_men)
    )
    training = frank2008.training_grammar().sample(5000, 0)
    of_common_words = Markov(0).fit(training).next_words("")["[end]"]
    return {
        "Its best version here is the one that just guesses common words": (
            abs(at_men["[end]"]["markov"] - of_common_words) < 0.01
        ),
        "can usually read the swapped sentence without getting lost": both_cope,
        "they would seldom produce it themselves": none_expects,
        f"It scores only {counting:.2f}": True,
        f"it scores {plain:.2f}": True,
        "a quarter of its probability to a full stop": 0.2 < at_men["[end]"]["esn"] < 0.3,
        f"scores {plus:.2f}": at_men["verb"]["esn+"] > 0.8,
        "twenty times with new reservoirs, and ESN+ beat the plain ESN at this word every time": (
            len(after_men) == 20 and (after_men["esn+"] > after_men["esn"]).all()
        ),
        "All three learners give cats a much higher probability than men": none_expects,
    }


def _on_the_papers() -> dict[str, Any]:
    claims = Claims(papers.claims())
    counting, plain, plus = (mean_scores(model).mean() for model in LEARNERS)
    both_replicate = claims.are("replicated", *papers.MAIN)
    variations = readings.reading_means(load("readings"))
    full_stop = pd.DataFrame(average_predictions("boys see girls that")).loc["[end]"]
    negative = claims["2006-negative-scores"]
    return {
        f"counting model scores {counting:.2f}, the plain ESN {plain:.2f} and ESN+ {plus:.2f}": (
            counting < plain < plus
        ),
        f"a score that is more than {FAR_BEHIND} lower": True,
        "The counting model does not make this mistake": full_stop["markov"] == 0,
        "The plain ESN is usually fine": (differences_of("esn") > -FAR_BEHIND).mean() > 0.5,
        "thinks that a full stop may come next": full_stop["esn"] > 0.1,
        "ESN+ is much less easily misled": full_stop["esn+"] < full_stop["esn"] / 2,
        "at a few places in the test, the plain ESN falls far behind the counting model": (
            differences_of("esn")[TYPE, SENTENCE.split().index("that") + 1] < -FAR_BEHIND
        ),
        "ESN+ is never far behind": differences_of("esn+").min() > -FAR_BEHIND,
        "In all of them, ESN+ is better than the plain ESN on average": (
            (variations["esn+"] > variations["esn"]).all()
        ),
        "We find the same difference between the two networks": both_replicate,
        "In many other variations it fails": (variations["esn+ worst"] < -FAR_BEHIND).mean() > 0.25,
        "the main result of that paper also replicates": both_replicate,
        "the larger network passes the same strict test as ESN+": (
            answer.verdicts()["esn-mlp"]["Worst lead, 2006 language"] == "yes"
        ),
        "We could not confirm everything in that paper": negative.verdict == "not replicated",
        "none of these networks expects the noun in its new role": your_turn.is_the_answer(),
    }
