"""From a network to XDSL, by SMILE's schema: parents first, at least two states, elements in their order."""

import math
from collections.abc import Callable, Mapping
from functools import cache, partial

import msgspec

from pgmstudio.formats.extras.carried import GENIE, WITHIN, without_parts
from pgmstudio.formats.extras.private import Fields, differences, network_fields
from pgmstudio.formats.text.identifiers import stand_ins
from pgmstudio.formats.text.xmltree import Element
from pgmstudio.formats.writing import parents_first
from pgmstudio.formats.xdsl import drawing, dynamic, nodes
from pgmstudio.formats.xdsl.definitions import (
    Spelt,
)
from pgmstudio.formats.xdsl.extras import our_elements, their_elements
from pgmstudio.formats.xdsl.markup import (
    comments_handed_back,
    element,
    handed_back,
    legal_id,
    markup,
    prose,
    prose_in,
)
from pgmstudio.formats.xdsl.parts import Submodel, Unused, genie_parts
from pgmstudio.formats.xdsl.reader import APP, GENIE_ATTRIBUTES, OWN_CASES, root_attributes, said_of_network
from pgmstudio.formats.xdsl.submodels import HEADING, MAIN, flattened, retitle
from pgmstudio.graph.layout import placed
from pgmstudio.graph.spread import spread_of
from pgmstudio.model import Case, Network, Point
from pgmstudio.model.findings import observations, observed_state
from pgmstudio.model.intervals import quantity

_MARGIN = 20


def dumps(net: Network) -> bytes:
    whole, net = net, net.first_step
    ids, plated = stand_ins(net.names, legal_id), dynamic.in_plate(whole)
    # Most nodes share their states with others.
    state_ids = cache(lambda states: tuple(stand_ins(states, legal_id).values()))
    spelt = {
        each.name: nodes.spelling(each, ids[each.name], state_ids(each.states)) for each in whole.variables
    }
    scale = spread_of(net)
    inner, unused = genie_parts(net, ids)
    net = without_parts(net, GENIE)
    # To make room for nodes that have no position, others may be drawn elsewhere.
    usual_sheet = scale == 1 and not plated and all(node.position for node in net)
    bare = {node.name for node in net if usual_sheet and nodes.is_said_in_full(node, spelt[node.name])}
    genie, origins = _genie(net, ids, scale, inner, unused, bare)
    sheet = flattened(genie, origins)
    sheet.spread(scale)
    definitions: dict[str, Element] = {}
    for node in parents_first(net):
        family = [spelt[name] for name in (*node.parents, node.name)]
        if node.name in bare:
            definitions[node.name] = nodes.bare_definition(node, family)
        else:
            definitions[node.name] = nodes.definition(net, node, family, sheet.icons[ids[node.name]][1])

    for name in plated:
        definitions[name].attributes["DYNAMIC"] = "plate"
    if plated:
        icons = (sheet.icons[ids[name]][0] for name in plated)
        genie.children.insert(bool(net.description), dynamic.plate_element(net.verbatim, icons))

    properties = element("properties", "", their_elements(net.verbatim))
    costs = [
        element("node", "", [element("cost", quantity(node.cost))], id=ids[node.name])
        for node in net
        if node.cost is not None
    ]
    cases = [_case(net, case, spelt, plated) for case in net.cases if OWN_CASES in net.verbatim]
    parts = [
        properties,
        element(
            "nodes",
            "",
            [*definitions.values(), *(each.definition for each in unused)],
        ),
        *([dynamic.later_steps(whole, spelt, plated)] if plated else []),
        *([element("observationcost", "", costs)] if costs else []),
        *([element("cases", "", (each for each, _ in cases))] if cases else []),
        element("extensions", "", [genie]),
    ]
    usual = root_attributes(genie.attributes["NAME"])
    attributes = handed_back(net.verbatim, "smile", usual)
    root = element("smile", "", parts, version="1.0", **attributes | {"id": attributes["id"] or usual["id"]})
    root.comments = comments_handed_back(net.verbatim)

    meant = network_fields(net)
    meant["cases"] = [{"findings": {}, "description": ""} | case for case in meant.get("cases", ())]
    extras = differences(said_of_network(root, sheet) | {"cases": [said for _, said in cases]}, meant)
    if scale != 1:
        extras["scale"] = None, scale
    if any(origin := origins.pop(MAIN)):
        extras["origin"] = None, origin
    if origins:
        extras["origins"] = None, origins
    if tuple(definitions) != net.names:
        extras["nodes"] = [ids[name] for name in definitions], list(ids.values())
    if plated:
        extras["steps"] = None, msgspec.to_builtins(dynamic.steps_of(whole), enc_hook=float)
    properties.children += our_elements(extras)
    if not properties.children:
        del root.children[0]
    comments = "".join(f"<!--{text}-->\n" for text in root.comments)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{comments}{markup(root)}\n'.encode()


