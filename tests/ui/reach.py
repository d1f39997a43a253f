"""Finds the controls that lack a tooltip, an accessible name or a route by the Tab key."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QShortcut
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QScrollArea,
    QTabBar,
    QWidget,
)

from pgmstudio.ui.charts.plot import Plot

_USUAL = (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QTabBar,
)
_HANDLERS = {"mousePressEvent", "mouseReleaseEvent", "mouseDoubleClickEvent"}
#: More presses than any page has controls, or any table here has cells that Tab visits.
_PATIENCE = 150


def _is_control(widget):
    own = [kind for kind in type(widget).__mro__ if kind.__module__.startswith("pgmstudio")]
    if any(_HANDLERS & vars(kind).keys() for kind in own):
        return True
    if isinstance(widget, QScrollArea):
        return False
    takes_keys = widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.focusProxy() is None
    return isinstance(widget, _USUAL) or bool(takes_keys)


def controls(top):
    """Those in sight, without their own parts, such as a table's headers and scroll bars."""
    for child in top.children():
        if isinstance(child, QWidget) and child.isVisible() and not child.isWindow():
            if isinstance(child, Plot) or _is_control(child):
                yield child
            elif isinstance(child, QScrollArea):
                yield from controls(child.viewport())
            else:
                yield from controls(child)


def _name(widget):
    return widget.accessibleName() or QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)


def _has_tip(widget):
    if isinstance(widget, QTabBar) and not widget.toolTip():
        return all(map(widget.tabToolTip, range(widget.count())))
    return bool(widget.toolTip())


def _tabbed_to(first, top):
    """The widgets that Tab visits, and whether it then leaves `top` or comes round."""
    first.setFocus(Qt.FocusReason.TabFocusReason)
    seen = []
    for _ in range(_PATIENCE):
        focus = QApplication.focusWidget()
        if focus is None or not top.isAncestorOf(focus) or (focus in seen and focus is not seen[-1]):
            return seen, True
        seen.append(focus)
        QTest.keyClick(focus, Qt.Key.Key_Tab)
    return seen, False


def _is_reached(widget, seen):
    # A plot is a still picture. The histogram's cut points can be dragged, and are typed in a field too.
    if isinstance(widget, Plot):
        return True
    # The arrow keys go through a group of buttons of which one is chosen.
    group = widget.group() if isinstance(widget, QAbstractButton) else None
    return any(each.isAncestorOf(stop) for each in (group.buttons() if group else [widget]) for stop in seen)


def _own_keys(widget):
    for action in widget.actions():
        yield from action.shortcuts()
    for shortcut in widget.findChildren(QShortcut):
        yield from shortcut.keys()


def faults(top, first, window_keys):
    """What is wrong with the controls in `top`, whose Tab order starts at `first`."""
    found = list(controls(top))
    assert found
    seen, has_exit = _tabbed_to(first, top)
    if not has_exit:
        yield f"{_name(seen[-1])} ({type(seen[-1]).__name__}) traps Tab"
    for widget in found:
        who = f"{_name(widget)} ({type(widget).__name__})"
        if not _name(widget):
            yield f"{who} in {type(widget.parent()).__name__} has no name"
        if not _has_tip(widget):
            yield f"{who} has no tooltip"
        if has_exit and widget.isEnabled() and not _is_reached(widget, seen):
            yield f"{who} is not reached by Tab"
        for keys in window_keys.intersection(each.toString() for each in _own_keys(widget)):
            yield f"{who} shares {keys} with a command"
