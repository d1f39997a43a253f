"""What is under the pointer, and what the canvas shows while it rests there."""

from dataclasses import dataclass
from textwrap import fill, shorten

from PySide6.QtCore import QLineF, QObject, QPointF, Qt, QTimer
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QToolTip

from pgmstudio.model import Arc
from pgmstudio.model.findings import describe, interventions
from pgmstudio.notation import UNDECIDED_ARC, percent

from ..gaussian.words import summary
from ..steps import shadow_words
from .editing import OBSERVE, Editing
from .inks import ink
from .look import TITLES_ZOOM
from .selection import Key
from .shapes import Card
from .sheet import Sheet
from .tuning import bar_end, paint_grip

REST_MS = 300
# In pixels, at any zoom.
_HANDLE_RADIUS = 7.5
_GRIP_RADIUS = 4.0
_REACH = 6.0


@dataclass(frozen=True)
class Hit:
    """A node or a note, with the row or the arc handle that is hit; or an arc; or nothing."""

    key: Key | None = None
    row: int | None = None
    handle: bool = False
    arc: Arc | None = None
    #: Whether it is the grip at the end of the row's bar.
    grip: bool = False
    #: The arc of the emphasis that a click would accept.
    offer: Arc | None = None


def handle_centre(card: Card, zoom: float) -> QPointF:
    return QPointF(card.centre.real, card.rect.bottom() + (_HANDLE_RADIUS - 2) / zoom)


def hit_at(sheet: Sheet, point: QPointF) -> Hit:
    drawing, zoom = sheet.drawing, sheet.zoom

    def near(other: QPointF, pixels: float) -> bool:
        return QLineF(point, other).length() * zoom <= pixels

    if any(near(grip, _GRIP_RADIUS + _REACH / 2) for grip in _grips(sheet)):
        return Hit(arc=sheet.selection.arc)
    card = drawing.card_at(point)
    owner = card or drawing.card_at(point - QPointF(0, 2 * _HANDLE_RADIUS / zoom))
    if owner is not None and zoom >= TITLES_ZOOM and near(handle_centre(owner, zoom), _HANDLE_RADIUS + 1):
        return Hit(owner.node.name, handle=True)
    if card is not None:
        row = card.row_at(point) if sheet.shows_states else None
        end = None if row is None else bar_end(sheet, card.node.name, row)
        return Hit(card.node.name, row, grip=end is not None and abs(end.x() - point.x()) * zoom <= _REACH)
    if zoom >= TITLES_ZOOM:
        offers, ghosts = sheet.emphasis.offers, sheet.ghost_shapes
        for offer in sorted(offers):
            link = ghosts.links.get(offer) or drawing.links.get(offer)
            if link and link.arrow and near(link.arrow.shaft.pointAtPercent(0.5), max(8 * zoom, _REACH) + 1):
                return Hit(offer=offer)
        if arc := drawing.arc_at(point, _REACH / zoom):
            return Hit(arc[1]) if drawing.cards[arc[1]].joint else Hit(arc=arc)
        if offers and (arc := ghosts.arc_at(point, _REACH / zoom)) in offers:
            return Hit(offer=arc)
    return Hit(drawing.note_at(point))


def tooltip(sheet: Sheet, hit: Hit) -> str:
    network = sheet.session.network
    if hit.offer is not None:
        return _lines(sheet.emphasis.tips.get(hit.offer, ""), "Click to accept.")
    if hit.arc is not None and network.undirected:
        return f"Click, and press Delete, to take {network[hit.arc[0]].label} from this factor."
    if hit.arc is not None:
        parent, child = (network[name].label for name in hit.arc)
        meaning = sheet.emphasis.tips.get(hit.arc, "")
        if hit.arc[1] in interventions(sheet.session.findings):
            meaning = f"Cut: {child} is forced by an intervention, so its causes have no say."
        if sheet.drawing.links[hit.arc].undecided:
            advice = f"The tables are written as {parent} → {child}. Right-click to confirm or reverse that."
            return _lines(f"{parent} — {child}", f"{UNDECIDED_ARC}.", meaning, advice)
        return _lines(f"{parent} → {child}", meaning, "Drag an end to reconnect the arc.")
    if not isinstance(hit.key, str):
        return ""
    if hit.handle and network.undirected:
        return "Drag to a variable or a factor to join them, or to empty canvas to add a linked variable."
    if network[hit.key].is_factor:
        joined = " — ".join(network[name].label for name in network[hit.key].parents)
        return _lines(network[hit.key].title, joined, "Click to see its weights.")
    if hit.handle:
        return _lines(
            "Drag to a node to draw an arc, or to empty canvas to add a child.",
            ""
            if network[hit.key].previous
            else "Drag back onto this node if it carries over to the next step.",
        )
    if source := network[hit.key].previous:
        return fill(shadow_words(network[source]))
    if hit.grip and hit.key not in sheet.intervals:
        return "Drag to where this probability should be, and see which entries would take it there."
    node, card = network[hit.key], sheet.drawing.cards[hit.key]
    finding = sheet.session.findings.get(node.name)
    if node.continuous and (hit.row is not None or (finding is None and not sheet.shows_states)):
        reasoner = sheet.session.reasoner
        now = reasoner.density(reasoner.beliefs, node.name) if reasoner.fresh else None
        return _lines(
            f"{node.label}: {summary(now, node.unit)}" if now else node.label,
            "" if hit.row is None else "Click to type its value, or Alt+click to force one.",
        )
    if hit.row is not None and node.name in sheet.intervals:
        low, high = map(percent, sheet.intervals[node.name][hit.row])
        return _lines(
            f"{node.state_labels[hit.row]}: probably between {low}% and {high}%", sheet.intervals_note
        )
    if hit.row is not None:
        if sheet.artist.cards.shows_whole(card, hit.row, finding):
            return ""
        reading = sheet.artist.cards.bars.reading(card, sheet.look())
        hidden = reading.figures and hit.row not in reading.captioned and sheet.session.reasoner.fresh
        return node.state_labels[hit.row] + (f": {reading.figures[hit.row]}%" if hidden else "")
    return _lines(
        node.label if finding is None else describe(node, finding),
        f"Name: {node.name}" if node.label != node.name else "",
        "A decision: click an option to set it." if node.decision else "",
        sheet.emphasis.tips.get(node.name, ""),
        shorten(node.description, 600, placeholder="…"),
        card.flag.value[1] if card.flag else "",
    )


