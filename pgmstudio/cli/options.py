"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Model = Annotated[str, Argument(metavar="MODEL", help="A model file, or an example such as alarm.")]
Evidence = Annotated[
    list[str] | None,
    Option(
        "--evidence",
        "-e",
        metavar="FINDING",
        help="NAME=STATE was seen, NAME!=STATE is ruled out, NAME~0.8:0.2 gives each state's likelihood. "
        "Repeat it for each finding.",
    ),
]
FindingsFiles = Annotated[
    list[Path] | None,
    Option("--findings", metavar="FILE", help="Findings from a file: one to a line, JSON, or UAI evidence."),
]
Forced = Annotated[
    list[str] | None,
    Option(
        "--do",
        metavar="NAME=STATE",
        help="Force a node to a state (an intervention). Repeat it for each.",
    ),
]
SavedCase = Annotated[
    str | None, Option("--case", metavar="NAME", help="Start from the findings of a case saved in the model.")
]
By = Annotated[
    str | None, Option("--by", metavar="COLUMN", help="The column that tells several sequences apart.")
]
AsJson = Annotated[bool, Option("--json", help="Print JSON, with numbers in full.")]
