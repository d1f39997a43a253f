"""What the window shows, and when: nothing hidden, and nothing misleading."""

import threading
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from PySide6.QtCore import QEvent, QObject, QRect, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTextBrowser

import pgmstudio as pgm
from pgmstudio.model import edits
from pgmstudio.ui import theme
from pgmstudio.ui.application import open_first_model
from pgmstudio.ui.canvas.pointer import Hit, tooltip
from pgmstudio.ui.gallery import Gallery
from tests.ui.canvas.conftest import pixels_of


def test_the_hint_covers_no_card_on_a_small_screen(studio):
    studio.window.resize(1366, 750)
    open_first_model(studio.window, None)
    studio.settle()
    canvas, hint = studio.canvas, studio.window.notices.shown["hint"]
    covered = QRect(canvas.mapFrom(studio.window, hint.pos()), hint.size())
    assert canvas.rect().contains(covered)
    cards = canvas.drawing.cards
    assert [name for name in cards if canvas.to_view(cards[name].rect).intersects(covered)] == []


def test_the_empty_canvas_invites_no_drawing_while_a_file_opens(studio):
    def invitation():
        return pixels_of(studio.canvas.grab(studio.canvas.clear_area().toRect()).toImage(), muted)

    muted, finish = theme.colours().muted, Event()
    studio.session.jobs.submit("open", lambda _: finish.wait(10), lambda _: None, label="Opening a.bif")
    during = invitation()
    finish.set()
    studio.settle()
    assert during < invitation() / 10


def test_an_edit_of_a_large_model_is_painted_before_it_is_compiled(studio, monkeypatch):
    large = pgm.Network()
    for number in range(120):
        large = edits.add_node(large, f"N{number}", position=(200 * (number % 12), 100 * (number // 12)))
    studio.session.open(large)
    studio.settle()
    order = []

    class Watcher(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Paint:
                order.append("paint")
            return False

    studio.canvas.viewport().installEventFilter(Watcher(studio.canvas))
    submit = ThreadPoolExecutor.submit
    monkeypatch.setattr(ThreadPoolExecutor, "submit", lambda *call: order.append("job") or submit(*call))
    studio.session.edit("add", lambda net: edits.add_node(net, "A", position=(100, 50)))
    studio.settle()
    assert order.index("paint") < order.index("job")


def test_only_a_shortened_state_has_a_tooltip(studio):
    studio.open("alarm")
    assert tooltip(studio.canvas, Hit("Intubation", 1)) == ""
    studio.session.open(edits.add_node(pgm.Network(), "A", ("long " * 30 + "name", "b"), position=(0, 0)))
    assert tooltip(studio.canvas, Hit("A", 0)).endswith("long name")


def test_the_selection_ring_does_not_cross_a_flag(studio):
    studio.session.open(edits.add_node(pgm.Network(), "A", position=(0, 0)))
    studio.settle()
    centre = studio.canvas.mapFromScene(studio.canvas.drawing.cards["A"].rect.topRight())
    flag = QRect(centre.x() - 6, centre.y() - 2, 7, 7)
    before = studio.canvas.grab(flag).toImage()
    studio.session.select(["A"])
    assert studio.canvas.grab(flag).toImage() == before


def test_the_help_page_has_the_keys_that_are_in_no_menu(studio):
    studio.press("F1")
    text = studio.dialog(QTextBrowser).toPlainText()
    assert all(keys in text for keys in ("Ctrl+arrows", "1 to 9", "Shift+Enter on a state", "Ctrl+S"))


def test_the_search_box_stays_in_a_narrow_window(studio):
    studio.open("asia")
    studio.window.resize(760, 540)
    studio.settle()
    studio.command("smoker")
    assert studio.window.finder.isVisible() and studio.session.node.label == "Smoker"


def test_the_gallery_fits_a_small_screen(studio):
    studio.press("Ctrl+Shift+O")
    gallery = studio.dialog(Gallery)
    assert gallery.screen().availableGeometry().contains(gallery.geometry())
    assert all(tile.geometry().right() < gallery.width() for tile in gallery.tiles.values())


def test_the_down_key_goes_down_the_gallery_and_keeps_the_tile_in_sight(studio):
    studio.press("Ctrl+Shift+O")
    gallery = studio.dialog(Gallery)
    first = next(iter(gallery.tiles.values()))
    first.setFocus()
    for _ in range(3):
        QTest.keyClick(gallery.focusWidget(), Qt.Key.Key_Down)
    tile = gallery.focusWidget()
    assert tile.x() == first.x() and tile.y() > 3 * first.height()
    assert not tile.visibleRegion().isEmpty()


def test_the_status_bar_says_when_the_bars_are_out_of_date(studio, qtbot):
    studio.open("alarm")
    method, busy = studio.window.statusBar().method, threading.Event()
    studio.session.jobs.submit("beliefs", lambda _: busy.wait(60), lambda _: None)
    studio.session.set_findings("enter", {"BP": "Low"})
    qtbot.waitUntil(lambda: method.text() == "Updating…")
    busy.set()
    studio.settle()
    assert method.text() == "Exact"
