import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

import pgmstudio as pgm
from pgmstudio.data import Dataset
from pgmstudio.graph.layout import placed
from pgmstudio.ui.canvas.pointer import hit_at, tooltip
from tests.learning.test_review import CASES, TRUE, drawn


@pytest.fixture
def page(studio):
    studio.session.open(placed(pgm.fit(drawn("AC", "EF", "AF"), CASES).network))
    studio.session.set_data(Dataset.of(CASES))
    studio.settle()
    studio.command("Review the graph")
    return studio.window.workbench.pages["Review"]


def sign(canvas, arc):
    link = canvas.ghost_shapes.links.get(arc) or canvas.drawing.links[arc]
    return canvas.mapFromScene(link.arrow.shaft.pointAtPercent(0.5))


def test_changes_are_accepted_by_a_click_or_by_key(studio, page):
    canvas, before = studio.canvas, studio.session.network
    assert [row[0] for row in page.suggestions.listing.rows] == ["Add B → C", "Remove A → F", "Reverse E → F"]
    point = sign(canvas, ("B", "C"))
    assert "Click to accept" in tooltip(canvas, hit_at(canvas, canvas.to_scene(QPointF(point))))
    studio.click(canvas.viewport(), point)
    assert studio.session.network["C"].parents == ("A", "B")
    assert "Fitted to the data again" in studio.notice()
    assert [row[0] for row in page.suggestions.listing.rows] == ["Remove A → F", "Reverse E → F"]
    page.setFocus()
    studio.press("Return")
    assert set(studio.session.network.arcs) == set(TRUE.arcs)
    assert "No single change" in page.suggestions.summary.text()
    studio.press("Ctrl+Z", "Ctrl+Z")
    assert studio.session.network == before
    assert len(page.suggestions.listing.rows) == 3


def test_keeping_what_passes_is_one_step(studio, page):
    before, view = studio.session.network, page.confidence
    studio.show_tab(page.tabs, "Confidence in arcs")
    QTest.keyClick(view.resamples, Qt.Key.Key_Down)
    studio.click_button("Measure")
    emphasis = studio.canvas.emphasis
    assert (set(emphasis.ghost_arcs), set(emphasis.lit_arcs)) == ({("B", "C")}, {("A", "F")})
    assert emphasis.arc_widths["A", "C"] > emphasis.arc_widths["A", "F"]
    assert "100% of 20 resamples" in emphasis.tips["A", "C"]
    QTest.keyClick(view.slider, Qt.Key.Key_End)
    assert view.threshold.text() == "Threshold 100%"
    studio.click_button("Keep what passes")
    assert set(studio.session.network.arcs) == set(TRUE.arcs)
    assert not view.keep.isEnabled()
    studio.press("Ctrl+Z")
    assert studio.session.network == before


def test_stopping_keeps_the_result_until_the_data_change(studio, page):
    view = page.confidence
    studio.show_tab(page.tabs, "Confidence in arcs")
    QTest.keyClick(view.resamples, Qt.Key.Key_End)
    QTest.mouseClick(view.task.button, Qt.MouseButton.LeftButton)
    studio.qtbot.waitUntil(lambda: view.confidence is not None, timeout=60_000)
    studio.click_button("Stop", view)
    assert 0 < view.confidence.resamples < 500
    assert view.listing.rows
    studio.command("Close the data")
    assert view.confidence is None
    assert page.importer.isVisible()
    assert not studio.canvas.emphasis.arc_widths


def test_rejected_claims_are_sentences_and_closing_clears_the_canvas(studio, page):
    studio.show_tab(page.tabs, "Missing arcs")
    assert page.claims.listing.rows[0][0].startswith("The graph says that “C” tells nothing about “B”")
    page.claims.table.setFocus()
    studio.press("Down")
    assert set(studio.canvas.emphasis.tints) == {"B", "C"}
    studio.click_button("Close", studio.window.workbench)
    assert not studio.canvas.emphasis.tints
