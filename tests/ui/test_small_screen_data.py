"""From a spreadsheet to a validated model on a laptop's screen."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from PySide6.QtWidgets import QStyle, QStyleOptionComboBox

from pgmstudio.data import Dataset
from pgmstudio.model import Network, Node, Table
from pgmstudio.model.kinds.gate import Gate
from pgmstudio.ui.kinds.gate_form import GateForm
from tests.ui.data.driving import click_cell
from tests.ui.fitting.conftest import WARD, Fitting


@pytest.fixture(autouse=True)
def small(studio):
    studio.window.resize(1366, 748)
    studio.settle()


def test_learn_shows_sentinels_and_whole_reasons(studio, tmp_path):
    heat = [999] * 5 + [36 + row % 50 / 10 for row in range(95)]
    pl.DataFrame({"id": range(100), "Heat": heat}, strict=False).write_csv(tmp_path / "log.csv")
    studio.click_button("New model from data…")
    studio.choose_path(tmp_path / "log.csv")
    page = studio.window.workbench.pages["Learn"]
    assert page.caution.isVisible() and "999 is read as missing" in page.caution.text()
    click_cell(studio, page.columns.table.table, 0)
    assert page.columns.reason.text() == "It identifies rows, and says nothing about other cases."
    click_cell(studio, page.columns.table.table, 1)
    assert not page.columns.reason.isVisible()


def test_a_fit_that_changes_nothing_need_not_be_applied(studio):
    fitting, onward = Fitting(studio), studio.window.data_desk.next_step.button
    fitting.fit(*WARD)
    assert not onward.isEnabled()
    fitting.apply()
    fitting.fit()
    assert onward.isEnabled()


def test_a_title_with_a_line_break_is_listed_whole(studio):
    fitting = Fitting(studio)
    flu, fever = studio.session.network
    studio.session.edit("retitle", lambda _: Network((replace(flu, title="Flu\nor cold"), fever)))
    studio.settle()
    assert fitting.page.review.nodes.index(0, 0).data() == "Flu or cold"


def test_a_bad_start_does_not_flatten_the_curve(studio):
    fitting = Fitting(studio)
    fitting.fit(*WARD, (None, "Yes", 30))
    studio.click_button("Likelihood curve")
    climb = fitting.page.climb
    record = climb.begin()
    for start, trace in enumerate([(-120, -110, -102, -100), (-9000, -5000, -4000)]):
        for step, value in enumerate(trace):
            record(start, step, value)
    climb.watch(False)
    studio.settle()
    low, high = climb.plot.item.viewRange()[1]
    assert -130 < low <= -110 and -100 <= high < -90


@pytest.mark.parametrize("count", [2, 4])
def test_specificity_is_in_view_beside_long_states(studio, count):
    states = tuple(f"Bearing worn to grade {grade}" for grade in range(count))
    studio.session.open(Network((Node("Wear", states, (), Table([1 / count] * count)),)))
    studio.session.set_data(Dataset(pl.DataFrame({"Wear": states * 1200})))
    studio.command("Validate the model")
    page = studio.window.workbench.pages["Validate"]
    studio.click_button("Validate", page)
    matrix = page.figures.matrix
    assert matrix.isVisible() and matrix.horizontalHeader().length() <= matrix.viewport().width()
    assert matrix.visibleRegion().boundingRect().width() == matrix.width()
    assert page.curves.visibleRegion().boundingRect().width() == page.curves.width()


@pytest.mark.parametrize(("grades", "harmless"), [(2, "Within limits"), (4, "Absent")])
def test_a_harmless_state_is_shown_whole(studio, grades, harmless):
    causes = [Node(name, ("Worn", harmless), (), Table([0.1, 0.9])) for name in ("Seal", "Bearing")]
    rows = np.eye(grades)[[0, -1]]
    gate = Gate.noisy_max([rows, rows], rows[1], reversed(range(grades)))
    leak = Node("Leak", ("Large", "Medium", "Small", "None")[-grades:], ("Seal", "Bearing"), gate)
    studio.session.open(Network((*causes, leak)))
    studio.session.select(["Leak"])
    studio.settle()
    (form,) = (each for each in studio.window.findChildren(GateForm) if each.isVisible())
    box, option = form.boxes[0], QStyleOptionComboBox()
    box.initStyleOption(option)
    parts = QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField, box
    assert box.currentText() == harmless
    assert box.style().subControlRect(*parts).width() >= box.fontMetrics().horizontalAdvance(harmless)
    assert form.visibleRegion().boundingRect().right() >= box.geometry().right()
