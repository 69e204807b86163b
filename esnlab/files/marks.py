"""What stands around the sentences of a list: comments, numbering and labels.

A grammar's vocabulary tells these from words. Without one they could be words, so they go only
if the whole file shows what they are, and a warning says so. What stays in doubt is refused.
"""

import re
from collections.abc import Set
from itertools import takewhile

from esnlab.checks import InputError, some_lines, warn
from esnlab.files.rows import Record
from esnlab.files.words import normalise

AS_THEY_STAND = "to read each line as it stands, add --column V1"
# As in 1. or (2a) or (3) b. or iv) or a bullet.
_NUMBERING = re.compile(
    r"""\s*(?: [(\[]? \d{1,9}(\.\d{1,9})* [a-z]? (\.?[)\]] | [.、](?!\d) | \s[-–—]\s) \s*
               (\(?[a-z][.)]\s+)? | \(? ([a-z]|[ivx]+) \.?[.)] \s+ | [-–—*•]\s+ ) (?=[^\s:])""",
    re.VERBOSE,
)
_BARE_NUMBER = re.compile(r"\s*(\d{1,9})(\.\d+)*[a-z]?\s+(?=\S)")


def by_vocabulary(records: list[Record], name: str, known: Set[str], test: bool) -> list[Record]:
    """Without whatever of these is no known word."""
    kept = []
    for record in records:
        tokens = normalise(record.text).split()
        if words := list(takewhile(lambda token: token[0] != "#" or token in known, tokens)):
            kept.append(record._replace(text=" ".join(words)))
    # A bare number may begin a label, such as "2 clauses:".
    is_counted = all(_BARE_NUMBER.match(r.text) and ":" not in r.text for r in kept)
    for n, record in enumerate(kept):
        mark = _NUMBERING.match(record.text) or (is_counted and _BARE_NUMBER.match(record.text))
        if mark and mark[0].strip() not in ("*", *known) and record.text.split()[0] not in known:
            record = record._replace(text=record.text[mark.end() :])
        if not record.label and any(":" in t and t not in known for t in record.text.split()):
            record, where = _labelled(record), f"{name}, line {record.line}"
            if not record.text.strip():
                raise InputError(f"{where}: no sentence follows the label {record.label!r}")
            if not test and not known.isdisjoint(record.label.split()):
                advice = "put a space before it, or remove it"
                raise InputError(f"{where}: a colon follows {record.label!r}; {advice}")
        kept[n] = record
    return kept


def by_whole_file(records: list[Record], name: str) -> list[Record]:
    """Without those of these that prose can't be mistaken for."""
    if comments := [record.line for record in records if re.match(r"#\W|#$", record.text)]:
        warn(name, f"skipped as comments: {some_lines(comments)}")
        records = [record for record in records if not re.match(r"#\W|#$", record.text)]
    marks = [found[0] for record in records if (found := _NUMBERING.match(record.text))]
    bare = (_BARE_NUMBER.match(record.text) for record in records)
    counts_up = records[1:] and all(m and int(m[1]) == n for n, m in enumerate(bare, 1))
    if marks and len(marks) == len(records):
        warn(name, f"dropped the numbering, from {marks[0].strip()} to {marks[-1].strip()}")
        records = [r._replace(text=r.text.removeprefix(mark)) for r, mark in zip(records, marks)]
    elif counts_up or 2 * sum(bool(re.search(r"\w", mark)) for mark in marks) > len(records):
        advice = f"number every line, as in 1. or (1); {AS_THEY_STAND}"
        raise InputError(f"{name}: the numbers that start the lines may be words; {advice}")
    starts = (re.match(r"\s*([^:]*[^:\s]):(?!\d|//|\s*$)", record.text) for record in records)
    labels = [found[1] for found in starts if found]
    single = [label for label in labels if " " not in label]
    if single and len(single) == len(records):
        warn(name, "what stands before the colon of each line is taken for its type")
        return list(map(_labelled, records))
    if 2 * len(single) > len(records) or len(records) == len(labels) >= 2 * len({*labels}) > 0:
        advice = f"use a table with the columns type and sentence; {AS_THEY_STAND}"
        raise InputError(f"{name}: {labels[0]!r} may be a label or words; {advice}")
    return records


def _labelled(record: Record) -> Record:
    label, _, text = record.text.partition(":")
    return record._replace(text=text, label=" ".join(label.split()))
