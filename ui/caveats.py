"""Notices of what did not carry over from a file, and of decisions that are not set."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from pgmstudio.notation import quoted

if TYPE_CHECKING:
    from .window import MainWindow

SHOWN = 6


def bullets(lines: Sequence[str], start: int = 0) -> str:
    shown = [f"• {line}" for line in lines[start : start + SHOWN]]
    rest = len(lines) - start - SHOWN
    return "\n".join([*shown, f"and {rest:,} more"] if rest > 0 else shown)


class Caveats(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._session, self._notices = window, window.session, window.notices
        self._standing = ""
        self._session.changed.connect(self._show_standing)
        self._session.opened.connect(self._show_reading)

    def _show_reading(self) -> None:
        origin, standing = self._window.file.origin, self._session.network.omitted
        omitted = [line for line in origin.omitted if line not in standing]
        self._list("omitted", "These parts of the file did not carry over:", omitted)
        self._list("repaired", "These rows were repaired, and are marked for review:", origin.repaired)

    def _list(self, topic: str, heading: str, lines: Sequence[str], start: int = 0) -> None:
        if not lines:
            self._notices.dismiss(topic)
            return
        following = start + SHOWN if start + SHOWN < len(lines) else 0
        offers = {
            "Show more" if following else "Back to the first": lambda: self._list(
                topic, heading, lines, following
            )
        }
        text = f"{heading}\n{bullets(lines, start)}"
        self._notices.show(topic, "warning", text, offers if len(lines) > SHOWN else None)

    def _show_standing(self) -> None:
        network, findings = self._session.network, self._session.findings
        unset = [node.label for node in network.unset_decisions(findings)]
        lines = list(network.omitted)
        if unset:
            lines.append(
                f"Not decided yet: {quoted(unset, SHOWN)}. Until you click one, "
                "the options are taken as equally likely."
            )
        if (text := "\n".join(lines)) != self._standing:
            self._standing = text
            if text:
                self._notices.show("standing", "warning", text, lasting=True)
            else:
                self._notices.dismiss("standing")
