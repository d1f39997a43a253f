"""Drives the data pages by mouse and keys."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tests.ui.studio import LEFT, PLAIN


def dropped(studio, folder, text):
    path = folder / "cases.csv"
    path.write_text(text, "utf-8")
    studio.drop_file(path)
    return studio.window.workbench.pages["Columns"]


def click_cell(studio, table, row, column=0):
    studio.click(table.viewport(), table.visualRect(table.model().index(row, column)).center())


def click_heading(studio, table, column):
    header = table.horizontalHeader()
    studio.click(header.viewport(), QPoint(header.sectionViewportPosition(column) + 20, 10))


def choose(studio, choices, name, option):
    click_cell(studio, choices.table, [entry.name for entry in choices.entries].index(name), 2)
    popup = choices.chooser.view()
    assert popup.isVisible()
    place = choices.chooser.findText(option, Qt.MatchFlag.MatchStartsWith)
    assert place >= 0
    popup.setCurrentIndex(popup.model().index(place, 0))
    QTest.keyClick(popup, Qt.Key.Key_Return)
    studio.settle()
    studio.activate()


def tick(studio, box):
    QTest.mouseClick(box, LEFT, PLAIN, QPoint(8, box.height() // 2))
    studio.settle()


def cells(model, column):
    return [model.index(row, column).data() for row in range(model.rowCount())]
