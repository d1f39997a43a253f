"""Paints one node, in as much detail as the zoom allows."""

from collections.abc import Mapping
from functools import cache, lru_cache
from textwrap import wrap

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QPainter, QPainterPath, QPen

from pgmstudio.graph.cards import BAR_AND_NUMBER_WIDTH, HEADER_HEIGHT
from pgmstudio.model import Do, Finding, Node, RuledOut
from pgmstudio.model.findings import is_measurement, observed_state
from pgmstudio.model.intervals import quantity

from ..gaussian.card import DensityPainter
from ..theme import Colours
from .bar_painter import BarPainter, fill_bars
from .inks import bar_colour, ink, tint
from .lettering import Lettering, Type
from .look import STATES_ZOOM, Look
from .shapes import CARD_MARGIN, RADIUS, Card, Flag, grown


class CardPainter:
    def __init__(self, colours: Colours) -> None:
        self.colours = colours
        self.bars = BarPainter(colours)
        self._bold_type, self._plain_type = Type(QFont.Weight.DemiBold), Type()
        self._bold, self._plain = self._bold_type.usual, self._plain_type.usual
        self._small = Lettering(9, QFont.Weight.Bold)
        self._large = Lettering(21, QFont.Weight.Medium)
        self._densities = DensityPainter(colours)

    def shows_whole(self, card: Card, row: int, finding: Finding | None) -> bool:
        """Whether a state's name is drawn without being shortened."""
        state, observed = card.node.states[row], observed_state(card.node, finding)
        lettering = self._bold if state == observed else self._plain
        fits = lettering.fits(card.node.state_label(state), _state_room(card))
        return fits and row in card.captioned_rows(observed)

    def block_colour(self, node: Node, look: Look) -> str:
        """The one colour that stands for a node from afar."""
        if node.name in look.findings:
            return bar_colour(self.colours, node, look.findings[node.name])
        return tint(self.colours.surface, node.colour or self.colours.of_role(node.role)[0], 0.6)

    def paint(self, painter: QPainter, card: Card, look: Look, zoom: float) -> None:
        node, finding = card.node, look.findings.get(card.node.name)
        if node.is_factor:
            painter.fillRect(card.rect, ink(node.colour or self.colours.muted))
            return
        if node.previous:
            self._shadow(painter, card)
            return
        finding = finding if isinstance(finding, Do) else _settled(node, finding)
        fill, text = self._header_colours(node, finding)
        edge = self.colours.border if finding is None else self.block_colour(node, look)
        if card.compact:
            self._oval(painter, card, finding, fill, text)
        elif zoom < STATES_ZOOM:
            self._plate(painter, card, fill, text)
        else:
            self._frame(painter, card, fill, edge, isinstance(finding, str | Do))
            self._title(painter, card, finding, text, zoom)
            if not node.continuous:
                self._states(painter, card, observed_state(node, finding) or finding, zoom)
            self.paint_numbers(painter, card, look, zoom)

    def _header_colours(self, node: Node, finding: Finding | None) -> tuple[str, str]:
        colours = self.colours
        if isinstance(finding, Do):
            return colours.forced, colours.on_observed
        if finding is not None:
            # A finding that leaves the state open is a shade lighter than one that settles it.
            settled = isinstance(finding, str)
            fill = colours.observed if settled else tint(colours.observed, colours.surface, 0.25)
            return fill, colours.on_observed
        own = node.colour or (colours.forced if node.decision else None)
        return tint(colours.surface, own) if own else colours.of_role(node.role)[1], colours.text

    def _shadow(self, painter: QPainter, card: Card) -> None:
        colours, own = self.colours, card.node.colour
        painter.setPen(QPen(ink(colours.muted), 1, Qt.PenStyle.DashLine))
        painter.setBrush(ink(tint(colours.canvas, own) if own else colours.canvas))
        painter.drawRoundedRect(card.rect, RADIUS, RADIUS)
        painter.setFont(self._plain.font)
        self._plain.draw(painter, card.node.label, card.centre.real, card.centre.imag, _title_room(card), 0.5)

    def _oval(self, painter: QPainter, card: Card, finding: Finding | None, fill: str, text: str) -> None:
        painter.setPen(QPen(ink(self.colours.of_role(card.node.role)[0] if finding is None else fill), 1))
        painter.setBrush(ink(fill))
        # An influence diagram draws its decisions as boxes.
        (painter.drawRect if card.node.decision else painter.drawEllipse)(card.rect)
        x, y, room = card.centre.real, card.centre.imag, _title_room(card)
        painter.setPen(ink(text))
        painter.setFont(self._bold.font)
        self._bold.draw(painter, card.node.label, x, y if finding is None else y - 5, room, 0.5)
        if finding is not None:
            painter.setFont(self._plain.font)
            self._plain.draw(painter, _in_brief(card.node, finding), x, y + 8, room * 0.8, 0.5)

    def _plate(self, painter: QPainter, card: Card, fill: str, text: str) -> None:
        rect = card.rect
        painter.setPen(QPen(ink(self.colours.arc), 1.5))
        painter.setBrush(ink(fill))
        painter.drawRect(rect)
        painter.setPen(ink(text))
        painter.setFont(self._large.font)
        letter = 14.5 if card.node.label.isupper() else 11.5
        lines = _wrapped(card.node.label, int(rect.width() / letter), int(rect.height() / 24))
        for index, words in enumerate(lines):
            y = card.centre.imag + 23 * (index - (len(lines) - 1) / 2)
            self._large.draw(painter, words, card.centre.real, y, rect.width() - 4, 0.5)

    def _frame(self, painter: QPainter, card: Card, fill: str, edge: str, settled: bool) -> None:
        rect = card.rect
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(ink(self.colours.observed_soft if settled else self.colours.surface))
        painter.drawRoundedRect(rect, RADIUS, RADIUS)
        painter.fillPath(_header_path(rect.width()).translated(rect.topLeft()), ink(fill))
        unset = card.node.decision and not settled
        painter.setPen(
            QPen(ink(self.colours.forced), 1.6, Qt.PenStyle.DashLine) if unset else QPen(ink(edge), 1)
        )
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(rect, RADIUS, RADIUS)

    def _title(self, painter: QPainter, card: Card, finding: Finding | None, text: str, zoom: float) -> None:
        mark = "≈ " if isinstance(finding, Mapping) else "Forced: " if isinstance(finding, Do) else ""
        title = mark + card.node.label
        if card.node.decision and finding is None and self._bold.fits(f"Choose: {title}", _title_room(card)):
            title = f"Choose: {title}"
        painter.setPen(ink(text))
        lettering = self._bold_type.largest(zoom, [title], room := _title_room(card))
        painter.setFont(lettering.font)
        lettering.draw(painter, title, card.rect.x() + CARD_MARGIN, card.rect.y() + HEADER_HEIGHT / 2, room)

    def _states(self, painter: QPainter, card: Card, finding: Finding | None, zoom: float) -> None:
        """Their names, and the tracks of their bars."""
        colours, node, tracks = self.colours, card.node, card.bars()
        observed = finding if isinstance(finding, str) else None
        painter.setPen(Qt.PenStyle.NoPen)
        fill_bars(painter, tracks, ink(colours.surface, 0.6) if observed else ink(colours.raised), zoom)
        if isinstance(finding, Mapping) and (most := max(finding.values())):
            for line in card.bars([finding[state] / most for state in node.states]):
                painter.fillRect(
                    QRectF(line.x(), line.bottom() + 1, line.width(), 1.5), ink(colours.observed)
                )
        out = finding.states if isinstance(finding, RuledOut) else ()
        left, room, labels = card.rect.x() + CARD_MARGIN, _state_room(card), node.state_labels
        plain = self._plain_type.largest(zoom, labels, room)
        for row in card.captioned_rows(observed):
            state, text, y = node.states[row], labels[row], tracks[row].center().y()
            lettering = self._bold_type.largest(zoom, labels, room) if state == observed else plain
            painter.setPen(ink(colours.muted if state in out else colours.text))
            painter.setFont(lettering.font)
            lettering.draw(painter, text, left, y, room)
            if state in out:
                lettering.strike(painter, text, left, y, room)

    def paint_numbers(self, painter: QPainter, card: Card, look: Look, zoom: float) -> None:
        """All that changes with the beliefs or the pointer, over a card that is painted already."""
        self.bars.paint(painter, card, self.bars.reading(card, look), zoom)
        if card.node.continuous:
            colour = bar_colour(self.colours, card.node, look.findings.get(card.node.name))
            self._densities.paint(painter, card, look, zoom, colour)

    def paint_flag(self, painter: QPainter, card: Card, flag: Flag) -> None:
        colours = self.colours
        centre = card.rect.topRight() + (QPointF(-12, 5) if card.compact else QPointF(-2, 1))
        draft = flag is Flag.DRAFT
        colour = ink(colours.error if draft else colours.warning)
        painter.setPen(QPen(colour, 0.8))
        painter.setBrush(colour if draft else ink(colours.warning_soft))
        painter.drawEllipse(grown(QRectF(centre, centre), 5.5))
        painter.setPen(ink(colours.surface) if draft else colour)
        painter.setFont(self._small.font)
        self._small.draw(painter, flag.value[0], centre.x(), centre.y(), 20, 0.5)


