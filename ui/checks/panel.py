"""The model's checks: which pass, which fail and why, and a way to make one from what is on screen."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QHeaderView, QMenu, QTableWidget, QTableWidgetItem

from pgmstudio.analysis.checks.claims import claim, findings_of, summary
from pgmstudio.analysis.checks.drafts import add_proposed, propose, saved_as, saves_case, usual_kind
from pgmstudio.errors import StudioError
from pgmstudio.model import Check, Expect, edits
from pgmstudio.model.document import Change

from .. import theme
from ..controls import Column, Message, button
from ..panels.page import bind
from ..session import Session
from ..text import describe, label, literal
from .editor import KINDS, CheckEditor
from .tab import ADD_TIP
from .watcher import Watcher

_LAID_OUT_MS = 20
_PRIVACY = "The findings on screen will go into the model's file. Leave out what could identify a patient."
_EMPTY = (
    "No checks yet. A check is an answer that the model must keep giving as you edit it. "
    "Enter some findings, select a node and add one."
)


class _List(QTableWidget):
    def sizeHint(self) -> QSize:
        """Low, so that on a small screen the editor below stays in sight."""
        return QSize(200, 76)


class ChecksPanel(Column):
    def __init__(self, session: Session, watcher: Watcher) -> None:
        super().__init__("Checks")
        self._session = session
        self._checks: tuple[Check, ...] = ()
        self.watcher = watcher
        self.add_button = button("Add check", ADD_TIP, self.add, "primary")
        self.others = button("Other kinds", "Make another kind of check from what is on screen", lambda: None)
        self.others.setMenu(QMenu(self.others))
        self.others.menu().aboutToShow.connect(self._list_kinds)
        self.others.setStyleSheet("QPushButton { padding-right: 18px }")
        self.privacy, self.summary = label(_PRIVACY, "muted", wrap=True), label(kind="muted", wrap=True)
        self.error = Message("error")
        self.list = _List(0, 2)
        self.editor = CheckEditor(session)
        self._accept = button("Accept", "The check still says what I mean: test it again", self._mend)
        self._remove = button("Delete", "Take this check out of the model (Delete)", self._delete)
        self._set_up_list()
        self._lay_out()
        session.changed.connect(self._document_changed)
        session.selection_changed.connect(self._offer)
        session.opened.connect(lambda: self.list.setCurrentCell(-1, -1))
        self.watcher.changed.connect(self._show_outcomes)

    def saves_case(self, expect: Expect | None = None) -> bool:
        session = self._session
        return saves_case(session.network, session.findings, session.selected_variables, expect)

    def add(self, expect: Expect | None = None) -> None:
        session = self._session
        engine, document, selected = session.reasoner.engine, session.document, session.selected_variables
        if engine is None:
            self._refuse(session.reasoner.failure or StudioError("The bars are not ready. Try again."))
            return

        def adopt(check: Check) -> None:
            if session.document is not document:
                self._refuse(StudioError("The model or findings changed meanwhile. Try again."))
                return
            try:
                session.edit("add check", lambda net: add_proposed(net, check, document.findings))
            except StudioError as error:
                self._refuse(error)
                return
            if len(session.network.cases) > len(document.network.cases):
                name = saved_as(session.network, document.findings)
                session.tell(
                    f"The findings are saved in the model as the case “{name}”. Undo takes them out."
                )
            self.list.setCurrentCell(len(self._checks) - 1, 1)

        session.jobs.submit(
            "new check",
            lambda _: propose(engine.for_network(document.network), document.findings, selected, expect),
            adopt,
            self._refuse,
        )

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._document_changed(Change.ALL)
        self._write_rows()

    def _set_up_list(self) -> None:
        view = self.list
        describe(view, "Checks", "Click a check, or press Enter, to put its case on screen and edit it")
        view.setShowGrid(False)
        view.setTabKeyNavigation(False)
        view.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        view.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        view.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        view.setVerticalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        view.setStyleSheet("QTableView { outline: none } QTableView::item { padding: 4px 0 }")
        for header in (view.horizontalHeader(), view.verticalHeader()):
            header.hide()
            header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        view.horizontalHeader().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        view.horizontalHeader().sectionResized.connect(view.resizeRowsToContents)
        view.cellClicked.connect(self._enter)
        view.currentCellChanged.connect(self._show_chosen)
        bind(view, ("Return", "Enter"), self._enter)
        bind(view, ("Del",), self._delete)

    def _lay_out(self) -> None:
        adding, footer = QHBoxLayout(), QHBoxLayout()
        adding.addWidget(self.add_button)
        adding.addWidget(self.others)
        adding.addStretch()
        footer.addWidget(self.summary, 1)
        footer.addWidget(self._accept)
        footer.addWidget(self._remove)
        self.column.setSpacing(6)
        self.column.addLayout(adding)
        self.column.addWidget(self.privacy)
        self.column.addWidget(self.error)
        self.column.addWidget(self.list, 1)
        self.column.addLayout(footer)
        self.column.addWidget(self.editor)
        self.column.addStretch()

    def _list_kinds(self) -> None:
        menu = self.others.menu()
        menu.clear()
        usual = usual_kind(self._session.findings, self._session.selected_variables)
        for expect, text in KINDS.items():
            if expect is not usual:
                saving = " (saves the findings as a case)" * self.saves_case(expect)
                menu.addAction(text + saving, partial(self.add, expect))

    def _offer(self) -> None:
        if self.isVisible():
            saving = self.saves_case()
            self.add_button.setText("Save case and add check" if saving else "Add check")
            self.add_button.setAccessibleName(self.add_button.text())
            self.privacy.setVisible(saving)
            self.error.clear()

    def _document_changed(self, change: Change) -> None:
        self._offer()
        if not (self.isVisible() and change & (Change.MODEL | Change.DETAILS)):
            return
        old, self._checks = self._checks, self._session.network.checks
        if len(old) != len(self._checks):
            # A check that is gone must not hand its editor to another.
            self.list.setCurrentCell(-1, -1)
        if old != self._checks:
            self._write_rows()
        self._show_chosen()

    def _show_outcomes(self) -> None:
        if self.isVisible():
            self._write_rows()

    def _write_rows(self) -> None:
        net, outcomes, colours = self._session.network, self.watcher.outcomes, theme.colours()
        self.list.setRowCount(len(net.checks))
        self.list.setVisible(bool(net.checks))
        self.summary.setText("Running…" if outcomes is None else summary(outcomes) if outcomes else _EMPTY)
        for row, check in enumerate(net.checks):
            if outcomes is None:
                word, tone, text = "… Wait", colours.muted, claim(net, check)
            else:
                word, tone = (
                    ("✓ Pass", colours.success) if outcomes[row].passed else ("✗ Fail", colours.error)
                )
                text = outcomes[row].sentence
            status, sentence = QTableWidgetItem(word), QTableWidgetItem(text)
            font = self.font()
            font.setBold(True)
            status.setFont(font)
            status.setForeground(QColor(tone))
            for column, item in enumerate((status, sentence)):
                item.setTextAlignment(Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignLeft)
                item.setToolTip(literal(text))
                self.list.setItem(row, column, item)
        self._keep_chosen_in_sight()

    def _chosen(self) -> Check | None:
        checks, row = self._session.network.checks, self.list.currentRow()
        return checks[row] if 0 <= row < len(checks) else None

    def _show_chosen(self) -> None:
        check = self._chosen()
        self._remove.setVisible(check is not None)
        self._accept.setVisible(bool(check and check.broken))
        self.editor.show_check(self.list.currentRow() if check else -1)
        self._keep_chosen_in_sight()

    def _keep_chosen_in_sight(self) -> None:
        # Once the rows have their heights, and the editor has taken its room.
        QTimer.singleShot(_LAID_OUT_MS, self, lambda: self.list.scrollTo(self.list.currentIndex()))

    def _enter(self) -> None:
        session, outcomes = self._session, self.watcher.outcomes
        if (check := self._chosen()) is None:
            return
        net = session.network
        if check.expect is Expect.INDEPENDENT:
            session.select(name for name in check.nodes if name in net)
            return
        against = outcomes[self.list.currentRow()].counter_example if outcomes else None
        if check.node in net:
            session.reveal(check.node)
        try:
            session.set_findings("show check", findings_of(net, check, against))
        except StudioError as error:
            self._refuse(error)

    def _mend(self) -> None:
        if (check := self._chosen()) is not None:
            row, mended = self.list.currentRow(), replace(check, broken="")
            self._session.edit("accept check", lambda net: edits.replace_check(net, row, mended))

    def _delete(self) -> None:
        if self._chosen() is not None:
            self._session.edit("delete check", lambda net: edits.remove_check(net, self.list.currentRow()))

    def _refuse(self, error: StudioError) -> None:
        self.error.setText(str(error))
        self._keep_chosen_in_sight()
