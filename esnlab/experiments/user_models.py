"""Question any model, with checks on those that are not this library's."""

import inspect
import re
from collections.abc import Collection, Mapping
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd

from esnlab.base.arrays import Array
from esnlab.base.corpus import Corpus, make_vocabulary
from esnlab.base.model import Model, check_probabilities
from esnlab.base.predictor import PIECE, PrefixPredictor, forecast_places
from esnlab.base.vocabulary import unknown_word
from esnlab.checks import InputError, as_list, some


def needs_training(model: Any) -> bool:
    return hasattr(model, "fit") and not (isinstance(model, Model) and model.vocabulary)


def arrives_trained(model: Any) -> bool:
    """Whether the model may be one of many that training could have given, and is not retrained."""
    # A grammar, and a learner that is defined by one, owes nothing to the luck of training.
    follows_rules = isinstance(model, PrefixPredictor) and not isinstance(model, Model)
    return not needs_training(model) and not follows_rules


def fit(model: Any, corpus: Corpus, seed: int) -> Any:
    """Call a ``fit`` in the way that it asks for, and give the trained model."""
    names = list(inspect.signature(model.fit).parameters)
    if names[1:2] in (["y"], ["Y"], ["targets"], ["labels"]):
        raise InputError(
            f"{type(model).__name__}.fit takes ({', '.join(names)}), but it will be called as "
            "fit(sentences, seed): the targets are the sentences' own next words"
        )
    returned = model.fit(corpus, seed=seed) if "seed" in names[2:] else model.fit(corpus, seed)
    return returned if hasattr(returned, "predict") else model


def settings_of(model: Any) -> dict[str, Any]:
    """The arguments that a model's class takes, with their defaults. ``**more`` keeps its stars."""
    arguments = inspect.signature(type(model)).parameters.values()
    return {re.split("[:=]", str(argument))[0]: argument.default for argument in arguments}


def with_settings(model: Any, changes: Mapping[str, Any]) -> Any:
    """A new model of the same class, with the same settings but for the changes."""
    settings = {name: getattr(model, name) for name in settings_of(model) if hasattr(model, name)}
    lost = [name for name in settings_of(model) if name not in settings]
    if not lost:  # If the same arguments give another model, something else went into this one.
        again, plain = type(model)(**settings), str | Number | tuple | None
        state = {n: v for n, v in getattr(model, "__dict__", {}).items() if isinstance(v, plain)}
        lost = [n for n, v in (state | settings).items() if repr(getattr(again, n, ...)) != repr(v)]
    if lost:
        raise InputError(
            f"can't vary a {type(model).__name__}, since a new one would lose its {lost[0]}: "
            "make each setting an argument of __init__, and store it unchanged under that name"
        )
    _check_nothing_is_derived(type(model), settings, changes)
    varied = type(model)(**settings | dict(changes))
    for name, value in changes.items():
        if isinstance(value, str | Number) and getattr(varied, name) != value:
            raise InputError(
                f"{type(model).__name__} turns {name}={value!r} into {getattr(varied, name)!r}, so "
                "a score would be reported for a setting that never ran. Store each setting "
                "unchanged, or choose values that the class keeps"
            )
    return varied


def _check_nothing_is_derived(
    kind: type, settings: Mapping[str, Any], changes: Mapping[str, Any]
) -> None:
    """Refuse a setting that the class may have filled in from one of those that change.

    Take ``hidden``, which becomes twice ``units`` if it is not given. In a model with 10 units and
    20 hidden ones, nothing shows whether the user asked for 20 or left the choice to the class.
    """
    for name, argument in inspect.signature(kind).parameters.items():
        if name in changes or argument.default is argument.empty:
            continue
        if settings[name] is argument.default:
            continue
        others = {other: value for other, value in settings.items() if other != name}
        try:
            before = getattr(kind(**others), name)
            after = getattr(kind(**others | dict(changes)), name)
        except (TypeError, ValueError):
            continue  # The class does not work without this setting, so the user gave it.
        if repr(before) == repr(settings[name]) != repr(after):
            raise InputError(
                f"{kind.__name__} fills in {name} from {' or '.join(changes)}, so it is unclear "
                f"whether {name} should stay as it is or follow them. To let it "
                f"follow, work it out in fit. To keep it, add {name} to the settings that you vary"
            )


def is_ours(model: Any, vocabulary: tuple[str, ...]) -> bool:
    """Whether the model answers by prefix, in these word ids, or will once it is trained."""
    by_prefix = getattr(type(model), "predict", None) is PrefixPredictor.predict
    return by_prefix and model.vocabulary in (vocabulary, ())


def is_scorer(model: Any) -> bool:
    """Whether the model gives each word's surprisal, and no probabilities."""
    return hasattr(model, "surprisal") and not hasattr(model, "predict")


