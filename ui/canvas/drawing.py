"""All the shapes of a network, and what lies at a point."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce

from PySide6.QtCore import QPointF, QRectF

from pgmstudio.graph.cards import link_names
from pgmstudio.model import Arc, Network

from .frames import Frame
from .shapes import Card, Link, Sticky, grown

#: How far above its one variable a factor lies, until it is moved.
_ABOVE = 36


@dataclass(frozen=True)
class Drawing:
    """Later shapes lie above earlier ones. Notes go by their index in the network."""

    cards: dict[str, Card] = field(default_factory=dict)
    links: dict[Arc, Link] = field(default_factory=dict)
    stickies: dict[int, Sticky] = field(default_factory=dict)
    frames: tuple[Frame, ...] = ()

    def redrawn(self, network: Network, compact: bool = False, squares: bool = False) -> Drawing:
        """The drawing of a network, with those of the present shapes that are still right.

        With `squares`, a factor of two variables is a square like any other, and not a plain line.
        """
        cards, links = {}, {}
        shaded = {name for plate in network.plates for name in plate.findings}
        for node in (node for node in network if not node.is_factor):
            card = self.cards.get(node.name)
            kept = card is not None and card.node is node and card.compact == compact
            if not (card and kept and card.shaded == (node.name in shaded)):
                card = Card(node, compact)
                card.shaded = node.name in shaded
            cards[node.name] = card
        joints = set() if squares else link_names(network)
        for node in network.factors:
            card, joint = self.cards.get(node.name), node.name in joints
            middle = sum(cards[name].centre for name in node.parents) / len(node.parents)
            if len(node.parents) == 1:
                middle -= 1j * (cards[node.parents[0]].rect.height() / 2 + _ABOVE)
            centre = complex(*node.position) if node.position and not joint else middle
            kept = card is not None and card.node is node and (card.centre, card.joint) == (centre, joint)
            cards[node.name] = card if card and kept else Card(node, False, (centre.real, centre.imag), joint)
        for arc in network.arcs:
            source, target, link = cards[arc[0]], cards[arc[1]], self.links.get(arc)
            kept = link is not None and link.source is source and link.target is target
            links[arc] = link if link and kept else Link(source, target, target.node.routes.get(arc[0], ()))
        notes = {sticky.note: sticky for sticky in self.stickies.values()}
        stickies = {i: notes.get(n) or Sticky(n) for i, n in enumerate(network.notes)}
        return Drawing(cards, links, stickies, tuple(Frame.of(plate, cards) for plate in network.plates))

    @cached_property
    def bounds(self) -> QRectF:
        curves = (link.path.boundingRect() for link in self.links.values())
        frames = (frame.rect for frame in self.frames)
        return united([*(box.rect for box in self.boxes.values()), *frames, *curves])

    @cached_property
    def has_undecided(self) -> bool:
        return any(link.undecided for link in self.links.values())

    @cached_property
    def boxes(self) -> dict[str | int, Card | Sticky]:
        """What can be moved: nodes by name, and notes by index."""
        return dict([*self.cards.items(), *self.stickies.items()])

    def part(self, keys: Collection[str | int]) -> Drawing:
        """These nodes and notes, with the arcs among them."""
        return Drawing(
            {name: card for name, card in self.cards.items() if name in keys},
            {arc: link for arc, link in self.links.items() if arc[0] in keys and arc[1] in keys},
            {index: sticky for index, sticky in self.stickies.items() if index in keys},
        )

    def near(self, areas: Collection[QRectF]) -> Drawing:
        """Without the cards and arcs that touch none of these."""
        return replace(
            self,
            cards={name: card for name, card in self.cards.items() if any(map(card.rect.intersects, areas))},
            links={arc: link for arc, link in self.links.items() if any(map(link.rect.intersects, areas))},
        )

    def card_at(self, point: QPointF) -> Card | None:
        spot = complex(point.x(), point.y())
        return next((card for card in reversed(self.cards.values()) if card.covers(spot)), None)

    def note_at(self, point: QPointF) -> int | None:
        return next((i for i, sticky in reversed(self.stickies.items()) if sticky.rect.contains(point)), None)

    def arc_at(self, point: QPointF, reach: float) -> Arc | None:
        spot = grown(QRectF(point, point), reach)
        near = [
            a for a, link in self.links.items() if link.rect.intersects(spot) and link.path.intersects(spot)
        ]
        found = (
            arc for share in (0.2, 0.5, 1) for arc in near if self.links[arc].passes(point, share * reach)
        )
        return next(found, None)

    def free_spot(self, wanted: QRectF) -> QPointF:
        """The centre of a place of this size that covers nothing, as near as may be."""
        step_x, step_y = wanted.width() / 2 + 12, wanted.height() / 2 + 16
        reach = 8
        around = wanted.adjusted(-reach * step_x, -reach * step_y, reach * step_x, reach * step_y)
        taken = [grown(box.rect, 20) for box in self.boxes.values() if grown(box.rect, 20).intersects(around)]
        steps = range(reach, -reach - 1, -1)
        offsets = (QPointF(i * step_x, j * step_y) for i in steps for j in range(reach + 1))
        for offset in sorted(offsets, key=lambda each: abs(each.x()) + 2.5 * each.y()):
            if not any(map(wanted.translated(offset).intersects, taken)):
                return wanted.center() + offset
        return QPointF(wanted.center().x(), self.bounds.bottom() + step_y + 20)


def united(rects: Iterable[QRectF]) -> QRectF:
    return reduce(QRectF.united, rects, QRectF())
