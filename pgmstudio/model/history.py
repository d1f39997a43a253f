"""Unlimited undo and redo, as snapshots that share their unchanged parts."""

from collections.abc import Callable
from typing import NamedTuple

from pgmstudio.model.document import Document

#: What a network works out again when it is asked. On a large one they would be most of a step's memory.
_INDEXES = ("_by_name", "names", "variable_names", "arcs", "children", "order", "tables")


class Aside(NamedTuple):
    """A change to something that is open beside the document."""

    undo: Callable[[], None]
    redo: Callable[[], None]


class History:
    def __init__(self, start: Document) -> None:
        #: Each document, with the name of the step that led to it.
        self._steps: list[tuple[str, Document, Aside | None]] = [("", start, None)]
        self._at = 0

    @property
    def present(self) -> Document:
        return self._steps[self._at][1]

    @property
    def undo_label(self) -> str | None:
        return self._steps[self._at][0] if self._at > 0 else None

    @property
    def redo_label(self) -> str | None:
        return self._steps[self._at + 1][0] if self._at + 1 < len(self._steps) else None

    def record(self, label: str, document: Document, aside: Aside | None = None) -> None:
        self._at += 1
        self._steps[self._at :] = [(label, document, aside)]
        # The step just left is about to be compared with this one, so it keeps its indexes a little longer.
        if self._at > 1 and (old := self._steps[self._at - 2][1].network) is not document.network:
            for index in _INDEXES:
                vars(old).pop(index, None)

    def amend(self, document: Document) -> None:
        """Make a further change part of the last step."""
        label, _, aside = self._steps[self._at]
        self._steps[self._at :] = [(label, document, aside)]

    def undo(self) -> Aside | None:
        """Gives what else the step changed, for the caller to undo."""
        aside, self._at = self._steps[self._at][2], max(self._at - 1, 0)
        return aside

    def redo(self) -> Aside | None:
        if self.redo_label is None:
            return None
        self._at += 1
        return self._steps[self._at][2]

    def forget_asides(self) -> None:
        """What they changed is gone, and so are the steps that changed nothing else."""
        steps = self._steps
        kept = [at for at, step in enumerate(steps) if step[2] is None or step[1] is not steps[at - 1][1]]
        self._steps = [(*steps[at][:2], None) for at in kept]
        self._at = sum(at <= self._at for at in kept) - 1
