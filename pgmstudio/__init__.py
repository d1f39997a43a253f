"""Bayesian networks: load, edit, query and save them."""

import lazy_loader

# The names in __init__.pyi are imported on first use, so that the window and `--help` start at once.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
