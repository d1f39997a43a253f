from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint

from pgmstudio.model import Advice, Role, edits
from pgmstudio.ui.panels.about import AboutPage


@pytest.fixture
def panel(studio):
    studio.open("alarm")
    return studio.window.panel["Diagnosis"]


def click_row(studio, bars, label):
    studio.click(bars, bars.row_rect([row.label for row in bars.rows].index(label)).center())


def first(bars):
    return bars.rows[0].label, bars.rows[0].figure


def about(studio, name):
    studio.session.select([name])
    studio.show_tab(studio.window.inspector, "About")
    return studio.window.findChild(AboutPage)


def test_a_consultation_without_the_canvas(studio, panel):
    results = panel.results
    studio.press("Ctrl+J")
    studio.type("bp low\ncentral ven lo\nHRBP=high\n")
    assert studio.session.findings == {"BP": "Low", "CVP": "Low", "HRBP": "High"}
    assert first(results.diagnoses) == ("Hypovolemia", "82.4%")
    assert results.diagnoses.rows[0].tick == pytest.approx(0.2)
    assert "82%" in results.sentence.text()
    assert first(results.tests) == ("Cardiac output", "0.397")
    click_row(studio, results.tests, "Cardiac output")
    studio.type("\n")
    assert "CO" not in studio.session.findings
    studio.press("Down", "Return")
    assert studio.session.findings["CO"] == "Low"
    assert first(results.tests)[0] != "Cardiac output"


def test_a_name_alone_enters_no_state(studio, panel):
    studio.press("Ctrl+J")
    studio.type("blood\n")
    assert not studio.session.findings
    studio.type(" purple")
    assert "No node or state matches" in panel.form.hint.text()
    studio.press("Escape")
    assert not panel.form.hint.isVisible()


def test_browsing_enters_and_retracts(studio, panel):
    studio.click_button("Browse", panel)
    pills = panel.form.pills
    for expected in ({"SaO2": "Low"}, {}):
        studio.click(pills, pills.places[1].center())
        assert studio.session.findings == expected


def test_a_measurement(studio, panel):
    studio.session.edit("cut", lambda net: edits.set_cuts(net, "BP", [90, 140]))
    studio.press("Ctrl+J")
    studio.type("blood pressure 82,5\n")
    assert studio.session.findings == {"BP": 82.5}
    studio.type("bp 12 kPa\n")
    assert "kPa" in panel.form.hint.text()
    assert studio.session.findings == {"BP": 82.5}


def test_picking_a_diagnosis_and_ranking_in_other_ways(studio, panel):
    results = panel.results
    click_row(studio, results.diagnoses, "LV failure")
    assert studio.session.target == "LVFailure"
    assert "LV FAILURE" in results.tests_heading.text()
    studio.click_button("Per cost", panel)
    assert first(results.tests)[0] == "History of LV failure"
    studio.click_button("Top 3", panel)
    assert results.tests_heading.text().count(",") == 2
    results.diagnoses.setFocus()
    studio.press("Return")
    assert studio.session.target is None


def test_impossible_findings_leave_no_ranking(studio):
    studio.open("asia")
    studio.click_state("tub", "yes")
    studio.click_state("either", "no")
    results = studio.window.panel["Diagnosis"].results
    assert results.message.isVisible()
    assert not results.diagnoses.isVisible()


def test_accepting_a_guess_is_one_undo_step(studio, panel):
    studio.session.edit("strip", lambda net: net.with_nodes(replace(n, role=None, faults=()) for n in net))
    studio.settle()
    studio.click_button("Accept", panel)
    assert studio.session.network["Hypovolemia"].role is Role.DIAGNOSIS
    studio.session.undo()
    assert not any(node.role for node in studio.session.network)


def test_another_diagnosis_is_chosen_in_place_of_the_guess(studio, panel):
    studio.session.edit("strip", lambda net: net.with_nodes(replace(n, role=None, faults=()) for n in net))
    studio.settle()
    chooser = panel.results.chooser
    studio.qtbot.keyClicks(chooser, "k")
    studio.settle()
    assert [node.name for node in studio.session.network if node.role is Role.DIAGNOSIS] == ["KinkedTube"]
    assert len(panel.results.diagnoses.rows) == 1 and not chooser.isVisible()
    studio.session.undo()
    assert not any(node.role for node in studio.session.network)


def test_many_findings_fold(studio, panel):
    net = studio.session.network
    studio.session.set_findings("enter", {n.name: n.states[0] for n in net if n.role is Role.FINDING})
    studio.settle()
    assert len(studio.window.findings.chips) == 6
    studio.click_button("All 16", panel)
    assert sum(chip.isVisible() for chip in studio.window.findings.chips.values()) == 16


def test_faults_and_advice_are_edited_in_about(studio, panel):
    page = about(studio, "Intubation")
    table = page.faults
    cell = table.visualItemRect(table.item(2, 0))
    studio.click(table.viewport(), QPoint(cell.left() + 10, cell.center().y()))
    assert studio.session.network["Intubation"].faults == ("Esophageal",)
    studio.click(table.viewport(), table.visualItemRect(table.item(1, 1)).center())
    studio.type("Look\n")
    studio.press("Right")
    studio.type("2%\n")
    assert studio.session.network["Intubation"].advice == {"Esophageal": Advice(0.02, "Look")}
    assert panel.results.advice.text().endswith("Look")
    studio.type("200%\n")
    assert page.error.isVisible()
    studio.press("Left")
    studio.type("Listen")
    studio.session.select(["BP"])
    studio.settle()
    assert studio.session.network["Intubation"].advice == {"Esophageal": Advice(0.02, "Listen")}


def test_cost_is_edited_in_about(studio, panel):
    page = about(studio, "CO")
    studio.click(page.cost)
    for typed, refused in (("12,5\n", False), ("-3\n", True)):
        studio.press("Ctrl+A")
        studio.type(typed)
        assert (studio.session.network["CO"].cost, page.error.isVisible()) == (12.5, refused)
