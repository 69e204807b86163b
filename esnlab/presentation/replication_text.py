"""What ``esnlab replicate`` prints: a paper's main claims and a conclusion, or every claim."""

import math
from collections import Counter
from collections.abc import Sequence

import pandas as pd

from esnlab.experiments.claims import ENOUGH, Claim
from esnlab.experiments.results import Result
from esnlab.presentation.paper_accounts import (
    ACCOUNTS,
    INCONCLUSIVE,
    NOT_REPLICATED,
    REPLICATED,
    Account,
)
from esnlab.presentation.printing import columns, counted, interval, number, paragraph

KEY = f"""\
Key to the verdicts, with the finer grades that stand in brackets
  replicated      matches: the paper's figure could be that of one of our experiments.
                  close: our mean is within 0.01 of it, or within a factor of 2 for a rate.
                  holds: our whole interval lies on the claimed side of the threshold. If the
                  paper claims a difference in scores, it must be over 0.01.
                  typical: at least half of our experiments give the paper's count.
  not replicated  differs: the paper's figure lies well outside the range of our experiments.
                  reversed: our whole interval lies on the other side of the threshold.
                  tie: the difference is under 0.01, where the paper claims a difference.
  inconclusive    open: our interval is too wide, or too near the threshold, to decide.
                  compatible: some of our experiments give the paper's count, but under half.
                  needs {ENOUGH} experiments: fewer experiments could easily misjudge this claim.
A threshold is our reading of a claim that the paper makes in words. Intervals are 95% intervals."""
TERMS_OF_2008 = """
    A score is the cosine between a model's prediction and the true grammar's. The baseline is the
    best Markov model, and a network's lead is its score minus the baseline's.
    The generalization test keeps the roles of training, and the systematicity test swaps them.
    SRC1, SRC2, ORC1 and ORC2 are the four types of test sentence, with a subject- or
    object-relative clause on the first or second noun. Four more claims, about the best settings,
    are judged by `esnlab sweep frank2008`.
"""


def replication_text(result: Result, all_claims: bool = False) -> str:
    """What was run, the claims, and what follows from them."""
    paper = result.settings["paper"]
    account = ACCOUNTS[paper]
    claims = {claim.claim: claim for claim in result.claims}
    experiments = result.settings["experiments"]
    size = counted(result.settings["repetitions"], account.unit)
    ran = f"We ran {counted(experiments, 'experiment')} of {size}."
    parts = [f"{account.title}\n{paragraph(f'{account.method} {ran}')}"]
    if all_claims:
        if paper == "frank2008":
            parts.append(paragraph(TERMS_OF_2008))
        parts += _every_claim(result.claims, account)
    else:
        others = [claim for claim in result.claims if claim.claim not in account.main_claims]
        legend = paragraph(f"{account.legend} {_about_the_table(experiments)}")
        remainder = paragraph(_about_the_others(others, experiments))
        parts.append("\n".join([_main_table(claims, account), legend, remainder]))
    parts.append(paragraph(account.conclude(claims)))
    return "\n\n".join(parts)


def table_4_text(claims: Sequence[Claim], experiments: int) -> str:
    """The claims of 2008 about the best settings, which ``esnlab sweep frank2008`` judges."""
    heading = f"We judged the paper's best settings on {counted(experiments, 'experiment')}."
    if experiments < ENOUGH:
        heading += f" That is too few to decide every claim; add --experiments {ENOUGH} for that."
    return "\n\n".join([paragraph(heading), *map(_in_full, claims), KEY])


def _main_table(claims: dict[str, Claim], account: Account) -> str:
    rows = [
        {
            "Claim": line,
            "Paper": str(claims[name].paper),
            "Ours [95% interval]": _ours(claims[name]),
            "Verdict": claims[name].verdict,
        }
        for name, line in account.main_claims.items()
    ]
    return columns(pd.DataFrame(rows))


def _about_the_table(experiments: int) -> str:
    thresholds = "A number after > or < is our own threshold."
    if experiments >= ENOUGH:
        return f"{thresholds} Inconclusive means that our result is too near a threshold to call."
    return f"{thresholds} Inconclusive means too few experiments to judge, even if numbers agree."


def _about_the_others(others: Sequence[Claim], experiments: int) -> str:
    verdicts = Counter(claim.verdict for claim in others)
    failed = [claim for claim in others if claim.verdict == NOT_REPLICATED]
    only_checks = failed and all(claim.kind == "input" for claim in failed)
    remark = " (a check of our set-up)" if only_checks else ""
    text = (
        f"Of {len(others)} smaller claims, {verdicts[REPLICATED]} held, "
        f"{len(failed)} failed{remark} and {verdicts[INCONCLUSIVE]} would need more experiments. "
        "Add --all to see them"
    )
    if experiments >= ENOUGH:
        return f"{text}."
    return f"{text}, or --experiments {ENOUGH} to decide most of the open ones."


def _every_claim(claims: Sequence[Claim], account: Account) -> list[str]:
    main = [claim for claim in claims if claim.claim in account.main_claims]
    checks = [claim for claim in claims if claim.kind == "input"]
    details = [claim for claim in claims if claim not in main + checks]
    groups = {
        "The main claims": main,
        "The other claims": details,
        "Checks that we built the same language and tests": checks,
    }
    parts = []
    for heading, group in groups.items():
        parts += [f"{heading}\n{'-' * len(heading)}", *map(_in_full, group)]
    return [*parts, KEY]


def _in_full(claim: Claim) -> str:
    """A claim under its name in the result files, with its measure and both figures."""
    source = "Threshold" if isinstance(claim.paper, str) else "From the paper"
    figures = f"{source}: {claim.paper}. Ours: {_ours(claim)}."
    if not math.isnan(claim.share):
        figures += f" True in {claim.share:.0%} of our runs."
    lines = [f"{claim.statement} ({claim.where})", f"Measure: {claim.measure}.", figures]
    body = "\n".join(paragraph(line, indent=2) for line in lines)
    return f"{claim.claim}  {claim.verdict} ({claim.grade})\n{body}"


def _ours(claim: Claim) -> str:
    return f"{number(claim.ours)} {interval(claim.low, claim.high)}".strip()
