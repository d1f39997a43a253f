"""A clinician works up a patient with low blood pressure, and exports the consultation."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QFontMetrics

import pgmstudio as pgm
from pgmstudio.ui import theme
from pgmstudio.ui.application import open_first_model
from pgmstudio.ui.diagnosis.pills import Pills
from pgmstudio.ui.explanation.waterfall import wrapped


def in_sight(widget, part):
    return widget.visibleRegion().boundingRect().contains(part)


def covered_cards(studio):
    canvas = studio.canvas
    offset = canvas.viewport().mapTo(studio.window, QPoint())
    cards = {name: canvas.to_view(card.rect).toRect() for name, card in canvas.drawing.cards.items()}
    notices = [notice.geometry().translated(-offset) for notice in studio.window.notices.shown.values()]
    return [name for name, card in cards.items() if any(map(card.intersects, notices))]


def resize(studio, width, height):
    studio.window.resize(width, height)
    studio.settle()
    studio.window.docks.fit()
    studio.settle()


@pytest.mark.parametrize(("size", "ending"), [((1366, 748), "html"), ((1920, 1060), "pdf")])
def test_from_the_first_screen_to_the_report(studio, tmp_path, size, ending):
    window, session = studio.window, studio.session
    resize(studio, *size)
    open_first_model(window, None)
    studio.settle()
    assert window.notices.shown and not covered_cards(studio)
    assert studio.canvas.shows_states and studio.canvas.presets.isHidden()

    studio.click_state("BP", "Low")
    results = window.panel["Diagnosis"].results
    assert results.diagnoses.rows[0].label == "Hypovolemia"
    assert in_sight(results.sentence, results.sentence.rect())
    assert in_sight(results.tests, results.tests.row_rect(2))

    best = [row.label for row in results.tests.rows[:2]]
    studio.click(results.tests, results.tests.row_rect(best.index("Central venous pressure")).center())
    assert not window.findChild(Pills).parent().parent().verticalScrollBar().isVisible()
    studio.type("low\n")
    findings = {"BP": "Low", "CVP": "Low"}
    assert session.findings == findings
    figure = f"{pgm.query(pgm.load('alarm'), findings)['Hypovolemia']['True']:.1%}"
    assert results.diagnoses.rows[0].figure == figure
    assert results.tests.rows[0].label == "Cardiac output"

    studio.show_tab(window.panels, "Why")
    why = window.panel["Why"]
    assert "mainly because central venous pressure is low" in why.sentence.text()
    assert why.waterfall.rows[-1].figure == figure

    studio.press("Ctrl+Shift+K")
    studio.type("Bed 4\n")
    assert (session.network.cases[-1].name, session.network.cases[-1].findings) == ("Bed 4", findings)

    studio.press("Ctrl+P")
    studio.choose_path(path := tmp_path / f"consultation.{ending}")
    assert studio.notice() == f"Exported {path.name}."
    assert not covered_cards(studio)
    if ending == "html":
        page = path.read_text(encoding="utf-8")
        assert all(words in page for words in (figure, "Central venous pressure: Low", "Cardiac output"))
        assert "not for patient care.</p>" in page and "watch Hypovolemia rise" not in page
    else:
        assert path.read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("example", ["casino", "tracking", "meta-analysis"])
def test_a_models_own_notices_cover_none_of_it(studio, example):
    resize(studio, 1366, 748)
    studio.open(example)
    assert studio.window.notices.shown and not covered_cards(studio)


def test_a_fitted_model_makes_room_for_a_long_notice(studio):
    studio.open("alarm")
    studio.window.notices.show("caveat", "warning", "A long caveat. " * 40)
    resize(studio, 1366, 748)
    assert studio.canvas.headroom and not covered_cards(studio)


def test_the_diagnosis_gets_its_room_back_from_a_tall_editor(studio):
    resize(studio, 1366, 748)
    studio.open("alarm")
    room = studio.window.panel_dock.height()
    studio.show_tab(studio.window.inspector, "States")
    studio.session.select(["BP"])
    studio.settle()
    assert studio.window.panel_dock.height() < room
    studio.canvas.setFocus()
    studio.press("Escape")
    assert not studio.session.selection and studio.window.panel_dock.height() == room


def test_a_short_table_leaves_its_room_to_the_panels_until_the_divider_is_dragged(studio):
    window = studio.window
    resize(studio, 1366, 748)
    studio.open("alarm")
    studio.click_state("CVP", "Low")

    def height_for(name):
        studio.session.select([name])
        studio.settle()
        return window.inspector_dock.height()

    short = height_for("Hypovolemia")
    tests = window.panel["Diagnosis"].results.tests
    assert in_sight(tests, tests.row_rect(2))
    studio.show_tab(window.inspector, "About")
    assert window.inspector_dock.height() > short + 100
    studio.show_tab(window.inspector, "Table")
    assert height_for("Catechol") > short + 100
    window.resizeDocks([window.inspector_dock], [300], Qt.Orientation.Vertical)
    studio.settle()
    assert window.inspector_dock.height() == height_for("Hypovolemia") > short


def test_long_names_are_shown_whole(studio):
    resize(studio, 1366, 748)
    studio.open("alarm")
    studio.click_button("Browse")
    pills = studio.window.findChild(Pills)
    for index, place in pills.names.items():
        assert pills.fontMetrics().horizontalAdvance(pills.choices[index].node.label) <= place.width()
        assert not place.intersects(pills.places[index])
    studio.click_state("CVP", "Low")
    studio.show_tab(studio.window.panels, "Why")
    steps, metrics = studio.window.panel["Why"].waterfall, QFontMetrics(theme.font(12))
    assert steps.row_rect(1).height() >= 2 * metrics.height()
    assert wrapped(steps.rows[1].label, metrics, 120) == "Central venous\npressure: Low"