def ghost_tooltip(sheet: Sheet, point: QPointF) -> str:
    ghosts, tips = sheet.ghost_shapes, sheet.emphasis.tips
    if card := ghosts.card_at(point):
        return _lines(card.node.label, tips.get(card.node.name, ""))
    arc = ghosts.arc_at(point, _REACH / sheet.zoom)
    return tips.get(arc, "") if arc else ""


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))


class Hover(QObject):
    """Lights what is under the pointer, and previews a finding once the pointer rests on its state."""

    def __init__(self, editing: Editing) -> None:
        super().__init__(editing.sheet)
        self.hit = Hit()
        self._editing, self._sheet = editing, editing.sheet
        self._kind = OBSERVE
        self._rest = QTimer(self, singleShot=True, interval=REST_MS)
        self._rest.timeout.connect(self._preview)

    def point_at(self, hit: Hit, kind: Qt.KeyboardModifier = OBSERVE) -> None:
        if (hit, kind) == (self.hit, self._kind):
            return
        sheet, old, self.hit, self._kind = self._sheet, self.hit, hit, kind
        sheet.pointed_row = (hit.key, hit.row) if isinstance(hit.key, str) and hit.row is not None else None
        sheet.refresh_cards(key for key in (old.key, hit.key) if isinstance(key, str))
        if hit.arc != old.arc or (hit.key != old.key and (_joint(sheet, hit) or _joint(sheet, old))):
            sheet.refresh()
        # A header's tooltip lies over the states and the handle, and would take their clicks.
        QToolTip.hideText()
        self.stop_preview()
        if sheet.pointed_row is not None:
            self._rest.start()

    def stop_preview(self) -> None:
        self._rest.stop()
        self._sheet.session.reasoner.preview(None)

    def paint(self, painter: QPainter) -> None:
        sheet, hit, zoom = self._sheet, self.hit, self._sheet.zoom
        colours = sheet.artist.colours
        accent, surface = ink(colours.accent), ink(colours.surface)
        if hit.arc is not None:
            sheet.artist.links(painter, [sheet.drawing.links[hit.arc]], colours.accent, 1.6, zoom)
        painter.setPen(QPen(accent, 1.4 / zoom, c=Qt.PenCapStyle.RoundCap))
        painter.setBrush(surface)
        for grip in _grips(sheet):
            painter.drawEllipse(grip, _GRIP_RADIUS / zoom, _GRIP_RADIUS / zoom)
        if sheet.pointed_row is not None and (end := bar_end(sheet, *sheet.pointed_row)) is not None:
            paint_grip(sheet, painter, end, hit.grip)
        if joint := _joint(sheet, hit):
            halves = [sheet.drawing.links[end, joint.node.name] for end in joint.node.parents]
            sheet.artist.links(painter, halves, colours.accent, 1.6, zoom)
        elif isinstance(hit.key, str) and zoom >= TITLES_ZOOM:
            painter.translate(handle_centre(sheet.drawing.cards[hit.key], zoom))
            painter.scale(1 / zoom, 1 / zoom)
            painter.setPen(QPen(accent, 1.2))
            painter.setBrush(accent if hit.handle else surface)
            painter.drawEllipse(QPointF(), _HANDLE_RADIUS, _HANDLE_RADIUS)
            painter.setPen(QPen(surface if hit.handle else accent, 1.4, c=Qt.PenCapStyle.RoundCap))
            if sheet.session.network.undirected:
                painter.drawLines([QLineF(0, -3.5, 0, 3.5), QLineF(-3.5, 0, 3.5, 0)])
            else:
                painter.drawLines([QLineF(x, y, 0, 3.5) for x, y in ((0, -3.5), (-3, 0.5), (3, 0.5))])

    def _preview(self) -> None:
        if (row := self._sheet.pointed_row) is not None:
            findings = self._editing.findings_after_click(*row, self._kind)
            if row[0] in findings and findings is not self._sheet.session.findings:
                self._sheet.session.reasoner.preview(findings)


def _joint(sheet: Sheet, hit: Hit) -> Card | None:
    card = sheet.drawing.cards.get(hit.key) if isinstance(hit.key, str) else None
    return card if card and card.joint else None


def _grips(sheet: Sheet) -> tuple[QPointF, ...]:
    """The ends of the selected arc."""
    arc = sheet.selection.arc
    arrow = sheet.drawing.links[arc].arrow if arc and not sheet.session.network.undirected else None
    return (arrow.tail, arrow.tip) if arrow else ()
