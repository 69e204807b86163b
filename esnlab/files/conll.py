"""Treebanks in the CoNLL-U format."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from conllu.exceptions import ParseException
from conllu.parser import parse_line

from esnlab.checks import InputError
from esnlab.files.words import plain_word

# Tags and features are named so that the parser leaves them as text, which is quicker.
_FIELDS = ("id", "form", "lemma", "upos", "tag", "features", "head", "deprel")
_TOKEN_LINE = re.compile(
    r"^\d+(\t[^\t\n]*){5}\t(\d+|_)(\t[^\t\n]*){3}"
    r"|^ *\d+(\s+\S+){2}\s+([A-Z]+|_)(\s+\S+){2}\s+(\d+|_)\s+[a-z_]\S*(\s+\S+){0,2}\s*$"
    r"|^\d+\t[^\t\n]+\t[^\t\n]+\t(NOUN|VERB|PRON|PUNCT)\b",
    re.MULTILINE,
)


def looks_like_conllu(lines: Iterable[str]) -> bool:
    return any(map(_TOKEN_LINE.search, lines))


def conllu_sentences(lines: Iterable[str], name: str) -> Iterator[tuple[int, list[dict[str, Any]]]]:
    """The first line's number and the tokens of each sentence.

    A multi-word token gives way to its parts (do n't), and empty nodes are left out. A token's
    ``word`` is its form as plain text, which is empty for punctuation.
    """
    start, tokens = 0, list[dict[str, Any]]()
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line or line.startswith("#"):
            continue
        try:
            token = parse_line(line if "\t" in line else "\t".join(line.split()), _FIELDS)
        except ParseException as error:
            raise InputError(f"{name}, line {number}: this is not CoNLL-U. {error}") from None
        if len(token) < len(_FIELDS):
            raise InputError(f"{name}, line {number}: CoNLL-U has 10 columns, not {len(token)}")
        if isinstance(token["id"], tuple):
            continue
        if token["id"] == 1:
            if tokens:
                yield start, tokens
            start, tokens = number, []
        if token["id"] != len(tokens) + 1:
            raise InputError(f"{name}, line {number}: expected word {len(tokens) + 1} or word 1")
        token["form"] = "_".join(token["form"].split())
        token["word"] = "" if token["upos"] == "PUNCT" else plain_word(token["form"])
        tokens.append(token)
    if tokens:
        yield start, tokens
