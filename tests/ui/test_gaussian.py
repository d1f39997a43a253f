"""Continuous nodes in the window, against closed forms."""

import math
from statistics import NormalDist

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

import pgmstudio as pgm
from pgmstudio.analysis.plots.density import Density, axis
from pgmstudio.graph.layout import arrange
from pgmstudio.model import Mark, Role, edits
from pgmstudio.ui.export import render


def clinic():
    """The numbers are illustrative."""
    height = pgm.Gaussian.of([162, 178], variance=[25, 36])
    nodes = [
        pgm.Node("Sex", ("Female", "Male"), (), pgm.Table([0.5, 0.5])),
        pgm.Node("Height", (), ("Sex",), height, unit="cm"),
        pgm.Node("Weight", (), ("Sex", "Height"), pgm.Gaussian.of([-70, -62], [0.8], 64), unit="kg"),
        pgm.Node("Heavy", ("No", "Yes"), ("Weight",), pgm.Threshold.of([85])),
    ]
    return arrange(pgm.Network(nodes))


def click_density(studio, name, modifier=Qt.KeyboardModifier.NoModifier):
    canvas = studio.canvas
    point = canvas.to_view(canvas.drawing.cards[name].row(1)).center().toPoint()
    studio.click(canvas.viewport(), point, modifier)


def enter(studio, name, text):
    """Into the box of the Table tab that has this accessible name."""
    editor = studio.window.inspector.table.kind.editor
    (box,) = [
        each for each in editor.findChildren(QLineEdit) if each.accessibleName() == name and each.isVisible()
    ]
    studio.click(box)
    studio.press("Ctrl+A")
    studio.type(f"{text}\n")


@pytest.fixture
def hybrid(studio):
    studio.window.file.adopt(clinic())
    studio.settle()
    return studio


def test_a_standard_deviation_typed_as_one_ends_the_placeholder(studio):
    presets = {each.text(): each for each in studio.canvas.presets.presets}
    for preset, name in (("Yes / No", "Ill"), ("Measurement", "Score")):
        studio.click(presets[preset])
        studio.type(f"{name}\n")
    studio.draw_arc("Ill", "Score")
    enter(studio, "Standard deviation (Yes)", "1")
    assert studio.session.network["Score"].distribution.mark is Mark.PLACEHOLDER
    enter(studio, "Standard deviation (No)", "1")
    assert studio.session.network["Score"].distribution.mark is Mark.NONE


def test_a_mixture_built_by_hand_gives_bayes_rule(studio):
    presets = {each.text(): each for each in studio.canvas.presets.presets}
    studio.click(presets["Yes / No"])
    studio.type("Male\n")
    studio.press("Ctrl+T")
    studio.type("40%\n")
    studio.click(presets["Measurement"])
    studio.type("Height\n")
    studio.draw_arc("Male", "Height")
    enter(studio, "Mean (Yes)", "178")
    assert studio.session.network["Height"].distribution.mark is Mark.PLACEHOLDER
    enter(studio, "Unit", "cm")
    enter(studio, "Mean (No)", "164 cm")
    enter(studio, "Standard deviation (Yes)", "7")
    enter(studio, "Standard deviation (No)", "6,5")
    assert studio.session.network["Height"].distribution.mark is Mark.NONE
    assert "Yes: Height is 178, give or take 7 cm." in studio.window.inspector.table.kind.editor.words.text()
    male, female, shown = NormalDist(178, 7), NormalDist(164, 6.5), studio.canvas.look().density("Height")
    values, heights = shown.curve
    assert heights == pytest.approx([0.4 * male.pdf(x) + 0.6 * female.pdf(x) for x in values])
    assert (shown.mean_text("cm"), shown.sd_text()) == ("169.60 cm", "9.59")

    click_density(studio, "Height")
    studio.type("180\n")
    joint = 0.4 * male.pdf(180), 0.6 * female.pdf(180)
    assert studio.belief("Male", "Yes") == pytest.approx(joint[0] / sum(joint))
    studio.click_button("Height: 180 cm ×")
    assert studio.belief("Male", "Yes") == pytest.approx(0.4)


@pytest.mark.parametrize(
    ("key", "text"),
    [("Return", "180"), ("Ctrl+M", "180 cm"), ("Ctrl+K", "height 180"), ("Ctrl+J", "hei 180"), ("1", "80")],
)
def test_every_way_to_type_a_value(hybrid, key, text):
    hybrid.click(hybrid.canvas.viewport(), hybrid.canvas.header_point("Height"))
    hybrid.type(key) if key == "1" else hybrid.press(key)
    hybrid.type(f"{text}\n")
    assert hybrid.session.findings == {"Height": 180}


def test_zero_bad_text_forcing_and_retracting(hybrid):
    click_density(hybrid, "Height")
    hybrid.type("6 ft\n")
    assert not hybrid.session.findings and hybrid.canvas.editing.editor.open
    hybrid.press("Ctrl+A")
    hybrid.type("0\n")
    assert hybrid.session.findings == {"Height": 0}
    click_density(hybrid, "Height", Qt.KeyboardModifier.AltModifier)
    hybrid.type("190\n")
    assert hybrid.belief("Sex", "Male") == pytest.approx(0.5)
    assert hybrid.belief("Weight", "mean") == pytest.approx(0.8 * 190 - 66)
    click_density(hybrid, "Height")
    hybrid.press("Backspace", "Return")
    assert not hybrid.session.findings


