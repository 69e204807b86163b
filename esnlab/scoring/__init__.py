"""Metrics, statistics, and the Markov baseline."""

from esnlab.scoring.markov import Markov
from esnlab.scoring.metrics import METRICS, Metric, cosine, gain

__all__ = ["METRICS", "Markov", "Metric", "cosine", "gain"]
