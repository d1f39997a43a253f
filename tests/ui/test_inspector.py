from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QApplication

from pgmstudio.model import Role, edits
from pgmstudio.ui import theme
from pgmstudio.ui.table.view import TableView
from tests.ui.table.driving import (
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


@pytest.fixture
def inspector(qtbot, session):
    return open_inspector(qtbot, session)


def turn_to(inspector, page):
    bar = inspector.tabBar()
    click(bar, bar.tabRect(inspector.indexOf(page.parentWidget())).center())
    QApplication.processEvents()
    return page


def retype(field, text):
    click(field)
    press(Key.Key_A, Modifier.ControlModifier)
    write(text)


def bar_lengths(widget, colour):
    """The lengths, top to bottom, of the solid bars of this colour."""
    QApplication.processEvents()
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1)
    lengths = (pixels == QColor(colour).rgb()).sum(axis=1)
    return [int(now) for above, now in pairwise(lengths) if now > 8 and above <= 8]


def test_states_are_added_renamed_and_reordered(inspector, session):
    page = turn_to(inspector, inspector.page("States"))
    session.set_findings("find", {"Fever": "None"})
    retype(page.new_state, "Extreme\n")
    click_cell(page.list, 0, 0)
    press(Key.Key_F2)
    write("Absent\n")
    QApplication.processEvents()
    press(Key.Key_Down, Modifier.AltModifier)
    assert session.node.states == ("Mild", "Absent", "High", "Extreme")
    assert page.list.currentItem().text() == "Absent"
    assert session.findings == {"Fever": "Absent"}
    assert rows(session)[0] == [0.2, 0.1, 0.7, 0]


def test_a_repeated_state_is_refused_in_place(inspector, session):
    page = turn_to(inspector, inspector.page("States"))
    click(page.buttons["Rename"])
    write("Mild\n")
    QApplication.processEvents()
    assert "twice" in page.error.text()
    assert page.list.item(0).text() == "None"
    assert session.network == clinic()


@pytest.mark.parametrize(("downs", "expected"), [(0, [2 / 9, 7 / 9]), (1, [0.3, 0.7]), (2, [0.2, 0.8])])
def test_the_user_chooses_where_a_removed_state_goes(inspector, session, settle, downs, expected):
    page = turn_to(inspector, inspector.page("States"))
    click_cell(page.list, 0, 0)
    press(Key.Key_Delete)
    assert session.network == clinic()
    for _ in range(downs):
        press(Key.Key_Down)
    press(Key.Key_Return)
    settle(session)
    assert rows(session)[0] == pytest.approx(expected)
    assert not page.removal.isVisible()


def test_a_half_typed_state_goes_to_its_own_node(inspector, session):
    page = turn_to(inspector, inspector.page("States"))
    click(page.buttons["Rename"])
    write("Absent")
    session.select(["Flu"])
    retype(page.new_state, "Maybe")
    session.select(["Age"])
    assert session.network["Fever"].states == ("Absent", "Mild", "High")
    assert session.network["Flu"].states == ("Yes", "No", "Maybe")
    assert [page.list.item(row).text() for row in range(page.list.count())] == ["Young", "Old"]


def test_about_edits_the_node(inspector, session):
    page = turn_to(inspector, inspector.page("About"))
    session.set_findings("find", {"Fever": "High"})
    retype(page.name, "Flu\n")
    assert page.error.isVisible()
    assert "already" in page.error.text()
    retype(page.name, "Pyrexia\t<b>Hot</b>\t")
    press(Key.Key_Down)
    retype(page.description, "Oral\nat rest")
    session.select(["Flu"])
    node = session.network["Pyrexia"]
    assert (node.title, node.role, node.description) == ("<b>Hot</b>", Role.DIAGNOSIS, "Oral\nat rest")
    assert session.findings == {"Pyrexia": "High"}
    assert page.description.toPlainText() == session.node.description == ""


