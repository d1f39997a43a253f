"""Shows a session: its drawing, its beliefs and its selection. It edits nothing."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFont, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from pgmstudio.errors import ImpossibleFindings
from pgmstudio.model import Arc, Findings, Network
from pgmstudio.model.document import Change
from pgmstudio.model.findings import interventions

from .. import theme
from ..session import Session
from .backdrop import Backdrop, FarView, changed_areas
from .bubble import Bubble
from .camera import Camera
from .drawing import Drawing, united
from .emphasis import Emphasis, combined
from .ghosts import ghost_drawing
from .inks import ink
from .look import STATES_ZOOM, Intervals, Look
from .options import GRID, Option, Options
from .painter import OVERHANG, DrawingPainter
from .selection import Key, Selection
from .shapes import grown

_MOST_CELLS_DRAWN = 40 * 40
#: A model with more arcs is first seen from too far for their heads.
_MOST_ARROWS_FORESEEN = 1000
_FIRST_STEP = "Double-click here, press N, or drag one in from the palette below."
_THEN_ARC = "Then drag from the handle under the node to draw what it causes."
_THEN_LINK = "Then drag from the handle under the variable to link it to another."


class Sheet(Camera):
    #: With an arc that was drawn, and would have closed a cycle.
    cycle_refused = Signal(tuple)

    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.session = session
        self.options = Options.of(session)
        self.selection = Selection(session, self)
        #: Whether the user has asked for a lattice's cards in place of its heat map.
        self.lattice_as_graph = False
        self.drawing = Drawing().redrawn(self._drawn(), self.compact, self.squares)
        self._foreseen: Drawing | None = None
        self.bubble = Bubble(self)
        #: The node and the row under the pointer.
        self.pointed_row: tuple[str, int] | None = None
        #: Credible intervals of the present beliefs. Whoever sets them takes them away when they are stale.
        self.intervals: Intervals = {}
        #: How the intervals were come by, for their tooltips.
        self.intervals_note = ""
        #: All that `emphasise` has asked for.
        self.emphasis = Emphasis()
        self.ghost_shapes = Drawing()
        self._emphases: dict[str, Emphasis] = {}
        self.artist = DrawingPainter(theme.colours())
        self._backdrop, self._far_view = Backdrop(self), FarView(self)
        self._findings: Findings = session.findings
        self._failure = session.reasoner.failure
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        session.changed.connect(self._follow)
        session.opened.connect(self.fit)
        session.revealed.connect(self._reveal)
        for signal in (session.reasoner.changed, session.reasoner.ghost_changed):
            signal.connect(self.refresh_beliefs)
        session.selection_changed.connect(self.refresh)
        self.options.changed.connect(self.redraw)
        session.jobs.changed.connect(self._refresh_first_steps)

    @property
    def compact(self) -> bool:
        return self.options[Option.COMPACT]

    @property
    def can_draw(self) -> bool:
        grid = self.session.network.lattice
        return grid is None or grid.size <= _MOST_CELLS_DRAWN

    @property
    def covered(self) -> bool:
        """Whether a heat map lies over it. It then holds no shapes."""
        return self.session.network.lattice is not None and not (self.lattice_as_graph and self.can_draw)

    @property
    def squares(self) -> bool:
        return self.options[Option.FACTOR_GRAPH]

    @property
    def shows_states(self) -> bool:
        return self.zoom >= STATES_ZOOM and not self.compact

    def content(self) -> QRectF:
        return self.drawing.bounds.united(self.ghost_shapes.bounds)

    def state_point(self, name: str, state: str) -> QPoint:
        card = self.drawing.cards[name]
        return self.to_view(card.row(card.node.index(state))).center().toPoint()

    def header_point(self, name: str) -> QPoint:
        return self.to_view(self.drawing.cards[name].header).center().toPoint()

    def snapped(self, point: QPointF) -> QPointF:
        """The point, on the grid if snapping is on."""
        step = GRID if self.options[Option.SNAP] else 1.0
        return QPointF((point / step).toPoint()) * step

    def show_closely(self, rect: QRectF) -> None:
        """Bring it into view, large enough to read."""
        if self.zoom < STATES_ZOOM:
            self.look_at(rect.center(), 1.0)
        self.bring_into_view(rect)

    def emphasise(self, topic: str, emphasis: Emphasis | None) -> None:
        """Show this in place of the topic's last emphasis. Whoever sets one removes it when it is stale."""
        if emphasis == self._emphases.get(topic):
            return
        if emphasis is None:
            del self._emphases[topic]
        else:
            self._emphases[topic] = emphasis
        self.emphasis = combined(self._emphases.values())
        self.ghost_shapes = ghost_drawing(self.drawing, self.emphasis)
        self.refresh()

    def refresh(self) -> None:
        self.viewport().update()

    def refresh_cards(self, names: Iterable[str]) -> None:
        for card in filter(None, map(self.drawing.cards.get, names)):
            self._refresh_area(grown(card.rect, OVERHANG))

    def foresee(self, network: Network) -> Network:
        """For a worker: makes the shapes of a network that is about to be shown, to spare the window."""
        if network.lattice is None:
            drawing = self.drawing.redrawn(network, self.compact, self.squares)
            if len(drawing.links) <= _MOST_ARROWS_FORESEEN:
                _ = [link.arrow for link in drawing.links.values()]
            self._foreseen = drawing
        return network

    def redraw(self) -> None:
        old, known, self._foreseen = self.drawing, self._foreseen or self.drawing, None
        self.drawing = known.redrawn(self._drawn(), self.compact, self.squares)
        self.ghost_shapes = ghost_drawing(self.drawing, self.emphasis)
        look = self.look()
        if old.cards and self._uses_backdrop() and (areas := changed_areas(old, look, self.drawing, look)):
            self._refresh_area(united(areas))
        else:
            self.refresh()

    def look(self) -> Look:
        reasoner, selection, colours = self.session.reasoner, self.selection, theme.colours()
        outlines: dict[Key, str] = dict.fromkeys(selection.keys, colours.accent)
        if isinstance(reasoner.failure, ImpossibleFindings):
            outlines |= dict.fromkeys(reasoner.failure.clash, colours.error)
        lit_arcs: set[Arc] = {selection.arc} if selection.arc else set()
        lit_row = self.pointed_row
        if (node := self.session.node) is not None:
            # An analysis that lights or fades arcs means something by it.
            if not (self.emphasis.lit_arcs or self.emphasis.faded):
                lit_arcs = {(parent, node.name) for parent in node.parents}
                lit_arcs |= {(node.name, child) for child in self.session.network.children[node.name]}
            if lit_row is None and selection.row is not None:
                lit_row = node.name, selection.row
        if (network := self.session.network).undirected:
            # A link is lit whole, as it has no ring to show that it is selected.
            names = (*self.session.selection, *(factor for _, factor in lit_arcs))
            joints = (name for name in names if name in self.drawing.cards and self.drawing.cards[name].joint)
            lit_arcs |= {(end, name) for name in joints for end in network[name].parents}
        beliefs, priors, ghost = (
            partial(reasoner.vector, each) for each in (reasoner.beliefs, reasoner.priors, reasoner.ghost)
        )
        return Look(
            self.session.findings,
            beliefs,
            priors,
            ghost,
            reasoner.dimmed,
            outlines,
            lit_arcs,
            lit_row,
            self.intervals,
            self.emphasis,
            self.ghost_shapes,
            density=partial(reasoner.density, reasoner.beliefs),
            prior_density=partial(reasoner.density, reasoner.priors),
            ghost_density=partial(reasoner.density, reasoner.ghost),
        )

    def paint_scene(self, painter: QPainter, area: QRectF) -> None:
        if self._uses_backdrop():
            self._backdrop.paint(painter, self.artist, self.drawing, self.look(), area)
        elif self.zoom < STATES_ZOOM and self.drawing.cards:
            self._far_view.paint(painter, self.artist, self.drawing, self.look())
        else:
            self.artist.paint(painter, self.drawing, self.look(), area, self.zoom)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.artist.colours is not theme.colours():
            self.artist = DrawingPainter(theme.colours())
        area = self.scene_area(QRectF(event.rect()))
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), ink(theme.colours().canvas))
            if not self.drawing.boxes:
                self._paint_first_steps(painter)
            painter.setTransform(self.viewportTransform())
            if self.options[Option.SNAP] and self.zoom >= STATES_ZOOM:
                _paint_grid(painter, area)
            self.paint_scene(painter, area)

    def refresh_beliefs(self) -> None:
        """Only the bars and numbers, unless the rings round clashing findings come or go."""
        failed_before, self._failure = self._failure, self.session.reasoner.failure
        if failed_before or self._failure or not self._uses_backdrop():
            self.refresh()
        else:
            self.viewport().update(self._backdrop.numbers)

    def _drawn(self) -> Network:
        return Network() if self.covered else self.session.network

    def _refresh_area(self, area: QRectF) -> None:
        # With room for the arc handle, which is the same size at any zoom.
        self.viewport().update(grown(self.to_view(area), 14).toAlignedRect())

    def _uses_backdrop(self) -> bool:
        """It is opaque, and would hide the grid and the first steps."""
        return self.shows_states and bool(self.drawing.cards) and not self.options[Option.SNAP]

    def _refresh_first_steps(self) -> None:
        if not self.drawing.boxes:
            self.refresh()

    def _paint_first_steps(self, painter: QPainter) -> None:
        room, centred = self.clear_area(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        painter.setPen(ink(theme.colours().text))
        painter.setFont(theme.font(18, QFont.Weight.DemiBold))
        if opening := [job for job in self.session.jobs.active if job.lane == "open"]:
            painter.drawText(room, centred, f"{opening[0].label}…")
            return
        painter.drawText(room.translated(0, -40), centred, "Add your first node")
        painter.setPen(ink(theme.colours().muted))
        painter.setFont(theme.font(14))
        then = _THEN_LINK if self.session.network.undirected else _THEN_ARC
        painter.drawText(room, centred, f"{_FIRST_STEP}\n{then}")

    def _follow(self, change: Change) -> None:
        before, self._findings = self._findings, self.session.findings
        if change & Change.DRAWING:
            self.fitted = False
            self.redraw()
        if change is Change.ALL or interventions(before) != interventions(self._findings):
            self.refresh()
        else:
            names = {*before, *self._findings}
            self.refresh_cards(name for name in names if before.get(name) != self._findings.get(name))

    def _reveal(self, name: str) -> None:
        if self.covered:
            return
        rect = self.drawing.cards[name].rect
        if not self.scene_area().intersects(rect):
            self.look_at(rect.center())
        self.show_closely(rect)


def _paint_grid(painter: QPainter, area: QRectF) -> None:
    painter.setPen(QPen(ink(theme.colours().border, 0.4), 0))
    for column in range(int(area.left() // GRID), int(area.right() // GRID) + 1):
        painter.drawLine(QPointF(column * GRID, area.top()), QPointF(column * GRID, area.bottom()))
    for row in range(int(area.top() // GRID), int(area.bottom() // GRID) + 1):
        painter.drawLine(QPointF(area.left(), row * GRID), QPointF(area.right(), row * GRID))
