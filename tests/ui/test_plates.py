import polars as pl
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import pgmstudio as pgm
from pgmstudio.data import Dataset
from pgmstudio.model import edits
from pgmstudio.ui.window import MainWindow


def page_of(studio):
    studio.command("Plate's items")
    studio.settle()
    return studio.window.workbench.pages["Plate"]


def test_the_page_closes_when_a_model_without_a_plate_opens(studio):
    studio.open("meta-analysis")
    page = page_of(studio)
    studio.open("heights")
    assert not page.isVisible()


def test_the_total_follows_a_click(studio):
    studio.open("election")
    page = page_of(studio)
    studio.click_state("Errors", "Independent")
    studio.settle()
    assert page.chance.text() == "99.8%"
    studio.click_state("Errors", "Shared")
    studio.settle()
    assert page.chance.text() == "76.7%"
    assert not studio.window.commands["sensitivity"].isEnabled()


def test_a_plate_is_drawn_named_bound_scrolled_and_undone(studio):
    studio.open("burglary")
    session, canvas = studio.window.session, studio.window.canvas
    session.select(["JohnCalls"])
    canvas.setFocus()
    studio.press("Shift+P")
    studio.type("Neighbours")
    studio.press("Return")
    assert canvas.drawing.frames[0].caption == "Neighbours × 10"
    page = studio.window.workbench.pages["Plate"]
    session.set_data(Dataset.of(pl.DataFrame({"JohnCalls": ["True"] * 9000 + ["False"] * 1000})))
    studio.click_button("Bind the data", page)
    studio.settle()
    assert canvas.drawing.cards["JohnCalls"].shaded and not session.network.plates[0].keep_rows
    assert studio.belief("Alarm", "True") > 0.999
    QTest.keyClick(page.plot, Qt.Key.Key_End)
    assert page.plot.in_view[-1] == 9999
    session.undo()
    assert not canvas.drawing.cards["JohnCalls"].shaded
    studio.click_button("Remove", page)
    studio.settle()
    assert not canvas.drawing.frames and page.plot.forest is None


def test_a_new_child_joins_its_parents_plate(studio):
    studio.window.file.adopt(edits.add_plate(pgm.load("burglary"), "Neighbours", ["JohnCalls"], 3))
    studio.settle()
    studio.window.session.select(["JohnCalls"])
    studio.command("Add child")
    assert studio.window.session.network.plates[0].nodes == ("JohnCalls", "Node")


def test_a_model_with_a_plate_offers_its_items(studio):
    studio.open("meta-analysis")
    assert studio.notice("Plate") == "The plate “Schools” repeats its nodes for 8 items."
    studio.click_button("Show the items")
    assert studio.window.workbench.pages["Plate"].plot.forest is not None
    assert "Plate" not in studio.window.notices.shown


def test_the_one_unroll_command_serves_plates_too(studio):
    studio.open("meta-analysis")
    studio.command("Unroll")
    assert len(MainWindow.open_windows[-1].session.network) == 2 + 2 * 8


def test_binding_says_which_numbers_it_read_as_missing(studio):
    studio.open("meta-analysis")
    page = page_of(studio)
    rows = {"Estimate": [*range(10), 999], "Standard error": [10] * 11, "School": list("ABCDEFGHIJK")}
    studio.session.set_data(Dataset.of(pl.DataFrame(rows)))
    studio.click_button("Bind the data", page)
    assert studio.session.network.plates[0].count == 11
    assert "999 is read as missing" in studio.notice()
