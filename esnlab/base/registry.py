"""The named models. A line here makes one known to commands, saved files and plots."""

from typing import Any

from esnlab.beyond.classes.class_esn import ClassESN
from esnlab.beyond.classes.class_markov import ClassMarkov
from esnlab.beyond.pytorch.models import LSTM, Transformer
from esnlab.beyond.srn.network import SRN
from esnlab.beyond.text.esn_lm import ESNLM
from esnlab.beyond.text.kneser_ney import KneserNey
from esnlab.reservoir.esn import ESN
from esnlab.reservoir.mlp import ESNMLP
from esnlab.scoring.markov import BestMarkov, Uniform

# The name, the label in figures, and the untrained model. The order decides colours and markers.
_NAMED: list[tuple[str, str, Any]] = [
    ("esn", "ESN", ESN(200, 0.1, 0.4, "shuffled")),
    ("esn+", "ESN+", ESN()),
    ("esn-mlp", "ESN-MLP", ESNMLP()),
    ("srn", "SRN", SRN()),
    ("esn-class", "ESN-class", ClassESN()),
    ("markov", "Best Markov", BestMarkov()),
    ("kn", "Kneser-Ney", KneserNey()),
    ("uniform", "Uniform", Uniform()),
    ("lstm", "LSTM", LSTM()),
    ("transformer", "Transformer", Transformer()),
    ("class-markov", "Class Markov", ClassMarkov()),
    ("esn-lm", "ESN-LM", ESNLM()),
]
MODELS = {name: model for name, _, model in _NAMED}
LABELS = {name: label for name, label, _ in _NAMED}
