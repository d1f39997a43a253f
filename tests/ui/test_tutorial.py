"""The tutorial, followed word for word."""

import re

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from pytest import approx

import pgmstudio as pgm
from pgmstudio.ui.manual.pages import text_of
from tests.ui.studio import LEFT, PLAIN

TUTORIAL = " ".join(text_of("tutorial.md").split())


def test_the_patient(studio):
    studio.open("alarm")
    studio.click_state("BP", "Low")
    studio.press("Ctrl+J")
    studio.type("cvp low\n")
    studio.type("hrbp high\n")
    assert set(studio.session.findings) == {"BP", "CVP", "HRBP"}
    assert f"first, at {studio.belief('Hypovolemia', 'True'):.0%}" in TUTORIAL
    studio.press("Ctrl+Shift+L")
    assert not studio.session.findings


def test_drawing_fitting_and_saving(studio, tmp_path):
    viewport = studio.canvas.viewport()
    for name, place in {"Flu": (500, 150), "Fever": (350, 350), "Cough": (650, 350)}.items():
        QTest.mouseDClick(viewport, LEFT, PLAIN, QPoint(*place))
        studio.type(f"{name}\n")
    for sign in ("Fever", "Cough"):
        studio.draw_arc("Flu", sign)
    for name, cells in re.findall(r"\| (\w+) \| (`.+?`(?: \| `.+?`)?) \|", TUTORIAL):
        studio.click(viewport, studio.canvas.header_point(name))
        studio.press("Ctrl+T")
        studio.type("".join(f"{cell}\n" for cell in re.findall("`(.+?)`", cells)))
    assert studio.window.problems.count == 0
    for sign, words in (("Fever", "from 10% to"), ("Cough", "Flu reaches")):
        studio.click_state(sign, "Yes")
        assert f"{words} {studio.belief('Flu', 'Yes'):.1%}" in TUTORIAL
    studio.click_button("Clear findings")

    typed = studio.session.network
    studio.command("Sample")
    studio.click_button("Draw cases")
    studio.press("Ctrl+Shift+F")
    studio.click_button("Fit")
    assert studio.session.network is typed
    studio.click_button("Apply to 3 nodes")
    assert studio.session.network != typed
    assert studio.belief("Flu", "Yes") == approx(0.1, abs=0.03)

    studio.press("Ctrl+S")
    studio.choose_path(tmp_path / "flu")
    (saved,) = tmp_path.glob("flu.*")
    assert pgm.load(saved) == studio.session.network
