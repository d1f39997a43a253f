"""Gets ready in the background what the first bars need, and after them what the pages need."""

import gc
from importlib import import_module

from PySide6.QtCore import QTimer

import pgmstudio as pgm

from .window import MainWindow

#: Slow to import, and needed by pages as they open. A worker loads them, so none may touch Qt.
PRELOADED = ("pgmstudio.data.dataset", "pgmstudio.analysis.report")
#: Longer than the engine takes to load once its kernels are cached.
EXPLAIN_AFTER_MS = 1500
WAITING = "Preparing the calculations. The first start takes a few seconds longer than later ones."
_TOPIC = "warming"


def warm_up(window: MainWindow) -> None:
    _load_engine(window)
    session = window.session

    def preload() -> None:
        if len(session.network) and session.reasoner.fresh:
            session.reasoner.changed.disconnect(preload)
            # Libraries stay for good. Frozen, they no longer make every full collection stall the window.
            gc.freeze()
            session.jobs.submit(
                "preload", lambda _: [*map(import_module, PRELOADED)], lambda _: gc.freeze(), after_paint=True
            )

    session.reasoner.changed.connect(preload)


def _load_engine(window: MainWindow) -> None:
    """Its kernels are compiled, or read from the cache, while the first model is read and drawn."""
    explain = QTimer(window, singleShot=True, interval=EXPLAIN_AFTER_MS)
    explain.timeout.connect(lambda: window.notices.show(_TOPIC, "info", WAITING, lasting=True))
    explain.start()

    def done(_: object) -> None:
        explain.stop()
        window.notices.dismiss(_TOPIC)

    # A failure is the reasoner's to report, as it meets the same one.
    window.session.jobs.submit("engine", lambda _: pgm.compile(pgm.Network()), done, done)
