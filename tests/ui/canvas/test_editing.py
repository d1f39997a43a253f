"""Nodes, arcs and notes, made and changed by pointer and by keyboard."""

from dataclasses import replace
from itertools import pairwise

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from pgmstudio.model import Network, Note, edits
from pgmstudio.model.plates import Column, Plate
from pgmstudio.ui.canvas import clipboard
from pgmstudio.ui.canvas.commands import COLOURS
from pgmstudio.ui.session import Session
from tests.networks import marginals
from tests.ui.canvas.conftest import LEFT, PLAIN, SHIFT, User, clinic


def test_a_new_node_and_its_name_are_one_step(user):
    user.double_click(user.at(300, 170))
    user.type("Cough")
    assert user.net["Cough"].position == pytest.approx((300, 170), abs=1)
    assert (user.session.selection, user.steps()) == (("Cough",), 1)
    assert user.canvas.hasFocus()


def test_a_name_that_is_taken_is_refused_beside_the_editor(user):
    user.press("N")
    user.type("Flu")
    assert user.canvas.bubble.isVisible()
    assert "already a node named “Flu”" in user.canvas.bubble.text()
    user.press("Escape")
    assert user.net.names[-1] == "Node"
    assert not user.canvas.bubble.isVisible()


def test_clicking_elsewhere_keeps_the_typed_name(user):
    user.press("N")
    QTest.keyClicks(QApplication.focusWidget(), "Cough")
    user.click(user.head("Flu"))
    assert (user.net.names[-1], user.steps()) == ("Cough", 1)


def test_renaming_edits_the_title_if_there_is_one(user):
    user.click(user.canvas.state_point("Flu", "Yes"))
    user.double_click(user.head("Cold"))
    user.type("Chill")
    user.click(user.head("Flu"))
    user.press("F2")
    user.type("Influenza")
    assert (user.net["Cold"].title, user.session.findings) == ("Chill", {"Influenza": "Yes"})


def test_a_preset_is_dragged_in_or_clicked(user):
    user.press("I")
    preset = next(each for each in user.canvas.presets.presets if each.states == ("Low", "Normal", "High"))
    end = preset.mapFromGlobal(user.port.mapToGlobal(user.at(300, 170)))
    for escape in (True, False):
        QTest.mousePress(preset, LEFT)
        QTest.mouseMove(preset, end)
        user.port.repaint()
        if escape:
            user.press("Escape")
        QTest.mouseRelease(preset, LEFT, PLAIN, end)
    user.type("Pulse")
    assert (user.net["Pulse"].states, user.steps()) == (preset.states, 1)
    assert user.net["Pulse"].position == pytest.approx((300, 170), abs=1)
    preset.setFocus()
    user.press("Return", "Return")
    new, *others = (card.rect for card in reversed(user.canvas.drawing.cards.values()))
    assert len(others) == 5
    assert not any(map(new.intersects, others))


def test_the_handle_draws_an_arc_and_tells_the_size_of_the_table(user):
    user.hold(user.handle("Cold"), user.head("Fever"))
    assert "4 rows × 3 states" in user.canvas.bubble.text()
    user.release(user.head("Fever"))
    assert (user.net["Fever"].parents, user.steps()) == (("Flu", "Cold"), 1)


def test_a_cycle_is_named_and_refused(user):
    user.hold(user.handle("Sweat"), user.head("Flu"))
    assert "Sweat → Flu → Fever → Sweat" in user.canvas.bubble.text()
    user.release(user.head("Flu"))
    assert user.steps() == 0


def test_dropping_an_arc_on_empty_canvas_makes_a_child(user):
    user.drag(user.handle("Cold"), user.at(300, 170))
    user.type("Sneeze")
    assert (user.net["Sneeze"].parents, user.steps()) == (("Cold",), 1)


def test_either_end_of_an_arc_can_be_reconnected(user):
    user.drag(user.at(0, 50), user.head("Cold"))
    assert user.net["Fever"].parents == ("Cold",)
    assert (user.net["Fever"].distribution.rows == clinic()["Fever"].distribution.rows).all()
    user.settle()
    tip = user.canvas.drawing.links["Cold", "Fever"].arrow.tip
    user.drag(user.canvas.mapFromScene(tip), user.head("Flu"))
    assert (set(user.net.arcs), user.steps()) == ({("Cold", "Flu"), ("Fever", "Sweat")}, 2)


@pytest.mark.parametrize(
    "start", [(0, -20), (0, 30), (0, 120), (150, 100)], ids=["move", "arc", "end", "band"]
)
def test_escape_cancels_a_gesture(user, start):
    user.hold(user.at(*start), user.head("Cold"))
    assert user.canvas.gesture is not None
    user.press("Escape")
    user.release(user.head("Cold"))
    assert user.steps() == 0
    assert "Cold" not in user.session.selection


def test_reversing_an_arc_tells_of_the_arcs_it_adds(user):
    user.click(user.at(150, 260))
    user.press("R")
    assert user.canvas.selection.arc == ("Sweat", "Fever")
    assert "Flu → Sweat" in user.notices[-1]
    assert marginals(user.net)["Sweat"] == pytest.approx(marginals(clinic())["Sweat"])


def test_arcs_by_keyboard(user):
    user.session.select(["Cold"])
    user.press("A", "Left", "Return")
    assert user.net["Flu"].parents == ("Cold",)
    user.settle()
    user.press("E", "H", "Down", "Return")
    assert user.net["Fever"].parents == ("Flu", "Cold")
    user.settle()
    user.press("Del")
    assert (user.net.arcs, user.steps()) == (clinic().arcs, 3)
    user.session.select(["Cold"])
    user.press("Ctrl+Shift+Down", "A", "C")
    user.type("Thirst")
    assert (user.net["Sweat"].parents, user.net["Thirst"].parents) == (("Fever", "Cold"), ("Sweat",))


