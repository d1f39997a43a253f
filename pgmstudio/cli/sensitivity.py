"""The command that ranks the entries behind an answer, or finds the changes that would give another."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from pgmstudio.cli import options
from pgmstudio.cli.diagnosis import NO_DIAGNOSIS
from pgmstudio.cli.entered import Entered
from pgmstudio.cli.findings import named, spelt
from pgmstudio.cli.output import aligned, print_json, say
from pgmstudio.errors import StudioError
from pgmstudio.formats import load
from pgmstudio.model.entry import read_probability, shown

if TYPE_CHECKING:
    from pgmstudio.analysis.sensitivity.entries import Sensitivity, Variation

    #: Fields for JSON, a sentence, and the lines of a table.
    Listing = tuple[dict[str, Any], str, list[tuple[str, ...]]]


@options.spread
def sensitivity(
    model: options.Model,
    entered: Entered,
    target: Annotated[
        str | None, Option(metavar="NAME[=STATE]", help="The answer to study. Else the leading diagnosis.")
    ] = None,
    odds: Annotated[
        float | None, Option(metavar="FACTOR", help="Vary each entry's odds by this factor. [default: 2]")
    ] = None,
    points: Annotated[
        float | None, Option(metavar="N", help="Vary each entry by N percentage points instead.")
    ] = None,
    goal: Annotated[
        str | None, Option(metavar="P", help="List the smallest changes that bring the answer to P, as 30%.")
    ] = None,
    protected: Annotated[
        bool, Option("--protected", help="With --goal, change locked tables and entries of 0 or 1 too.")
    ] = False,
    top: Annotated[int, Option(min=1, metavar="K", help="How many entries to list.")] = 10,
    as_json: options.AsJson = False,
) -> None:
    """Rank the table entries that matter most to an answer, or tune it."""
    if sum(option is not None for option in (odds, points, goal)) > 1:
        raise StudioError("Use only one of --odds, --points and --goal.")
    net = load(model)
    net.require_plain("Sensitivity analysis", "It has no probabilities to vary.")
    findings = entered.findings(net)
    name, state = None, ""
    if target is not None:
        name, _, state = (target, "", "") if spelt(target, net.names) in net else target.partition("=")
        name = named(net, name).name
    # After the input is checked, so that a slip is reported without waiting for numba.
    from pgmstudio.analysis.consultation import explanation
    from pgmstudio.analysis.sensitivity import entries, leaning
    from pgmstudio.inference import compile

    variation = entries.Odds(2 if odds is None else odds) if points is None else entries.Points(points / 100)
    wanted = None if goal is None else read_probability(goal)
    engine = compile(net)
    about = (
        (name, (spelt(state, net[name].states),))
        if name and state
        else explanation.subject(engine, findings, name)
    )
    if about is None:
        raise StudioError(NO_DIAGNOSIS)
    found = entries.sensitivity(engine, findings, *about)
    fields, sentence, lines = (
        _tornado(found, variation, top) if wanted is None else _changes(found, wanted, top, protected)
    )
    if as_json:
        answer = {"node": found.node, "states": found.states, "probability": found.probability, **fields}
        print_json({**answer, "placeholders": leaning.leaned_on(found), "left_out": found.left_out})
        return
    say(f"{found.subject} is at {shown(found.probability)}. {sentence}")
    if len(lines) > 1:
        say("", *aligned(lines))
    for warning in filter(None, (leaning.placeholder_warning(found), found.omission)):
        say("", warning)


def _tornado(found: Sensitivity, variation: Variation, top: int) -> Listing:
    swings = found.tornado(variation, top)
    lines: list[tuple[str, ...]] = [("If lowered", "If raised", "Derivative", "Value", "Entry")]
    lines += [
        (shown(s.if_lowered), shown(s.if_raised), f"{s.derivative:.3g}", shown(s.entry.value), s.entry.label)
        for s in swings
    ]
    sentence = f"Each entry varies {variation.words}{'.' if swings else ', and none moves it.'}"
    return {"entries": swings}, sentence, lines


def _changes(found: Sensitivity, goal: float, top: int, protected: bool) -> Listing:
    from pgmstudio.analysis.sensitivity.tuning import size, tune

    tuning = tune(found, goal, top, protected=protected)
    lines: list[tuple[str, ...]] = [("From", "To", "Size", "Entry")]
    lines += [(shown(c.entry.value), shown(c.value), size(c), c.entry.label) for c in tuning.changes]
    sentence = tuning.refusal or f"Each of these changes brings it to {shown(goal)}."
    return vars(tuning), sentence, lines
