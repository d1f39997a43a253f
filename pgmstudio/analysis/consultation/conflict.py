"""Findings that are possible together, but that tell against each other."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pgmstudio.analysis.wording.chance import spoken
from pgmstudio.analysis.wording.phrases import clause
from pgmstudio.model import Findings
from pgmstudio.model.findings import interventions, likelihood, observations
from pgmstudio.progress import Progress, unwatched

if TYPE_CHECKING:
    from pgmstudio.inference import Beliefs, Engine

#: Each finding is one more chance of a fluke, so the threshold is this many times their number.
THRESHOLD_PER_FINDING = 2.5
#: Another finding is as much to blame if it is at most this many times less at odds with the rest.
_CLOSE = 1.5


@dataclass(frozen=True)
class Conflict:
    #: The node whose finding fits the others worst.
    odd_one: str
    #: Nodes whose findings fit about as badly, so that the model cannot tell which to doubt.
    rivals: tuple[str, ...]
    #: log2 of how many times less likely the others make the odd one.
    bits: float
    #: The measure of Jensen et al. (1990) for the whole case, in bits: log2 of ∏ P(finding) / P(findings).
    overall_bits: float
    sentence: str


def conflict(
    engine: Engine, findings: Findings, threshold: float | None = None, progress: Progress = unwatched
) -> Conflict | None:
    """None unless the rest make some finding `threshold` times less likely, or the case as a whole is
    `threshold` times less likely than if its findings were unrelated. One propagation per finding.

    The second is Jensen's measure. It catches two camps of findings, but many that agree hide one that does
    not, hence the first. A finding that is merely rare is no conflict. Interventions are taken as given.
    """
    engine.network.require_static("Weighing a conflict")
    engine.network.require_discrete("Looking for conflicts")
    net, acts, seen = engine.network, interventions(findings), observations(findings)
    if len(seen) < 2:
        return None
    limit = math.log(threshold or THRESHOLD_PER_FINDING * len(seen))
    whole = engine.exact_query(findings).log_evidence
    before = engine.exact_query({name: findings[name] for name in acts})
    alone, given_rest, expected = {}, {}, {}
    for index, (name, finding) in enumerate(seen.items()):
        progress(index / len(seen))
        rest = engine.exact_query({other: kept for other, kept in findings.items() if other != name})
        chance = float(before.vector(name) @ likelihood(net[name], finding))
        # A chance too small for a float is still known by its logarithm.
        alone[name] = math.log(chance) if chance else _log_alone(engine, findings, name)
        given_rest[name] = whole - rest.log_evidence
        expected[name] = _likeliest(rest, name)
    surprise = {name: alone[name] - given_rest[name] for name in seen}
    overall, worst = sum(alone.values()) - whole, max(surprise.values())
    if max(worst, overall) < limit:
        return None

    # Two findings are always equally at odds with each other. The less likely one is named first.
    close = [name for name in seen if surprise[name] >= worst - math.log(_CLOSE)]
    odd, *rivals = sorted(close, key=lambda name: (given_rest[name], name))
    said = [clause(net[name], seen[name]) for name in (odd, *rivals)]
    if worst < limit and len(seen) > 2:
        sentence = (
            f"The findings conflict: together they are {_times(overall)} less likely than if they were "
            f"unrelated. No single one is to blame, but it fits least that {said[0]}."
        )
    elif rivals:
        more = f" (and {len(rivals) - 1} more)" if len(rivals) > 1 else ""
        sentence = (
            f"The findings conflict: that {said[0]} and that {said[1]}{more} fit the case about equally "
            f"badly. The rest of the case makes the first {_times(surprise[odd])} less likely."
        )
    else:
        state, probability = expected[odd]
        sentence = (
            f"The findings conflict. The odd one out is that {said[0]}: the others make that "
            f"{_times(surprise[odd])} less likely, "
            f"and suggest that {clause(net[odd], state)} ({spoken(probability)})."
        )
    return Conflict(odd, tuple(rivals), surprise[odd] / math.log(2), overall / math.log(2), sentence)


def _log_alone(engine: Engine, findings: Findings, name: str) -> float:
    return engine.exact_query(
        {each: findings[each] for each in (*interventions(findings), name)}
    ).log_evidence


def _likeliest(beliefs: Beliefs, name: str) -> tuple[str, float]:
    return max(beliefs[name].items(), key=lambda entry: entry[1])


def _times(log_ratio: float) -> str:
    if log_ratio > math.log(1e6):
        return "over a million times"
    return f"{float(f'{math.exp(log_ratio):.2g}'):,.0f} times"
