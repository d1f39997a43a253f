"""The window appears before most of the program is loaded, and is whole by the time it is used."""

import subprocess
import sys
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import pgmstudio as pgm
from pgmstudio.ui import warming
from pgmstudio.ui.application import open_first_model
from pgmstudio.ui.gallery import Gallery
from pgmstudio.ui.window import MainWindow


def imported_by(code):
    program = f"import sys\n{code}\nprint(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", program], text=True).splitlines()[-1].split())


def outline(window):
    menus = [[each.text() for each in top.menu().actions()] for top in window.menuBar().actions()]
    return menus, [command.key for command, _ in window.commands], list(window.panel)


@pytest.fixture
def staged(studio):
    """A second window, shown but not yet finished. `finished` counts the calls that follow the last step."""
    window = MainWindow(in_stages=True)
    window.finished = []
    window.show()
    window.stages.begin(lambda: window.finished.append(True))
    return window


def test_the_first_paint_waits_for_no_feature_reader_or_engine():
    loaded = imported_by(
        "from pgmstudio.ui.launcher import load_qt\nload_qt()\n"
        "import builtins\nassert builtins.__import__.__name__ != '__feature_import__'\n"
        "from PySide6.QtWidgets import QApplication\nfrom pgmstudio.ui.application import start\n"
        "app = QApplication([])\nwindow = start(app, None)"
    )
    late = ("ui.features", "ui.panels.inspector", "formats.native", "inference.engine", "graph.layout")
    assert not loaded & {"numba", "polars", "scipy", "msgspec", *(f"pgmstudio.{name}" for name in late)}


def test_a_command_imports_no_other_and_one_format_no_other(tmp_path):
    convert = ["convert", "asia", str(tmp_path / "a.bif")]
    loaded = imported_by(f"from pgmstudio.cli import main\nassert main({convert!r}) == 0")
    assert not loaded & {"numba", "polars", "pgmstudio.cli.query", "pgmstudio.formats.hugin"}


def test_left_alone_it_becomes_the_same_window(studio, staged, qtbot):
    assert "fit-tables" not in staged.commands and staged.commands["open"].isEnabled()
    qtbot.waitUntil(lambda: bool(staged.finished))
    staged.stages.finish()
    assert staged.finished == [True] and outline(staged) == outline(studio.window)


def test_an_early_click_finds_its_menu_full(studio, staged):
    bar = staged.menuBar()
    data = next(each for each in bar.actions() if each.text() == "&Data")
    point = bar.mapTo(staged, bar.actionGeometry(data).center())
    QTest.mouseClick(staged.windowHandle(), Qt.MouseButton.LeftButton, pos=point)
    assert staged.finished and staged.commands["import-data"] in data.menu().actions()
    data.menu().close()


def test_an_early_key_finds_its_command(staged):
    QTest.keyClick(staged.windowHandle(), Qt.Key.Key_Shift)
    assert staged.finished and "import-data" in staged.commands


def test_it_can_be_closed_at_once(staged):
    assert staged.close() and staged not in MainWindow.open_windows


def test_a_long_wait_for_the_engine_is_explained(studio, qtbot, monkeypatch):
    compiled = threading.Event()
    monkeypatch.setattr(warming, "EXPLAIN_AFTER_MS", 0)
    real = pgm.compile
    monkeypatch.setattr(pgm, "compile", lambda net, **given: compiled.wait(10) and real(net, **given))
    warming.load_engine(studio.window)
    studio.session.open(pgm.load("asia"))
    qtbot.waitUntil(lambda: "warming" in studio.window.notices.shown)
    compiled.set()
    studio.settle()
    assert "warming" not in studio.window.notices.shown


def test_preloading_builds_the_hidden_tabs_and_leaves_the_keyboard_alone(studio, qtbot):
    studio.open("asia")
    preloader = warming.Preloader(studio.window)
    qtbot.waitUntil(lambda: preloader.finished, timeout=60_000)
    assert "pyqtgraph" in sys.modules and all(tab.made for tab in studio.window.inspector.tabs.values())
    assert studio.canvas.hasFocus() and "message" not in studio.window.notices.shown


def test_the_first_hint_goes_with_its_model(studio):
    open_first_model(studio.window, None)
    studio.settle()
    assert "hint" in studio.window.notices.shown
    studio.press("Ctrl+N")
    assert "hint" not in studio.window.notices.shown


def test_the_gallery_can_be_left_while_it_fills(studio):
    studio.window.commands["examples"].trigger()
    QTest.keyClick(studio.dialog(Gallery), Qt.Key.Key_Escape)
    studio.settle()
    assert studio.dialog(Gallery) is None and "message" not in studio.window.notices.shown


def test_the_inspector_takes_room_only_while_a_node_is_selected(studio):
    studio.open("asia")
    studio.window.docks.fit()
    studio.settle()
    idle = studio.window.inspector_dock.height()
    studio.session.select(studio.session.network.names[:1])
    studio.settle()
    assert studio.window.inspector_dock.height() > idle + 100


def test_the_list_of_commands_imports_none_of_them():
    assert not imported_by("from pgmstudio.cli import main\nmain(['--help'])") & {"numpy", "rich"}