def _title_room(card: Card) -> float:
    return card.rect.width() - (18 if card.compact else CARD_MARGIN + 2)


def _state_room(card: Card) -> float:
    return card.rect.width() - BAR_AND_NUMBER_WIDTH - 1


def _settled(node: Node, finding: Finding | None) -> Finding | None:
    """A finding that leaves nothing open, as the text of its state or value. Any other as it is."""
    if node.continuous and is_measurement(finding):
        return quantity(finding, node.unit)
    return observed_state(node, finding) or finding


def _in_brief(node: Node, finding: Finding) -> str:
    if isinstance(finding, RuledOut):
        return f"not {' or '.join(node.state_label(s) for s in node.states if s in finding.states)}"
    if isinstance(finding, Do):
        return f"forced to {node.state_label(str(_settled(node, finding.state)))}"
    return node.state_label(finding) if isinstance(finding, str) else "≈ uncertain"


@lru_cache(maxsize=4096)
def _wrapped(title: str, columns: int, lines: int) -> list[str]:
    """The last line takes all that is left, to be shortened when it is drawn."""
    parts = wrap(title[:200], columns)
    return [*parts[: lines - 1], " ".join(parts[lines - 1 :])] if len(parts) > lines else parts


@cache
def _header_path(width: float) -> QPainterPath:
    path, corner = QPainterPath(QPointF(0, HEADER_HEIGHT)), 2 * RADIUS
    path.arcTo(0, 0, corner, corner, 180, -90)
    path.arcTo(width - corner, 0, corner, corner, 90, -90)
    path.lineTo(width, HEADER_HEIGHT)
    return path
