"""Finds what does not fit on a small screen."""

from PySide6.QtCore import QPoint, QSize
from PySide6.QtWidgets import QApplication, QCheckBox, QLabel, QMainWindow, QPushButton, QWidget

from pgmstudio.ui.panels.page import Line

#: What a screen of 1366 by 768 leaves beside a title bar and a task bar.
SMALL_WINDOW = QSize(1366, 700)


def _is_cut(widget):
    if isinstance(widget, QLabel) and widget.wordWrap():
        return widget.heightForWidth(widget.width()) > widget.height()
    wanted = widget.minimumSizeHint()
    return wanted.width() > widget.width() or wanted.height() > widget.height()


def _sticks_out(widget):
    """Sideways only, as a column may scroll up and down."""
    holder = widget
    while not holder.isWindow():
        holder = holder.parentWidget()
        if not 0 <= widget.mapTo(holder, QPoint()).x() <= holder.width() - widget.width():
            return True
    return False


def faults(top):
    # A new size climbs through nested layouts, one for each turn of the event loop.
    for _ in range(8):
        QApplication.processEvents()
    window = top.window()
    if isinstance(window, QMainWindow) and window.size() != SMALL_WINDOW:
        yield f"makes the window {window.width()} by {window.height()}"
    for widget in filter(QWidget.isVisible, top.findChildren(QWidget)):
        # A `Line` ends in an ellipsis, and has the whole text as its tooltip.
        has_words = isinstance(widget, QLabel | QPushButton | QCheckBox) and not isinstance(widget, Line)
        if has_words and widget.text() and (_is_cut(widget) or _sticks_out(widget)):
            yield f"“{widget.text()}” is clipped"
