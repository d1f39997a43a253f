"""The forms of components, diagnostic tests and logits, by mouse and keys."""

import math

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from pgmstudio.model import Mark, edits
from pgmstudio.ui.kinds.editors import ComponentEditor, DiagnosticEditor, LogitEditor
from tests.ui.table.driving import Key, click, clinic, open_inspector, press, write


def editor_of(qtbot, session, editor, name):
    network = clinic()
    network = edits.update_node(network, name, distribution=editor.start(network, network[name]))
    inspector = open_inspector(qtbot, session, network, name)
    qtbot.waitUntil(lambda: session.reasoner.fresh)
    return inspector, inspector.findChild(editor)


def type_in(box, text):
    QApplication.processEvents()
    box.setFocus()
    box.selectAll()
    write(text)


def choose_next(choice):
    choice.setFocus()
    press(Key.Key_Down)


def rows(session, name):
    return session.network[name].distribution.expanded().rows


def test_a_component_is_a_placeholder_until_rate_and_time_are_typed(qtbot, session):
    _inspector, form = editor_of(qtbot, session, ComponentEditor, "Flu")
    type_in(form.boxes[None, 0, 0], "2e-6\t")
    assert session.network["Flu"].distribution.mark is Mark.PLACEHOLDER
    write("\t10\n")
    choose_next(form.choices["time unit"])
    assert rows(session, "Flu")[0, 0] == pytest.approx(-math.expm1(-2e-6 * 240))
    assert session.network["Flu"].distribution.mark is Mark.NONE


def test_a_test_keeps_the_table_and_explains_an_impossible_pair(qtbot, session):
    _inspector, form = editor_of(qtbot, session, DiagnosticEditor, "Cough")
    assert [box.text() for box in form.boxes.values()] == ["80%", "70%", "2.667", "0.2857"]
    assert "22.86%" in form.predictions.text()
    type_in(form.boxes["LR−"], "2")
    with qtbot.waitSignal(form.refused) as refusal:
        write("\n")
    assert "must lower them" in refusal.args[0]
    assert form.boxes["LR−"].selectedText() == "2"
    press(Key.Key_Escape)
    assert form.boxes["LR−"].text() == "0.2857"
    type_in(form.boxes["LR+"], "9\t0,2\n")
    assert session.network["Cough"].distribution.pair == (9, 0.2)
    assert form.boxes["Sensitivity"].text() == "81.82%"
    click(form.ticks[0, 0], QPoint(6, form.ticks[0, 0].height() // 2))
    assert "Nobody" in form.caution.text()


def test_a_multinomial_logit_from_odds_ratios(qtbot, session):
    _inspector, form = editor_of(qtbot, session, LogitEditor, "Fever")
    type_in(form.boxes[None, 0, 1], "70%\t10%\n")
    type_in(form.boxes[0, 0, 2], "11\n")
    before = rows(session, "Fever")
    assert before[0] == pytest.approx([0.1, 0.35, 0.55])
    choose_next(form.choices["scale"])
    assert form.boxes[0, 0, 2].text() == "2.3979"
    assert QApplication.focusWidget() is form.choices["scale"]
    assert rows(session, "Fever") == pytest.approx(before)
