"""What the whole process needs once: the theme, the error hook and garbage collection."""

import gc
import math
import signal
import sys
import time
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QStandardPaths, QTimer
from PySide6.QtWidgets import QApplication

from pgmstudio.errors import StudioError

from . import theme
from .model_file import HINT
from .recent import recent_models
from .warming import Preloader, load_engine
from .window import MainWindow

FIRST_EXAMPLE = "alarm"
FIRST_HINT = "Click a state, such as Blood pressure: Low, and watch every bar move."
#: The window is at rest once it has worked for less than this between so many ticks of the collector.
_QUIET_SECONDS, _TICKS_OF_REST = 0.004, 20


def run(model: str | None) -> int:
    # As an argument, because `setStyle` would make PySide build all of QStyle's enumerations.
    app = QApplication(["pgmstudio", "-style", "fusion"])
    start(app, model)
    return app.exec()


def start(app: QApplication, model: str | None) -> MainWindow:
    app.setOrganizationName("pgmstudio")
    app.setApplicationName("pgmstudio")
    prepare(app)
    data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    MainWindow.recovery_folder = Path(data) / "recovery"
    window = MainWindow(in_stages=True)
    window.show()

    def begin_work() -> None:
        load_engine(window)
        open_first_model(window, model)
        window.recovery.offer()
        Preloader(window)

    window.stages.begin(begin_work)
    return window


def prepare(app: QApplication) -> None:
    theme.apply(app)
    app.styleHints().colorSchemeChanged.connect(lambda: theme.apply(app))
    sys.excepthook = show_exception
    # Ctrl+C in the terminal quits as the menu does, asking about unsaved work.
    signal.signal(signal.SIGINT, lambda *_: MainWindow.quit())
    # A worker that runs Python hands the interpreter back to the window this quickly.
    sys.setswitchinterval(0.0002)
    _Collector(app)


def open_first_model(window: MainWindow, model: str | None) -> None:
    """The model that was asked for, or else the last one, or else ALARM with a hint."""

    def open_example(kind: str, text: str) -> None:
        window.file.open(FIRST_EXAMPLE, then=lambda: window.notices.show(HINT, kind, text))

    def fall_back(error: StudioError) -> None:
        open_example("warning", f"The last model could not be opened again. {error}")

    if model is not None:
        window.open_path(Path(model))
    elif recent := recent_models():
        window.file.open(recent[0], fall_back)
    else:
        open_example("info", FIRST_HINT)


def show_exception(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
    """Qt only prints an exception in a slot, and nobody reads the terminal."""
    if not isinstance(error, StudioError):
        sys.__excepthook__(kind, error, traceback)
        error = StudioError(f"Something unexpected went wrong: {error!r}. You can still edit and save.")
    windows = MainWindow.open_windows
    for window in [window for window in windows if window.isActiveWindow()] or windows[-1:]:
        window.session.complain(error)


class _Collector(QTimer):
    """A collection on a worker could destroy a QObject there, so only this timer collects garbage."""

    def __init__(self, app: QApplication) -> None:
        super().__init__(app, interval=250)
        self._modules = self._quiet_ticks = 0
        self._used = time.thread_time()
        gc.disable()
        self.timeout.connect(self._collect)
        self.start()

    def _collect(self) -> None:
        if len(sys.modules) > self._modules:
            # Libraries stay for good. Frozen, they do not make each later collection stall the window.
            self._modules = len(sys.modules)
            gc.freeze()
        before, self._used = self._used, time.thread_time()
        self._quiet_ticks = self._quiet_ticks + 1 if self._used - before < _QUIET_SECONDS else 0
        # The oldest generation that is due, as Python itself would choose. But a full collection takes
        # longer the larger the model and its history are, so it waits until nobody is using the window.
        resting = self._quiet_ticks >= _TICKS_OF_REST
        counts = zip(gc.get_count(), (2000, 10, 10 if resting else math.inf), strict=True)
        if due := [generation for generation, (count, threshold) in enumerate(counts) if count > threshold]:
            gc.collect(max(due))
