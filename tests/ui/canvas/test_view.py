"""Zooming, panning, fitting and the overview map; and the geometry under them."""

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from pgmstudio.model import Network, edits
from pgmstudio.ui.canvas.drawing import Drawing
from pgmstudio.ui.canvas.pointer import Hit, tooltip
from pgmstudio.ui.canvas.shapes import Card, Link, grown
from tests.ui.canvas.conftest import LEFT, PLAIN, clinic

points = st.tuples(st.integers(-900, 900), st.integers(-900, 900))


def wide():
    return edits.move_nodes(clinic(), {"Sweat": (9000, 340)})


def test_a_model_stays_fitted_until_the_user_zooms(user, qtbot):
    canvas = user.canvas
    assert canvas.zoom < 1.5
    user.open(wide())
    user.window.resize(700, 500)
    qtbot.waitUntil(lambda: canvas.width() == 700)
    shown = canvas.to_view(canvas.drawing.bounds)
    assert QRectF(user.port.rect()).contains(shown)
    assert not canvas.overview.isVisible()
    user.press("Ctrl+0")
    user.window.resize(800, 600)
    qtbot.waitUntil(lambda: canvas.width() == 800)
    assert canvas.zoom == pytest.approx(1)
    assert canvas.overview.isVisible()
    user.press("F")
    assert not canvas.overview.isVisible()


def test_an_edited_model_that_was_all_in_view_stays_so_when_the_canvas_shrinks(user, qtbot):
    user.drag(user.head("Cold"), user.head("Cold") + QPoint(20, 0))
    user.window.resize(1100, 300)
    qtbot.waitUntil(lambda: user.canvas.height() <= 300)
    assert user.canvas.scene_area().contains(user.canvas.drawing.bounds)


def test_the_palette_comes_for_building_and_covers_nothing(user, qtbot):
    canvas, palette = user.canvas, user.canvas.presets
    assert palette.isHidden()
    user.press("N", "Escape")
    user.window.resize(400, 500)
    qtbot.waitUntil(lambda: canvas.width() == 400)
    assert palette.isVisible() and not palette.geometry().intersects(user.port.geometry())
    assert all(palette.rect().contains(preset.geometry()) for preset in palette.presets)
    user.press("I", "N", "Escape")
    assert palette.isHidden() and user.port.size() == canvas.size()
    user.open(Network())
    QTest.mouseClick(palette.presets[0], LEFT)
    QTest.mouseDClick(palette.presets[0], LEFT)
    assert len(user.net) == 1


def test_a_long_scale_has_thin_rows_that_take_findings(user):
    net = edits.add_node(Network(), "Dose", [str(step) for step in range(31)], position=(0, 0))
    user.open(edits.add_node(net, "Cause", [f"Cause {step}" for step in range(31)], position=(300, 0)))
    cards = user.canvas.drawing.cards
    assert cards["Dose"].rect.height() < cards["Cause"].rect.height() / 2
    assert tooltip(user.canvas, Hit("Dose", 7)) == "7: 3.2%"
    user.click(user.canvas.state_point("Dose", "7"))
    assert user.session.findings == {"Dose": "7"}


def test_the_wheel_zooms_at_the_pointer(user):
    point, zoom = user.head("Cold"), user.canvas.zoom
    still = (Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(
        user.port, QWheelEvent(QPointF(point), QPointF(), QPoint(), QPoint(0, 360), *still)
    )
    assert user.canvas.zoom > 1.5 * zoom
    assert (user.head("Cold") - point).manhattanLength() <= 2


def test_space_and_drag_pans(user):
    start = user.head("Flu")
    QTest.keyPress(user.canvas, Qt.Key.Key_Space)
    user.drag(start, start + QPoint(70, 30))
    QTest.keyRelease(user.canvas, Qt.Key.Key_Space)
    assert (user.head("Flu"), user.steps()) == (start + QPoint(70, 30), 0)


def test_dragging_to_the_edge_scrolls(user, qtbot):
    edge, right = QPoint(user.port.width() + 30, 300), user.canvas.scene_area().right()
    user.hold(user.head("Cold"), edge)
    qtbot.waitUntil(lambda: user.canvas.scene_area().right() > right + 80)
    user.release(edge)
    assert user.net["Cold"].position[0] > right + 80


def test_the_map_and_revealing_bring_far_nodes_into_view(user):
    user.open(wide())
    user.session.reveal("Flu")
    assert user.canvas.shows_states
    assert user.port.rect().contains(user.head("Flu"))
    overview = user.canvas.overview
    QTest.mouseClick(overview, LEFT, PLAIN, QPoint(overview.width() - 9, overview.height() // 2))
    assert user.port.rect().contains(user.head("Sweat"))
    assert user.session.selection == ("Flu",)


def test_dragged_files_are_left_to_the_window(user):
    assert not user.canvas.acceptDrops()
    assert not user.port.acceptDrops()


def test_an_edit_keeps_the_shapes_that_it_does_not_touch():
    net = clinic()
    before = Drawing().redrawn(net)
    after = before.redrawn(edits.move_nodes(net, {"Cold": (5, 5)}))
    assert [name for name in net.names if after.cards[name] is not before.cards[name]] == ["Cold"]
    assert after.links == before.links


@given(points, st.none() | st.tuples(points, points), st.booleans())
def test_an_arrow_runs_from_edge_to_edge(centre, bends, compact):
    source, target = Card(clinic()["Flu"], compact), Card(clinic()["Fever"], compact, centre)
    assume(not grown(source.rect, 2).intersects(target.rect))
    arrow = Link(source, target, ((0, 0), *bends, centre) if bends else ()).arrow
    for card, end in ((source, arrow.tail), (target, arrow.tip)):
        point = complex(end.x(), end.y())
        assert not card.covers(point)
        assert card.covers(point + 0.02 * (card.centre - point))
