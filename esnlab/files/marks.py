"""What stands around the sentences of a list: comments, numbering and labels.

A complete vocabulary tells these from words. Without one they could be words, so they go only
if the whole file shows what they are, and a warning says so.
"""

import re
from collections.abc import Set
from itertools import pairwise, takewhile
from string import ascii_lowercase

from esnlab.checks import InputError, some_lines, warn
from esnlab.files.record import Record

_NUMBERING = re.compile(
    r"""\s*(?: [(\[]? (?P<number>\d{1,9}(?:\.\d{1,9})*) (?P<part>[a-z])?
               (?: \.?[)\]] | [.、](?!\d) | \s[-–—.]\s ) \s* (?: \(?(?P<sub>[a-z])[.)]\s+ )?
             | \(? (?P<letter>[a-zA-Z]|[ivx]+|[IVX]+) \.?[.)] \s+ ) (?=[^\s:])""",
    re.VERBOSE,
)
_BARE_NUMBER = re.compile(r"\s*(\d{1,9})(\.\d+)*[a-z]?\s+(?=\S)(?![-–—.]\s)")
_BULLET = re.compile(r"\s*[-–—*•]\s+(?=\S)")
_ONES = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
_ROMAN = ["x" * (n // 10) + _ONES[n % 10] for n in range(1, 40)]


def by_vocabulary(records: list[Record], name: str, known: Set[str], test: bool) -> list[Record]:
    """Without whatever of these is no known word."""
    kept, suspects = [], []
    for record in records:
        if "#" not in record.text:
            kept.append(record)
            continue
        tokens = record.text.split()
        if words := list(takewhile(lambda token: token[0] != "#" or token in known, tokens)):
            kept.append(record._replace(text=" ".join(words)))
        elif tokens[-1].rstrip(".") in known and re.match(r"\s*#(\w| \d+[.:)] )", record.text):
            suspects.append(record.line)
    if suspects:
        count = f"{len(suspects)} comments look" if suspects[1:] else "1 comment looks"
        warn(name, f"{count} like sentences, from line {suspects[0]}; remove the # to use them")
    # A bare number may begin a label, such as "2 clauses:".
    patterns = [_BULLET] if all(":" in r.text for r in kept) else [_BULLET, _BARE_NUMBER]
    for pattern in patterns:
        if all(pattern.match(r.text) and r.text.split()[0] not in known for r in kept):
            kept = [_after(record, pattern.match(record.text)) for record in kept]
    if _has_bare_numbers(kept):
        warn(name, "the numbers that start the lines may be words or numbering; read as words")
    return [_unmarked(record, name, known, test) for record in kept]


def _unmarked(record: Record, name: str, known: Set[str], test: bool) -> Record:
    count = _NUMBERING.match(record.text)
    if count and known.isdisjoint([count[0].split()[0], record.text.split()[0]]):
        record = _after(record, count)
    if record.label or all(token in known for token in record.text.split() if ":" in token):
        return record
    record, where = _labelled(record), f"{name}, line {record.line}"
    if not record.text.strip():
        raise InputError(f"{where}: no sentence follows the label {record.label!r}")
    if not test and not known.isdisjoint(record.label.split()):
        advice = "put a space before it, or remove it"
        raise InputError(f"{where}: a colon follows {record.label!r}; {advice}")
    return record


def by_whole_file(records: list[Record], name: str, test: bool) -> list[Record]:
    """Without those of these that prose can't be mistaken for."""
    comments = [record.line for record in records if re.match(r"#\W|#$", record.text)]
    if comments:
        warn(name, f"skipped as comments: {some_lines(comments)}")
        records = [record for record in records if not re.match(r"#\W|#$", record.text)]
    if tagged := next((record for record in records if record.text.startswith("#")), None):
        warn(f"{name}, line {tagged.line}", "read as a sentence; a comment has a space after its #")
    if all(_BULLET.match(record.text) for record in records):
        records = [_after(record, _BULLET.match(record.text)) for record in records]

    counts = [found for record in records if (found := _NUMBERING.match(record.text))]
    if len(counts) == len(records) and _count_up(counts):
        warn(name, f"dropped the numbering, from {counts[0][0].strip()} to {counts[-1][0].strip()}")
        records = list(map(_after, records, counts))
    elif 2 * sum(bool(c["number"]) for c in counts) > len(records) or _has_bare_numbers(records):
        advice = "numbering is dropped only if every line counts up with a mark, as in 1. or (1)"
        warn(name, f"the numbers that start the lines are read as words; {advice}")

    plain = [record for record in records if not record.label]
    if test and plain and all(re.match(r"[^:]*[^:\s]:(?!\d|//|\s*$)", r.text) for r in plain):
        warn(name, "what stands before the colon of each line is taken for its type")
        return [record if record.label else _labelled(record) for record in records]
    labels = [found[1] for r in plain if (found := re.match(r"\s*(\S+:)\s", r.text))]
    if labels and 2 * len(labels) >= len(plain):
        advice = "use a table with the column 'sentence', or a .cha file"
        warn(
            name, f"{labels[0]!r} and the like are read as words; for labels or speakers, {advice}"
        )
    return records


def _after(record: Record, mark: re.Match[str] | None) -> Record:
    return record._replace(text=record.text[mark.end() :]) if mark else record


def _labelled(record: Record) -> Record:
    label, _, text = record.text.partition(":")
    return record._replace(text=text, label=" ".join(label.split()))


def _has_bare_numbers(records: list[Record]) -> bool:
    """Whether the lines begin with 1, 2, 3 and so on, without a mark."""
    starts = (_BARE_NUMBER.match(record.text) for record in records)
    counted = all(found and int(found[1]) == n for n, found in enumerate(starts, 1))
    return len(records) > 1 and counted and not all(":" in record.text for record in records)


def _count_up(counts: list[re.Match[str]]) -> bool:
    """As in 1. 2. 5., or (1) a. b. (2) a.; letters and Roman numerals alone must skip none."""
    if not any(count["number"] for count in counts):
        letters = [count["letter"].lower() for count in counts]
        runs = list(ascii_lowercase[: len(letters)]), _ROMAN[: len(letters)]
        return len(letters) > 1 and letters in runs
    keys, number = [], list[int]()
    for count in counts:
        number = [int(part) for part in count["number"].split(".")] if count["number"] else number
        keys.append((number, count["part"] or count["sub"] or count["letter"] or ""))
    rising = all(a < b for a, b in pairwise(keys)) and not any(key[1].isupper() for key in keys)
    return rising and (len(keys) > 1 or number == [1])
