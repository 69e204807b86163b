"""For each paper, the words in which ``esnlab replicate`` tells what was run and what it found."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from esnlab.experiments.claims import Claim

REPLICATED = "replicated"
NOT_REPLICATED = "not replicated"
Claims = Mapping[str, Claim]


@dataclass(frozen=True)
class Account:
    """How to present one paper.

    ``unit`` is what an experiment of the paper repeats. ``main_claims`` gives the name of each
    main claim a line for the table. ``conclude`` turns the claims into the closing sentences.
    """

    title: str
    method: str
    unit: str
    main_claims: Mapping[str, str]
    conclude: Callable[[Claims], str]


def _main_result(claims: Claims, findings: Mapping[str, str]) -> str:
    """Say whether the main result holds. ``findings`` has a clause for each claim that it needs."""
    failed = [text for name, text in findings.items() if claims[name].verdict == NOT_REPLICATED]
    held = [text for name, text in findings.items() if claims[name].verdict == REPLICATED]
    undecided = [text for text in findings.values() if text not in failed + held]
    if failed:
        return f"The main result does not replicate: it is not true here that {_all_of(failed)}."
    if not undecided:
        return f"The main result replicates: {_all_of(held)}."
    shown = f" It does show that {_all_of(held)}." if held else ""
    return f"This run is too small to decide whether {_all_of(undecided)}.{shown}"


def _all_of(clauses: list[str]) -> str:
    if len(clauses) == 1:
        return clauses[0]
    return f"{', '.join(clauses[:-1])}, and {clauses[-1]}"


def _conclude_2006(claims: Claims) -> str:
    finding = "on average the networks beat the baseline at every position"
    main = _main_result(claims, {"all-positive": finding})
    negative = claims["negative-scores"]
    argument = "The paper's evidence that this average hides no failures is its few negative scores"
    figures = f"({negative.paper}%, against our {negative.ours:.1f}%)"
    if negative.verdict == REPLICATED:
        return f"{main} {argument} {figures}, and that figure replicates."
    if negative.verdict == NOT_REPLICATED:
        return f"{main} {argument} {figures}, and that figure does not replicate."
    return f"{main} {argument} {figures}. That figure varies a lot between runs, and is still open."


def _conclude_2008(claims: Claims) -> str:
    findings = {
        "esn-generalizes": "the plain ESN generalizes",
        "esn+-generalizes": "ESN+ generalizes",
        "esn+-systematic": "ESN+ is never far behind with swapped roles",
        "esn-not-systematic": "the plain ESN is far behind at some positions",
    }
    main = _main_result(claims, findings)
    if claims["esn-not-generally-better"].verdict != NOT_REPLICATED:
        return main
    return (
        f"{main} On average, though, the plain ESN beats the baseline even with swapped roles, "
        "so the paper's verdict on it rests on its worst positions."
    )


ACCOUNTS = {
    "frank2006": Account(
        title="Frank (2006): can an echo state network handle nouns in new roles?",
        method="""
            Networks learn to predict the next word. In training, some nouns are only subjects and
            others are only objects, and the test swaps those roles. A score of 1 is perfect, and 0
            is the score of the baseline, a learner that has only memorised the training sentences.
            A position is one word's place in one type of test sentence.
        """,
        unit="network",
        main_claims={
            "all-positive": "The mean score is positive, even at its worst",
            "hard-points": "Four positions are hard (score under 0.6)",
            "negative-scores": "Few single scores are negative (percentage)",
        },
        conclude=_conclude_2006,
    ),
    "frank2008": Account(
        title="Frank and Čerňanský (2008): is an echo state network (ESN) systematic?",
        method="""
            Networks learn to predict the next word, with some nouns only as subjects and others
            only as objects. They generalize if they handle new sentences with the same roles, and
            are systematic if they handle swapped roles. The plain ESN has arbitrary word vectors,
            while ESN+ has similar vectors for similar words. A score is a cosine (1 is perfect),
            and a lead is a score minus that of the baseline, a Markov model that counts word
            sequences. We depart from the paper's Table 1 by making all nouns equally likely.
        """,
        unit="repetition",
        main_claims={
            "esn-generalizes": "Same roles: the plain ESN leads on average",
            "esn+-generalizes": "Same roles: ESN+ leads on average",
            "esn-mean": "Swapped: the plain ESN's mean score",
            "esn+-mean": "Swapped: the mean score of ESN+",
            "esn+-systematic": "Swapped: ESN+ is never far behind (worst lead)",
            "esn-not-systematic": "Swapped: the plain ESN is far behind (worst lead)",
            "esn-not-generally-better": "Swapped: the plain ESN has no lead on average",
        },
        conclude=_conclude_2008,
    ),
}
