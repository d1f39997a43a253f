"""GeNIe's dynamic networks.

`<nodes>` has the first step. `<dynamic>` defines a node again for the later ones and lists only its parents
at the step before, though its numbers are over the ordinary parents and then those.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

import msgspec
import numpy as np

from pgmstudio.errors import FileError
from pgmstudio.formats.text.xmltree import Element
from pgmstudio.formats.xdsl.definitions import KINDS, Definition, Spelt
from pgmstudio.formats.xdsl.drawing import box_of
from pgmstudio.formats.xdsl.markup import Verbatim, element, handed_back, id_of, kept, words
from pgmstudio.formats.xdsl.nodes import later_definition
from pgmstudio.graph.boxes import Box
from pgmstudio.model import Distribution, Network, Point, Table, edits
from pgmstudio.notation import quoted

#: The numbers of an element of `<dynamic>`, given its node and its parents at the step before.
Later = Callable[[Element, Definition, list[Definition]], Distribution]

_ADVICE = "Unroll the model in GeNIe, and open that."
_SLICES, _MARGINS = {"numslices": "10"}, {"leftwidth": "20", "rightwidth": "20"}
_PLATE = "xdsl plate"
#: Between the nodes and the edge of a new plate, its margins included.
_ROOM = 40


class Steps(msgspec.Struct):
    """What a file has no place for, since it has no shadows. These are by the node that they stand for."""

    shadows: dict[str, tuple[str, Point | None, str | None]]
    parents: dict[str, tuple[str, ...]]
    order: tuple[str, ...]


def place_in_time(source: Element) -> str:
    """“plate” repeats at each step, “anchor” comes before, “terminal” after, and any other never changes."""
    return source.attributes.get("DYNAMIC", "").lower()


def check_dynamic(nodes: Element, dynamic: Element) -> None:
    """Refuses what would give wrong numbers if it were left out."""
    if far := [id_of(each) for each in dynamic.children if each.attributes.get("ORDER", "1").strip() != "1"]:
        raise FileError(
            f"Arcs that reach back more than one time step cannot be read: those into "
            f"{quoted(dict.fromkeys(far), 5)}. {_ADVICE}"
        )
    if anchors := [id_of(each) for each in nodes.children if place_in_time(each) == "anchor"]:
        raise FileError(
            f"Initial conditions of a dynamic model cannot be read: {quoted(anchors, 5)}. {_ADVICE}"
        )


def over_time(net: Network, dynamic: Element, definitions: Mapping[str, Definition], later: Later) -> Network:
    """The network of the first step, with its arcs to the next."""
    repeated = {name: each for name, each in definitions.items() if place_in_time(each.source) == "plate"}
    for source in dynamic.children:
        with source.locating():
            name, parents = id_of(source), words(source, "PARENTS")
            if strays := [each for each in (name, *parents) if each not in repeated]:
                raise FileError(
                    f"An arc from one time step to the next involves “{strays[0]}”, "
                    f"which is not a node of the temporal plate that can be read. {_ADVICE}"
                )
            own, earlier = repeated[name], [repeated[parent] for parent in parents]
            if source.tag not in KINDS or not earlier or net[own.name].first:
                raise FileError(f"“{name}” needs one table for its later steps, with at least one parent.")
            numbers = later(source, own, earlier)
        for parent in earlier:
            net = edits.add_temporal_arc(net, parent.name, own.name)
        net = edits.update_node(net, own.name, distribution=numbers)
    for name, each in definitions.items():
        if repeated and name not in repeated:
            net = _held(net, each.name)
    return net


def _held(net: Network, name: str) -> Network:
    """A node outside the plate keeps its state from step to step."""
    if net[name].decision:
        raise FileError(f"The decision “{name}” holds for all time steps, which cannot be read. {_ADVICE}")
    net = edits.add_temporal_arc(net, name, name)
    node = net[name]
    node.table("A node that never changes")
    same = np.broadcast_to(np.eye(len(node.states)), net.shape(node))
    return edits.update_node(net, name, distribution=Table(same))


def said_of_steps(dynamic: Element, plate: Element) -> dict[str, str]:
    """For `verbatim`: the number of steps and the drawing of the plate."""
    found = kept(dynamic, "dynamic", _SLICES) if dynamic.attributes else {}
    return found | ({_PLATE: plate.text} | kept(plate, "plate", _MARGINS) if plate.text else {})


def steps_of(net: Network) -> Steps:
    shadows = {node.previous: (node.name, node.position, node.colour) for node in net if node.previous}
    return Steps(shadows, {node.name: node.parents for node in net if node.first}, net.names)


def with_steps(net: Network, steps: Steps) -> Network:
    """As far as they still fit, since another program may have changed the arcs."""
    for source, (name, position, colour) in steps.shadows.items():
        if shadow := net.shadows.get(source):
            net = net.with_nodes([replace(net[shadow], position=position, colour=colour)])
            net = net if name in net else edits.rename_node(net, shadow, name)
    for name, parents in steps.parents.items():
        if name in net and parents != net[name].parents and sorted(parents) == sorted(net[name].parents):
            net = edits.reorder_parents(net, name, parents)
    same = sorted(steps.order) == sorted(net.names)
    return replace(net, nodes=tuple(net[name] for name in steps.order)) if same else net


def in_plate(net: Network) -> list[str]:
    """The nodes that repeat: all but those that could be read as `_held`. A plain network has none."""
    if not net.temporal:
        return []
    held: set[str] = set()
    for name in net.first_step.order:
        node, shadow = net[name], net.shadows.get(name)
        own = node.distribution
        if shadow and tuple(net.children[shadow]) == (name,) and node.parents[-1] == shadow:
            same = isinstance(own, Table) and own == Table(np.broadcast_to(np.eye(own.shape[-1]), own.shape))
            if same and held.issuperset(node.parents[:-1]) and not node.decision:
                held.add(name)
    # Without a plate, the file would be read as a plain network.
    return [name for name in net.variable_names if name not in held] or list(net.variable_names)


def later_steps(net: Network, spelt: Mapping[str, Spelt], plated: Iterable[str]) -> Element:
    children = []
    for name in (name for name in plated if net[name].first):
        ordinary = net.first_step[name].parents
        earlier = [parent for parent in net[name].parents if parent not in ordinary]
        node = edits.reorder_parents(net, name, [*ordinary, *earlier])[name]
        family = [spelt[net[member].previous or member] for member in node.family]
        children.append(later_definition(node, family, len(earlier)))
    return element("dynamic", "", children, **handed_back(net.verbatim, "dynamic", _SLICES))


def plate_element(verbatim: Verbatim, icons: Iterable[Element]) -> Element:
    """As GeNIe drew it, or else round these icons."""
    left, top, right, bottom = Box.enclosing([box for icon in icons if (box := box_of(icon))])
    edges = max(0, left - _ROOM), max(0, top - _ROOM), right + _ROOM, bottom + _ROOM
    text = verbatim.get(_PLATE) or " ".join(str(round(edge)) for edge in edges)
    return element("plate", text, **handed_back(verbatim, "plate", _MARGINS))
