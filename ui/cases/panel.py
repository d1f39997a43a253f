"""The model's saved cases: save the findings, enter a case, and keep the list in order."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem

from pgmstudio.errors import StudioError
from pgmstudio.model import Case, Network, edits
from pgmstudio.model.findings import describe as in_words
from pgmstudio.model.findings import tally

from .. import theme
from ..controls import Column, button
from ..session import Session
from ..text import describe, label, literal

_FINDINGS_LISTED = 12


class _CaseList(QTreeWidget):
    def sizeHint(self) -> QSize:
        """Three rows, so that on a small screen the buttons below stay in sight."""
        return QSize(200, 76)


class CasesPanel(Column):
    def __init__(self, session: Session, compare: Callable[[], object]) -> None:
        super().__init__("Cases")
        self._session = session
        self._cases: tuple[Case, ...] = ()
        self._noted: Case | None = None
        self.name = QLineEdit(placeholderText="Name for the present findings")
        describe(
            self.name, "Name of the new case", "Type a name and press Enter to save the present findings"
        )
        self._save = button("Save case", "Keep the present findings in the model", self._add, "primary")
        self.error, self.warning = (label(kind="error", wrap=True) for _ in range(2))
        self.list = _CaseList(columnCount=2)
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        describe(self.list, "Saved cases", "Click a case, or press Enter, to put its findings on screen")
        self.list.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.details = label(kind="muted", wrap=True)
        self.notes = QLineEdit(placeholderText="Notes on this case")
        describe(self.notes, "Notes on the case", "A description, which is saved with the case")
        self._update = button("Update", "Replace this case's findings with those on screen", self._replace)
        self._own = [
            self._update,
            button("Rename", "Give this case another name (F2)", self._start_renaming),
            button("Delete", "Take this case out of the model (Delete). Undo brings it back.", self._delete),
        ]
        self._compare = button("Compare", "Show cases side by side, in a table and as bars", compare)
        self._lay_out()

        self.name.returnPressed.connect(self._add)
        self.name.textEdited.connect(self.error.hide)
        self.notes.editingFinished.connect(self.commit)
        self.list.itemClicked.connect(self._enter)
        self.list.itemActivated.connect(self._enter)
        self.list.itemChanged.connect(self._rename)
        self.list.currentItemChanged.connect(self._show_chosen)
        for key, act in (("F2", self._start_renaming), ("Del", self._delete)):
            shortcut = QShortcut(QKeySequence(key), self.list, context=Qt.ShortcutContext.WidgetShortcut)
            shortcut.activated.connect(act)
        session.changed.connect(self._refresh)
        session.opened.connect(self._start_afresh)

    @property
    def chosen(self) -> Case | None:
        row = self.list.currentIndex().row()
        return self._cases[row] if 0 <= row < len(self._cases) else None

    def commit(self) -> None:
        """Put notes that are half typed into their case."""
        case, notes = self._noted, self.notes.text().strip()
        if self.notes.isModified() and case is not None and case in self._session.network.cases:
            self.notes.setModified(False)
            self._edit("describe case", lambda net: edits.describe_case(net, case.name, notes))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()
        self._choose_on_screen()

    def _lay_out(self) -> None:
        saving, actions = QHBoxLayout(), QHBoxLayout()
        saving.addWidget(self.name)
        saving.addWidget(self._save)
        for each in self._own:
            actions.addWidget(each)
        actions.addStretch()
        actions.addWidget(self._compare)
        privacy = "Saved cases go into the model's file. Leave out what could identify a patient."
        self.column.addLayout(saving)
        self.column.addWidget(self.error)
        self.column.addWidget(label(privacy, "muted", wrap=True))
        self.column.addWidget(self.list, 1)
        self.column.addLayout(actions)
        for widget in (self.warning, self.details, self.notes):
            self.column.addWidget(widget)
        self.error.hide()

    def _start_afresh(self) -> None:
        self.name.clear()
        self.error.hide()
        self._choose(-1)

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        if (cases := self._session.network.cases) != self._cases:
            row, names = self.list.currentIndex().row(), [case.name for case in cases]
            # A case that is renamed keeps its place. One that is gone must not hand its buttons to another.
            # Nor may Update still point at an earlier case once another is saved.
            grew = len(cases) > len(self._cases)
            if (case := self.chosen) is not None and len(cases) != len(self._cases):
                row = names.index(case.name) if case.name in names and not grew else -1
            self._cases = cases
            self.list.blockSignals(True)
            while self.list.topLevelItemCount() > len(cases):
                self.list.takeTopLevelItem(len(cases))
            while self.list.topLevelItemCount() < len(cases):
                item = QTreeWidgetItem(self.list)
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            self._choose(row)
            if grew:
                self._choose_on_screen()
            self.list.blockSignals(False)
        self._write_rows()
        self._show_chosen()

    def _write_rows(self) -> None:
        colours = theme.colours()
        self.list.blockSignals(True)
        for row, case in enumerate(self._cases):
            item, shown = self.list.topLevelItem(row), case.findings == self._session.findings
            assert item is not None
            font = self.font()
            font.setBold(shown)
            status = ["on screen" * shown, "changed by an edit" * bool(case.lost)]
            item.setText(0, case.name)
            item.setFont(0, font)
            item.setToolTip(0, literal(f"{case.name}\n{case.description}".strip()))
            item.setText(1, " · ".join(filter(None, [*status, tally(case.findings) or "no findings"])))
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            tone = colours.error if case.lost else colours.accent if shown else colours.muted
            item.setForeground(1, QColor(tone))
        self.list.blockSignals(False)

    def _show_chosen(self) -> None:
        case, net, findings = self.chosen, self._session.network, self._session.findings
        self._compare.setEnabled(bool(self._cases))
        for each in self._own:
            each.setEnabled(case is not None)
        self.notes.setVisible(case is not None)
        self.warning.setVisible(bool(case and case.lost))
        if case is not self._noted:
            self._noted = case
            self.notes.setText(case.description if case else "")
            self.notes.setCursorPosition(0)
        if case is None or case not in net.cases:
            first = "No cases yet. Enter some findings, type a name above and press Enter."
            self.details.setText("Click a case to put its findings on screen." if self._cases else first)
            return
        self._update.setEnabled(bool(findings) and (case.findings != findings or bool(case.lost)))
        self.warning.setText(f"{case.warning} Enter the findings as they should be, then press Update.")
        words = [in_words(net[name], finding) for name, finding in case.findings.items()]
        more = [f"and {len(words) - _FINDINGS_LISTED:,} more"] if len(words) > _FINDINGS_LISTED else []
        self.details.setText("; ".join(words[:_FINDINGS_LISTED] + more) or "This case has no findings.")

    def _choose(self, row: int) -> None:
        self.list.setCurrentIndex(self.list.model().index(row, 0))

    def _choose_on_screen(self) -> None:
        """Not at each finding: those on their way to an Update may pass through another case's."""
        findings = self._session.findings
        rows = [row for row, case in enumerate(self._cases) if findings and case.findings == findings]
        if rows and self.list.currentIndex().row() not in rows:
            self._choose(rows[-1])

    def _edit(self, step: str, edit: Callable[[Network], Network]) -> bool:
        try:
            self._session.edit(step, edit)
        except StudioError as error:
            self._refuse(str(error))
            return False
        self.error.hide()
        return True

    def _refuse(self, reason: str) -> None:
        self.error.setText(reason)
        self.error.show()

    def _add(self) -> None:
        name, findings = self.name.text().strip(), self._session.findings
        if not findings:
            self._refuse("There are no findings to save. Enter one first.")
        elif self._edit("save case", lambda net: edits.add_case(net, name, findings)):
            self.name.clear()
            self._choose(len(self._cases) - 1)
        else:
            self.name.setFocus()

    def _enter(self) -> None:
        if (case := self.chosen) is not None:
            self._session.set_findings("enter case", case.findings)

    def _replace(self) -> None:
        if (case := self.chosen) is not None:
            self._edit("update case", lambda net: edits.update_case(net, case.name, self._session.findings))

    def _delete(self) -> None:
        if (case := self.chosen) is not None:
            self._edit("delete case", lambda net: edits.remove_case(net, case.name))

    def _start_renaming(self) -> None:
        if (item := self.list.currentItem()) is not None:
            self.list.editItem(item, 0)

    def _rename(self, item: QTreeWidgetItem) -> None:
        old, new = self._cases[self.list.indexOfTopLevelItem(item)].name, item.text(0).strip()
        self._edit("rename case", lambda net: edits.rename_case(net, old, new))
        self._write_rows()
