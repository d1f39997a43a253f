"""Nothing is overwritten or left out without the user's knowing."""

import os
import sys
from dataclasses import replace
from functools import partial

import pytest
from PySide6.QtWidgets import QFileDialog, QMessageBox

import pgmstudio as pgm
from pgmstudio.cli.files import load_drawing
from pgmstudio.formats import Format, losses, native, registry
from pgmstudio.model import Mark, edits
from pgmstudio.ui.application import show_exception
from pgmstudio.ui.origin import Origin

UMBRELLA = """<BIF VERSION="0.3"><NETWORK><NAME>umbrella</NAME>
<VARIABLE TYPE="nature"><NAME>Rain</NAME><OUTCOME>yes</OUTCOME><OUTCOME>no</OUTCOME>
<PROPERTY>position = (0, 0)</PROPERTY></VARIABLE>
<VARIABLE TYPE="decision"><NAME>Umbrella</NAME><OUTCOME>take</OUTCOME><OUTCOME>leave</OUTCOME>
<PROPERTY>position = (60, 0)</PROPERTY></VARIABLE>
<VARIABLE TYPE="utility"><NAME>Comfort</NAME><OUTCOME>0</OUTCOME></VARIABLE>
<DEFINITION><FOR>Rain</FOR><TABLE>0.3 0.7</TABLE></DEFINITION>
<DEFINITION><FOR>Umbrella</FOR></DEFINITION>
<DEFINITION><FOR>Comfort</FOR><GIVEN>Rain</GIVEN><GIVEN>Umbrella</GIVEN><TABLE>7 0 8 9</TABLE></DEFINITION>
</NETWORK></BIF>"""


def retitle(studio, title):
    studio.session.edit("title", lambda net: replace(net, title=title))


@pytest.fixture
def path(studio, tmp_path):
    """A file that is open, and has been edited."""
    pgm.save(pgm.load("asia"), tmp_path / "asia.json")
    studio.open(tmp_path / "asia.json")
    retitle(studio, "Mine")
    return tmp_path / "asia.json"


@pytest.mark.parametrize("answer", ["Cancel", "Compare", "Save elsewhere…", "Overwrite"])
def test_a_file_changed_on_disk_is_overwritten_only_by_choice(studio, path, answer):
    pgm.save(replace(pgm.load("asia"), title="Theirs"), path)
    studio.press("Ctrl+S")
    studio.answer(answer)
    if answer == "Save elsewhere…":
        studio.choose_path(path.with_name("mine.json"))
        assert pgm.load(path.with_name("mine.json")).title == "Mine"
    if answer == "Compare":
        assert "asia.json" in studio.window.workbench.currentWidget().heading.text()
    assert pgm.load(path).title == ("Mine" if answer == "Overwrite" else "Theirs")
    assert studio.window.isWindowModified() == (answer in ("Cancel", "Compare"))


def test_a_new_date_or_our_own_quick_saves_are_no_change(studio, path):
    os.utime(path, (0, 0))
    for title in "abc":
        retitle(studio, title)
        studio.window.file.save()
    studio.settle()
    assert pgm.load(path).title == "c" and not studio.window.isWindowModified()


def test_an_influence_diagram_says_what_it_lacks_and_its_file_is_kept(studio, tmp_path):
    (path := tmp_path / "umbrella.xml").write_text(UMBRELLA)
    studio.open(path)
    cards = studio.canvas.drawing.cards
    assert not cards["Rain"].rect.intersects(cards["Umbrella"].rect)
    assert "Comfort" in studio.notice("standing") and "equally likely" in studio.notice("standing")
    studio.click_state("Umbrella", "take")
    assert "Comfort" in studio.notice("standing") and "equally likely" not in studio.notice("standing")
    studio.press("Ctrl+S")
    assert "Comfort" in studio.dialog(QMessageBox).text()
    studio.answer("Save as…")
    studio.choose_path(tmp_path / "umbrella.json")
    assert path.read_text() == UMBRELLA
    studio.press("Ctrl+N")
    assert "standing" not in studio.window.notices.shown
    studio.open(tmp_path / "umbrella.json")
    assert "Comfort" in studio.notice("standing")


def test_cards_that_the_user_overlapped_stay_so(studio, tmp_path):
    net = edits.move_nodes(pgm.load("asia"), {"tub": (0, 0), "lung": (9, 9)})
    pgm.save(net, tmp_path / "own.json.gz")
    studio.open(tmp_path / "own.json.gz")
    assert studio.session.network == net == load_drawing(str(tmp_path / "own.json.gz"))


