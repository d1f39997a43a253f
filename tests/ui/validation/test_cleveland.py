"""From a published table on an empty canvas to a cross-validated ROC curve, by mouse and keys."""

from pgmstudio.ui import theme

FINDINGS = ("cp", "thal", "ca", "exang")


def test_from_the_cleveland_heart_file_to_a_cross_validated_roc_curve(studio, shared):
    pages = studio.window.workbench.pages
    studio.press("Ctrl+I")
    studio.choose_path(shared / "corpus/data/visuff_processed.cleveland.data")
    studio.click_button("Add as nodes", pages["Columns"])
    for finding in FINDINGS:
        studio.draw_arc("classe", finding)
    assert set(studio.session.network.children["classe"]) == set(FINDINGS)

    studio.command("Fit to data")
    studio.click_button("Fit", pages["Fit"])
    studio.click_button("Apply to 14 nodes", pages["Fit"])
    assert studio.session.network["classe"].distribution.counts.sum() == 303
    studio.click_button("Next: Validate")

    page = pages["Validate"]
    assert page.target.currentText() == "classe"
    studio.click_button("Validate", page)
    assert page.notes.text().startswith("10-fold cross-validation")
    assert page.result.scores.frequencies.tolist() == [164, 55, 36, 35, 13]

    assert page.curves.state.currentText() == "Any but 0"
    assert " of 139;" in page.curves.sensitivity.text()
    auc = page.result.scores.roc("0").auc
    assert 0.85 < auc < 0.93
    assert f"AUC {auc:.3f}" in page.curves.area.text()
    picture = page.curves.roc.grab().toImage()
    top_left = [(x, y) for x in range(picture.width() // 2) for y in range(picture.height() // 3)]
    assert sum(picture.pixelColor(x, y).name() == theme.colours().accent for x, y in top_left) > 30
