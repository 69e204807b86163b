"""A claim is data: where it is made, the published figure, ours, a rule and a verdict."""

import math
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from esnlab.scoring.statistics import Estimate, Evidence

MARGIN = 0.01  # A gap in mean cosine that is too small to see in a figure counts as a tie.
FACTOR = 2  # The same for a rate, as a ratio.
FOR = ("matches", "close", "holds", "typical")
AGAINST = ("differs", "tie", "reversed")
ENOUGH = 20  # Experiments, for any claim.
Entry = Mapping[str, Any]


@dataclass(frozen=True)
class Claim:
    """One checkable statement.

    ``paper`` is the published figure, or the bound that stands for the paper's words. ``ours``
    is our mean, and ``low`` to ``high`` its 95% interval. ``grade`` is a finer ``verdict``, and
    ``share`` the share of experiments that show an ordering or give a count. ``kind`` is
    "finding", or "input" for a check of the language and the tests.
    """

    claim: str
    statement: str
    where: str
    measure: str
    paper: float | str
    ours: float
    low: float
    high: float
    rule: str
    verdict: str
    grade: str = ""
    share: float = math.nan
    kind: str = "finding"


class Ruling(NamedTuple):
    paper: float | str
    ours: Estimate
    rule: str
    grade: str
    share: float = math.nan


def figure(entry: Entry, found: Evidence) -> Ruling:
    """``matches = x``, with its ``rounding``. ``rate = true`` compares by ratio."""
    paper, slack, rate = entry["matches"], entry.get("rounding", 0), entry.get("rate", False)
    margin = entry.get("margin", MARGIN)
    near = (paper / FACTOR, paper * FACTOR) if rate else (paper - margin, paper + margin)
    _, low, high = found.interval(0.9, positive=rate)

    def within(bounds: tuple[float, float]) -> bool:
        return bounds[0] - slack <= paper <= bounds[1] + slack

    if within(found.central(rate)):
        grade = "matches"
    elif near[0] <= low and high <= near[1]:
        grade = "close"
    elif (high < near[0] or low > near[1]) and not within(found.central(rate, generous=True)):
        grade = "differs"
    else:
        grade = "open"
    how_near = f"a factor of {FACTOR}" if rate else f"{margin:g}"
    rule = "matches if the paper's figure lies in the central 95% of our experiments"
    rule += f"; else close if our mean is within {how_near} of it"
    return Ruling(paper, found.interval(positive=rate), rule, grade)


def ordering(entry: Entry, found: Evidence) -> Ruling:
    """``above = x`` or ``below = x``, by more than the ``margin``, which is 0 unless given."""
    side = "above" if "above" in entry else "below"
    bound, margin, sign = entry[side], entry.get("margin", 0), 1 if side == "above" else -1
    ours = found.interval()
    least, most = sorted(sign * (end - bound) for end in (ours.low, ours.high))
    if least > margin:
        grade = "holds"
    elif most < -margin:
        grade = "reversed"
    elif -margin <= least and most <= margin:
        grade = "tie"
    else:
        grade = "open"
    rule = f"holds if the 95% interval lies {side} {bound + sign * margin:g}"
    share = np.mean(sign * (found.runs - bound) > 0)
    return Ruling(f"{'>' if sign > 0 else '<'} {bound:g}", ours, rule, grade, float(share))


def count(entry: Entry, found: Evidence) -> Ruling:
    """``equals = n``. The interval stays above 0, and under ``most`` if that is given."""
    share = float(np.mean(found.runs == entry["equals"]))
    grade = "typical" if share >= 0.5 else "compatible" if share >= 0.05 else "differs"
    rule = "typical if half of our experiments give that number; compatible if 5% do"
    ours = found.interval(positive=True).within(0, entry.get("most", math.inf))
    return Ruling(entry["equals"], ours, rule, grade, share)


def best_setting(entry: Entry, found: Evidence) -> Ruling:
    """``loses = 0``: what a published best setting loses against ours."""
    _, low, high = found.interval(0.9)
    grade = "close" if high <= MARGIN else "differs" if low > MARGIN else "open"
    rule = f"close if the 90% interval of the loss lies under {MARGIN:g}; differs if above"
    return Ruling(entry["loses"], found.interval(), rule, grade)


RULES = {
    "matches": figure,
    "above": ordering,
    "below": ordering,
    "equals": count,
    "loses": best_setting,
}


def judge(
    published: Mapping[str, Entry],
    measured: Mapping[str, Evidence | ArrayLike],
    verdicts: tuple[str, str] = ("replicated", "not replicated"),
) -> list[Claim]:
    """Apply to each claim the rule that its entry names.

    ``measured`` has, for each claim, its figure in each of several independent runs. If an entry
    gives the ``least`` or the ``most`` that its figure can be, the interval stays within that.
    """
    claims = []
    for name, runs in measured.items():
        entry, found = published[name], runs if isinstance(runs, Evidence) else Evidence.of(runs)
        (decide,) = (RULES[key] for key in entry if key in RULES)
        paper, ours, rule, grade, share = decide(entry, found)
        if math.isfinite(found.error):  # A single run keeps its endless interval.
            ours = ours.within(entry.get("least", -math.inf), entry.get("most", math.inf))
        verdict = (
            verdicts[0] if grade in FOR else verdicts[1] if grade in AGAINST else "inconclusive"
        )
        text = entry["statement"], entry["where"], entry["measure"]
        kind = entry.get("kind", "finding")
        claims.append(Claim(name, *text, paper, *ours, rule, verdict, grade, share, kind))
    return claims


def within_reach(claim: Claim, entry: Entry, experiments: int) -> Claim:
    """Without its verdict, if so few experiments can't be trusted with it.

    That holds for a count, whose rule is about many experiments, for a tie, and for a claim that
    is marked ``borderline``.
    """
    hard = "equals" in entry or claim.grade == "tie" or entry.get("borderline")
    if experiments >= ENOUGH or entry.get("exact") or not hard:
        return claim
    return replace(claim, verdict="inconclusive", grade=f"needs {ENOUGH} experiments")


def read_published(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def claims_table(claims: Iterable[Claim]) -> pd.DataFrame:
    """A row for each claim."""
    table = pd.DataFrame([asdict(claim) for claim in claims], dtype=object)
    return table.astype({"ours": float, "low": float, "high": float, "share": float})
