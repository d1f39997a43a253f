"""Where nodes, arcs and notes lie, in the model's coordinates. Nothing here paints."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainterPath, QPainterPathStroker, QPolygonF

from pgmstudio.graph.cards import BAR_AND_NUMBER_WIDTH, HEADER_HEIGHT, ROW_HEIGHT, card_size, row_height
from pgmstudio.model import Mark, Node, Note, Point, Table
from pgmstudio.model.kinds.potential import Potential

from .. import theme
from .curves import Spline, cut_end, line, painter_path

RADIUS = 5.0
CARD_MARGIN = 6.0
BAR_WIDTH = 48.0
_BAR_HEIGHT = 8.0
_CAPTION_STEP = 5
OVAL_HEIGHT = 38.0
ARROW_LENGTH = 8.5
RING_RADIUS = 3.75
NOTE_PADDING = 9.0
NOTE_FLAGS = Qt.TextFlag.TextWordWrap | Qt.TextFlag.TextExpandTabs
_NOTE_WIDTH = 240.0


def scalable_font(pixels: int, weight: QFont.Weight = QFont.Weight.Normal) -> QFont:
    """Unhinted, so that text takes the same room at every zoom."""
    font = theme.font(pixels, weight)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


def grown(rect: QRectF, margin: float) -> QRectF:
    return rect.adjusted(-margin, -margin, margin, margin)


def as_point(point: QPointF) -> Point:
    return point.x(), point.y()


class Flag(Enum):
    """Why a node's table wants attention: the sign on its card, and what that means."""

    DRAFT = "!", "Some rows of its table do not add up yet, and are not used."
    PLACEHOLDER = "?", "Its table holds placeholders: nobody has given it numbers yet."
    REVIEW = "!", "Its table is marked for review."


