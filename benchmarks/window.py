"""How quickly the real main window answers mouse events, at 1920x1080.

Without a display it runs on Qt's offscreen platform, which paints the same pixels but shows them nowhere.
"""

import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QObject, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import pgmstudio as pgm
from benchmarks.first_use import keep_settings_in
from benchmarks.harness import figure, options, print_table
from pgmstudio.graph.layout import placed
from pgmstudio.model import edits
from pgmstudio.ui.application import prepare
from pgmstudio.ui.canvas.look import STATES_ZOOM, TITLES_ZOOM
from pgmstudio.ui.warming import Preloader
from pgmstudio.ui.window import MainWindow

LEFT, MIDDLE = Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton
FRAMES = 40
FRAME_GOAL = "33"
#: The commands whose first use is timed. The gallery is last, because it stays open.
FIRST_USES = ("edit-table", "sample-cases", "sensitivity", "tune", "examples")


class Bench(QObject):
    """Times from an event until the canvas has painted what came of it."""

    def __init__(self, clock: Callable[[], float]) -> None:
        super().__init__()
        self.clock = clock
        self.window = MainWindow()
        self.window.showNormal()
        self.window.resize(1920, 1080)
        QTest.qWaitForWindowExposed(self.window)
        self.session, self.canvas = self.window.session, self.window.canvas
        self.port = self.canvas.viewport()
        self.port.installEventFilter(self)
        self.loop = QEventLoop()
        self.patience = QTimer(self, singleShot=True, interval=5000)
        self.patience.timeout.connect(self.loop.quit)
        self.painted = self.needs_bars = False

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint and (self.session.reasoner.fresh or not self.needs_bars):
            self.painted = True
            self.loop.quit()
        return False

    def timed(self, act: Callable[..., object], *arguments: object, bars: bool = False) -> float:
        self.painted, self.needs_bars = False, bars
        self.patience.start()
        start = self.clock()
        act(*arguments)
        if not self.painted:
            self.loop.exec()
        if not self.painted:
            raise SystemExit("The canvas did not repaint.")
        return 1000 * (self.clock() - start)

    def settle(self) -> None:
        pause = QEventLoop()
        while True:
            QTimer.singleShot(20, pause.quit)
            pause.exec()
            if not self.session.jobs.active:
                return

    def preload(self) -> None:
        preloader, deadline = Preloader(self.window), time.monotonic() + 60
        while not preloader.finished:
            self.settle()
            if time.monotonic() > deadline:
                raise SystemExit("The hidden tabs were not built.")

    def clicks(self) -> Iterator[float]:
        for node in self.session.network:
            point = self.canvas.state_point(node.name, node.states[0])
            for _ in ("set", "clear"):
                yield self.timed(QTest.mouseClick, self.port, LEFT, Qt.KeyboardModifier(0), point, bars=True)
                self.settle()

    def edits(self, changes: Iterable[Callable[[pgm.Network], pgm.Network]]) -> Iterator[float]:
        for change in changes:
            yield self.timed(self.session.edit, "edit", change, bars=True)
            self.settle()
            self.session.undo()
            self.settle()

    def undos(self, changes: Iterable[Callable[[pgm.Network], pgm.Network]]) -> Iterator[float]:
        for change in changes:
            self.session.edit("edit", change)
            self.settle()
            yield self.timed(self.session.undo, bars=True)
            self.settle()

    def drag(self, button: Qt.MouseButton, start: QPoint) -> Iterator[float]:
        QTest.mousePress(self.port, button, pos=start)
        for step in range(1, FRAMES + 1):
            yield self.timed(QTest.mouseMove, self.port, start + QPoint(6 + 4 * step, 2 * step))
        QTest.keyClick(self.canvas, Qt.Key.Key_Escape)
        QTest.mouseRelease(self.port, button, pos=start)

    def zooms(self) -> Iterator[float]:
        centre = QPointF(self.port.rect().center())
        for turn in [12] * (FRAMES // 2) + [-12] * (FRAMES // 2):
            still = (Qt.MouseButton.NoButton, Qt.KeyboardModifier(0), Qt.ScrollPhase.NoScrollPhase, False)
            event = QWheelEvent(centre, centre, QPoint(), QPoint(0, turn), *still)
            yield self.timed(QApplication.sendEvent, self.port, event)

    def moves(self, name: str) -> Iterator[float]:
        self.session.select([name])
        for key in itertools.islice(itertools.cycle([Qt.Key.Key_Right, Qt.Key.Key_Left]), 10):
            self.settle()
            yield self.timed(QTest.keyClick, self.canvas, key)

    def additions(self, count: int, bars: bool = False) -> Iterator[float]:
        for _ in range(count):
            self.settle()
            yield self.timed(QTest.keyClick, self.canvas, Qt.Key.Key_N, bars=bars)
            QTest.keyClick(self.canvas.focusWidget(), Qt.Key.Key_Escape)

    def openings(self, net: pgm.Network) -> Iterator[float]:
        for _ in range(3):
            self.session.open(pgm.Network())
            self.settle()
            yield self.timed(self.session.open, net)
        self.settle()

    def busiest_node(self) -> str:
        """The one with the most cards round it, where painting is slowest."""
        centres = {name: card.centre for name, card in self.canvas.drawing.cards.items()}
        return max(centres, key=lambda name: sum(abs(centres[name] - c) < 1200 for c in centres.values()))


def with_rows_reversed(net: pgm.Network, name: str) -> pgm.Network:
    table = pgm.Table(net[name].distribution.probabilities[..., ::-1])
    return net.with_nodes([replace(net[name], distribution=table)])


def fresh_process(*arguments: str, cached_kernels: bool = True) -> dict[str, float]:
    """Milliseconds by event: since the launch for `window` and `bars`, and otherwise the longest stall."""
    with tempfile.TemporaryDirectory() as folder:
        command, start = [sys.executable, "-m", "benchmarks.first_use", *arguments], time.time()
        private = {"XDG_DATA_HOME": folder} | ({} if cached_kernels else {"NUMBA_CACHE_DIR": folder})
        output = subprocess.check_output(command, env=os.environ | private, timeout=120)
    events = dict(map(json.loads, output.splitlines()))
    return events | {key: 1000 * (events[key] - start) for key in ("window", "bars") if key in events}


def first_use_rows() -> Iterator[tuple[str, str, str]]:
    """The best of three launches."""
    empty = min(fresh_process("empty")["window"] for _ in range(3))
    runs = [fresh_process(*FIRST_USES) for _ in range(3)]
    best = {key: min(run[key] for run in runs) for key in runs[0]}
    yield "An empty Qt window appears", figure(empty), ""
    yield "The window appears", figure(best.pop("window")), figure(3 * empty)
    yield "ALARM has its bars", figure(best.pop("bars")), "2000"
    first = min(fresh_process("bars", cached_kernels=False)["bars"] for _ in range(3))
    yield "ALARM has its bars on the very first start", figure(first), "5000"
    for label, stall in best.items():
        yield f"Longest stall: {label}", figure(stall), "50"


def alarm_rows(bench: Bench) -> Iterator[tuple[str, Iterator[float], str]]:
    bench.session.open(pgm.load("alarm"))
    bench.settle()
    yield "ALARM: click to repainted bars", bench.clicks(), "16"
    alarm = bench.session.network
    names, priors = alarm.names[::3], pgm.compile(alarm).query().vector
    tables = (partial(with_rows_reversed, name=name) for name in names)
    yield "ALARM: edit a table, to fresh bars", bench.edits(tables), "16"
    arcs = (partial(edits.remove_arc, parent=a, child=b, priors=priors) for a, b in alarm.arcs[::4])
    yield "ALARM: remove an arc, to fresh bars", bench.edits(arcs), "16"
    # As in the application, the hidden tabs and the kernel for larger trees are loaded during a rest.
    bench.preload()
    # Forwards in the order of causes, so that none closes a cycle.
    pairs = [arc for arc in zip(alarm.order[::3], alarm.order[5::3], strict=False) if arc not in alarm.arcs]
    removals = [partial(edits.remove_nodes, names=[name], priors=priors) for name in names]
    for label, changes in {
        "add an arc": [partial(edits.add_arc, parent=a, child=b) for a, b in pairs],
        "remove a node": removals,
        "add a state": [lambda net, name=name: edits.add_state(net, name, "Other") for name in names],
        "rename a node": [partial(edits.rename_node, old=name, new=f"{name}2") for name in names],
    }.items():
        yield f"ALARM: {label}, to fresh bars", bench.edits(changes), "16"
    yield "ALARM: undo a node's removal, to fresh bars", bench.undos(removals), "16"
    # By its key, so the node is also selected and its name opens for typing. The first brings the palette.
    yield "ALARM: add a node, to fresh bars", bench.additions(10, bars=True), "16"


def rows(bench: Bench, shared: Path) -> Iterator[tuple[str, Iterator[float], str]]:
    canvas, session = bench.canvas, bench.session
    yield from alarm_rows(bench)
    yield (
        "munin: show the loaded model",
        bench.openings(placed(pgm.load(shared / "networks/munin.bif.gz"))),
        "",
    )
    name = bench.busiest_node()
    # Each level of detail is slowest at the least zoom that has it.
    for view, zoom in (
        ("whole", None),
        ("titles", 1.01 * TITLES_ZOOM),
        ("bars", 1.01 * STATES_ZOOM),
        ("100%", 1),
    ):
        if zoom is not None:
            canvas.look_at(canvas.drawing.cards[name].rect.center(), zoom)
        session.select([])
        bench.settle()
        yield f"munin, {view}: pan", bench.drag(MIDDLE, bench.port.rect().center()), FRAME_GOAL
        yield f"munin, {view}: zoom", bench.zooms(), FRAME_GOAL
        centre = canvas.mapFromScene(canvas.drawing.cards[name].rect.center())
        yield f"munin, {view}: drag a node", bench.drag(LEFT, centre), FRAME_GOAL
        session.select(session.network.names)
        yield f"munin, {view}: drag all nodes", bench.drag(LEFT, centre), FRAME_GOAL
    yield "munin: nudge a node", bench.moves(name), ""
    yield "munin: add a node", bench.additions(3), ""


def summary(label: str, times: Iterator[float], goal: str) -> tuple[str, ...]:
    taken = sorted(times)
    return (
        label,
        figure(statistics.median(taken)),
        figure(taken[int(0.9 * len(taken))]),
        figure(taken[-1]),
        goal,
    )


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--cpu", action="store_true", help="count processor time, for a busy machine")
    arguments = parser.parse_args()
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        # The offscreen platform complains of every change of a window's least size.
        os.environ.setdefault("QT_LOGGING_RULES", "default.warning=false")
    print_table(("In a fresh process", "Milliseconds", "Goal"), first_use_rows())
    print()
    app = QApplication([])
    prepare(app)
    with tempfile.TemporaryDirectory() as settings:
        keep_settings_in(settings)
        bench = Bench(time.process_time if arguments.cpu else time.perf_counter)
        header = (f"Milliseconds ({app.platformName()})", "Median", "90th percentile", "Slowest", "Goal")
        print_table(header, itertools.starmap(summary, rows(bench, arguments.shared)))
        bench.window.close_without_asking()


if __name__ == "__main__":
    main()
