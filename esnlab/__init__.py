"""Are echo state networks systematic? Grammars, reservoirs and scores to find out.

The public names are listed in ``__init__.pyi``.

>>> from esnlab import ESN, frank2008
>>> sentences = frank2008.training_grammar().sample(5000, seed=0)
>>> esn_plus = ESN(units=100).fit(sentences, seed=0)
>>> esn_plus.next_words("boys see").idxmax() in frank2008.true_grammar().category("N")
True
"""

import lazy_loader

__version__ = "0.2.0"

# A name is imported at its first use, so that a command loads only what it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