def test_with_no_node_about_edits_the_network(inspector, session):
    session.select([])
    assert inspector.table.advice.isVisible()
    page = turn_to(inspector, inspector.page("About"))
    retype(page.title, "Clinic")
    inspector.commit()
    assert session.network.title == "Clinic"
    session.undo()
    assert page.title.text() == ""


def test_hidden_tabs_and_findings_cost_nothing(inspector, session, settle, monkeypatch):
    for page in (inspector.table, inspector.page("States"), inspector.page("About")):
        monkeypatch.setattr(page, "refresh", lambda: pytest.fail("refreshed"))
    session.set_findings("find", {"Fever": "High"})
    settle(session)
    assert inspector.page("Chart").area.widget() is None


def test_the_chart_draws_beliefs_in_the_theme(inspector, session, settle, qapp):
    session.select(["Flu"])
    page = turn_to(inspector, inspector.page("Chart"))
    session.set_findings("find", {"Cough": "Yes"})
    settle(session)
    yes, no = bar_lengths(page.area, theme.LIGHT.neutral)
    assert yes / (yes + no) == pytest.approx(0.08 / 0.35, abs=0.01)
    yes, no = bar_lengths(page.area, theme.LIGHT.arc)
    assert yes / (yes + no) == pytest.approx(0.1, abs=0.01)
    try:
        theme.apply(qapp, dark=True)
        assert len(bar_lengths(page.area, theme.DARK.neutral)) == 2
    finally:
        theme.apply(qapp, dark=False)
    session.reasoner.dimmed = True
    session.reasoner.changed.emit()
    assert bar_lengths(page.area, theme.LIGHT.neutral) == []


def test_the_chart_shows_no_bars_for_impossible_findings(inspector, session, settle):
    page = turn_to(inspector, inspector.page("Chart"))
    settle(session)
    assert page.area.isVisible()
    session.edit("set", lambda net: edits.set_rows(net, "Flu", 0, [0, 1]))
    session.set_findings("find", {"Flu": "Yes"})
    settle(session)
    assert not page.area.isVisible()
    assert page.error.text() == str(session.reasoner.failure)


@pytest.mark.parametrize("field", ["state", "new state", "name", "title"])
def test_half_typed_text_stays_out_of_another_model(inspector, session, field):
    if field == "state":
        click(turn_to(inspector, inspector.page("States")).buttons["Rename"])
    elif field == "new state":
        click(turn_to(inspector, inspector.page("States")).new_state)
    else:
        click(getattr(turn_to(inspector, inspector.page("About")), field))
    write("Half")
    session.open(clinic())
    QApplication.processEvents()
    inspector.commit()
    assert session.network == clinic()


def test_a_labelled_state_is_renamed_by_its_label_and_keeps_its_name(inspector, session):
    session.edit("label", lambda net: edits.relabel_state(net, "Fever", "None", "No fever"))
    page = turn_to(inspector, inspector.page("States"))
    assert page.list.item(0).text() == "No fever"
    for typed, label in (("Mild", "No fever"), ("Below 38", "Below 38"), ("None", "None")):
        click(page.buttons["Rename"])
        write(f"{typed}\n")
        QApplication.processEvents()
        assert (session.node.states[0], session.node.state_labels[0]) == ("None", label)
    assert not session.node.state_titles


def test_pages_are_built_when_first_shown_and_take_their_place_for_the_tab_key(studio):
    studio.open("asia")
    inspector = studio.window.inspector
    assert [title for title, tab in inspector.tabs.items() if tab.made] == ["Table"]
    assert studio.window.panel["Checks"].made is None and not inspector.findChildren(TableView)
    studio.session.select(["tub"])
    inspector.tabBar().setFocus()
    studio.type("\t" * 4)
    assert inspector.table.rows.view.hasFocus()
    studio.show_tab(inspector, "States")
    inspector.tabBar().setFocus()
    studio.type("\t")
    assert inspector.page("States").isAncestorOf(QApplication.focusWidget())


def test_the_fields_of_about_do_not_overlap(inspector):
    page = turn_to(inspector, inspector.page("About"))
    QApplication.processEvents()
    assert page.description.geometry().bottom() < page.source.geometry().top()
