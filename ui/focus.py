"""Where the Tab key goes, and the ring that shows it.

Qt tabs through widgets in the order of their making, and most here are made on first use. So the order is
read from the layouts when the key is pressed. A widget may list its children otherwise, as `tab_order`.
"""

from collections.abc import Iterable, Iterator

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QRegion
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QGraphicsView,
    QGridLayout,
    QLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSplitter,
    QTabBar,
    QTabWidget,
    QToolButton,
    QWidget,
)

from . import theme

#: The style sheet marks these when they have the keyboard.
_SELF_MARKING = (QAbstractSpinBox, QComboBox, QLineEdit, QPushButton, QToolButton)
_RING_WIDTH = 2


def tab_on(window: QWidget, forward: bool) -> bool:
    """Give the keyboard to the next control in reading order, or to the one before."""
    focus = window.focusWidget()
    if focus is not None and not (focus.isVisible() and focus.isEnabled()):
        # No key was pressed: Qt asks because the control is going away.
        return _hand_over(focus)
    order = list(_in_reading_order(window))[:: 1 if forward else -1]
    after = order.index(focus) + 1 if focus in order else 0
    if (stop := next(filter(_is_stop, order[after:] + order[:after]), None)) is not None:
        go_to(stop, forward)
    return stop is not None


def _hand_over(gone: QWidget) -> bool:
    """To the tabs or the canvas around it. A text box would keep Ctrl+Z, and a button would take Space."""
    around = gone.parentWidget()
    while around is not None and not (around.isVisible() and isinstance(around, QTabWidget | QGraphicsView)):
        around = around.parentWidget()
    if around is not None:
        around.setFocus()
    return around is not None


def tab_stops(within: QWidget) -> list[QWidget]:
    return list(filter(_is_stop, _in_reading_order(within)))


def go_to(widget: QWidget, forward: bool = True) -> None:
    """Move the keyboard as a key does, so that it shows where it went."""
    widget.window().setAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
    widget.setFocus(Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason)
    focus = QApplication.focusWidget()
    if focus is not None and not isinstance(focus, _SELF_MARKING):
        _Ring(focus)


def _is_stop(widget: QWidget) -> bool:
    takes_tab = widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.focusProxy() is None
    if isinstance(widget, QScrollArea) and not widget.verticalScrollBar().maximum():
        return False
    return bool(takes_tab) and widget.isEnabled()


def _in_reading_order(widget: QWidget) -> Iterator[QWidget]:
    yield widget
    children = [each for each in widget.children() if isinstance(each, QWidget) and not each.isHidden()]
    first: Iterable[QWidget] = ()
    if hasattr(widget, "tab_order"):
        first = widget.tab_order
    elif isinstance(widget, QTabWidget):
        first = (each for each in children if isinstance(each, QTabBar))
    elif isinstance(widget, QSplitter):
        first = sorted(children, key=widget.indexOf)
    elif (layout := widget.layout()) is not None:
        first = _laid_out(layout, children)
    for child in dict.fromkeys([*first, *children]):
        if not child.isHidden() and not child.isWindow():
            yield from _in_reading_order(child)


def _laid_out(layout: QLayout, widgets: list[QWidget]) -> Iterator[QWidget]:
    """Without `itemAt`, through which PySide loses track of who owns a widget."""
    inner = [each for each in layout.children() if isinstance(each, QLayout)]
    parts: list[QWidget | QLayout] = [*widgets, *inner]
    placed = {index: part for part in parts if (index := layout.indexOf(part)) >= 0}
    position = layout.getItemPosition if isinstance(layout, QGridLayout) else int
    for index in sorted(placed, key=position):  # type: ignore[arg-type]
        part = placed[index]
        yield from _laid_out(part, widgets) if isinstance(part, QLayout) else [part]


class _Ring(QWidget):
    """Lies along a control's edge until that loses the keyboard."""

    def __init__(self, control: QWidget) -> None:
        super().__init__(control)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        control.installEventFilter(self)
        self._cover(control)
        self.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self.hide()
            self.deleteLater()
        elif event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            self._cover(watched)
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colours().accent))

    def _cover(self, control: QWidget) -> None:
        edge, width = control.rect(), _RING_WIDTH
        self.setGeometry(edge)
        self.setMask(QRegion(edge) - QRegion(edge.adjusted(width, width, -width, -width)))
