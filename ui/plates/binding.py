"""A plate's name and count, and the columns that it takes from the open data."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QHBoxLayout, QLineEdit

from pgmstudio.errors import StudioError
from pgmstudio.model import Network, edits
from pgmstudio.model.edits.plates import replace_plate
from pgmstudio.model.plates import Column as Cells
from pgmstudio.model.plates import Plate
from pgmstudio.progress import Progress

from ..controls import Column, Message, button, choice, fill_choice
from ..text import describe, label

if TYPE_CHECKING:
    from ..window import MainWindow

_TIPS = {
    "findings": "The column that says what was seen of each item",
    "spreads": "The column of known standard errors, which take the place of the node's own spread",
    "labels": "The column that names the items",
    "weights": "The column of each item's weight in the total",
}


class Binding(Column):
    #: The user turned to another plate.
    chosen = Signal()

    def __init__(self, window: MainWindow) -> None:
        super().__init__("The plate")
        self._window, self._session, self._place = window, window.session, 0
        self.plates = choice("Plate", "Which plate to show")
        self.plates.activated.connect(lambda: self.begin(self.plates.currentData()))
        self.name, self.count = QLineEdit(), QLineEdit()
        describe(self.name, "Name of the plate", "What the items are, such as Patients")
        describe(self.count, "Count", "How many items there are. A bound plate has one for each row.")
        self.name.editingFinished.connect(lambda: self._update("rename plate", name=self.name.text().strip()))
        self.count.editingFinished.connect(self._recount)
        self.keep = QCheckBox("Save the rows in the model file")
        describe(self.keep, self.keep.text(), "Whoever gets the file can then read the bound columns")
        self.keep.clicked.connect(lambda on: self._update("change what is saved", keep_rows=on))
        self.source, self.error = label(kind="muted", wrap=True), Message("error")
        #: By the field of `Plate` and the node, if the field is by node.
        self.boxes: dict[tuple[str, str], QComboBox] = {}
        self._laid_out: object = None
        self._form, top, buttons = QFormLayout(), QHBoxLayout(), QHBoxLayout()
        self.count.setFixedWidth(76)
        for part in (self.name, label("×"), self.count):
            top.addWidget(part)
        self._bind = button("Bind the data", "Make an item of each row of the open data", self._start)
        self._unbind = button("Unbind", "Forget the rows, and keep only their count", self._forget)
        for widget in (
            self._bind,
            self._unbind,
            button("Remove", "Remove the plate, not its nodes", self._remove),
        ):
            buttons.addWidget(widget)
        self.column.addWidget(self.plates)
        self.column.addLayout(top)
        self.column.addLayout(buttons)
        self.column.addWidget(self.error)
        self.column.addWidget(self.keep)
        self.column.addWidget(self.source)
        self.column.addLayout(self._form)
        self.column.addStretch()
        self.setFixedWidth(330)
        self._session.changed.connect(self.follow)
        self._session.data_changed.connect(self.follow)
        self.follow()

    @property
    def plate(self) -> Plate | None:
        plates = self._session.network.plates
        return plates[min(self._place, len(plates) - 1)] if plates else None

    def begin(self, name: str) -> None:
        """Turn to a plate, ready for its name to be typed."""
        names = [plate.name for plate in self._session.network.plates]
        self._place = names.index(name) if name in names else 0
        self.follow()
        self.name.setFocus()
        self.name.selectAll()
        self.chosen.emit()

    def follow(self) -> None:
        network, data = self._session.network, self._session.data
        self.error.clear()
        self.setEnabled(self.plate is not None)
        if (plate := self.plate) is None:
            return
        fill_choice(self.plates, [(each.name, each.name) for each in network.plates], plate.name)
        self.plates.setVisible(len(network.plates) > 1)
        self.name.setText(plate.name)
        self.count.setText(str(plate.count))
        self.count.setEnabled(not plate.columns)
        self.keep.setChecked(plate.keep_rows)
        self.keep.setEnabled(bool(plate.columns) and not plate.lacks_rows)
        self._unbind.setEnabled(bool(plate.columns))
        self._bind.setText("Bind the data" if data else "Import data…")
        self.source.setText(
            f"Columns of {data.name or 'the open data'}:"
            if data
            else "To choose columns, import a table with a row for each item."
        )
        self._lay_out(network, plate)
        for (part, name), box in self.boxes.items():
            own: Cells | None = getattr(plate, part).get(name) if name else getattr(plate, part)
            headings = dict.fromkeys([*(data.frame.columns if data else ()), *([own.heading] if own else ())])
            fill_choice(
                box, [("None", None), *((each, each) for each in headings)], own.heading if own else None
            )
            box.setEnabled(data is not None)
            # With no data to choose from, only what is bound is worth showing.
            self._form.setRowVisible(box, data is not None or own is not None)

    def _lay_out(self, network: Network, plate: Plate) -> None:
        rows = {("labels", ""): "Names"}
        for node in (network[name] for name in plate.nodes):
            rows["findings", node.name] = node.label[:24]
            if node.continuous:
                rows["spreads", node.name] = "    its standard error"
        rows["weights", ""] = "Weights"
        if rows != self._laid_out:
            self._laid_out, self.boxes = rows, {}
            while self._form.rowCount():
                self._form.removeRow(0)
            for (part, name), words in rows.items():
                box = self.boxes[part, name] = choice(f"Column of {part} {name}".strip(), _TIPS[part])
                box.activated.connect(self._start)
                self._form.addRow(label(words, "muted" if part == "spreads" else ""), box)

    def _start(self) -> None:
        network, data, plate = self._session.network, self._session.data, self.plate
        if data is None or plate is None:
            self._window.commands["import-data"].trigger()
            return
        wanted: dict[str, Any] = {}
        for (part, name), box in self.boxes.items():
            if (heading := box.currentData()) is not None:
                wanted[part] = {**wanted.get(part, {}), name: heading} if name else heading
        if plate.columns and not wanted:
            self._forget()
            return

        def work(_: Progress) -> tuple[Network, list[str]]:
            from pgmstudio.data.binding import bind, binding_notes

            bound = bind(network, plate.name, data, **wanted)
            return bound, binding_notes(bound, plate.name, data)

        def adopt(result: tuple[Network, list[str]]) -> None:
            bound, notes = result
            if self.plate == plate:
                self._edit("bind plate", lambda net: replace_plate(net, plate.name, bound.plate(plate.name)))
                if not bound.plate(plate.name).columns:
                    self._refuse(StudioError("No heading matches a node. Choose the columns below."))
                elif notes:
                    self._session.tell(" ".join(notes))

        self._session.jobs.submit("bind", work, adopt, self._refuse, "Binding")

    def _forget(self) -> None:
        if (plate := self.plate) is not None:
            self._edit("unbind plate", lambda net: replace_plate(net, plate.name, plate.unbound()))

    def _remove(self) -> None:
        if (plate := self.plate) is not None:
            self._edit("remove plate", lambda net: edits.remove_plate(net, plate.name))

    def _recount(self) -> None:
        text = self.count.text().strip()
        self._update("change count", count=int(text) if text.isdecimal() and len(text) < 12 else 0)

    def _update(self, words: str, **details: Any) -> None:
        if (plate := self.plate) is not None:
            self._edit(words, lambda net: edits.update_plate(net, plate.name, **details))

    def _edit(self, words: str, edit: Callable[[Network], Network]) -> None:
        try:
            self._session.edit(words, edit)
        except StudioError as error:
            self._refuse(error)

    def _refuse(self, error: StudioError) -> None:
        self.follow()
        self.error.setText(str(error))
