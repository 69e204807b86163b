"""Are echo state networks systematic? Grammars, reservoirs and scores to find out.

The names here are the public ones.

>>> from esnlab import ESN, frank2008
>>> sentences = frank2008.training_grammar().sample(5000, seed=0)
>>> esn_plus = ESN(units=100).fit(sentences, seed=0)
>>> esn_plus.next_words("boys see").idxmax() in frank2008.true_grammar().category("N")
True
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

# A name is imported at its first use, so that a command loads only what it needs.
_MODULES = {
    "InputError": "checks",
    "Corpus": "base.corpus",
    "Predictor": "base.predictor",
    "Claim": "experiments.claims",
    "compare": "experiments.comparison",
    "evaluate": "experiments.evaluation",
    "Result": "experiments.results",
    "sweep": "experiments.sweeps",
    "Task": "experiments.task",
    "Grammar": "grammar.pcfg",
    "Language": "grammar.languages",
    "split": "grammar.languages",
    "split_treebank": "beyond.text.treebank",
    "read_treebank": "beyond.text.treebank",
    "ClassESN": "beyond.classes.class_esn",
    "ClassMarkov": "beyond.classes.class_markov",
    "ESN": "reservoir.esn",
    "ESNLM": "beyond.text.esn_lm",
    "KneserNey": "beyond.text.kneser_ney",
    "Markov": "scoring.markov",
    "ESNMLP": "reservoir.mlp",
    "Readout": "reservoir.readout",
    "ratios": "reservoir.representations",
    "Softmax": "beyond.text.softmax",
    "SRN": "beyond.srn.network",
    "load_model": "base.storage",
    "save_model": "base.storage",
    "LSTM": "beyond.pytorch.models",
    "TorchModel": "beyond.pytorch.models",
    "Transformer": "beyond.pytorch.models",
    "frank2006": "papers",
    "frank2008": "papers",
    "plot_scores": "presentation.plots",
    "plot_sweep": "presentation.plots",
    "Metric": "scoring.metrics",
    "cosine": "scoring.metrics",
    "gain": "scoring.metrics",
}
__all__ = sorted(_MODULES)

if TYPE_CHECKING:  # The same names, for editors and type checkers.
    from esnlab.base.corpus import Corpus as Corpus
    from esnlab.base.predictor import Predictor as Predictor
    from esnlab.base.storage import load_model as load_model
    from esnlab.base.storage import save_model as save_model
    from esnlab.beyond.classes.class_esn import ClassESN as ClassESN
    from esnlab.beyond.classes.class_markov import ClassMarkov as ClassMarkov
    from esnlab.beyond.pytorch.models import LSTM as LSTM
    from esnlab.beyond.pytorch.models import TorchModel as TorchModel
    from esnlab.beyond.pytorch.models import Transformer as Transformer
    from esnlab.beyond.srn.network import SRN as SRN
    from esnlab.beyond.text.esn_lm import ESNLM as ESNLM
    from esnlab.beyond.text.kneser_ney import KneserNey as KneserNey
    from esnlab.beyond.text.softmax import Softmax as Softmax
    from esnlab.beyond.text.treebank import read_treebank as read_treebank
    from esnlab.beyond.text.treebank import split_treebank as split_treebank
    from esnlab.checks import InputError as InputError
    from esnlab.experiments.claims import Claim as Claim
    from esnlab.experiments.comparison import compare as compare
    from esnlab.experiments.evaluation import evaluate as evaluate
    from esnlab.experiments.results import Result as Result
    from esnlab.experiments.sweeps import sweep as sweep
    from esnlab.experiments.task import Task as Task
    from esnlab.grammar.languages import Language as Language
    from esnlab.grammar.languages import split as split
    from esnlab.grammar.pcfg import Grammar as Grammar
    from esnlab.papers import frank2006 as frank2006
    from esnlab.papers import frank2008 as frank2008
    from esnlab.presentation.plots import plot_scores as plot_scores
    from esnlab.presentation.plots import plot_sweep as plot_sweep
    from esnlab.reservoir.esn import ESN as ESN
    from esnlab.reservoir.mlp import ESNMLP as ESNMLP
    from esnlab.reservoir.readout import Readout as Readout
    from esnlab.reservoir.representations import ratios as ratios
    from esnlab.scoring.markov import Markov as Markov
    from esnlab.scoring.metrics import Metric as Metric
    from esnlab.scoring.metrics import cosine as cosine
    from esnlab.scoring.metrics import gain as gain


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'esnlab' has no attribute {name!r}")
    if _MODULES[name] == "papers":
        return import_module(f"esnlab.papers.{name}")
    return getattr(import_module(f"esnlab.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
