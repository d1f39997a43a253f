"""The menu bar, Ctrl+K, and the keys that move between the parts of the window."""

import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QPushButton

from pgmstudio.ui import theme
from pgmstudio.ui.menu_bar import PLACES
from pgmstudio.ui.search_words import FIRST, SYNONYMS


def test_every_command_is_in_a_short_menu_under_a_letter_of_its_own(studio):
    studio.open("asia")
    assert {command.key for command, _ in studio.window.commands} == PLACES.keys() >= {*SYNONYMS, *FIRST}
    for menu in studio.window.menuBar().findChildren(QMenu):
        names = [action.text() for action in menu.actions() if action.text()]
        menu.aboutToShow.emit()
        letters = re.findall("&([a-z])", "".join(action.text() for action in menu.actions()).lower())
        assert len(set(letters)) == len(names) <= 14, names
        menu.aboutToHide.emit()
        assert [action.text() for action in menu.actions() if action.text()] == names


def test_letters_lead_through_the_menus(studio):
    studio.press("Alt+F")
    for key in (Qt.Key.Key_N, Qt.Key.Key_F):
        QTest.keyClick(QApplication.activePopupWidget(), key)
    assert studio.session.network.undirected


def test_the_words_of_other_programs_find_our_commands(studio):
    studio.open("alarm")
    finder = studio.window.finder
    for typed, text in {
        "CPT": "Edit table\nSelect a node first.",
        "evidence": "Add a finding…",
        "compile": "Method: Automatic (exact if possible)",
        "layout": "Arrange",
        "value of information": "Diagnosis and next test",
        "learn parameters": "Fit to data…",
        "simulate cases": "Sample…",
    }.items():
        studio.press("Ctrl+K")
        studio.type(typed)
        assert finder.list.item(0).text() == text
        studio.press("Escape")


def test_undo_still_works_when_the_control_with_the_keyboard_goes(studio):
    studio.open("asia")
    for name in ("xray", "dysp"):
        studio.click_state(name, "yes")
    studio.window.findings.findChildren(QPushButton)[-1].setFocus()
    studio.press("Ctrl+Z", "Ctrl+Z")
    assert not studio.session.findings


@pytest.mark.parametrize("key", ["F6", "Shift+F6"])
def test_one_key_goes_round_the_window_and_shows_where_it_is(studio, key):
    window = studio.window
    studio.open("asia")
    studio.command("Sensitivity")
    areas = [window.panels, window.inspector, studio.canvas]
    for area in [*(areas if key == "F6" else areas[::-1]), window.workbench]:
        studio.press(key)
        focus = QApplication.focusWidget()
        assert area.isAncestorOf(focus)
        assert focus.grab().toImage().pixelColor(0, 5) == QColor(theme.colours().accent)
    studio.press("Ctrl+W")
    assert window.isVisible() and window.workbench.isHidden() and studio.canvas.hasFocus()


def test_the_shortcut_of_a_command_that_does_not_apply_says_why(studio):
    studio.open("casino")
    for widget in (studio.canvas, studio.window.finder):
        studio.window.notices.dismiss("message")
        widget.setFocus()
        studio.press("Ctrl+P")
        assert "consultation report" in studio.notice() and "changes over time" in studio.notice()
    studio.press("Ctrl+Shift+K")
    assert studio.notice() == "“Save findings as a case” is not available now."
