"""An untidy spreadsheet becomes a learned, fitted and validated model, by the Next button alone."""

import random
from datetime import date, timedelta

import pytest
from xlsxwriter import Workbook

CASES = 300
NAMES = ["Patient ID", "Name", "Admitted", "Age", "Smoker", "Temperature", "Cough", "Pneumonia"]
UNITS = [None, None, "dd.mm.yyyy", "years", "yes/no", "°C", None, None]


def audit():
    """Invented patients."""
    rng = random.Random(1)

    def spelt(truth):
        word = "yes" if truth else "no"
        return rng.choice([word, word, word, word.upper(), word.title(), f"{word} "])

    for number in range(CASES):
        smokes = rng.random() < 0.4
        ill = rng.random() < (0.65 if smokes else 0.1)
        heat = round(rng.gauss(38.6 if ill else 36.9, 0.5), 1) if rng.random() > 0.05 else "n/a"
        cough = spelt(rng.random() < (0.85 if ill else 0.15))
        name, day = "".join(rng.sample("aeioklmn", 6)).title(), date(2025, 1, 1) + timedelta(number)
        yield [f"P{number}", name, day, rng.randint(30, 85), spelt(smokes), heat, cough, spelt(ill)]


def untidy(path, cases):
    total = ["Total", None, None, sum(case[3] for case in cases)]
    rows = [["Ward 4 chest audit"], [], NAMES, UNITS, *cases[:100], [], *cases[100:], [], total]
    if path.suffix == ".xlsx":
        with Workbook(path, {"default_date_format": "dd.mm.yyyy"}) as book:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        return path
    lines = ([*row, *[None] * (len(NAMES) - len(row))] for row in rows)
    text = "".join(";".join(str(cell or "").replace(".", ",") for cell in line) + "\r\n" for line in lines)
    path.write_bytes(text.encode("utf-8-sig"))
    return path


@pytest.mark.parametrize("suffix", [".xlsx", ".csv"])
def test_from_an_untidy_spreadsheet_to_a_validated_model(studio, tmp_path, suffix):
    session, bench, cases = studio.session, studio.window.workbench, list(audit())
    studio.window.resize(1366, 768)
    studio.open("alarm")
    studio.press("Ctrl+I")
    studio.choose_path(untidy(tmp_path / f"audit{suffix}", cases))
    page = bench.pages["Columns"]
    assert "300 rows" in page.summary.text() and "row of units" in page.notes.text()
    assert page.advice.isVisible() and not page.problem.isVisible()
    assert session.data.frame["Admitted"][0] == "2025-01-01"

    studio.click_button("Next: Learn a new model")
    network = session.network
    assert network.names == ("Age", "Smoker", "Temperature", "Cough", "Pneumonia")
    assert network["Smoker"].states == ("no", "yes") and network["Temperature"].intervals
    neighbours = {name for arc in network.arcs if "Pneumonia" in arc for name in arc} - {"Pneumonia"}
    assert neighbours == {"Smoker", "Temperature", "Cough"} and len(network.arcs) == 3

    studio.click_button("Next: Review")
    assert "No single change" in bench.currentWidget().suggestions.summary.text()

    studio.click_button("Next: Fit")
    studio.click_button("Fit", bench)
    # Learning fitted these tables already, so nothing waits to be applied.
    assert studio.window.data_desk.next_step.button.isEnabled()
    studio.click_button("Apply to 5 nodes")
    ill = sum(case[-1].strip().lower() == "yes" for case in cases) / CASES
    assert studio.belief("Pneumonia", "yes") == pytest.approx(ill, abs=0.01)

    studio.press("Space")
    page = bench.pages["Validate"]
    assert page.target.currentText() == "Pneumonia" and page.relearn.isChecked()
    studio.click_button("Validate", page)
    confusion = page.result.scores.confusion
    assert confusion.sum() == CASES and confusion.trace() > 0.85 * CASES

    studio.command("Rows")
    assert [bench.tabText(at) for at in range(bench.count())] == [
        "Rows",
        "Learn",
        "Review",
        "Fit",
        "Validate",
    ]
