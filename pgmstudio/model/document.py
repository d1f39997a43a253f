"""A network with the findings now entered, which follow its edits and are saved only as a case."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from enum import Flag, auto
from operator import attrgetter
from typing import Protocol, Self

from pgmstudio.model import edits
from pgmstudio.model import findings as known
from pgmstudio.model.findings import Findings
from pgmstudio.model.network import Network
from pgmstudio.model.node import Node

_structure = attrgetter("states", "parents", "intervals")


class Change(Flag):
    """What differs between two documents, and so what must be computed again."""

    NONE = 0
    #: Names, states, intervals or arcs.
    STRUCTURE = auto()
    NUMBERS = auto()
    FINDINGS = auto()
    #: What analyses may read but inference does not, such as titles, roles, marks and drafts.
    DETAILS = auto()
    #: Positions, routes, colours and notes. Set for any change to the network, as any may alter a card.
    DRAWING = auto()
    MODEL = STRUCTURE | NUMBERS
    BELIEFS = MODEL | FINDINGS
    ALL = BELIEFS | DETAILS | DRAWING


class OverTime(Protocol):
    """Findings for many steps in time."""

    def following(self, before: Network, now: Network) -> Self:
        """The same, after an edit that may have renamed nodes or states."""


@dataclass(frozen=True)
class Document:
    network: Network = field(default_factory=Network)
    findings: Findings = field(default_factory=dict)
    #: Like the findings, it is undone with the network and never saved with it.
    sequence: OverTime | None = None

    def with_network(self, network: Network) -> Document:
        return self._moved_to(network, known.surviving(self.findings, network))

    def with_findings(self, findings: Findings) -> Document:
        for name, finding in findings.items():
            known.likelihood(self.network[name], finding)
        return replace(self, findings=dict(findings))

    def rename_node(self, old: str, new: str) -> Document:
        return self._edited(lambda network: edits.rename_node(network, old, new))

    def rename_state(self, name: str, old: str, new: str) -> Document:
        return self._edited(lambda network: edits.rename_state(network, name, old, new))

    def merge_state(self, name: str, state: str, into: str, priors: edits.Priors) -> Document:
        return self._edited(lambda network: edits.merge_state(network, name, state, into, priors))

    def _edited(self, edit: Callable[[Network], Network]) -> Document:
        """The findings go through the edit as one more case, and so follow it just as saved ones do."""
        if not self.findings:
            return self._moved_to(edit(self.network), {})
        name = edits.unused_name("present", [case.name for case in self.network.cases])
        network = edit(edits.add_case(self.network, name, self.findings))
        return self._moved_to(edits.remove_case(network, name), network.case(name).findings)

    def _moved_to(self, network: Network, findings: Findings) -> Document:
        sequence = None if self.sequence is None else self.sequence.following(self.network, network)
        return Document(network, findings, sequence)

    def change_from(self, old: Document) -> Change:
        change = Change.NONE if self.findings == old.findings else Change.FINDINGS
        if self.network is old.network:
            return change
        change |= Change.DRAWING
        if self.network.names != old.network.names:
            return change | Change.MODEL | Change.DETAILS
        if _differ(self.network, old.network, but={"nodes", "notes"}):
            change |= Change.DETAILS
        if self.network.plates != old.network.plates:
            return change | Change.MODEL
        renumbered = False
        for node, before in zip(self.network, old.network, strict=True):
            if node is before:
                continue
            if _structure(node) != _structure(before):
                return change | Change.MODEL | Change.DETAILS
            if renumbered:
                continue
            if not _same_numbers(node, before):
                change |= Change.NUMBERS | Change.DETAILS
                renumbered = True
            elif _differ(node, before, but={"position", "routes", "colour"}):
                change |= Change.DETAILS
        return change


def _same_numbers(node: Node, other: Node) -> bool:
    if node.first and other.first and not node.first.same_numbers(other.first):
        return False
    return node.distribution.same_numbers(other.distribution)


def _differ(one: Node | Network, other: Node | Network, but: set[str]) -> bool:
    names = (part.name for part in fields(one) if part.name not in but)
    # As tuples, which compare by identity first.
    return any((getattr(one, name),) != (getattr(other, name),) for name in names)
