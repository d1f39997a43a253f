"""The options of `query` that ask about several nodes at once."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from rich.cells import cell_len
from typer import Option

from pgmstudio.analysis.consultation import queries
from pgmstudio.cli.findings import spelt
from pgmstudio.cli.text import printable
from pgmstudio.errors import StudioError
from pgmstudio.model import Findings, Network

if TYPE_CHECKING:
    from pgmstudio.inference import Engine

Mpe = Annotated[bool, Option("--mpe", help="Print the most probable states of all nodes together.")]
Map = Annotated[
    list[str] | None,
    Option("--map", metavar="NODE", help="The same for some nodes, with the rest summed out. Repeat it."),
]
Top = Annotated[int | None, Option("--top", metavar="K", help="List the best K combinations, not only one.")]
Joint = Annotated[
    list[str] | None,
    Option("--joint", metavar="NODE", help="Print the joint table of some nodes. Repeat it for each."),
]


@dataclass(frozen=True)
class Asked:
    """The joint table of `names` if `count` is None, or else their best combinations."""

    names: list[str] | None
    count: int | None

    def answer(self, engine: Engine, findings: Findings, as_json: bool) -> None:
        case = queries.case_probability(engine, findings)
        if self.count is None:
            table = queries.joint(engine, findings, self.names or ())
            if as_json:
                rows = [
                    {"states": dict(zip(table.names, row, strict=True)), "probability": p} for row, p in table
                ]
                return _print_json("joint", rows, case)
            logs = ((row, math.log(p) if p else -math.inf) for row, p in table)
            print_columns(
                [(*table.names, "Probability"), *((*row, queries.chance(log)) for row, log in logs)]
            )
        else:
            ranking = queries.most_probable(engine, findings, self.count, self.names)
            if as_json:
                rows = [{**vars(each), "probability": each.probability} for each in ranking]
                return _print_json("explanations", rows, case)
            _print_ranking(ranking)
        if findings:
            print(f"\n{case.sentence}")
        return None


def asked(
    net: Network, mpe: bool, best: list[str] | None, top: int | None, joint: list[str] | None
) -> Asked | None:
    """The question that these options put, if they put one."""
    if joint and (mpe or best or top is not None):
        raise StudioError("--joint lists every combination, so it cannot go with --mpe, --map or --top.")
    if mpe and best:
        raise StudioError("Use --mpe for all nodes or --map for some, but not both.")
    if not (mpe or best or joint or top is not None):
        return None
    names = [name for text in joint or best or () for name in _names(net, text)]
    return Asked(names or None, None if joint else 1 if top is None else top)


def _names(net: Network, text: str) -> list[str]:
    """One node's name, or several with commas between them."""
    parts = [text] if spelt(text, net.names) in net else text.split(",")
    return [net[spelt(part, net.names)].name for part in parts]


def _print_json(key: str, rows: list[dict[str, Any]], case: queries.CaseProbability) -> None:
    answer = {key: rows, "log_evidence": case.log_probability, "method": "junction-tree", "exact": True}
    print(json.dumps(answer, indent=2))


def _print_ranking(ranking: Sequence[queries.Combination]) -> None:
    best = ranking[0].states
    rows = [("Probability", *(queries.chance(each.log_probability) for each in ranking))]
    for name, state in best.items():
        rows.append((name, *(each.states[name] + " *" * (each.states[name] != state) for each in ranking)))
    print_columns(rows)
    if len(ranking) > 1:
        print("\n* differs from the best, which is the first.")


def print_columns(rows: Iterable[Sequence[str]]) -> None:
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        print("  ".join(padded).rstrip())
