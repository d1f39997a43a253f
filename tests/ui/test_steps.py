"""Arcs to the next step, in the window."""

import pytest
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog

from pgmstudio.ui import theme
from pgmstudio.ui.canvas.context import menu_keys
from pgmstudio.ui.menu_bar import PLACES
from pgmstudio.ui.timeline.lanes import state_colours
from pgmstudio.ui.window import MainWindow

SHADOW = "Die (previous)"


def choose(studio, name):
    studio.click(studio.canvas.viewport(), studio.canvas.header_point(name))


def test_dragging_back_onto_a_node_lets_it_carry_over(studio):
    studio.open("flu")
    studio.draw_arc("flu", "flu")
    net = studio.session.network
    assert net["flu"].parents == (net.shadows["flu"],)
    assert "first step" in studio.notice("first step")
    assert studio.belief("flu", "yes") == pytest.approx(0.05)
    assert not studio.window.notices.shown["first step"].buttons
    studio.click_button("Close", studio.window.workbench)
    studio.click_button("Open the Timeline")
    assert not studio.window.notices.shown["first step"].buttons
    assert studio.window.workbench.isVisible()
    studio.canvas.setFocus()
    studio.press("Ctrl+Z")
    assert not studio.session.network.temporal
    assert "first step" not in studio.window.notices.shown


def test_the_toolbar_samples_into_the_open_timeline(studio):
    studio.open("casino")
    studio.window.commands["sample-cases"].trigger()
    studio.settle()
    studio.click_button("Draw steps")
    assert len(studio.window.workbench.currentWidget().entry.steps) == 300


def test_what_to_try_stays_in_view_once_a_sample_is_open(studio):
    studio.open("casino")
    assert studio.session.network.description in studio.window.inspector.table.advice.text()


def test_sampled_readings_have_no_digits_far_below_their_noise(studio):
    studio.open("tracking")
    studio.click_button("Sample")
    studio.click_button("Draw steps")
    studio.settle()
    fixes = studio.window.workbench.currentWidget().entry.steps.cells["Fix"]
    assert fixes.to_list() == pytest.approx(fixes.round(1).to_list()) and fixes.n_unique() > 100


def test_the_timeline_colours_the_illness_and_not_its_absence(studio):
    studio.open("flu")
    node = studio.session.network["flu"]
    colours = dict(zip(node.states, state_colours(node), strict=True))
    assert colours == {"yes": QColor(theme.colours().diagnosis), "no": QColor(theme.colours().border)}


def test_a_cycle_is_offered_as_an_arc_to_the_next_step(studio):
    studio.open("casino")
    studio.draw_arc("Roll", "Die")
    assert "cycle" in studio.notice()
    studio.click_button("Draw the arc to the next step")
    assert studio.session.network["Die"].parents == (SHADOW, "Roll (previous)")
    assert "next step" not in studio.window.notices.shown


def test_by_keyboard_and_from_the_menu(studio):
    studio.open("casino")
    choose(studio, "Die")
    assert "connect-next" in menu_keys(studio.canvas.selection, False)
    studio.press("Shift+A", "Down", "Return")
    assert studio.session.network["Roll"].parents == ("Die", SHADOW)
    studio.press("Shift+A", "Return")
    assert studio.session.network["Roll"].parents[-1] == "Roll (previous)"


def test_a_shadow_takes_no_findings_and_can_be_deleted(studio):
    studio.open("casino")
    choose(studio, SHADOW)
    studio.press("1")
    assert not studio.session.findings
    assert "one step earlier" in studio.window.inspector.table.advice.text()
    studio.press("Del")
    assert studio.session.network.names == ("Die", "Roll")


def test_each_step_has_its_own_table(studio):
    studio.open("casino")
    choose(studio, "Die")
    later = studio.session.network["Die"].distribution
    studio.click_button("First step")
    studio.window.inspector.focus_table(0)
    studio.type("80\n")
    assert studio.belief("Die", "Fair") == pytest.approx(0.8)
    assert studio.session.network["Die"].distribution is later
    studio.click_button("Later steps")
    studio.window.inspector.focus_table(0)
    studio.type("70\n")
    assert studio.session.network["Die"].distribution.rows[0, 0] == pytest.approx(0.7)
    assert studio.belief("Die", "Fair") == pytest.approx(0.8)
    choose(studio, "Roll")
    assert not studio.window.inspector.table.steps.isVisible()


def test_unrolling_opens_a_plain_network_in_another_window(studio):
    studio.open("casino")
    studio.command("Unroll")
    dialog = studio.dialog(QDialog)
    dialog.activateWindow()
    studio.settle()
    studio.type("x\n")
    assert "whole number" in dialog.error.text()
    dialog.steps.selectAll()
    studio.type("3\n")
    other = MainWindow.open_windows[-1]
    assert (len(other.session.network), other.session.network.temporal) == (6, False)
    assert studio.session.network.temporal
    other.close_without_asking()


@pytest.mark.parametrize("selected", ["Die", SHADOW])
def test_every_command_and_tab_works_or_says_why_not(studio, selected):
    window = studio.window
    studio.open("casino")
    studio.click_state("Roll", "6")
    start = studio.session.document
    for command, action in list(window.commands):
        if PLACES[command.key][0] in ("File", "Help", "View"):
            continue
        studio.session.apply("start again", start)
        studio.session.select([selected])
        window.commands.refresh()
        if window.commands.reason(command):
            assert not action.isEnabled()
        elif action.isEnabled():
            action.trigger()
            studio.settle()
            while dialog := studio.dialog(QDialog):
                dialog.reject()
            studio.activate()
            studio.press("Escape")
    for tabs in (window.panels, window.inspector):
        for index in filter(tabs.isTabEnabled, range(tabs.count())):
            tabs.setCurrentIndex(index)
            studio.settle()
    assert "over time" in window.commands["sensitivity"].toolTip()
