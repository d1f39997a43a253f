"""Why a probability is what it is: how each finding moved it from the prior to the posterior."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pgmstudio.analysis.consultation.diagnosis import differential
from pgmstudio.analysis.consultation.inquiry import Inquiry
from pgmstudio.analysis.consultation.sentence import tell
from pgmstudio.analysis.wording.phrases import hypothesis
from pgmstudio.model import Findings
from pgmstudio.model.findings import describe, interventions
from pgmstudio.progress import Progress, unwatched

if TYPE_CHECKING:
    from pgmstudio.inference import Engine


@dataclass(frozen=True)
class Step:
    """One finding. `before` and `after` depend on the steps ahead of it; the other numbers do not."""

    node: str
    #: The finding in words.
    label: str
    before: float
    after: float
    #: The weight of evidence given all the other findings (Good, 1950): log2 of how many times likelier the
    #: finding is if the hypothesis holds than if not. It is also the change in log odds, which is all that
    #: it means for an intervention. Infinite if the finding settles the matter; None if the others do.
    bits: float | None
    #: The probability given all the other findings, or None if they are impossible without this one.
    without: float | None
    #: The probability given only this finding, or None if it is possible only after an intervention.
    alone: float | None

    @property
    def change(self) -> float:
        return self.after - self.before

    @property
    def weight(self) -> str:
        """`bits` as text: “+3.52”, “−∞”, or a dash if there is none."""
        if self.bits is None:
            return "\N{EN DASH}"
        size = "∞" if math.isinf(self.bits) else f"{abs(self.bits):.2f}"
        return "0" if size == "0.00" else ("+" if self.bits > 0 else "\N{MINUS SIGN}") + size


@dataclass(frozen=True)
class Explanation:
    node: str
    states: tuple[str, ...]
    #: The hypothesis in words.
    label: str
    prior: float
    posterior: float
    #: Interventions first, then the strongest findings. Each starts where the last ended.
    steps: tuple[Step, ...]
    sentence: str


def explain(
    engine: Engine,
    findings: Findings,
    node: str,
    states: str | Iterable[str],
    progress: Progress = unwatched,
) -> Explanation:
    """Why the node is as likely as it is to be in one of these states. Three propagations per finding."""
    engine.network.require_static("An explanation")
    engine.network.require_discrete("An explanation")
    inquiry = Inquiry(engine, findings, node, states, progress)
    prior, posterior, without, alone = inquiry.prior, inquiry.posterior, inquiry.without, inquiry.alone
    acts = interventions(findings)

    def rank(name: str) -> tuple[bool, float, str]:
        # Findings that repeat each other weigh nothing given the rest, but much alone.
        given_rest = abs(posterior.bits_above(without.get(name, posterior)))
        return name not in acts, -given_rest - abs(alone.get(name, prior).bits_above(prior)), name

    order = sorted(findings, key=rank)
    path = [prior, *(inquiry.given(order[:count]) for count in range(1, len(order))), posterior]
    steps = []
    for index, name in enumerate(order):
        rest = without.get(name)
        settled = rest is not None and math.isinf(rest.bits) and rest == posterior
        steps.append(
            Step(
                name,
                describe(engine.network[name], findings[name]),
                path[index].probability,
                path[index + 1].probability,
                None if rest is None or settled else posterior.bits_above(rest),
                None if rest is None else rest.probability,
                alone[name].probability if name in alone else None,
            )
        )
    label = hypothesis(inquiry.node, inquiry.states)
    return Explanation(
        node, inquiry.states, label, prior.probability, posterior.probability, tuple(steps), tell(inquiry)
    )


def summarise(
    engine: Engine,
    findings: Findings,
    node: str,
    states: str | Iterable[str],
    progress: Progress = unwatched,
) -> str:
    """The sentence of `explain`, for one propagation per finding, or two if no finding stands out."""
    engine.network.require_discrete("An explanation")
    return tell(Inquiry(engine, findings, node, states, progress))


def subject(
    engine: Engine, findings: Findings, node: str | None = None
) -> tuple[str, tuple[str, ...]] | None:
    """What to explain about a node, or about the leading diagnosis. None if the model has no diagnosis.

    It is the node's likeliest fault or, if it has none, the state that the findings raised most.
    """
    for line in differential(engine, findings):
        if node in (None, line.node):
            return line.node, line.states
    if node is None:
        return None
    now, before = engine.exact_query(findings)[node], engine.exact_query()[node]
    return node, (max(now, key=lambda state: (round(now[state] - before[state], 9), now[state])),)
