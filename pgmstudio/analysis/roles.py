"""Which nodes are diagnoses and which are tests: as the model says or, where it is silent, by a guess."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from pgmstudio.learning.validation.targets import usual_target
from pgmstudio.model import Network, Node, Role
from pgmstudio.model.state_words import ABSENT, PRESENT, SOUND, word_for

_DIAGNOSIS = re.compile(r"diagnosis|diseases?|disorders?|faults?|class", re.IGNORECASE)
_BACKGROUND = re.compile(r"\b(age\b|sex\b|gender|smok|alcohol|visit|travel|season)", re.IGNORECASE)
#: A node with this many children stands out as a common cause of findings.
_MANY_CHILDREN = 6
#: A “yes” this usual, as for “Printer is on”, is the sound state.
_USUAL = 0.8


@dataclass(frozen=True)
class Roles:
    #: Each diagnosis, with its fault states.
    faults: Mapping[str, tuple[str, ...]]
    tests: tuple[str, ...]
    #: Whether any of this is a guess.
    guessed: bool


def roles_of(net: Network) -> Roles:
    """The model's own roles. Diagnoses, tests and a node's fault states are guessed if there are none."""
    free = [node for node in net.variables if node.role is None and len(node.states) > 1]
    diagnoses = [node for node in net.variables if node.role is Role.DIAGNOSIS and node.states]
    # Without arcs, nothing tells a cause from its signs.
    if not diagnoses and not net.undirected:
        diagnoses = _likely_diagnoses(net, free)
    faults = {node.name: node.faults or likely_faults(node) for node in diagnoses}
    signs = {child for node in diagnoses if _causes_most(net, node) for child in net.children[node.name]}
    inner = {node.name for node in free if node.parents and net.children[node.name]} - signs
    if net.learned_with:
        # Each node was a column, so it can be observed, wherever the arcs have put it.
        inner = set()
    tests = [node for node in net.variables if node.role is Role.FINDING and node.states] or [
        node for node in free if node.name not in faults and node.name not in inner
    ]
    guessed = any(node.role is None for node in (*diagnoses, *tests)) or not all(n.faults for n in diagnoses)
    return Roles(faults, tuple(node.name for node in tests), guessed)


def guess_roles(net: Network) -> Network:
    """The network with the guesses of `roles_of` written in, and all other unset roles intermediate."""
    roles = roles_of(net)
    if not roles.guessed:
        return net
    given = dict.fromkeys(roles.tests, Role.FINDING) | dict.fromkeys(roles.faults, Role.DIAGNOSIS)
    return net.with_nodes(
        replace(
            node,
            role=node.role or given.get(node.name, Role.INTERMEDIATE),
            faults=roles.faults.get(node.name, node.faults),
        )
        for node in net.variables
    )


def with_diagnosis(net: Network, name: str) -> Network:
    """The network with this node as its diagnosis, and the other roles guessed around it."""
    return guess_roles(net.with_nodes([replace(net[name], role=Role.DIAGNOSIS)]))


def likely_faults(node: Node) -> tuple[str, ...]:
    """All states but those named like “Normal” or “No”. Of two with other names, the rarer."""
    faults = tuple(state for state in node.states if word_for(node, state) not in ABSENT | SOUND)
    if len(node.states) == 2:
        shares = node.distribution.averaged(
            [
                np.full(size, 1 / size) if size else np.array([0.0, 1.0])
                for size in node.distribution.shape[:-1]
            ]
        )
        usual = len(faults) == 1 and not node.parents and shares[node.index(faults[0])] > _USUAL
        if len(faults) != 1 or (usual and word_for(node, faults[0]) in PRESENT):
            return (node.states[int(shares.argmin())],)
    return faults or node.states


def _causes_most(net: Network, node: Node) -> bool:
    return len(net.children[node.name]) >= max(_MANY_CHILDREN, len(net) / 2)


def _likely_diagnoses(net: Network, free: list[Node]) -> list[Node]:
    """The first rule that finds any: by name, the one cause of most nodes, common causes, first causes."""
    background = {node.name for node in net if _BACKGROUND.search(node.label.replace("_", " "))}
    free = [node for node in free if not node.decision]
    if net.learned_with and free:
        # Learned arcs do not run from causes to signs, so only the purpose of the model can tell.
        return [net[usual_target(net, [node.name for node in free])]]
    causes = [node for node in free if net.children[node.name] and node.name not in background]
    common = [node for node in causes if len(net.children[node.name]) >= _MANY_CHILDREN]
    first = [node for node in causes if background.issuperset(node.parents)]
    return (
        [node for node in free if _DIAGNOSIS.fullmatch(node.label)]
        or [node for node in common if _causes_most(net, node)]
        or (common if len(common) > 2 else [])
        or [node for node in first if len(likely_faults(node)) < len(node.states)]
        or first
        or causes
    )
