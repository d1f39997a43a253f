"""Undirected models, drawn and edited by mouse and keys."""

import math

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

import pgmstudio as pgm
from pgmstudio.data import Dataset
from pgmstudio.graph.layout import arrange
from pgmstudio.ui.export import for_paper
from pgmstudio.ui.field_words import FIELD_WORDS
from tests.fields import log_partition, marginal, square

CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def field(studio):
    studio.window.file.adopt(arrange(square()))
    studio.settle()
    studio.canvas.setFocus()
    yield studio
    QApplication.clipboard().clear()


def click_title(studio, name, *modifier):
    studio.click(studio.canvas.viewport(), studio.canvas.header_point(name), *modifier)


def assert_bars_are_right(studio):
    net, findings = studio.session.network, studio.session.findings
    for name in net.variable_names:
        assert studio.canvas.look().beliefs(name) == pytest.approx(marginal(net, [name], findings))


def test_a_field_of_three_variables_is_drawn_and_weighed(studio):
    studio.command("new markov field")
    port = studio.canvas.viewport()
    for name, point in (("A", QPoint(350, 200)), ("B", QPoint(750, 200)), ("C", QPoint(550, 450))):
        QTest.mouseDClick(port, Qt.MouseButton.LeftButton, pos=point)
        studio.type(f"{name}\n")
    for ends, typed in (("AB", "30\n5\n1\n10\n"), ("BC", "2,5\t1\t0\t1e2\n"), ("CA", "1\n7\n3\n1\n")):
        studio.draw_arc(*ends)
        studio.press("Ctrl+T")
        studio.type(typed)
    click_title(studio, "A")
    studio.press("Ctrl+T")
    studio.type("4\n")
    joint = np.einsum("a,ab,bc,ca->abc", [4, 1], [[30, 5], [1, 10]], [[2.5, 1], [0, 100]], [[1, 7], [3, 1]])
    assert studio.canvas.look().beliefs("B") == pytest.approx(joint.sum(axis=(0, 2)) / joint.sum())
    studio.click_state("C", "Yes")
    assert studio.belief("A", "Yes") == pytest.approx(joint[0, :, 0].sum() / joint[:, :, 0].sum())
    assert_bars_are_right(studio)
    assert studio.window.status.counts.text().startswith("3 variables · 3 links")
    assert studio.window.status.partition.text() == f"Z = {joint.sum():,.8g}"


def test_a_link_is_a_plain_line_that_can_be_clicked_and_deleted(field):
    canvas, name = field.canvas, "f(A, B)"
    for drawing in (canvas.drawing, for_paper(field.session.network, {}, None).drawing):
        assert drawing.cards[name].joint
        assert all(link.arrow.head.isEmpty() for link in drawing.links.values())
    start = canvas.header_point("A")
    field.drag(canvas.viewport(), start, start + QPoint(-30, -40))
    assert canvas.drawing.cards[name].centre == sum(canvas.drawing.cards[end].centre for end in "AB") / 2
    click_title(field, name)
    assert field.session.selection == (name,)
    field.press("Shift+Q")
    assert not canvas.drawing.cards[name].joint
    field.press("Shift+Q", "Del")
    assert len(field.session.network.factors) == 3
    assert_bars_are_right(field)


def test_a_factor_gains_and_loses_variables(field):
    click_title(field, "A")
    for name in "BC":
        click_title(field, name, CONTROL)
    field.press("Shift+F")
    field.draw_arc("D", "Factor")
    assert field.session.network["Factor"].parents == tuple("ABCD")
    field.press("E", "Del")
    assert field.session.network["Factor"].parents == tuple("BCD")
    assert "5 factors" in field.window.status.counts.text()
    field.press("L")
    assert_bars_are_right(field)


def test_copied_variables_bring_their_links(field):
    click_title(field, "A")
    click_title(field, "B", CONTROL)
    field.press("Ctrl+C", "Ctrl+V")
    net = field.session.network
    assert net.factors[-1].parents == ("A 2", "B 2")
    assert field.window.status.partition.text() == f"Z = {math.exp(log_partition(net)):,.8g}"


