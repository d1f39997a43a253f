"""The commands that learn a graph, and that tell learning what the expert knows."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from .. import needs
from ..actions import Actions, Command
from ..canvas.connecting import Connect
from ..text import menu_text
from .rules import FORBIDDEN, REQUIRED, Rule, arc_text
from .start import Invitation, choose_data, learn_page

if TYPE_CHECKING:
    from ..window import MainWindow

_CONFIRM = "Confirm this direction"
_NEW_TIP = "Choose a spreadsheet of cases, and get a model with its arcs and tables learned from them"


def learning_menu(commands: Actions) -> list[str]:
    """What the context menu adds for the selected arc or node."""
    return [key for key in ("confirm-direction", "require-arc", "forbid-arc") if commands[key].isEnabled()]


def learning_commands(window: MainWindow) -> list[Command]:
    session, canvas = window.session, window.canvas
    Invitation(window)

    loaded = partial(session.jobs.after_import, ".page", __package__)

    def show_rules() -> None:
        learn_page(window)
        canvas.setFocus()

    def state(rule: Rule) -> None:
        loaded(show_rules)
        if (arc := canvas.selection.arc) is not None:
            # Whoever forbids an arc without a head means the link, which would otherwise just turn round.
            rule.state(session, [arc, arc[::-1]] if rule is FORBIDDEN and is_undecided() else [arc])
        elif session.node is not None:
            gesture = Connect(canvas.editing, session.node.name)
            gesture.use = rule.use(session)
            canvas.begin(gesture)
            gesture.aim_at(gesture.fixed)

    def has_subject() -> object:
        if canvas.covered:
            return False
        return canvas.selection.arc or session.node

    def is_undecided() -> bool:
        arc = canvas.selection.arc
        return arc is not None and arc[0] in session.network[arc[1]].undecided

    def name_direction() -> None:
        """Such an arc has no head, so the command says which way it is meant."""
        arc = canvas.selection.arc
        text = f"{_CONFIRM} ({arc_text(session.network, arc)})" if arc and is_undecided() else _CONFIRM
        window.commands["confirm-direction"].setText(menu_text(text))

    session.selection_changed.connect(name_direction)
    session.changed.connect(name_direction)
    learn = partial(loaded, partial(learn_page, window))
    new = partial(choose_data, window)
    # fmt: off
    return [
        Command("new-from-data", "New model from data…", new, _NEW_TIP),
        Command("learn-graph", "Learn the arcs…", learn,
                "Find which nodes depend on which (structure learning)", ("Ctrl+Shift+G",),
                needs=needs.learnable),
        Command("confirm-direction", _CONFIRM, canvas.editing.confirm_direction,
                "Say that you know this arc's direction, which the data could not tell", ("Y",),
                is_undecided, scope=canvas, needs=needs.arcs),
        *(
            Command(f"{rule.verb.lower()}-arc", f"{rule.verb} arc in learning",
                    partial(state, rule), f"{rule.verb} the selected arc, or draw one from the selected node",
                    (key,), has_subject, scope=canvas, needs=needs.learnable)
            for rule, key in ((REQUIRED, "Q"), (FORBIDDEN, "X"))
        ),
    ]
    # fmt: on
