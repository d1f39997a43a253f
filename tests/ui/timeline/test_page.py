"""The Timeline page, by mouse and keys."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import pgmstudio as pgm
from pgmstudio.model import edits
from pgmstudio.ui import theme


@pytest.fixture
def page(studio):
    studio.open("casino")
    return studio.window.workbench.currentWidget()


def paste(studio, page, text):
    QApplication.clipboard().setText(text)
    studio.click_button("Paste", page)


def type_line(studio, page, text):
    studio.click(page.entry.line)
    studio.press("Ctrl+A")
    studio.type(text)


def lanes(page):
    return {lane.title: lane for lane in page.chart.picture.lanes}


def rolls(page):
    return [page.entry.steps.text("Roll", row) for row in range(len(page.entry.steps))]


def hover(page, step):
    QTest.mouseMove(page.chart, QPoint(round(page.chart.x_of(step - 0.5)), 40))
    return page.readout.text()


def unrolled(seen, step):
    """The chance of a loaded die, from the plain network's own engine."""
    findings = {f"Roll_{at}": roll for at, roll in enumerate(seen, 1) if roll != "?"}
    return pgm.query(pgm.unroll(pgm.load("casino"), 8), findings)[f"Die_{step}"]["Loaded"]


def test_a_newcomer_pastes_rolls_and_sees_where_the_casino_cheats(studio, page, shared):
    lines = dict(map(str.split, (shared / "corpus/hmm/durbin_casino.tsv").read_text().splitlines()))
    assert page.message.isVisible() and "Press Sample" in page.message.text()
    paste(studio, page, lines["rolls"])
    assert page.likelihood.text() == "300 steps\nlog-likelihood -517.78"
    assert (lines["die"][19], lines["die"][59]) == ("F", "L")
    assert "most probable path: Fair" in hover(page, 20)
    assert "most probable path: Loaded" in hover(page, 60)
    painted = page.chart.grab().toImage()
    fair, loaded = (painted.pixelColor(round(page.chart.x_of(step)), 70) for step in (22, 57))
    assert (fair, loaded) == (QColor(theme.colours().border), QColor(theme.colours().diagnosis))
    assert not studio.window.file.modified

    studio.session.edit("edit", lambda net: edits.set_rows(net, "Die", [1], [[0.1, 0.9]]))
    studio.settle()
    assert page.likelihood.text().endswith("-516.93")
    assert "".join("FL"[code] for code in lanes(page)["Most probable path"].codes) == lines["viterbi"]


def test_the_published_file_is_imported_as_it_is(studio, page, shared):
    studio.click_button("Import data")
    studio.choose_path(shared / "corpus/hmm/durbin_casino.tsv")
    assert page.likelihood.text().endswith("-517.78")


def test_a_sample_shows_the_true_path_and_undo_brings_back_what_was_typed(studio, page):
    type_line(studio, page, "316")
    studio.click_button("Sample")
    studio.click_button("Draw steps")
    assert list(lanes(page)) == ["Die", "Most probable path", "True path", "Roll"]
    assert page.entry.steps.cells.shape == (300, 1)
    assert np.count_nonzero(np.diff(lanes(page)["True path"].codes)) < 50
    assert f"true path: {page.entry.steps.truth[99, 'Die']}" in hover(page, 100)
    studio.press("Ctrl+Z")
    assert rolls(page) == ["3", "1", "6"]


def test_a_sample_takes_a_seed_and_blank_cells_and_keeps_its_true_path_whole(studio, page):
    studio.click_button("Sample")
    studio.type("200\t7\t30\n")
    net, steps = studio.session.network, page.entry.steps
    expected = pgm.sample(net, 200, seed=7, blank=0.3)["Roll"]
    assert page.isVisible() and steps.cells.columns == ["Roll"] and expected.null_count() > 30
    assert steps.cells["Roll"].to_list() == expected.to_list()
    assert steps.truth["Die"].to_list() == pgm.sample(net, 200, seed=7)["Die"].to_list()