class Card:
    """A node, as a card with a row for each state or as a compact oval. A factor is a small square."""

    def __init__(
        self, node: Node, compact: bool = False, centre: Point | None = None, joint: bool = False
    ) -> None:
        self.node = node
        self.compact = compact = compact and not (node.is_factor or node.previous)
        #: Whether it is a factor that shows only as the line between its two variables, whose middle it is.
        self.joint = joint
        #: Whether its plate has a column of findings for it.
        self.shaded = False
        x, y = centre or node.position or (0.0, 0.0)
        width, height = card_size(node)
        if compact:
            width, height = min(width + 16, max(84, 34 + 6.6 * len(node.label))), OVAL_HEIGHT
        self.centre = complex(x, y)
        self.rect = QRectF(x - width / 2, y - height / 2, width, height)
        self._half = (width / 2, height / 2)

    @property
    def header(self) -> QRectF:
        rect = self.rect
        if self.node.is_factor:
            return rect.adjusted(-70, -2, 70, 2)
        return rect if self.compact else QRectF(rect.x(), rect.y(), rect.width(), HEADER_HEIGHT)

    @property
    def outline(self) -> Hashable:
        """All of it that bears on its arcs."""
        factor = isinstance(self.node.distribution, Potential)
        return self.centre, self._half, self.compact, self.joint, self.node.decision, factor

    @cached_property
    def flag(self) -> Flag | None:
        tables = [each for each in (self.node.distribution, self.node.first) if each is not None]
        if any(isinstance(table, Table) and table.drafts is not None for table in tables):
            return Flag.DRAFT
        return {Mark.PLACEHOLDER: Flag.PLACEHOLDER, Mark.REVIEW: Flag.REVIEW}.get(max(t.mark for t in tables))

    @cached_property
    def rails(self) -> tuple[float, list[float], float]:
        """The left edge of its bars, the top of each, and their height."""
        height = min(_BAR_HEIGHT, (pitch := row_height(self.node)) - 1)
        top = self.rect.y() + HEADER_HEIGHT + (ROW_HEIGHT - height) / 2 + 0.5
        left = self.rect.right() - BAR_AND_NUMBER_WIDTH + CARD_MARGIN
        return left, [top + pitch * row for row in range(len(self.node.states))], height

    def bars(self, filled: Sequence[float] = ()) -> list[QRectF]:
        """The tracks of its bars, or the parts of them that these probabilities fill."""
        left, tops, height = self.rails
        shares = zip(tops, filled or [1.0] * len(tops), strict=True)
        return [QRectF(left, top, BAR_WIDTH * share, height) for top, share in shares]

    def captioned_rows(self, observed: str | None) -> Sequence[int]:
        """Thin rows cannot all have a name and a figure."""
        if row_height(self.node) == ROW_HEIGHT:
            return range(len(self.node.states))
        every = range(0, len(self.node.states), _CAPTION_STEP)
        return every if observed is None else [self.node.index(observed)]

    def row(self, index: int) -> QRectF:
        rect, height = self.rect, row_height(self.node)
        top = rect.y() + HEADER_HEIGHT + (ROW_HEIGHT - height) / 2 + index * height
        return QRectF(rect.x(), top, rect.width(), height)

    def row_at(self, point: QPointF) -> int | None:
        """All of a continuous node's density counts as its one row."""
        first = self.row(0)
        index = int((point.y() - first.y()) // first.height())
        if self.node.previous or self.compact or self.node.is_factor or index < 0:
            return None
        return 0 if self.node.continuous else index if index < len(self.node.states) else None

    def covers(self, point: complex) -> bool:
        if self.joint:
            return False
        offset = point - self.centre
        x, y = offset.real / self._half[0], offset.imag / self._half[1]
        oval = self.compact and not self.node.decision
        return x * x + y * y <= 1 if oval else -1 <= x <= 1 and -1 <= y <= 1

    def moved(self, offset: QPointF) -> Card:
        return Card(self.node, self.compact, as_point(self.rect.center() + offset), self.joint)


@dataclass(frozen=True)
class Arrow:
    shaft: QPainterPath
    head: QPolygonF
    tail: QPointF
    tip: QPointF

    @property
    def rings(self) -> tuple[QPointF, QPointF]:
        """The centres of the rings that an undecided arc has in place of a head."""
        after_tail = self.shaft.pointAtPercent(self.shaft.percentAtLength(RING_RADIUS))
        return after_tail, (self.tip + (self.head.at(1) + self.head.at(2)) / 2) / 2


class Link:
    """An arc. While it is being drawn, one of its ends is a bare point."""

    def __init__(self, source: Card | QPointF, target: Card | QPointF, route: Sequence[Point] = ()) -> None:
        self.source, self.target = source, target
        #: Whether it was learned from data that could not tell its direction.
        self.undecided = (
            isinstance(source, Card)
            and isinstance(target, Card)
            and source.node.name in target.node.undecided
        )
        start, end = (e.centre if isinstance(e, Card) else complex(e.x(), e.y()) for e in (source, target))
        self._spline = line(start, end)
        if route:
            # A route stops at the edges of cards, which is short of the edges of ovals.
            bends = [complex(*point) for point in route]
            self._spline = (*line(start, bends[0]), *bends[1:-1], *line(bends[-1], end))
        #: From centre to centre: enough from afar, and far cheaper than `arrow`.
        self.path = painter_path(self._spline)
        self.rect = grown(self.path.controlPointRect(), ARROW_LENGTH)

    @property
    def course(self) -> Hashable:
        """Links with the same course look the same, whatever their nodes are called or hold."""
        ends = (end.outline for end in (self.source, self.target) if isinstance(end, Card))
        return *self._spline, *ends, self.undecided

    @cached_property
    def arrow(self) -> Arrow | None:
        """None where the two shapes overlap and hide it."""
        spline: Spline = self._spline
        if isinstance(self.source, Card):
            spline = cut_end(spline[::-1], self.source.covers)[::-1]
        if isinstance(self.target, Card):
            spline = cut_end(spline, self.target.covers)
        if not spline or spline[0] == spline[-1]:
            return None
        tail, tip = spline[0], spline[-1]
        if isinstance(self.source, Card) and isinstance(self.source.node.distribution, Potential):
            ends = (QPointF(end.real, end.imag) for end in (tail, tip))
            return Arrow(painter_path(spline), QPolygonF(), *ends)
        shaft = cut_end(spline, lambda point: abs(point - tip) < ARROW_LENGTH - 1)
        back = (shaft[-1] if shaft else tail) - tip
        back *= ARROW_LENGTH / abs(back)
        corners = [QPointF(p.real, p.imag) for p in (tip, tip + back * (1 + 0.4j), tip + back * (1 - 0.4j))]
        return Arrow(painter_path(shaft), QPolygonF(corners), QPointF(tail.real, tail.imag), corners[0])

    def passes(self, point: QPointF, reach: float) -> bool:
        stroker = QPainterPathStroker()
        stroker.setWidth(2 * reach)
        return stroker.createStroke(self.path).contains(point)


class Sticky:
    """A note, as large as its text."""

    def __init__(self, note: Note) -> None:
        self.note = note
        self.font = scalable_font(12)
        text = QFontMetricsF(self.font).boundingRect(QRectF(0, 0, _NOTE_WIDTH, 0), NOTE_FLAGS, note.text)
        padding = 2 * NOTE_PADDING
        self.rect = QRectF(*note.position, max(text.width() + 1, 40) + padding, text.height() + padding)
