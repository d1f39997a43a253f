"""The command that follows a model through a sequence of steps."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from pgmstudio.cli import data_options, options
from pgmstudio.cli.output import print_json, say, tell
from pgmstudio.formats import load
from pgmstudio.model import Floats, Network, Node
from pgmstudio.notation import counted, percent

if TYPE_CHECKING:
    from pgmstudio.analysis.sequences.stretches import Stretches
    from pgmstudio.inference.temporal.results import SequenceBeliefs

_MOST_SHOWN = 20


@data_options.reads_cases
def sequence(
    model: options.Model,
    data: data_options.CaseFile,
    ahead: Annotated[int, Option(metavar="N", min=0, help="Forecast this many steps.")] = 0,
    by: options.By = None,
    filtered: Annotated[
        bool, Option("--filtered", help="With --json, add the probabilities that know only the steps so far.")
    ] = False,
    as_json: options.AsJson = False,
) -> None:
    """Follow a model that changes over time through a file with a row for each step."""
    net = load(model)
    from pgmstudio.analysis.sequences import following

    following.require_temporal(net)
    result = following.sequence(net, data_options.load_dataset(net, data), ahead=ahead, by=by)
    tell(*(f"{data.path.name}: {note}" for note in result.notes))
    if as_json:
        print_json(_record(result, filtered))
    else:
        say(*_lines(result))


def _columns(net: Network, beliefs: Mapping[str, Floats]) -> dict[str, dict[str, list[float]]]:
    return {
        name: dict(zip(net[name].states or ("mean", "sd"), rows.T.tolist(), strict=True))
        for name, rows in beliefs.items()
    }


def _record(result: SequenceBeliefs, filtered: bool) -> dict[str, Any]:
    net, labels, bounds = result.network, result.sequences.labels, result.sequences.bounds.tolist()
    record: dict[str, Any] = {"smoothed": _columns(net, result.smoothed), "path": dict(result.path)}
    if filtered:
        record["filtered"] = _columns(net, result.filtered)
    if result.ahead:
        record["forecast"] = _columns(net, result.forecast)
    if labels:
        record["sequences"] = [
            {"name": n, "steps": bounds[at + 1] - bounds[at]} for at, n in enumerate(labels)
        ]
    return {"log_likelihood": result.log_likelihood, **record}


def _belief(node: Node, row: Floats) -> str:
    if node.continuous:
        return f"mean {row[0]:.5g}, sd {row[1]:.3g}"
    if (row > 0).sum() == 1:
        return node.states[int(row.argmax())]
    return ", ".join(f"{state} {percent(chance)}%" for state, chance in zip(node.states, row, strict=True))


def _listed(found: Stretches) -> list[str]:
    rows = [
        f"    {found.span(at)}: {found.node.state_labels[state]}, {percent(found.probabilities[at], 0)}%"
        for at, state in enumerate(found.states[:_MOST_SHOWN])
    ]
    return [f"  {found.sentence}", *rows, *["    …"] * (len(found) > _MOST_SHOWN)]


def _lines(result: SequenceBeliefs) -> list[str]:
    from pgmstudio.analysis.sequences.stretches import stretches

    net, sequences = result.network, result.sequences
    lines = [f"Log-likelihood {result.log_likelihood:,.4f} over {counted(len(sequences), 'step')}."]
    for which, (start, end) in enumerate(
        zip(sequences.starts[:_MOST_SHOWN], sequences.bounds[1:], strict=False)
    ):
        lines += ["", f"Sequence “{sequences.labels[which]}”"] if sequences.labels else []
        for node in net.variables:
            lines.append(
                f"{node.label} at step {end - start:,}: {_belief(node, result.smoothed[node.name][end - 1])}"
            )
            if node.states and sequences.observations.codes[net.names.index(node.name), start:end].min() < 0:
                lines += _listed(stretches(result, node.name, which))
            rows = result.forecast[node.name][which * result.ahead : (which + 1) * result.ahead]
            lines += [
                f"  Forecast for step {end - start + n:,}: {_belief(node, r)}" for n, r in enumerate(rows, 1)
            ]
    if (more := len(sequences.starts) - _MOST_SHOWN) > 0:
        lines.append(f"… and {counted(more, 'more sequence')}.")
    return [*lines, "", "--json gives every step."]
