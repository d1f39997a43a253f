"""XMLBIF 0.3, Cozman's XML interchange format, which Weka, pgmpy, aGrUM and AIspace also speak.

A TABLE is one distribution of the node after another, with the last GIVEN changing fastest. Version 0.2
has PROBABILITY for DEFINITION, and there the node's own state is slowest. Only 0.3 is written.
"""

from pgmstudio.formats.xmlbif.reader import loads
from pgmstudio.formats.xmlbif.writer import dumps

__all__ = ["dumps", "loads"]
