"""Paints a drawing. The window, the overview map, exports and thumbnails all come through here."""

from collections import defaultdict
from collections.abc import Iterable

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from pgmstudio.model.findings import interventions
from pgmstudio.progress import Progress, unwatched

from ..theme import Colours
from .card_painter import CardPainter
from .drawing import Drawing
from .frames import FramePainter
from .ghost_painter import GhostPainter
from .inks import ink, tint
from .look import STATES_ZOOM, TITLES_ZOOM, Look
from .shapes import NOTE_FLAGS, NOTE_PADDING, RADIUS, RING_RADIUS, Card, Link, Sticky, grown

#: How far rings and flags stick out of a shape.
OVERHANG = 8.0
#: The opacity of what an emphasis fades.
FADED = 0.35
_HALO, _HALO_PIXELS = 5.0, 3.0
_CUT_FROM_HEAD = 16.0
_ARC_WIDTH = 1.25
_LIT_WIDTH = 2.5
_THINNEST, _WIDEST = 0.6, 5.5
#: Qt draws a line of one pixel many times faster than a wider one, which tells with this many arcs.
_CROWDED = 150
MANY_LIT = 40


class DrawingPainter:
    """`area` is the part of the drawing that is wanted, and `zoom` chooses the detail."""

    def __init__(self, colours: Colours) -> None:
        self.colours = colours
        self.cards = CardPainter(colours)
        self._ghosts = GhostPainter(colours)
        self._frames = FramePainter()

    def paint(
        self,
        painter: QPainter,
        drawing: Drawing,
        look: Look,
        area: QRectF,
        zoom: float,
        progress: Progress = unwatched,
    ) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        area = grown(area, OVERHANG)
        for frame in drawing.frames:
            pen = QPen(ink(self.colours.muted), max(1.2, 0.7 / zoom))
            self._frames.paint(painter, frame, pen, zoom >= STATES_ZOOM)
        for index, sticky in drawing.stickies.items():
            if sticky.rect.intersects(area):
                self._note(painter, sticky, zoom)
                self._ring(painter, sticky, look.outlines.get(index), zoom)
        cards = [card for card in drawing.cards.values() if not card.joint and card.rect.intersects(area)]
        if look.emphasis.tints and zoom >= TITLES_ZOOM:
            for card in cards:
                if colour := look.emphasis.tints.get(card.node.name):
                    halo = ink(tint(self.colours.canvas, self._named(colour), 0.45))
                    self._cover(painter, card, halo, max(_HALO, _HALO_PIXELS / zoom))
        self._arcs(painter, drawing, look, area, zoom)
        self._ghosts_and_arc_signs(painter, drawing, look, area, zoom)
        if zoom < TITLES_ZOOM:
            self._blocks(painter, cards, look, zoom)
            return
        for done, card in enumerate(cards):
            progress(done / len(cards))
            self.node(painter, card, look, zoom)

    def node(self, painter: QPainter, card: Card, look: Look, zoom: float) -> None:
        self.cards.paint(painter, card, look, zoom)
        if card.shaded:
            self._cover(painter, card, ink(self.colours.observed, 0.2), 0)
        if card.node.name in look.emphasis.faded:
            self._cover(painter, card, ink(self.colours.canvas, 1 - FADED), 0.75)
        self._ring(painter, card, look.outlines.get(card.node.name), zoom)
        if card.flag is not None:
            self.cards.paint_flag(painter, card, card.flag)
        if sign := look.emphasis.signs.get(card.node.name):
            colour = self._named(look.emphasis.tints.get(card.node.name, "muted"))
            self._ghosts.sign(painter, card, sign, colour, zoom)

    def links(self, painter: QPainter, links: Iterable[Link], colour: str, width: float, zoom: float) -> None:
        """A width of 0 is one pixel at any zoom."""
        pen = QPen(ink(colour), width, c=Qt.PenCapStyle.FlatCap)
        painter.setPen(pen)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if zoom < TITLES_ZOOM:
            for link in links:
                painter.drawPath(link.path)
            return
        shown = [(link.arrow, link.undecided) for link in links if link.arrow is not None]
        for arrow, _ in shown:
            painter.drawPath(arrow.shaft)
        painter.setBrush(ink(self.colours.canvas))
        for centre in (ring for arrow, undecided in shown if undecided for ring in arrow.rings):
            painter.drawEllipse(centre, RING_RADIUS + width / 4, RING_RADIUS + width / 4)
        # An outline makes a head large enough for a wide shaft.
        outline = QPen(ink(colour), width * 0.6, j=Qt.PenJoinStyle.MiterJoin)
        painter.setPen(outline if width * min(zoom, 1) > 2 else Qt.PenStyle.NoPen)
        painter.setBrush(ink(colour))
        for arrow, undecided in shown:
            if not undecided:
                painter.drawConvexPolygon(arrow.head)

    def _ring(self, painter: QPainter, box: Card | Sticky, colour: str | None, zoom: float) -> None:
        if colour is None:
            return
        painter.setPen(QPen(ink(colour), max(2.0, 1.5 / zoom)))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if isinstance(box, Card) and box.node.is_factor:
            painter.drawRect(grown(box.rect, 3))
        elif isinstance(box, Card) and box.compact:
            painter.drawEllipse(grown(box.rect, 1))
        else:
            painter.drawRoundedRect(grown(box.rect, 1), RADIUS + 1, RADIUS + 1)

    def _cover(self, painter: QPainter, card: Card, colour: QColor, margin: float) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        if card.compact:
            painter.drawEllipse(grown(card.rect, margin))
        else:
            painter.drawRoundedRect(grown(card.rect, margin), RADIUS + margin, RADIUS + margin)

    def _named(self, colour: str) -> str:
        return colour if colour.startswith("#") else getattr(self.colours, colour)

    def _arcs(self, painter: QPainter, drawing: Drawing, look: Look, area: QRectF, zoom: float) -> None:
        colours, faded, widths = self.colours, look.emphasis.faded, look.emphasis.arc_widths
        lit = {**look.emphasis.lit_arcs, **dict.fromkeys(look.lit_arcs, colours.accent)}
        plain = tint(colours.arc, colours.canvas, 0.4) if zoom < TITLES_ZOOM else colours.arc
        faint = tint(colours.canvas, plain, FADED)
        # By whether they are lit (which puts them on top), their colour, and their width or 0 for the usual.
        batches: dict[tuple[bool, str, float], list[Link]] = defaultdict(list)
        intervened = interventions(look.findings)
        for arc, link in drawing.links.items():
            if not link.rect.intersects(area):
                continue
            if arc[1] in intervened:
                self._cut(painter, link, self._named(lit.get(arc, plain)), zoom)
            else:
                colour = lit.get(arc) or (faint if arc[0] in faded or arc[1] in faded else plain)
                width = round(_THINNEST + (_WIDEST - _THINNEST) * widths[arc], 1) if arc in widths else 0
                if not width and arc in look.emphasis.lit_arcs and len(lit) <= _CROWDED:
                    width = max(_LIT_WIDTH, 1.5 / zoom)
                batches[arc in lit, colour, width].append(link)
        on_pixels = painter.paintEngine().type() == painter.paintEngine().Type.Raster
        thin = zoom < TITLES_ZOOM or (on_pixels and is_crowded(drawing) and zoom > 0.5)
        for (is_lit, colour, width), links in sorted(batches.items()):
            if is_lit:
                usual = 0 if len(links) > MANY_LIT else max(1.6, 1 / zoom)
            else:
                usual = 0 if thin else max(_ARC_WIDTH, 0.7 / zoom)
            self.links(painter, links, self._named(colour), width or usual, zoom)

    def _ghosts_and_arc_signs(
        self, painter: QPainter, drawing: Drawing, look: Look, area: QRectF, zoom: float
    ) -> None:
        emphasis, ghosts = look.emphasis, look.ghost_shapes
        for arc, link in ghosts.links.items():
            if link.rect.intersects(area):
                self._ghosts.arc(painter, link, self._named(emphasis.ghost_arcs[arc]), zoom)
        for name, card in ghosts.cards.items():
            self._ghosts.node(painter, card, self._named(emphasis.tints.get(name, "muted")), zoom)
        for key, sign in emphasis.signs.items() if zoom >= TITLES_ZOOM else ():
            shape: Card | Link | None
            if isinstance(key, str):
                shape, colour = ghosts.cards.get(key), emphasis.tints.get(key)
            else:
                shape = ghosts.links.get(key) or drawing.links.get(key)
                colour = emphasis.ghost_arcs.get(key) or emphasis.lit_arcs.get(key)
            if shape is not None and shape.rect.intersects(area):
                self._ghosts.sign(painter, shape, sign, self._named(colour or "muted"), zoom)

    def _cut(self, painter: QPainter, link: Link, colour: str, zoom: float) -> None:
        """An arc that an intervention has cut: dashed, with two strokes across it."""
        if (arrow := link.arrow) is None:
            return
        painter.setPen(QPen(ink(colour, 0.8), max(1.0, 0.7 / zoom), Qt.PenStyle.DashLine))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawPath(arrow.shaft)
        painter.setPen(QPen(ink(colour), 0.8))
        painter.drawConvexPolygon(arrow.head)
        if length := arrow.shaft.length():
            where = arrow.shaft.percentAtLength(max(length / 2, length - _CUT_FROM_HEAD))
            painter.save()
            painter.translate(arrow.shaft.pointAtPercent(where))
            painter.rotate(-arrow.shaft.angleAtPercent(where))
            painter.setPen(QPen(ink(self.colours.error), 1.6, c=Qt.PenCapStyle.RoundCap))
            painter.drawLines([QLineF(x - 1.5, 5.5, x + 1.5, -5.5) for x in (-2, 2)])
            painter.restore()

    def _blocks(self, painter: QPainter, cards: list[Card], look: Look, zoom: float) -> None:
        batches: dict[str, list[QRectF]] = defaultdict(list)
        for card in cards:
            if outline := look.outlines.get(card.node.name):
                batches[outline].append(grown(card.rect, 1.5 / zoom))
            elif colour := look.emphasis.tints.get(card.node.name):
                batches[self._named(colour)].append(card.rect)
            else:
                colour = self.cards.block_colour(card.node, look)
                faded = card.node.name in look.emphasis.faded
                batches[tint(self.colours.canvas, colour, FADED) if faded else colour].append(card.rect)
        painter.setPen(Qt.PenStyle.NoPen)
        for colour, rects in batches.items():
            painter.setBrush(ink(colour))
            painter.drawRects(rects)

    def _note(self, painter: QPainter, sticky: Sticky, zoom: float) -> None:
        colours, note = self.colours, sticky.note
        fill = tint(colours.surface, note.colour) if note.colour else colours.warning_soft
        painter.setPen(QPen(ink(tint(fill, colours.text, 0.12)), 1))
        painter.setBrush(ink(fill))
        painter.drawRoundedRect(sticky.rect, RADIUS, RADIUS)
        if zoom >= TITLES_ZOOM:
            painter.setPen(ink(colours.text))
            painter.setFont(sticky.font)
            flags = NOTE_FLAGS | Qt.TextFlag.TextDontClip
            painter.drawText(grown(sticky.rect, -NOTE_PADDING), flags, note.text)


def is_crowded(drawing: Drawing) -> bool:
    return len(drawing.links) > _CROWDED


def fitting(content: QRectF, room: QRectF, largest: float = 1.0) -> QTransform:
    """What centres the content in the room, as large as it will go."""
    scale = min(room.width() / max(content.width(), 1), room.height() / max(content.height(), 1), largest)
    shift = room.center() - content.center() * scale
    return QTransform(scale, 0, 0, scale, shift.x(), shift.y())