def vocabulary_of(model: Any, usual: tuple[str, ...]) -> tuple[str, ...]:
    """The words that a model says it knows, or else the ``usual`` ones."""
    own = getattr(model, "vocabulary", None)
    own = make_vocabulary(own) if isinstance(own, Collection) and len(own) else usual
    return usual if own == usual and not unknown_word(own) else own


def stream_surprisals(model: Any, sentences: Corpus, vocabulary: tuple[str, ...]) -> Array:
    """The bits of each word and ``[end]``, with NaN for a word outside the model's vocabulary.

    A model that can't read such a word gives NaN for the rest of its sentence too.
    """
    if is_scorer(model):  # It says nothing of [end].
        return np.insert(_scorer_bits(model, sentences), np.cumsum(sentences.lengths), np.nan)
    if unknown_word(vocabulary):
        corpus = Corpus.of(sentences, vocabulary)
        return np.where(corpus.known, _bits(model, corpus), np.nan)
    marked = sentences.with_vocabulary(vocabulary)
    lost = pd.Series(~marked.known).groupby(forecast_places(marked)[0]).cummax().to_numpy()
    read = ~lost[marked.stream != 0]
    lengths = np.bincount(marked.sentence[read], minlength=len(marked))
    corpus = Corpus.of(Corpus.from_ids(marked.ids[read], lengths, marked.vocabulary), vocabulary)
    whole = np.repeat(lengths == marked.lengths, lengths + 1)
    bits = np.full(len(lost), np.nan)
    bits[~lost] = _bits(model, corpus)[whole | (corpus.stream != 0)]
    return bits


def _scorer_bits(scorer: Any, sentences: Corpus) -> Array:
    asked, who = [list(words) for words in sentences], f"{type(scorer).__name__}.surprisal"
    given = [_numbers(bits, who) for bits in as_list(scorer.surprisal(asked))]
    if [bits.shape for bits in given] != [(len(words),) for words in asked]:
        raise InputError(f"{who} must give a list for each sentence, with a number for each word")
    if ((bits := np.concatenate(given)) < -1e-4).any():
        raise InputError(f"{who} gave a negative number; surprisal is -log2 of a probability")
    return bits


def _numbers(given: Any, who: str) -> Array:
    try:
        return np.asarray(given, dtype=float)
    except (TypeError, ValueError):
        raise InputError(f"{who} must give rows of plain numbers, not {given!r:.60}") from None


def _bits(model: Any, corpus: Corpus) -> Array:
    if is_ours(model, corpus.vocabulary):
        return model.surprisal(corpus).to_numpy()
    p = [
        answers(model, piece, exact=True, more_words=True)[forecast_places(piece)[2], piece.stream]
        for piece in corpus.pieces(PIECE // len(corpus.vocabulary))
    ]
    with np.errstate(divide="ignore"):
        return 0.0 - np.log2(np.concatenate(p))


def answers(model: Any, corpus: Corpus, exact: bool, more_words: bool = False) -> Array:
    """A user's model's row after each distinct prefix; NaN if it has none for first words.

    ``exact`` asks for probabilities. The model may know ``more_words`` than these.
    """
    who, node = type(model).__name__, corpus.tree.node
    try:
        given = model.predict(corpus)
    except InputError as error:
        raise InputError(f"{who}.predict: {error}") from None
    rows = _checked(given, len(node), corpus.vocabulary, f"{who}.predict", more_words)
    p = np.full((len(corpus.tree), len(corpus.vocabulary)), np.nan)
    p[node] = rows
    if not np.allclose(p[node], rows, rtol=0, atol=1e-3):
        raise InputError(
            f"{who}.predict gave two answers after the same words; does it look ahead?"
        )
    if hasattr(model, "next_words"):
        first = model.next_words("")
        first = first.to_frame().T if isinstance(first, pd.Series) else [first]
        p[:1] = _checked(first, 1, corpus.vocabulary, f"{who}.next_words", more_words)
    if exact and (most := np.nansum(p, axis=1).max()) > 1 + 1e-3:
        raise InputError(f"{who} gave numbers that sum to {most:.4g}; they are no probabilities")
    return p


def _checked(
    given: Any, count: int, vocabulary: tuple[str, ...], who: str, more_words: bool
) -> Array:
    if isinstance(given, pd.DataFrame):
        unknown = given.columns.difference([*vocabulary, "<unk>"], sort=False)
        if len(unknown) and not more_words:
            raise InputError(f"{who} has columns that are no words: {some(unknown)}")
        given = given.reindex(columns=list(vocabulary), fill_value=0)
    rows = _numbers(given, who)
    check_probabilities(rows, (count, len(vocabulary)), who)
    return rows
