"""From the text of one sentence to its words."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence, Set
from contextlib import suppress
from functools import lru_cache

from esnlab.checks import InputError, check_limit

END = "[end]"

_STRAIGHT = str.maketrans("‘’‚“”„", "'''\"\"\"", "\ufeff\u200b")
_MARKERS = re.compile(r"^\s*<(s|bos|sos)>|((</s>|<eos>|\[end\])[\s.!?]*){1,2}$", re.IGNORECASE)
_CLITIC = re.compile(r"(n't|'(s|m|d|re|ll|ve|em))$")
_BRACKET = re.compile(r"-[LR][RSC]B-", re.IGNORECASE)  # As the Penn Treebank writes them.
_INNER_COMMA = re.compile(r"[,;](?:(?=[^\W\d])|(?<=[^\W\d].)(?=\d))")


class Unknown(str):
    """The entry of a vocabulary that stands for all the words it lacks.

    Its type marks it, and not its spelling: ``<unk>`` in someone's text is a word like any other.
    """


def unknown_word(vocabulary: Iterable[str]) -> Unknown | None:
    return next((word for word in vocabulary if isinstance(word, Unknown)), None)


def normalise(text: str) -> str:
    """One spelling for text that looks the same: composed accents and straight quotes."""
    return text if text.isascii() else unicodedata.normalize("NFC", text.translate(_STRAIGHT))


def as_text(sentence: str | Sequence[str]) -> str:
    with suppress(TypeError):
        parts = [sentence] if isinstance(sentence, str) else list(sentence)
        if not isinstance(sentence, Mapping) and sum(" " in part for part in parts) < 2:
            return normalise(" ".join(parts))
    advice = "give pairs and other columns as a DataFrame"
    raise InputError(f"a sentence is a string or a list of words, not {sentence!r:.80}; {advice}")


def split(text: str, keep: Collection[str] = ()) -> list[str]:
    """The words as they stand, without markers of the start and end that are not in ``keep``."""
    if "<" in text or "[" in text:
        text = _MARKERS.sub(lambda marker: marker[0] if marker[0].strip() in keep else "", text)
    words = text.split()
    check_limit("words in a sentence", len(words))
    if END in words or ("</s>" in words and "</s>" not in keep):
        raise InputError(f"an end marker stands in the middle of {' '.join(words)!r}")
    return words


def split_lines(text: str) -> list[str]:
    """Split at every Unicode line break."""
    return normalise(text).splitlines() or [""]


def lower_case(token: str) -> str:
    # Python keeps the dot of the Turkish İ as a mark of its own.
    return normalise(token.lower().replace("i\u0307", "i"))


@lru_cache(maxsize=200_000)
def plain_word(token: str) -> str:
    """In lower case, and without punctuation at either end."""
    if _BRACKET.fullmatch(token):
        return ""
    token = lower_case(token)
    marks = "`" + "".join(c for c in token if unicodedata.category(c).startswith("P"))
    token = token.rstrip(marks)
    return token if _CLITIC.fullmatch(token) else token.lstrip(marks)


def plain_words(text: str) -> list[str]:
    """The rule for text that comes with no vocabulary.

    >>> plain_words("“Well,” she said - it 's half-past two,or 1,000!")
    ['well', 'she', 'said', 'it', "'s", 'half-past', 'two', 'or', '1,000']
    """
    return [word for word in map(plain_word, split(_INNER_COMMA.sub(" ", text))) if word]


def split_clitic(word: str, known: Set[str]) -> list[str]:
    """A word as treebanks have it, ``do n't``, if only its parts are known."""
    parts = _CLITIC.sub(r" \1", word).split()
    return parts if word not in known and set(parts) <= known else word.split()


class Speller:
    """Turns the text of a sentence into words, by a rule that needs no vocabulary."""

    is_complete = False  # Whether all that is not known is no word.

    def __init__(self, rule: Callable[[str], list[str]]) -> None:
        self.rule, self.known = rule, set[str]()

    def words(self, text: str) -> list[str]:
        return self.rule(text)

    def annotated(self, text: str, words: Sequence[str]) -> list[str]:
        """For a text whose file gives the word for each token, or "" for punctuation."""
        return split(" ".join(words))

    def knows(self, token: str) -> bool:
        return False


AS_WRITTEN = Speller(split)
PLAIN = Speller(plain_words)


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

    def knows(self, token: str) -> bool:
        return any(map(self._matches, (token, plain_word(token))))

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
