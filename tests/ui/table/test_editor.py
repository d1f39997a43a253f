import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from pgmstudio.model import Mark, Network, Node, Table, edits
from pgmstudio.ui.table.view import TableView
from tests.kinds import many_causes
from tests.ui.table.driving import (
    FEVER,
    Key,
    Modifier,
    click,
    click_cell,
    clinic,
    open_inspector,
    press,
    rows,
    write,
)

CTRL, SHIFT = Modifier.ControlModifier, Modifier.ShiftModifier


@pytest.fixture
def table(qtbot, session):
    inspector = open_inspector(qtbot, session)
    yield inspector.table.rows


def line(table, number):
    grid = table.view.model()
    return [grid.index(number, column).data() for column in range(grid.columnCount())]


def paste(text):
    QApplication.clipboard().setText(text)
    press(Key.Key_V, CTRL)


def test_shows_parents_percentages_and_sums(table):
    assert table.summary.text() == "given Flu and Age · 8 free parameters"
    assert line(table, 1) == ["Yes", "Old", "20%", "30%", "50%", "100%"]
    assert line(table, 3)[2] == "33.33%"


def test_a_whole_table_is_typed_without_the_mouse(table, session):
    write("0.2\n30%\n1/2\n" + "0,1\t1 in 10\t80\t" + "5\n15=" + "100%\n0\n=")
    assert rows(session) == [[0.2, 0.3, 0.5], [0.1, 0.1, 0.8], [0.05, 0.15, 0.8], [1, 0, 0]]
    assert not table.draft.isVisible()


def test_two_state_rows_complete_themselves_and_are_skipped(table, session):
    session.reveal("Cough", 0)
    write("90\n1e-4\n")
    assert rows(session, "Cough") == [[0.9, 0.1], [0.0001, 0.9999]]


def test_opening_a_cell_changes_nothing(table, session):
    session.reveal("Fever", 3)
    write("\n\n\n\n")
    assert table.view.place == (3, 4)
    assert session.history.undo_label is None


@pytest.mark.parametrize("refused", ["1", "lots"])
def test_typing_replaces_a_refused_text(table, session, refused):
    session.reveal("Cough", 0)
    write(f"{refused}\n90\n")
    assert rows(session, "Cough")[0] == [0.9, 0.1]


def test_a_bare_one_is_refused_in_place_and_a_fraction_is_explained(table, session):
    write("1\n")
    assert "Enter again if so, or add % for 1%" in table.error.text()
    assert table.view.editor.hasFocus()
    assert session.history.undo_label is None
    press(Key.Key_Escape)
    write("0.5")
    assert table.hint.isVisible()
    assert table.hint.text().startswith("0.5 is read as 50%")


@pytest.mark.parametrize(
    ("key", "button", "expected"),
    [
        ("=", "remainder", [0.3, 0, 0.7]),
        ("n", "normalise", [0.25, 1 / 6, 7 / 12]),
        (Key.Key_Delete, "discard", FEVER[0]),
    ],
)
def test_a_draft_stays_until_it_is_settled(table, session, key, button, expected):
    write("30\n")
    assert rows(session) == FEVER
    assert line(table, 0)[2:] == ["30%", "20%", "70%", "120%"]
    assert "20% over" in table.draft.message.text()
    assert "old row" in table.draft.message.text()
    for settle in (lambda: press(key), lambda: click(getattr(table.draft, button))):
        click_cell(table.view, 0, 3)
        settle()
        assert rows(session)[0] == pytest.approx(expected)
        assert not table.draft.isVisible()
        session.undo()


def test_half_typed_text_goes_to_its_own_node(table, session):
    session.reveal("Cough", 1)
    write("45")
    session.select(["Flu"])
    assert rows(session, "Cough")[1] == [0.45, 0.55]
    assert rows(session, "Flu") == [[0.1, 0.9]]
    assert table.view.grid.node.name == "Flu"


