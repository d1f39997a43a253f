"""A test's figures in words, the same for the window and the command line."""

import math

from pgmstudio.learning.validation.metrics import Roc, Scores, Share
from pgmstudio.notation import percent


def amount(cases: float) -> str:
    """Weights need not be whole."""
    return f"{cases:,.2f}".removesuffix(".00")


def in_cases(cases: float) -> str:
    return f"{amount(cases)} case{'' if cases == 1 else 's'}"


def rate(share: Share) -> str:
    return f"{percent(share.value)}%" if share.whole else "–"


def rate_in_full(share: Share) -> str:
    if not share.whole:
        return "unknown, as there are no such cases"
    # Near 0 or 100, whole numbers would hide where the interval ends.
    for decimals in range(5):
        low, high = (percent(end, decimals) for end in share.interval)
        if low != high and not {low[0], high[0]} & {"<", ">"}:
            break
    return f"{rate(share)} ({amount(share.part)} of {amount(share.whole)}; 95% interval {low}–{high}%)"


def area(roc: Roc | None) -> str:
    if roc is None:
        return "no AUC: it needs cases with and without this state"
    low, high = roc.interval
    return f"AUC {roc.auc:.3f}" + ("" if math.isnan(low) else f" (95% interval {low:.3f}–{high:.3f})")


def verdict(scores: Scores) -> str:
    commonest = scores.target.states[int(scores.frequencies.argmax())]
    return (
        f"The model named the right state of “{scores.target.label}” in {percent(scores.accuracy)}% of "
        f"{in_cases(scores.cases)}; always guessing “{commonest}” is right in "
        f"{percent(scores.baseline.accuracy)}%."
    )


def beside_baseline(scores: Scores) -> dict[str, tuple[str, str]]:
    """Each overall figure, for the model and for guessing."""
    model, guess = (
        (f"{percent(each.accuracy)}%", f"{each.brier:.3f}", f"{each.log_loss:.3f}".replace("inf", "∞"))
        for each in (scores, scores.baseline)
    )
    return dict(zip(("Accuracy", "Brier score", "Log loss"), zip(model, guess, strict=True), strict=True))
