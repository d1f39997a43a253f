from PySide6.QtCore import Qt
from PySide6.QtTest import QTest


def why_panel(studio, model, **findings):
    studio.open(model)
    studio.show_tab(studio.window.panels, "Why")
    for finding in findings.items():
        studio.click_state(*finding)
    return studio.window.panel["Why"]


def test_the_leading_diagnosis_is_explained(studio):
    panel = why_panel(studio, "alarm", BP="Low", CVP="Low", HRBP="High")
    assert panel.sentence.text().startswith("Hypovolemia rose from 20% to 82%, mainly because central venous")
    assert panel.waterfall.figures[1] == ("74.2%", "+3.54", "28.8%")
    assert not panel.warning.isVisible()
    studio.click(panel.waterfall, panel.waterfall.row_rect(1).center())
    assert studio.session.selection == ("CVP",)


def test_any_node_and_state_can_be_chosen(studio):
    panel = why_panel(studio, "alarm", BP="Low")
    panel.nodes.setFocus()
    QTest.keyClicks(panel.nodes, "Stroke")
    studio.settle()
    assert panel.sentence.text().startswith("Stroke volume (low) rose")
    QTest.keyClick(panel.states, Qt.Key.Key_Down)
    studio.settle()
    assert panel.sentence.text().startswith("Stroke volume (normal) fell")
    studio.click(studio.canvas.viewport(), studio.canvas.header_point("Anaphylaxis"))
    studio.command("Explain why")
    assert panel.sentence.text().startswith("Anaphylaxis rose")


def test_a_conflict_names_the_odd_one(studio):
    panel = why_panel(studio, "alarm", HRBP="Low", HREKG="High", HRSat="Low")
    assert panel.warning.isVisible() and "odd one out is that heart rate (ECG)" in panel.warning.text()
    studio.click_button("Show", panel)
    assert studio.session.selection == ("HREKG",)


def test_impossible_findings_lead_to_their_zeros(studio):
    panel = why_panel(studio, "asia", tub="yes", either="no")
    revealed = []
    studio.session.revealed.connect(lambda *place: revealed.append(place))
    for text, offer in studio.window.notices.shown["failure"].buttons.items():
        if text.startswith("Show zero"):
            studio.click(offer)
    for row in range(panel.zeros.count()):
        studio.click(panel.zeros.viewport(), panel.zeros.visualItemRect(panel.zeros.item(row)).center())
    assert len(set(revealed)) == 2 and revealed[:2] == revealed[2:]
    assert all(studio.session.network[name].distribution.rows[row, 1] == 0 for name, row, _ in revealed)
    studio.click_state("tub", "yes")
    assert not panel.zeros.isVisible()


def test_arc_widths_follow_the_toggle_and_the_model(studio, monkeypatch):
    shown = {}
    studio.open("asia")
    monkeypatch.setattr(studio.canvas, "emphasise", shown.__setitem__)
    studio.command("strength of influence")
    widths = shown["influence"].arc_widths
    assert widths["tub", "either"] > 0.9 > 0.1 > widths["asia", "tub"]
    studio.open("alarm")
    assert len(shown["influence"].arc_widths) == 46
    studio.command("strength of influence")
    assert shown["influence"] is None
