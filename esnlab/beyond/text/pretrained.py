"""A pretrained language model as a rival."""

import importlib.util
import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from esnlab.base.arrays import Array
from esnlab.base.progress import steps
from esnlab.checks import InputError

AT_ONCE = 256  # Sub-words. Each gets a row as wide as the model's vocabulary.


@dataclass(frozen=True)
class Pretrained:
    """A left-to-right model from Hugging Face, or from a folder; ``"hf:NAME"`` stands for this.

    It needs the extra ``esnlab[pretrained]``. Each sentence is read on its own, after the mark
    ``start``. A word's probability includes that it ends there, as with minicons'
    ``bow_correction``. Without ``word_ends``, its surprisal is the plain sum over its sub-words.
    """

    name: str
    _: KW_ONLY
    word_ends: bool = True

    def __post_init__(self) -> None:
        _load(self.name)

    @property
    def start(self) -> str:
        return _load(self.name).tokenizer.convert_ids_to_tokens(_load(self.name).start)

    def surprisal(self, sentences: Sequence[Sequence[str]]) -> list[Array]:
        """For each sentence, given as a list of words, each word's surprisal in bits."""
        found = _surprisals(self, frozenset(tuple(words) for words in sentences if words))
        return [found.get(tuple(words), np.zeros(0)) for words in sentences]


class _Loaded(NamedTuple):
    network: Any
    tokenizer: Any
    start: int
    openers: list[int]  # The sub-words that begin with a space.


@lru_cache(maxsize=2)  # Each repetition of a comparison asks the same.
def _surprisals(model: Pretrained, sentences: frozenset[tuple[str, ...]]) -> dict[Any, Array]:
    import torch

    network, tokenizer, start, openers = _load(model.name)
    options = {"add_special_tokens": False, "return_offsets_mapping": True, "verbose": False}
    encoded = {words: tokenizer(" ".join(words), **options) for words in sentences}
    batches: list[list[tuple[str, ...]]] = []
    for size, words in sorted((len(encoded[words].input_ids) + 1, words) for words in sentences):
        if size > (most := getattr(network.config, "max_position_embeddings", size)):
            beginning = " ".join(words[:6])
            raise InputError(f"{model.name} reads {most:,} sub-words at most: split {beginning!r}…")
        if not batches or (len(batches[-1]) + 1) * size > AT_ONCE:
            batches.append([])
        batches[-1].append(words)
    found = {}
    for batch in steps(batches, model.name):
        ids = [torch.tensor([start, *encoded[words].input_ids]) for words in batch]
        logits = network(torch.nn.utils.rnn.pad_sequence(ids, batch_first=True)).logits
        for words, own, logs in zip(batch, ids, logits.log_softmax(dim=-1)):
            # A sub-word belongs to the word in which it ends.
            edges = list(accumulate(len(word) + 1 for word in words))
            word = np.searchsorted(
                edges, [end for _, end in encoded[words].offset_mapping], "right"
            )
            nats = -np.bincount(word, logs[range(len(own) - 1), own[1:]].numpy(), len(words))
            if model.word_ends and openers:  # The cost of a space moves to the word before it.
                last = np.cumsum(np.bincount(word, minlength=len(words)))
                nats -= np.diff(logs[last][:, openers].logsumexp(dim=1).numpy(), prepend=0)
            found[words] = nats / math.log(2)
    return found


@lru_cache(maxsize=2)
def _load(name: str) -> _Loaded:
    if not all(map(importlib.util.find_spec, ["transformers", "torch"])):
        raise InputError(f"hf:{name} needs the extra esnlab[pretrained]: transformers and torch")
    import torch
    from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

    try:
        has_encoder = AutoConfig.from_pretrained(name, trust_remote_code=False).is_encoder_decoder
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        network, loading = AutoModelForCausalLM.from_pretrained(
            name, dtype=torch.float32, trust_remote_code=False, output_loading_info=True
        )
    except (OSError, ValueError, ImportError, TypeError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"can't load hf:{name}. Give a left-to-right model's name on huggingface.co, such as "
            f"distilbert/distilgpt2, or its folder; the first use needs the network. ({cause})"
        ) from None
    one, other = network.requires_grad_(False)(torch.tensor([[1, 2, 3], [1, 2, 4]])).logits
    vocabulary, special = tokenizer.get_vocab(), tokenizer.all_special_ids
    # A chat model's bos_token opens a turn, and not a text.
    added = tokenizer("").input_ids[:1]
    marks = [
        *added,
        vocabulary.get("<|endoftext|>"),
        tokenizer.bos_token_id,
        tokenizer.eos_token_id,
    ]
    faults = {
        "does not read from left to right": has_encoder
        or not one[:2].allclose(other[:2], atol=1e-4),
        "lacks some of its weights, such as its output layer": loading["missing_keys"],
        "lacks its tokenizer's files": len(vocabulary) <= len(special) + 2,
        "has a tokenizer that does not say where its sub-words stand": not tokenizer.is_fast,
        "has no mark for the start of a text": set(marks) == {None},
    }
    if fault := next((fault for fault, found in faults.items() if found), None):
        raise InputError(f"hf:{name} {fault}; try distilbert/distilgpt2")
    openers = [n for piece, n in vocabulary.items() if piece[:1] in ("Ġ", "▁")]
    return _Loaded(network, tokenizer, next(n for n in marks if n is not None), openers)
