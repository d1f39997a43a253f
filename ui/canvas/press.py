"""What a press of the left button comes to: a click, or the start of a drag."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import QLineF, QPointF, Qt

from .connecting import Connect
from .editing import click_kind
from .gestures import Band, Gesture, Move
from .pointer import Hit
from .tuning import DragBar

if TYPE_CHECKING:
    from .view import Canvas

_CONTROL = Qt.KeyboardModifier.ControlModifier
_ADDING = Qt.KeyboardModifier.ShiftModifier | _CONTROL


@dataclass(frozen=True)
class Press:
    """A button that is down, and has not yet moved far enough to be a drag."""

    canvas: Canvas
    position: QPointF
    hit: Hit
    keys: Qt.KeyboardModifier

    def click(self) -> None:
        canvas, hit, keys = self.canvas, self.hit, self.keys
        if isinstance(hit.key, str) and hit.row is not None and not keys & _CONTROL:
            canvas.hover.stop_preview()
            canvas.editing.click_state(hit.key, hit.row, click_kind(keys))
        elif isinstance(hit.key, str) and hit.handle:
            canvas.begin(gesture := Connect(canvas.editing, hit.key))
            gesture.aim_at(gesture.fixed)
        elif hit.offer is not None:
            canvas.offer_clicked.emit(*hit.offer)
        elif hit.key is not None and keys & _ADDING:
            canvas.selection.toggle(hit.key)
        elif hit.arc or not keys & _ADDING:
            canvas.selection.choose([] if hit.key is None else [hit.key], hit.arc)

    def drag(self) -> Gesture:
        canvas, editing, hit = self.canvas, self.canvas.editing, self.hit
        start, directed = canvas.to_scene(self.position), not canvas.session.network.undirected
        if isinstance(hit.key, str) and hit.handle:
            return Connect(editing, hit.key)
        if isinstance(hit.key, str) and hit.row is not None and hit.grip:
            return DragBar(editing, start, hit.key, hit.row, canvas.bar_dragged.emit)
        if hit.key is not None:
            return Move(editing, start, hit.key)
        if hit.arc and directed and (arrow := canvas.drawing.links[hit.arc].arrow):
            by_tail = QLineF(start, arrow.tail).length() < QLineF(start, arrow.tip).length()
            return Connect(editing, hit.arc[by_tail], hit.arc, seeks_parent=by_tail)
        return Band(editing, start, adding=bool(self.keys & _ADDING))
