from itertools import chain
from threading import Event

import numpy as np
import polars as pl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

import pgmstudio as pgm
from pgmstudio.learning.structure import finding, warming
from pgmstudio.model import edits
from pgmstudio.notation import UNDECIDED_ARC
from pgmstudio.ui.canvas.pointer import Hit, tooltip
from pgmstudio.ui.export import for_paper
from tests.ui.data.driving import choose
from tests.ui.studio import LEFT


@pytest.fixture
def ward(tmp_path):
    """Smoker → Ill → Cough, with an identifier and a constant."""
    random = np.random.default_rng(0)
    smoker = random.random(400) < 0.4
    ill = smoker ^ (random.random(400) < 0.15)
    cough = ill ^ (random.random(400) < 0.15)
    words = {
        name: np.where(each, "yes", "no")
        for name, each in (("Smoker", smoker), ("Ill", ill), ("Cough", cough))
    }
    pl.DataFrame({"id": range(400), "Site": ["A"] * 400, **words}).write_csv(tmp_path / "ward.csv")
    return tmp_path / "ward.csv"


@pytest.fixture
def page(studio, ward):
    studio.click_button("New model from data…")
    studio.choose_path(ward)
    return studio.window.workbench.pages["Learn"]


def pick(studio, box, text):
    for _ in range(box.findText(text)):
        QTest.keyClick(box, Qt.Key.Key_Down)
    assert box.currentText() == text
    studio.settle()


def test_from_the_titanic_file_to_an_answer(studio, shared):
    path = shared / "corpus/data/seaborn_titanic.csv"
    studio.command("New model from data")
    studio.choose_path(path)
    studio.click_button("Close")
    studio.press("F")
    assert all(node.position and node.distribution.fitted for node in studio.session.network)
    net, chances = studio.session.network, {}
    axis = net.names.index
    families = [(net.tables[n.name].probabilities, [*map(axis, n.parents), axis(n.name)]) for n in net]
    pair = np.einsum(*chain(*families), [axis("sex"), axis("survived")], optimize="greedy")
    for sex, (died, lived) in zip(net["sex"].states, pair, strict=True):
        studio.click_state("sex", sex)
        chances[sex] = studio.belief("survived", "1")
        assert chances[sex] == pytest.approx(lived / (died + lived))
    # As in the file, most women lived and most men did not.
    assert chances["male"] < 1 / 3 < 2 / 3 < chances["female"]


def test_identifiers_and_constants_are_left_aside_and_can_come_back(studio, page):
    net = studio.session.network
    assert {frozenset(arc) for arc in net.arcs} == {frozenset(("Smoker", "Ill")), frozenset(("Ill", "Cough"))}
    assert [entry.name for entry in page.columns.table.entries if entry.choice == "Left aside"] == [
        "id",
        "Site",
    ]
    assert "constant" in page.report.toPlainText() and studio.window.file.modified
    choose(studio, page.columns.table, "id", "Use this column")
    choose(studio, page.columns.table, "Cough", "Leave aside")
    studio.click_button("Learn")
    studio.click_button("Apply")
    assert set(studio.session.network.names) == {"Smoker", "Ill", "id"}
    assert all(node.distribution.fitted for node in studio.session.network)


def test_a_dropped_file_is_offered_and_unsaved_work_is_asked_about(studio, ward):
    studio.drop_file(ward)
    studio.click_button("New model from this data")
    learned = studio.session.network
    assert len(learned.arcs) == 2
    studio.command("New model from data")
    studio.choose_path(ward)
    assert studio.dialog(QMessageBox) is not None
    studio.answer("Cancel")
    assert studio.session.network is learned


def test_drawn_rules_are_kept_to_and_applying_is_one_step(studio, page):
    arcs = studio.session.network.arcs
    pick(studio, page.rules.kind, "Draw required arcs")
    studio.draw_arc("Smoker", "Cough")
    studio.draw_arc("Cough", "Smoker")
    assert "loop" in studio.notice()
    before = studio.session.network
    assert (before.arcs, before.knowledge.required) == (arcs, (("Smoker", "Cough"),))
    assert studio.canvas.emphasis.ghost_arcs == {("Smoker", "Cough"): "success"}
    studio.click_button("Learn")
    assert "replaces the tables of" in page.report.toPlainText() and studio.session.network is before
    studio.click_button("Apply")
    assert ("Smoker", "Cough") in studio.session.network.arcs
    studio.press("Ctrl+Z")
    assert studio.session.network is before
    studio.click_button("Close")
    assert not studio.canvas.emphasis.ghost_arcs and studio.canvas.editing.arc_use is None


def test_forbidding_by_keyboard_outdates_a_result_and_can_be_removed(studio, page):
    studio.click_button("Learn")
    studio.click(studio.canvas.viewport(), studio.canvas.header_point("Smoker"))
    studio.press("E")
    arc = studio.canvas.selection.arc
    studio.press("X", "Q")
    assert studio.session.network.knowledge.forbidden == (arc, arc[::-1])
    assert "both required and forbidden" in studio.notice() and "Learn again" in page.report.toPlainText()
    page.rules.list.setFocus()
    studio.press("Del", "Del")
    assert not studio.session.network.knowledge and arc in studio.session.network.arcs


