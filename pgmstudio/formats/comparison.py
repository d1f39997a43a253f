"""What a model lost on its way through a file, found by comparing it with what was read back."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import fields

import numpy as np

from pgmstudio.formats.extras.carried import is_part
from pgmstudio.model import Distribution, Network, Node, Note, Point, Table
from pgmstudio.model.kinds.linear import Linear
from pgmstudio.model.kinds.potential import Potential
from pgmstudio.notation import quoted

#: Plain words for the fields of `Network` and `Node`. Any other is called by its name.
_NETWORK = {
    "title": "the model's title",
    "description": "the model's description",
    "source": "the model's source",
    "notes": "notes on the canvas",
    "cases": "saved cases",
    "knowledge": "required and forbidden arcs, tiers and the limit on parents",
    "lattice": "the lattice's grid and temperature",
    "learned_with": "how the graph was learned",
    "omitted": "the notice of what was left out",
    "verbatim": "details of the original file",
}
_NODE = {
    "title": "titles",
    "description": "descriptions",
    "source": "sources",
    "role": "roles in diagnosis",
    "position": "positions",
    "colour": "colours",
    "routes": "bends of arcs",
    "undecided": "marks on arcs whose direction the data could not tell",
    "unit": "units",
    "locked": "locks",
    "faults": "fault states",
    "cost": "costs",
    "state_titles": "labels of states",
    "decision": "decisions",
    "verbatim": "details of the original file",
}
_STRUCTURE = ("name", "states", "parents", "distribution", "first")
_LOST, _CHANGED = "Not kept", "Changed"
_RENAMED = _CHANGED, "names of nodes, to identifiers that the format allows"
_STATES_RENAMED = _CHANGED, "names of states, to identifiers that the format allows"
#: Other programs place nodes on whole pixels.
_SAME_PLACE = 1.0

#: What happened, and to which part.
Change = tuple[str, str]


def differences(net: Network, back: Network) -> list[str]:
    """A sentence for each kind of thing that `back` lacks or has otherwise, naming a few of the nodes."""
    if len(net) != len(back):
        return [f"The file would have {len(back):,} nodes instead of {len(net):,}."]
    twins = _twins(net, back)
    names = {name: twin.name for name, twin in twins.items()}
    found: dict[Change, list[str]] = defaultdict(list)
    for node in net:
        for change in dict.fromkeys(_node_changes(node, twins[node.name], names)):
            found[change].append(node.name)
    for part in (each.name for each in fields(Network) if each.name != "nodes"):
        ours, theirs = getattr(net, part), getattr(back, part)
        if ours and not _same_part(part, ours, theirs):
            found[_CHANGED if theirs else _LOST, _NETWORK.get(part, part)] = []
    # Where the format keeps names, a part stays behind only because its seal is broken.
    fate = "Not kept, as it no longer fits the model" if set(net.names) == set(back.names) else _LOST
    found |= {(fate, key): [] for key in _parts_lacking(net, back)}
    for note, other in zip(net.notes, back.notes, strict=False):
        found |= {(fate, key): [] for key in _parts_lacking(note, other)}
    for node in net:
        for key in _parts_lacking(node, twins[node.name]):
            found[fate, key].append(node.name)
    return _sentences(found)


def numbering_losses(net: Network) -> list[str]:
    """The `differences` of a bare model from one whose nodes and states are only numbered, as in UAI."""
    numbers = {size: tuple(map(str, range(size))) for size in {len(node.states) for node in net}}
    found: dict[Change, list[str]] = defaultdict(list)
    for index, node in enumerate(net):
        if node.name != str(index):
            found[_RENAMED].append(node.name)
        if node.states != numbers[len(node.states)]:
            found[_STATES_RENAMED].append(node.name)
        if node.position:
            found[_LOST, _NODE["position"]].append(node.name)
    return _sentences(found | ({(_LOST, _NETWORK["title"]): []} if net.title else {}))


def _sentences(found: Mapping[Change, list[str]]) -> list[str]:
    return [
        f"{fate}: {what}" + (f" ({quoted(nodes, 3)})." if nodes else ".")
        for (fate, what), nodes in found.items()
    ]


def _parts_lacking(owner: Network | Node | Note, twin: Network | Node | Note) -> list[str]:
    return [key for key in owner.verbatim if is_part(key) and key not in twin.verbatim]


def _twins(net: Network, back: Network) -> dict[str, Node]:
    """Each node as it came back. A writer may rename nodes, and may put parents before their children."""
    twins = {name: back[name] for name in net.names if name in back}
    # UAI puts all variables before the factors.
    names = [node.name for node in (*net.variables, *net.factors)]
    left = {node.name: node for node in back if node.name not in twins}
    by_label = {node.label: node for node in left.values()}
    for node in net:
        if node.name not in twins and node.label in by_label:
            twins[node.name] = left.pop(by_label.pop(node.label).name)
    return twins | dict(zip((name for name in names if name not in twins), left.values(), strict=True))


def _same_part(part: str, ours: object, theirs: object) -> bool:
    if part == "position" and isinstance(ours, tuple) and isinstance(theirs, tuple):
        return _same_place(ours, theirs)
    if part == "routes" and isinstance(ours, Mapping) and isinstance(theirs, Mapping):
        return all(
            len(route) == len(theirs.get(parent, ())) and all(map(_same_place, route, theirs[parent]))
            for parent, route in ours.items()
        )
    if part == "verbatim" and isinstance(ours, Mapping) and isinstance(theirs, Mapping):
        return all(is_part(key) or theirs.get(key) == text for key, text in ours.items())
    if part == "colour":
        return str(ours).lower() == str(theirs).lower()
    if part == "notes" and isinstance(ours, tuple) and isinstance(theirs, tuple):
        return len(ours) == len(theirs) and all(
            _same_part(each.name, getattr(note, each.name), getattr(other, each.name))
            for note, other in zip(ours, theirs, strict=True)
            for each in fields(note)
        )
    return ours == theirs


def _same_place(ours: Point, theirs: Point) -> bool:
    return max(abs(ours[0] - theirs[0]), abs(ours[1] - theirs[1])) <= _SAME_PLACE


def _node_changes(node: Node, twin: Node, names: Mapping[str, str]) -> Iterator[Change]:
    if node == twin:
        return
    if node.name != twin.name:
        yield _RENAMED
    if node.states != twin.states:
        yield _STATES_RENAMED
        if len(node.states) == len(twin.states):
            titles = {twin.states[node.index(state)]: text for state, text in node.state_titles.items()}
            node = node.with_states(twin.states, state_titles=titles)
    if tuple(names[parent] for parent in node.parents) != twin.parents:
        yield _CHANGED, "parents"
    for part in (each.name for each in fields(Node) if each.name not in _STRUCTURE):
        ours, theirs = getattr(node, part), getattr(twin, part)
        if part == "title" and ours:
            theirs = twin.label if twin.label == ours else theirs
        if part == "state_titles":
            theirs = (
                {state: twin.state_label(state) for state in ours if state in twin.states} if theirs else {}
            )
        if _is_set(part, ours) and not _same_part(part, ours, theirs):
            yield _CHANGED if _is_set(part, theirs) else _LOST, _NODE.get(part, part)
    yield from _number_changes(node.distribution, twin.distribution)
    if node.first and twin.first:
        yield from _number_changes(node.first, twin.first)


def _is_set(part: str, value: object) -> bool:
    return value is not None if part in ("cost", "locked") else bool(value)


def _number_changes(ours: Distribution, theirs: Distribution) -> Iterator[Change]:
    if ours == theirs:
        return
    if not isinstance(ours, Table) and isinstance(theirs, Table):
        yield "Written out as a plain table", ours.title
    elif ours.title != theirs.title:
        yield _CHANGED, f"{ours.title}, to {theirs.title}"
    if not _same_probabilities(ours, theirs):
        yield _CHANGED, "probabilities"
    if isinstance(ours, Table) and isinstance(theirs, Table) and ours.shape == theirs.shape:
        if (ours.marks > theirs.marks).any():
            yield _LOST, "marks on rows to review or fill in"
        if ours.drafts is not None and not np.array_equal(ours.typed(), theirs.typed()):
            yield _LOST, "draft rows"
        counted = ours.counts is not None
        if counted and not np.allclose(ours.tallies().sum(axis=0), theirs.tallies().sum(axis=0)):
            yield _LOST if theirs.counts is None else _CHANGED, "experience counts"
        elif counted and not (
            np.allclose(ours.tallies(), theirs.tallies()) and ours.batches == theirs.batches
        ):
            yield _LOST, "which data the experience counts came from"
    else:
        if ours.mark > theirs.mark:
            yield _LOST, "marks on rows to review or fill in"
        if ours.fitted and not theirs.fitted:
            yield _LOST, "experience counts"


def _same_probabilities(ours: Distribution, theirs: Distribution) -> bool:
    if ours.shape != theirs.shape:
        return False
    if isinstance(ours, Potential | Linear):
        return ours.same_numbers(theirs)
    if isinstance(ours, Table) or isinstance(theirs, Table):
        rows = ours.expanded().rows, theirs.expanded().rows
    else:
        # A gate's table may be too large to build, and each of its few numbers shows in many rows.
        states = np.random.default_rng(0).integers(ours.shape[:-1], size=(256, len(ours.shape) - 1))
        rows = ours.rows_at(states), theirs.rows_at(states)
    return bool(np.allclose(*rows, rtol=1e-9, atol=1e-15))