def test_half_typed_text_stays_out_of_another_model(table, session):
    write("45")
    session.open(clinic())
    session.select(["Fever"])
    assert session.network == clinic()


def test_unreadable_text_that_is_left_behind_is_reported(table, session, qtbot):
    write("2x")
    with qtbot.waitSignal(session.notice) as notice:
        session.select(["Flu"])
    assert "“Fever”" in notice.args[0]
    assert session.network == clinic()


def test_a_paste_is_one_step_and_a_bad_one_changes_nothing(table, session):
    paste("10\t10\t80\r\n20\toops\t60\r\n")
    assert "Line 2, column 2" in table.error.text()
    assert session.history.undo_label is None
    paste("10\t10\t80\r\n20\t20\t60\r\n\r\n")
    assert rows(session)[:2] == [[0.1, 0.1, 0.8], [0.2, 0.2, 0.6]]
    session.undo()
    assert rows(session) == FEVER


@pytest.mark.parametrize("modifier", [CTRL, CTRL | SHIFT])
def test_a_copied_table_pastes_back_exactly(table, session, modifier):
    press(Key.Key_A, CTRL)
    press(Key.Key_C, modifier)
    press("u")
    assert rows(session) == [FEVER[3]] * 4
    press(Key.Key_V, CTRL)
    assert rows(session) == FEVER


def test_fill_down_keeps_to_the_filtered_rows(table, session):
    header = table.view.header
    click(header.viewport(), QPoint(header.sectionViewportPosition(1) + 15, 10))
    menu = table.menus.menu
    click(menu, menu.actionGeometry(next(a for a in menu.actions() if a.text() == "Only Old")).center())
    assert table.filter_text.text() == "2 of 4 rows · Age: Old"
    click_cell(table.view, 0, 2)
    click_cell(table.view, 1, 4, SHIFT)
    press(Key.Key_D, CTRL)
    assert rows(session) == [*FEVER[:3], FEVER[1]]
    session.reveal("Fever", 2)
    assert line(table, table.view.place[0])[:2] == ["No", "Young"]


def test_parents_are_reordered_by_key_and_by_drag(table, session, qtbot):
    click_cell(table.view, 1, 0)
    press(Key.Key_Right, Modifier.AltModifier)
    assert session.node.parents == ("Age", "Flu")
    assert table.view.place == (2, 1)
    assert line(table, 2) == ["Old", "Yes", "20%", "30%", "50%", "100%"]
    header = table.view.header
    end = header.sectionViewportPosition(2) - 6
    QTest.mousePress(header.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(10, 10))
    for x in (40, end):
        QTest.mouseMove(header.viewport(), QPoint(x, 10))
    QTest.mouseRelease(header.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(end, 10))
    qtbot.waitUntil(lambda: session.network == clinic())
    assert header.visualIndex(0) == 0


def test_rows_are_marked_reviewed(table, session):
    session.edit("add arc", lambda net: edits.add_arc(net, "Cough", "Fever"))
    assert table.review.message.text() == "8 rows to review"
    press("r")
    assert session.node.distribution.marked_rows(Mark.REVIEW).tolist() == list(range(1, 8))
    click(table.review.button)
    assert not table.review.isVisible()


def test_a_long_table_keeps_its_place_and_reads_only_rows_in_sight(qtbot, session, monkeypatch):
    parents = [Node(f"p{n}", tuple("abcdefghij"), (), Table.placeholder([10])) for n in range(5)]
    child = Node("c", ("Yes", "No"), [p.name for p in parents], Table.placeholder([10] * 5 + [2]))
    inspector = open_inspector(qtbot, session, Network((*parents, child)), "c")
    view, asked = inspector.table.rows.view, []
    monkeypatch.setattr(view.grid, "text", lambda line, column: asked.append(line) or "")
    session.reveal("c", 54_321)
    press(Key.Key_Up)
    top = view.verticalScrollBar().value()
    write("25\n")
    assert rows(session, "c")[54_320] == [0.25, 0.75]
    session.undo()
    assert (view.place, view.verticalScrollBar().value()) == ((54_321, 5), top)
    press(Key.Key_A, CTRL)
    paste("30%\t70%")
    view.repaint()
    assert np.all(session.node.distribution.rows == [0.3, 0.7])
    assert 0 < len(set(asked)) < 50


