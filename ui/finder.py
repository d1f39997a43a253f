"""Ctrl+K: find any node, finding or command by typing part of it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from heapq import nsmallest
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QWidget

from pgmstudio.errors import StudioError
from pgmstudio.model import Finding
from pgmstudio.model.findings import describe as describe_finding
from pgmstudio.model.findings import with_finding
from pgmstudio.model.intervals import looks_numeric, read_measurement

from .actions import Actions
from .menu_bar import PLACES
from .search_words import FIRST, SYNONYMS
from .session import Session
from .text import describe

if TYPE_CHECKING:
    from .finder_list import FinderList

SHOWN = 12


@dataclass(frozen=True)
class Match:
    text: str
    detail: str
    act: Callable[[], object]
    #: Other words that find it, though less well than those of its text.
    keywords: str = ""
    #: Why it cannot be done, which stands below its text.
    reason: str = ""
    #: What other programs and textbooks call it, between commas.
    synonyms: str = ""

    def rank(self, typed: str) -> int | None:
        """Lower is better, and None is no match."""
        text, words = self.text.casefold().replace(":", ""), typed.split()
        if typed in (text.rstrip("…"), self.keywords.casefold()):
            return 0
        if typed in self.synonyms.split(", "):
            return 1
        if all(word in text for word in words):
            return 1 if text.startswith(typed) else 2
        anywhere = f"{text} {self.keywords.casefold()} {self.synonyms}"
        return 3 if all(word in anywhere for word in words) else None


class Finder(QLineEdit):
    #: The search is over, and the keyboard should go back to the canvas.
    finished = Signal()

    def __init__(self, session: Session, actions: Actions, window: QWidget) -> None:
        super().__init__(window)
        self._session = session
        self._actions = actions
        self._matches: Sequence[Match] = []
        keys = QKeySequence("Ctrl+K").toString(QKeySequence.SequenceFormat.NativeText)
        self.setPlaceholderText(f"Find a node or command   {keys}")
        describe(
            self, "Find a node or command", "Type part of a node, a command, or a node and its state or value"
        )
        self.setFixedWidth(290)
        self.textEdited.connect(self._search)
        self.returnPressed.connect(self._choose)

    @cached_property
    def list(self) -> FinderList:
        """Made on first use, as Qt's item views are slow to load."""
        from .finder_list import FinderList

        made = FinderList(self)
        made.itemClicked.connect(self._choose)
        return made

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._finish()
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and self._matches:
            step = 1 if event.key() == Qt.Key.Key_Down else -1
            self.list.setCurrentRow((self.list.currentRow() + step) % len(self._matches))
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.clear()
        self._search("")
        super().focusOutEvent(event)

    def _candidates(self, typed: str) -> Iterator[Match]:
        session = self._session
        first = typed.split()[0]
        for node in session.network.variables:
            # Ranking every cell of a large lattice would stall each keystroke.
            if first not in f"{node.label} {node.name}".casefold().replace(":", ""):
                continue
            match = Match(node.label, "Node", partial(session.reveal, node.name), node.name)
            yield match
            # States are offered once the words go beyond the node's own.
            if " " in typed and match.rank(typed) != 0 and match.rank(first) is not None:
                for state in node.states:
                    enter = partial(self._enter, node.name, state)
                    yield Match(describe_finding(node, state), "Enter finding", enter, f"{node.name} {state}")
        yield from sorted(self._commands(), key=lambda match: bool(match.reason))

    def _commands(self) -> Iterator[Match]:
        actions = self._actions
        actions.refresh()
        for command, action in actions:
            (text, tip), (_, *submenu) = actions.words(command), PLACES[command.key]
            if submenu and submenu[0].split()[0].casefold() not in text.casefold():
                text = f"{submenu[0]}: {text}"
            synonyms = SYNONYMS.get(command.key, "")
            if action.isEnabled():
                keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
                yield Match(text, keys, action.trigger, tip, synonyms=synonyms)
            else:
                reason = actions.reason(command) or FIRST.get(command.key, "It has nothing to work on yet.")
                yield Match(text, "", partial(self._session.tell, reason), reason=reason, synonyms=synonyms)

    def _measurements(self, typed: str) -> Iterator[tuple[int, Match]]:
        """Each reading of the words as a numeric node and then a number, with its rank."""
        splits = [(typed[: gap.start()], typed[gap.end() :]) for gap in re.finditer(" ", typed)]
        for words, number in (split for split in splits if looks_numeric(split[1])):
            for node in self._session.network.variables:
                rank = Match(node.label, "", str, node.name).rank(words) if node.takes_numbers else None
                if rank is None or number in map(str.casefold, node.states):
                    continue
                try:
                    value = read_measurement(number, node.unit)
                    enter = partial(self._enter, node.name, value)
                    yield rank, Match(describe_finding(node, value), "Enter finding", enter)
                except StudioError as error:
                    yield rank, Match(str(error), "Cannot enter", partial(self._session.complain, error))

    def _search(self, text: str) -> None:
        typed = " ".join(text.casefold().replace("=", " ").replace(":", " ").split())
        self._matches = []
        if not typed:
            self.list.clear()
            self.list.hide()
            return
        ranked = (
            (rank, match) for match in self._candidates(typed) if (rank := match.rank(typed)) is not None
        )
        # A measurement goes before a state whose name merely holds the same digits.
        best = nsmallest(SHOWN, [*self._measurements(typed), *ranked], key=lambda pair: pair[0])
        self._matches = [match for _, match in best]
        shown = self._matches or [Match("No node or command has those words", "", str)]
        self.list.drop_down((match.text, match.detail, match.reason) for match in shown)
        self.list.setCurrentRow(0 if self._matches else -1)

    def _choose(self) -> None:
        if self._matches:
            match = self._matches[self.list.currentRow()]
            self._finish()
            match.act()

    def _enter(self, name: str, finding: Finding) -> None:
        self._session.set_findings("enter finding", with_finding(self._session.findings, name, finding))
        self._session.reveal(name)

    def _finish(self) -> None:
        self.clear()
        self._search("")
        self.finished.emit()
