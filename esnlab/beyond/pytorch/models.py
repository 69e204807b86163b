"""Networks that PyTorch trains. These are their settings; PyTorch is imported only when used."""

import copy
import importlib.util
from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd

from esnlab.base.arrays import Array
from esnlab.base.corpus import Corpus, Sentences
from esnlab.base.model import Network
from esnlab.base.prefixes import PrefixTree
from esnlab.checks import InputError, check_count, check_scale

MOST_LAYERS = 12
PROGRESS = 0.005  # Bits a word.
CURVE = "learning curve"


@dataclass(kw_only=True)
class TorchNetwork(Network):
    """How a module is trained; ``LSTM`` explains the settings."""

    learning_rate: float = 0.01
    batch_size: int = 128
    epochs: int = 100
    patience: int = 2
    held_out: float = 0.1

    NOTES = (CURVE,)

    def __post_init__(self) -> None:
        for name in ("batch_size", "epochs", "patience"):
            check_count(name, getattr(self, name))
        check_scale("learning_rate", self.learning_rate, below=1e6)
        check_scale("held_out", self.held_out, below=1)

    @abstractmethod
    def _build(self) -> Any:
        """A new module for this model's vocabulary."""

    def require(self) -> None:
        """Say how to install PyTorch if it is missing."""
        if importlib.util.find_spec("torch") is None:
            name = type(self).__name__
            raise InputError(f"{name} needs PyTorch, the extra esnlab[torch]: pip install torch")

    def along_training(self, sentences: Sentences, seed: int = 0) -> Iterator[Self]:
        """A trained copy after each of ``epochs`` epochs. ``fit`` keeps one of these."""
        self.require()
        from esnlab.beyond.pytorch.training import train

        corpus = Corpus.of(sentences)
        if not len(corpus.ids):
            raise InputError("the training corpus is empty")
        learner, curve = copy.copy(self), []
        learner.vocabulary = corpus.vocabulary
        for weights, losses in train(learner, corpus, seed):
            if not np.isfinite(losses).all():
                raise InputError(f"training overflowed with the settings of {self!r}")
            curve.append(losses)
            learner.weights, learner.notes = weights, {CURVE: np.array(curve)}
            yield copy.copy(learner)

    def _fit(self, corpus: Corpus, seed: int) -> None:
        lowest = []
        for learner in self.along_training(corpus, seed):
            curve = learner.notes[CURVE]
            lowest.append(curve[:, 1].min())
            if curve[-1, 1] == lowest[-1]:
                self.weights = learner.weights
            self.notes = learner.notes
            if len(lowest) > self.patience and lowest[-1 - self.patience] - lowest[-1] < PROGRESS:
                break

    def learning_curve(self) -> pd.DataFrame:
        """Bits a word, on the training sentences during each epoch and the held-out after it."""
        self.require_trained()
        epochs = pd.RangeIndex(1, len(self.notes[CURVE]) + 1, name="epoch")
        return pd.DataFrame(self.notes[CURVE], epochs, ["training", "held out"])

    def module(self) -> Any:
        """A copy of the trained ``torch.nn.Module``. Word ids follow ``vocabulary``."""
        self.require_trained()
        self.require()
        from esnlab.beyond.pytorch.training import restore

        return restore(self._build, self.weights)

    def _read(self, corpus: Corpus, what: str) -> Array:
        module = self.module()
        from esnlab.beyond.pytorch.training import read

        return read(module, corpus, what)

    def _by_node(self, tree: PrefixTree, what: str) -> Array:
        # An empty sentence in front gives node 0 its row, even in an empty tree.
        corpus = Corpus.from_ids(tree.ids, np.r_[0, tree.lengths], self.vocabulary)
        _, first = np.unique(np.insert(tree.node, corpus.starts, 0), return_index=True)
        return self._read(corpus, what)[first]

    def predict_prefixes(self, tree: PrefixTree) -> Array:
        return self._outputs(tree)  # It works in pieces already.

    def _outputs(self, tree: PrefixTree) -> Array:
        return self._by_node(tree, "forecasts")

    def _states(self, tree: PrefixTree) -> Array:
        return self._by_node(tree, "states")

    def _next_probabilities(self, corpus: Corpus) -> Array:
        return self._read(corpus, "observed")


@dataclass
class TorchModel(TorchNetwork):
    """Your own PyTorch module, with the training loop of :class:`LSTM`.

    ``build(vocabulary_size)`` makes a module from word ids of shape (sentences, words) to logits
    of shape (sentences, words, vocabulary_size). Each row starts with ``[end]``, id 0, and is
    padded on the right. If the module has a method ``states(ids)``, so has this model.

    A saved file holds the weights but no code: load it with ``load_model(path, build=build)``.
    """

    build: Callable[[int], Any]

    def __post_init__(self) -> None:
        super().__post_init__()
        is_module = hasattr(self.build, "forward") and not isinstance(self.build, type)
        if is_module or not callable(self.build):
            raise InputError("give build=, a function from the size of the vocabulary to a module")

    def _build(self) -> Any:
        return self.build(len(self.vocabulary))


@dataclass
class LayeredNetwork(TorchNetwork):
    """Word vectors, some layers, and a softmax."""

    SEARCH = {"tied": (False, True), "dropout": (0.0, 0.2), "units": (32, 64)}

    units: int = 32
    _: KW_ONLY
    layers: int = 1
    tied: bool = False
    dropout: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        check_count("units", self.units)
        check_count("layers", self.layers)
        check_scale("layers", self.layers, below=MOST_LAYERS + 1)
        check_scale("dropout", self.dropout, below=1)
        if self.tied not in (True, False):
            raise InputError(f"tied must be True or False, not {self.tied!r}")


@dataclass
class LSTM(LayeredNetwork):
    """A long short-term memory: a recurrent network with trained gates.

    It has word vectors of ``units`` numbers, and that many units in each of its ``layers``. If
    ``tied``, a word has one vector for being read and for being predicted. ``dropout`` is the
    share of units that are silenced in each step of training.

    Adam trains it at the ``learning_rate``, on up to ``batch_size`` sentences at a time. A share
    of the sentences is ``held_out``. Training stops when ``patience`` epochs have together taken
    less than .005 bit off their surprisal, or after ``epochs``. The best epoch's weights are kept.
    If no sentence is held out, the training sentences decide.
    """

    def _build(self) -> Any:
        from esnlab.beyond.pytorch.modules import Recurrent, WordPredictor

        body = Recurrent(self.units, self.layers, self.dropout)
        return WordPredictor(body, len(self.vocabulary), self.units, self.tied, self.dropout)


@dataclass
class Transformer(LayeredNetwork):
    """A Transformer that attends to earlier words, with ``heads`` heads in each layer.

    The other settings are those of :class:`LSTM`.
    """

    layers: int = field(default=2, kw_only=True)
    heads: int = field(default=4, kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_count("heads", self.heads)
        if self.units % self.heads:
            raise InputError(f"units must be a multiple of the {self.heads} heads: {self.units}")

    def _build(self) -> Any:
        from esnlab.beyond.pytorch.modules import Attentive, WordPredictor

        body = Attentive(self.units, self.layers, self.heads, self.dropout)
        return WordPredictor(body, len(self.vocabulary), self.units, self.tied, self.dropout)
