"""The Structure page: a diagram of the model, beside what makes its junction tree large."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from pgmstudio.analysis.structure.cliques import JunctionTree, junction_tree
from pgmstudio.analysis.structure.costly_arcs import CostlyArcs, costly_arcs
from pgmstudio.analysis.structure.diagrams import Diagram, factor_diagram, moral_diagram, tree_diagram
from pgmstudio.errors import StudioError
from pgmstudio.graph.factorisation import readable
from pgmstudio.model.document import Change
from pgmstudio.notation import percent
from pgmstudio.progress import Progress

from ..canvas.camera import ZOOM_STEP
from ..controls import across, button, choice, down, lay_out_page
from ..listing import Heading
from ..session import Session
from ..text import label
from .commands import FACTORS, MORAL, TREE, VIEWS
from .ranking import Ranking
from .view import DiagramView, Figure

if TYPE_CHECKING:
    from ..canvas.view import Canvas

T = TypeVar("T")

_ROWS = 20
_DIAGRAM, _CLIQUES, _ARCS = "structure diagram", "structure cliques", "structure arcs"


class StructurePage(QWidget):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__()
        self._session, self._canvas = session, canvas
        self._tree: JunctionTree | None = None
        self._costly: CostlyArcs | None = None
        self._figures: dict[str, Figure] = {}
        self._largest: list[int] = []
        #: The view that the camera was last set up for. An edit leaves the camera where it is.
        self._framed = ""
        self.view, self.summary, self.verdict = DiagramView(), label(wrap=True), label("", "muted", wrap=True)
        self.kind = choice("Diagram to show", "\n".join(f"{view}: {tip}" for view, tip in VIEWS.items()))
        self.kind.addItems(list(VIEWS))
        self.kind.setMinimumContentsLength(13)
        self.arcs = Ranking("Expensive arcs", "Saving", "Click an arc to select it on the canvas")
        self.cliques = Ranking("Largest cliques", "Cells", "Click a clique to see it in the tree")
        self._lay_out()
        self.setFocusProxy(self.view)
        self.kind.currentTextChanged.connect(self._update)
        self.view.picked.connect(session.select)
        self.arcs.chosen.connect(self._show_arc)
        self.cliques.chosen.connect(self._show_clique)
        session.changed.connect(self._forget)
        session.opened.connect(self._unframe)
        session.selection_changed.connect(self._follow_selection)

    def choose(self, view: str) -> None:
        self.kind.setCurrentText(view)

    def showEvent(self, event: QShowEvent) -> None:
        self._update()

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop()

    def _lay_out(self) -> None:
        top = across(
            self.kind,
            (self.summary, 1),
            button("Zoom out", "Show more (−)", partial(self.view.zoom_by, ZOOM_STEP**-2)),
            button("Zoom in", "Look closer (+)", partial(self.view.zoom_by, ZOOM_STEP**2)),
            button("Zoom to fit", "Show the whole diagram", self.view.fit),
        )
        side = self.arcs.view, self.verdict, self.cliques.view
        for widget in side:
            widget.setFixedWidth(370)
        lay_out_page(self, top, (across((self.view, 1), down(*side)), 1))

    def _stop(self) -> None:
        for lane in (_DIAGRAM, _CLIQUES, _ARCS):
            self._session.jobs.cancel(lane)

    def _unframe(self) -> None:
        self._framed = ""

    def _forget(self, change: Change) -> None:
        # Numbers count too, as a change of kind can turn a table into a chain.
        if change & (Change.MODEL | Change.DETAILS):
            self._stop()
            self._tree = self._costly = None
            self._figures.clear()
            self.arcs.show_rows(())
            self.cliques.show_rows(())
            self._update()

    def _update(self) -> None:
        """Shows what is known, and starts on what is not."""
        if not self.isVisible():
            return
        net, view, tree = self._session.network, self.kind.currentText(), self._tree
        self._session.jobs.cancel(_DIAGRAM)
        self._show(self._figures.get(view, Figure(Diagram(summary="Working it out…"))))
        makers: dict[str, Callable[[Progress], Diagram]] = {
            MORAL: partial(moral_diagram, net),
            FACTORS: partial(factor_diagram, net),
        }
        if tree:
            makers[TREE] = lambda _: tree_diagram(tree)
        if view in makers and view not in self._figures:
            self._submit(
                _DIAGRAM,
                "Laying out the diagram",
                lambda progress: Figure(makers[view](progress)),
                partial(self._drawn, view),
            )
        if tree is None:
            self.verdict.setText("Working it out…")
            self._submit(_CLIQUES, "Finding the cliques", partial(junction_tree, net), self._found_tree)
        elif self._costly is None:
            self._submit(_ARCS, "Trying without each arc", partial(costly_arcs, net, tree), self._found_arcs)

    def _submit(
        self, lane: str, doing: str, work: Callable[[Progress], T], done: Callable[[T], None]
    ) -> None:
        def fail(error: StudioError) -> None:
            (self.verdict if lane == _ARCS else self.summary).setText(str(error))

        if all(job.lane != lane for job in self._session.jobs.active):
            self._session.jobs.submit(lane, work, done, fail, doing, after_paint=True)

    def _drawn(self, view: str, figure: Figure) -> None:
        self._figures[view] = figure
        self._show(figure)

    def _show(self, figure: Figure) -> None:
        self.summary.setText(figure.diagram.summary)
        self.view.show_figure(figure)
        self.view.select(self._session.selection)
        if figure.rects and (self._framed != self.kind.currentText() or self.view.fitted):
            self._framed = self.kind.currentText()
            self.view.start_at(min(self.view.holders(), default=0))

    def _found_tree(self, tree: JunctionTree) -> None:
        self._tree, cliques, total = tree, tree.cliques, tree.cells
        self._largest = sorted(range(len(cliques)), key=lambda at: -cliques[at].cells)[:_ROWS]
        rows = []
        for clique in (cliques[at] for at in self._largest):
            members, share = ", ".join(tree.titles(clique.members)[:60]), clique.cells / total
            tip = f"{percent(share)}% of the tree's cells: {members}"
            rows.append((members, readable(clique.cells), tip))
        self.cliques.show_rows(rows)
        self._update()

    @property
    def _noun(self) -> str:
        return "link" if self._session.network.undirected else "arc"

    def _found_arcs(self, costly: CostlyArcs) -> None:
        self._costly = costly
        rows = []
        for each in costly.savings[:_ROWS]:
            tip = f"Without {each.label}, the junction tree has {readable(each.cells)} cells."
            rows.append((each.label, f"{percent(each.share)}%", tip))
        self.arcs.headings = Heading(f"Expensive {self._noun}s"), self.arcs.headings[1]
        self.arcs.show_rows(rows)
        text = "How much smaller the junction tree is without that one arc."
        if not rows:
            text = "No arc that was tried shrinks the junction tree by itself."
        if costly.candidates and not costly.tried:
            text = "The tree is so large that no single arc is to blame, and none was tried."
        elif costly.tried < costly.candidates:
            text += f" The {costly.tried:,} most promising of {costly.candidates:,} were tried."
        self.verdict.setText(text.replace(" arc", f" {self._noun}"))

    def _show_arc(self, row: int) -> None:
        assert self._costly is not None
        arc = self._costly.savings[row].arc
        self._session.reveal(arc[1])
        if not self._session.network.undirected:
            self._canvas.selection.choose(arc=arc)
            self.view.select(arc)
            self.view.show_selected()

    def _show_clique(self, row: int) -> None:
        assert self._tree is not None
        self._session.select(self._tree.names(self._tree.cliques[self._largest[row]].members))
        self.choose(TREE)
        if self.view.rects:
            self.view.look_at(self.view.rects[self._largest[row]].center(), max(self.view.zoom, 0.8))

    def _follow_selection(self) -> None:
        if self.isVisible():
            self.view.select(self._canvas.selection.arc or self._session.selection)
            self.view.show_selected()
