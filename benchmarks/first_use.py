"""Run by `benchmarks.window` in a fresh process: starts the studio as a user does, and opens each page once.

Prints a line of JSON for each event. With the argument `empty` it shows a bare Qt window instead,
and with `bars` it stops at the first bars.
"""

import json
import os
import sys
import time
from collections.abc import Callable
from itertools import pairwise

from PySide6.QtCore import QEvent, QEventLoop, QObject, QSettings, QTimer
from PySide6.QtWidgets import QApplication, QMainWindow


def report(label: str, value: float) -> None:
    print(json.dumps([label, value]), flush=True)


class FirstPaint(QObject):
    def __init__(self, window: QMainWindow, then: Callable[[], None]) -> None:
        super().__init__(window)
        self.then = then
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:
            watched.removeEventFilter(self)
            QTimer.singleShot(0, self.then)
        return False


def longest_stall(act: Callable[[], object], busy: Callable[[], object]) -> float:
    """The most milliseconds for which the event loop did not turn, until the work and a pause are over."""
    loop, pulse, beats = QEventLoop(), QTimer(interval=2), [time.perf_counter()]

    def beat() -> None:
        beats.append(time.perf_counter())
        if len(beats) > 150 and not busy():
            loop.quit()

    pulse.timeout.connect(beat)
    pulse.start()
    act()
    loop.exec()
    return 1000 * max(later - earlier for earlier, later in pairwise(beats))


def empty() -> None:
    app, window = QApplication([]), QMainWindow()
    FirstPaint(window, lambda: (report("window", time.time()), app.quit()))
    window.resize(1920, 1080)
    window.show()
    app.exec()


def studio(keys: list[str]) -> None:
    from pgmstudio.ui.launcher import load_qt

    load_qt()
    from pgmstudio.ui.application import start
    from pgmstudio.ui.warming import Preloader

    app = QApplication([])
    window = start(app, None)
    session, bars = window.session, []

    def use(label: str, act: Callable[[], object]) -> None:
        report(label, longest_stall(act, lambda: session.jobs.active))

    def tour() -> None:
        report("window", time.time())
        report("from the window to the first bars", longest_stall(lambda: None, lambda: not bars))
        if keys != ["bars"]:
            preloader = window.findChild(Preloader)
            report("the rest of the start", longest_stall(lambda: None, lambda: not preloader.finished))
            use("selecting a node", lambda: session.select(["BP"]))
            for title in window.panel:
                use(title, lambda title=title: window.show_panel(title))
            for key in keys:
                use(window.commands[key].text().replace("&", ""), window.commands[key].trigger)
        report("bars", bars[0])
        window.close_without_asking()
        app.exit()

    def bars_are_ready() -> None:
        if len(session.network) and session.reasoner.fresh:
            session.reasoner.changed.disconnect(bars_are_ready)
            QTimer.singleShot(0, lambda: (window.canvas.repaint(), bars.append(time.time())))

    FirstPaint(window, tour)
    session.reasoner.changed.connect(bars_are_ready)
    app.exec()


if __name__ == "__main__":
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, os.environ["XDG_DATA_HOME"])
    if sys.argv[1:] == ["empty"]:
        empty()
    else:
        studio(sys.argv[1:])
