"""How the cells and the header of a table are drawn."""

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from pgmstudio.model.problems import Kind

from .. import theme
from ..listing import Index
from .model import TableModel

ROW_HEIGHT = 28
PADDING = 6
_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft
_RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight


def heading_font() -> QFont:
    return theme.font(12, QFont.Weight.DemiBold)


def bar_track(cell: QRect) -> QRectF:
    """The bar of a state that is certain."""
    return QRectF(cell.adjusted(2, 4, -2, -5))


def grip_x(cell: QRect, share: float) -> float:
    """Where the bar ends, but always clear of the frame of the current cell."""
    track = bar_track(cell)
    return min(max(track.left() + track.width() * share, track.left() + 4), track.right() - 4)


class CellPainter(QStyledItemDelegate):
    def __init__(self, model: TableModel, parent: QWidget) -> None:
        super().__init__(parent)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, colours, box = self._model, theme.colours(), option.rect
        line, column = index.row(), index.column()
        row, state = int(model.rows[line]), model.state_at(column)
        problem, text = model.problem(row), model.text(line, column)
        draft = problem is Kind.DRAFT
        painter.save()
        painter.setFont(option.font)
        if draft:
            painter.fillRect(box, QColor(colours.error_soft))
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, _tint(colours.accent, 0.1))
        painter.fillRect(box.left(), box.bottom(), box.width(), 1, QColor(colours.raised))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        if column < len(model.parents):
            _draw_name(painter, box, text, colours.text, _LEFT)
        elif state is not None:
            bar = bar_track(box)
            bar.setWidth(bar.width() * model.share(row, state))
            vague = problem is Kind.PLACEHOLDER
            painter.setBrush(
                _tint(colours.error if draft else colours.neutral if vague else colours.accent, 0.2)
            )
            painter.drawRoundedRect(bar, 2, 2)
            if option.state & QStyle.StateFlag.State_HasFocus and len(model.states) > 1 and model.draggable:
                _draw_grip(painter, box, grip_x(box, model.numbers[row, state]))
            _draw_number(painter, box, text, colours.muted if vague else colours.text)
        else:
            if problem in (Kind.PLACEHOLDER, Kind.REVIEW):
                painter.setBrush(QColor(colours.warning))
                painter.drawEllipse(QRectF(box.left() + 5, box.center().y() - 2.5, 6, 6))
            _draw_number(painter, box, text, colours.error if draft else colours.muted)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(QPen(QColor(colours.accent), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(box.adjusted(1, 1, -1, -1), 3, 3)
        painter.restore()


class Header(QHeaderView):
    """Qt's own painting asks every row whether it is selected, which a long table cannot afford."""

    def __init__(self, model: TableModel, parent: QWidget) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self._model = model
        self.setSectionsMovable(True)
        self.setSectionsClickable(True)

    def sizeHint(self) -> QSize:
        return QSize(0, ROW_HEIGHT)

    def paintSection(self, painter: QPainter, rect: QRect, column: int) -> None:
        model, colours = self._model, theme.colours()
        parent = column < len(model.parents)
        filtered = parent and model.parents[column].name in model.filters
        painter.fillRect(rect, QColor(colours.accent_soft if filtered else colours.raised))
        painter.setFont(heading_font())
        words, alignment = model.heading(column).split(), _LEFT if parent else _RIGHT
        width = painter.fontMetrics().horizontalAdvance(model.heading(column))
        if len(words) < 2 or width <= rect.width() - 2 * PADDING:
            _draw_name(painter, rect, model.heading(column), colours.text, alignment)
            return
        painter.setFont(theme.font(11, QFont.Weight.DemiBold))
        half = len(words) // 2
        for top, part in ((1, words[:half]), (13, words[half:])):
            line = QRect(rect.left(), rect.top() + top, rect.width(), 15)
            _draw_name(painter, line, " ".join(part), colours.text, alignment)


def _tint(colour: str, opacity: float) -> QColor:
    tinted = QColor(colour)
    tinted.setAlphaF(opacity)
    return tinted


def _draw_grip(painter: QPainter, box: QRect, x: float) -> None:
    """Two pointers and a faint line, so that a number under it stays legible."""
    accent = theme.colours().accent
    painter.fillRect(QRectF(x - 0.5, box.top(), 1, box.height()), _tint(accent, 0.35))
    painter.setBrush(QColor(accent))
    for edge, reach in ((box.top() + 1, 7), (box.bottom(), -7)):
        painter.drawPolygon([QPointF(x - 5, edge), QPointF(x + 5, edge), QPointF(x, edge + reach)])


def _draw_name(painter: QPainter, box: QRect, text: str, colour: str, alignment: Qt.AlignmentFlag) -> None:
    inner = box.adjusted(PADDING, 0, -PADDING, -1)
    text = painter.fontMetrics().elidedText(
        " ".join(text.split()), Qt.TextElideMode.ElideRight, inner.width()
    )
    painter.setPen(QColor(colour))
    painter.drawText(inner, alignment, text)


def _draw_number(painter: QPainter, box: QRect, text: str, colour: str) -> None:
    """A number cut short would be another number, so one that does not fit gets smaller type."""
    inner = box.adjusted(1, 0, -PADDING, -1)
    if (width := painter.fontMetrics().horizontalAdvance(text)) > inner.width():
        painter.setFont(theme.font(max(1, painter.fontInfo().pixelSize() * inner.width() // width)))
    painter.setPen(QColor(colour))
    painter.drawText(inner, _RIGHT, text)
