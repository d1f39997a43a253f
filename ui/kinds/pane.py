"""The Table tab for a node that is no plain table: its kind's editor above the table that results."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout, QWidget

from pgmstudio.errors import ModelError
from pgmstudio.model import Distribution, Mark, Network, Node, edits
from pgmstudio.model.kinds import Kind
from pgmstudio.model.problems import node_problems
from pgmstudio.notation import counted

from ..controls import Column, Message, button
from ..focus import tab_stops
from ..panels.page import Line
from ..session import Session
from .base import KindEditor
from .chooser import TABLE
from .editors import EDITORS
from .preview import PreviewView

#: In a lower pane a long editor gets all the room, until the preview is asked for.
_ROOM_FOR_BOTH = 400


class KindPane(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.editor: KindEditor | None = None
        self._shown: list[Node] = []
        self._holder = Column("Numbers of the kind", self)
        self._holder.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self._holder.column.setContentsMargins(0, 0, 0, 0)
        self.error = Message("error")
        self.caption, self.problem = Line("muted"), Line("small")
        self.toggle = button(
            "Preview", "Show or hide the table that these numbers give", self._toggle, "small"
        )
        self.toggle.setCheckable(True)
        self._preview_wanted: bool | None = None
        self.accept = button("Mark reviewed", "Accept the numbers as they are", self._mark_reviewed, "small")
        self.review = QFrame()
        self.review.setProperty("kind", "warning")
        self.view = PreviewView()
        self.preview = self.view.preview
        self.preview.modelReset.connect(self._show_caption)
        strip, bar, column = QHBoxLayout(self.review), QHBoxLayout(), QVBoxLayout(self)
        strip.setContentsMargins(8, 2, 2, 2)
        strip.addWidget(self.problem, 1)
        strip.addWidget(self.accept)
        bar.addWidget(self.review, 1)
        bar.addWidget(self.caption, 1)
        bar.addWidget(self.toggle)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        column.addWidget(self._holder, 4)
        column.addWidget(self.error)
        column.addLayout(bar)
        column.addWidget(self.view, 1)

    @property
    def _has_table(self) -> bool:
        return bool(self._shown) and KindEditor.offered(self._shown[0])

    def show_node(self, node: Node | None) -> None:
        """With None, the editor goes, and with it whatever was half typed."""
        network = self._session.network
        family = [node, *(network[name] for name in node.parents)] if node else []
        if list(map(id, family)) == list(map(id, self._shown)):
            return
        self._shown = family
        self._show_error("")
        self._swap_editor(node)
        if node is None:
            return
        if self.editor is not None:
            self.editor.show_node(network, node)
        self.toggle.setVisible(self._has_table)
        if self._has_table:
            self.preview.show_node(network, node)
        problems = node_problems(node)
        # A broken formula says itself what is wrong, and no review can clear it.
        to_review = bool(problems) and node.distribution.with_mark(Mark.NONE).mark == Mark.NONE
        self.review.setVisible(to_review)
        unseen = self.editor and self.editor.hides_placeholders and node.distribution.mark is Mark.PLACEHOLDER
        self.accept.setVisible(not unseen)
        self.caption.setVisible(not to_review)
        self.problem.setText(", ".join(problem.summary for problem in problems).capitalize())
        self._show_preview()

    def commit(self) -> None:
        if self.editor is not None and self.editor.name in self._session.network:
            self.editor.commit()

    def take_focus(self) -> None:
        stops = tab_stops(self._holder.viewport())
        typing = (each for each in stops if each.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled))
        next(typing, stops[0] if stops else self.toggle).setFocus(Qt.FocusReason.TabFocusReason)

    def choose(self, title: str, then: Callable[[], object] = lambda: None) -> None:
        """Give the selected node another kind, as one undo step. `then` follows if it is still selected."""
        self.commit()
        session, network, node = self._session, self._session.network, self._session.node
        if node is None or node.distribution.title == title:
            return

        def enter(new: Distribution) -> None:
            if (
                node.name not in session.network
                or session.network[node.name].distribution is not node.distribution
            ):
                session.complain(ModelError(f"“{node.label}” keeps its kind, as it changed meanwhile."))
                return
            with session.reporting():
                session.edit("change kind", lambda old: edits.update_node(old, node.name, distribution=new))
                if session.selection == (node.name,):
                    then()

        session.jobs.submit(
            f"kind of {node.name}", lambda _: _converted(network, node, title), enter, label="Converting"
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_preview()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest and watched is self.editor:
            self._show_preview()
        return False

    def _toggle(self) -> None:
        self._preview_wanted = self.toggle.isChecked()
        self._show_preview()

    def _show_preview(self) -> None:
        editor, width = self.editor, self._holder.viewport().width()
        needed = max(editor.sizeHint().height(), editor.heightForWidth(width)) if editor else 0
        both = needed + self.review.sizeHint().height() + self.view.minimumHeight() + 8
        fits = self.height() >= min(both, _ROOM_FOR_BOTH)
        shown = self._has_table and (fits if self._preview_wanted is None else self._preview_wanted)
        self._holder.setMaximumHeight(needed if shown else self.maximumHeight())
        self.toggle.setChecked(shown)
        self.view.setVisible(shown)
        self._show_caption()

    def _show_caption(self) -> None:
        size = self._shown[0].distribution.free_parameters if self._shown else 0
        parts = (
            counted(size, "number") if size else "",
            "" if self.view.isHidden() else self.preview.caption,
        )
        self.caption.setText(" · ".join(filter(None, parts)))

    def _swap_editor(self, node: Node | None) -> None:
        wanted = next((each for each in EDITORS if node and each.title == node.distribution.title), None)
        if node and self.editor is not None and type(self.editor) is wanted and self.editor.name == node.name:
            return
        old, self.editor = self.editor, None
        if old is not None:
            # A field that is hidden enters its text, which was meant for a distribution that is gone.
            old.name = ""
            self._holder.column.removeWidget(old)
            old.hide()
            old.deleteLater()
        if node and wanted:
            self.editor = wanted(self._session)
            self.editor.name = node.name
            self.editor.refused.connect(self._show_error)
            self._holder.column.addWidget(self.editor)
            self.editor.show()
            self.editor.installEventFilter(self)
        self._holder.setVisible(self.editor is not None)

    def _mark_reviewed(self) -> None:
        self.commit()
        self._session.edit("mark reviewed", lambda old: edits.mark_reviewed(old, self._shown[0].name))

    def _show_error(self, message: str) -> None:
        self.error.setText(message)


def _converted(network: Network, node: Node, title: str) -> Distribution:
    """Runs on a worker, since it may fit a gate or fill millions of cells."""
    if title == TABLE:
        return edits.to_table(network, node.name)[node.name].distribution
    new = next(each for each in EDITORS if each.title == title).start(network, node)
    if isinstance(new, Kind) and node.distribution.fitted and new.mark != Mark.PLACEHOLDER:
        new = replace(new, fitted=True)
    # A formula is worked out as it joins its network.
    return edits.update_node(network, node.name, distribution=new)[node.name].distribution
