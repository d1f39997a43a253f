"""The chest clinic, from an empty canvas, by mouse and keys alone."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

import pgmstudio as pgm
from pgmstudio.ui import theme
from tests.ui.studio import LEFT, PLAIN

#: Place, parents, and P(Yes) for each row as someone might type it.
CLINIC = {
    "Asia": ((300, 120), [], ["1 in 100"]),
    "Smoker": ((750, 120), [], ["1/2"]),
    "Tuberculosis": ((300, 280), ["Asia"], ["5%", "0,01"]),
    "Cancer": ((600, 280), ["Smoker"], ["0.1", "1%"]),
    "Bronchitis": ((900, 280), ["Smoker"], ["60", "30"]),
    "Either": ((450, 440), ["Tuberculosis", "Cancer"], ["100%", "100%", "100%", "0"]),
    "X-ray": ((300, 600), ["Either"], ["0.98", "0.05"]),
    "Dyspnoea": ((750, 600), ["Either", "Bronchitis"], ["0.9", "0.7", "0.8", "0.1"]),
}


def bar_lengths(studio, name):
    """In pixels, from end to end, because the prior's tick may cross a bar."""
    canvas = studio.canvas
    image = canvas.viewport().grab().toImage()
    card = canvas.mapFromScene(canvas.drawing.cards[name].rect).boundingRect()
    rows = [canvas.state_point(name, state).y() for state in ("Yes", "No")]
    across = range(card.left(), card.right())
    filled = [[x for x in across if image.pixelColor(x, y).name() == theme.LIGHT.neutral] for y in rows]
    # The first and the last pixel are blended with the track.
    return [max(row) - min(map(min, filled)) + 2 for row in filled]


def test_build_consult_save_reopen_and_undo(studio, tmp_path):
    viewport = studio.canvas.viewport()
    for name, (place, parents, rows) in CLINIC.items():
        QTest.mouseDClick(viewport, LEFT, PLAIN, QPoint(*place))
        studio.type(f"{name}\n")
        for parent in parents:
            studio.draw_arc(parent, name)
        studio.click(viewport, studio.canvas.header_point(name))
        studio.press("Ctrl+T")
        studio.type("".join(f"{row}\n" for row in rows))
    assert studio.window.problems.count == 0
    assert studio.window.status.counts.text() == "8 nodes · 8 arcs · 18 parameters"

    studio.click_state("Asia", "Yes")
    studio.click_state("Dyspnoea", "Yes")
    # Lauritzen and Spiegelhalter's worked example.
    for name, expected in {"Tuberculosis": 0.0878, "Cancer": 0.0995, "Bronchitis": 0.8114}.items():
        assert studio.belief(name, "Yes") == pytest.approx(expected, abs=5e-5)
        yes, no = bar_lengths(studio, name)
        assert yes / (yes + no) == pytest.approx(expected, abs=0.05)

    built, path = studio.session.network, tmp_path / "clinic.xml"
    studio.press("Ctrl+S")
    studio.choose_path(path)
    assert not studio.window.isWindowModified()

    while studio.window.commands["undo"].isEnabled():
        studio.press("Ctrl+Z")
    assert studio.session.network == pgm.Network()
    assert not studio.session.findings

    studio.press("Ctrl+O")
    studio.choose_path(path)
    studio.answer("Don't save")
    assert studio.session.network == built
    assert studio.belief("Dyspnoea", "Yes") == pytest.approx(0.4359706)
