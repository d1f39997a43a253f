"""The options by which any command is given findings."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Option

from pgmstudio.cli.findings import gather
from pgmstudio.model import Findings, Network

_FINDING = (
    "NAME=STATE was seen, NAME=NUMBER was measured, NAME!=STATE is ruled out, NAME~0.8:0.2 gives each "
    "state's likelihood. Repeat it for each finding."
)


@dataclass(frozen=True)
class Entered:
    """For `options.spread`."""

    typed: Annotated[list[str] | None, Option("--finding", "-e", metavar="FINDING", help=_FINDING)] = None
    files: Annotated[
        list[Path] | None,
        Option("--findings", metavar="FILE", help="From a file: one to a line, JSON, or UAI evidence."),
    ] = None
    forced: Annotated[
        list[str] | None,
        Option("--do", metavar="NAME=STATE", help="Force a node to a state (an intervention). Repeat it."),
    ] = None
    case: Annotated[
        str | None, Option(metavar="NAME", help="Start from the findings of a case saved in the model.")
    ] = None

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def findings(self, net: Network) -> Findings:
        return gather(net, self.typed, self.files, self.forced, self.case)
