"""The controls and the layouts that give every panel the same look."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QMargins, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QStackedWidget,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from .text import describe, label, menu_text

#: Round every page, panel and form.
MARGINS = QMargins(15, 10, 15, 8)
#: What a layout holds. A number beside it is its share of the spare room, and None is empty spare room.
Part = QWidget | QLayout | tuple[QWidget | QLayout | None, int] | None


def across(*parts: Part, on: QWidget | None = None) -> QBoxLayout:
    """The parts side by side, without margins. With `on`, they fill that widget."""
    return _filled(QHBoxLayout(), parts, on)


def down(*parts: Part, on: QWidget | None = None) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, on)


def lay_out_page(page: QWidget, *parts: Part) -> None:
    down(*parts, on=page).setContentsMargins(MARGINS)


def _filled(layout: QBoxLayout, parts: Sequence[Part], on: QWidget | None) -> QBoxLayout:
    layout.setContentsMargins(0, 0, 0, 0)
    if on is not None:
        on.setLayout(layout)
    for part in parts:
        item, share = part if isinstance(part, tuple) else (part, int(part is None))
        if item is None:
            layout.addStretch(share)
        elif isinstance(item, QLayout):
            layout.addLayout(item, share)
        else:
            layout.addWidget(item, share)
    return layout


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


class Message(QLabel):
    """Plain text that takes no room while it is empty, such as an error or a caution."""

    def __init__(self, kind: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setProperty("kind", kind)
        self.hide()

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setVisible(bool(text))

    def clear(self) -> None:
        self.setText("")


def empty_state() -> QLabel:
    """What a page with nothing to show says to do next, in the middle of its room."""
    made = label(kind="muted", wrap=True)
    made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return made


def lay_out_form(form: QWidget, heading: str, *parts: Part, action: QPushButton) -> None:
    """A small form that floats over the window, with Cancel and then its action in the corner."""
    form.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    form.setProperty("kind", "floating")
    form.setFixedWidth(360)
    buttons = across(None, button("Cancel", "Change nothing", form.close), action)
    lay_out_page(form, label(heading, "heading", wrap=True), *parts, buttons)


def shield_pages(tabs: QTabWidget) -> None:
    """Qt repaints the tabs whenever the window is laid out, and with them any page that is not opaque."""
    for stack in tabs.findChildren(QStackedWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
        stack.setAutoFillBackground(True)


class Column(QScrollArea):
    """A panel's column of widgets, which scrolls when the window is small."""

    def __init__(self, name: str, parent: QWidget | None = None) -> None:
        super().__init__(parent, widgetResizable=True)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        body = QWidget()
        self.column = QVBoxLayout(body)
        self.column.setContentsMargins(MARGINS)
        self.column.setSpacing(8)
        self.setWidget(body)
        # An opaque body would be painted, with all on it, once for itself and again for the viewport.
        body.setAutoFillBackground(False)
