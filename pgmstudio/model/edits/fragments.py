"""Copying nodes, and pasting them into the same network or another."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from pgmstudio.model.arrays import Floats
from pgmstudio.model.distribution import Distribution
from pgmstudio.model.edits.arcs import Priors
from pgmstudio.model.edits.drawing import move_nodes, shifted
from pgmstudio.model.edits.nodes import remove_nodes, renamed, unused_name
from pgmstudio.model.kinds.gaussian import Gaussian
from pgmstudio.model.kinds.potential import Potential
from pgmstudio.model.network import Network
from pgmstudio.model.node import Node, Note, Point
from pgmstudio.model.shadows import shadow_name
from pgmstudio.model.table import Table


@dataclass(frozen=True)
class Fragment:
    """Copied nodes and notes. `network` also holds the nodes' other parents, as roots with their priors."""

    network: Network
    copied: tuple[str, ...]


def copy_nodes(
    network: Network, names: Collection[str], priors: Priors, notes: Collection[Note] = ()
) -> Fragment:
    """The factors among copied variables are copied with them, as are whole plates and temporal arcs."""
    chosen = set(names) - set(network.shadows.values())
    if network.temporal:
        others = [shadow for source, shadow in network.shadows.items() if source not in chosen]
        network = remove_nodes(network, others, priors)
        chosen.update(
            [name for name in network.shadows.values() if chosen.intersection(network.children[name])]
        )
    chosen.update([node.name for node in network.factors if chosen.issuperset(node.parents)])
    nodes = [node for node in network if node.name in chosen]
    outside = dict.fromkeys(parent for node in nodes for parent in node.parents if parent not in chosen)
    # A formula may call a parent by its title, and read its intervals.
    roots = [
        Node(old.name, old.states, (), _prior(old, priors(old.name)), old.title, intervals=old.intervals)
        for old in (network[name] for name in outside)
    ]
    # Without their rows, which may be patients' data.
    plates = tuple(plate.unbound() for plate in network.plates if chosen.issuperset(plate.nodes))
    copy = Network((*nodes, *roots), notes=tuple(notes), plates=plates)
    return Fragment(copy, tuple(node.name for node in nodes))


def _prior(node: Node, numbers: Floats) -> Distribution:
    if node.continuous:
        return Gaussian.of(numbers[0], variance=numbers[1] ** 2)
    return Potential(numbers) if isinstance(node.distribution, Potential) else Table(numbers)


def paste(network: Network, fragment: Fragment, offset: Point = (0, 0)) -> Network:
    """The copies go last, under unused names.

    A parent that was not copied is connected if this network has it, with the same states. If not,
    it is averaged out.
    """
    source, wanted = fragment.network, set(fragment.copied)
    absent = [
        node.name
        for node in source
        if node.name not in wanted and (node.name not in network or network[node.name].states != node.states)
    ]
    part = remove_nodes(source, absent, lambda name: source[name].distribution.averaged(()))
    # A factor may have gone with its variables.
    copied = [name for name in fragment.copied if name in part]
    # A factor without a place of its own lies among its variables.
    moved = (name for name in copied if part[name].position or not part[name].is_factor)
    part = move_nodes(part, {name: shifted(part[name].position or (0, 0), offset) for name in moved})
    taken = {*network.names, *copied}
    names: dict[str, str] = {}
    for name in sorted(copied, key=lambda name: bool(part[name].previous)):
        stem = shadow_name(names[before]) if (before := part[name].previous or "") in names else name
        if name in network or stem != name:
            names[name] = unused_name(stem, taken)
            taken.add(names[name])
    copies = []
    for name in copied:
        copy = renamed(part[name], names)
        # Two cards with one title could not be told apart.
        copies.append(replace(copy, title=copy.title + copy.name.removeprefix(name)) if copy.title else copy)
    notes = (replace(note, position=shifted(note.position, offset)) for note in source.notes)
    plates = tuple(plate.with_descendants(copies) for plate in network.plates)
    for plate in part.plates:
        own = tuple(names.get(name, name) for name in plate.nodes)
        if all(set(own).isdisjoint(other.nodes) for other in plates):
            plates += (
                replace(plate, name=unused_name(plate.name, [each.name for each in plates]), nodes=own),
            )
    return replace(network, nodes=(*network.nodes, *copies), notes=(*network.notes, *notes), plates=plates)
