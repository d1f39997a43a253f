"""Beliefs from findings, and cases from a network."""

from pgmstudio.inference.beliefs import Beliefs
from pgmstudio.inference.cases.batch import ExpectedCounts, Predictions
from pgmstudio.inference.cases.sampling import Sampler, draw
from pgmstudio.inference.engine import Engine, compile, query
from pgmstudio.inference.methods import METHODS, Estimate

__all__ = [
    "METHODS",
    "Beliefs",
    "Engine",
    "Estimate",
    "ExpectedCounts",
    "Predictions",
    "Sampler",
    "compile",
    "draw",
    "query",
]
