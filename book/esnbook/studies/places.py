"""What each model predicts at a noun and after it, in a few sentences of the 2008 language."""

from dataclasses import replace
from typing import Any

import pandas as pd

from esnbook.studies.criteria import REPETITIONS, SENTENCES
from esnbook.studies.stored import Study, Tables, product
from esnlab import METRICS, MODELS, Corpus, Markov, cosine, frank2008, repetition_seeds

# The words before the noun, the noun, and the rest of the sentence.
EXAMPLES = {
    "boys see girls": ("boys see", "girls", ""),
    "girls see boys": ("girls see", "boys", ""),
    "boys see girls that men love": ("boys see girls that", "men", "love"),
}
FAMILIAR_NOUN = "cats"  # It has both roles in training.
NETWORKS = ["esn", "esn+", "lstm", "transformer", "esn-class"]
LEARNERS = {name: MODELS[name] for name in [*NETWORKS, "class-markov"]}
TRUTH = frank2008.true_grammar()
KINDS = {
    "[end]": ["[end]"],
    "verb": TRUTH.category("V"),
    "that": ["that"],
    "preposition": TRUTH.category("P"),
    "noun": TRUTH.category("N"),
}


def at_the_noun(prediction: pd.Series, truth: pd.Series, noun: str) -> dict[str, float]:
    """The expectation score is the library's ``predicting``, taken for this one noun."""
    prediction = prediction[truth.index]
    is_the_noun = truth.index == noun
    rows = [values[None, :] for values in (prediction.to_numpy(), truth.to_numpy(), is_the_noun)]
    (expectation,) = METRICS["predicting"].function(*rows)
    return {
        "the noun": prediction[noun],
        "familiar noun": prediction[FAMILIAR_NOUN],
        "impossible word": prediction[truth == 0].mean(),
        "expectation": expectation,
    }


def after_the_noun(prediction: pd.Series, truth: pd.Series) -> dict[str, float]:
    by_kind = {kind: prediction[words].sum() for kind, words in KINDS.items()}
    return by_kind | {"coping": float(cosine(prediction, truth))}


def both_places(predict: Any, sentence: str) -> dict[str, float]:
    """``predict`` takes the beginning of a sentence, and gives the next word's probabilities."""
    before, noun, _ = EXAMPLES[sentence]
    including = f"{before} {noun}"
    at = at_the_noun(predict(before), TRUTH.next_words(before), noun)
    after = after_the_noun(predict(including), TRUTH.next_words(including))
    return at | after


def _best_markov(training: Corpus) -> Any:
    """As in the paper, the true grammar picks the order that does best at each place."""
    orders = [Markov(order).fit(training) for order in range(6)]

    def predict(beginning: str) -> pd.Series:
        truth = TRUTH.next_words(beginning)
        predictions = [model.next_words(beginning) for model in orders]
        return max(predictions, key=lambda prediction: float(cosine(prediction, truth)))

    return predict


def places(model: str, repetition: int) -> Tables:
    seed = repetition_seeds(0, repetition + 1)[-1]
    training = frank2008.training_grammar().sample(SENTENCES, seed)
    if model == "markov":
        predict = _best_markov(training)
    else:
        predict = replace(LEARNERS[model]).fit(training, seed).next_words
    rows = [{"sentence": sentence, **both_places(predict, sentence)} for sentence in EXAMPLES]
    return {"places": pd.DataFrame(rows).assign(model=model, repetition=repetition)}


STUDIES = {
    "places": Study(
        places,
        product(repetition=range(REPETITIONS), model=["markov", *LEARNERS]),
        {"model": "esn+", "repetition": 0},
        ["frank2008"],
        LEARNERS,
    )
}
