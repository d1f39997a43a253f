"""A distribution that is not a table, in the terms in which the expert gave it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from pgmstudio.model import Floats, Network, Node, entry
from pgmstudio.model.kinds import Additive
from pgmstudio.model.kinds.component import Component
from pgmstudio.model.kinds.diagnostic import DiagnosticTest
from pgmstudio.model.kinds.formula import Formula
from pgmstudio.model.kinds.gate import Gate
from pgmstudio.model.kinds.logit import Logit

#: A parent and one of its states, or None for what holds whatever the parents do.
Source = tuple[str, str] | None


@dataclass(frozen=True)
class Effects:
    """An additive distribution's numbers by name, and what they are called."""

    rows: dict[Source, dict[str, float]]
    neutral: dict[str, float]
    block_name: str
    base_name: str


def terms(net: Network, name: str) -> list[tuple[str, str]]:
    """What defines a node's kind, as names with their values. Parents without effect are left out."""
    node = net[name]
    kind = node.distribution
    lines = list(settings(node, node.states).items())
    if isinstance(kind, DiagnosticTest):
        lines.append(("positive result", node.states[kind.positive]))
        for parent, having in zip(node.parents, kind.having, strict=True):
            states = (
                state if share == 1 else f"{state} ({entry.shown(share)} of it)"
                for state, share in zip(net[parent].states, having.tolist(), strict=True)
                if share
            )
            lines.append((f"the condition in {net[parent].label}", ", ".join(states) or "no state"))
    elif isinstance(kind, Additive):
        own = effects(net, name, isinstance(kind, Logit) and kind.ratios)

        def written(row: dict[str, float]) -> str:
            show = entry.shown if isinstance(kind, Gate) else "{:.6g}".format
            return ", ".join(f"{state} {show(number)}" for state, number in row.items())

        lines.append((own.base_name, written(own.rows[None])))
        aside = ", without the leak" if isinstance(kind, Gate) else ""
        lines += [
            (f"{own.block_name} {net[source[0]].label} = {source[1]}{aside}", written(row))
            for source, row in own.rows.items()
            if source is not None and row != own.neutral
        ]
    return lines


def settings(node: Node, states: Collection[str]) -> dict[str, str]:
    match kind := node.distribution:
        case Formula():
            return {"formula": kind.text}
        case Gate():
            order = (node.states[index] for index in kind.severity)
            return {"order of severity": ", ".join(state for state in order if state in states)}
        case Logit():
            return {"reference state": node.states[kind.reference]}
        case Component():
            return {
                "mission time": f"{kind.time:.12g} {kind.time_unit}",
                "unit of the failure rate": kind.rate_unit,
                "working state": node.states[kind.working],
            }
        case DiagnosticTest() if kind.ratios:
            return dict(zip(("LR+", "LR−"), (f"{ratio:.12g}" for ratio in kind.pair), strict=True))
        case DiagnosticTest():
            rates = (f"{100 * rate:.10g}%" for rate in kind.pair)
            return dict(zip(("sensitivity", "specificity"), rates, strict=True))
    return {}


def effects(net: Network, name: str, ratios: bool) -> Effects:
    """A regression is read as weights or as `ratios`, whichever way it was typed."""
    node = net[name]
    kind = node.distribution
    assert isinstance(kind, Additive)
    blocks: Sequence[Floats] = kind.blocks
    base, neutral, names = kind.base, kind.neutral, ("effect of", "leak")
    hidden = None
    if isinstance(kind, Component):
        names, hidden = ("factor for", "failure rate"), kind.working
    elif isinstance(kind, Logit):
        read = np.exp if ratios else np.asarray
        blocks, base = [read(block) for block in kind.weights], read(kind.intercepts)
        neutral, hidden = read(np.zeros(len(base))), kind.reference
        names = ("odds ratio of", "baseline odds") if ratios else ("weight of", "intercept")

    def named(row: Floats) -> dict[str, float]:
        return {state: float(row[index]) for index, state in enumerate(node.states) if index != hidden}

    rows: dict[Source, dict[str, float]] = {
        (parent, state): named(row)
        for parent, block in zip(node.parents, blocks, strict=True)
        for state, row in zip(net[parent].states, block, strict=True)
    }
    return Effects({**rows, None: named(base)}, named(neutral), *names)
