"""From a network to XDSL, by SMILE's schema: parents first, at least two states, elements in their order."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from pgmstudio.formats.carried import GENIE, without_parts
from pgmstudio.formats.identifiers import stand_ins
from pgmstudio.formats.private import Extras, Fields, differences, network_fields, node_fields
from pgmstudio.formats.tables import run_text
from pgmstudio.formats.writing import parents_first
from pgmstudio.formats.xdsl import drawing
from pgmstudio.formats.xdsl.definitions import (
    CHANCE,
    DIAGTYPES,
    OWN_INTERVALS,
    STATE_ATTRIBUTES,
    Definition,
    node_attributes,
)
from pgmstudio.formats.xdsl.extras import our_elements, their_elements
from pgmstudio.formats.xdsl.gates import gate_elements, writable_gate, written_order
from pgmstudio.formats.xdsl.markup import element, handed_back, legal_id, markup, prose, prose_in
from pgmstudio.formats.xdsl.parts import Submodel, Unused, genie_parts
from pgmstudio.formats.xdsl.reader import APP, GENIE_ATTRIBUTES, OWN_CASES, root_attributes, said_of_network
from pgmstudio.formats.xdsl.submodels import HEADING, MAIN, WITHIN, flattened, retitle
from pgmstudio.formats.xmltree import Element
from pgmstudio.graph.layout import placed
from pgmstudio.graph.spread import spread_of
from pgmstudio.model import Case, Network, Node, Point
from pgmstudio.model.findings import observations, observed_state
from pgmstudio.model.intervals import ends, quantity

_MARGIN = 20


@dataclass(frozen=True)
class _Spelt:
    """A node as the file has it: `order` has the index of the state behind each of `ids`."""

    id: str
    ids: Sequence[str]
    order: Sequence[int]


def dumps(net: Network) -> bytes:
    ids = stand_ins(net.names, legal_id)
    spelt = {node.name: _spelt(node, ids[node.name]) for node in net}
    scale = spread_of(net)
    inner, unused = genie_parts(net, ids)
    net = without_parts(net, GENIE)
    genie, origins = _genie(net, ids, scale, inner, unused)
    sheet = flattened(genie, origins)
    sheet.spread(scale)
    definitions: dict[str, Definition] = {}
    for node in parents_first(net):
        own = definitions[node.name] = _definition(node, [spelt[name] for name in (*node.parents, node.name)])
        said = own.fields(sheet.icons[own.id][1], node.cost)
        _add_extras(net, node, spelt[node.name], own, said, [definitions[name] for name in node.parents])

    properties = element("properties", "", their_elements(net.verbatim))
    costs = [
        element("node", "", [element("cost", quantity(node.cost))], id=ids[node.name])
        for node in net
        if node.cost is not None
    ]
    cases = [_case(net, case, spelt) for case in net.cases if OWN_CASES in net.verbatim]
    parts = [
        properties,
        element(
            "nodes",
            "",
            [*(each.source for each in definitions.values()), *(each.definition for each in unused)],
        ),
        *([element("observationcost", "", costs)] if costs else []),
        *([element("cases", "", (each for each, _ in cases))] if cases else []),
        element("extensions", "", [genie]),
    ]
    usual = root_attributes(genie.attributes["NAME"])
    attributes = handed_back(net.verbatim, "smile", usual)
    root = element("smile", "", parts, version="1.0", **attributes | {"id": attributes["id"] or usual["id"]})

    meant = network_fields(net)
    meant["cases"] = [{"findings": {}, "description": ""} | case for case in meant.get("cases", ())]
    extras = differences(said_of_network(root, sheet) | {"cases": [said for _, said in cases]}, meant)
    if scale != 1:
        extras["scale"] = None, scale
    if origins != {MAIN: (0, 0)}:
        extras["origins"] = None, origins
    if tuple(definitions) != net.names:
        extras["nodes"] = [ids[name] for name in definitions], list(ids.values())
    properties.children += our_elements(extras)
    if not properties.children:
        del root.children[0]
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{markup(root)}\n'.encode()


def _spelt(node: Node, name: str) -> _Spelt:
    ids = list(stand_ins(node.states, legal_id).values())
    if len(ids) == 1:
        return _Spelt(name, [ids[0], f"not_{ids[0]}"], [0, 0])
    order = written_order(node)
    return _Spelt(name, [ids[state] for state in order], order)


def _genie(
    net: Network, ids: Mapping[str, str], scale: float, inner: Mapping[str, Submodel], unused: list[Unused]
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
        sheet.append((corner, partial(drawing.icon, node, ids[node.name])))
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


def _definition(node: Node, family: Sequence[_Spelt]) -> Definition:
    *parents, own = family
    tag, numbers = _numbers(node, family)
    children = [
        *_states(node, own),
        *_intervals(node, own),
        *([element("parents", " ".join(parent.id for parent in parents))] if parents else []),
        *numbers,
        *their_elements(node.verbatim),
    ]
    attributes = handed_back(node.verbatim, "node", node_attributes(node.role))
    source = element(
        tag, "", children, id=own.id, diagtype=DIAGTYPES[node.role] if node.role else "", **attributes
    )
    return Definition(source, _names(node, own))


def _names(node: Node, own: _Spelt) -> Extras:
    extras: Extras = {} if own.id == node.name else {"name": (own.id, node.name)}
    if tuple(own.ids) != node.states:
        extras["states"] = list(own.ids), {state: own.order.index(k) for k, state in enumerate(node.states)}
    return extras


def _add_extras(
    net: Network, node: Node, spelt: _Spelt, own: Definition, said: Fields, parents: Sequence[Definition]
) -> None:
    meant = node_fields(net, node)
    saved = meant.pop("distribution", None)
    extras = _names(node, spelt) | differences(said, meant)
    if (gate := writable_gate(node.distribution)) and not (gate.conjunctive or gate.fitted or gate.mark):
        saved = None
    if saved:
        extras["distribution"] = own.fingerprint(parents), saved
    own.source.children += our_elements(extras)


def _states(node: Node, own: _Spelt) -> Iterator[Element]:
    for name, index in zip(own.ids[: len(node.states)], own.order, strict=False):
        state = node.states[index]
        attributes = handed_back(node.verbatim, f"state {state}", {"label": "", **STATE_ATTRIBUTES})
        if node.state_label(state) != name:
            attributes["label"] = node.state_label(state)
        yield element("state", id=name, **attributes, fault="true" * (state in node.faults))
    yield from (element("state", id=name) for name in own.ids[len(node.states) :])


def _intervals(node: Node, own: _Spelt) -> Iterator[Element]:
    if OWN_INTERVALS in node.verbatim and node.intervals:
        spans = [ends(each) for index in own.order if (each := node.intervals[index])]
        if len(spans) == len(own.order) and all(one[1] == other[0] for one, other in pairwise(spans)):
            yield element("intervals", " ".join(map(quantity, [spans[0][0], *(high for _, high in spans)])))


def _numbers(node: Node, family: Sequence[_Spelt]) -> tuple[str, list[Element]]:
    orders = [each.order for each in family]
    if node.decision:
        return "decision", []
    if gate := writable_gate(node.distribution):
        return "noisymax", gate_elements(gate, orders)
    cells = node.table("XDSL").probabilities
    for axis, order in enumerate(orders[:-1]):
        cells = cells if isinstance(order, range) else cells.take(order, axis)
    certain = np.count_nonzero(cells) * len(node.states) == cells.size and (cells.max(axis=-1) == 1).all()
    if certain and (CHANCE not in node.verbatim or len(node.states) == 1):
        results = (family[-1].ids[state] for state in cells.argmax(axis=-1).ravel().tolist())
        return "deterministic", [element("resultingstates", " ".join(results))]
    # On one line, since pgmpy splits at single blanks.
    return "cpt", [element("probabilities", run_text(cells))]


def _case(net: Network, case: Case, spelt: Mapping[str, _Spelt]) -> tuple[Element, Fields]:
    """Its element, which holds only the states that were seen, and what that says."""
    states = {name: observed_state(net[name], each) for name, each in observations(case.findings).items()}
    seen = {name: state for name, state in states.items() if state is not None}
    children = [prose("comment", case.description)] if case.description else []
    for name, state in seen.items():
        own = spelt[name]
        children.append(
            element("evidence", node=own.id, state=own.ids[own.order.index(net[name].index(state))])
        )
    written = element("case", "", children, name=case.name)
    name, description = written.attributes.get("NAME", "").strip(), prose_in(written, "COMMENT")
    return written, {"name": name, "findings": seen, "description": description}
