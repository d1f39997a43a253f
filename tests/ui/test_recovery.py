"""Unsaved work outlives its window, and only that."""

import os
import stat
import sys
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QMessageBox

import pgmstudio as pgm
from pgmstudio.model import Table, edits
from pgmstudio.storage.atomic import atomic_write
from pgmstudio.ui import recovery
from pgmstudio.ui.recovery_journal import Journal, Label, left_behind
from pgmstudio.ui.window import MainWindow


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(MainWindow, "recovery_folder", tmp_path / "recovery")
    monkeypatch.setattr(recovery, "DELAY_MS", 20)
    return MainWindow.recovery_folder


def journals(folder):
    return sorted(folder.glob("*.journal"))


def add(window, name):
    window.session.edit("add", lambda net: edits.add_node(net, name, position=(0, 0)))


def caught_up(studio, window=None):
    keeper = (window or studio.window).recovery
    studio.qtbot.waitUntil(lambda: not keeper._timer.isActive() and not keeper.jobs.active)


def crashed(studio, work):
    """Do some work in another window, and let go of its journal as a dead process would."""
    window = MainWindow()
    work(window)
    caught_up(studio, window)
    window.recovery._journal.release()
    window.close_without_asking()
    return window.session.network


def test_an_untitled_model_comes_back_with_its_drafts_and_without_its_findings(studio, folder):
    def work(window):
        add(window, "Cough")
        draft = replace(window.session.network["Cough"], distribution=Table([0.5, 0.5], drafts=[0.2, 0.3]))
        window.session.edit("type", lambda net: net.with_nodes([draft]))
        window.session.set_findings("find", {"Cough": draft.states[0]})

    lost = crashed(studio, work)
    studio.command("recover unsaved")
    assert "Untitled" in studio.notice("recovery") and studio.dialog(QMessageBox) is None
    studio.click_button("Restore")
    assert studio.session.network == lost and lost["Cough"].distribution.drafts is not None
    assert studio.window.isWindowModified() and not studio.session.findings
    caught_up(studio)
    assert len(journals(folder)) == 1 and not left_behind(folder)


@pytest.mark.skipif(sys.platform == "win32", reason="has no such permissions")
def test_the_journal_is_private_and_has_no_findings(studio, folder):
    studio.open("asia")
    add(studio.window, "A")
    caught_up(studio)
    (path,) = journals(folder)
    before = path.read_bytes()
    studio.click_state("xray", "yes")
    caught_up(studio)
    assert path.read_bytes() == before
    assert [stat.S_IMODE(each.stat().st_mode) for each in (folder, path)] == [0o700, 0o600]


def test_continuous_editing_does_not_put_the_journal_off(studio, folder):
    def edit_and_look():
        studio.session.edit("title", lambda net: replace(net, title=net.title + "x"))
        return bool(journals(folder))

    studio.window.recovery._timer.setInterval(200)
    studio.qtbot.waitUntil(edit_and_look)


@pytest.mark.parametrize("ending", ["save", "undo", "close", "new"])
def test_no_journal_outlives_the_need_for_it(studio, folder, tmp_path, ending):
    add(studio.window, "A")
    caught_up(studio)
    assert journals(folder)
    studio.press({"save": "Ctrl+S", "undo": "Ctrl+Z", "close": "Ctrl+Shift+W", "new": "Ctrl+N"}[ending])
    if ending == "save":
        studio.choose_path(tmp_path / "a.json")
    elif ending != "undo":
        studio.answer("Don't save")
    caught_up(studio)
    assert not list(folder.iterdir())


def test_living_windows_leave_each_other_alone_however_old_their_locks(studio, folder):
    other = MainWindow()
    add(studio.window, "A")
    add(other, "B")
    caught_up(studio)
    caught_up(studio, other)
    for lock in folder.glob("*.lock"):
        os.utime(lock, (0, 0))
    assert len(journals(folder)) == 2 and not left_behind(folder)
    other.close_without_asking()
    assert [Journal(path).network().names for path in journals(folder)] == [("A",)]


def test_an_ignored_offer_stays_until_it_is_discarded(studio, folder):
    crashed(studio, lambda window: add(window, "A"))
    ignoring = MainWindow()
    ignoring.recovery.offer()
    ignoring.close()
    studio.window.recovery.offer()
    studio.click_button("Discard…")
    studio.answer("Keep them")
    assert journals(folder)
    studio.click_button("Discard…")
    studio.answer("Discard")
    assert not list(folder.iterdir()) and "recovery" not in studio.window.notices.shown


def test_restoring_beside_unsaved_work_opens_a_window(studio):
    crashed(studio, lambda window: add(window, "A"))
    add(studio.window, "B")
    studio.window.recovery.offer()
    studio.click_button("Restore")
    assert [window.session.network.names for window in MainWindow.open_windows] == [("B",), ("A",)]


def test_restored_work_notices_that_its_file_has_changed_since(studio, tmp_path):
    pgm.save(pgm.load("asia"), path := tmp_path / "asia.json")

    def work(window):
        window.file.open(str(path))
        studio.qtbot.waitUntil(lambda: window.file.path == path)
        add(window, "A")

    crashed(studio, work)
    pgm.save(pgm.load("flu"), path)
    studio.window.recovery.offer()
    studio.click_button("Restore")
    studio.press("Ctrl+S")
    assert "changed on disk" in studio.dialog(QMessageBox).text()


def test_a_damaged_journal_is_explained_and_kept(studio, folder):
    journal = Journal.new(folder)
    journal.write(Label("asia"), pgm.load("asia"))
    journal.release()
    journal.path.write_bytes(journal.path.read_bytes()[:300])
    studio.window.recovery.offer()
    studio.click_button("Restore")
    assert journal.path.name in studio.notice() and left_behind(folder)


def test_a_journal_that_cannot_be_written_says_so_once(studio, folder):
    folder.write_text("a file in the folder's place")
    add(studio.window, "A")
    caught_up(studio)
    assert "save often" in studio.notice("no recovery")
    studio.click_button("×", studio.window.notices.shown["no recovery"])
    add(studio.window, "B")
    caught_up(studio)
    assert "no recovery" not in studio.window.notices.shown


def test_a_save_clears_away_only_abandoned_drafts(tmp_path):
    old, fresh, foreign = (tmp_path / name for name in (".a.1.pgmstudio-tmp", ".b.2.pgmstudio-tmp", ".c.tmp"))
    for path in (old, fresh, foreign):
        path.touch()
    for path in (old, foreign):
        os.utime(path, (0, 0))
    with atomic_write(tmp_path / "model.json") as file:
        file.write(b"{}")
    assert [path.exists() for path in (old, fresh, foreign)] == [False, True, True]
