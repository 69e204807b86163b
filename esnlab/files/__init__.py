"""The one door for files. A file is opened once, and goes one way:

``text`` (bytes to text) → ``records`` (a list, a table, a treebank or a transcript, to records)
→ ``sentences`` (records to words). A table's ``layout`` says how its ``rows`` make sentences,
and ``grouping`` joins and checks those rows. ``marks`` and ``lists`` do the same for a plain list.
``writing`` is the way out.
"""

from esnlab.files.text import read_rules
from esnlab.files.writing import replacing

__all__ = ["read_rules", "replacing"]
