"""GeNIe draws each submodel on a sheet of its own. Here all share one canvas, until they are saved."""

import math
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from pgmstudio.formats.extras.carried import WITHIN
from pgmstudio.formats.text.xmltree import Element
from pgmstudio.formats.xdsl.drawing import NOTE_WIDTH, Sheet, sheet_of
from pgmstudio.formats.xdsl.markup import id_of, prose, prose_in
from pgmstudio.graph.boxes import Box
from pgmstudio.model import Point

#: In `verbatim`: the submodel that a note is the heading of.
HEADING = "xdsl heading"
#: Stands for the main drawing among the identifiers of submodels.
MAIN = ""

#: Between the contents of two submodels, wide enough for cards, which are larger than GeNIe's nodes.
_GAP = 110
_HEADING_HEIGHT = 70
_CONTENTS = ("NODE", "TEXTBOX", "SUBMODEL", "ARCCOMMENT")


def submodels(model: Element, within: str = MAIN) -> Iterator[tuple[Element, str]]:
    """Each, with the one that it is in, outermost first."""
    for each in model.all("SUBMODEL"):
        with each.locating():
            name = id_of(each)
        yield each, within
        yield from submodels(each, name)


def flattened(genie: Element, origins: Mapping[str, Point]) -> Sheet:
    """A submodel's sheet begins at its place in `origins`, or else goes in rows below the main drawing."""
    whole = sheet_of(genie)
    whole.origins[MAIN] = origins.get(MAIN, (0, 0))
    whole.move(*whole.origins[MAIN])
    inner = [(each, sheet_of(each)) for each, _ in submodels(genie)]
    main = Box.enclosing(whole.boxes or [Box(0, 0, 0, -_GAP)])
    extents = [Box.enclosing(sheet.boxes or [Box(0, 0, 0, 0)]) for _, sheet in inner]
    area = sum((box.right - box.left + 2 * _GAP) * (box.bottom - box.top + 2 * _GAP) for box in extents)
    edge = max(main.right, main.left + math.sqrt(area))
    x, y, bottom = main.left, main.bottom + _GAP, main.bottom
    for (submodel, sheet), own in zip(inner, extents, strict=True):
        name, heading = id_of(submodel), _heading(submodel)
        if x > edge:
            x, y = main.left, bottom + _GAP
        height = _HEADING_HEIGHT + 18 * heading.count("\n")
        right, down = whole.origins[name] = origins.get(name, (x - own.left, y + height - own.top))
        sheet.move(right, down)
        for fields in sheet.drawn():
            fields["verbatim"][WITHIN] = name
        corner = [own.left + right, own.top + down - height]
        whole.icons |= sheet.icons
        whole.notes += [{"text": heading, "position": corner, "verbatim": {HEADING: name}}, *sheet.notes]
        x, bottom = max(own.right + right, x + NOTE_WIDTH) + _GAP, max(bottom, own.bottom + down)
    return whole


def emptied(submodel: Element) -> Element:
    return replace(submodel, children=[each for each in submodel.children if each.tag not in _CONTENTS])


def retitle(submodel: Element, heading: str) -> None:
    """The first line of its heading is its name, and the rest its comment."""
    if heading != _heading(submodel):
        name, _, comment = heading.partition("\n")
        look = [each for each in submodel.children if each.tag not in ("NAME", "COMMENT")]
        submodel.children = [prose("name", name), *look, *([prose("comment", comment)] if comment else [])]


def _heading(submodel: Element) -> str:
    return f"{prose_in(submodel, 'NAME') or id_of(submodel)}\n{prose_in(submodel, 'COMMENT')}".strip()
