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
from typing import NamedTuple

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


class Watched(NamedTuple):
    """In milliseconds."""

    #: Until the work was over.
    result: float
    #: The longest for which the event loop did not turn.
    stall: float
    #: The most processor time that the window's own thread took in one turn.
    step: float


def watch(act: Callable[[], object], busy: Callable[[], object], least_beats: int = 150) -> Watched:
    """Beats every 2 ms, until the work and a pause are over."""
    loop, pulse = QEventLoop(), QTimer(interval=2)
    beats, last_busy = [(time.perf_counter(), time.thread_time())], 0

    def beat() -> None:
        nonlocal last_busy
        beats.append((time.perf_counter(), time.thread_time()))
        if busy():
            last_busy = len(beats) - 1
        elif len(beats) > max(least_beats, last_busy + 10):
            loop.quit()

    pulse.timeout.connect(beat)
    pulse.start()
    act()
    loop.exec()
    pulse.stop()
    longest = (max(b - a for a, b in pairwise(clock)) for clock in zip(*beats, strict=True))
    return Watched(*(1000 * span for span in (beats[last_busy + 1][0] - beats[0][0], *longest)))


def keep_settings_in(folder: str) -> None:
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)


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
        report(label, watch(act, lambda: session.jobs.active).stall)

    def tour() -> None:
        report("window", time.time())
        report("from the window to the first bars", watch(lambda: None, lambda: not bars).stall)
        if keys != ["bars"]:
            preloader = window.findChild(Preloader)
            report("the rest of the start", watch(lambda: None, lambda: not preloader.finished).stall)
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
    keep_settings_in(os.environ["XDG_DATA_HOME"])
    if sys.argv[1:] == ["empty"]:
        empty()
    else:
        studio(sys.argv[1:])
