"""The distinct beginnings of a set of sentences, so that each is computed once."""

import numpy as np

from esnlab.base.arrays import Array


class PrefixTree:
    """One node for each distinct prefix, ordered by length, then parent, then last word.

    Node 0 is the empty prefix. ``node[t]`` is the prefix that ends at the t-th word of ``ids``,
    and ``levels[n]`` is the slice of nodes that are n + 1 words long. Nodes with one parent
    are a ``family``; families are numbered in order, and node 0 is family 0.
    """

    def __init__(self, ids: Array, lengths: Array) -> None:
        self.ids, self.lengths = ids, lengths
        self.node = np.zeros(len(ids), dtype=np.intp)
        self.levels: list[slice] = []
        base = int(ids.max(initial=0)) + 1
        keys, size = [np.zeros(1, dtype=np.intp)], 1
        cursor, left, current = np.cumsum(lengths) - lengths, lengths, np.zeros_like(lengths)
        while (going := left > 0).any():
            cursor, left = cursor[going], left[going]
            level, index = np.unique(current[going] * base + ids[cursor], return_inverse=True)
            current = self.node[cursor] = size + index
            keys.append(level)
            self.levels.append(slice(size, size + len(level)))
            cursor, left, size = cursor + 1, left - 1, size + len(level)
        self.parent, self.word = np.divmod(np.concatenate(keys), base)
        self.family = np.r_[0, np.cumsum(np.diff(self.parent[1:], prepend=-1) > 0)]

    def __len__(self) -> int:
        return len(self.word)

    def relabel(self, labels: Array) -> tuple["PrefixTree", Array]:
        """The tree with word i replaced by ``labels[i]``, and where each node is found in it."""
        tree = PrefixTree(labels[self.ids], self.lengths)
        image = np.zeros(len(self), dtype=np.intp)
        image[self.node] = tree.node
        return tree, image
