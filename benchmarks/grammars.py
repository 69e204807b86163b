"""Expanding features and splitting, on Elman's grammar and on ones ten times its size.

python -m benchmarks.grammars
"""

import re
import time
from collections.abc import Callable
from functools import partial

from esnlab.grammar.folders import SHIPPED
from esnlab.grammar.languages import split
from esnlab.grammar.pcfg import Grammar

ELMAN = (SHIPPED / "elman1991/true.fcfg").read_text(encoding="utf-8")
WITHHOLD = ["N[ROLE=subj]: boy boys", "N[ROLE=obj]: girl girls"]


def more_words(times: int) -> str:
    """Each word but ``who`` comes that many times, numbered."""

    def copies(match: re.Match[str]) -> str:
        return " | ".join(f"'{match[1]}{n or ''}'" for n in range(times))

    return re.sub(r"'(?!who')(\w+)'", copies, ELMAN)


def more_values(times: int) -> str:
    """That many times the values of ``NUM``, each with its own nouns and verbs."""
    lexicon = "".join(re.findall(r"(?m)^[NV]\w?\[NUM=(?:sg|pl)\] -> '.*\n", ELMAN))
    copies = (re.sub(r"(NUM=\w+|'\w+)", rf"\g<1>{n}", lexicon) for n in range(1, times))
    return ELMAN + "".join(copies)


def seconds(work: Callable[[], object]) -> float:
    """The least CPU time of three runs."""
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def main() -> None:
    print("| Grammar | Words | Expanded rules | Read and expand | Withhold | Depth 2 |")
    print("|---|---|---|---|---|---|")
    texts = {"elman1991": ELMAN, "10 × words": more_words(10), "10 × values": more_values(10)}
    for name, text in texts.items():
        grammar = Grammar(text)
        works: list[Callable[[], object]] = [
            partial(Grammar, text),
            partial(split, grammar, WITHHOLD),
            partial(split, grammar, depth={"RC": 2}),
        ]
        times = " | ".join(f"{seconds(work):.3f} s" for work in works)
        print(f"| {name} | {len(grammar.vocabulary)} | {len(grammar.rules):,} | {times} |")


if __name__ == "__main__":
    main()
