"""The views of what the data say against the present graph: changes to make, and claims that fail."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from pgmstudio.learning.structure.claims import LEVEL, Claims, Rejection
from pgmstudio.learning.structure.rewiring import holds_expertise
from pgmstudio.learning.structure.suggestions import Suggestion
from pgmstudio.model import Arc, Network
from pgmstudio.notation import counted

from ..canvas.emphasis import Emphasis
from ..controls import across, button, down
from ..listing import Heading, Listing
from ..text import label

#: More ghosts than this hide the graph.
_DRAWN = 8
_LOOKS = {"add": ("success", "+"), "remove": ("error", "−"), "reverse": ("warning", "⇄")}


class View(QWidget):
    """A sentence and its controls above a list."""

    #: `emphasis` would now give something else.
    lit = Signal()

    def __init__(self, name: str, tip: str, columns: Sequence[Heading]) -> None:
        super().__init__()
        self.listing, self.summary = Listing(columns), label(wrap=True)
        self.table = self.listing.make_view(name, tip)
        self.net = Network()
        self.top = across((self.summary, 1))
        self.body = down(self.top, (self.table, 1), on=self)
        self.body.setContentsMargins(0, 8, 0, 0)
        self.setFocusProxy(self.table)
        self.table.selectionModel().currentRowChanged.connect(lambda: self.lit.emit())

    @property
    def row(self) -> int:
        return self.table.currentIndex().row()

    def show_rows(self, rows: Sequence[tuple[str, ...]]) -> None:
        if rows != self.listing.rows:
            self.listing.show_rows(rows)

    def emphasis(self) -> Emphasis:
        raise NotImplementedError


class SuggestionsView(View):
    accepted = Signal(Suggestion)

    def __init__(self) -> None:
        columns = [
            Heading("Change", "One arc to add, remove or reverse"),
            Heading("Gain", "How much better it would explain the data (BIC). Above 5 is very strong", 90),
            Heading("Cases", "The cases that show all the nodes involved", 90),
            Heading("If you accept", "What becomes of the tables that the change touches", 290),
        ]
        super().__init__("Suggested changes", "Pick a change to see it. Enter accepts it", columns)
        self.suggestions: Sequence[Suggestion] = ()
        self.accept = button("Accept", "Make the chosen change, in one step to undo", self._accept, "primary")
        self.top.addWidget(self.accept)
        self.table.activated.connect(self._accept)

    def show_suggestions(self, net: Network, suggestions: Sequence[Suggestion] | None) -> None:
        self.net, self.suggestions = net, suggestions or ()
        rows = [(s.title(net), f"{s.gain:,.1f}", f"{s.cases:,.0f}", self._fate(s)) for s in self.suggestions]
        self.show_rows(rows)
        self.accept.setEnabled(bool(rows))
        if rows:
            drawn = f"The best {_DRAWN} are drawn" if len(rows) > _DRAWN else "See the canvas"
            self.summary.setText(
                f"The data suggest {counted(len(rows), 'change')}. {drawn}: click a sign to accept. "
                "Data show what goes together, not what causes what."
            )
            self.table.selectRow(max(self.row, 0))
        else:
            self.summary.setText("" if suggestions is None else "No single change would improve the graph.")

    def accept_arc(self, parent: str, child: str) -> None:
        for each in self.suggestions:
            if _drawn_arc(each) == (parent, child):
                self.accepted.emit(each)
                return

    def emphasis(self) -> Emphasis:
        chosen = self.suggestions[self.row : self.row + 1]
        shown = {_drawn_arc(each): each for each in (*self.suggestions[:_DRAWN], *chosen)}
        tips = {a: f"{s.title(self.net)}: gain {s.gain:,.1f}.\n{self._fate(s)}." for a, s in shown.items()}
        return Emphasis(
            tints={name: "accent" for each in chosen for name in each.arc},
            lit_arcs={arc: _LOOKS[each.kind][0] for each in shown.values() for arc in each.removed},
            ghost_arcs={arc: _LOOKS[each.kind][0] for each in shown.values() for arc in each.added},
            signs={arc: _LOOKS[each.kind][1] for arc, each in shown.items()},
            tips={arc: tip for arc, tip in tips.items()},  # noqa: C416
            offers=frozenset(shown),
        )

    def _fate(self, suggestion: Suggestion) -> str:
        expert = {holds_expertise(self.net[child]) for _, child in (*suggestion.removed, *suggestion.added)}
        if expert == {False}:
            return "Fitted to the data again"
        if len(expert) == 2:
            return "One is fitted; the expert's is for review"
        return f"Expert's numbers {'averaged' if suggestion.removed else 'kept'}, for review"

    def _accept(self) -> None:
        if self.row >= 0:
            self.accepted.emit(self.suggestions[self.row])


def _drawn_arc(suggestion: Suggestion) -> Arc:
    return (*suggestion.added, suggestion.arc)[0]


class ClaimsView(View):
    def __init__(self) -> None:
        columns = [
            Heading("What the data reject", "An independence that follows from the arcs"),
            Heading("Strength", "How closely the two go together, from 0 to 1 (Cramér's V)", 130),
            Heading("By chance", "The p-value of a G-test, corrected for the number of tests (Holm)", 110),
            Heading("Cases", "The cases that show all the nodes involved", 80),
        ]
        super().__init__("Rejected independences", "Pick a line to see its nodes", columns)
        self._rejected: Sequence[Rejection] = ()
        self.table.setWordWrap(True)
        self.table.verticalHeader().setDefaultSectionSize(46)

    def show_claims(self, net: Network, claims: Claims | None) -> None:
        self.net, self._rejected = net, claims.rejected if claims else ()
        self.show_rows(
            [
                (r.sentence(net), f"{r.grade} ({r.strength:.2f})", r.chance, f"{r.cases:,.0f}")
                for r in self._rejected
            ]
        )
        if claims is None:
            self.summary.clear()
            return
        untested = f" {claims.untested:,} more could not be tested on these data." if claims.untested else ""
        self.summary.setText(
            f"The data reject {len(claims.rejected) or 'none'} of {counted(claims.tested, 'independence')} "
            f"that the graph claims.{untested} Were the graph right, the chance of any being listed would be "
            f"about {LEVEL:.0%} at most."
        )

    def emphasis(self) -> Emphasis:
        if self.row < 0:
            return Emphasis()
        chosen = self._rejected[self.row]
        tints = {**dict.fromkeys(chosen.given, "muted"), **dict.fromkeys(chosen.pair, "warning")}
        return Emphasis(tints, frozenset(self.net.names) - tints.keys())
