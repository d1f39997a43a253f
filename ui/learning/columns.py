"""Which columns take part in learning, why the others do not, and each node's tier."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from pgmstudio.errors import StudioError
from pgmstudio.model import Network, edits

from ..controls import Message, across, button, down
from ..data.choice_table import ChoiceTable, Entry, Option
from ..data.desk import DataDesk
from .rules import in_tier, tier_numbers

ASIDE, FREE = "Left aside", "Any tier"
_TIP = (
    "No arc leads from a later tier back to an earlier one: say 1 for history, 2 for disease, 3 for symptoms"
)


class Columns(QWidget):
    def __init__(self, desk: DataDesk) -> None:
        super().__init__()
        self._desk, self._session = desk, desk.session
        #: By column, why no node was made of it.
        self.reasons: Mapping[str, str] = {}
        self._nodes: dict[str, str | None] = {}
        self.table = ChoiceTable(("Column", "States", "Use and tier"), _TIP, self._options)
        self.reason, self.error = Message("muted"), Message("error")
        self._cut = button(
            "Change intervals", "Choose this column's cut points (discretise)", self._discretise
        )
        matching = button("Columns", "See how columns and values were read", desk.show_matching)
        down(across(matching, self._cut, None), (self.table, 1), self.reason, self.error, on=self)
        self.table.current_changed.connect(self._show_current)

    def refresh(self) -> None:
        network, view = self._session.network, self._desk.view
        self.error.clear()
        if self._session.data is None:
            self._nodes = {name: name for name in network.names}
        elif view is not None:
            self._nodes = {each.name: each.node for each in view.matching.columns if not each.is_counts}
        tiers, entries = tier_numbers(network), []
        for column, name in self._nodes.items():
            if name is None or name not in network:
                entries.append(Entry(column, self.reasons.get(column, ""), ASIDE, column in self.reasons))
            else:
                tier = f"Tier {tiers[name]}" if name in tiers else FREE
                entries.append(Entry(column, ", ".join(network[name].states), tier))
        if set(entries) != set(self.table.entries):
            self.table.fill(entries)

    def _show_current(self) -> None:
        """A cell has room for only the start of a reason."""
        entry = self.table.current
        self.reason.setText(entry.detail if entry and entry.choice == ASIDE else "")
        self._cut.setEnabled(bool(self._numeric()))

    def _numeric(self) -> str | None:
        entry, network = self.table.current, self._session.network
        name = self._nodes.get(entry.name) if entry else None
        return name if name and name in network and network[name].intervals else None

    def _discretise(self) -> None:
        if name := self._numeric():
            self._session.select([name])
            self._desk.run("discretise")

    def _options(self, column: str) -> list[Option]:
        network, name = self._session.network, self._nodes.get(column)
        if name is None or name not in network:
            return [(ASIDE, lambda: None), ("Use this column", partial(self._bring_back, column))]

        def to_tier(number: int | None) -> Callable[[], None]:
            return partial(self._edit, "set tier", lambda net: in_tier(net, name, number))

        numbers = range(1, max(3, len(network.knowledge.tiers) + 1) + 1)
        tiers = [(f"Tier {number}", to_tier(number)) for number in numbers]
        return [(FREE, to_tier(None)), *tiers, ("Leave aside", partial(self._leave_aside, name))]

    def _bring_back(self, column: str) -> None:
        if (data := self._session.data) is not None and column in self._session.network:
            choices = replace(data.choices, columns={**data.choices.columns, column: column})
            self._session.choose("use column", choices)
        else:
            self._desk.make_nodes([column])

    def _leave_aside(self, name: str) -> None:
        self._session.with_priors(
            lambda priors: self._edit(
                "leave column aside", lambda net: edits.remove_nodes(net, [name], priors)
            )
        )

    def _edit(self, step: str, edit: Callable[[Network], Network]) -> None:
        try:
            self._session.edit(step, edit)
        except StudioError as error:
            self.error.setText(str(error))
