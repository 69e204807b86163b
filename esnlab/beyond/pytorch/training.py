"""Training and running any PyTorch module from word ids to logits."""

import copy
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, SupportsInt

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils import parameters_to_vector, vector_to_parameters

from esnlab.base import progress
from esnlab.base.arrays import Array
from esnlab.base.corpus import Corpus
from esnlab.base.seeds import generator
from esnlab.beyond.pytorch.modules import WordPredictor
from esnlab.checks import InputError

FEWEST_STEPS = 20  # In an epoch, or a small corpus would seem to make no progress.
WORDS_AT_ONCE = 2048  # Padding included.
PADDING = 300  # About as costly as one more call of a small module.


@contextmanager
def isolated(seed: SupportsInt = 0) -> Iterator[None]:
    """One thread and random numbers of our own. The user's are put back afterwards."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(int(seed))
            yield
    finally:
        torch.set_num_threads(threads)


def padded(corpus: Corpus) -> tuple[Tensor, Tensor]:
    """A row of ids for each sentence, after an ``[end]``, and which of them are no padding."""
    real = np.arange(corpus.lengths.max() + 1) <= corpus.lengths[:, None]
    ids = np.zeros(real.shape, dtype=np.int64)
    ids[corpus.sentence, corpus.position] = corpus.ids
    return torch.from_numpy(ids), torch.from_numpy(real)


def logits(module: nn.Module, corpus: Corpus) -> Tensor:
    """One row for each entry of ``corpus.stream``, from the words before it."""
    ids, real = padded(corpus)
    if isinstance(module, WordPredictor):  # The output layer costs most, so it skips the padding.
        return module.output(module.states(ids)[real])
    return module(ids)[real]


def check_module(module: Any, words: int) -> None:
    if not isinstance(module, nn.Module) or not list(module.parameters()):
        raise InputError("build must return a torch.nn.Module that has weights to train")
    ids = torch.tensor([[0, 1, 0], [0, 1, 1]])
    rows = module.eval()(ids)
    if not isinstance(rows, Tensor) or rows.shape != (2, 3, words):
        found = tuple(rows.shape) if isinstance(rows, Tensor) else f"a {type(rows).__name__}"
        raise InputError(f"for ids of shape (2, 3), logits must be (2, 3, {words}), not {found}")
    if not torch.allclose(rows[0, :2], rows[1, :2], atol=1e-5, equal_nan=True):
        raise InputError(
            "the module's logits depend on later words or on other sentences; "
            "it needs a causal mask and batch_first=True"
        )


def by_length(corpus: Corpus, chosen: Array) -> Iterator[Array]:
    """The chosen sentences' numbers, in groups that need little padding."""
    chosen = chosen[np.argsort(-corpus.lengths[chosen], kind="stable")]
    while len(chosen):
        longest = corpus.lengths[chosen[0]]
        lengths = corpus.lengths[chosen[: WORDS_AT_ONCE // (longest + 1)]]
        size = np.count_nonzero(np.cumsum(longest - lengths) <= PADDING)
        yield chosen[:size]
        chosen = chosen[size:]


def train(model: Any, corpus: Corpus, seed: int) -> Iterator[tuple[dict[str, Array], list[float]]]:
    """After each epoch: the weights, and bits a word on the training and held-out sentences."""
    rng, held = generator(seed, "order"), int(model.held_out * len(corpus))
    order = generator(seed, "held out").permutation(len(corpus))
    training, held_out = corpus[order[held:]], corpus[order[:held]] if held else corpus
    with isolated(generator(seed, "module").integers(2**32)):
        module = model._build()
        check_module(module, len(corpus.vocabulary))
    if isinstance(module, WordPredictor):  # Starting from word frequencies saves epochs on a text.
        counts = np.bincount(corpus.stream, minlength=len(corpus.vocabulary)) + 1
        module.output.bias.data[:] = torch.from_numpy(np.log(counts / counts.sum()))
    optimizer = torch.optim.Adam(module.parameters(), model.learning_rate, fused=True)
    steps = max(math.ceil(len(training) / model.batch_size), min(len(training), FEWEST_STEPS))
    for epoch in range(model.epochs):
        batches = np.array_split(rng.permutation(len(training)), steps)
        with isolated(rng.integers(2**32)), torch.enable_grad():
            averaged, bits = one_epoch(module, optimizer, training, batches, epoch)
        observed = np.maximum(read(averaged, held_out, "observed"), np.finfo(float).tiny)
        weights = {name: array.numpy() for name, array in averaged.state_dict().items()}
        yield weights, [bits, -np.log2(observed).mean()]


def one_epoch(
    module: nn.Module, optimizer: Any, corpus: Corpus, batches: list[Array], epoch: int
) -> tuple[nn.Module, float]:
    """A copy with the mean weights of the second half, which are less noisy; and bits a word."""
    nats, half, weights = 0.0, len(batches) // 2, list(module.train().parameters())
    total = torch.zeros_like(parameters_to_vector(weights))
    for step, batch in enumerate(progress.steps(batches, f"epoch {epoch + 1}")):
        optimizer.zero_grad()
        # A step takes all lengths together. Batches of one length would teach when to end.
        for group in by_length(corpus, batch):
            sentences = corpus[group]
            targets = torch.from_numpy(sentences.stream).long()
            loss = nn.functional.cross_entropy(logits(module, sentences), targets, reduction="sum")
            (loss * len(batches) / len(corpus.stream)).backward()
            nats += loss.item()
        nn.utils.clip_grad_norm_(weights, 1.0, foreach=True)
        optimizer.step()
        if step >= half:
            total += parameters_to_vector(weights).detach()
    averaged = copy.deepcopy(module).eval()
    vector_to_parameters(total / (len(batches) - half), averaged.parameters())
    return averaged, nats / math.log(2) / len(corpus.stream)


def restore(build: Callable[[], nn.Module], weights: dict[str, Array]) -> nn.Module:
    with isolated():
        module = build()
        try:
            module.load_state_dict({name: torch.tensor(w) for name, w in weights.items()})
        except RuntimeError as error:
            raise InputError(" ".join(str(error).split())) from None
    return module.eval()


def read(module: Any, corpus: Corpus, what: str) -> Array:
    """For each entry of ``corpus.stream``: ``states``, ``forecasts`` or its ``observed`` chance."""
    if what == "states" and not hasattr(module, "states"):
        raise InputError(f"{type(module).__name__} has no method states(ids)")
    pieces, groups = [], list(by_length(corpus, np.arange(len(corpus))))
    with isolated(), torch.no_grad():
        for group in groups:
            sentences = corpus[group]
            if what == "states":
                ids, real = padded(sentences)
                rows = module.states(ids)[real].double().numpy()
            else:
                rows = logits(module, sentences).double().softmax(dim=1).numpy()
            pieces.append(rows[range(len(rows)), sentences.stream] if what == "observed" else rows)
    if not groups:
        return np.zeros(0)
    order = np.concatenate(groups)
    sentence_of_row = np.repeat(order, corpus.lengths[order] + 1)
    return np.concatenate(pieces)[np.argsort(sentence_of_row, kind="stable")]
