"""Users' text stays text. Qt guesses at markup, so all of it passes through here."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget


def literal(text: str) -> str:
    """Markup that shows exactly this text, for tooltips and chart titles."""
    return f"<qt>{escape(text).replace(chr(10), '<br>')}</qt>"


def menu_text(text: str) -> str:
    """For menus, buttons and tabs, which read & as a shortcut and a tab as a column."""
    return " ".join(text.replace("&", "&&").split())


def label(text: str = "", kind: str = "", *, wrap: bool = False) -> QLabel:
    """A plain-text label. The style sheet knows the kinds heading, section, muted, error and callout."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("kind", kind)
    return widget


def describe(widget: QWidget, name: str, tip: str) -> None:
    """Give a control its accessible name and its tooltip."""
    widget.setAccessibleName(name)
    widget.setToolTip(literal(tip))
