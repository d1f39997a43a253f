"""The command that draws cases from a model."""

import secrets
from pathlib import Path
from typing import Annotated

from typer import Option

from pgmstudio.cli import options
from pgmstudio.cli.entered import Entered
from pgmstudio.cli.findings import named
from pgmstudio.cli.output import printable, progress_bar
from pgmstudio.formats import load
from pgmstudio.notation import counted


@options.spread
def sample(
    model: options.Model,
    out: Annotated[Path, Option("--output", "-o", metavar="OUT", help="A CSV, TSV, XLSX or Parquet file.")],
    entered: Entered,
    cases: Annotated[
        int, Option("--cases", "-n", min=0, help="How many cases, or steps in time, to draw.")
    ] = 1000,
    seed: Annotated[int | None, Option(min=0, help="The same seed gives the same cases.")] = None,
    hide: Annotated[
        list[str] | None, Option(metavar="NAME", help="Leave out this node's column. Repeat it for each.")
    ] = None,
    blank: Annotated[float, Option(min=0, max=1, help="Each cell's chance of being left empty.")] = 0,
) -> None:
    """Draw cases from the model, given any findings, and save them."""
    net = load(model)
    if entered:
        net.require_static("Sampling with findings")
    hidden = [named(net, each).name for each in hide or ()]
    findings = entered.findings(net)
    from pgmstudio.learning.sampling import write_sample

    if seed is None:
        seed = secrets.randbits(32)
    with progress_bar("Sampling") as progress:
        write_sample(
            net, cases, out, seed=seed, findings=findings, hide=hidden, blank=blank, progress=progress
        )
    drawn = counted(cases, "step" if net.temporal else "case")
    print(f"Saved {drawn} to {printable(str(out))}, with seed {seed}.")
