"""The plain words for why a probability moved. Each claim is made only if the numbers bear it out."""

from pgmstudio.analysis.consultation.inquiry import Inquiry
from pgmstudio.analysis.wording.chance import Chance, spoken
from pgmstudio.analysis.wording.phrases import clause, hypothesis
from pgmstudio.model.findings import Do, observed_state

#: Odds that differ by less than this many bits (3.5%) are about the same.
_SLIGHT_BITS = 0.05
#: A finding is worth a mention if it changes the odds by this many bits (23%).
_NOTABLE_BITS = 0.3
#: A finding is the main reason only if it weighs this many times as much as the next.
_DOMINANCE = 2


def tell(inquiry: Inquiry) -> str:
    prior, posterior, node = inquiry.prior, inquiry.posterior, inquiry.node
    subject = hypothesis(node, inquiry.states)
    own = inquiry.findings.get(node.name)
    if not inquiry.findings:
        return f"{subject} stands at {_say(prior)} before any finding."
    if isinstance(own, Do):
        return f"{subject} is at {_say(posterior)} by intervention: {clause(node, own)}."
    if own is not None and observed_state(node, own) is not None:
        return f"{subject} is at {_say(posterior)} because it was observed that {clause(node, own)}."
    if not _differ(posterior, prior, _SLIGHT_BITS):
        return f"{subject} {_unmoved(inquiry)}"
    sign = 1 if posterior.bits > prior.bits else -1
    moved = f"{subject} {'rose' if sign > 0 else 'fell'} from {_say(prior)} to {_say(posterior)}"
    return moved + _reasons(inquiry, sign) + _objection(inquiry, sign)


def _unmoved(inquiry: Inquiry) -> str:
    prior, posterior = inquiry.prior, inquiry.posterior
    if posterior.probability in (0, 1) and prior == posterior:
        return f"was at {_say(prior)} before any finding, and still is."
    stays = f"stays at {'' if _say(prior) == _say(posterior) else 'about '}{_say(posterior)}"
    alone = {name: each for name, each in inquiry.alone.items() if _differ(each, prior, _NOTABLE_BITS)}
    if not alone:
        return f"{stays}: the findings make little or no difference to it."
    up = max(alone, key=lambda name: alone[name].bits)
    down = min(alone, key=lambda name: alone[name].bits)
    if alone[up].bits > prior.bits > alone[down].bits:
        return (
            f"{stays}, because the findings pull opposite ways. It would be {_say(alone[up])} knowing only "
            f"that {_clause(inquiry, up)}, and {_say(alone[down])} "
            f"knowing only that {_clause(inquiry, down)}."
        )
    name = up if alone[up].bits > prior.bits else down
    return (
        f"{stays}. It would be {_say(alone[name])} knowing only that {_clause(inquiry, name)}, "
        "but the rest of the case cancels that."
    )


def _reasons(inquiry: Inquiry, sign: int) -> str:
    if len(inquiry.findings) == 1:
        return f", because {_clause(inquiry, next(iter(inquiry.findings)))}."
    without, posterior = inquiry.without, inquiry.posterior
    weights = {name: sign * posterior.bits_above(each) for name, each in without.items()}
    first, *others = sorted(without, key=lambda name: sign * without[name].bits)
    if _past_halfway(inquiry, without[first], sign):
        return _shared(inquiry, sign, without[first])
    if not others or weights[first] > _DOMINANCE * weights[others[0]]:
        kind = "intervention" if isinstance(inquiry.findings[first], Do) else "finding"
        return (
            f", mainly because {_clause(inquiry, first)}. "
            f"Without that {kind} it would be {_say(without[first])}."
        )
    second = others[0]
    more = len(others) > 1 and weights[first] <= _DOMINANCE * weights[others[1]]
    return (
        f", {'for several reasons, among them that' if more else 'because'} {_clause(inquiry, first)} and "
        f"{_clause(inquiry, second)}. Without the first it would be {_say(without[first])}, "
        f"and without the second {_say(without[second])}."
    )


def _shared(inquiry: Inquiry, sign: int, weakest: Chance) -> str:
    """No finding is needed for most of the change: they repeat each other, or each adds a little."""
    alone = inquiry.alone
    ranked = sorted(alone, key=lambda name: -sign * alone[name].bits)
    enough = [name for name in ranked if _past_halfway(inquiry, alone[name], sign)]
    bound = "" if weakest.probability in (0, 1) else " or more" if sign > 0 else " or less"
    # Leaving out an intervention has no answer if an observation depends on it.
    each = "finding" if len(inquiry.without) == len(inquiry.findings) else "observation"
    robust = f"Without any one {each} it would still be {_say(weakest)}{bound}."
    if len(enough) > 1:
        first, second = enough[:2]
        return (
            f", on findings that back each other up: that {_clause(inquiry, first)} "
            f"({_say(alone[first])} on its own) and that {_clause(inquiry, second)} "
            f"({_say(alone[second])}). {robust}"
        )
    if sign * alone[ranked[0]].bits_above(inquiry.prior) < _SLIGHT_BITS:
        return f", on several findings together. {robust}"
    return (
        f", on several findings together. The strongest alone is that {_clause(inquiry, ranked[0])}, "
        f"which gives {_say(alone[ranked[0]])}. {robust}"
    )


def _objection(inquiry: Inquiry, sign: int) -> str:
    without, posterior = inquiry.without, inquiry.posterior
    name = max(without, key=lambda name: sign * without[name].bits)
    least = min(max(abs(posterior.bits_above(inquiry.prior)) / 10, _NOTABLE_BITS), 1)
    if sign * without[name].bits_above(posterior) < 0 or not _differ(without[name], posterior, least):
        return ""
    return f" Pulling the other way, {_clause(inquiry, name)} ({_say(without[name])} without that)."


def _past_halfway(inquiry: Inquiry, chance: Chance, sign: int) -> bool:
    return sign * (chance.probability - (inquiry.prior.probability + inquiry.posterior.probability) / 2) > 0


def _differ(one: Chance, other: Chance, bits: float) -> bool:
    """Whether the odds are this far apart and a reader would see it."""
    return abs(one.bits_above(other)) >= bits and _say(one) != _say(other)


def _say(chance: Chance) -> str:
    return spoken(chance.probability)


def _clause(inquiry: Inquiry, name: str) -> str:
    return clause(inquiry.network[name], inquiry.findings[name])
