"""Exact answers where one tree for the whole model would be too large."""
