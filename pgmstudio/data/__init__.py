"""Tables of cases: reading them, matching them to nodes, and discretising."""

import lazy_loader

# The names in __init__.pyi are imported on first use, so that the window does not wait for polars.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
