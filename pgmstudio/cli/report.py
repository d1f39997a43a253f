"""The command that writes a report."""

from pathlib import Path
from typing import Annotated

from typer import Option

from pgmstudio.cli import options
from pgmstudio.cli.entered import Entered
from pgmstudio.cli.files import load_drawing
from pgmstudio.cli.findings import named


@options.spread
def report(
    model: options.Model,
    out: Annotated[Path, Option("--output", "-o", metavar="OUT", help="Ends in .html or .pdf.")],
    entered: Entered,
    target: Annotated[
        str | None, Option(metavar="NAME", help="Give reasons and tests for this, not the leading diagnosis.")
    ] = None,
) -> None:
    """Write a report of a consultation or, with no findings or target, of the model. It needs no display."""
    net, name = load_drawing(model), Path(model).name
    findings = entered.findings(net)
    about = named(net, target).name if target else None
    if not (consulted := entered or about):
        net.require_directed("The report of a model", "Give findings for the report of a consultation.")
    from pgmstudio.ui.system_check import check_system

    check_system(need_display=False)
    from pgmstudio.ui.export import start_qt
    from pgmstudio.ui.report.files import write_consultation, write_model

    start_qt()
    if consulted:
        write_consultation(out, net, findings, about, name)
    else:
        write_model(out, net, name)
