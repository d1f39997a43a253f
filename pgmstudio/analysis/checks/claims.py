"""Checks in words."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pgmstudio.analysis.wording.phrases import hypothesis
from pgmstudio.model import Check, Expect, Findings, Network
from pgmstudio.notation import counted, listed

if TYPE_CHECKING:
    from pgmstudio.analysis.checks.running import Outcome


def claim(net: Network, check: Check) -> str:
    """A sentence, even if the check names what the network no longer has."""
    if check.expect is Expect.INDEPENDENT:
        given = f"given {_listed(net, check.given)}" if check.given else "while nothing is known"
        return f"{_listed(net, check.nodes)} are independent {given}."
    what = subject(net, check)
    where = "with no findings" if check.case is None else f"in the case “{check.case}”"
    if check.finding is not None:
        name, state = check.finding
        state = net[name].state_label(state) if name in net else state
        where = "" if check.case is None else f" {where}"
        return f"“{_listed(net, [name])}: {state}” {check.expect.replace('-', ' ')} {what}{where}."
    if check.expect is Expect.FIRST:
        return f"{what} ranks first {where}."
    return f"{what} is between {100 * check.low:.10g}% and {100 * check.high:.10g}% {where}."


def subject(net: Network, check: Check) -> str:
    if check.node in net and set(check.states) <= set(net[check.node].states):
        return hypothesis(net[check.node], check.states)
    return f"{_listed(net, [check.node])} ({' or '.join(check.states)})"


def summary(outcomes: list[Outcome]) -> str:
    """“2 of 7 checks fail.”"""
    failing, all_of_them = sum(not each.passed for each in outcomes), counted(len(outcomes), "check")
    if len(outcomes) == 1:
        return f"The one check {'fails' if failing else 'passes'}."
    if len(outcomes) == 2 and failing != 1:
        return f"Both checks {'fail' if failing else 'pass'}."
    if failing:
        return f"{failing:,} of {all_of_them} {'fails' if failing == 1 else 'fail'}."
    return f"All {all_of_them} pass." if outcomes else "The model has no checks."


def findings_of(net: Network, check: Check, counter_example: Findings | None = None) -> Findings:
    """What to enter in order to see a check: its case, or else where it fails, with its own finding."""
    if counter_example is not None:
        findings = counter_example
    else:
        findings = {} if check.case is None else net.case(check.case).findings
    return {**findings, **dict([check.finding] if check.finding else [])}


def _listed(net: Network, names: Sequence[str]) -> str:
    return listed(net[name].label if name in net else name for name in names)
