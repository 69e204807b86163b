"""Are echo state networks systematic? Grammars, reservoirs and scores to find out.

The public names are listed in ``__init__.pyi``.

>>> from esnlab import ESN, frank2008
>>> sentences = frank2008.training_grammar().sample(5000, seed=0)
>>> esn_plus = ESN(units=100).fit(sentences, seed=0)
>>> esn_plus.next_words("boys see").idxmax() in frank2008.true_grammar().category("N")
True
"""

import lazy_loader

__version__ = "0.3.0"

# A name is imported at its first use, so that a command loads only what it needs.
__getattr__, __dir__, _names = lazy_loader.attach_stub(__name__, __file__)
# With the parts, ``import *`` would replace a user's own variable ``grammar``.
_PARTS = ("files", "grammar", "papers", "presentation", "reservoir", "scoring")
__all__ = [name for name in _names if name not in _PARTS]
