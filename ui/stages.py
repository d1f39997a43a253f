"""Finishes a window behind its first paint, so that it appears at once and never stalls."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget

#: How long to wait for the first paint. A window that starts minimised has none.
_PATIENCE_MS = 500
_USES = {
    QEvent.Type.MouseButtonPress,
    QEvent.Type.TouchBegin,
    QEvent.Type.ShortcutOverride,
    QEvent.Type.KeyPress,
    QEvent.Type.DragEnter,
}


class Stages(QObject):
    """Takes one of the steps at each turn of the event loop, or all that remain as soon as the user acts."""

    def __init__(self, window: QWidget, steps: Iterable[None]) -> None:
        super().__init__(window)
        self._window, self._steps = window, iter(steps)
        self._then: Callable[[], object] = lambda: None
        self._timer = QTimer(self, interval=_PATIENCE_MS)
        self._timer.timeout.connect(self._step)

    def begin(self, then: Callable[[], object]) -> None:
        """For a window that has just been shown. `then` follows the last step."""
        self._then = then
        self._window.windowHandle().installEventFilter(self)
        self._timer.start()

    def finish(self) -> None:
        for _ in self._steps:
            pass
        if self._timer.isActive():
            self._timer.stop()
            self._window.windowHandle().removeEventFilter(self)
            self._then()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Expose:
            self._timer.start(0)
        elif event.type() in _USES:
            self.finish()
        return False

    def _step(self) -> None:
        self._timer.start(0)
        try:
            next(self._steps)
        except StopIteration:
            self.finish()
