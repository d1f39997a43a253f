"""Exact answers where one tree for the whole network would be too large."""
