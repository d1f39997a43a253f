"""Expectations that are saved with a network, and how they follow its edits."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from pgmstudio.errors import ModelError
from pgmstudio.model.cases import Rewording, follow
from pgmstudio.model.findings import RuledOut
from pgmstudio.model.node import Node


class Expect(StrEnum):
    RANGE = "range"
    FIRST = "first"
    RAISES = "raises"
    LOWERS = "lowers"
    NEVER_LOWERS = "never-lowers"
    NEVER_RAISES = "never-raises"
    INDEPENDENT = "independent"

    @property
    def parts(self) -> tuple[str, ...]:
        """The fields of a check that this expectation reads."""
        if self is Expect.INDEPENDENT:
            return "nodes", "given"
        own = {Expect.RANGE: ("low", "high"), Expect.FIRST: ()}.get(self, ("finding",))
        return "node", "states", "case", *own


_UNSET = {
    "node": "",
    "states": (),
    "case": None,
    "low": 0,
    "high": 1,
    "finding": None,
    "nodes": (),
    "given": (),
}


@dataclass(frozen=True)
class Check:
    """What is expected of the probability that `node` is in one of `states`, or of the arcs among `nodes`.

    It holds no findings of a patient's, only the name of a saved `case`. None means no findings.
    """

    expect: Expect
    node: str = ""
    states: tuple[str, ...] = ()
    case: str | None = None
    low: float = 0.0
    high: float = 1.0
    #: The node and state whose effect is expected.
    finding: tuple[str, str] | None = None
    nodes: tuple[str, ...] = ()
    given: tuple[str, ...] = ()
    #: Why an edit left it meaningless. It fails until someone mends it.
    broken: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "expect", Expect(self.expect))
        for part in ("states", "nodes", "given"):
            object.__setattr__(self, part, tuple(dict.fromkeys(getattr(self, part))))
        parts = self.expect.parts
        for part, unset in _UNSET.items():
            if part not in parts and getattr(self, part) != unset:
                raise ModelError(f"A check of the kind “{self.expect}” takes no “{part}”.")
        if "node" in parts and not (self.node and self.states):
            raise ModelError("A check needs a node and at least one of its states.")
        if "finding" in parts and self.finding is None:
            raise ModelError("A check of what a finding does needs that finding.")
        if "nodes" in parts and len(self.nodes) < 2:
            raise ModelError("A check of independence needs at least two nodes.")
        if not 0 <= self.low <= self.high <= 1:
            raise ModelError("A check's range lies within 0 to 100% (0 to 1 in a file), lower end first.")

    def broken_by(self, reason: str) -> Check:
        """The first reason is the one that is kept."""
        return self if self.broken else replace(self, broken=reason)

    def followed(self, before: Mapping[str, Node], after: Mapping[str, Node], reword: Rewording) -> Check:
        """The check once an edit has turned the nodes `before` into those `after`."""
        reasons = []

        def moved(name: str, *states: str) -> tuple[str, ...]:
            old = before.get(name)
            if old is None or after.get(name) is old:
                return name, *states
            (new,) = reword({name: RuledOut()})
            if new not in after:
                reasons.append(f"The node “{old.label}” was deleted.")
                return name, *states
            if not (states and set(states) <= set(old.states)):
                return new, *states
            # States that are ruled out weaken under just the edits that change what a set of states means.
            if follow(old, RuledOut(*states), after, reword)[1]:
                reasons.append(f"“{old.label}: {' or '.join(states)}” was removed, merged or cut afresh.")
                return new, *states
            return new, *(str(reword({name: state})[new]) for state in states)

        node, *states = moved(self.node, *self.states)
        finding = self.finding and moved(*self.finding)
        check = replace(
            self,
            node=node,
            states=tuple(states),
            finding=(finding[0], finding[1]) if finding else None,
            nodes=self._each_once(tuple(moved(name)[0] for name in self.nodes)),
            given=tuple(moved(name)[0] for name in self.given),
        )
        return check.broken_by(reasons[0]) if reasons else self if check == self else check

    def _each_once(self, nodes: tuple[str, ...]) -> tuple[str, ...]:
        """A node may be given the name of one that was deleted, which must not stop the edit."""
        return nodes if len(set(nodes)) == len(nodes) else self.nodes
