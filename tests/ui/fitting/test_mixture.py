import numpy as np
import polars as pl
from pytest import approx

import pgmstudio as pgm
from pgmstudio.data import Dataset
from pgmstudio.model import edits


def lines(page):
    estimates = page.review.continuous.estimates
    return [estimates.texts(line) for line in range(estimates.rowCount())]


def choose_node(studio, page, name):
    view, nodes = page.review.node_view, page.review.nodes
    studio.click(view.viewport(), view.visualRect(nodes.index(nodes.rows.index(name), 1)).center())


def test_from_old_faithfuls_file_to_its_mixture(studio, shared):
    studio.drop_file(shared / "corpus/data/seaborn_old_faithful.csv")
    columns = studio.window.workbench.currentWidget().columns
    columns.setFocus()
    studio.press("Down", "Space")
    assert columns.current.name == "waiting"
    studio.press(*["Down"] * columns.chooser.findText("Make a continuous node"), "Return")
    assert studio.session.network["waiting"].continuous
    studio.session.edit("add", lambda net: edits.add_node(net, "Group", position=(0, -160)))
    studio.command("Fit to window")
    studio.draw_arc("Group", "waiting")
    studio.click_button("Next: Fit")
    page = studio.window.workbench.pages["Fit"]
    page.options.method.setFocus()
    studio.press("Down")
    studio.click(page.task.button)
    choose_node(studio, page, "waiting")
    assert "log-likelihood -1,034.0" in page.scores.text()
    assert [line[4] for line in lines(page)[::2]] == ["54.615", "80.091"]
    plot = page.review.continuous.plot
    assert plot.isVisible() and plot.bars.opts["height"].sum() == 272
    (x, whole), *groups = (line.getData() for line in plot.item.listDataItems() if line is not plot.bars)
    assert [x[y.argmax()] for _, y in groups] == approx([54.6, 80.1], abs=0.2)
    assert np.trapezoid(whole, x) == approx(272 * 2, rel=0.01)
    studio.click(page.buttons["apply"])
    assert studio.session.network["Group"].distribution.probabilities == approx([0.361, 0.639], abs=5e-4)


def test_old_beside_new_and_back_to_a_table(studio):
    before = pgm.load("heights")
    studio.session.open(before)
    studio.session.set_data(Dataset.of(pl.DataFrame({"Sex": ["Female"] * 2, "Height": [160, 164]}), "two"))
    studio.click_button("Fit to data")
    page = studio.window.workbench.pages["Fit"]
    studio.click(page.task.button)
    choose_node(studio, page, "Height")
    assert lines(page)[0] == ("Female", "Mean", "2", "163", "162", "136.6 to 187.4")
    assert "“Height” given Male" in page.notes.toPlainText()
    choose_node(studio, page, "Sex")
    assert page.review.table.isVisible() and not page.review.continuous.isVisible()
    studio.click(page.buttons["apply"])
    assert studio.session.network["Height"].distribution.intercept.tolist() == [162, 177]
    studio.press("Ctrl+Z")
    assert studio.session.network is before
