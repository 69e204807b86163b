"""Tables of numbers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def normalised(rows: Array) -> Array:
    """Rows scaled to sum to 1. A row of zeros stays as it is."""
    totals = rows.sum(axis=1, keepdims=True)
    return rows / np.where(totals > 0, totals, 1)
