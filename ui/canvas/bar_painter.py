"""Paints the part of a card that follows the findings and the pointer: its bars and their figures."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from pgmstudio.graph.cards import BAR_AND_NUMBER_WIDTH, HEADER_HEIGHT
from pgmstudio.model.findings import observed_state
from pgmstudio.notation import Approximate, approximate, percent

from ..theme import Colours
from .inks import bar_colour, ink
from .lettering import Type
from .look import Look
from .shapes import BAR_WIDTH, CARD_MARGIN, Card

_RADIUS = 2.5
_STRIPE_STEP = 4
#: Below this zoom the corners of bars are too small to be worth rounding.
_ROUND_ZOOM = 0.7
#: A bar that would move by less than this gets no ghost, so that those which would move stand out.
_LEAST_GHOST = 0.25


class Reading(NamedTuple):
    """All that a card's bars show, as finely as it can be seen: equal readings paint the same pixels."""

    lit_row: int | None
    figures: Sequence[str] = ()
    shares: Sequence[float] = ()
    priors: Sequence[float] = ()
    ghost: Sequence[float] = ()
    whiskers: Sequence[Sequence[float]] = ()
    #: The rows that have their figure written.
    captioned: Sequence[int] = ()
    colour: str = ""
    estimated: bool = False
    dimmed: bool = False


class BarPainter:
    def __init__(self, colours: Colours) -> None:
        self._colours = colours
        self._type = Type()

    def reading(self, card: Card, look: Look) -> Reading:
        node, name = card.node, card.node.name
        lit_row = look.lit_row[1] if look.lit_row is not None and look.lit_row[0] == name else None
        if node.continuous or (beliefs := look.beliefs(name)) is None:
            return Reading(lit_row)
        finding = look.findings.get(name)
        settled = None if finding is None else observed_state(node, finding)
        if node.decision and settled is None:
            # A choice has no probability to show.
            return Reading(lit_row)
        estimated = approximate(beliefs)
        return Reading(
            lit_row,
            list(map(percent, beliefs)),
            _visible(beliefs),
            _visible(look.priors(name)),
            _visible(look.ghost(name)),
            look.intervals.get(name) or (_error_bars(beliefs) if estimated else ()),
            card.captioned_rows(settled),
            bar_colour(self._colours, node, None if settled is None else finding),
            estimated,
            look.dimmed,
        )

    def paint(self, painter: QPainter, card: Card, reading: Reading, zoom: float) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        if reading.lit_row is not None:
            painter.setBrush(ink(self._colours.accent, 0.14))
            whole = numbers_area(card).adjusted(0, 1, 0, -4)
            lit = whole if card.node.continuous else card.row(reading.lit_row)
            painter.drawRoundedRect(lit.adjusted(2, 0.5, -2, 0.5), 3, 3)
        if not reading.shares:
            return
        opacity, bars = 0.3 if reading.dimmed else 1.0, card.bars(reading.shares)
        if reading.estimated:
            _hatch(painter, bars, reading.colour, opacity, zoom)
        else:
            fill_bars(painter, bars, ink(reading.colour, opacity), zoom)
        if reading.ghost:
            self._ghosts(painter, bars, card.bars(reading.ghost), reading.colour)
        tick, (left, tops, height) = ink(self._colours.text, 0.85 * opacity), card.rails
        for top, prior in zip(tops, reading.priors, strict=False):
            painter.fillRect(QRectF(left + (BAR_WIDTH - 1) * prior, top - height / 4, 1, 1.5 * height), tick)
        for bar, (low, high) in zip(bars, reading.whiskers, strict=False):
            self._whisker(painter, bar, low, high)
        # Only a figure without a sign before it has room to grow.
        lettering = self._type.largest(zoom if max(map(len, reading.figures)) <= 4 else 1)
        painter.setPen(ink(self._colours.text, opacity))
        painter.setFont(lettering.font)
        right = card.rect.right() - CARD_MARGIN
        for row in reading.captioned:
            lettering.figure(painter, reading.figures[row], right, tops[row] + height / 2)

    def _whisker(self, painter: QPainter, bar: QRectF, low: float, high: float) -> None:
        left, right, middle = bar.x() + BAR_WIDTH * low, bar.x() + BAR_WIDTH * high, bar.center().y()
        colour = ink(self._colours.text)
        painter.fillRect(QRectF(left, middle - 0.6, right - left, 1.2), colour)
        for end in (left, right):
            painter.fillRect(QRectF(end - 0.5, middle - 2.5, 1, 5), colour)

    def _ghosts(self, painter: QPainter, bars: list[QRectF], ghosts: list[QRectF], colour: str) -> None:
        """What a bar would gain is shaded in, and what it would lose is faded out."""
        painter.setPen(QPen(ink(self._colours.text, 0.7), 0.8))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for bar, ghost in zip(bars, ghosts, strict=True):
            if abs(ghost.width() - bar.width()) < _LEAST_GHOST:
                continue
            shade = ink(colour, 0.3) if ghost.width() > bar.width() else ink(self._colours.surface, 0.55)
            painter.fillRect(QRectF(bar.topRight(), ghost.bottomRight()).normalized(), shade)
            painter.drawRoundedRect(ghost, _RADIUS, _RADIUS)


def numbers_area(card: Card) -> QRectF:
    """Where a card's bars and numbers lie."""
    left = 0 if card.node.continuous else card.rect.width() - BAR_AND_NUMBER_WIDTH
    return card.rect.adjusted(left, HEADER_HEIGHT - 1, 0, 1)


def fill_bars(painter: QPainter, bars: list[QRectF], colour: QColor, zoom: float) -> None:
    painter.setBrush(colour)
    for bar in bars:
        if zoom < _ROUND_ZOOM:
            painter.fillRect(bar, colour)
        else:
            painter.drawRoundedRect(bar, _RADIUS, _RADIUS)


def _hatch(painter: QPainter, bars: list[QRectF], colour: str, opacity: float, zoom: float) -> None:
    """Estimates are pale and striped. Qt's own patterns would neither zoom nor survive in an SVG."""
    fill_bars(painter, bars, ink(colour, 0.35 * opacity), zoom)
    stripe = ink(colour, 0.8 * opacity)
    for bar in bars:
        for offset in range(2, int(bar.width()) - 1, _STRIPE_STEP):
            painter.fillRect(QRectF(bar.x() + offset, bar.y(), 1.2, bar.height()), stripe)


def _visible(shares: Sequence[float] | None) -> Sequence[float]:
    return [round(share * 1000) / 1000 for share in shares] if shares else ()


def _error_bars(beliefs: Sequence[float]) -> list[tuple[float, float]]:
    return [
        (max(belief - belief.error, 0), min(belief + belief.error, 1))
        for belief in beliefs
        if isinstance(belief, Approximate) and belief.error is not None
    ]
