"""Small controls that many panels need."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QPushButton, QScrollArea, QVBoxLayout, QWidget

from .text import describe, menu_text


def button(text: str, tip: str, act: Callable[[], object], kind: str = "") -> QPushButton:
    """The style sheet knows the kinds primary and chip."""
    made = QPushButton(menu_text(text))
    made.setProperty("kind", kind)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    describe(made, text, tip)
    made.clicked.connect(lambda: act())
    return made


def choice(name: str, tip: str) -> QComboBox:
    box = QComboBox(maxVisibleItems=20, minimumContentsLength=6)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    describe(box, name, tip)
    return box


def fill_choice(box: QComboBox, entries: Sequence[tuple[str, str | None]], chosen: str | None) -> None:
    """Refilling is slow for a large network, so it is done only if the entries changed."""
    if box.property("entries") != (mark := hash(tuple(entries))):
        box.setProperty("entries", mark)
        box.clear()
        for text, key in entries:
            box.addItem(text, key)
    box.setCurrentIndex(0 if chosen is None else box.findData(chosen))


class Column(QScrollArea):
    """A panel's column of widgets, which scrolls when the window is small."""

    def __init__(self, name: str, parent: QWidget | None = None) -> None:
        super().__init__(parent, widgetResizable=True)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        body = QWidget()
        self.column = QVBoxLayout(body)
        self.column.setContentsMargins(15, 12, 15, 10)
        self.column.setSpacing(8)
        self.setWidget(body)
        # An opaque body would be painted, with all on it, once for itself and again for the viewport.
        body.setAutoFillBackground(False)
