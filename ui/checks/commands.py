"""The commands that show the checks and add one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .. import needs
from ..actions import Command
from .panel import ADD_TIP, ChecksPanel

if TYPE_CHECKING:
    from ..window import MainWindow

_ADD = "Add a chec&k of this"


def check_commands(window: MainWindow) -> list[Command]:
    session, tabs, panel = window.session, window.panels, window.panel["Checks"]
    assert isinstance(panel, ChecksPanel)

    def show() -> None:
        window.show_panel("Checks")
        (panel.list if session.network.checks else panel.add_button).setFocus()

    def add() -> None:
        window.commit_typing()
        window.show_panel("Checks")
        panel.add()

    def say_what_is_saved() -> None:
        window.commands["add-check"].setText(_ADD + ", saving the findings as a case" * panel.saves_case())

    panel.title_changed.connect(lambda title: tabs.setTabText(tabs.indexOf(panel), title))
    session.changed.connect(say_what_is_saved)
    session.selection_changed.connect(say_what_is_saved)
    return [
        Command("show-checks", "&Checks", "Analyse", show,
                "The answers that the model must keep giving, and whether it does", (), 50,
                needs=needs.static),
        Command("add-check", _ADD, "Analyse", add, ADD_TIP, (), 50, enabled=lambda: session.network.nodes,
                needs=needs.all_of(needs.static, needs.states)),
    ]  # fmt: skip
