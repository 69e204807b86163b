"""Which names in a grammar are so alike that one is probably a misspelling of the other."""

import re
from collections import defaultdict
from collections.abc import Iterable


class Names:
    """Names that another name may be a misspelling of. A lookup is quick among thousands."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_letters: dict[str, list[str]] = defaultdict(list)
        for name in names:
            for letters in _letters(name):
                self._by_letters[letters].append(name)

    def like(self, name: str) -> list[str]:
        """The other names that are like this one.

        >>> Names(["Noun", "Verb", "NUM", "NUM2"]).like("Nuon")
        ['Noun']
        """
        found = (other for key in _letters(name) for other in self._by_letters.get(key, []))
        return [other for other in dict.fromkeys(found) if other != name and are_alike(name, other)]


def are_alike(one: str, other: str) -> bool:
    """Whether two names differ only in capitals, in the order of two letters, or by an extra one.

    >>> [are_alike("NUM", name) for name in ("Num", "NMU", "NUMM", "NUM2", "CASE")]
    [True, True, True, False, False]
    """
    shorter, longer = sorted([one.lower(), other.lower()], key=len)
    if shorter == longer:
        return True
    # People number their names on purpose, and short names are always nearly alike.
    if re.sub(r"\d", "", shorter) == re.sub(r"\d", "", longer) or len(longer) < 3:
        return False
    if sorted(shorter) == sorted(longer):
        return sum(a != b for a, b in zip(shorter, longer)) == 2
    return shorter in _with_one_letter_less(longer)


def _letters(name: str) -> list[str]:
    """The name's letters in order, also with each one left out. Names that are alike share one."""
    letters = "".join(sorted(name.lower()))[:50]
    return list(dict.fromkeys([letters, *_with_one_letter_less(letters)]))


def _with_one_letter_less(name: str) -> list[str]:
    return [name[:place] + name[place + 1 :] for place in range(len(name))]
