"""Gets ready in the background what the first bars need, and after them what the pages need."""

from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from itertools import islice
from pathlib import Path
from pkgutil import walk_packages

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QObject, QTimer

import pgmstudio as pgm

from .window import MainWindow

#: Preloading gives way to the user, until nothing has changed for this long.
PAUSE_MS = 300
_CLASSES_AT_ONCE = 10
#: Longer than the engine takes to load once its kernels are cached.
EXPLAIN_AFTER_MS = 1500
WAITING = "Preparing the calculations. The first start takes a few seconds longer than later ones."
_TOPIC = "warming"


def load_engine(window: MainWindow) -> None:
    """It loads while the first model is read and drawn. A long wait for the first bars is explained."""
    session, explain = window.session, QTimer(window, singleShot=True, interval=EXPLAIN_AFTER_MS)
    explain.timeout.connect(lambda: window.notices.show(_TOPIC, "info", WAITING, lasting=True))

    def follow() -> None:
        if session.reasoner.fresh:
            explain.stop()
            window.notices.dismiss(_TOPIC)
            if len(session.network):
                session.opened.disconnect(explain.start)
                session.reasoner.changed.disconnect(follow)

    session.opened.connect(explain.start)
    session.reasoner.changed.connect(follow)
    # A failure is the reasoner's to report, as it meets the same one.
    session.jobs.submit("engine", lambda _: pgm.compile(pgm.Network()), lambda _: None, lambda _: None)


class Preloader(QObject):
    """Imports every module of the window, and so its libraries, and then builds its hidden tabs.

    It does one at a time, while nothing else goes on.
    """

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        session = window.session
        self._tabs = _hidden_tabs(window)
        self._importing = True
        self._jobs = session.jobs
        self.finished = False
        self._classes = _qt_classes()
        self._modules = walk_packages([str(Path(__file__).parent)], f"{__package__}.")
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._step)
        for signal in (session.changed, session.selection_changed, session.reasoner.ghost_changed):
            signal.connect(self._pause)
        self._pause()

    def _pause(self) -> None:
        if not self.finished:
            self._timer.start(PAUSE_MS)

    def _step(self) -> None:
        if self._jobs.active:
            self._pause()
        elif list(islice(self._classes, _CLASSES_AT_ONCE)):
            self._timer.start(0)
        elif self._importing:
            self._jobs.submit("preload", lambda _: self._import_next(), self._imported)
        elif next(self._tabs, None) is not None:
            self._timer.start(0)
        else:
            self.finished = True

    def _import_next(self) -> bool:
        """Runs on a worker. False once there is none left."""
        if (module := next(self._modules, None)) is not None:
            # The page that needs it will say so, if it is ever opened.
            with suppress(ImportError):
                import_module(module.name)
        else:
            from pgmstudio.inference.trees.junction import load_full_kernel

            load_full_kernel()
        return module is not None

    def _imported(self, more: bool) -> None:
        self._importing = more
        if not self._timer.isActive():
            self._timer.start(0)


def _qt_classes() -> Iterator[object]:
    """PySide makes each on first use. That must happen here, before a worker and the window race for one."""
    for module in (QtCore, QtGui, QtWidgets):
        for name in dir(module):
            yield getattr(module, name)


def _hidden_tabs(window: MainWindow) -> Iterator[object]:
    from .panels.lazy import Lazy

    for tab in window.findChildren(Lazy):
        yield tab.widget
