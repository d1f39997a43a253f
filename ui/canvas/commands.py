"""The canvas's commands, for menus, the toolbar and the search box."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from .. import needs
from ..actions import Command
from .alignment import ACROSS, DOWN, Boxes, Offsets, aligned, distributed, on_grid
from .camera import ZOOM_STEP
from .clipboard import Clipboard
from .connecting import Connect
from .options import Option
from .view import Canvas

#: Each is softened before it is drawn, so that it suits both themes.
COLOURS = {
    "Red": "#e5484d",
    "Orange": "#f2811d",
    "Yellow": "#f0c419",
    "Green": "#30a46c",
    "Blue": "#2f7ff0",
    "Purple": "#8e4ec6",
}
_NEEDS: dict[str, needs.Need] = {
    "add-child": needs.variable,
    "connect-next": needs.all_of(needs.unplated, needs.directed("it has no steps in time")),
    **dict.fromkeys(("reverse-arc", "reconnect-child", "reconnect-parent"), needs.arcs),
}
_NEXT_TIP = "Let this node affect itself or another one step later in time (a temporal arc)"
_CONNECT_TIP = "Draw an arc from this node. With several selected, make the last a child of the others"


def canvas_commands(canvas: Canvas) -> list[Command]:
    commands = (*_edit(canvas), *_lining_up(canvas), *_network(canvas), *_view(canvas))
    return [
        command if command.key.startswith("zoom") else replace(command, scope=canvas) for command in commands
    ]


def _edit(canvas: Canvas) -> Iterator[Command]:
    editing, selection, clipboard = canvas.editing, canvas.selection, Clipboard(canvas.editing)

    def has_boxes() -> bool:
        return bool(selection.keys)

    def has_one() -> bool:
        return len(selection.keys) == 1

    def select_all() -> None:
        selection.choose(canvas.drawing.boxes)

    for text, run, tip, keys, enabled in (
        ("Cut", clipboard.cut, "Move the selection to the clipboard", ("Ctrl+X",), has_boxes),
        ("Copy", clipboard.copy, "Copy nodes, with their tables, and notes", ("Ctrl+C",), has_boxes),
        ("Paste", clipboard.paste, "Add what was copied in any window", ("Ctrl+V",), None),
        ("Duplicate", clipboard.duplicate, "Add a copy with the same parents", ("Ctrl+D",), has_boxes),
        ("Delete", editing.delete, "Remove what is selected", ("Del", "Backspace"), selection.__bool__),
        ("Rename", editing.rename, "Retype the node's name, or the note", ("F2",), has_one),
        ("Select all", select_all, "Select every node and note", ("Ctrl+A",), None),
    ):
        yield Command(text.lower().replace(" ", "-"), text, run, tip, keys, enabled)
    for name, colour in (*COLOURS.items(), ("No colour", None)):
        key = f"colour-{name.lower() if colour else 'none'}"
        tip = f"Colour the selection {name.lower()}" if colour else "Colour the selection by role again"
        yield Command(key, name, partial(editing.colour, colour), tip, (), has_boxes)


def _lining_up(canvas: Canvas) -> Iterator[Command]:
    def command(key: str, text: str, tip: str, least: int, offsets: Callable[[Boxes], Offsets]) -> Command:
        def run() -> None:
            boxes = {key: canvas.drawing.boxes[key].rect for key in canvas.selection.keys}
            canvas.editing.move(text.lower(), offsets(boxes))

        return Command(key, text, run, tip, (), lambda: len(canvas.selection.keys) >= least)

    for key, text, axis, share in (
        ("left", "left edges", ACROSS, 0.0),
        ("centre", "in a column", ACROSS, 0.5),
        ("right", "right edges", ACROSS, 1.0),
        ("top", "top edges", DOWN, 0.0),
        ("middle", "in a row", DOWN, 0.5),
        ("bottom", "bottom edges", DOWN, 1.0),
    ):
        offsets = partial(aligned, axis=axis, share=share)
        yield command(f"align-{key}", f"Align {text}", "Line up the selected nodes and notes", 2, offsets)
    for key, axis in (("across", ACROSS), ("down", DOWN)):
        offsets = partial(distributed, axis=axis)
        yield command(f"distribute-{key}", f"Distribute {key}", "Make the gaps equal", 3, offsets)
    yield command("align-grid", "Align to the grid", "Move each to the nearest grid point", 1, on_grid)


def _network(canvas: Canvas) -> Iterator[Command]:
    editing, selection, session = canvas.editing, canvas.selection, canvas.session

    def connect(seeks_parent: bool = False) -> None:
        if len(session.selection) > 1:
            editing.connect_selected()
            return
        arc = selection.arc
        gesture = Connect(editing, arc[seeks_parent] if arc else session.selection[0], arc, seeks_parent)
        canvas.begin(gesture)
        gesture.aim_at(canvas.drawing.cards[arc[not seeks_parent]] if arc else gesture.fixed)

    def connect_next() -> None:
        gesture = Connect(editing, session.selection[0], to_next_step=True)
        canvas.begin(gesture)
        gesture.aim_at(gesture.fixed)

    def has_node() -> bool:
        return session.node is not None

    def has_arc() -> bool:
        return selection.arc is not None

    def has_any() -> bool:
        return has_node() or has_arc()

    def has_nodes() -> int:
        return len(session.network)

    for key, text, run, tip, keys, enabled in (
        ("add-node", "Add node", editing.add_node, "Add a node, or double-click the canvas", "N", None),
        ("add-child", "Add child", editing.add_child, "Add a node that depends on this one", "C", has_node),
        ("add-note", "Add note", editing.add_note, "Write free text on the canvas", "T", None),
        ("connect", "Draw arc", connect, _CONNECT_TIP, "A", lambda: session.selection),
        ("connect-next", "Draw arc to the next step", connect_next, _NEXT_TIP, "Shift+A", has_node),
        ("next-arc", "Select next arc", canvas.keyboard.next_arc, "Step through a node's arcs", "E", has_any),
        ("reverse-arc", "Reverse arc", editing.reverse_arc, "Turn it round by Bayes' rule", "R", has_arc),
        ("reconnect-child", "Change arc's child", connect, "Move the arc's head", "H", has_arc),
        ("reconnect-parent", "Change arc's parent", partial(connect, True), "Move its tail", "P", has_arc),
        ("arrange", "Arrange", editing.arrange, "Lay the model out, causes above", "L", has_nodes),
    ):
        yield Command(key, text, run, tip, (keys,), enabled, needs=_NEEDS.get(key))


def _view(canvas: Canvas) -> Iterator[Command]:
    for key, text, run, tip, keys in (
        ("fit", "Zoom to fit", canvas.fit, "Show the whole model", ("F",)),
        ("zoom-in", "Zoom in", lambda: canvas.zoom_by(ZOOM_STEP), "Or turn the wheel", ("Ctrl++", "Ctrl+=")),
        ("zoom-out", "Zoom out", lambda: canvas.zoom_by(1 / ZOOM_STEP), "Or turn the wheel", ("Ctrl+-",)),
        ("zoom-100", "Actual size", lambda: canvas.zoom_by(1 / canvas.zoom), "Zoom to 100%", ("Ctrl+0",)),
    ):
        yield Command(key, text, run, tip, keys)
    palette, tip = canvas.presets, "Show the kinds of node to drag in"
    yield Command("palette", "Palette", palette.toggle, tip, ("I",), checked=lambda: not palette.isHidden())
    for option, text, tip, letter in (
        (Option.COMPACT, "Compact ovals", "Show nodes as ovals instead of cards with bars", "O"),
        (Option.SNAP, "Snap to grid", "Keep what you move on a grid", "G"),
        (Option.OVERVIEW, "Overview map", "Show a map when the model does not fit", "M"),
    ):
        toggle, checked = partial(canvas.options.toggle, option), partial(canvas.options.__getitem__, option)
        yield Command(option.name.lower(), text, toggle, tip, (letter,), checked=checked)
