"""Netica's text format, DNET-1 (Norsys, norsys.com/downloads/DNET_File_Format.txt)."""

from pgmstudio.formats.dne.reader import loads
from pgmstudio.formats.dne.writer import dumps

__all__ = ["dumps", "loads"]
