"""Every model on three languages, with words in new roles and with deeper sentences."""

import re
from dataclasses import replace
from functools import cache

import pandas as pd

from esnbook.studies.neighbours import Neighbours
from esnbook.studies.stored import Study, Tables, hypotheses, judged, load, lowest, product
from esnlab import (
    MODELS,
    Claim,
    Grammar,
    Language,
    Task,
    compare,
    evaluate,
    generator,
    repetition_seeds,
    split,
)

LANGUAGES = ("frank2008", "frank2006", "elman1991")
BASELINES = ("uniform", "neighbours", "markov", "kn", "class-markov")
NETWORKS = ("esn", "esn+", "esn-lm", "esn-mlp", "esn-class", "srn", "lstm", "transformer")
RIVALS = {name: MODELS.get(name) or Neighbours() for name in BASELINES + NETWORKS}
TODAY = ("lstm", "transformer")
METRICS = {
    "roles": ["cosine", "reading", "predicting", "contrast"],
    "depth": ["cosine"],
}
BUDGET, REPETITIONS = 8, 5
DEPTH = 3  # Noun phrases inside each other, in training.
EPOCHS = (1, 2, 3, 4, 6, 8, 12, 20)  # Those after which a network is scored.


def centre_embedded(truth: Grammar, clauses: int, sentences: int = 100) -> list[str]:
    """Test lines like "boy who cats chase walks", with that many clauses inside each other."""
    rng, words, lines = generator(0, f"{clauses} clauses"), cache(truth.category), []
    for _ in range(sentences):
        numbers = rng.choice(["sg", "pl"], clauses + 1)
        nouns = [rng.choice(words(f"N[NUM={number}]")) for number in numbers]
        kinds = ["Vi", *["Vt"] * clauses]
        verbs = [rng.choice(words(f"{v}[NUM={n}]")) for v, n in zip(kinds, numbers)]
        lines.append(f"clauses {clauses}: {' who '.join(nouns)} {' '.join(reversed(verbs))}")
    return lines


@cache
def task(language: str, gap: str) -> Task:
    """A language with its own withheld ``"roles"``, or with a limit on ``"depth"`` in training."""
    chosen = Language.read(language)
    if gap == "roles":
        return Task.read(chosen.truth, chosen.training, {gap: chosen.test})
    truth = chosen.truth
    if language == "frank2006":  # Its singular and plural noun phrases must count as one category.
        truth = Grammar(re.sub(r"\bNP_(sg|pl)", r"NP[NUM=\1]", str(truth)))
    deep = split(truth, depth={"NP": DEPTH})
    tests = {gap: deep.test}
    if language == "elman1991":
        tests["centre"] = [line for n in (1, 2, 3, 4) for line in centre_embedded(truth, n)]
    return Task.read(deep.truth, deep.training, tests)


def contest(model: str, language: str, gap: str, repetition: int) -> Tables:
    """One model on one sample, after a search of its own that never sees the test."""
    result = compare(
        task(language, gap),
        models={model: RIVALS[model]},
        metrics=METRICS[gap],
        tune=BUDGET,
        repetitions=1,
        seed=repetition,
    )
    summaries = {m: result.summary(metric=m).set_index(["test", "model"]) for m in METRICS[gap]}
    scores = {metric: table["score"][gap, model] for metric, table in summaries.items()}
    means = pd.DataFrame([{"model": model, **scores}], columns=["model", *METRICS["roles"]])
    points = result.scores.rename(columns={"score": "cosine"}).query("model == @model")
    tables = {"contest": means, "contest-centre": closing_verbs(points.query("test == 'centre'"))}
    keys = {"language": language, "gap": gap, "repetition": repetition}
    return {name: table.assign(**keys) for name, table in tables.items() if len(table)}


def closing_verbs(points: pd.DataFrame) -> pd.DataFrame:
    """The mean cosine from the last noun to the last verb but one."""
    points = points.assign(clauses=[int(label.split()[1]) for label in points["type"]])
    closing = points.query("2 * clauses < position <= 3 * clauses + 1")
    return closing.groupby(["model", "clauses", "repetition"], as_index=False)["cosine"].mean()


