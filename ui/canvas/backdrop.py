"""Keeps pictures of the canvas, so that a click or an edit repaints only what it has changed."""

from dataclasses import replace

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF
from PySide6.QtGui import QPainter, QPixmap, QRegion, QTransform

from pgmstudio.model import Findings

from .bar_painter import Reading, numbers_area
from .camera import Camera
from .drawing import Drawing, united
from .emphasis import Emphasis
from .inks import ink
from .look import Look
from .painter import FADED, MANY_LIT, OVERHANG, DrawingPainter, is_crowded
from .shapes import Card, Link, Sticky, grown

#: With more shapes changed, it is quicker to paint them all than to patch the picture.
_MOST_PATCHED = 30


class Backdrop:
    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        #: The pixels of the view that new beliefs can change.
        self.numbers = QRegion()
        #: The view without any bars, and a copy of it with them.
        self._still, self._whole = QPixmap(), QPixmap()
        #: What `_still` was made from.
        self._setting: tuple[object, ...] = ()
        self._corner, self._drawing, self._bare = QPointF(), Drawing(), Look()
        self._findings: Findings = {}
        #: The cards in view, with their pixels.
        self._cards: dict[Card, QRect] = {}
        self._overlapping: set[Card] = set()
        #: What the bars in `_whole` show.
        self._readings: dict[Card, Reading] = {}

    def paint(
        self, painter: QPainter, artist: DrawingPainter, drawing: Drawing, look: Look, area: QRectF
    ) -> None:
        port, transform = self._camera.viewport(), painter.transform()
        bare = look.without_beliefs()
        still = replace(bare, findings=look.findings)
        scale, corner = port.devicePixelRatioF(), QPointF(transform.dx(), transform.dy())
        setting = artist, transform.m11(), port.size(), scale, bare.findings, bare.emphasis
        shift = (corner - self._corner) * scale
        if setting != self._setting or shift != QPointF(shift.toPoint()):
            self._take_picture(artist, drawing, still, transform)
        elif (drawing, bare, corner) != (self._drawing, self._bare, self._corner):
            parts = changed_areas(self._drawing, self._bare, drawing, bare)
            if parts is not None:
                parts += self._slide(shift.toPoint(), scale)
            self._take_picture(artist, drawing, still, transform, parts)
        self._setting, self._corner, self._drawing, self._bare = setting, corner, drawing, bare
        self._add_findings(artist, drawing, still, transform)
        self._add_bars(artist, look, transform, area)
        painter.resetTransform()
        painter.drawPixmap(0, 0, self._whole)
        painter.setTransform(transform)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for card in self._cards if self._overlapping else ():
            if card in self._overlapping:
                artist.node(painter, card, look, self._camera.zoom)

    def _slide(self, shift: QPoint, scale: float) -> list[QRectF]:
        """Move the pictures by so many of their pixels. Gives the areas that come into view."""
        for picture in (self._still, self._whole):
            picture.scroll(shift.x(), shift.y(), picture.rect())
        view = self._camera.scene_area()
        x, y = (pixels / scale / self._camera.zoom for pixels in (shift.x(), shift.y()))
        beside = QRectF(view.left() if x > 0 else view.right() + x, view.top(), abs(x), view.height())
        above = QRectF(view.left(), view.top() if y > 0 else view.bottom() + y, view.width(), abs(y))
        return [grown(strip, OVERHANG) for strip in (beside, above) if not strip.isEmpty()]

    def _add_findings(
        self, artist: DrawingPainter, drawing: Drawing, look: Look, transform: QTransform
    ) -> None:
        before, self._findings = self._findings, look.findings
        names = {name for name in {*before, *look.findings} if before.get(name) != look.findings.get(name)}
        if not names.isdisjoint(look.emphasis.faded):
            # Painting over would let the old card show through.
            self._take_picture(artist, drawing, look, transform)
            return
        for card in (card for card in self._cards if card.node.name in names):
            with QPainter(self._still) as painter:
                painter.setTransform(transform)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                artist.node(painter, card, look, self._camera.zoom)
            self._clear_bars(QRegion(transform.mapRect(grown(card.rect, 1)).toAlignedRect()))

    def _add_bars(self, artist: DrawingPainter, look: Look, transform: QTransform, area: QRectF) -> None:
        cards, zoom = artist.cards, self._camera.zoom
        wanted = (
            card for card in self._cards if card not in self._overlapping and card.rect.intersects(area)
        )
        stale = {
            card: reading
            for card in wanted
            if (reading := cards.bars.reading(card, look)) != self._readings.get(card) or card.node.continuous
        }
        self._readings |= stale
        with QPainter(self._whole) as painter:
            for card in stale:
                self._restore(painter, self._cards[card])
            painter.setTransform(transform)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for card, reading in stale.items():
                painter.setOpacity(FADED if card.node.name in look.emphasis.faded else 1)
                if card.node.continuous:
                    cards.paint_numbers(painter, card, look, zoom)
                else:
                    cards.bars.paint(painter, card, reading, zoom)

    def _take_picture(
        self,
        artist: DrawingPainter,
        drawing: Drawing,
        look: Look,
        transform: QTransform,
        parts: list[QRectF] | None = None,
    ) -> None:
        port, area = self._camera.viewport(), grown(self._camera.scene_area(), OVERHANG)
        # They never shrink, as new memory is slow to touch.
        size = (port.size() * port.devicePixelRatioF()).expandedTo(self._still.size())
        if size != self._still.size():
            self._still, self._whole = QPixmap(size), QPixmap(size)
        for picture in (self._still, self._whole):
            picture.setDevicePixelRatio(port.devicePixelRatioF())
        if parts is None:
            self._findings = look.findings
        self._cards = {
            card: transform.mapRect(card.rect).toAlignedRect()
            for card in drawing.cards.values()
            if card.rect.intersects(area) and not (card.node.is_factor or card.node.previous)
        }
        self._overlapping = _overlapping(list(self._cards))
        self.numbers = QRegion()
        for card in self._cards:
            self.numbers += transform.mapRect(numbers_area(card)).toAlignedRect()
        pixels, parts = QRegion(), [part & area for part in parts or [area]]
        for part in parts:
            pixels += transform.mapRect(part).toAlignedRect()
        if len(parts) > 1:
            drawing = drawing.near([grown(part, OVERHANG) for part in parts])
        with QPainter(self._still) as painter:
            painter.setClipRegion(pixels)
            painter.fillRect(pixels.boundingRect(), ink(artist.colours.canvas))
            painter.setTransform(transform)
            artist.paint(painter, drawing, look, united(parts), self._camera.zoom)
        self._clear_bars(pixels)

    def _clear_bars(self, pixels: QRegion) -> None:
        with QPainter(self._whole) as painter:
            self._restore(painter, pixels)
        self._readings = {
            card: reading
            for card, reading in self._readings.items()
            if card in self._cards and not pixels.intersects(self._cards[card])
        }

    def _restore(self, painter: QPainter, pixels: QRegion | QRect) -> None:
        painter.setClipRegion(pixels)
        painter.drawPixmap(0, 0, self._still)
        painter.setClipping(False)


