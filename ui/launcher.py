"""Starts the window. Imports no Qt until it is known that Qt can load."""

import builtins
import gc
from importlib import import_module

from .system_check import check_system


def launch(model: str | None = None) -> int:
    load_qt()
    from .application import run

    return run(model)


def load_qt() -> None:
    """And make the imports that follow as quick as they can be."""
    check_system()
    # Imports make many objects and no garbage. Later the application collects on a timer.
    gc.disable()
    import_module("PySide6.QtCore")
    # PySide's hook reads the source of every module that is imported, for `__feature__`, which is not used.
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
