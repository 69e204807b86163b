"""A pretrained language model as a rival."""

import importlib.util
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from esnlab.base.arrays import Array
from esnlab.base.progress import steps
from esnlab.checks import InputError

WORDS_AT_ONCE = 256  # Each sub-word gets a row as wide as the model's vocabulary.


@dataclass(frozen=True)
class Pretrained:
    """A left-to-right model from Hugging Face, or from a folder; ``"hf:NAME"`` stands for this.

    It needs the extra ``esnlab[pretrained]``. A word's surprisal is the sum over its sub-words,
    and each sentence is read on its own, after the model's mark for a beginning. That sum charges
    a word for the space before it. ``word_ends`` charges it for the space after it instead, as
    minicons' ``bow_correction`` does.
    """

    name: str
    _: KW_ONLY
    word_ends: bool = False

    def __post_init__(self) -> None:
        _load(self.name)

    def surprisal(self, sentences: Sequence[Sequence[str]]) -> list[Array]:
        """For each sentence, given as a list of words, each word's surprisal in bits."""
        found = _surprisals(self, frozenset(tuple(words) for words in sentences if words))
        return [found.get(tuple(words), np.zeros(0)) for words in sentences]


@lru_cache(maxsize=2)  # Each repetition of a comparison asks the same.
def _surprisals(model: Pretrained, sentences: frozenset[tuple[str, ...]]) -> dict[Any, Array]:
    scorer, found = _load(model.name), {}
    tokenizer, most = scorer.tokenizer, getattr(scorer.model.config, "max_position_embeddings", 0)
    start = tokenizer.bos_token or tokenizer.eos_token
    batches: list[list[tuple[str, ...]]] = []
    for words in sorted(sentences, key=lambda words: (len(words), words)):
        if not batches or (len(batches[-1]) + 1) * len(words) > WORDS_AT_ONCE:
            batches.append([])
        batches[-1].append(words)
    for batch in steps(batches, model.name):
        texts = [start + " ".join(words) for words in batch]
        options = {"padding": True, "add_special_tokens": False, "return_offsets_mapping": True}
        encoded = tokenizer(texts, return_tensors="pt", **options)
        if 0 < most < encoded["input_ids"].shape[1]:
            beginning = " ".join(batch[-1][:6])
            raise InputError(f"{model.name} reads {most:,} sub-words at most: split {beginning!r}…")
        ends = encoded.pop("offset_mapping")[:, 1:, 1].tolist()
        encoded.pop("token_type_ids", None)
        rows = scorer.compute_stats(
            (encoded, [0] * len(batch)), base_two=True, bow_correction=model.word_ends
        )
        for words, text, own_ends, logs in zip(batch, texts, ends, rows):
            # The spaces up to a sub-word's end say which word it belongs to.
            word = [text.count(" ", len(start), end) for end in own_ends[: len(logs)]]
            found[words] = -np.bincount(word, logs, len(words))
    return found


@lru_cache(maxsize=2)
def _load(name: str) -> Any:
    if importlib.util.find_spec("minicons") is None:
        raise InputError(f"hf:{name} needs the extra esnlab[pretrained]: pip install minicons")
    from minicons.scorer import IncrementalLMScorer

    try:
        scorer = IncrementalLMScorer(name)
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"can't load hf:{name}. Give a left-to-right model's name on huggingface.co, such as "
            f"distilbert/distilgpt2, or its folder; the first use needs the network. ({cause})"
        ) from None
    if (
        not (scorer.tokenizer.bos_token or scorer.tokenizer.eos_token)
        or scorer.tokenizer.mask_token
    ):
        raise InputError(f"hf:{name} does not read from left to right; try distilbert/distilgpt2")
    return scorer
