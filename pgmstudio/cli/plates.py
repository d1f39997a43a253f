"""What `query` adds for a model with plates."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import pgmstudio as pgm
from pgmstudio.cli.output import tell
from pgmstudio.errors import StudioError
from pgmstudio.model import Findings, Network
from pgmstudio.notation import percent

if TYPE_CHECKING:
    from pgmstudio.inference import Engine
    from pgmstudio.inference.plates.items import Items, Total

Rows = Annotated[Path | None, Option("--rows", metavar="FILE", help="Bind the model's plate to this table.")]
Above = Annotated[
    float | None,
    Option("--above", metavar="X", help="Give the chance that each total over a plate passes X."),
]


def bound(net: Network, rows: Path | None, above: float | None) -> Network:
    if not net.plates and (rows is not None or above is not None):
        raise StudioError("--rows and --above are for a model with a plate.")
    if rows is None:
        return net
    plates = [plate for plate in net.plates if plate.lacks_rows] or net.plates
    if len(plates) > 1:
        raise StudioError("--rows binds one plate, and several could be meant. Use pgmstudio.bind.")
    from pgmstudio.data import Dataset
    from pgmstudio.data.binding import binding_notes

    net = pgm.bind(net, plates[0].name, dataset := Dataset.of(rows))
    tell(*binding_notes(net, plates[0].name, dataset))
    if not net.plate(plates[0].name).columns:
        raise StudioError(f"No column of {rows.name} matches a node of the plate “{plates[0].name}”.")
    return net


def as_plain(engine: Engine, findings: Findings, above: float | None) -> dict[str, Any]:
    return {
        plate.name: {
            "count": plate.count,
            "labels": [plate.label(item) for item in range(plate.count)],
            "nodes": {name: _node(engine.items(name, findings), above) for name in plate.nodes},
        }
        for plate in engine.network.plates
    }


def in_words(engine: Engine, findings: Findings, above: float | None) -> Iterator[str]:
    for plate in engine.network.plates:
        yield f"{plate.caption}: the probabilities above in {', '.join(plate.nodes)} are for a further item."
        for name in plate.nodes:
            items = engine.items(name, findings)
            for state in items.node.states or (None,):
                total = items.total(state)
                what = f"{name} = {state}" if state else name
                line = f"  Total of {what}: mean {total.mean:.4g}, sd {total.sd:.4g}"
                if above is not None:
                    line += f"; above {above:g}: {'' if total.exact else '≈'}{percent(total.above(above))}%"
                yield line
        yield "  --json gives each item."


def _node(items: Items, above: float | None) -> dict[str, Any]:
    def summary(total: Total) -> dict[str, Any]:
        chance = {} if above is None else {"above": total.above(above)}
        return {"mean": total.mean, "sd": total.sd, **chance, "exact": total.exact}

    if items.node.continuous:
        return {
            "items": {"mean": items.mean.tolist(), "sd": items.sd.tolist()},
            "total": summary(items.total()),
        }
    states = items.node.states
    return {
        "items": dict(zip(states, items.chances.T.tolist(), strict=True)),
        "total": {state: summary(items.total(state)) for state in states},
    }