def along_training(model: str, tied: bool, repetition: int, epochs: int = EPOCHS[-1]) -> Tables:
    """Scores on the test of 2008 as training goes on, with no early stop."""
    roles, seed = task("frank2008", "roles"), repetition_seeds(0, repetition + 1)[-1]
    network, rows = replace(MODELS[model], tied=tied, epochs=epochs), []
    test, metrics = roles.tests["roles"], ["cosine", "predicting"]
    for epoch, learner in enumerate(network.along_training(roles.sample(seed), seed), 1):
        if epoch in EPOCHS:
            words = evaluate(learner, test, metrics)
            words.loc[words["position"] == 0, "cosine"] = None  # As in ``compare``.
            scores = words.groupby(["type", "position"])[metrics].mean().mean()
            held_out = learner.learning_curve()["held out"].iloc[-1]
            rows.append({"epoch": epoch, "held out": held_out, **scores})
    table = pd.DataFrame(rows).assign(model=model, tied=tied, repetition=repetition)
    return {"contest-epochs": table}


def at_best_epoch(epochs: pd.DataFrame) -> pd.DataFrame:
    """For each run, the row of the epoch that did best on its held-out sentences."""
    return epochs.loc[epochs.groupby(["model", "tied", "repetition"])["held out"].idxmin()]


def claims() -> list[Claim]:
    runs = load("contest").pivot(index="repetition", columns=["gap", "model", "language"])
    roles, depth = runs["cosine"]["roles"], runs["cosine"]["depth"]
    predicting = runs["predicting"]["roles"]
    centre = load("contest-centre").query("clauses == 4")
    centre = centre.pivot(index="repetition", columns="model", values="cosine")
    epochs = load("contest-epochs")
    best = at_best_epoch(epochs).pivot(index="repetition", columns=["tied", "model"])
    last = epochs[epochs["epoch"] == EPOCHS[-1]].pivot(
        index="repetition", columns=["tied", "model"]
    )
    stopped = best["cosine"][False]
    lost = (stopped - last["cosine"][False]).mean(axis=1)
    reservoirs = [model for model in NETWORKS if model.startswith("esn")]
    contrast = runs["contrast"]["roles"]

    def over_reservoirs(model: str) -> pd.Series:
        return lowest(pd.concat({r: depth[model] - depth[r] for r in reservoirs}, axis=1))

    measured = {
        **{f"{m}-new-roles": lowest(roles[m] - roles["markov"]) for m in TODAY},
        "transformer-beats-esn+": lowest(roles["transformer"] - roles["esn+"]),
        "transformer-beats-lstm": (roles["transformer"] - roles["lstm"]).mean(axis=1),
        **{f"{m}-predicts": -lowest(-predicting[m]) for m in TODAY},
        **{f"{m}-deeper": lowest(depth[m] - depth["markov"]) for m in ("esn+", *TODAY)},
        **{f"{m}-deeper-than-reservoirs": over_reservoirs(m) for m in TODAY},
        **{f"{m}-contrast": lowest(contrast[m] - contrast["neighbours"]) for m in TODAY},
        **{f"{m}-centre": centre[m] - centre["markov"] for m in TODAY},
        "stopping-matters-more": lost - (stopped["lstm"] - stopped["transformer"]).abs(),
        "tying-helps": (best["predicting"][True] - best["predicting"][False]).mean(axis=1),
    }
    questions = hypotheses(__file__)
    return judged(questions, measured)


STUDIES = {
    "contest": Study(
        contest,
        product(
            repetition=range(REPETITIONS),
            model=BASELINES + NETWORKS,
            language=LANGUAGES,
            gap=METRICS,
        ),
        {"model": "esn-class", "language": "elman1991", "gap": "roles", "repetition": 0},
        LANGUAGES,
        RIVALS,
    ),
    "contest-epochs": Study(
        along_training,
        product(repetition=range(REPETITIONS), model=TODAY, tied=(False, True)),
        {"model": "lstm", "tied": False, "repetition": 0, "epochs": 2},
        ["frank2008"],
        {name: MODELS[name] for name in TODAY},
        tolerance=0.01,
    ),
}
