"""The two papers' echo state networks, and their parts."""

from esnlab.reservoir.esn import ESN
from esnlab.reservoir.mlp import ESNMLP
from esnlab.reservoir.readout import LeastSquares, Readout
from esnlab.reservoir.recurrence import step
from esnlab.reservoir.representations import ratios

__all__ = ["ESN", "ESNMLP", "LeastSquares", "Readout", "ratios", "step"]
