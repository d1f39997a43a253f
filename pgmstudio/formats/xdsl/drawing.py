"""The `genie` extension: labels, comments, colours, positions and text boxes."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from msgspec.structs import replace

from pgmstudio.errors import FileError
from pgmstudio.formats.extras.private import Fields
from pgmstudio.formats.text.xmltree import Element
from pgmstudio.formats.xdsl.markup import (
    Verbatim,
    element,
    handed_back,
    id_of,
    kept,
    markup,
    numbers,
    prose,
    prose_in,
    ready,
)
from pgmstudio.graph.boxes import Box
from pgmstudio.model import Node, Note, Point
from pgmstudio.model.node import check_appearance

#: GeNIe's own fill. It counts as no colour, so that a card still shows its role.
_FILL = "e5f6f7"
_LOOK = {
    "outline": {"color": "000080", "width": ""},
    "font": {"color": "000000", "name": "Arial", "size": "8", "bold": "", "italic": "", "align": ""},
    "barchart": {"active": "", "width": "", "height": ""},
}
_USUAL_LOOK = "".join(
    markup(element(tag, **usual), "\t") + "\n"
    for tag, usual in (("interior", {"color": _FILL}), ("outline", _LOOK["outline"]), ("font", _LOOK["font"]))
)
_SIZE = "xdsl size"
_NODE_SIZE, NOTE_WIDTH = (120, 48), 260


@dataclass
class Sheet:
    """A drawing. `icons` has each node's element and fields, and `origins` where each submodel begins."""

    icons: dict[str, tuple[Element, Fields]] = field(default_factory=dict)
    notes: list[Fields] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)
    origins: dict[str, Point] = field(default_factory=dict)

    def drawn(self) -> list[Fields]:
        return [*(icon for _, icon in self.icons.values()), *self.notes]

    def move(self, right: float, down: float) -> None:
        for fields in self._positioned():
            fields["position"] = [fields["position"][0] + right, fields["position"][1] + down]

    def spread(self, scale: float) -> None:
        """To whole pixels, as the window does it."""
        for fields in self._positioned() if scale != 1 else ():
            fields["position"] = [round(value * scale) for value in fields["position"]]

    def _positioned(self) -> list[Fields]:
        return [each for each in self.drawn() if "position" in each]


def sheet_of(model: Element) -> Sheet:
    """What is drawn in a model itself, and not in its submodels."""
    sheet = Sheet()
    for child in model.children:
        if child.tag in ("NODE", "TEXTBOX"):
            with child.locating():
                if box := box_of(child):
                    sheet.boxes.append(box)
                if child.tag == "NODE":
                    sheet.icons[id_of(child)] = child, _icon_fields(child, box)
                else:
                    sheet.notes.append(_note_fields(child, box))
    return sheet


def moved(icon: Element, by: Point) -> Element:
    if not (box := box_of(icon)):
        return icon
    size = round(box.right - box.left), round(box.bottom - box.top)
    position = _position((box.left + by[0], box.top + by[1]), size)
    return replace(icon, children=[position if each.tag == "POSITION" else each for each in icon.children])


def _icon_fields(icon: Element, box: Box | None) -> Fields:
    fields: Fields = {
        "title": prose_in(icon, "NAME"),
        "description": prose_in(icon, "COMMENT"),
        "verbatim": _look(icon, box, _NODE_SIZE),
    }
    for interior in icon.all("INTERIOR"):
        fill = interior.attributes.get("COLOR", "")
        if re.fullmatch("[0-9a-fA-F]{6}", fill) and fill.lower() != _FILL:
            fields["colour"] = f"#{fill}"
    return fields | ({"position": list(box.centre)} if box else {})


def _note_fields(textbox: Element, box: Box | None) -> Fields:
    text = prose_in(textbox, "CAPTION")
    corner = [box.left, box.top] if box else [0.0, 0.0]
    return {"text": text, "position": corner, "verbatim": _look(textbox, box, _note_size(text))}


def corner_of(node: Node, centre: Point) -> Point:
    width, height = _size(node.verbatim, _NODE_SIZE)
    return centre[0] - width / 2, centre[1] - height / 2


def icon(node: Node, name: str, corner: Point) -> Element:
    outline, font, barchart = _styles(node.verbatim)
    children = [
        prose("name", node.label),
        element("interior", color=(node.colour or _FILL).lstrip("#")),
        outline,
        font,
        _position(corner, _size(node.verbatim, _NODE_SIZE)),
        *([prose("comment", node.description)] if node.description else []),
        *([barchart] if barchart.attributes else []),
    ]
    return element("node", "", children, id=name)


def bare_icon(name: str, corner: Point) -> Element:
    """The `icon` of a node that has only a name, which needs no escaping."""
    left, top = round(corner[0]), round(corner[1])
    return ready(
        f'<node id="{name}">\n\t<name>{name}</name>\n{_USUAL_LOOK}'
        f"\t<position>{left} {top} {left + _NODE_SIZE[0]} {top + _NODE_SIZE[1]}</position>\n</node>"
    )


def textbox(note: Note, corner: Point) -> Element:
    _, font, _ = _styles(note.verbatim)
    caption = prose("caption", note.text)
    size = _size(note.verbatim, _note_size(caption.text.replace("\\n", "\n")))
    return element("textbox", "", [caption, font, _position(corner, size)])


def box_of(owner: Element) -> Box | None:
    if not (edges := numbers(owner, "POSITION")):
        return None
    if len(edges) != 4:
        raise FileError("A position needs four numbers: left, top, right and bottom.")
    box = Box(*edges)
    check_appearance(f"a <{owner.tag.lower()}>", [box[:2], box[2:]], None)
    return box


def _position(corner: Point, size: tuple[int, int]) -> Element:
    left, top = map(round, corner)
    return element("position", f"{left} {top} {left + size[0]} {top + size[1]}")


def _note_size(text: str) -> tuple[int, int]:
    return NOTE_WIDTH, 16 * sum(1 + len(line) // 40 for line in text.split("\n"))


def _size(verbatim: Verbatim, usual: tuple[int, int]) -> tuple[int, int]:
    if _SIZE in verbatim:
        with suppress(ValueError):
            width, height = map(int, verbatim[_SIZE].split())
            return width, height
    return usual


def _look(owner: Element, box: Box | None, usual_size: tuple[int, int]) -> dict[str, str]:
    found: dict[str, str] = {}
    for style in owner.children:
        if usual := _LOOK.get(tag := style.tag.lower()):
            found |= kept(style, tag, usual)
    if box and (size := (round(box.right - box.left), round(box.bottom - box.top))) != usual_size:
        found[_SIZE] = f"{size[0]} {size[1]}"
    return found


def _styles(verbatim: Verbatim) -> Iterator[Element]:
    return (element(tag, **handed_back(verbatim, tag, usual)) for tag, usual in _LOOK.items())
