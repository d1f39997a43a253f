"""Whether an answer rests on numbers that nobody has given."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from pgmstudio.analysis.sensitivity.entries import Points, Sensitivity, sensitivity
from pgmstudio.errors import ModelError, TooLarge
from pgmstudio.graph.independence import requisite
from pgmstudio.model import Findings, Mark

if TYPE_CHECKING:
    from pgmstudio.inference import Engine

#: A placeholder counts if some value of it would move the answer by this share of its distance from 0 or 1.
_TELLING = 0.01


def leaned_on(found: Sensitivity) -> tuple[str, ...]:
    """The nodes whose placeholders matter to the answer.

    A placeholder passes nothing on, and so hides the effect of another beside it. Such neighbours count
    whenever the arcs let them matter, as do the nodes that were left out.
    """
    net, curves = found.network, found.curves
    least = _TELLING * min(found.probability, 1 - found.probability)
    telling = curves.placeholder & (found.widths(Points(1)) > least)
    names = {found.names[owner] for owner in np.unique(curves.owner[telling])}
    blank = {
        name for name in (*found.names, *found.left_out) if net[name].distribution.mark == Mark.PLACEHOLDER
    }
    names |= blank.intersection(found.left_out)
    names |= {name for arc in net.arcs if blank.issuperset(arc) for name in arc}
    return tuple(name for name in net.names if name in names)


def placeholder_warning(found: Sensitivity) -> str:
    """A sentence, or nothing."""
    if not (names := leaned_on(found)):
        return ""
    return f"The answer for {found.subject} leans on numbers that are placeholders: {found.listed(names)}."


def warning_for(engine: Engine, findings: Findings, name: str, states: tuple[str, ...]) -> str:
    """The same, without any propagation where the arcs show that no placeholder can matter."""
    net = engine.network
    blank = {node.name for node in net if node.distribution.mark == Mark.PLACEHOLDER}
    if not (blank and blank & requisite(net, name, findings)):
        return ""
    try:
        return placeholder_warning(sensitivity(engine, findings, name, states))
    except (ModelError, TooLarge):
        return "This answer may lean on numbers that are placeholders. Problems lists them."