class FarView:
    """From afar no belief shows, so one picture serves until the drawing, its marks or the view change."""

    def __init__(self, camera: Camera) -> None:
        self._camera, self._picture = camera, QPixmap()
        self._setting: tuple[object, ...] = ()

    def paint(self, painter: QPainter, artist: DrawingPainter, drawing: Drawing, look: Look) -> None:
        port, transform = self._camera.viewport(), painter.transform()
        look, scale = replace(look.without_beliefs(), findings=look.findings), port.devicePixelRatioF()
        if (setting := (transform, port.size(), scale, artist, drawing, look)) != self._setting:
            if self._picture.size() != port.size() * scale:
                self._picture = QPixmap(port.size() * scale)
            self._picture.setDevicePixelRatio(scale)
            self._picture.fill(ink(artist.colours.canvas))
            with QPainter(self._picture) as own:
                own.setTransform(transform)
                artist.paint(own, drawing, look, self._camera.scene_area(), self._camera.zoom)
            self._setting = setting
        painter.resetTransform()
        painter.drawPixmap(0, 0, self._picture)
        painter.setTransform(transform)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def changed_areas(old: Drawing, old_look: Look, new: Drawing, new_look: Look) -> list[QRectF] | None:
    """What an edit or a selection has touched, or None if it may show anywhere."""
    # The width of arcs depends on how many there are, and on how many are lit.
    many = (
        is_crowded(old) or is_crowded(new) or max(len(old_look.lit_arcs), len(new_look.lit_arcs)) >= MANY_LIT
    )
    if many or old.frames != new.frames or new_look.emphasis != Emphasis():
        return None
    before, after = _marked_shapes(old, old_look), _marked_shapes(new, new_look)
    gone, come = (
        {(shape.course if isinstance(shape, Link) else shape, mark): shape for shape, mark in shapes}
        for shapes in (before - after, after - before)
    )
    touched = [grown((gone.get(key) or come[key]).rect, OVERHANG) for key in gone.keys() ^ come.keys()]
    return touched if len(touched) <= _MOST_PATCHED else None


def _marked_shapes(drawing: Drawing, look: Look) -> set[tuple[Card | Sticky | Link, object]]:
    """Each shape, with its ring or whether it is lit."""
    boxes = ((box, look.outlines.get(key)) for key, box in drawing.boxes.items())
    return {*boxes, *((link, arc in look.lit_arcs) for arc, link in drawing.links.items())}


def _overlapping(cards: list[Card]) -> set[Card]:
    """Bars on these would show through the cards above them."""
    found: set[Card] = set()
    abreast: list[Card] = []
    for card in sorted(cards, key=lambda each: each.rect.left()):
        abreast = [other for other in abreast if other.rect.right() > card.rect.left()]
        for other in abreast:
            if other.rect.intersects(card.rect):
                found |= {card, other}
        abreast.append(card)
    return found
