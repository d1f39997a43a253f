"""Cut, copy, paste and duplicate. The system's clipboard carries nodes and notes between windows."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QMimeData, QRectF
from PySide6.QtGui import QGuiApplication

from pgmstudio.errors import FileError
from pgmstudio.model import Network, edits

from .drawing import Drawing
from .editing import Editing
from .shapes import as_point

#: A line with the number of copied nodes, which come first, then the fragment in the native format.
MIME_TYPE = "application/x-pgmstudio-fragment"
MANY_NODES = 100

T = TypeVar("T")


class Clipboard:
    def __init__(self, editing: Editing) -> None:
        self._editing, self._session = editing, editing.session
        #: A copy is waiting for priors, so a paste must queue behind it.
        self._copying = False
        #: What was copied, until it has reached the system's clipboard.
        self._storing: edits.Fragment | None = None
        self._session.opened.connect(lambda: self._session.jobs.cancel("Pasting"))

    def copy(self) -> None:
        self._copying = True
        self._with_fragment(self._store)

    def cut(self) -> None:
        self.copy()
        self._editing.delete("cut")

    def paste(self) -> None:
        self._editing.with_priors_if(self._copying, lambda _: self._paste_stored())

    def duplicate(self) -> None:
        self._with_fragment(lambda fragment: self._insert("duplicate", fragment))

    def _with_fragment(self, then: Callable[[edits.Fragment], None]) -> None:
        session, names = self._session, set(self._session.selection)
        notes = [session.network.notes[index] for index in self._editing.selection.notes]
        outsiders = any(parent not in names for name in names for parent in session.network[name].parents)
        self._editing.with_priors_if(
            outsiders or session.network.temporal,
            lambda priors: then(edits.copy_nodes(session.network, names, priors, notes)),
        )

    def _store(self, fragment: edits.Fragment) -> None:
        from pgmstudio.formats import native

        def offer(text: bytes) -> None:
            self._storing, data = None, QMimeData()
            data.setData(MIME_TYPE, b"%d\n" % len(fragment.copied) + text)
            QGuiApplication.clipboard().setMimeData(data)

        self._copying, self._storing = False, fragment
        self._work("Copying", len(fragment.copied), lambda: native.dumps(fragment.network), offer)

    def _paste_stored(self) -> None:
        from pgmstudio.formats import native

        if self._storing is not None:
            self._insert("paste", self._storing)
            return
        data = QGuiApplication.clipboard().mimeData()
        if not data or not data.hasFormat(MIME_TYPE):
            self._session.tell("There are no nodes or notes to paste. Select some and copy them first.")
            return
        count, _, text = bytes(data.data(MIME_TYPE).data()).partition(b"\n")
        if not count.isdigit():
            raise FileError("The nodes on the clipboard are damaged. Copy them again.")

        def insert(network: Network) -> None:
            self._insert("paste", edits.Fragment(network, network.names[: int(count)]))

        self._work("Pasting", int(count), lambda: native.loads(text), insert)

    def _insert(self, label: str, fragment: edits.Fragment) -> None:
        editing, session, count = self._editing, self._session, len(fragment.copied)
        sheet, keys = editing.sheet, {*fragment.copied, *range(len(fragment.network.notes))}
        keys -= {node.name for node in fragment.network.factors if node.position is None and len(keys) > 1}

        def place(rect: QRectF) -> None:
            stays = editing.menu_point is None and sheet.scene_area().intersects(rect)
            offset = editing.room_for(rect, rect.center() if stays else None) - rect.center()
            paste = partial(edits.paste, fragment=fragment, offset=as_point(offset))

            def show(before: Network) -> None:
                after = session.network
                notes = range(len(before.notes), len(after.notes))
                editing.selection.choose([*after.names[len(before) :], *notes])
                sheet.bring_into_view(rect.translated(offset))

            if count >= MANY_NODES:
                editing.edit_in_background(label, "Pasting", paste, show)
            else:
                before = session.network
                session.edit(label, paste)
                show(before)

        def measure() -> QRectF:
            return Drawing().redrawn(fragment.network, sheet.compact).part(keys).bounds

        self._work("Pasting", count, measure, place)

    def _work(self, doing: str, nodes: int, work: Callable[[], T], then: Callable[[T], None]) -> None:
        """At once for a few nodes, so that the next key finds it done, and on a worker for many."""
        self._session.jobs.cancel(doing)
        if nodes < MANY_NODES:
            then(work())
        else:
            self._session.jobs.submit(doing, lambda _: work(), then, label=doing)
