"""Beliefs from findings, and cases from a network."""

import lazy_loader

# The names in __init__.pyi are imported on first use, so that the window starts without the engine.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