def _genie(
    net: Network,
    ids: Mapping[str, str],
    scale: float,
    inner: Mapping[str, Submodel],
    unused: list[Unused],
    bare: set[str],
) -> tuple[Element, dict[str, Point]]:
    """The drawing, and where each of its sheets begins on our canvas."""
    attributes = handed_back(net.verbatim, "genie", GENIE_ATTRIBUTES)
    comment = [prose("comment", net.description)] if net.description else []
    genie = element("genie", "", comment, version="1.0", app=APP, name=net.title, **attributes)
    genie.attributes["NAME"] = genie.attributes.get("NAME") or "Untitled"
    sheets = {MAIN: genie} | {name: each.element for name, each in inner.items()}
    origins: dict[str, Point] = {MAIN: (0, 0)} | {name: each.origin for name, each in inner.items()}
    #: On each sheet, the corner of everything drawn there and what draws it.
    contents: dict[str, list[tuple[Point, Callable[[Point], Element]]]] = {name: [] for name in sheets}

    def shrunk(point: Point) -> Point:
        return point[0] / scale, point[1] / scale

    for node in net if all(node.position for node in net) else placed(net):
        corner = drawing.corner_of(node, shrunk(node.position or (0, 0)))
        sheet = contents.get(node.verbatim.get(WITHIN, MAIN), contents[MAIN])
        draw = drawing.bare_icon if node.name in bare else partial(drawing.icon, node)
        sheet.append((corner, partial(draw, ids[node.name])))
    for each in unused:
        for icon in each.icons:
            left, top, *_ = drawing.box_of(icon) or (0, 0)
            contents[each.within].append(
                ((left, top), partial(drawing.moved, drawing.moved(icon, (-left, -top))))
            )
    for note in net.notes:
        if submodel := inner.get(note.verbatim.get(HEADING, MAIN)):
            retitle(submodel.element, note.text)
        else:
            sheet = contents.get(note.verbatim.get(WITHIN, MAIN), contents[MAIN])
            sheet.append((shrunk(note.position), partial(drawing.textbox, note)))
    for name, sheet in contents.items():
        # GeNIe shows nothing above or left of a sheet's origin.
        edges = (min((corner[axis] for corner, _ in sheet), default=math.inf) for axis in (0, 1))
        pairs = zip(edges, origins[name], strict=True)
        x, y = (math.floor(edge) - _MARGIN if edge < start - 0.5 else start for edge, start in pairs)
        origins[name] = x, y
        sheets[name].children += [draw((left - x, top - y)) for (left, top), draw in sheet]
    for submodel in inner.values():
        sheets[submodel.within].children.append(submodel.element)
    return genie, origins


def _case(net: Network, case: Case, spelt: Mapping[str, Spelt], plated: list[str]) -> tuple[Element, Fields]:
    """Its element, which holds only the states that were seen outside the plate, and what that says."""
    states = {name: observed_state(net[name], each) for name, each in observations(case.findings).items()}
    seen = {name: state for name, state in states.items() if state is not None and name not in plated}
    children = [prose("comment", case.description)] if case.description else []
    for name, state in seen.items():
        own = spelt[name]
        children.append(
            element("evidence", node=own.id, state=own.ids[own.order.index(net[name].index(state))])
        )
    written = element("case", "", children, name=case.name)
    name, description = written.attributes.get("NAME", "").strip(), prose_in(written, "COMMENT")
    return written, {"name": name, "findings": seen, "description": description}
