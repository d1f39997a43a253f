import polars as pl
import pytest
from PySide6.QtCore import QPoint

from pgmstudio.data import Dataset
from pgmstudio.model import Network, Node, Table

YES_NO = ("Yes", "No")


def cases(*groups):
    """Each group is a state of Flu, one of Fever, and how many such cases there are."""
    rows = [(flu, fever) for flu, fever, count in groups for _ in range(count)]
    return Dataset.of(pl.DataFrame(rows, {"Flu": pl.String, "Fever": pl.String}, orient="row"), "ward")


WARD = (("Yes", "Yes", 18), ("Yes", "No", 2), ("No", "Yes", 8), ("No", "No", 72))


class Fitting:
    def __init__(self, studio):
        self.studio, self.session = studio, studio.session
        flu = Node("Flu", YES_NO, (), Table([0.1, 0.9]), position=(0, 0))
        fever = Node("Fever", YES_NO, ("Flu",), Table([[0.5, 0.5], [0.3, 0.7]]), position=(0, 120))
        self.session.open(Network((flu, fever)))
        studio.click_button("Fit to data")
        self.page = studio.window.workbench.pages["Fit"]

    def fit(self, *groups):
        if groups:
            self.session.set_data(cases(*groups))
        self.studio.click(self.page.task.button)

    def apply(self):
        self.studio.click(self.page.buttons["apply"])

    def choose(self, box, steps):
        box.setFocus()
        self.studio.press(*["Down"] * steps)

    def tick(self, name, column):
        view, nodes = self.page.review.node_view, self.page.review.nodes
        box = view.visualRect(nodes.index(nodes.rows.index(name), column))
        self.studio.click(view.viewport(), QPoint(box.left() + 12, box.center().y()))

    def lines(self):
        changes = self.page.review.changes
        return [[changes.text(line, column) for column in range(6)] for line in range(changes.rowCount())]

    def yes(self, name):
        return self.session.network[name].distribution.rows[:, 0].tolist()


@pytest.fixture
def fitting(studio):
    return Fitting(studio)
