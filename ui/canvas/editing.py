"""What gestures and commands do to the document. Each is one undo step."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QRectF, Qt

from pgmstudio.errors import ModelError
from pgmstudio.model import Arc, Floats, Network, Note, Point, edits, fields
from pgmstudio.model.edits.drawing import shifted
from pgmstudio.model.findings import Findings, toggled, toggled_forced, toggled_out

from ..gaussian.value import type_value
from ..needs import causes
from .inline import InlineEditor, Locator
from .selection import Key
from .shapes import Card, as_point
from .sheet import Sheet

YES_NO = ("Yes", "No")
_CHILD_GAP = 70.0

#: What a click on a state does, by the key that is held: its effect, and its name as an undo step.
OBSERVE, RULE_OUT, FORCE = (
    Qt.KeyboardModifier.NoModifier,
    Qt.KeyboardModifier.ShiftModifier,
    Qt.KeyboardModifier.AltModifier,
)
_CLICKS = {
    OBSERVE: (toggled, "set finding"),
    RULE_OUT: (toggled_out, "rule out state"),
    FORCE: (toggled_forced, "force state"),
}


def click_kind(keys: Qt.KeyboardModifier) -> Qt.KeyboardModifier:
    return next((kind for kind in (FORCE, RULE_OUT) if keys & kind), OBSERVE)


def _with_node(network: Network, name: str, states: Sequence[str], position: Point | None = None) -> Network:
    if states:
        return edits.add_node(network, name, states, position=position)
    return edits.add_continuous_node(network, name, position=position)


def _joined(network: Network, one: str, other: str) -> Network:
    if not network.undirected:
        return edits.add_arc(network, one, other)
    if network[one].is_factor or network[other].is_factor:
        return fields.connect(network, one, other)
    fields.check_connection(network, one, other)
    # Not named after its variables, which may yet be renamed.
    return fields.add_factor(network, (one, other), name=edits.unused_name("Factor", network))


@dataclass(frozen=True)
class ArcUse:
    """What a drawn arc becomes, if not a part of the network."""

    #: What letting go would do, in words. Raises the reason if it cannot be.
    outcome: Callable[[Arc], str]
    take: Callable[[Arc], None]


class Editing:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.session, self.selection = sheet, sheet.session, sheet.selection
        #: Where the context menu was opened, which is where its commands put things.
        self.menu_point: QPointF | None = None
        self.editor: InlineEditor | None = None
        #: While set, it gets the new arcs that are drawn.
        self.arc_use: ArcUse | None = None

    def findings_after_click(self, name: str, row: int, kind: Qt.KeyboardModifier) -> Findings:
        node = self.session.network[name]
        if node.continuous or (kind == FORCE and self.session.network.undirected):
            return self.session.findings
        return _CLICKS[kind][0](self.session.findings, node, node.states[row])

    def click_state(self, name: str, row: int, kind: Qt.KeyboardModifier = OBSERVE) -> None:
        if kind == FORCE and (reason := causes(self.session)):
            self.session.complain(ModelError(reason))
        if self.session.network[name].continuous:
            self.type_value(name, forced=kind == FORCE)
            return
        findings = self.findings_after_click(name, row, kind)
        label = "clear finding" if name not in findings else _CLICKS[kind][1]
        self.session.set_findings(label, findings)

    def type_value(self, name: str, forced: bool = False, begun: str = "") -> None:
        self.finish_typing()
        self.editor = type_value(self.sheet, name, forced, begun)

    def room_for(self, rect: QRectF, near: QPointF | None = None) -> QPointF:
        """A centre for something new of this size."""
        if near is None:
            near = self.sheet.scene_area().center() if self.menu_point is None else self.menu_point
        self.menu_point = None
        return self.sheet.snapped(self.sheet.drawing.free_spot(rect.translated(near - rect.center())))

    def blank_card(self, states: Sequence[str] = YES_NO, at: QPointF | None = None) -> Card:
        node = _with_node(Network(), "New node", states).nodes[0]
        return Card(node, self.sheet.compact, None if at is None else as_point(self.sheet.snapped(at)))

    def add_node(self, states: Sequence[str] = YES_NO, at: QPointF | None = None, parent: str = "") -> None:
        self.finish_typing()
        at = self.room_for(self.blank_card(states).rect) if at is None else self.sheet.snapped(at)
        name = edits.unused_name("Node", self.session.network)

        def add(network: Network) -> Network:
            network = _with_node(network, name, states, as_point(at))
            if plate := network.plate_of(parent):
                network = edits.update_plate(network, plate.name, nodes=(*plate.nodes, name))
            return _joined(network, parent, name) if parent else network

        self.session.edit("add child" if parent and not self.session.network.undirected else "add node", add)
        self.selection.choose([name])
        self._type_name(name, new=True)

    def add_child(self) -> None:
        parent, rect = self.sheet.drawing.cards[self.session.selection[0]], self.blank_card().rect
        below = QPointF(parent.centre.real, parent.rect.bottom() + _CHILD_GAP + rect.height() / 2)
        self.add_node(at=self.room_for(rect, below), parent=parent.node.name)

    def add_factor(self) -> None:
        scope = self.session.selection
        middle = sum(self.sheet.drawing.cards[name].centre for name in scope) / len(scope)
        name, place = edits.unused_name("Factor", self.session.network), None
        if len(scope) != 2 or fields.edge_between(self.session.network, *scope):
            place = as_point(self.room_for(QRectF(0, 0, 40, 40), QPointF(middle.real, middle.imag)))
        self.session.edit("add factor", lambda net: fields.add_factor(net, scope, name=name, position=place))
        self.selection.choose([name])

    def add_note(self, at: QPointF | None = None) -> None:
        """The note comes to be only when it has some text."""
        rect = QRectF(0, 0, 240, 70)
        corner = self.room_for(rect) - rect.center() if at is None else self.sheet.snapped(at)

        def accept(text: str) -> None:
            if text:
                note = Note(text, as_point(corner))
                self.session.edit("add note", lambda net: replace(net, notes=(*net.notes, note)))
                self.selection.choose([len(self.session.network.notes) - 1])

        self._type(lambda: rect.translated(corner), "", accept, note=True)

    def rename(self) -> None:
        if isinstance(key := self.selection.keys[0], str):
            self._type_name(key)
        else:
            self._type_note(key)

    def finish_typing(self) -> None:
        if self.editor is not None:
            self.editor.finish()

    def connect(self, arc: Arc, replacing: Arc | None = None) -> None:
        if self.session.network.undirected:
            self._join([arc[0]], arc[1])
            return
        if replacing is None:
            self.session.edit("add arc", lambda net: edits.add_arc(net, *arc))
            self.selection.choose([arc[1]])
            return

        def reconnect(priors: edits.Priors) -> None:
            self.session.edit("reconnect arc", lambda net: edits.reconnect_arc(net, replacing, arc, priors))
            self.selection.choose(arc=arc)

        self.session.with_priors(reconnect)

    def connect_to_next_step(self, arc: Arc) -> None:
        self.session.edit("add arc to the next step", lambda net: edits.add_temporal_arc(net, *arc))
        self.selection.choose([arc[1]])
        self.sheet.bring_into_view(self.sheet.drawing.cards[self.session.network.shadows[arc[0]]].rect)

    def connect_selected(self) -> None:
        """The last node selected becomes a child of the others."""
        *parents, child = self.session.selection
        network = self.session.network
        if network.undirected:
            self._join(parents, child)
            return
        for parent in [name for name in parents if name not in network[child].parents] or parents:
            network = edits.add_arc(network, parent, child)
        self.session.edit("add arc", lambda _: network)
        self.selection.choose([child])

    def confirm_direction(self) -> None:
        if self.selection.arc is not None:
            parent, child = self.selection.arc
            rest = tuple(name for name in self.session.network[child].undecided if name != parent)
            self.session.edit("confirm direction", lambda net: edits.update_node(net, child, undecided=rest))

    def reverse_arc(self) -> None:
        if self.selection.arc is None:
            return
        (parent, child), before = self.selection.arc, set(self.session.network.arcs)
        self.session.edit("reverse arc", lambda net: edits.reverse_arc(net, parent, child))
        self.selection.choose(arc=(child, parent))
        network = self.session.network
        if added := [arc for arc in network.arcs if arc not in before and arc != (child, parent)]:
            names = ", ".join(
                f"{network[source].label} → {network[target].label}" for source, target in added
            )
            self.session.tell(f"So that no probability changes, reversing the arc also added {names}.")

    def delete(self, label: str = "delete") -> None:
        session, arc, names = self.session, self.selection.arc, set(self.session.selection)
        notes = [session.network.notes[index] for index in self.selection.notes]

        def without(network: Network, priors: edits.Priors) -> Network:
            if arc is not None:
                return edits.remove_arc(network, *arc, priors)
            kept = tuple(note for note in network.notes if not any(note is lost for lost in notes))
            return replace(edits.remove_nodes(network, names, priors), notes=kept)

        lost = names | {session.network.shadows.get(name, name) for name in names}
        orphans = any(child not in names for name in lost for child in session.network.children[name])
        self.with_priors_if(bool(arc) or orphans, lambda p: session.edit(label, lambda net: without(net, p)))

    def with_priors_if(self, needed: bool, then: Callable[[edits.Priors], None]) -> None:
        """An edit that averages no table need not wait for the engine."""
        if needed:
            self.session.with_priors(then)
        else:
            unused: dict[str, Floats] = {}
            then(unused.__getitem__)

    def move(self, label: str, offsets: Mapping[Key, QPointF], amend: bool = False) -> None:
        self.session.edit(label, lambda _: self.moved(offsets), amend=amend)

    def moved(self, offsets: Mapping[Key, QPointF]) -> Network:
        network, cards = self.session.network, self.sheet.drawing.cards
        steps = {key: as_point(offset) for key, offset in offsets.items() if not offset.isNull()}
        positions = {
            key: shifted((cards[key].centre.real, cards[key].centre.imag), step)
            for key, step in steps.items()
            if isinstance(key, str) and not cards[key].joint
        }
        notes = tuple(
            replace(note, position=shifted(note.position, steps[index])) if index in steps else note
            for index, note in enumerate(network.notes)
        )
        if notes != network.notes:
            network = replace(network, notes=notes)
        return edits.move_nodes(network, positions)

    def colour(self, colour: str | None) -> None:
        network, chosen = self.session.network, self.selection.notes
        notes = (
            replace(note, colour=colour) if i in chosen else note for i, note in enumerate(network.notes)
        )
        nodes = (replace(network[name], colour=colour) for name in self.session.selection)
        self.session.edit("colour", lambda net: replace(net.with_nodes(nodes), notes=tuple(notes)))

    def arrange(self) -> None:
        from pgmstudio.graph.layout import arrange

        self.finish_typing()
        self.edit_in_background("arrange", "Arranging", arrange, lambda _: self.sheet.fit())

    def edit_in_background(
        self, label: str, doing: str, edit: Callable[[Network], Network], then: Callable[[Network], None]
    ) -> None:
        """`then` gets the network from before the edit. After another edit meanwhile, it starts again."""
        session, network, history = self.session, self.session.network, self.session.history

        def adopt(edited: Network) -> None:
            if session.network is network:
                session.edit(label, lambda _: edited)
                then(network)
            elif session.history is history:
                self.edit_in_background(label, doing, edit, then)

        session.jobs.submit(label, lambda _: self.sheet.foresee(edit(network)), adopt, label=doing)

    def _join(self, others: Sequence[str], last: str) -> None:
        """The link or factor is then selected, since its weights are what is needed next."""
        network = self.session.network
        for name in others:
            network = _joined(network, name, last)
        factor = next((name for name in (last, *others) if network[name].is_factor), network.names[-1])
        self.session.edit("join", lambda _: network)
        self.selection.choose([factor])

    def _type_name(self, name: str, new: bool = False) -> None:
        session, card = self.session, self.sheet.drawing.cards[name]
        created = session.document if new else None

        def accept(text: str) -> None:
            document = session.document
            if text == document.network[name].label:
                return
            if document.network[name].title:
                document = document.with_network(edits.update_node(document.network, name, title=text))
            else:
                document = document.rename_node(name, text)
            session.apply("rename node", document, amend=session.document is created)

        def locate() -> QRectF | None:
            cards = self.sheet.drawing.cards
            return cards[name].header if name in cards else None

        self.sheet.show_closely(card.rect)
        self._type(locate, card.node.label, accept)

    def _type_note(self, index: int) -> None:
        old = self.session.network.notes[index]

        def find() -> int | None:
            """Other edits may move the note, or shift its index."""
            notes = self.session.network.notes
            alike = (i for i, note in enumerate(notes) if note.text == old.text)
            return min(alike, key=lambda i: (notes[i] is not old, abs(i - index)), default=None)

        def locate() -> QRectF | None:
            return None if (at := find()) is None else self.sheet.drawing.stickies[at].rect

        def accept(text: str) -> None:
            if (at := find()) is not None:
                notes = self.session.network.notes
                notes = (*notes[:at], *([replace(notes[at], text=text)] if text else []), *notes[at + 1 :])
                self.session.edit("edit note", lambda net: replace(net, notes=notes))

        self._type(locate, old.text, accept, note=True)

    def _type(self, locate: Locator, text: str, accept: Callable[[str], None], note: bool = False) -> None:
        self.finish_typing()
        if (over := locate()) is not None:
            self.sheet.show_closely(over)
            self.editor = InlineEditor(self.sheet, locate, text, accept, note)