def test_coefficients_and_a_negative_deviation(hybrid):
    hybrid.session.select(["Weight"])
    hybrid.settle()
    enter(hybrid, "× Height (Male)", "1")
    assert hybrid.belief("Weight", "mean") == pytest.approx((0.8 * 162 - 70 + 178 - 62) / 2)
    before = hybrid.session.network
    enter(hybrid, "Standard deviation (Male)", "-3")
    assert hybrid.session.network is before
    assert "negative" in hybrid.window.inspector.table.kind.error.text()


def test_thresholds_and_logistic_weights(hybrid):
    hybrid.session.set_findings("weigh", {"Weight": 80})
    hybrid.session.select(["Heavy"])
    hybrid.settle()
    enter(hybrid, "Threshold", "80 kg")
    assert hybrid.belief("Heavy", "Yes") == 1
    enter(hybrid, "No, from threshold", "10%")
    assert hybrid.belief("Heavy", "Yes") == pytest.approx(0.9)
    hybrid.window.inspector.table.kind.choose("Logistic curve")
    hybrid.settle()
    for name, text in (("At Weight", "70"), ("Chance of No", "80%"), ("No: × Weight", "-0.2")):
        enter(hybrid, name, text)
    assert hybrid.belief("Heavy", "Yes") == pytest.approx(1 / (1 + 4 * math.exp(-2)))


def test_the_chart_compares_prior_and_posterior(hybrid):
    inspector = hybrid.window.inspector
    hybrid.session.select(["Height"])
    hybrid.show_tab(inspector, "Chart")
    hybrid.click_state("Sex", "Male")
    assert "Now: mean 178.00 cm, standard deviation 6.00 cm" in inspector.page("Chart").caption.text()
    prior, now = (line.getData() for line in inspector.page("Chart").densities.item.listDataItems())
    assert now[1] == pytest.approx([NormalDist(178, 6).pdf(x) for x in now[0]])
    assert np.trapezoid(prior[1], prior[0]) == pytest.approx(1, abs=0.005)


def test_a_measurement_moves_the_differential(hybrid):
    hybrid.session.edit(
        "role", lambda net: edits.update_node(net, "Sex", role=Role.DIAGNOSIS, faults=("Male",))
    )
    hybrid.command("height 170")
    results = hybrid.window.show_panel("Diagnosis").results
    male, female = NormalDist(178, 6).pdf(170), NormalDist(162, 5).pdf(170)
    assert results._answer.consultation.diagnoses[0].probability == pytest.approx(male / (male + female))
    assert "continuous" in results.no_tests.text()


def test_an_estimate_says_that_it_is_one(hybrid):
    hybrid.session.reasoner.choose("weighting")
    hybrid.command("weight 75")
    shown = hybrid.canvas.look().density("Height")
    assert shown.mean_text().startswith("≈") and shown.sd_text().startswith("≈")
    assert shown.mean == pytest.approx(pgm.query(clinic(), {"Weight": 75})["Height"]["mean"], abs=0.5)
    assert np.trapezoid(*shown.curve[::-1]) == pytest.approx(1, abs=0.02)


def test_what_needs_states_says_so_until_they_are_there(hybrid):
    commands = hybrid.window.commands
    assert not commands["joint-table"].isEnabled()
    assert "continuous" in commands["joint-table"].toolTip()
    for name in ("Height", "Weight"):
        hybrid.session.select([name])
        hybrid.command("make discrete")
    assert commands["joint-table"].isEnabled()


def test_no_density_is_left_in_the_still_picture(hybrid):
    def picture(value):
        hybrid.session.set_findings("measure", {"Height": value})
        hybrid.settle()
        return hybrid.canvas.viewport().grab().toImage()

    card = hybrid.canvas.to_view(hybrid.canvas.drawing.cards["Height"].rect).toRect()
    picture(150)
    with_beliefs = picture(190).copy(card)
    still = hybrid.canvas._backdrop._still.toImage().copy(card)
    middle = card.height() * 3 // 5
    assert len({still.pixel(x, middle) for x in range(12, card.width() - 12)}) == 1
    assert len({with_beliefs.pixel(x, middle) for x in range(12, card.width() - 12)}) > 1


def test_a_picture_has_the_figures(qapp, tmp_path):
    render(clinic(), {"Sex": "Male", "Height": 180}, tmp_path / "clinic.svg")
    drawn = (tmp_path / "clinic.svg").read_text()
    assert all(text in drawn for text in ("180 cm", "82.00 kg", "SD 8.00"))


def test_a_narrow_peak_and_a_spike_are_both_drawn():
    density = Density(np.array([0.5, 0.3, 0.2]), np.array([0, 1.234, 5]), np.array([100, 1e-8, 0]), 1.37, 7.3)
    assert density.peak == pytest.approx(0.3 * NormalDist(0, 1e-4).pdf(0), rel=1e-3)
    assert density.spikes == [(5, 0.2)]
    assert axis(density) == (-40, 40)


@pytest.mark.parametrize(
    ("mean", "sd", "exact", "text"),
    [(172.345, 12.3, True, "172.3"), (-1e-9, 1, True, "0.00"), (123456, 2e4, True, "123500"),
     (172.345, 12.3, False, "≈172"), (2.5e-9, 1e-10, True, "2.5e-09"), (0.1 + 0.2, 0, True, "0.3")],
)  # fmt: skip
def test_a_mean_has_the_digits_that_its_spread_warrants(mean, sd, exact, text):
    assert Density(np.ones(1), np.array([mean]), np.array([sd**2]), mean, sd, exact).mean_text() == text
