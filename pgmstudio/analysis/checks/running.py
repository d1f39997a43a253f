"""Runs a model's checks, and says of each what was tested and what was found."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate, combinations, pairwise, product
from typing import TYPE_CHECKING

from pgmstudio.analysis.checks.claims import claim, subject
from pgmstudio.analysis.consultation.diagnosis import differential, share
from pgmstudio.analysis.roles import roles_of
from pgmstudio.analysis.wording.figures import percents_apart
from pgmstudio.analysis.wording.phrases import clause
from pgmstudio.errors import ImpossibleFindings, ModelError, StudioError
from pgmstudio.graph.trails import active_trail
from pgmstudio.model import Check, Expect, Findings, Network, Node, RuledOut
from pgmstudio.model.findings import with_finding
from pgmstudio.notation import counted, percent
from pgmstudio.progress import Progress, stages, unwatched

if TYPE_CHECKING:
    from pgmstudio.inference import Engine

#: Probabilities that differ by less than this share of themselves are equal but for rounding.
TOLERANCE = 1e-9
#: The most combinations of further findings that a check of “never” tries.
MAX_COMBINATIONS = 500

_Sides = list[tuple[float, Mapping[str, Mapping[str, float]]]]


@dataclass(frozen=True)
class Outcome:
    check: Check
    passed: bool
    #: What is expected, and what was tested and found. They name a saved case but never give its findings.
    claim: str
    result: str
    #: Of the check's states in its case, with its finding added if it has one.
    probability: float | None = None
    #: The findings with which the check's own finding has the wrong effect.
    counter_example: Findings | None = None

    @property
    def sentence(self) -> str:
        return f"{self.claim} {self.result}"


def run_checks(engine: Engine, progress: Progress = unwatched) -> list[Outcome]:
    """An outcome for each check of the engine's network, in order. One that cannot be tested fails."""
    return [run_check(engine, check, stage) for check, stage in stages(engine.network.checks, progress)]


def run_check(engine: Engine, check: Check, progress: Progress = unwatched) -> Outcome:
    try:
        engine.network.require_static("A check")
        return _Trial(engine, check).run(progress)
    except ImpossibleFindings:
        return untested(engine.network, check, "Its findings are impossible in this model.")
    except StudioError as error:
        return untested(engine.network, check, str(error))


def untested(net: Network, check: Check, reason: str) -> Outcome:
    return Outcome(check, False, claim(net, check), f"It cannot be tested. {reason}")


