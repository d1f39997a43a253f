"""The choice of how the bars are worked out, and the warning when they cannot be trusted yet."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from pgmstudio.inference.methods import AUTO, METHODS

from . import needs
from .actions import Command

if TYPE_CHECKING:
    from .window import MainWindow

_NEEDS: dict[str, needs.Need] = {
    "weighting": needs.unplated,
    **dict.fromkeys(("cutset", "gibbs", "loopy"), needs.all_of(needs.unplated, needs.discrete)),
}


def method_commands(window: MainWindow) -> list[Command]:
    reasoner, jobs = window.session.reasoner, window.session.jobs

    def chosen(key: str) -> bool:
        return reasoner.method == key

    def warn() -> None:
        """Only once refining has ended, as first estimates have seldom converged."""
        beliefs = reasoner.beliefs if reasoner.fresh else None
        if beliefs is None or beliefs.converged or any(job.lane == "beliefs" for job in jobs.active):
            window.notices.dismiss("convergence")
        elif "convergence" not in window.notices.shown:
            text = f"The approximate probabilities have not converged, and may be far out. {beliefs.remark}"
            window.notices.show("convergence", "warning", text, lasting=True)

    reasoner.changed.connect(warn)
    return [
        Command(f"method_{key}", _text(key), partial(reasoner.choose, key), method.summary,
                checked=partial(chosen, key), needs=_NEEDS.get(key))
        for key, method in METHODS.items()
    ]  # fmt: skip


def _text(key: str) -> str:
    method = METHODS[key]
    kind = "exact if possible" if key == AUTO else "exact" if method.exact else "approximate"
    return f"{method.title} ({kind})"
