"""The command that holds a model's graph against a table of cases."""

from dataclasses import asdict
from typing import Annotated

from typer import Option

from pgmstudio.cli import data_options, options
from pgmstudio.cli.output import print_json, progress_bar, say
from pgmstudio.formats import load
from pgmstudio.notation import counted


@data_options.reads_cases
def review(
    model: options.Model,
    data: data_options.CaseFile,
    resamples: Annotated[
        int, Option(metavar="N", min=0, help="Also measure confidence in the arcs, on N resamples.")
    ] = 0,
    seed: Annotated[int, Option(metavar="N", help="The seed of the resamples.")] = 0,
    as_json: options.AsJson = False,
) -> None:
    """List the changes of arcs that the data suggest, and the independences that they reject."""
    from pgmstudio.data import observe
    from pgmstudio.learning.structure.bootstrap import arc_confidence
    from pgmstudio.learning.structure.review import review as hold_against

    net = load(model)
    cases = data_options.load_dataset(net, data)
    with progress_bar("Reviewing") as progress:
        result = hold_against(net, cases, progress=progress)
    shares = []
    if resamples:
        with progress_bar("Resampling") as progress:
            found = arc_confidence(
                net, observe(net, cases), resamples=resamples, seed=seed, progress=progress
            )
        judged = filter(found.judges, found.ranked(net, 0.5))
        shares = [(arc, arc in net.arcs, found.presence(arc), found.direction(arc)) for arc in judged]
    if as_json:
        keys = ("arc", "in_graph", "presence", "direction")
        confidence = [dict(zip(keys, each, strict=True)) for each in shares]
        print_json({**asdict(result), "confidence": confidence})
        return
    claims = result.claims
    lines = [
        f"The data suggest {counted(len(result.suggestions), 'change')}.",
        *(f"  {s.title(net)}: gain {s.gain:,.1f} on {s.cases:,.0f} cases" for s in result.suggestions),
        f"They reject {len(claims.rejected)} of {counted(claims.tested, 'independence')} tested.",
        *(f"  {r.sentence(net)} Strength: {r.grade}, {r.strength:.2f}; {r.chance}." for r in claims.rejected),
    ]
    if resamples:
        lines.append(f"Found in {counted(resamples, 'resample')}:")
    for arc, present, presence, direction in shares:
        name = " → ".join(net[end].label for end in arc) + ("" if present else " (absent)")
        way = "" if direction is None else f", this way round in {direction:.0%} of those"
        lines.append(f"  {name}: {presence:.0%}{way}")
    say(*lines, *result.notes)
