"""Which saved cases and checks get another answer from a new version of their model."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from pgmstudio.analysis.checks.running import Outcome, run_check
from pgmstudio.analysis.roles import roles_of
from pgmstudio.analysis.versions.renames import follow_renames
from pgmstudio.analysis.wording.figures import percents_apart
from pgmstudio.analysis.wording.phrases import hypothesis
from pgmstudio.errors import ImpossibleFindings
from pgmstudio.model import Case, Check, Findings, Network
from pgmstudio.model.findings import surviving
from pgmstudio.notation import counted
from pgmstudio.progress import Progress, unwatched

if TYPE_CHECKING:
    from pgmstudio.inference import Beliefs, Engine

#: A probability has moved if by this much, or by this share of its distance from 0 or 1.
_POINTS, _SHARE = 0.001, 0.01
_ROUNDING = 1e-14


@dataclass(frozen=True)
class Shift:
    node: str
    state: str
    old: float
    new: float


@dataclass(frozen=True)
class ChangedAnswer:
    #: The case's name, or what the check expects.
    subject: str
    #: The chief thing that changed, and how it read before and after.
    what: str
    old: str
    new: str
    #: The node to look at, if there is one.
    node: str | None = None
    #: For a case, the largest move of each node that moved: diagnoses first, and then the largest first.
    shifts: tuple[Shift, ...] = ()

    @property
    def sentence(self) -> str:
        return f"{self.subject}: {self.what} was {self.old}, and is now {self.new}."


@dataclass(frozen=True)
class Answers:
    """False if no answer changes."""

    cases: tuple[ChangedAnswer, ...]
    checks: tuple[ChangedAnswer, ...]
    #: How many could be put to both versions.
    cases_asked: int
    checks_asked: int

    def __bool__(self) -> bool:
        return bool(self.cases or self.checks)

    @property
    def summary(self) -> str:
        kinds = (self.cases, self.cases_asked, "case"), (self.checks, self.checks_asked, "check")
        parts = [f"{len(changed)} of {counted(asked, noun)}" for changed, asked, noun in kinds if asked]
        if not parts:
            return "There are no saved cases or checks to put to both versions."
        if not self:
            return f"No answer changes, in {' and '.join(part.removeprefix('0 of ') for part in parts)}."
        return f"The answer changes in {' and '.join(parts)}."


def changed_answers(old: Engine, new: Engine, progress: Progress = unwatched) -> Answers:
    """Each version answers its own case of a name. What only the new one has is put to both."""
    for engine in (old, new):
        engine.network.require_discrete("Comparing versions")
    old = old.for_network(follow_renames(old.network, new.network).network)
    asked = list(_shared_cases(old.network, new.network))
    faults = {name: states for name, states in roles_of(new.network).faults.items() if name in old.network}
    cases: list[ChangedAnswer] = []
    for done, (case, findings) in enumerate(asked):
        progress(done / len(asked) / 2)
        before, after = _beliefs(old, findings), _beliefs(new, case.findings)
        if before is not None and after is not None:
            cases += _moved(case, new.network, faults, before, after)
        elif before is not after:
            could, can = ("impossible" if each is None else "possible" for each in (before, after))
            cases.append(ChangedAnswer(case.name, "the case", could, can))
    shared, checks = list(_shared_checks(old.network, new.network)), []
    for done, (earlier, check) in enumerate(shared):
        progress((1 + done / len(shared)) / 2)
        was, now = run_check(old, earlier), run_check(new, check)
        if was.passed != now.passed:
            subject = now.claim.removesuffix(".")
            checks.append(
                ChangedAnswer(subject, "the check", _verdict(was), _verdict(now), check.node or None)
            )
    return Answers(tuple(cases), tuple(checks), len(asked), len(shared))


def _shared_checks(old: Network, new: Network) -> Iterator[tuple[Check, Check]]:
    """The new version's checks that mean something to the old, each as the old one has it."""
    cases = {None, *(case.name for case in old.cases)}
    for check in new.checks:
        names = {check.node, *check.nodes, *check.given, *(check.finding or ())[:1]} - {""}
        if check in old.checks:
            yield check, check
        elif check.case in cases and all(name in old for name in names):
            yield replace(check, broken=""), check


def _verdict(outcome: Outcome) -> str:
    result = outcome.result.removesuffix(".")
    return f"{'passing' if outcome.passed else 'failing'} ({result[:1].lower()}{result[1:]})"


def _shared_cases(old: Network, new: Network) -> Iterator[tuple[Case, Findings]]:
    """The new version's cases, each with the findings to put to the old."""
    earlier = {case.name: case.findings for case in old.cases}
    for case in new.cases:
        if case.name in earlier:
            yield case, earlier[case.name]
        elif surviving(case.findings, old) == case.findings:
            yield case, case.findings


def _beliefs(engine: Engine, findings: Findings) -> Beliefs | None:
    try:
        return engine.exact_query(findings)
    except ImpossibleFindings:
        return None


def _moved(
    case: Case, net: Network, faults: dict[str, tuple[str, ...]], before: Beliefs, after: Beliefs
) -> Iterator[ChangedAnswer]:
    shifts = []
    for name in filter(before.__contains__, net.names):
        was, now = before[name], after[name]
        states = sorted(now, key=lambda state: state not in faults.get(name, ()))
        moves = filter(_noticeable, (Shift(name, state, was.get(state, 0), now[state]) for state in states))
        # Rounded, so that of two states that mirror each other the fault, or the first, is named.
        if largest := max(moves, key=lambda shift: round(abs(shift.new - shift.old), 12), default=None):
            shifts.append(largest)
    if not shifts:
        return
    shifts.sort(key=lambda shift: (shift.node not in faults, -abs(shift.new - shift.old)))

    def fault(beliefs: Beliefs, name: str) -> float:
        return sum(beliefs[name].get(state, 0) for state in faults[name])

    led, leads = (max(faults, key=lambda name: fault(each, name), default="") for each in (before, after))
    if led != leads and fault(after, leads) > fault(after, led) + _ROUNDING:
        old, new = (
            f"{net[name].label} ({percents_apart(fault(before, name), fault(after, name))[side]})"
            for side, name in enumerate((led, leads))
        )
        yield ChangedAnswer(case.name, "the leading diagnosis", old, new, leads, tuple(shifts))
    else:
        first = shifts[0]
        old, new = percents_apart(first.old, first.new)
        what = hypothesis(net[first.node], [first.state])
        yield ChangedAnswer(case.name, what, old, new, first.node, tuple(shifts))


def _noticeable(shift: Shift) -> bool:
    margin = min(shift.old, shift.new, 1 - shift.old, 1 - shift.new)
    return abs(shift.new - shift.old) > max(min(_POINTS, _SHARE * margin), _ROUNDING)
