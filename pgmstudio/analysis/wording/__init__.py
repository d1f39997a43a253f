"""Nodes, findings and numbers as parts of a sentence, for every analysis."""
