"""What a reader is allowed to mend, and its account of all that did not carry over."""

from collections.abc import Callable
from dataclasses import dataclass, field

from pgmstudio.errors import StudioError, TooLarge
from pgmstudio.limits import MAX_FILE_CELLS
from pgmstudio.notation import quoted

BINARY_ADVICE = (
    "This is a binary Netica file (.neta), which only Netica can read. Open it there, choose "
    "File → Save As, and save it as a .dne file."
)
#: An omission names its nodes, but a notice must stay short enough to read.
_MOST_NAMED = 50


@dataclass
class Reading:
    """One reading of one file. With `repair`, bad rows are mended and marked for review, not refused."""

    repair: bool = False
    #: Whether the positions are on another program's scale, so that our cards may overlap.
    foreign: bool = False
    #: A sentence for each table whose rows were mended.
    repaired: list[str] = field(default_factory=list)
    _nodes: dict[str, list[str]] = field(default_factory=dict)
    _standing: set[str] = field(default_factory=set)
    _unused: dict[str, list[str]] = field(default_factory=dict)
    _cells: int = 0

    def reserve(self, cells: int) -> None:
        """Holds all the file's tables against their limit, before the next is allocated."""
        self._cells += cells
        if self._cells > MAX_FILE_CELLS:
            raise TooLarge(f"The tables have more than {MAX_FILE_CELLS:,} cells in all, which is the limit.")

    def omit(self, what: str, node: str | None = None, *, standing: bool = False) -> None:
        """Notes a construct that we lack. `what` is a short phrase without the node, such as "utilities".

        Nodes with the same phrase share a sentence. An omission that changes what the model means is
        `standing`: it goes into `Network.omitted` as well, and so is saved with the model.
        """
        self._nodes.setdefault(what, []).extend([] if node is None else [node])
        if standing:
            self._standing.add(what)

    def set_aside(self, what: str, node: str) -> None:
        """Notes a node that the model does not use but `carried` hands back, so the file loses nothing."""
        self._unused.setdefault(what, []).append(node)

    @property
    def omitted(self) -> tuple[str, ...]:
        return tuple(_sentence("Left out", *each) for each in self._nodes.items())

    @property
    def standing(self) -> tuple[str, ...]:
        lacking = (_sentence("Left out", *each) for each in self._nodes.items() if each[0] in self._standing)
        return (*(_sentence("Not used here", *each) for each in self._unused.items()), *lacking)


# A class, since readers enter it for every element and `contextmanager` takes several times as long.
@dataclass(slots=True)
class at_line:
    """Errors raised inside are given a line, which is counted only then."""

    line: Callable[[], int]

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, StudioError):
            raise type(error)(f"Line {self.line()}: {error}") from None


def _sentence(fate: str, what: str, nodes: list[str]) -> str:
    where = f" ({quoted(dict.fromkeys(nodes), _MOST_NAMED)})" if nodes else ""
    # A whole sentence stays one.
    return f"{what[:-1]}{where}." if what.endswith(".") else f"{fate}: {what}{where}."
