"""What is probably wrong, what to do about it, and which test would tell most."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pgmstudio.analysis.roles import roles_of
from pgmstudio.errors import TooLarge
from pgmstudio.model import Findings, Floats, Node
from pgmstudio.model.findings import likelihood, observed_state
from pgmstudio.model.state_words import affirms
from pgmstudio.notation import Approximate, approximate
from pgmstudio.progress import Progress, unwatched

if TYPE_CHECKING:
    from pgmstudio.inference import Beliefs, Engine

#: How many nodes “the leading diagnoses” are.
LEADING = 3
#: More fault states than this are different diseases, not grades of one.
_MAX_GRADES = 5
#: Information below this is rounding error.
_NO_BITS = 1e-12
#: Fewer findings can need a larger tree, so exact beliefs do not promise exact reasons.
UNEXPLAINED = "No reasons are given, and the findings were not checked for conflict."
_NEAR_THRESHOLD = "Advice near its threshold may be wrongly given or left out."
_MEASURED = "Ranking tests and giving reasons need states, and this model has continuous nodes."
_UNRANKED = "Ranking tests and giving reasons need exact probabilities, which are out of reach here."


@dataclass(frozen=True)
class Diagnosis:
    """A line of the differential: the chance that `node` is in one of `states`, now and before findings."""

    node: str
    states: tuple[str, ...]
    label: str
    probability: float
    prior: float


@dataclass(frozen=True)
class RankedTest:
    node: str
    label: str
    bits: float
    cost: float | None

    @property
    def bits_per_cost(self) -> float | None:
        """None for a test without a cost, and infinite for a free one that tells anything."""
        if self.cost is None:
            return None
        return self.bits / self.cost if self.cost else math.inf if self.bits else 0.0


@dataclass(frozen=True)
class DueAdvice:
    node: str
    state: str
    label: str
    probability: float
    threshold: float
    message: str


@dataclass(frozen=True)
class Consultation:
    diagnoses: tuple[Diagnosis, ...]
    advice: tuple[DueAdvice, ...]
    tests: tuple[RankedTest, ...]
    #: The nodes that the tests are ranked for, and the same in words.
    targets: tuple[str, ...]
    about: str
    #: Whether any role or fault state is a guess.
    guessed: bool
    #: Whether the present probabilities are exact. `caveat` says if not, and why no tests are ranked.
    exact: bool = True
    caveat: str = ""


def diagnose(
    engine: Engine,
    findings: Findings | None = None,
    target: str | Diagnosis | None = None,
    *,
    leading: int = 1,
    per_cost: bool = False,
    progress: Progress = unwatched,
) -> Consultation:
    """The differential, advice, and tests for `target` or else the `leading` nodes still in doubt."""
    engine.network.require_static("Diagnosis")
    net, findings = engine.network, findings or {}
    if target is None and not roles_of(net).faults:
        net.require_directed("Guessing the diagnoses", "Give some nodes the role of diagnosis.")
    beliefs = engine.best_query(findings, progress)
    diagnoses = _differential(engine, beliefs, progress)
    if isinstance(target, str) and net[target].continuous:
        net.require_discrete("Ranking tests")
    if isinstance(target, Diagnosis):
        names, about = [target.node], target.label
    else:
        ranked = dict.fromkeys(each.node for each in diagnoses)
        in_doubt = [name for name in ranked if np.count_nonzero(beliefs.vector(name)) > 1]
        names = in_doubt[:leading] if target is None else [target]
        about = ", ".join(net[name].label for name in names)
    tests: tuple[RankedTest, ...] = ()
    caveat = f"{beliefs.standing}. {_NEAR_THRESHOLD} {_UNRANKED}"
    if net.continuous:
        caveat = _MEASURED if beliefs.exact else f"{beliefs.standing}. {_NEAR_THRESHOLD} {_MEASURED}"
    elif beliefs.exact:
        try:
            tests = _rank_tests(engine, findings, beliefs, [target] if target else names, per_cost, progress)
            caveat = ""
        except TooLarge as error:
            caveat = f"The probabilities are exact, but the tests could not be ranked. {error}"
    due = _advice(engine, beliefs)
    return Consultation(
        diagnoses, due, tests, tuple(names), about, roles_of(net).guessed, beliefs.exact, caveat
    )


def differential(
    engine: Engine, findings: Findings | None = None, progress: Progress = unwatched
) -> tuple[Diagnosis, ...]:
    """The diagnoses, likeliest first.

    A node's fault states are summed, unless they are rival diseases, which get a line each: that is when the
    node is the only diagnosis, has no sound state, or has more than five fault states.
    """
    engine.network.require_static("Diagnosis")
    if engine.network.undirected and not roles_of(engine.network).faults:
        return ()
    return _differential(engine, engine.best_query(findings, progress), progress)


def advice(engine: Engine, findings: Findings | None = None) -> tuple[DueAdvice, ...]:
    """The messages whose states have reached their thresholds, likeliest first."""
    return _advice(engine, engine.best_query(findings))


def rank_tests(
    engine: Engine,
    findings: Findings,
    targets: str | Iterable[str | Diagnosis],
    *,
    per_cost: bool = False,
    progress: Progress = unwatched,
) -> tuple[RankedTest, ...]:
    """The unobserved tests, by their mutual information with a target given the findings (Lindley 1956).

    A name asks which state that node is in, and a `Diagnosis` whether it holds. With several targets, a
    test's bits are the sum of its bits about each. By cost, tests that have none come last.
    """
    engine.network.require_discrete("Ranking tests")
    asked = [targets] if isinstance(targets, str) else list(targets)
    return _rank_tests(engine, findings, engine.exact_query(findings), asked, per_cost, progress)


def _differential(engine: Engine, beliefs: Beliefs, progress: Progress) -> tuple[Diagnosis, ...]:
    net, priors = engine.network, engine.best_query(None, progress)
    faults = roles_of(net).faults
    lines = []
    for name, states in faults.items():
        node, now, before = net[name], beliefs[name], priors[name]
        alone = len(faults) == 1
        if len(states) > 1 and (alone or len(states) == len(node.states) or len(states) > _MAX_GRADES):
            # A disease's name speaks for itself, but a grade such as “2” or “48 and over” needs its node's.
            titles = [node.state_label(state) for state in states]
            named = alone and not node.intervals and all(any(map(str.isalpha, each)) for each in titles)
            labelled: list[tuple[str, tuple[str, ...]]] = [
                (title if named else _label(node, (state,)), (state,))
                for title, state in zip(titles, states, strict=True)
            ]
        else:
            labelled = [(_label(node, states), states)]
        lines += [
            Diagnosis(name, group, label, share(now, group), share(before, group))
            for label, group in labelled
        ]
    return tuple(sorted(lines, key=lambda line: -line.probability))


def share(belief: dict[str, float], states: Sequence[str]) -> float:
    """Exactly 1 if no other state is possible, which a plain sum would miss by rounding."""
    total = math.fsum(belief[state] for state in states) / math.fsum(belief.values())
    return Approximate(total) if approximate(belief.values()) else total


def _label(node: Node, states: Sequence[str]) -> str:
    says = {state: affirms(node, state) for state in node.states}
    others = [says[state] for state in node.states if state not in states]
    if others == [False] and (len(states) > 1 or says[states[0]]):
        return node.label
    return f"{node.label} ({node.state_label(states[0]) if len(states) == 1 else 'faulty'})"


def _advice(engine: Engine, beliefs: Beliefs) -> tuple[DueAdvice, ...]:
    due = [
        DueAdvice(node.name, state, _label(node, (state,)), chance, each.threshold, each.message)
        for node in map(engine.network.__getitem__, roles_of(engine.network).faults)
        for state, each in node.advice.items()
        if (chance := beliefs[node.name][state]) > 0 and chance >= each.threshold * (1 - 1e-12)
    ]
    return tuple(sorted(due, key=lambda each: -each.probability))


def _rank_tests(
    engine: Engine,
    findings: Findings,
    beliefs: Beliefs,
    targets: Sequence[str | Diagnosis],
    per_cost: bool,
    progress: Progress,
) -> tuple[RankedTest, ...]:
    net = engine.network
    tests = [net[name] for name in roles_of(net).tests if not observed_state(net[name], findings.get(name))]
    if not (tests and targets):
        return ()
    starts = np.cumsum([0, *(len(test.states) for test in tests[:-1])])
    bits = np.zeros(len(tests))
    for done, target in enumerate(targets):
        cases = list(_cases(engine, findings, beliefs, target))
        if len(cases) < 2:
            continue
        rows = []
        for index, (_, supposed) in enumerate(cases):
            progress((done + index / len(cases)) / len(targets))
            given = engine.exact_query(supposed)
            rows.append(np.concatenate([given.vector(test.name) for test in tests]))
        chances = np.array([chance for chance, _ in cases])
        bits += np.add.reduceat(_information(chances, np.array(rows)), starts)
    ranked = [
        RankedTest(test.name, test.label, value if value > _NO_BITS else 0.0, test.cost)
        for test, value in zip(tests, bits.tolist(), strict=True)
    ]
    ranked.sort(key=lambda test: -test.bits)
    if per_cost:
        ranked.sort(key=lambda test: (test.cost is None, -(test.bits_per_cost or 0)))
    return tuple(ranked)


def _cases(
    engine: Engine, findings: Findings, beliefs: Beliefs, target: str | Diagnosis
) -> Iterator[tuple[float, Findings]]:
    """Each possible answer to the question about the target: its chance, and the findings with it added."""
    node = engine.network[target if isinstance(target, str) else target.node]
    belief = beliefs.vector(node.name)
    if isinstance(target, str):
        for index in np.flatnonzero(belief):
            yield belief[index], {**findings, node.name: node.states[index]}
        return
    holds = np.isin(node.states, target.states)
    if belief[holds].any() and belief[~holds].any():
        known = likelihood(node, findings[node.name]) if node.name in findings else 1.0
        for side in (holds, ~holds):
            weights = dict(zip(node.states, (known * side).tolist(), strict=True))
            yield belief[side].sum(), {**findings, node.name: weights}


def _information(chances: Floats, given: Floats) -> Floats:
    """Each result's part in the mutual information. `given` has axes `(answer, result)`."""
    joint = chances[:, None] * given
    ratio = np.divide(given, joint.sum(axis=0), out=np.ones_like(given), where=joint > 1e-300)
    parts: Floats = (joint * np.log2(ratio)).sum(axis=0)
    return parts
