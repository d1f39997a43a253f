"""What must be remembered about the open model's file."""

from dataclasses import dataclass, field
from pathlib import Path

from pgmstudio.model import Network


@dataclass(eq=False)
class Origin:
    """Where the open model came from, or was last saved."""

    #: The model at that moment.
    network: Network = field(default_factory=Network)
    #: None for a new model or an example.
    path: Path | None = None
    #: Of the file as we last read or wrote it.
    fingerprint: str | None = None
    #: What the file holds that was not read, and the rows that were read otherwise than they stand.
    omitted: tuple[str, ...] = ()
    repaired: tuple[str, ...] = ()
    #: Why the file must not be saved over, if it must not.
    protection: str = ""
    #: Whether the last save left out part of the model.
    lossy: bool = False
