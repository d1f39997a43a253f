"""From a node to the element that defines it."""

from collections.abc import Iterator, Sequence

import numpy as np

from pgmstudio.formats.extras.private import Extras, Fields, differences, is_bare, node_fields
from pgmstudio.formats.numbers.edges import edges_of
from pgmstudio.formats.text.xmltree import Element
from pgmstudio.formats.writing import run_text
from pgmstudio.formats.xdsl.definitions import (
    CHANCE,
    DIAGTYPES,
    OWN_INTERVALS,
    STATE_ATTRIBUTES,
    Definition,
    Spelt,
    node_attributes,
)
from pgmstudio.formats.xdsl.extras import our_elements, their_elements
from pgmstudio.formats.xdsl.gates import gate_elements, writable_gate, written_order
from pgmstudio.formats.xdsl.markup import element, handed_back, ready
from pgmstudio.model import Network, Node
from pgmstudio.model.intervals import quantity


def spelling(node: Node, name: str, ids: tuple[str, ...]) -> Spelt:
    if len(ids) == 1:
        return Spelt(name, (ids[0], f"not_{ids[0]}"), [0, 0])
    if node.first:
        # SMILE has one kind of node for all steps.
        first, later = writable_gate(node.first), writable_gate(node.distribution)
        if not (first and later and first.severity == later.severity):
            return Spelt(name, ids, range(len(ids)), tabled=True)
    order = written_order(node)
    return Spelt(name, ids if isinstance(order, range) else tuple(ids[state] for state in order), order)


def is_said_in_full(node: Node, own: Spelt) -> bool:
    """Whether it is known, without reading its elements back, that it needs no private property."""
    x, y = node.position or (0.5, 0.5)
    return not (x % 1 or y % 1) and (own.id, own.ids) == (node.name, node.states) and is_bare(node)


def bare_definition(node: Node, family: Sequence[Spelt]) -> Element:
    """As `definition`, for a node that is said in full. Identifiers and numbers need no escaping."""
    kind, tag, numbers = _table(node, family)
    states = '" />\n\t<state id="'.join(node.states)
    parents = " ".join([parent.id for parent in family[:-1]])
    parents = parents and f"\t<parents>{parents}</parents>\n"
    inner = f'\t<state id="{states}" />\n{parents}\t<{tag}>{numbers}</{tag}>'
    return ready(f'<{kind} id="{node.name}">\n{inner}\n</{kind}>')


def definition(net: Network, node: Node, family: Sequence[Spelt], icon: Fields) -> Element:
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
    source.children += our_elements(_extras(net, node, family, source, icon))
    return source


def later_definition(node: Node, family: Sequence[Spelt], earlier: int) -> Element:
    """For the steps after the first. The last parents, as many as are `earlier`, are the only ones listed."""
    tag, numbers = _numbers(node, family)
    parents = element("parents", " ".join(parent.id for parent in family[-1 - earlier : -1]))
    return element(tag, "", [parents, *numbers], id=family[-1].id, order="1")


def _names(node: Node, own: Spelt) -> Extras:
    extras: Extras = {} if own.id == node.name else {"name": (own.id, node.name)}
    if own.ids != node.states:
        extras["states"] = list(own.ids), {state: own.order.index(k) for k, state in enumerate(node.states)}
    return extras


def _extras(net: Network, node: Node, family: Sequence[Spelt], source: Element, icon: Fields) -> Extras:
    """What was meant, wherever a reader would take the node's elements to say something else."""
    own, meant = Definition(source, names := _names(node, family[-1])), node_fields(net, node)
    saved = meant.pop("distribution", None)
    extras = names | differences(own.fields(icon, node.cost), meant)
    gate = writable_gate(node.distribution)
    if gate and source.tag == "NOISYMAX" and not (gate.conjunctive or gate.fitted or gate.mark):
        saved = None
    if saved:
        extras["distribution"] = own.fingerprint(family[:-1]), saved
    return extras


def _states(node: Node, own: Spelt) -> Iterator[Element]:
    for name, index in zip(own.ids[: len(node.states)], own.order, strict=False):
        state = node.states[index]
        attributes = handed_back(node.verbatim, f"state {state}", {"label": "", **STATE_ATTRIBUTES})
        if node.state_label(state) != name:
            attributes["label"] = node.state_label(state)
        yield element("state", id=name, **attributes, fault="true" * (state in node.faults))
    yield from (element("state", id=name) for name in own.ids[len(node.states) :])


def _intervals(node: Node, own: Spelt) -> Iterator[Element]:
    stated = OWN_INTERVALS in node.verbatim and node.intervals
    if stated and (edges := edges_of([node.intervals[index] for index in own.order])):
        yield element("intervals", " ".join(map(quantity, edges)))


def _numbers(node: Node, family: Sequence[Spelt]) -> tuple[str, list[Element]]:
    if node.decision:
        return "decision", []
    if not family[-1].tabled and (gate := writable_gate(node.distribution)):
        return "noisymax", gate_elements(gate, [each.order for each in family])
    kind, tag, numbers = _table(node, family)
    return kind, [element(tag, numbers)]


def _table(node: Node, family: Sequence[Spelt]) -> tuple[str, str, str]:
    """The tag of the node, and the tag and the text of its numbers."""
    cells = node.table("XDSL").probabilities
    for axis, parent in enumerate(family[:-1]):
        cells = cells if isinstance(parent.order, range) else cells.take(parent.order, axis)
    certain = np.count_nonzero(cells) * len(node.states) == cells.size and (cells.max(axis=-1) == 1).all()
    if len(node.states) == 1 or (certain and not (family[-1].tabled or CHANCE in node.verbatim)):
        results = map(family[-1].ids.__getitem__, cells.argmax(axis=-1).ravel().tolist())
        return "deterministic", "resultingstates", " ".join(results)
    # On one line, since pgmpy splits at single blanks.
    return "cpt", "probabilities", run_text(cells)
