import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from pgmstudio.model import Mark, Table, edits
from pgmstudio.model.kinds.formula import Formula
from pgmstudio.model.kinds.gate import Gate
from tests.gates import fever


@pytest.fixture
def opened(studio):
    def open_with(distribution, kind=None, **options):
        studio.session.open(fever(distribution, **options))
        studio.session.select(["Fever"])
        studio.settle()
        tab = studio.window.inspector.table
        if kind:
            studio.click(tab.chooser)
            view = tab.chooser.view()
            view.setCurrentIndex(view.model().index(tab.chooser.findData(kind), 0))
            QTest.keyClick(view, Qt.Key.Key_Return)
            studio.settle()
            studio.activate()
        return tab.kind

    return open_with


def gate_of(studio):
    return studio.session.network["Fever"].distribution


def test_three_answers_make_a_noisy_or(studio, opened):
    form = opened(Table.placeholder((2, 2, 2)), "Noisy-OR").editor.form
    studio.click(form.answers[0][0])
    studio.type("10\n80%\n")
    assert gate_of(studio).mark is Mark.REVIEW
    studio.type("2 in 5\n")
    assert gate_of(studio).mark is Mark.NONE
    assert_allclose(gate_of(studio).expanded().rows[1:, 0], [0.8, 0.4, 0.1])
    studio.click(form.answers[0][0])
    studio.type("5\n")
    assert [line[0].text() for line in form.answers] == ["5%", "80%", "40%"]
    studio.press("Ctrl+Z")
    assert [line[0].text() for line in form.answers] == ["10%", "80%", "40%"]


def test_an_answer_below_the_leak_stays_to_be_mended(studio, opened):
    pane = opened(start := Gate.noisy_or([0.5, 0.5], 0.2))
    studio.click(field := pane.editor.form.answers[1][0])
    studio.type("5\n")
    assert "20%" in pane.error.text() and field.text() == "5" and gate_of(studio) == start
    studio.press("Escape")
    assert field.text() == "60%" and not pane.error.isVisible()
    studio.click(pane.editor.own, QPoint(8, 8))
    assert field.text() == "50%"


def test_states_are_chosen_by_keyboard(studio, opened):
    editor = opened(Gate.noisy_or([0.8, 0])).editor
    for box in editor.form.boxes:
        box.setFocus()
        studio.press("Up")
    studio.click(editor.form.answers[2][0])
    studio.type("30\n")
    editor.order[0].setFocus()
    studio.press("Down")
    assert gate_of(studio) == Gate.noisy_or([0.8, 0.3], effect=1, harmless=0)


def test_an_and_asks_what_remains_when_one_is_lacking(studio, opened):
    studio.click(opened(Table.placeholder((2, 2, 2)), "Noisy-AND").editor.form.answers[0][0])
    studio.type("90\n18\n0\n")
    assert_allclose(gate_of(studio).expanded().rows[:, 0], [0.9, 0, 0.18, 0], atol=1e-15)


def test_a_max_has_a_column_for_each_grade(studio, opened):
    pane = opened(Table.placeholder((2, 2, 3)), "Noisy-MAX", states=("severe", "mild", "none"))
    studio.click(pane.editor.form.answers[0][0])
    studio.type("5\t2\t50\t30\t")
    assert_allclose(gate_of(studio).expanded().rows[[1, 3]], [[0.3, 0.5, 0.2], [0.02, 0.05, 0.93]])


def test_a_converted_table_says_how_far_off_it_is(studio, opened):
    table = Table([[[0.2, 0.8], [0.7, 0.3]], [[0.6, 0.4], [0.1, 0.9]]])
    editor = opened(table, "Noisy-OR").editor
    gap = abs(gate_of(studio).expanded().rows - table.rows).max()
    assert editor.gap.isVisible() and f"{100 * gap:.1f} percentage points" in editor.gap.text()


def test_the_editor_follows_a_new_parent_and_typing_outlives_a_selection(studio, opened):
    editor = opened(Gate.noisy_or([0.8, 0.4])).editor
    studio.session.edit("add", lambda net: edits.add_arc(edits.add_node(net, "Heat"), "Heat", "Fever"))
    studio.settle()
    assert editor.idle.text() == "No effect yet: Heat."
    studio.click(editor.form.answers[3][0])
    studio.type("25")
    studio.session.select(["Flu"])
    assert gate_of(studio).blocks[2][0, 0] == pytest.approx(0.25)


def test_tab_goes_through_the_numbers_and_then_the_choices(studio, opened):
    editor = opened(Gate.noisy_or([0.8, 0.4])).editor
    studio.click(editor.form.answers[0][0])
    for widget in [*(line[0] for line in editor.form.answers), *editor.form.boxes, *editor.order, editor.own]:
        assert studio.window.focusWidget() is widget
        studio.type("\t")


def test_a_refused_answer_stays_in_sight_among_many_causes(studio, opened):
    form = opened(Gate.noisy_or([0.5] * 40, 0.2), causes=tuple(map(str, range(40)))).editor.form
    studio.qtbot.waitUntil(lambda: len(form.boxes) == 40)
    assert {line[0].text() for line in form.answers[1:]} == {"60%"} and form.boxes[39].currentText() == "no"
    studio.click(form.answers[0][0])
    studio.type("\n" * 40 + "5\n")
    field = form.answers[40][0]
    assert field.hasFocus() and field.text() == "5"
    studio.qtbot.waitUntil(lambda: field.visibleRegion().boundingRect() == field.rect())


def test_the_preview_starts_with_no_cause_and_the_keyboard_in_the_numbers(studio, opened):
    pane = opened(Gate.noisy_or([0.8, 0.4], 0.05))
    assert [pane.preview.index(0, column).data() for column in range(3)] == ["no", "no", "5%"]
    studio.window.inspector.focus_table()
    assert pane.editor.form.answers[0][0].hasFocus()


def test_a_gate_of_three_causes_fits_a_small_screen(studio, opened):
    studio.window.resize(1366, 745)
    editor = opened(Table.placeholder((2, 2, 2, 2)), "Noisy-OR", causes=("Flu", "Cold", "Heat")).editor
    for widget in (*editor.form.boxes, *editor.order, editor.own):
        assert widget.visibleRegion().boundingRect().height() == widget.height()


def test_a_bare_one_is_taken_as_certain_only_when_confirmed(studio, opened):
    pane = opened(start := Gate.noisy_or([0.5, 0.5]))
    studio.click(pane.editor.form.answers[1][0])
    studio.type("1\n")
    assert gate_of(studio) == start and "Enter again" in pane.error.text()
    studio.type("\n1\n%\n")
    assert_allclose(gate_of(studio).expanded().rows[1:3, 0], [1, 0.01])


def test_a_broken_formula_offers_no_review(studio, opened):
    pane = opened(Formula("Flu or Cold"))
    assert pane.editor.change("type", lambda formula: formula.typed("Flu or"))
    assert gate_of(studio).mark is Mark.REVIEW and not pane.accept.isVisible()
