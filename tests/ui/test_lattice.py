import math

import pytest
from PySide6.QtCore import QPoint

import pgmstudio as pgm
from pgmstudio.data import Dataset
from pgmstudio.ui.export import for_paper, render
from pgmstudio.ui.lattice.view import LatticeView


def shown(studio, net):
    studio.window.file.adopt(net)
    studio.settle()
    return studio.window.findChild(LatticeView)


def test_a_new_lattice_takes_findings_by_mouse_and_keys(studio):
    studio.command("new lattice")
    studio.type("x\n")
    assert studio.window.workbench.pages["New lattice"].error.text() == "Rows: type a whole number."
    studio.press("Ctrl+A")
    studio.type("1\t4\n")
    view = studio.window.findChild(LatticeView)
    heat_map = view.beliefs
    assert view.isVisible() and not studio.canvas.drawing.cards
    studio.click(heat_map, heat_map.square(1).center().toPoint())
    assert studio.session.findings == {"r1c2": "up"} and heat_map.title == "Exact probabilities"
    assert heat_map.chances[0, 2, 1] == pytest.approx((1 + math.tanh(1 / 2.5)) / 2)
    studio.press("Space", "Right", "1")
    assert studio.session.findings == {"r1c3": "down"}
    studio.press("Delete")
    assert not studio.session.findings and len(studio.session.network.variables) == 4
    studio.click_button("Graph", view)
    assert not view.isVisible() and "r1c1" in studio.canvas.drawing.cards


def test_a_drag_of_the_temperature_is_one_undo_step(studio):
    slider = shown(studio, net := pgm.lattice(3)).temperature.slider
    handle = QPoint(round(slider.width() * (slider.value() + 100) / 200), slider.height() // 2)
    studio.drag(slider, handle, handle - QPoint(200, 0))
    assert studio.session.network.lattice.temperature < 2
    studio.press("Ctrl+Z")
    assert studio.session.network is net and studio.session.history.undo_label is None


def test_a_lattice_too_large_to_solve_is_marked_approximate(studio):
    studio.window.file.adopt(pgm.lattice(50))
    studio.qtbot.waitUntil(lambda: studio.session.reasoner.fresh, timeout=60_000)
    view = studio.window.findChild(LatticeView)
    assert "Approximate" in view.beliefs.title and "≈" in view.reading.text()
    assert not view.graph.isVisible()


def test_the_chart_and_the_picture_of_uncertain_findings(studio):
    view = shown(studio, pgm.lattice(1, 4))
    studio.click_button("Covariance", view)
    for temperature, curve in (curves := studio.window.workbench.pages["Covariance"].curves):
        assert curve[1] == pytest.approx(math.tanh(1 / temperature))
    assert len(curves) == 5 and not view.given.isVisible()
    studio.session.set_findings("see", {"r1c1": {"down": 1, "up": 3}})
    assert view.given.isVisible() and view.given.chances[0, 0].tolist() == [0.25, 0.75]
    studio.open("flu")
    assert not view.isVisible() and studio.canvas.focusProxy() is None


def test_the_fit_page_fits_potentials(studio, tmp_path):
    shown(studio, pgm.lattice(1, 2))
    (tmp_path / "d.csv").write_text("r1c1,r1c2\n" + "up,down\ndown,up\n" * 20)
    studio.session.set_data(Dataset.of(tmp_path / "d.csv"))
    studio.press("Ctrl+Shift+F")
    page = studio.window.workbench.pages["Fit"]
    studio.click(page.task.button)
    studio.click(page.buttons["apply"])
    assert pgm.query(studio.session.network, {"r1c1": "up"})["r1c2"]["down"] == pytest.approx(
        20.25 / 20.5, 1e-4
    )


def test_pictures_show_the_heat_map_unless_the_cards_are_on_screen(studio, tmp_path):
    view = shown(studio, net := pgm.lattice(2))
    assert "cell" in studio.window.findings._hint.text()
    render(net, {"r1c1": "up"}, tmp_path / "rendered.svg")
    for name in ("cells", "cards"):
        studio.command("Export a picture")
        studio.choose_path(tmp_path / f"{name}.svg")
        studio.window.commands["heat-map"].trigger()
    assert view.isVisible()
    for name in ("rendered", "cells", "cards"):
        drawn = (tmp_path / f"{name}.svg").read_text()
        assert ("Exact probabilities" in drawn, "r2c2" in drawn) == (name != "cards", name == "cards")


def test_the_picture_of_an_estimated_lattice_says_so(qapp):
    net = pgm.lattice(3)
    picture = for_paper(net, {"r1c1": "up"}, pgm.compile(net, memory=1, samples=100))
    assert "≈ Approximate probabilities" in picture.svg().decode()


def test_the_structure_page_speaks_of_links(studio):
    shown(studio, pgm.lattice(3))
    studio.command("structure junction")
    page = studio.window.workbench.pages["Structure"]
    assert page.arcs.headings[0].text == "Expensive links" and " link" in page.verdict.text()


def test_a_notice_leaves_the_temperature_within_reach(studio):
    slider = shown(studio, pgm.lattice(3)).temperature.slider
    studio.window.notices.show("convergence", "warning", "Not converged.", lasting=True)
    studio.settle()
    for across in range(5, slider.width(), 20):
        assert (
            studio.window.childAt(slider.mapTo(studio.window, QPoint(across, slider.height() // 2))) is slider
        )