def test_a_large_block_is_pasted_in_the_background(qtbot, session, settle):
    parent = Node("p", [f"s{n}" for n in range(3000)], (), Table.placeholder([3000]))
    child = Node("c", ("Yes", "No"), ["p"], Table.placeholder([3000, 2]))
    inspector = open_inspector(qtbot, session, Network((parent, child)), "c")
    paste("25%\t75%\n" * 3000)
    assert session.history.undo_label is None
    session.select(["p"])
    settle(session)
    assert rows(session, "c") == [[0.25, 0.75]] * 3000
    assert inspector.table.heading.text() == "p"


def test_no_remainder_is_offered_when_nothing_remains(table):
    write("90\n")
    assert table.draft.isVisible() and not table.draft.remainder.isEnabled()
    assert "remainder" not in table.draft.message.text()


def test_a_table_of_many_parents_opens_at_the_edge_of_a_column(studio):
    studio.window.resize(1366, 740)
    studio.session.open(edits.to_table(many_causes(8), "effect"))
    studio.session.select(["effect"])
    studio.settle()
    view = studio.window.findChild(TableView)
    assert view.horizontalScrollBar().value() > 0 and studio.window.inspector.table.rows.given.isVisible()
    assert view.columnViewportPosition(view.columnAt(0)) == 0


@pytest.mark.parametrize(
    ("typed", "share"), [("0.2\n1\n", 1), ("20\n1\n", 0.01), ("1\n\n1\n", 1), ("100\n1\n%\n", 0.01)]
)
def test_a_bare_one_follows_the_last_bare_number_or_is_asked_about(table, session, typed, share):
    session.reveal("Cough", 0)
    write(typed)
    assert rows(session, "Cough")[1][0] == share
    assert typed.endswith("%\n") or table.hint.text().startswith(f"1 is read as {share:.0%}.")


def test_a_bare_one_is_never_guessed_in_another_table(table, session):
    write("0.2\n")
    session.reveal("Cough", 0)
    write("1\n")
    session.select(["Flu"])
    assert rows(session, "Cough")[0] == [0.8, 0.2]


def test_frozen_parents_keep_room_for_their_states(studio):
    studio.window.resize(1366, 700)
    studio.window.docks.fit()
    studio.open("alarm")
    studio.session.select(["VentLung"])
    studio.settle()
    view = studio.window.inspector.table.rows.view
    assert view.frozen.isVisible()
    for column, parent in enumerate(view.grid.parents):
        assert view.columnWidth(column) > max(map(view.fontMetrics().horizontalAdvance, parent.state_labels))


def test_parents_stay_in_sight_while_many_states_scroll(qtbot, session):
    parent = Node("p", tuple(map(str, range(40))), (), Table.placeholder((40,)))
    child = Node("c", tuple("abcdefghijklmnop"), ("p",), Table.placeholder((40, 16)))
    inspector = open_inspector(qtbot, session, Network((parent, child)), "c")
    view = inspector.table.rows.view
    for key in [Key.Key_Down] * 30 + [Key.Key_Right] * 15 + [Key.Key_Left] * 12:
        press(key)
        assert view.visualRect(view.currentIndex()).left() >= view.frozen.width()
    assert view.frozen.isVisible() and view.horizontalScrollBar().value() > 0
    assert view.frozen.rowViewportPosition(30) == view.rowViewportPosition(30)
    click_cell(view.frozen, 28, 0)
    assert view.place == (28, 0) and view.hasFocus()
