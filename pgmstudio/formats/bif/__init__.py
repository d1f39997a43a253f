"""BIF, the interchange format of Cozman's JavaBayes (version 0.15) and of the bnlearn repository.

A `table` runs with the node's own state slowest. A labelled row is one distribution of the node.
"""

from pgmstudio.formats.bif.reader import loads
from pgmstudio.formats.bif.writer import dumps

__all__ = ["dumps", "loads"]