def test_the_rubber_band_selects_and_the_selection_moves_together(user):
    user.drag(user.at(-100, -50), user.at(20, 200))
    user.click(user.head("Cold"), SHIFT)
    assert user.session.selection == ("Flu", "Fever", "Cold")
    user.press("G")
    user.drag(user.at(0, -20), user.at(43, 17))
    user.press("Shift+Right")
    assert [node.position for node in user.net] == [(41, 40), (341, 40), (41, 220), (300, 340)]
    assert user.steps() == 2


def test_aligning_and_distributing(user):
    user.press("Ctrl+A")
    for key in ("align-left", "distribute-down"):
        user.commands[key].trigger()
    rects = [card.rect for card in user.canvas.drawing.cards.values()]
    assert len({rect.left() for rect in rects}) == 1
    gaps = [below.top() - above.bottom() for above, below in pairwise(rects)]
    assert gaps == pytest.approx([gaps[0]] * 3, abs=0.02)


def test_notes(user):
    user.press("T", "Escape", "T")
    QTest.keyClicks(QApplication.focusWidget(), "one")
    user.press("Shift+Return")
    user.type("two")
    x, y = user.net.notes[0].position
    user.commands["colour-green"].trigger()
    user.press("Right")
    assert user.net.notes == (Note("one\ntwo", (x + 10, y), COLOURS["Green"]),)
    user.double_click(user.at(x + 20, y + 10))
    user.type("three")
    user.press("Ctrl+D")
    assert [note.text for note in user.net.notes] == ["three", "three"]
    user.press("Del")
    assert (len(user.net.notes), user.steps()) == (1, 6)


def test_cut_and_paste_between_windows(user, qtbot, settle):
    user.session.select(["Fever", "Sweat"])
    user.press("Ctrl+X")
    assert (user.net.names, user.steps()) == (("Flu", "Cold"), 1)
    other = User(qtbot, Session(), settle)
    other.open(Network())
    other.press("Ctrl+V")
    other.settle()
    assert other.session.selection == other.net.names == ("Fever", "Sweat")
    assert marginals(other.net)["Sweat"] == pytest.approx(marginals(clinic())["Sweat"])


def test_a_duplicate_keeps_its_parents_and_covers_nothing(user):
    user.click(user.head("Fever"))
    user.press("Ctrl+D")
    copy, *others = reversed(user.canvas.drawing.cards.values())
    assert (copy.node.name, copy.node.parents) == ("Fever 2", ("Flu",))
    assert not any(copy.rect.intersects(other.rect) for other in others)


def test_arranging_is_one_step(user):
    user.open(edits.move_nodes(clinic(), dict.fromkeys(clinic().names, (0, 0))))
    user.press("L")
    user.settle()
    assert user.net["Flu"].position[1] < user.net["Fever"].position[1] < user.net["Sweat"].position[1]
    assert user.steps() == 1


def test_undoing_during_a_gesture_cancels_it(user):
    user.press("N", "Return")
    user.hold(user.head("Node"), user.at(150, 60))
    user.session.undo()
    user.release(user.at(150, 60))
    user.port.repaint()
    assert user.net == clinic()


@pytest.mark.parametrize(
    ("at", "key"), [((0, -20), "add-child"), ((0, 90), "reverse-arc"), ((300, 170), "paste")]
)
def test_the_context_menu_suits_what_is_under_the_pointer(user, qtbot, at, key):
    with qtbot.waitSignal(user.canvas.context_menu_requested) as asked:
        QApplication.sendEvent(
            user.port, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, user.at(*at), QPoint())
        )
    assert key in asked.args[1]
    assert all(user.commands[each].isEnabled() for each in asked.args[1] if each)


def test_a_whole_plate_is_copied_without_its_rows(user):
    plate = Plate("Visits", ("Fever", "Sweat"), 2, {"Sweat": Column("sweat", ("Yes", "No"))})
    user.open(replace(user.net, plates=(plate,)))
    user.session.select(["Fever", "Sweat"])
    user.press("Ctrl+C", "Ctrl+V")
    user.settle()
    assert user.net.plates == (plate, Plate("Visits 2", ("Fever 2", "Sweat 2"), 2))


def test_many_nodes_are_copied_and_pasted_in_the_background(user, settle, monkeypatch):
    monkeypatch.setattr(clipboard, "MANY_NODES", 1)
    session, before, board = user.session, user.session.network, clipboard.Clipboard(user.canvas.editing)
    session.select(before.names)
    # The first paste comes before the copy has reached the clipboard, and the second after.
    board.copy()
    for copies in (2, 3):
        board.paste()
        assert len(session.network) == (copies - 1) * len(before)
        settle(session)
        assert len(session.network.arcs) == copies * len(before.arcs)
        assert session.selection == session.network.names[-len(before) :]
    session.undo()
    session.undo()
    assert session.network == before


def test_the_palette_comes_with_a_new_node_and_not_with_one_that_undo_brings_back(studio):
    studio.open("asia")
    studio.session.select(["xray"])
    studio.canvas.setFocus()
    studio.press("Del", "Ctrl+Z")
    assert "xray" in studio.session.network and studio.canvas.presets.isHidden()
    studio.click_button("Add node")
    assert studio.canvas.presets.isVisible()