def test_every_edit_of_the_sequence_is_undone_in_turn_with_those_of_the_model(studio, page):
    type_line(studio, page, "316")
    studio.session.edit("edit", lambda net: edits.rename_state(net, "Roll", "6", "six"))
    grid = page.entry.grid
    studio.click(grid.viewport(), grid.visualRect(grid.table.index(0, 0)).center())
    studio.press("Del")
    studio.click_button("Clear", page)
    assert studio.session.data is None
    studio.click(page.entry.line)
    for line in ("? 1 six", "3 1 six", "3 1 6", ""):
        studio.press("Ctrl+Z")
        assert page.entry.line.text() == line
    studio.press("Ctrl+Y", "Ctrl+Y")
    assert studio.session.data.frame["Roll"].to_list() == ["3", "1", "six"] and page.chart.isVisible()


def test_data_that_was_open_before_the_arc_becomes_the_sequence(studio, tmp_path):
    studio.open("flu")
    (path := tmp_path / "days.csv").write_text("flu\nyes\n?\nno\n")
    studio.window.open_path(path)
    studio.settle()
    data = studio.session.data
    studio.session.edit("edit", lambda net: edits.add_temporal_arc(net, "flu", "flu"))
    studio.settle()
    assert studio.window.workbench.currentWidget().chart.picture.steps == 3
    studio.session.undo()
    assert not studio.session.network.temporal and studio.session.data is data


def test_hindsight_gaps_and_forecast_match_the_unrolled_network(studio, page):
    type_line(studio, page, "3 6 ? 6 6 6")
    studio.click(page.ahead)
    studio.press("Ctrl+A")
    studio.type("2")
    steps = range(1, 9)
    assert lanes(page)["Die"].beliefs[1] == pytest.approx([unrolled("36?666", at) for at in steps])
    studio.click_button("Known so far", page)
    assert lanes(page)["Die"].beliefs[1] == pytest.approx([unrolled("36?666"[:at], at) for at in steps])
    assert "Roll (not seen)" in hover(page, 3)
    page.chart.setFocus()
    studio.press("End")
    assert page.readout.text().startswith("Step 8 (forecast)")


def test_a_bad_value_is_named_and_mended_in_the_grid(studio, page):
    type_line(studio, page, "3 1 7 6")
    grid = page.entry.grid
    assert "Step 3: “7” is no value of Roll" in page.entry.error.text()
    assert not page.chart.isVisible()
    marked = [bool(grid.table.index(row, 0).data(Qt.ItemDataRole.BackgroundRole)) for row in range(5)]
    assert marked == [False, False, True, False, False]
    studio.click(grid.viewport(), grid.visualRect(grid.table.index(2, 0)).center())
    studio.type("5\n6\n2\n")
    assert page.entry.line.text() == "3 1 5 6 2"
    assert page.chart.isVisible() and not page.entry.error.isVisible()
    studio.press("Up", "Del", "Up", "Up", "Up", "Del")
    assert page.entry.line.text() == "3 ? 5 6"
    QApplication.clipboard().setText("4\n4\n4\n4\n")
    studio.press("Ctrl+V")
    assert page.entry.line.text() == "3 4 4 4 4"


def test_several_sequences_come_from_the_open_data(studio, page, tmp_path):
    (path := tmp_path / "tables.csv").write_text("Sequence;roll\nA;1\nA;2\nB;6\nB;\nB;6\n")
    studio.window.open_path(path)
    studio.settle()
    assert page.likelihood.text().startswith("5 steps in 2 sequences")
    page.which.setFocus()
    studio.press("Down")
    assert lanes(page)["Die"].beliefs[1] == pytest.approx([unrolled("6?6", at) for at in (1, 2, 3)])
    edited = page.entry.steps.with_texts(0, {"Roll": ["2"]}).dataset
    assert pgm.sequence(studio.session.network, edited).sequences.labels == ("A", "B")


def test_a_refused_paste_keeps_the_sequence(studio, page):
    paste(studio, page, "Rolls of Monday\nStep\tRoll\n1\t3\n3\t6\n")
    assert rolls(page) == ["3", "", "6"]
    paste(studio, page, "Roll\n3\nsix\n")
    assert "“six”" in page.entry.error.text() and rolls(page) == ["3", "", "6"]


