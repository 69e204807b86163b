"""One package for each replicated paper."""

import lazy_loader

__getattr__, __dir__, _ = lazy_loader.attach(__name__, ["frank2006", "frank2008"])
