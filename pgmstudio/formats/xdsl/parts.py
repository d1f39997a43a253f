"""What a GeNIe file gets back though the model does not use it: submodels, and the nodes that we lack."""

from collections.abc import Mapping
from dataclasses import dataclass

from pgmstudio.formats.extras.carried import GENIE, UNUSED, WITHIN, Part, complete, holding, with_parts
from pgmstudio.formats.text import xmltree
from pgmstudio.formats.text.xmltree import Element
from pgmstudio.formats.xdsl.drawing import Sheet, moved
from pgmstudio.formats.xdsl.gates import written_order
from pgmstudio.formats.xdsl.markup import element, id_of, markup, numbers, words
from pgmstudio.formats.xdsl.submodels import MAIN, emptied, submodels
from pgmstudio.model import Network, Node, Point


@dataclass(frozen=True)
class Submodel:
    """`origin` is where its sheet begins on our canvas, before that is spread."""

    element: Element
    within: str
    origin: Point


@dataclass(frozen=True)
class Unused:
    """A node that we lack. Its icon, if it has one, is placed as on our canvas before that is spread."""

    definition: Element
    icons: list[Element]
    within: str


def with_genie_parts(
    net: Network, genie: Element, sheet: Sheet, unused: list[Element], names: Mapping[str, str]
) -> Network:
    """`names` has the model's name for each identifier in the file that it has a node for."""
    parts = {}
    for submodel, within in submodels(genie):
        origin = element("origin", "{} {}".format(*sheet.origins[name := id_of(submodel)]))
        parts[f"{GENIE}submodel “{name}”"] = Part(_text([emptied(submodel), origin], within), name)
    for source in unused:
        name, parents, icons, within = id_of(source), words(source, "PARENTS"), [], MAIN
        if name in sheet.icons:
            icon, fields = sheet.icons[name]
            within = fields["verbatim"].get(WITHIN, MAIN)
            icons = [moved(icon, sheet.origins[within])]
        needs = tuple(parent for parent in parents if parent not in names)
        on = tuple(names[parent] for parent in parents if parent in names)
        kind = source.tag.lower() if source.tag.lower() in UNUSED else "node"
        parts[f"{GENIE}{kind} “{name}”"] = Part(_text([source, *icons], within), name, needs, on)
    return with_parts(net, parts, net, _states)


def genie_parts(net: Network, ids: Mapping[str, str]) -> tuple[dict[str, Submodel], list[Unused]]:
    """Those that still fit."""
    inner: dict[str, Submodel] = {}
    unused = []
    for part in complete(holding(net, GENIE, net, _states), ids.values()).values():
        whole = xmltree.parse(part.text.encode())
        within = whole.attributes.get("WITHIN", MAIN)
        within = within if within in inner else MAIN
        match whole.children, numbers(whole, "ORIGIN"):
            case [first, _], [x, y]:
                inner[part.name] = Submodel(first, within, (x, y))
            case [first, *icons], []:
                unused.append(Unused(first, icons, within))
    return inner, unused


def _text(elements: list[Element], within: str) -> str:
    return markup(element("part", "", elements, within=within))


def _states(node: Node) -> list[str]:
    return [node.states[index] for index in written_order(node)]
