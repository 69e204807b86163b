"""When does a model fill a gap? Every model beside the ideal learner, at each count and share."""

import itertools
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from esnbook.studies import ideal
from esnbook.studies.gap_languages import SHARES, Sample, frames, sample
from esnbook.studies.stored import Study, Tables, hypotheses, judged, load, lowest, product
from esnlab import MODELS, Claim, generator, repetition_seeds

LANGUAGES = ("bare", "clauses")
PAPERS, CLASSES = ("esn", "esn+", "esn-mlp"), ("esn-class", "class-markov")
TRAINED = ("srn", "lstm", "transformer")
RIVALS = {name: MODELS[name] for name in ("uniform", "kn", *PAPERS, *TRAINED, *CLASSES)}
RIVALS["esn-mlp"] = replace(RIVALS["esn-mlp"], sentences=20_000)  # Twenty passes.
BUDGET, REPETITIONS = 3, 20


def seed_of(share: int, repetition: int) -> int:
    return repetition_seeds(share, repetition + 1)[-1]


@lru_cache(maxsize=1)
def training_set(language: str, share: int, repetition: int) -> tuple[Sample, int]:
    """A sample and a seed for the models, both new for each share and repetition."""
    seed = seed_of(share, repetition)
    return sample(language, share, seed), seed


def trained(model: Any, data: Sample, seed: int) -> Any:
    if not hasattr(model, "along_training"):
        return model.fit(data.training, seed)
    # Holding out training sentences would change the counts, so the second sample stops these.
    best, bits = None, [np.inf] * model.patience
    for learner in replace(model, held_out=0).along_training(data.training, seed):
        now = learner.surprisal(data.tuning).mean()
        if now < bits[-1]:
            best = learner
        bits.append(min(now, bits[-1]))
        if bits[-1 - model.patience] - bits[-1] < 0.005:
            break
    return best


def tuned(model: Any, data: Sample, seed: int) -> Any:
    """The best of the model's own settings and a few drawn from its ``SEARCH``.

    As in ``compare``, the cosine with the next word decides, since some models give zeros.
    """
    grid = [dict(zip(model.SEARCH, values)) for values in itertools.product(*model.SEARCH.values())]
    others = [other for settings in grid if (other := replace(model, **settings)) != model]
    drawn = generator(seed, "settings").permutation(len(others))[: BUDGET - 1]
    next_words = data.tuning.stream[1:][data.tuning.stream[:-1] != 0]

    def merit(learner: Any) -> float:
        p = learner.predict(data.tuning).to_numpy()
        lengths = np.maximum(np.linalg.norm(p, axis=1), 1e-12)
        return np.mean(p[np.arange(len(p)), next_words] / lengths)

    candidates = [replace(model), *(others[n] for n in drawn)]
    return max((trained(candidate, data, seed) for candidate in candidates), key=merit)


def at_gaps(learner: Any, data: Sample) -> pd.DataFrame:
    """What the learner makes of each gap, and beside it the ideal learner's leap."""
    best = pd.Series(ideal.leaps(data.nouns["subject"], data.nouns["object"]), data.nouns.index)
    return data.measure(learner).assign(ideal=best).rename_axis("noun").reset_index()


def one_model(model: str, language: str, share: int, repetition: int) -> Tables:
    data, seed = training_set(language, share, repetition)
    rows = at_gaps(tuned(RIVALS[model], data, seed), data)
    return {"gaps": rows.assign(model=model, language=language, share=share, repetition=repetition)}


def grid(runs: pd.DataFrame, column: str = "leap") -> pd.DataFrame:
    """One model's planted nouns: a row for each repetition, a column for each share and count."""
    planted = runs[runs["group"] == "planted"] if "group" in runs else runs
    return planted.groupby(["repetition", "share", "met"])[column].mean().unstack(["share", "met"])


def effects(runs: pd.DataFrame, column: str = "leap") -> pd.DataFrame:
    """The effects of the count and of the share, as gaps.toml defines them, in each repetition."""
    leaps = grid(runs, column)
    seldom, often = leaps[100][[1, 2]].mean(axis=1), leaps[100][[32, 256]].mean(axis=1)
    return pd.DataFrame({"count": seldom - often, "share": seldom - leaps[0][[1, 2]].mean(axis=1)})


def distance(runs: pd.DataFrame) -> pd.Series:
    """From the ideal leap, in each repetition, at the share and count where the mean is worst."""
    off = grid(runs) - grid(runs, "ideal")
    return highest(off * np.sign(off.mean()))


def accidents(runs: pd.DataFrame, column: str = "leap") -> pd.DataFrame:
    """The rare nouns' mean leap in each repetition, by whether their gap is an accident."""
    kinds = runs[runs["group"] == "rare"].pivot_table(column, "repetition", "kind")
    return kinds.rename(columns={"both": "accident", "subject": "real"})


def highest(runs: pd.DataFrame) -> pd.Series:
    return -lowest(-runs)


def claims() -> list[Claim]:
    of, borrowing = dict(list(load("gaps").groupby("model"))), load("gaps-borrowing")

    def weaker(runs: pd.DataFrame) -> pd.Series:
        return lowest(effects(runs))

    def told_apart(model: str) -> pd.Series:
        leaps = accidents(of[model])
        return leaps["accident"] - leaps["real"]

    measured = {
        **{f"gap-{model}-both": weaker(of[model]) for model in TRAINED},
        "gap-papers-both": highest(pd.DataFrame({m: weaker(of[m]) for m in PAPERS})),
        "gap-classes-never-stop": lowest(pd.DataFrame({m: grid(of[m])[100, 256] for m in CLASSES})),
        "gap-some-model-ideal": lowest(pd.DataFrame({m: distance(of[m]) for m in RIVALS})),
        "gap-transformer-accidents": told_apart("transformer"),
        "gap-esn-plus-accidents": told_apart("esn+"),
        "gap-reservoir-both": weaker(borrowing),
        "gap-reservoir-ideal": distance(borrowing),
    }
    return judged(hypotheses(__file__), measured)


STUDIES = {
    "gaps": Study(
        one_model,
        product(repetition=range(REPETITIONS), language=LANGUAGES, share=SHARES, model=RIVALS),
        {"model": "esn-class", "language": "clauses", "share": 50, "repetition": 0},
        {name: frames(name) for name in LANGUAGES},
        RIVALS,
    ),
}
