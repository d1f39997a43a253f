from threading import Event

import polars as pl
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton

import pgmstudio as pgm
from pgmstudio.data import Dataset
from pgmstudio.learning.validation.validating import refitting, validate
from pgmstudio.model import edits
from pgmstudio.ui import theme
from pgmstudio.ui.validation import page as page_module
from tests.learning.test_validation import CLINIC, TALLY, counting
from tests.ui.studio import LEFT


@pytest.fixture
def page(studio):
    studio.session.open(CLINIC)
    studio.session.set_data(counting(TALLY))
    studio.command("Validate the model")
    return studio.window.workbench.pages["Validate"]


def choose(studio, combo, letters):
    combo.setFocus()
    studio.type(letters)


def test_without_cases_the_page_offers_to_import_some(studio):
    studio.command("Validate the model")
    page = studio.window.workbench.pages["Validate"]
    assert [each.text() for each in page.findChildren(QPushButton) if each.isVisible()] == ["Import data…"]


def test_a_test_by_keys_shows_figures_and_draws_the_curve(studio, page):
    studio.type("I\t\t\t\t\t ")
    assert "80.0% of 150 cases; always guessing “No” is right in 66.7%" in page.message.text()
    matrix = page.figures.matrix.model()
    assert [matrix.index(0, column).data() for column in range(4)] == ["40", "10", "80.0%", "80.0%"]
    assert page.curves.state.currentText() == "Yes"
    picture = page.curves.roc.grab().toImage()
    drawn = {picture.pixelColor(picture.width() // 2, y).name() for y in range(picture.height())}
    assert theme.colours().accent in drawn
    page.curves.threshold.setFocus()
    studio.press("Ctrl+A")
    studio.type("5\n")
    assert page.curves.sensitivity.text().startswith("Sensitivity 100% (50 of 50")
    assert studio.session.network is CLINIC


def test_a_result_outlives_findings_but_not_an_edit(studio, page):
    studio.click_button("Validate", page)
    studio.click_state("Test", "Pos")
    assert page.figures.isVisible()
    studio.session.edit("type", lambda net: edits.set_rows(net, "Ill", [0], [[0.5, 0.5]]))
    assert not page.figures.isVisible()
    assert "changed" in page.message.text()


def test_testing_a_fitted_model_as_it_is_warns(studio, page):
    studio.session.edit("fit", lambda net: pgm.fit(net, studio.session.data).network)
    choose(studio, page.method, "T")
    studio.click_button("Validate", page)
    assert page.warning.isVisible()
    assert "seen the answers" in page.warning.text()


def test_an_error_appears_on_the_page(studio, page):
    studio.session.set_data(Dataset.of(TALLY.drop("n")))
    studio.click_button("Validate", page)
    assert page.error.isVisible()
    assert "one for each case (4)" in page.error.text()


def test_a_test_can_be_stopped(studio, page, monkeypatch):
    def endless(*_, progress, **__):
        while not Event().wait(0.005):
            progress(0.5)

    monkeypatch.setitem(page_module.METHODS, page.method.currentText(), endless)
    QTest.mouseClick(next(each for each in page.findChildren(QPushButton) if each.text() == "Validate"), LEFT)
    studio.click_button("Stop", page)
    assert (page.result, studio.session.jobs.active) == (None, [])


def test_predictions_go_to_a_file(studio, page, tmp_path):
    choose(studio, page.target, "I")
    studio.click_button("Predict…", page)
    studio.choose_path(tmp_path / "out.csv")
    assert pl.read_csv(tmp_path / "out.csv")["Ill predicted"].to_list() == ["Yes", "No", "Yes", "No"]
    assert "Saved 4 rows" in studio.notice()


def test_predictions_never_replace_the_cases(studio, page, tmp_path, monkeypatch):
    path = tmp_path / "cases.csv"
    TALLY.drop("n").write_csv(path)
    before = path.read_bytes()
    studio.session.set_data(Dataset.of(path))
    # Qt's own question about replacing a file would block the test.
    monkeypatch.setattr(page_module, "choose_destination", lambda *asked: asked[-1](path))
    studio.click_button("Predict…", page)
    assert "holds the cases" in studio.notice()
    assert path.read_bytes() == before


def test_folds_are_fitted_as_the_fit_page_says(studio, page):
    studio.click_button("Validate", page)
    weak = page.result.scores.log_loss
    studio.command("Fit to data")
    choose(studio, studio.window.workbench.pages["Fit"].options.method, "P")
    studio.command("Validate the model")
    assert page.result is None
    studio.click_button("Validate", page)
    counted = validate(CLINIC, studio.session.data, page.target.currentData(), learner=refitting(0))
    assert page.result.scores.log_loss == counted.scores.log_loss != weak
    assert "plain counting" in page.notes.text()