def test_tiers_decide_directions_and_are_saved_and_renamed(studio, page, tmp_path):
    for number, name in enumerate(("Smoker", "Ill", "Cough"), 1):
        choose(studio, page.columns.table, name, f"Tier {number}")
    pick(studio, page.options.limit, "At most 1 parent")
    studio.click_button("Learn")
    studio.click_button("Apply")
    net = studio.session.network
    assert set(net.arcs) == {("Smoker", "Ill"), ("Ill", "Cough")} and not studio.canvas.legend.isVisible()
    for name in ("ward.json", "ward.bif"):
        pgm.save(edits.rename_node(net, "Ill", "Sick"), tmp_path / name)
        back = pgm.load(tmp_path / name)
        assert (back.knowledge.tiers, back.knowledge.max_parents) == ((("Smoker",), ("Sick",), ("Cough",)), 1)
        assert back.learned_with == {"method": "order", "score": "bic"}


@pytest.mark.parametrize("in_status_bar", [False, True])
def test_stop_keeps_the_best_graph_so_far(studio, page, monkeypatch, in_status_bar):
    def endless(scorer, rules, *, progress, on_best, **_):
        on_best(((), (), (0,)), -1.0)
        while True:
            progress(0.5)
            Event().wait(0.01)

    monkeypatch.setattr(finding, "order_search", endless)
    QTest.mouseClick(page.search.button, LEFT)
    studio.qtbot.waitUntil(lambda: ("Cough", "Smoker") in studio.canvas.emphasis.ghost_arcs)
    studio.qtbot.waitUntil(studio.window.status.stop.isVisible)
    studio.click_button("Stop", studio.window.status if in_status_bar else page)
    assert "stopped early" in page.report.toPlainText()
    studio.click_button("Apply")
    assert studio.session.network.arcs == (("Cough", "Smoker"),)


def test_the_first_search_says_that_it_prepares_and_can_be_given_up(studio, page, monkeypatch):
    compiled = Event()
    monkeypatch.setattr(warming, "_threads", {})
    monkeypatch.setattr(warming, "order_search", lambda *_: compiled.wait(10))
    QTest.mouseClick(page.search.button, LEFT)
    studio.qtbot.waitUntil(lambda: "Compiling the search" in page.report.toPlainText())
    QTest.mouseClick(page.search.button, LEFT)
    studio.qtbot.waitUntil(lambda: not page.search.running)
    assert warming.is_warming()
    compiled.set()


def test_the_search_is_compiled_as_soon_as_the_page_opens(studio, page, monkeypatch):
    begun = Event()
    monkeypatch.setattr(warming, "_threads", {})
    monkeypatch.setattr(warming, "order_search", lambda *_: begun.set())
    page.hide()
    page.show()
    studio.qtbot.waitUntil(begun.is_set)
    assert not page.search.running


def test_a_learned_models_diagnosis_is_what_it_is_validated_on(studio, page):
    results = studio.window.panel["Diagnosis"].results
    studio.command("Validate the model")
    target = studio.window.workbench.pages["Validate"].target
    assert target.currentText() == "Ill" and results.diagnoses.rows[0].label.startswith("Ill")
    studio.qtbot.keyClicks(target, "c")
    studio.settle()
    assert target.currentText() == "Cough" and results.diagnoses.rows[0].label.startswith("Cough")


def test_undecided_arcs_say_so_until_they_are_confirmed(studio, page, tmp_path):
    net, canvas = studio.session.network, studio.canvas
    assert canvas.legend.isVisible() and UNDECIDED_ARC in tooltip(canvas, Hit(arc=net.arcs[0]))
    assert UNDECIDED_ARC.encode() in for_paper(net, {}, None).svg()
    pgm.save(net, tmp_path / "ward.dot", allow_loss=True)
    assert (tmp_path / "ward.dot").read_text().count('arrowhead="odot"') == 2
    for name in ("Smoker", "Cough"):
        studio.click(canvas.viewport(), canvas.header_point(name))
        studio.press("E", "Y")
    net = studio.session.network
    assert not any(node.undecided for node in net) and not canvas.legend.isVisible()
    assert UNDECIDED_ARC.encode() not in for_paper(net, {}, None).svg()


def test_the_context_menu_names_the_direction_to_confirm(studio, page):
    port, (parent, child) = studio.canvas.viewport(), studio.session.network.arcs[0]
    at = studio.canvas.mapFromScene(
        studio.canvas.drawing.links[parent, child].arrow.shaft.pointAtPercent(0.5)
    )
    QApplication.sendEvent(port, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, port.mapToGlobal(at)))
    menu = QApplication.activePopupWidget()
    entries = {action.text(): action for action in menu.actions()}
    assert {"Require arc in learning", "Forbid arc in learning"} <= set(entries)
    studio.click(menu, menu.actionGeometry(entries[f"Confirm this direction ({parent} → {child})"]).center())
    assert parent not in studio.session.network[child].undecided


def test_a_learned_graph_is_tested_by_relearning(studio, page):
    pick(studio, page.options.method, "Naive Bayes")
    studio.click_button("Learn")
    studio.click_button("Apply")
    studio.command("Validate the model")
    test = studio.window.workbench.pages["Validate"]
    studio.click_button("Validate")
    assert "its own arcs (Naive Bayes)" in test.notes.text() and "flatter" not in test.warning.text()
    QTest.keyClick(test.relearn, Qt.Key.Key_Space)
    QApplication.processEvents()
    studio.click_button("Validate")
    assert "flatter" in test.warning.text()
