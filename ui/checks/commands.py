"""The commands that show the checks and add one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .. import needs
from ..actions import Command
from .tab import ADD_TIP, ChecksTab

if TYPE_CHECKING:
    from ..window import MainWindow

_ADD = "Add a check of this"


def check_commands(window: MainWindow) -> list[Command]:
    session, tabs, tab = window.session, window.panels, window.panel["Checks"]
    assert isinstance(tab, ChecksTab)

    def show() -> None:
        window.show_panel("Checks")
        (tab.widget.list if session.network.checks else tab.widget.add_button).setFocus()

    def add() -> None:
        window.commit_typing()
        window.show_panel("Checks")
        tab.widget.add()

    def say_what_is_saved() -> None:
        saving = False
        if session.findings:
            from pgmstudio.analysis.checks.drafts import saves_case

            saving = saves_case(session.network, session.findings, session.selected_variables, None)
        window.commands["add-check"].setText(_ADD + ", saving the findings as a case" * saving)

    tab.watcher.changed.connect(lambda: tabs.setTabText(tabs.indexOf(tab), tab.title))
    session.changed.connect(say_what_is_saved)
    session.selection_changed.connect(say_what_is_saved)
    return [
        Command("show-checks", "Checks", show,
                "The answers that the model must keep giving, and whether it does",
                needs=needs.static),
        Command("add-check", _ADD, add, ADD_TIP, enabled=lambda: session.network.nodes,
                needs=needs.all_of(needs.static, needs.states)),
    ]  # fmt: skip