def test_weights_are_copied_and_pasted_and_bad_ones_refused(field):
    pane = field.window.inspector.table.weights
    click_title(field, "f(A, B)")
    field.press("Ctrl+T", "Ctrl+A", "Ctrl+C")
    assert QApplication.clipboard().text() == "30\t5\n1\t10\n"
    click_title(field, "f(B, C)")
    field.press("Ctrl+T", "Ctrl+V")
    before = field.session.network
    assert before["f(B, C)"].distribution.cells.tolist() == [[30, 5], [1, 10]]
    field.type("-1\n")
    assert "below 0" in pane.error.text()
    field.press("Escape")
    for text, reason in (("0 0\n0 0", "above 0"), ("1\t2\t3", "do not fit"), ("1\t\n2\t3", "not a number")):
        QApplication.clipboard().setText(text)
        field.press("Ctrl+V")
        assert reason in pane.error.text()
    assert field.session.network is before


def test_what_makes_no_sense_is_disabled_and_says_why(field):
    window = field.window
    tabs = {each.tabText(i) for each in (window.panels, window.inspector) for i in range(each.count())}
    assert FIELD_WORDS.keys() <= tabs | {command.key for command, _ in window.commands}
    click_title(field, "A")
    assert not window.commands["sensitivity"].isEnabled()
    assert "undirected" in window.commands["sensitivity"].toolTip()
    for _, action in window.commands:
        words = f"{action.text()} {action.toolTip()}".lower()
        assert not action.isEnabled() or not any(word in words for word in ("parent", "child"))
    field.command("reverse arc")
    assert "no direction" in field.notice()
    field.click_state("A", "0", Qt.KeyboardModifier.AltModifier)
    assert not field.session.findings
    click_title(field, "f(A, B)")
    states = window.inspector.indexOf(window.inspector.tabs["States"])
    assert not window.inspector.isTabEnabled(states)
    assert "no states" in window.inspector.tabToolTip(states)
    field.open("asia")
    assert window.inspector.isTabEnabled(states)
    assert "undirected" not in window.commands["sensitivity"].toolTip()


def test_the_graph_tab_shows_blankets_and_separation(field):
    page = field.window.inspector.graph
    click_title(field, "A")
    field.command("light up markov blanket")
    assert set(field.canvas.emphasis.tints) == {"B", "D"}
    for name in "BD":
        field.click_state(name, "0")
    click_title(field, "C", CONTROL)
    assert page.summary.text().startswith("Independent")


def test_a_bayesian_network_converts_with_the_same_beliefs(studio):
    studio.open("asia")
    net = studio.session.network
    before = [studio.canvas.look().beliefs(name) for name in net.names]
    studio.command("convert to a factor graph")
    assert studio.session.network.undirected
    assert np.allclose([studio.canvas.look().beliefs(name) for name in net.names], before)
    assert studio.window.status.partition.text() == "Z = 1"
    studio.press("Ctrl+Z")
    assert studio.session.network is net


def test_pages_that_were_open_survive_the_conversion(studio):
    studio.open("asia")
    session, commands = studio.session, studio.window.commands
    session.set_data(Dataset(pgm.sample(session.network, 40, seed=1)))
    for key in (
        "sensitivity",
        "tune",
        "influence",
        "review-graph",
        "learn-graph",
        "test-model",
        "fit-tables",
    ):
        session.select([session.network.names[2]])
        commands[key].trigger()
        studio.settle()
    commands["to-factor-graph"].trigger()
    studio.settle()
    for index in range(studio.window.workbench.count()):
        studio.window.workbench.setCurrentIndex(index)
        for node in (session.network.factors[0], session.network.variables[0]):
            session.select([node.name])
            studio.settle()
    assert_bars_are_right(studio)


def test_an_empty_field_does_not_offer_to_learn_a_network(studio):
    def offered():
        return [each.text() for each in studio.canvas.findChildren(QPushButton) if each.isVisible()]

    assert "New model from data…" in offered()
    studio.command("New Markov field")
    assert "New model from data…" not in offered()
