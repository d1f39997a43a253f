"""Keeps pictures of the canvas, so that a click or an edit repaints only what it has changed."""

from dataclasses import replace

from PySide6.QtCore import QRect, QRectF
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


class Backdrop:
    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        #: The pixels of the view that new beliefs can change.
        self.numbers = QRegion()
        #: The view without any bars, and a copy of it with them.
        self._still, self._whole = QPixmap(), QPixmap()
        #: What `_still` was made from.
        self._setting: tuple[object, ...] = ()
        self._drawing, self._bare = Drawing(), Look()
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
        setting = artist, transform, port.size(), port.devicePixelRatioF(), bare.findings, bare.emphasis
        if setting != self._setting:
            self._take_picture(artist, drawing, still, transform)
        elif (drawing, bare) != (self._drawing, self._bare):
            part = changed_area(self._drawing, self._bare, drawing, bare)
            self._take_picture(artist, drawing, still, transform, part)
        self._setting, self._drawing, self._bare = setting, drawing, bare
        self._add_findings(artist, drawing, still, transform)
        self._add_bars(artist, look, transform, area)
        painter.resetTransform()
        painter.drawPixmap(0, 0, self._whole)
        painter.setTransform(transform)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for card in self._cards if self._overlapping else ():
            if card in self._overlapping:
                artist.node(painter, card, look, self._camera.zoom)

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
            self._clear_bars(transform.mapRect(grown(card.rect, 1)).toAlignedRect())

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
        part: QRectF | None = None,
    ) -> None:
        port, area = self._camera.viewport(), grown(self._camera.scene_area(), OVERHANG)
        if self._still.size() != (size := port.size() * port.devicePixelRatioF()):
            self._still, self._whole = QPixmap(size), QPixmap(size)
        for picture in (self._still, self._whole):
            picture.setDevicePixelRatio(port.devicePixelRatioF())
        if part is None:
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
        part = area if part is None else part & area
        pixels = transform.mapRect(part).toAlignedRect()
        with QPainter(self._still) as painter:
            painter.setClipRect(pixels)
            painter.fillRect(pixels, ink(artist.colours.canvas))
            painter.setTransform(transform)
            artist.paint(painter, drawing, look, part, self._camera.zoom)
        self._clear_bars(pixels)

    def _clear_bars(self, pixels: QRect) -> None:
        with QPainter(self._whole) as painter:
            self._restore(painter, pixels)
        self._readings = {
            card: reading
            for card, reading in self._readings.items()
            if card in self._cards and not self._cards[card].intersects(pixels)
        }

    def _restore(self, painter: QPainter, pixels: QRect) -> None:
        painter.setClipRect(pixels)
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


def changed_area(old: Drawing, old_look: Look, new: Drawing, new_look: Look) -> QRectF | None:
    """What an edit or a selection has touched, or None if it may show anywhere."""
    # The width of arcs depends on how many there are, and on how many are lit.
    many = (
        is_crowded(old) or is_crowded(new) or max(len(old_look.lit_arcs), len(new_look.lit_arcs)) >= MANY_LIT
    )
    if many or old.frames != new.frames or new_look.emphasis != Emphasis():
        return None
    touched = _marked_shapes(old, old_look) ^ _marked_shapes(new, new_look)
    return grown(united(shape.rect for shape, _ in touched), OVERHANG) if touched else None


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
