from functools import partial

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit, QMessageBox

import pgmstudio as pgm
from pgmstudio.model import RuledOut, edits
from pgmstudio.ui.application import FIRST_HINT, open_first_model, show_exception
from pgmstudio.ui.gallery import Gallery
from pgmstudio.ui.panels.likelihood import LikelihoodForm
from tests.alarm import ALARM_ANSWERS


@pytest.mark.parametrize(("findings", "answers"), ALARM_ANSWERS)
def test_alarm_gives_the_reference_answers(studio, findings, answers):
    studio.open("alarm")
    for finding in findings.items():
        studio.click_state(*finding)
    assert {key: round(studio.belief(*key), 4) for key in answers} == answers
    assert not studio.window.isWindowModified()


def test_the_status_bar_counts_and_gives_the_probability_of_the_findings(studio):
    studio.open("alarm")
    for words in ("bp low", "cvp = low", "heart rate (BP): high"):
        studio.command(words)
    status = studio.window.status
    assert [part.text() for part in (status.counts, status.findings, status.method)] == [
        "37 nodes · 46 arcs · 509 parameters",
        "3 findings, probability 0.085",
        "Exact",
    ]


def test_the_first_start_shows_alarm_and_later_ones_the_last_model(studio, tmp_path):
    open_first_model(studio.window, None)
    studio.settle()
    assert (len(studio.session.network), studio.notice("hint")) == (37, FIRST_HINT)
    pgm.save(pgm.load("flu"), path := tmp_path / "flu.xml")
    studio.open(path)
    studio.press("Ctrl+N")
    open_first_model(studio.window, None)
    studio.settle()
    assert studio.window.file.path == path
    path.unlink()
    open_first_model(studio.window, None)
    studio.settle()
    assert "could not be opened again" in studio.notice("hint")
    assert len(studio.session.network) == 37


def test_impossible_findings_offer_a_retraction(studio):
    studio.open("asia")
    for finding in (("smoke", "yes"), ("tub", "yes"), ("either", "no")):
        studio.click_state(*finding)
    assert studio.session.reasoner.beliefs is None
    offers = studio.window.notices.shown["failure"].buttons
    assert sum(text.startswith("Retract") for text in offers) == 2
    studio.click(next(button for text, button in offers.items() if text.endswith(": no")))
    assert studio.belief("either", "yes") == 1
    assert "failure" not in studio.window.notices.shown


def test_a_network_too_large_to_solve_can_be_edited_and_saved(studio, tmp_path, monkeypatch):
    monkeypatch.setattr(pgm, "compile", partial(pgm.compile, memory=10), raising=False)
    studio.open("asia")
    studio.command("Junction tree (exact)")
    assert studio.session.reasoner.beliefs is None and "still edit and save" in studio.notice("failure")
    studio.click(studio.canvas.viewport(), studio.canvas.header_point("smoke"))
    studio.press("Delete", "Ctrl+S")
    studio.choose_path(tmp_path / "asia")
    assert pgm.load(tmp_path / "asia.json")["lung"].distribution.probabilities[0] == pytest.approx(0.055)


def test_ruled_out_and_uncertain_findings(studio):
    studio.open("alarm")
    studio.click_state("BP", "High", Qt.KeyboardModifier.ShiftModifier)
    studio.command("cvp")
    studio.press("Ctrl+L")
    form = studio.dialog(LikelihoodForm)
    for field, text in zip(form.fields.values(), ("80%", "1 in 5", "0"), strict=True):
        studio.qtbot.keyClicks(field, text)
    studio.click_button("Enter finding", form)
    assert studio.session.findings == {"BP": RuledOut("High"), "CVP": {"Low": 0.8, "Normal": 0.2, "High": 0}}
    studio.click(next(iter(studio.window.findings.chips.values())))
    assert list(studio.session.findings) == ["CVP"]


def test_closing_asks_about_unsaved_work(studio, tmp_path):
    studio.session.edit("add", lambda net: edits.add_node(net, "A", position=(0, 0)))
    studio.press("Ctrl+Shift+W")
    studio.answer("Cancel")
    assert studio.window.isVisible()
    studio.press("Ctrl+Q")
    studio.answer("Save")
    studio.choose_path(tmp_path / "one.bif")
    assert not studio.window.isVisible()
    assert pgm.load(tmp_path / "one.bif").names == ("A",)


def test_a_failed_save_keeps_the_window_open(studio, tmp_path):
    studio.session.edit("add", lambda net: edits.add_node(net, "A", position=(0, 0)))
    studio.window.file.origin.path = tmp_path / "gone" / "one.json"
    studio.press("Ctrl+Shift+W")
    studio.answer("Save")
    assert studio.window.isVisible() and studio.window.isWindowModified()
    assert "one.json" in studio.notice()


def test_findings_are_not_saved(studio, tmp_path):
    studio.open("asia")
    studio.click_state("xray", "yes")
    studio.press("Ctrl+S")
    studio.choose_path(tmp_path / "with.json")
    pgm.save(pgm.load("asia"), tmp_path / "without.json")
    assert (tmp_path / "with.json").read_bytes() == (tmp_path / "without.json").read_bytes()


def test_a_dropped_file_opens_laid_out_and_a_bad_one_leaves_the_work(studio, tmp_path):
    path = tmp_path / "plain.bif"
    path.write_text(
        "network n {}\nvariable A { type discrete [2] {a, b}; }\nprobability (A) { table 0.3, 0.7; }"
    )
    studio.drop_file(path)
    opened = studio.session.network
    assert opened["A"].position is not None
    path.write_text(path.read_text().replace("0.7", "0.2"))
    studio.drop_file(path)
    assert studio.session.network is opened
    assert "plain.bif" in studio.notice("bad rows") and "“A”" in studio.notice("bad rows")
    assert studio.dialog(QMessageBox) is None


def test_the_gallery_opens_an_example(studio):
    studio.click_button("Examples")
    studio.click(studio.dialog(Gallery).tiles["burglary"])
    assert studio.session.network == pgm.load("burglary")


def test_an_unexpected_exception_becomes_a_message(studio, capsys):
    show_exception(KeyError, KeyError("oops"), None)
    assert "oops" in studio.notice()


def test_no_two_commands_share_a_shortcut(studio):
    keys = [key.toString() for _, action in studio.window.commands for key in action.shortcuts()]
    assert sorted(keys) == sorted(set(keys))


def test_every_visible_control_has_a_name_and_a_tooltip(studio):
    studio.open("asia")
    studio.command("dysp")
    controls = [*studio.window.findChildren(QAbstractButton), *studio.window.findChildren(QLineEdit)]
    assert [
        control
        for control in controls
        if control.isVisible() and not (control.toolTip() and (control.accessibleName() or control.text()))
    ] == []


def test_the_status_bar_tells_interventions_from_findings(studio):
    studio.open("asia")
    studio.click_state("smoke", "yes", Qt.KeyboardModifier.AltModifier)
    assert studio.window.status.findings.text() == "No findings · 1 intervention"


def test_letters_typed_into_a_menu_do_not_edit_the_network(studio):
    studio.open("asia")
    before = studio.session.network
    studio.canvas.context_menu_requested.emit(studio.window.geometry().center(), ["add-node", "arrange"])
    menu = QApplication.activePopupWidget()
    studio.qtbot.keyClick(menu, Qt.Key.Key_N)
    menu.close()
    studio.settle()
    assert studio.session.network is before
