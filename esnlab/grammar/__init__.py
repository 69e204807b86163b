"""Grammars: their rules, exact probabilities, samples and splits."""

from esnlab.grammar.languages import Language, split
from esnlab.grammar.memoriser import Memoriser
from esnlab.grammar.pcfg import Grammar
from esnlab.grammar.perfect_learner import PerfectLearner

__all__ = ["Grammar", "Language", "Memoriser", "PerfectLearner", "split"]