class _Trial:
    def __init__(self, engine: Engine, check: Check) -> None:
        self._engine, self._net, self._check = engine, engine.network, check
        if check.broken:
            raise ModelError(check.broken)
        case = None if check.case is None else self._net.case(check.case)
        if case and case.lost:
            raise ModelError("An edit removed or weakened findings of its case, which needs an update.")
        self._findings: Findings = case.findings if case else {}
        #: The findings for which `_sides` hold: before the check's own finding is made, and after.
        self._sided: object = None
        self._sides: list[_Sides] = []

    def run(self, progress: Progress) -> Outcome:
        check = self._check
        if check.expect is Expect.INDEPENDENT:
            return self._independence()
        node = self._net[check.node]
        if len({node.index(state) for state in check.states}) == len(node.states):
            raise ModelError(f"“{node.label}” has no other state, so this is always certain.")
        if check.finding is None:
            return self._range() if check.expect is Expect.RANGE else self._rank()
        name, state = check.finding
        self._net[name].index(state)
        if name == check.node or check.node in self._findings:
            raise ModelError(f"“{node.label}” itself has a finding here.")
        if check.expect in (Expect.RAISES, Expect.LOWERS):
            before, after = self._effect(self._findings)
            passed = _direction(before, after) == (1 if check.expect is Expect.RAISES else -1)
            return self._outcome(passed, f"It {_move(before, after)}.", after)
        return self._never(progress)

    def _outcome(
        self, passed: bool, result: str, probability: float | None = None, against: Findings | None = None
    ) -> Outcome:
        return Outcome(self._check, passed, claim(self._net, self._check), result, probability, against)

    def _chance(self, findings: Findings) -> float:
        return share(self._engine.exact_query(findings)[self._check.node], self._check.states)

    def _range(self) -> Outcome:
        chance, low, high = self._chance(self._findings), self._check.low, self._check.high
        if _direction(low, chance) >= 0 >= _direction(high, chance):
            return self._outcome(True, f"It is {percent(chance)}%.", chance)
        side, bound = ("low", low) if chance < low else ("high", high)
        return self._outcome(False, f"It is {percents_apart(chance, bound)[0]}, which is too {side}.", chance)

    def _rank(self) -> Outcome:
        check, lines = self._check, differential(self._engine, self._findings)
        own = next((e for e in lines if (e.node, set(e.states)) == (check.node, set(check.states))), None)
        if own is None:
            raise ModelError(f"{subject(self._net, check)} is not one of the model's diagnoses.")
        if (rival := next((each for each in lines if each is not own), None)) is None:
            raise ModelError("There is no other diagnosis to rank it against.")
        lead = _direction(rival.probability, own.probability)
        ours, theirs = percents_apart(own.probability, rival.probability)
        standing = ("behind", "level with", "ahead of")[lead + 1]
        return self._outcome(
            lead > 0, f"It is {ours}, {standing} {rival.label} at {theirs}.", own.probability
        )

    def _effect(self, others: Findings) -> tuple[float, float]:
        """The probability while the finding's node is unobserved, and once the finding is made."""
        assert self._check.finding is not None
        name, state = self._check.finding
        return self._chance(with_finding(others, name, None)), self._chance({**others, name: state})

    def _effect_if_possible(self, others: Findings, saved: str) -> tuple[float, float] | None:
        """Bayes' rule brings in the last further finding, so settings that differ in it share queries."""
        assert self._check.finding is not None
        if saved or len(others) == len(self._findings):
            with suppress(ImpossibleFindings):
                return self._effect(others)
            return None
        (name, state), (*rest, (test, result)) = self._check.finding, others.items()
        if rest != self._sided:
            both = (with_finding(dict(rest), name, each) for each in (None, state))
            self._sided, self._sides = rest, [self._by_side(findings) for findings in both]
        chances = []
        for sides in self._sides:
            inside, outside = (weight and weight * beliefs[test][str(result)] for weight, beliefs in sides)
            if not inside + outside:
                return None
            chances.append(inside / (inside + outside))
        return chances[0], chances[1]

    def _by_side(self, findings: Findings) -> _Sides:
        """For the check's states and for the others: their chance, and the beliefs if that side is true."""
        node, states = self._net[self._check.node], self._check.states
        try:
            belief = self._engine.exact_query(findings)[node.name]
        except ImpossibleFindings:
            return [(0, {}), (0, {})]
        rest = [state for state in node.states if state not in states]
        sides: _Sides = []
        for own, other in ((states, rest), (rest, states)):
            weight, known = share(belief, own), {**findings, node.name: RuledOut(*other)}
            sides.append((weight, self._engine.exact_query(known) if weight else {}))
        return sides

    def _never(self, progress: Progress) -> Outcome:
        check, net = self._check, self._net
        assert check.finding is not None
        wrong = -1 if check.expect is Expect.NEVER_LOWERS else 1
        _, probability = self._effect(self._findings)
        taken = {check.node, check.finding[0], *self._findings}
        tests = [net[name] for name in roles_of(net).tests if name not in taken]
        depth = _depth(tests)
        settings = list(self._settings(tests, depth))
        tried = moved = 0
        for done, (others, saved) in enumerate(settings):
            progress(done / len(settings))
            if (effect := self._effect_if_possible(others, saved)) is None:
                continue
            before, after = effect
            if (direction := _direction(before, after)) == wrong:
                result = f"{self._where(others, saved)}, it {_move(before, after)}."
                return self._outcome(False, result, probability, with_finding(others, check.finding[0], None))
            tried, moved = tried + 1, moved + bool(direction)
        scope = ["alone" if check.case is None else "in that case"]
        if depth:
            scope.append(f"with {_combined(depth, len(tests))}")
        if any(saved for _, saved in settings):
            scope.append("in each saved case")
        rest = " Other combinations were not tried." if depth < len(tests) else ""
        idle = "" if moved else " It had no effect in any."
        result = f"It held in {counted(tried, 'possible situation')}: {'; '.join(scope)}.{rest}{idle}"
        return self._outcome(True, result, probability)

    def _settings(self, tests: list[Node], depth: int) -> Iterator[tuple[Findings, str]]:
        """Fewest findings first, for a simple counter-example. A saved case comes with its name."""
        for count in range(depth + 1):
            for nodes in combinations(tests, count):
                for states in product(*(node.states for node in nodes)):
                    further = {node.name: state for node, state in zip(nodes, states, strict=True)}
                    yield {**self._findings, **further}, ""
        if self._check.case is None:
            yield from ((case.findings, case.name) for case in self._net.cases)

    def _where(self, findings: Findings, saved: str) -> str:
        if saved:
            return f"In the case “{saved}”"
        further = [
            clause(self._net[name], each) for name, each in findings.items() if name not in self._findings
        ]
        return f"When {' and '.join(further)}" if further else "With no further findings"

    def _independence(self) -> Outcome:
        check, net = self._check, self._net
        if both := [name for name in check.nodes if name in check.given]:
            raise ModelError(f"“{net[both[0]].label}” is both tested and given.")
        # Only that a node is known matters to a trail, and not which state it is in.
        known = {name: next(iter(net[name].states), 0.0) for name in check.given}
        for one, other in combinations(check.nodes, 2):
            if trail := active_trail(net, one, other, known):
                return self._outcome(False, f"This trail is open: {trail.text}.")
        return self._outcome(True, "Every trail between them is blocked, whatever the tables say.")


def _depth(tests: list[Node]) -> int:
    """How many of these tests can be combined, in every way, within `MAX_COMBINATIONS`."""
    # Each further test at least doubles the combinations, so deeper ones need not be counted.
    ways = [1] + [0] * min(len(tests), MAX_COMBINATIONS.bit_length())
    for test in tests:
        ways = [1, *(same + fewer * len(test.states) for fewer, same in pairwise(ways))]
    return sum(total <= MAX_COMBINATIONS for total in accumulate(ways)) - 1


def _combined(depth: int, tests: int) -> str:
    if tests == 1:
        return "the one other test"
    most = "every combination" if depth == tests else "any one" if depth == 1 else f"up to {depth}"
    return f"{most} of the {tests:,} other tests"


def _direction(before: float, after: float) -> int:
    """1 for a rise, −1 for a fall, and 0 for no change beyond rounding."""
    return 0 if math.isclose(before, after, rel_tol=TOLERANCE) else 1 if after > before else -1


def _move(before: float, after: float) -> str:
    start, end = percents_apart(before, after)
    return (f"falls from {start} to {end}", f"stays at {start}", f"rises from {start} to {end}")[
        _direction(before, after) + 1
    ]