def test_the_command_line_spreads_a_foreign_drawing_as_the_window_does(studio, tmp_path):
    (path := tmp_path / "umbrella.xml").write_text(UMBRELLA)
    studio.open(path)
    with pytest.warns(UserWarning, match="Comfort"):
        assert load_drawing(str(path)) == studio.session.network


def test_a_long_list_of_omissions_can_be_read_to_its_end(studio):
    net = pgm.load("asia")
    studio.window.file.replace(net, Origin(net, omitted=tuple(f"Thing {n}." for n in range(8))))
    assert "Thing 0." in studio.notice("omitted") and "2 more" in studio.notice("omitted")
    studio.click_button("Show more")
    assert "Thing 7." in studio.notice("omitted")
    studio.open("asia")
    assert "omitted" not in studio.window.notices.shown


def test_bad_rows_can_be_opened_repaired(studio, tmp_path):
    text = "network n {}\nvariable A { type discrete [2] {a, b}; }\nprobability (A) { table 0.3, 0.2; }"
    (path := tmp_path / "bad.bif").write_text(text)
    studio.open(path)
    studio.click_button("Open with those rows repaired")
    table = studio.session.network["A"].distribution
    assert table.probabilities.tolist() == pytest.approx([0.6, 0.4]) and table.mark == Mark.REVIEW
    assert "“A”" in studio.notice("repaired") and "bad rows" not in studio.window.notices.shown
    studio.press("Ctrl+S")
    assert studio.dialog(QMessageBox) is not None and path.read_text() == text


def test_losses_are_listed_first_and_still_count_as_unsaved(studio, path, monkeypatch):
    def without_costs(net):
        return native.dumps(net.with_nodes(replace(node, cost=None) for node in net))

    narrow = Format("Narrow", (".narrow",), b"narrow", native.loads, without_costs)
    monkeypatch.setattr(registry, "FORMATS", (*registry.FORMATS, narrow))
    lossy = path.with_suffix(".narrow")
    studio.session.edit("cost", lambda net: net.with_nodes([replace(net["xray"], cost=3.0)]))
    studio.press("Ctrl+Shift+S")
    studio.choose_path(lossy)
    assert losses(studio.session.network, lossy)[0] in studio.dialog(QMessageBox).text()
    assert not lossy.exists()
    studio.answer("Save without them")
    assert lossy.exists() and studio.window.isWindowModified()
    studio.press("Ctrl+Shift+W")
    studio.answer("Save as…")
    studio.choose_path(path.with_name("whole.json"))
    assert not studio.window.isVisible() and pgm.load(path.with_name("whole.json"))["xray"].cost == 3


def test_dot_is_an_export_and_no_way_to_save(studio, path):
    studio.command("graphviz")
    studio.choose_path(path.with_name("graph.dot"))
    assert "digraph" in path.with_name("graph.dot").read_text(encoding="utf-8")
    assert studio.window.isWindowModified() and studio.window.file.path == path
    studio.press("Ctrl+Shift+S")
    assert ".dot" not in " ".join(studio.dialog(QFileDialog).nameFilters())
    studio.choose_path(path.with_name("other.dot"))
    assert "Export" in studio.notice() and studio.window.file.path == path


def test_saved_does_not_hide_a_refused_name(studio, path):
    for name, x in (("A", 0), ("B", 300)):
        studio.session.edit("add", partial(edits.add_node, name=name, position=(x, -300)))
    studio.session.select(["B"])
    studio.press("F2")
    studio.type("A")
    studio.press("Ctrl+S")
    assert "Saved" in studio.notice() and "already" in studio.notice("typing")


def test_an_unexpected_exception_leaves_the_model_editable_and_saveable(studio, path, monkeypatch, capsys):
    monkeypatch.setattr(sys, "excepthook", show_exception)
    studio.session.changed.connect(lambda: 1 / 0)
    retitle(studio, "After")
    assert "ZeroDivisionError" in studio.notice()
    monkeypatch.setattr(studio.canvas.editing, "finish_typing", lambda: {}["oops"])
    studio.press("Ctrl+S")
    assert pgm.load(path).title == "After" and "oops" in studio.notice("typing")


def test_save_as_offers_the_format_that_the_model_came_in(studio, tmp_path):
    pgm.save(pgm.load("asia"), path := tmp_path / "asia.xdsl")
    studio.open(path)
    studio.press("Ctrl+Shift+S")
    studio.choose_path(tmp_path / "copy")
    assert studio.window.file.path == tmp_path / "copy.xdsl"
