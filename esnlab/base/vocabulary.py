"""The words that a model or a grammar knows, and how typed text is spelled in them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence, Set

from esnlab.checks import InputError
from esnlab.files.words import CLITIC, END, Speller, lower_case, normalise, plain_words, split


class Unknown(str):
    """The entry of a vocabulary that stands for all the words it lacks.

    Its type marks it, and not its spelling: ``<unk>`` in someone's text is a word like any other.
    """


def unknown_word(vocabulary: Iterable[str]) -> Unknown | None:
    return next((word for word in vocabulary if isinstance(word, Unknown)), None)


def split_clitic(word: str, known: Set[str]) -> list[str]:
    """A word as treebanks have it, ``do n't``, if only its parts are known."""
    parts = CLITIC.sub(r" \1", word).split()
    return parts if word not in known and set(parts) <= known else word.split()


class VocabularySpeller(Speller):
    """Spells sentences the way of a vocabulary: capitals and marks that it lacks are dropped.

    Words that it lacks in any spelling are left for the caller, as are ``categories``.
    A vocabulary that has an ``Unknown`` is that of a text, and spells them as plain text does.

    >>> VocabularySpeller(["yes", "Bill", "pays", "!"]).words("Yes, bill pays!")
    ['yes', 'Bill', 'pays', '!']
    """

    def __init__(self, vocabulary: Iterable[str], categories: Iterable[str] = ()) -> None:
        words = [word for word in vocabulary if word != END]
        self.known = {*words, *categories}
        self.is_complete = not unknown_word(words)
        self._alike = defaultdict(list)
        for word in words:
            self._alike[lower_case(word).casefold()].append(word)
        self._spelled: dict[str, list[str]] = {}

    def words(self, text: str) -> list[str]:
        words = split(text, self.known)
        if self.known.issuperset(words):
            return words
        words = [word for token in words for word in self.spell(token)]
        while words[-1:] == [END]:
            words.pop()
        if END in words:
            raise InputError(f"a sentence ends in the middle of {text.strip()!r}")
        return words

    def annotated(self, text: str, words: Sequence[str]) -> list[str]:
        forms = normalise(text).split()
        if not self.is_complete:
            return [f if f in self.known else w for f, w in zip(forms, words) if w]
        return self.words(" ".join(f if f in self.known else w for f, w in zip(forms, words)))

    def spell(self, token: str) -> list[str]:
        """The words in one token. ``END`` stands for a final mark that the vocabulary lacks."""
        if token not in self._spelled:
            self._spelled[token] = self._spell(token)
        return self._spelled[token]

    def _matches(self, token: str) -> list[str]:
        """The known words that differ in their capitals at most. STRASSE may be Straße."""
        if token in self.known:
            return [token]
        alike = self._alike.get(lower_case(token).casefold(), [])
        same = [word for word in alike if lower_case(word) == lower_case(token)]
        if not alike and "I" in token:  # Turkish has two small letters for it.
            return self._matches(token.replace("I", "ı")) or self._matches(token.replace("I", "i"))
        return same or (alike if self.is_complete else [])

    def _spell(self, token: str) -> list[str]:
        before: list[str] = []
        after: list[str] = []
        while token and not self._matches(token):
            if not self.is_complete:
                return [p for word in plain_words(token) for p in split_clitic(word, self.known)]
            if _kind_of_mark(token[-1]):
                token, after = token[:-1], self._mark(token[-1]) + after
            elif _kind_of_mark(token[0]):
                token, before = token[1:], before + self._mark(token[0])
            else:
                break
        alike = self._matches(token) or token.split()
        if len(alike) > 1:
            raise InputError(f"{token!r} may be {' or '.join(map(repr, alike))}")
        return before + alike + after

    def _mark(self, mark: str) -> list[str]:
        if mark in self.known:
            return [mark]
        return [END] if _kind_of_mark(mark) == "final" else []


def _kind_of_mark(character: str) -> str:
    """Whether this is a "final" mark or an "inner" one, such as a comma, in any script."""
    kind = unicodedata.category(character)
    if character in ",;'\"¿¡「」『』" or kind in ("Pi", "Pf"):
        return "inner"
    if character in ".!?" or (kind == "Po" and not character.isascii()):
        return "inner" if re.search("COMMA|COLON", unicodedata.name(character)) else "final"
    return ""
