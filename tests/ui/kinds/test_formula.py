import pytest
from PySide6.QtWidgets import QApplication

import pgmstudio as pgm
from pgmstudio.model import Mark, edits
from pgmstudio.model.formulas.tokens import spelled
from pgmstudio.ui.kinds.chooser import KindChooser
from pgmstudio.ui.kinds.formula import FormulaEditor
from tests.kinds import many_causes

SAVED = "failed if at least 2 of (PumpA is failed, PumpB is failed, PumpC is failed)"


def editor_of(studio):
    return next(each for each in studio.window.findChildren(FormulaEditor) if each.isVisible())


@pytest.fixture
def editor(studio):
    studio.open("pump-reliability")
    studio.session.reveal("Pumps", 0)
    studio.settle()
    return editor_of(studio)


def retype(studio, editor, text):
    studio.click(editor.box.viewport())
    studio.press("Ctrl+A")
    studio.type(text)


def offered():
    return {action.text(): action for action in QApplication.activePopupWidget().actions()}


def formula(studio, name="Pumps"):
    return studio.session.network[name].distribution


def test_typing_changes_beliefs_at_each_pause_and_is_one_undo_step(studio, editor, qtbot):
    retype(studio, editor, "failed if pump a is failed")
    qtbot.waitUntil(lambda: formula(studio).text != SAVED)
    studio.type(" and pump b is failed\n")
    assert studio.belief("Pumps", "failed") == pytest.approx(studio.belief("PumpA", "failed") ** 2)
    assert "does not use “PumpC”" in editor.readings.text()
    studio.session.undo()
    studio.settle()
    assert editor.box.text == formula(studio).text == SAVED


def test_an_error_is_shown_in_place_and_outlasts_a_visit_elsewhere(studio, editor):
    before = studio.belief("Pumps", "failed")
    retype(studio, editor, "failed if PumpA is faild")
    for name in ("Power", "Pumps"):
        studio.session.select([name])
        studio.settle()
    editor = editor_of(studio)
    assert [mark.cursor.selectedText() for mark in editor.box.extraSelections()] == ["faild"]
    assert "Did you mean “failed”?" in editor.error.text() and SAVED in editor.in_use.text()
    assert studio.belief("Pumps", "failed") == before
    assert formula(studio, "Power").mark == Mark.NONE
    studio.click(editor.revert)
    assert studio.session.network == pgm.load("pump-reliability")


def test_words_are_inserted_from_menus(studio, editor, qtbot):
    retype(studio, editor, "failed if")
    for path in (["any of (…)"], ["Pump B", "PumpB is failed"]):
        studio.click(editor.insert)
        for text in path:
            qtbot.waitUntil(lambda text=text: text in offered())
            menu = QApplication.activePopupWidget()
            studio.click(menu, menu.actionGeometry(offered()[text]).center())
    studio.window.commit_typing()
    assert formula(studio).text == "failed if any of (PumpB is failed)"


def test_the_text_follows_a_renamed_parent_and_outlasts_a_deleted_one(studio, editor):
    studio.session.edit("rename", lambda net: edits.rename_node(net, "PumpC", "Spare"))
    studio.settle()
    assert editor.box.text == SAVED.replace("PumpC", "Spare")
    studio.session.edit("delete", lambda net: edits.remove_nodes(net, ["Spare"], lambda _: [0.9, 0.1]))
    studio.settle()
    assert "Spare" in editor.error.text() and editor.in_use.isVisible()
    assert "Spare" in editor.box.text


def test_choosing_the_kind_keeps_the_numbers_until_a_formula_is_typed(studio):
    studio.open("asia")
    studio.session.reveal("either", 0)
    studio.settle()
    before = studio.belief("either", "yes")
    chooser = studio.window.findChild(KindChooser)
    studio.click(chooser)
    view = chooser.view()
    view.setCurrentIndex(view.model().index(chooser.findData("Formula"), 0))
    studio.qtbot.keyClick(view, "\r")
    studio.settle()
    assert studio.belief("either", "yes") == pytest.approx(before)
    retype(studio, editor_of(studio), "tub or lung\n")
    assert formula(studio, "either").mark == Mark.NONE
    assert studio.belief("either", "yes") == pytest.approx(before)


def test_a_large_formula_is_worked_out_behind_the_window_and_never_lost(studio):
    studio.session.open(many_causes(16))
    names = studio.session.network["effect"].parents
    studio.session.select(["effect"])
    studio.window.inspector.table.kind.choose("Formula")
    studio.settle()
    box = editor_of(studio).box
    for word, finish in (("any", studio.settle), ("all", studio.window.commit_typing)):
        before, text = formula(studio, "effect"), f"{word} of ({', '.join(map(spelled, names))})"
        box.setPlainText(text)
        studio.qtbot.keyClick(box, "\r")
        assert formula(studio, "effect") is before
        finish()
        assert formula(studio, "effect").text == text
