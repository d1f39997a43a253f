from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, QPointF

import pgmstudio as pgm
from pgmstudio.model import Case, Check, Network, Node, Table, edits
from pgmstudio.ui.canvas.tuning import bar_end
from tests.analysis.test_sensitivity import YES_NO, binary


@pytest.fixture
def screening(studio):
    nodes = binary("Ill", (), 0.1, position=(0, 0)), binary("Test", ("Ill",), 0.9, 0.2, position=(0, 150))
    studio.session.open(Network(nodes, cases=(Case("Negative", {"Test": "No"}),)))
    studio.settle()
    studio.click_state("Test", "Yes")
    return studio


def grip(studio, name, row):
    return studio.canvas.mapFromScene(bar_end(studio.canvas, name, row))


def drag_bar(studio, name, row, share):
    canvas = studio.canvas
    track = canvas.drawing.cards[name].bars()[row]
    end = canvas.mapFromScene(QPointF(track.left() + share * track.width(), track.center().y()))
    studio.drag(canvas.viewport(), grip(studio, name, row), end)
    return studio.window.workbench.pages["Tune"]


def test_the_tornado_tints_follows_findings_and_leads_to_the_cell(studio):
    studio.open("alarm")
    studio.click_state("BP", "Low")
    studio.command("Sensitivity")
    page = studio.window.workbench.pages["Sensitivity"]
    assert page.subject.nodes.currentText() == "Hypovolemia"
    assert "Hypovolemia" in studio.canvas.emphasis.tints and "CVP" not in studio.canvas.emphasis.tints
    index, entry = next(
        (i, s.entry) for i, s in enumerate(page.tornado.swings) if s.entry.row and s.entry.column
    )
    studio.click(page.tornado, page.tornado.row_rect(index).center())
    assert studio.session.selection == (entry.node,)
    parents = len(studio.session.node.parents)
    assert tuple(studio.window.inspector.table.rows.view.place) == (entry.row, parents + entry.column)
    studio.click_state("CVP", "Low")
    assert "CVP" in studio.canvas.emphasis.tints
    studio.click_button("Close", studio.window.workbench)
    assert not studio.canvas.emphasis.tints


def test_a_dragged_bar_is_previewed_applied_and_undone(screening):
    before = screening.session.network
    page = drag_bar(screening, "Ill", 0, 0.75)
    goal = float(page.goal.text().rstrip("%")) / 100
    assert goal == pytest.approx(0.75, abs=0.03)
    assert screening.session.network == before and screening.session.findings == {"Test": "Yes"}
    assert len(page.previews) == len(page.changes) == 2
    assert "Negative: " in page.effects.text()
    screening.click_button("Apply", page)
    assert screening.belief("Ill", "Yes") == pytest.approx(goal, abs=1e-9)
    assert not page.apply.isEnabled()
    screening.press("Ctrl+Z")
    assert screening.session.network == before


def test_a_click_on_the_grip_observes_and_a_drag_beside_it_moves(screening):
    viewport = screening.canvas.viewport()
    assert bar_end(screening.canvas, "Test", 0) is None
    start = grip(screening, "Ill", 0) - QPoint(30, 0)
    screening.drag(viewport, start, start + QPoint(40, 0))
    assert screening.session.network["Ill"].position != (0, 0)
    screening.click(viewport, grip(screening, "Ill", 0))
    assert screening.session.findings["Ill"] == "Yes"
    assert not screening.window.workbench.pages


def test_tuning_by_keyboard(screening):
    screening.command("Ill")
    screening.command("Tune a probability")
    page = screening.window.workbench.pages["Tune"]
    screening.type("lots\n")
    assert "not a probability" in page.warning.text() and not page.changes
    screening.press("Ctrl+A")
    screening.type("1 in 2\n")
    assert page.changes and screening.belief("Ill", "Yes") == pytest.approx(1 / 3)
    screening.type("\t\t\n")
    assert screening.belief("Ill", "Yes") == pytest.approx(0.5, abs=1e-9)


def test_locked_tables_are_left_alone_unless_asked(screening):
    for name in ("Ill", "Test"):
        screening.session.edit("lock", lambda net, name=name: edits.update_node(net, name, locked=True))
    screening.settle()
    page = drag_bar(screening, "Ill", 0, 0.75)
    assert "Only a locked table" in page.warning.text() and not page.apply.isEnabled()
    screening.click(page.protected, QPoint(8, page.protected.height() // 2))
    assert page.changes


def test_both_places_warn_of_a_placeholder(studio):
    ill = binary("Ill", (), 0.1, position=(0, 0), role=pgm.model.Role.DIAGNOSIS, faults=("Yes",))
    studio.session.open(
        Network((ill, Node("Rash", YES_NO, ("Ill",), Table.placeholder((2, 2)), position=(0, 150))))
    )
    studio.settle()
    warning = studio.window.panel["Diagnosis"].results.warning
    assert not warning.isVisible()
    studio.click_state("Rash", "Yes")
    studio.command("Sensitivity")
    for label in (warning, studio.window.workbench.pages["Sensitivity"].warning):
        assert label.isVisible() and label.text().endswith("placeholders: Rash.")


def test_a_check_that_an_edit_broke_is_mended_by_dragging(screening):
    studio, window = screening, screening.window
    case = Case("Positive", {"Test": "Yes"})
    check = Check("range", "Ill", ("Yes",), case.name, 0.25, 0.45)
    studio.session.edit("add check", lambda net: replace(net, cases=(case,), checks=(check,)))
    studio.show_tab(window.panels, "Checks")
    watcher = window.panel["Checks"].watcher

    def state():
        return watcher.outcomes[0].passed, window.panels.tabText(window.panels.currentIndex())

    passing = state()
    assert passing[0]
    studio.click(studio.canvas.viewport(), studio.canvas.header_point("Test"))
    view = window.inspector.table.rows.view
    studio.click(view.viewport(), view.visualRect(view.model().index(1, 1)).center())
    studio.type("2%\n")
    assert studio.belief("Ill", "Yes") > 0.8
    assert not state()[0] and state()[1] != passing[1]

    page = drag_bar(studio, "Ill", 0, 0.35)
    assert all(len(preview.checks) == 1 for preview in page.previews) and page.previews
    assert not state()[0]
    studio.press("Return")
    assert state() == passing
