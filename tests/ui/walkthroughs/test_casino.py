"""A newcomer finds where the casino cheats: in a sample, in pasted rolls and in a file."""

from PySide6.QtWidgets import QApplication

import pgmstudio as pgm

FAIR, LOADED = "12345" * 8, "6" * 20


def test_finding_where_the_casino_cheats(studio, tmp_path):
    window = studio.window
    window.resize(1366, 768)
    studio.open("casino")
    page = window.workbench.currentWidget()
    assert page.message.isVisible() and "Press Sample" in page.message.text()

    studio.click_button("Sample")
    studio.click_button("Draw steps")
    assert page.answer.isVisible() and page.answer.text().startswith("On the most probable path, Die was")
    sampled = page.entry.steps

    QApplication.clipboard().setText(FAIR + LOADED + FAIR)
    studio.click_button("Paste", page)
    pasted = "On the most probable path, Die was Loaded at steps 41–60, and otherwise Fair."
    assert page.answer.text() == pasted

    (path := tmp_path / "monday.txt").write_text(f"{FAIR}{LOADED}\n" * 6)
    studio.click_button("Import data")
    studio.choose_path(path)
    assert page.isVisible() and "Loaded in 6 stretches, 120 of 360 steps" in page.answer.text()

    studio.show_tab(page.tabs, "Stretches (6)")
    stretches, view = page.stretches, page.stretches.view
    chance = pgm.sequence(studio.session.network, path).smoothed["Die"][100:120, 1].mean()
    assert [stretches.text(1, column) for column in range(3)] == ["101–120", "Loaded", f"{chance:.0%}"]
    studio.click(view.viewport(), view.visualRect(stretches.index(1, 0)).center())
    assert page.chart.span == (80, 60) and page.readout.text().startswith("Step 101")

    studio.press("Ctrl+Z")
    assert page.answer.text() == pasted
    studio.press("Ctrl+Z")
    assert page.entry.steps is sampled and studio.session.data.frame.shape == (300, 1)
    assert not window.file.modified


def test_a_model_opens_without_the_pages_of_the_one_before(studio):
    bench = studio.window.workbench
    studio.open("burglary")
    studio.command("Compare cases")
    studio.open("casino")
    assert [bench.tabText(at) for at in range(bench.count())] == ["Timeline"]
    studio.click_button("Sample")
    studio.click_button("Enlarge")
    studio.open("alarm")
    assert bench.isHidden() and studio.canvas.isVisible() and studio.canvas.shows_states
