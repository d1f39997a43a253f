"""Changed answers and then the changes themselves, with old beside new."""

from collections.abc import Sequence

from pgmstudio.analysis.versions import Change, ChangedAnswer

from ..listing import Heading, Listing
from .marks import colour_of

_HEADINGS = (Heading("Change", width=100), *map(Heading, ("Where", "What", "Before", "Now")))
_LONGEST_CELL, _LONGEST_TIP = 160, 2000


class ChangesTable(Listing):
    rows: Sequence[Change | ChangedAnswer]

    def __init__(self) -> None:
        super().__init__(_HEADINGS)

    def show(self, entries: Sequence[Change | ChangedAnswer]) -> None:
        if entries != self.rows:
            self.show_rows(entries)

    def text(self, row: int, column: int) -> str:
        return _cut(self.tip(row, column), _LONGEST_CELL)

    def tip(self, row: int, column: int) -> str:
        entry = self.rows[row]
        kind = f"{entry.how.sign} {entry.how.capitalize()}" if isinstance(entry, Change) else "! Answer"
        return _cut((kind, entry.subject, entry.what, entry.old, entry.new)[column], _LONGEST_TIP)

    def ink(self, row: int, column: int) -> str:
        entry = self.rows[row]
        return "" if column else colour_of(entry.how) if isinstance(entry, Change) else "accent"

    def paper(self, row: int, column: int) -> str:
        return "" if isinstance(self.rows[row], Change) else "raised"


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}…"
