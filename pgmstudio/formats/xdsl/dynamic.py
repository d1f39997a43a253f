"""GeNIe's dynamic networks.

`<nodes>` has the first step. `<dynamic>` defines a node again for the later ones and lists only its parents
at the step before, though its numbers are over the ordinary parents and then those.
"""

from collections.abc import Callable, Mapping

import numpy as np

from pgmstudio.errors import FileError
from pgmstudio.formats.reading import quoted
from pgmstudio.formats.xdsl.definitions import KINDS, Definition
from pgmstudio.formats.xdsl.markup import id_of, words
from pgmstudio.formats.xmltree import Element
from pgmstudio.model import Distribution, Network, Table, edits

#: The numbers of an element of `<dynamic>`, given its node and its parents at the step before.
Later = Callable[[Element, Definition, list[Definition]], Distribution]

_ADVICE = "Unroll the model in GeNIe, and open that."


def place_in_time(source: Element) -> str:
    """“plate” repeats at each step, “anchor” comes before, “terminal” after, and any other never changes."""
    return source.attributes.get("DYNAMIC", "").lower()


def check_dynamic(nodes: Element, dynamic: Element) -> None:
    """Refuses what would give wrong numbers if it were left out."""
    if far := [id_of(each) for each in dynamic.children if each.attributes.get("ORDER", "1").strip() != "1"]:
        raise FileError(
            f"Arcs that reach back more than one time step cannot be read: those into "
            f"{quoted(dict.fromkeys(far))}. {_ADVICE}"
        )
    if anchors := [id_of(each) for each in nodes.children if place_in_time(each) == "anchor"]:
        raise FileError(f"Initial conditions of a dynamic model cannot be read: {quoted(anchors)}. {_ADVICE}")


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
