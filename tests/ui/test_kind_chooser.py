"""Choosing a node's kind in the Table tab, and what the window does with kinds."""

import pytest
from PySide6.QtCore import QPoint, Qt

import pgmstudio as pgm
from pgmstudio.inference import draw
from pgmstudio.learning import fit
from pgmstudio.model import Table, edits
from pgmstudio.ui.fitting.changes import GIVEN
from pgmstudio.ui.fitting.review import Review
from pgmstudio.ui.kinds.editors import EDITORS
from tests.kinds import many_causes


@pytest.fixture
def show(studio, tmp_path):
    def show(net):
        pgm.save(net, tmp_path / "model.json")
        studio.open(tmp_path / "model.json")
        studio.command("effect")
        return studio.window.inspector.table

    return show


def choose(studio, tab, title):
    studio.click(tab.chooser)
    view = tab.chooser.view()
    studio.qtbot.wait(20)
    entry = view.model().index(tab.chooser.findData(title), 0)
    view.setCurrentIndex(entry)
    studio.qtbot.keyClick(view, Qt.Key.Key_Return)
    studio.settle()


def test_each_kind_is_one_undo_step_away_and_converts_back(studio, show):
    net = edits.to_table(many_causes(2), "effect")
    tab = show(net)
    offered = [each for each in EDITORS if each.offered(net["effect"])]
    suitable = [each for each in offered if not each.unsuitable(net, net["effect"])]
    assert len(suitable) >= 5
    for editor in suitable:
        choose(studio, tab, editor.title)
        kind = studio.session.network["effect"].distribution
        assert kind.title == editor.title == tab.chooser.currentText() and type(tab.kind.editor) is editor
        assert not tab.rows.view.isVisible() and tab.kind.preview.rowCount() == 4
        choose(studio, tab, "Table")
        assert studio.session.network["effect"].distribution == kind.expanded() and tab.rows.view.isVisible()
        studio.press("Ctrl+Z", "Ctrl+Z")
        assert studio.session.network["effect"].distribution == net["effect"].distribution


def test_arrow_keys_open_the_list_and_change_nothing(studio, show):
    tab = show(edits.to_table(many_causes(2), "effect"))
    studio.qtbot.keyClick(tab.chooser, Qt.Key.Key_Down)
    assert tab.chooser.view().isVisible() and type(studio.session.node.distribution) is Table
    tab.chooser.hidePopup()


def test_forty_causes_have_a_preview_but_cannot_become_a_table(studio, show):
    tab = show(many_causes())
    preview, header = tab.kind.preview, tab.kind.view.horizontalHeader()
    studio.click(tab.chooser)
    assert tab.chooser.itemText(0) == "Table (too many rows)" and not tab.chooser.model().item(0).isEnabled()
    tab.chooser.hidePopup()
    if not tab.kind.view.isVisible():
        studio.click_button("Preview")
    assert tab.kind.caption.text() == "41 numbers · first 65,536 rows"
    for _ in range(2):
        studio.click(header.viewport(), QPoint(header.sectionViewportPosition(39) + 20, 8))
    assert {preview.index(line, 39).data() for line in range(4)} == {"No"}


def test_the_preview_follows_an_edit(studio, show):
    tab = show(many_causes(1))
    stronger = many_causes(1, strength=0.5)["effect"].distribution
    assert tab.kind.preview.index(1, 1).data() == "60.8%"
    tab.kind.editor.change("edit", lambda _: stronger)
    assert tab.kind.preview.index(1, 1).data() == "51%"


def test_the_fit_page_shows_the_commonest_rows_of_a_large_gate(studio, show, qtbot):
    net = many_causes()
    show(net)
    review = Review(studio.session)
    qtbot.addWidget(review)
    review.show_fits(net, (fit(net, draw(net, 500, seed=1))["effect"],), choosing=True)
    studio.settle()
    assert "Noisy-OR: 41 numbers fitted" in review.remark.text() and review.nodes.accepted == ["effect"]
    assert review.changes.text(0, GIVEN).count(",") == 20


def test_a_long_form_grows_until_it_has_every_number(studio, show):
    tab = show(many_causes())
    choose(studio, tab, "Logistic")
    form = tab.kind.editor
    studio.qtbot.waitUntil(lambda: "reference" in form.choices)
    assert [box.text() for box in form.boxes.values()] == ["", *["1"] * 40]
    studio.qtbot.waitUntil(lambda: all(box.isVisible() for box in form.boxes.values()))