def test_the_sequence_follows_renames_and_leaves_with_the_model(studio, page):
    type_line(studio, page, "3166")
    before = page.likelihood.text()
    studio.session.edit("edit", lambda net: edits.rename_state(net, "Roll", "6", "six"))
    studio.session.edit("edit", lambda net: edits.rename_node(net, "Roll", "Face"))
    studio.settle()
    assert (page.entry.line.text(), page.likelihood.text()) == ("3 1 six six", before)
    studio.session.open(pgm.load("asia"))
    studio.settle()
    assert not page.isVisible() and not len(page.entry.steps)
    assert not studio.window.commands["timeline"].isEnabled()


def test_a_long_sequence_is_summed_up_and_zooms_to_single_steps(studio, page):
    paste(studio, page, "12345" * 20_000 + "6" * 100_000)
    assert "Each pixel sums up" in page.notes.text() and page.entry.line.isReadOnly()
    page.chart.setFocus()
    studio.press("End", *["+"] * 15)
    assert page.chart.span[1] == 10 and "Each pixel" not in page.notes.text()
    assert page.readout.text().startswith("Step 200,000") and page.readout.text().endswith("Roll: 6")
    studio.click_button("Show all", page)
    assert page.chart.span == (0, 200_000)


def fit_and_apply(studio):
    studio.click_button("Fit to data")
    fitting = studio.window.workbench.currentWidget()
    studio.click_button("Fit", fitting)
    promised = fitting.proposal.fit.log_likelihood
    studio.click(fitting.buttons["apply"])
    studio.show_tab(studio.window.workbench, "Timeline")
    return promised


def test_the_model_is_fitted_to_a_pasted_sequence(studio, page):
    paste(studio, page, ("123456" * 5 + "111121111311" * 3) * 4)
    original, before = studio.session.network, page.chart.picture.log_likelihood
    promised = fit_and_apply(studio)
    assert page.chart.picture.log_likelihood == pytest.approx(promised, abs=0.01)
    assert promised > before + 50
    studio.press("Ctrl+Z")
    assert studio.session.network == original and page.chart.picture.log_likelihood == before


def test_continuous_nodes_get_a_band_around_their_true_path(studio):
    studio.open("tracking")
    page = studio.window.workbench.currentWidget()
    studio.click_button("Sample")
    studio.click_button("Draw steps")
    hidden = next(lane for lane in page.chart.picture.lanes if lane.truth is not None)
    mean, sd = hidden.beliefs
    assert np.mean(np.abs(hidden.truth - mean) < 2 * sd) > 0.7
    assert "(sd " in hover(page, 10) and not page.chart.grab().isNull()


def test_a_linear_gaussian_model_is_fitted_too(studio):
    studio.open("ice-core")
    page = studio.window.workbench.currentWidget()
    paste(studio, page, pgm.sample(studio.session.network, 60, seed=1).drop("Temperature").write_csv())
    before = page.chart.picture.log_likelihood
    promised = fit_and_apply(studio)
    assert before < page.chart.picture.log_likelihood == pytest.approx(promised, abs=0.01)


def test_a_file_that_is_no_sequence_says_why_and_leaves_the_sequence(studio, page, tmp_path):
    type_line(studio, page, "316")
    (path := tmp_path / "rolls.txt").write_text("3\n1\n\n6\n")
    studio.window.open_path(path)
    studio.settle()
    assert "gap or spacing" in studio.notice() and rolls(page) == ["3", "1", "6"]
    assert studio.window.workbench.pages["Columns"].isVisible()


@pytest.mark.parametrize("name", ["^a$", "*"])
def test_a_node_may_be_named_like_a_pattern(studio, page, name):
    studio.session.edit("edit", lambda net: edits.rename_node(net, "Roll", name))
    studio.settle()
    paste(studio, page, "6 6 1")
    studio.settle()
    assert [page.entry.steps.text(name, row) for row in range(3)] == ["6", "6", "1"]
    assert page.chart.picture.lanes[-1].codes.tolist() == [5, 5, 0]
    assert page.entry.steps.with_gaps([name], 1, 1).cells[name].to_list() == ["6", None, "1"]
