"""The options of `query` that ask about several nodes at once."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from typer import Option

import pgmstudio as pgm
from pgmstudio.analysis.consultation import queries
from pgmstudio.cli.findings import named, spelt
from pgmstudio.cli.output import aligned, print_json, say
from pgmstudio.errors import StudioError
from pgmstudio.inference.methods import JUNCTION_TREE
from pgmstudio.model import Findings, Network

Names = list[str] | None


@dataclass(frozen=True)
class Question:
    """For `options.spread`. It is false if none is asked."""

    mpe: Annotated[bool, Option("--mpe", help="Print the likeliest states of all nodes together.")] = False
    best: Annotated[
        Names,
        Option("--map", metavar="NAME", help="The same for some nodes, with the rest summed out. Repeat it."),
    ] = None
    top: Annotated[int | None, Option(metavar="K", help="List the best K combinations, not only one.")] = None
    joint: Annotated[
        Names, Option(metavar="NAME", help="Print the joint table of some nodes. Repeat it.")
    ] = None

    def __post_init__(self) -> None:
        if self.joint and (self.mpe or self.best or self.top is not None):
            raise StudioError("--joint lists every combination, so it cannot go with --mpe, --map or --top.")
        if self.mpe and self.best:
            raise StudioError("Use --mpe for all nodes or --map for some, but not both.")

    def __bool__(self) -> bool:
        return bool(self.mpe or self.best or self.joint or self.top is not None)

    def answer(self, net: Network, findings: Findings, as_json: bool) -> None:
        names = [name for text in self.joint or self.best or () for name in _names(net, text)]
        purpose = "A joint table" if self.joint else "Finding the most probable states"
        net.require_static(purpose)
        net.require_discrete(purpose)
        engine = pgm.compile(net)
        case = queries.case_probability(engine, findings)
        standing = {"log_evidence": case.log_probability, "method": JUNCTION_TREE, "exact": True}
        if self.joint:
            table = queries.joint(engine, findings, names)
            if as_json:
                rows = [
                    {"states": dict(zip(table.names, row, strict=True)), "probability": p} for row, p in table
                ]
                print_json({"joint": rows, **standing})
                return
            cells = ((*row, queries.chance(math.log(p) if p else -math.inf)) for row, p in table)
            say(*aligned([(*table.names, "Probability"), *cells]))
        else:
            ranking = queries.most_probable(
                engine, findings, 1 if self.top is None else self.top, names or None
            )
            if as_json:
                rows = [{**vars(each), "probability": each.probability} for each in ranking]
                print_json({"explanations": rows, **standing})
                return
            _print_ranking(ranking)
        if findings:
            say("", case.sentence)


def _names(net: Network, text: str) -> list[str]:
    """One node's name, or several with commas between them."""
    parts = [text] if spelt(text, net.names) in net else text.split(",")
    return [named(net, part).name for part in parts]


def _print_ranking(ranking: Sequence[queries.Combination]) -> None:
    best = ranking[0].states
    rows = [("Probability", *(queries.chance(each.log_probability) for each in ranking))]
    for name, state in best.items():
        rows.append((name, *(each.states[name] + " *" * (each.states[name] != state) for each in ranking)))
    say(*aligned(rows))
    if len(ranking) > 1:
        say("", "* differs from the best, which is the first.")
