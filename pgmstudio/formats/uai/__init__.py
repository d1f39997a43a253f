"""UAI, the format of the inference competitions: Bayesian networks, Markov fields and evidence files."""

from pgmstudio.formats.uai.reader import loads
from pgmstudio.formats.uai.writer import dumps

__all__ = ["dumps", "loads"]
