"""A learner that reads a word in a new role perfectly, and never expects it there."""

import numpy as np
from scipy.sparse.csgraph import breadth_first_order

from esnlab.base.arrays import Array
from esnlab.base.predictor import PrefixPredictor
from esnlab.base.prefixes import PrefixTree
from esnlab.grammar.earley import Parser
from esnlab.grammar.equations import BinaryRules
from esnlab.grammar.pcfg import Grammar


class PerfectLearner(PrefixPredictor):
    """Predicts as the training grammar does, over the words of the true grammar.

    After words that training can't produce, it reads each as whichever of its classmates training
    allows there. Where that does not help either, as in too deep a clause, its row is all zeros.
    """

    def __init__(self, truth: Grammar, training: Grammar) -> None:
        self.training, self.vocabulary = training, truth.vocabulary
        self.words = list(dict.fromkeys([*truth.vocabulary, *training.vocabulary]))
        self.classes = np.arange(len(self.words))
        self.classes[: len(self.vocabulary)] = classmates(truth)

    def predict_prefixes(self, tree: PrefixTree) -> Array:
        parser = Parser(self._rules(), len(self.words))
        rows = parser.probabilities(tree)
        new = rows.sum(axis=1) == 0
        if new.any():
            rows[new] = parser.probabilities(tree, self.classes)[new]
        return rows[:, : len(self.vocabulary)]

    def _rules(self) -> BinaryRules:
        """The training rules, renumbered for the words of both grammars."""
        head, left, right, probability, size = self.training.normal_form
        index, own = {word: i for i, word in enumerate(self.words)}, self.training.vocabulary
        size += len(self.words) - len(own)
        number = np.r_[[index[word] for word in own], len(self.words) : size]
        return BinaryRules(number[head], number[left], number[right], probability, size)


def classmates(grammar: Grammar) -> Array:
    """For each word, the first word that can stand in exactly the same places of the rules."""
    rules = grammar.normal_form
    is_unary = rules.right == rules.nothing
    unary, binary = rules.where(is_unary), rules.where(~is_unary)
    parents = unary.matrix(unary.left).T.tocsr()
    is_place = np.isin(np.arange(rules.size), np.r_[binary.left, binary.right])
    first: dict[frozenset[int], int] = {}
    classes = []
    for word in range(len(grammar.vocabulary)):
        ancestors = breadth_first_order(parents, word, return_predecessors=False)
        classes.append(first.setdefault(frozenset(ancestors[is_place[ancestors]]), word))
    return np.array(classes)
