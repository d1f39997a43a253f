"""New checks from what is on screen, and changes to a check that need more than one field set."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from pgmstudio.analysis.consultation.diagnosis import differential, share
from pgmstudio.analysis.roles import likely_faults, roles_of
from pgmstudio.errors import ModelError
from pgmstudio.model import Check, Expect, Findings, Network, edits
from pgmstudio.model.findings import Do, observed_state

if TYPE_CHECKING:
    from pgmstudio.inference import Engine

_CASELESS = (Expect.INDEPENDENT, Expect.NEVER_LOWERS, Expect.NEVER_RAISES)


def propose(
    engine: Engine, findings: Findings, selected: Sequence[str] = (), expect: Expect | None = None
) -> Check:
    """A check on the selected nodes, or else on the leading diagnosis. `add_proposed` gives it its case."""
    net, expect = engine.network, expect or usual_kind(findings, selected)
    if expect is Expect.INDEPENDENT:
        if len(selected) < 2:
            raise ModelError("Select two or more nodes first. Other nodes with findings are taken as given.")
        known = (
            name for name, each in findings.items() if net[name].continuous or observed_state(net[name], each)
        )
        return Check(expect, nodes=tuple(selected), given=tuple(n for n in known if n not in selected))
    about = next((name for name in selected if name not in findings), None)
    lines = (each for each in differential(engine, findings) if each.node not in findings)
    if line := next((each for each in lines if about in (None, each.node)), None):
        node, states = line.node, line.states
    elif about is not None and expect is not Expect.FIRST:
        node, states = about, likely_faults(net[about])[:1]
    else:
        raise ModelError(
            f"First select a {'diagnosis' if expect is Expect.FIRST else 'node'} with no finding."
        )
    if expect is Expect.FIRST:
        return Check(expect, node, states)
    if expect is Expect.RANGE:
        return Check(expect, node, states, None, *_around(share(engine.exact_query(findings)[node], states)))
    if (finding := _finding(net, findings, selected)) is None:
        raise ModelError("Enter the finding first, by clicking its state on a card.")
    return Check(expect, node, states, finding=finding)


def add_proposed(net: Network, check: Check, findings: Findings) -> Network:
    """The findings become a new case only if the check needs them and no case has them."""
    if _needs_case(check.expect, check.finding, findings):
        if (name := saved_as(net, findings)) is None:
            name = edits.unused_name("Checked case", [case.name for case in net.cases])
            net = edits.add_case(net, name, findings)
        check = replace(check, case=name)
    if check in net.checks:
        raise ModelError("The model already has this check.")
    return edits.add_check(net, check)


def saves_case(net: Network, findings: Findings, selected: Sequence[str], expect: Expect | None) -> bool:
    """Whether adding the proposed check would put these findings into the model."""
    expect = expect or usual_kind(findings, selected)
    finding = _finding(net, findings, selected) if "finding" in expect.parts else None
    return _needs_case(expect, finding, findings) and saved_as(net, findings) is None


def saved_as(net: Network, findings: Findings) -> str | None:
    return next((case.name for case in net.cases if case.findings == findings and not case.lost), None)


def with_node(net: Network, check: Check, name: str) -> Check:
    return check if name == check.node else replace(check, node=name, states=_risk(net, name))


def with_expectation(net: Network, check: Check, expect: Expect) -> Check:
    """The check as another kind. It keeps what both kinds have, and the rest is a starting point."""
    if expect is check.expect:
        return check
    named = (check.node, *(check.finding or ())[:1], *check.nodes)
    names = list(dict.fromkeys(n for n in (*named, *roles_of(net).tests, *net.names) if n in net))
    names = [name for name in names if net[name].states or expect is Expect.INDEPENDENT]
    if len(names) < 2:
        raise ModelError("That needs a model with at least two nodes.")
    if expect is Expect.INDEPENDENT:
        return Check(expect, nodes=tuple(names[:2]))
    states = check.states if names[0] == check.node else _risk(net, names[0])
    finding = (check.finding or (names[1], net[names[1]].states[0])) if "finding" in expect.parts else None
    return Check(expect, names[0], states, check.case, finding=finding)


def usual_kind(findings: Findings, selected: Sequence[str]) -> Expect:
    """What is proposed when no kind is asked for."""
    return Expect.INDEPENDENT if sum(name not in findings for name in selected) > 1 else Expect.RANGE


def _risk(net: Network, name: str) -> tuple[str, ...]:
    faults = net[name].faults or likely_faults(net[name])
    return faults if len(faults) < len(net[name].states) else faults[:1]


def _finding(net: Network, findings: Findings, selected: Sequence[str]) -> tuple[str, str] | None:
    """The state seen on a selected node, or else the one entered last."""
    for name in (*selected, *reversed(list(findings))):
        finding = findings.get(name)
        if not isinstance(finding, Do) and (state := observed_state(net[name], finding)):
            return name, state
    return None


def _needs_case(expect: Expect, finding: tuple[str, str] | None, findings: Findings) -> bool:
    return expect not in _CASELESS and len(findings) > (finding is not None)


def _around(chance: float) -> tuple[float, float]:
    """Round ends about five points either side, and closer near 0 and 1, where five points is a lot."""
    margin = min(0.05, chance / 2, (1 - chance) / 2)
    if margin < 1e-9:
        return (0.0, 1e-8) if chance < 0.5 else (1 - 1e-8, 1.0)
    scale = 10 ** -math.floor(math.log10(margin))
    return math.floor((chance - margin) * scale) / scale, math.ceil((chance + margin) * scale) / scale
