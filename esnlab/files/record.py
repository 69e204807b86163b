"""What every kind of file is turned into."""

from collections.abc import Mapping
from typing import NamedTuple


class Record(NamedTuple):
    """A sentence as it was written, with its type and the ``columns`` of its row.

    A treebank or a transcript also says which of the ``words`` each token of the text stands
    for; punctuation stands for "". A table with a word in each row has those rows as ``parts``.
    """

    line: int
    text: str
    label: str = ""
    columns: Mapping[str, str] = {}
    words: tuple[str, ...] = ()
    parts: tuple["Record", ...] = ()
