import re

import pytest
from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QTextDocument
from PySide6.QtWidgets import QApplication

from pgmstudio.ui import theme
from pgmstudio.ui.manual.pages import FOLDER, INDEX, contents, text_of
from pgmstudio.ui.manual.window import Manual

FILES = sorted(page.name for page in FOLDER.glob("*.md"))


@pytest.fixture
def manual(studio):
    studio.press("Shift+F1")
    made = studio.window.findChild(Manual)
    studio.qtbot.waitUntil(lambda: QApplication.activeWindow() is made)
    return made


def click_link(studio, reader, words):
    assert reader.find(words)
    cursor = reader.textCursor()
    cursor.setPosition(cursor.selectionStart() + 2)
    reader.setTextCursor(cursor)
    studio.click(reader.viewport(), reader.cursorRect(cursor).center())


def test_the_index_lists_every_page_once():
    assert sorted([INDEX, *(page.file for pages in contents().values() for page in pages)]) == FILES


def menu_paths(menu, above=()):
    """Each entry's path, with its first shortcut."""
    for action in menu.actions():
        path = (*above, action.text().replace("&", ""))
        yield " ▸ ".join(path), action.shortcut().toString()
        if action.menu():
            yield from menu_paths(action.menu(), path)


def test_the_menus_and_keys_that_it_names_are_the_windows(studio):
    real = dict(menu_paths(studio.window.menuBar()))
    for file in ("../README.md", *FILES):
        text = " ".join(text_of(file).split())
        named = re.findall(r"\*\*(\w+ ▸ .+?)\*\*(?: \(((?:Ctrl|Shift|F\d)\S*)\))?", text)
        assert sum(path.count("▸") for path, _ in named) == text.count("▸"), f"{file}: a path is not in bold"
        for path, keys in named:
            assert path in real, file
            assert keys in ("", real[path]), path


def test_a_link_leads_to_its_heading_and_back_returns(studio, manual):
    reader = manual.reader
    assert reader.file == INDEX and not manual.back.isEnabled()
    click_link(studio, reader, "The canvas")
    assert manual.pages.currentItem().text() == "The canvas"
    click_link(studio, reader, "Tune a probability")
    assert reader.file == "sensitivity.md" and reader.verticalScrollBar().value() > 0
    assert reader.find("Tuning", QTextDocument.FindFlag.FindCaseSensitively)
    studio.press("Alt+Left")
    assert reader.file == "canvas.md"
    studio.click(manual.back)
    assert reader.file == INDEX


def test_the_list_works_by_keyboard_and_escape_closes(studio, manual):
    manual.pages.setFocus()
    studio.press("Down")
    assert manual.reader.file == "tutorial.md"
    studio.press("Escape")
    assert manual.isHidden() and studio.window.isVisible()


def test_find_goes_through_the_pages(studio, manual):
    studio.press("Ctrl+F")
    studio.type("hrbp HIGH\n")
    assert manual.reader.file == "tutorial.md"
    assert manual.reader.textCursor().selectedText() == "hrbp high"
    studio.type("zzz\n")
    assert manual.message.text() == "No page has these words."


@pytest.mark.parametrize("link", ["https://example.invalid/canvas.md", "../README.md", "file:canvas.md"])
def test_a_link_out_of_the_manual_is_only_named(manual, monkeypatch, link):
    monkeypatch.setattr(QDesktopServices, "openUrl", pytest.fail)
    manual.reader.anchorClicked.emit(QUrl(link))
    assert not manual.reader.openLinks()
    assert manual.reader.file == INDEX and link in manual.message.text()


def test_every_page_shows_with_its_pictures(manual):
    document = manual.reader.document()
    for file in FILES:
        manual.reader.turn_to(file)
        assert text_of(file).startswith(f"# {document.begin().text()}\n")
        for picture in re.findall(r"!\[.*?\]\((.+?)\)", text_of(file)):
            assert not document.resource(QTextDocument.ResourceType.ImageResource, QUrl(picture)).isNull()


def test_an_open_page_follows_the_theme(manual, qapp):
    try:
        theme.apply(qapp, dark=True)
        qapp.processEvents()
        assert manual.reader.find("tutorial")
        assert manual.reader.textCursor().charFormat().foreground().color().name() == theme.DARK.accent
    finally:
        theme.apply(qapp, dark=False)
