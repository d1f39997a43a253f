"""Looks after the window's data: reads it, keeps it matched to the model, and opens its pages."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray
from PySide6.QtCore import QObject, Signal

from pgmstudio.data import DATA_FORMATS
from pgmstudio.graph.layout import placed
from pgmstudio.model import Findings, Network
from pgmstudio.model.document import Change, Document
from pgmstudio.notation import counted
from pgmstudio.progress import Progress

from .. import dialogs
from ..timeline.commands import sample_sequence
from .following import followed, matches_alike
from .path import COLUMNS, ROWS, NextStep

if TYPE_CHECKING:
    from pgmstudio.data import Dataset, Matching

    from ..window import MainWindow

_SHOWN_REASONS = 5


@dataclass(frozen=True)
class Matched:
    network: Network
    data: Dataset
    matching: Matching

    @property
    def is_foreign(self) -> bool:
        """Whether the data are about something else than the model."""
        return not any(column.node or column.problem for column in self.matching.columns)

    @property
    def matches_by_chance(self) -> bool:
        """Whether a few names such as “Age” are all that the data and the model share."""
        columns = self.matching.columns
        shared = sum(bool(column.node or column.problem) for column in columns)
        chosen = any(self.data.choices.columns.values())
        return not chosen and 0 < 3 * shared <= min(len(columns), len(self.network))


class DataDesk(QObject):
    #: `view` or `failure` changed.
    matched = Signal()

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.session = window.session
        #: How the open data fits the network. None while that is being worked out.
        self.view: Matched | None = None
        #: Why the data cannot be matched at all.
        self.failure = ""
        #: The findings that a sample was drawn with.
        self.given: Findings = {}
        #: The workbook's sheet, if the user chose one.
        self.sheet: str | None = None
        self._window = window
        self.sample_sequence = partial(sample_sequence, window)
        self._network = self.session.network
        self._last_view: Matched | None = None
        self._entered: Document | None = None
        self.session.changed.connect(self._edited)
        self.next_step = NextStep(window, self)
        self.session.data_changed.connect(self._match)
        self.session.opened.connect(lambda: self.session.jobs.cancel("data"))

    @property
    def case_is_entered(self) -> bool:
        """Whether the last step was to enter a row."""
        return self.session.document is self._entered

    def run(self, key: str) -> None:
        self._window.commands.refresh()
        self._window.commands[key].trigger()

    def show_matching(self) -> None:
        self._show(COLUMNS, "import_page", "ImportPage")

    def show_rows(self) -> None:
        self._show(ROWS, "page", "DataPage")

    def show_sampling(self) -> None:
        self._show("Sample", "sampling", "SamplingForm")

    def _show(self, title: str, module: str, page: str) -> None:
        def show() -> None:
            if self.session.data is not None or title not in (COLUMNS, ROWS):
                make = resolve_name(f"{__package__}.{module}:{page}")
                self._window.workbench.open_page(title, partial(make, self))

        self.session.jobs.after_import(f".{module}", __package__, show)

    def choose_and_import(self) -> None:
        self.choose("Import data", self.import_file)

    def choose(self, title: str, then: Callable[[Path], None]) -> None:
        kinds = {name: kind.extensions for name, kind in DATA_FORMATS.items()}
        every = [extension for extensions in kinds.values() for extension in extensions]
        dialogs.choose_file(self._window, title, {"Data files": [*every, ".gz"], **kinds}, then)

    def read_sheet(self, sheet: str) -> None:
        if (data := self.session.data) is not None and data.path is not None:
            self.import_file(data.path, sheet)

    def import_file(self, path: Path, sheet: str | None = None) -> None:
        """If it cannot be read, the open data stays."""

        def read(progress: Progress) -> Dataset:
            from pgmstudio.data import Dataset

            return Dataset.of(path, sheet=sheet, progress=progress)

        def done(data: Dataset) -> None:
            self.adopt(data, {})
            self.sheet = sheet
            # The Timeline shows a sequence, and asks for the Columns page if it needs it.
            if not self.session.network.temporal:
                self.show_matching()

        self.session.jobs.submit("data", read, done, label=f"Reading {path.name}", stoppable=True)

    def adopt(self, data: Dataset | None, given: Findings) -> None:
        self.given, self.sheet, self._last_view = given, None, None
        self._window.notices.dismiss("hint")
        self.session.set_data(data)

    def close(self) -> None:
        self.adopt(None, {})

    def choose_and_export(self, rows: NDArray[Any] | None = None) -> None:
        """Export these rows of the frame, or all of them."""
        if (data := self.session.data) is None:
            return

        def write(path: Path, progress: Progress) -> None:
            from pgmstudio.data import write_table

            data.check_destination(path)
            write_table(data.frame if rows is None else data.frame[rows], path, progress)

        def export(path: Path) -> None:
            count = counted(data.frame.height if rows is None else len(rows), "row")
            part = ", from only the first part of the file" if data.truncated else ""
            self.session.jobs.submit(
                f"save {path}",
                partial(write, path),
                lambda _: self.session.tell(f"Saved {count} in {path.name}{part}."),
                label=f"Saving {path.name}",
                stoppable=True,
            )

        stem = f"{Path(data.name).stem} export"
        kinds = {name: kind.extensions for name, kind in DATA_FORMATS.items() if kind.writable}
        dialogs.choose_destination(self._window, "Export data", kinds, stem, export)

    def make_nodes(self, columns: Sequence[str], *, continuous: bool = False, sift: bool = False) -> None:
        """With `sift`, columns that say nothing about other cases, such as people's names, make no node."""
        session = self.session
        network, data = session.network, session.data
        assert data is not None

        def adopt(result: tuple[Network, Mapping[str, str]]) -> None:
            grown, left_aside = result
            if session.network is not network or session.data is not data:
                session.tell("The model or the data changed meanwhile, so no nodes were made. Try again.")
                return
            made, choices = grown.names[len(network) :], data.choices
            nodes = {**choices.columns, **dict.fromkeys(left_aside), **{name: name for name in made}}
            counts = None if choices.counts in made else choices.counts
            choices = replace(choices, columns=nodes, counts=counts, aside=choices.aside.union(left_aside))
            session.choose(f"make {counted(len(made), 'node')} from data", choices, grown)
            self._window.canvas.fit()
            reasons = [f"No node for “{column}”. {reason}" for column, reason in left_aside.items()]
            advice = f"Made {counted(len(made), 'node')}. Draw the arcs or learn them, then fit the tables."
            session.tell("\n".join([advice, *reasons[:_SHOWN_REASONS]]))

        def work(progress: Progress) -> tuple[Network, Mapping[str, str]]:
            from pgmstudio.data import nodes_from_columns
            from pgmstudio.learning.structure.preparation import prepare

            data.check_header()
            others = set(data.frame.columns) - set(columns)
            aside = prepare(data, others, progress=progress).left_aside if sift else {}
            wanted = [column for column in columns if column not in aside]
            grown = nodes_from_columns(network, data, wanted, continuous=continuous)
            return placed(grown, progress), {name: aside[name] for name in columns if name in aside}

        session.jobs.submit("data nodes", work, adopt, label="Making nodes", stoppable=True)

    def enter_case(self, row: int) -> None:
        """Put a row in place of the findings. Rows that are entered one after another share an undo step."""
        session, view, before = self.session, self.view, self.session.document
        if view is None:
            session.tell(self.failure or "The data is still being matched to the model.")
            return

        def read(_: Progress) -> Document:
            from pgmstudio.data import row_findings

            return before.with_findings(row_findings(before.network, view.matching, view.data, row))

        def enter(document: Document) -> None:
            # Whatever the user did meanwhile comes first.
            if session.document is before and self.view is view and document != before:
                amend, self._entered = self.case_is_entered, document
                session.apply("enter a case", document, amend=amend)

        session.jobs.submit("data case", read, enter)

    def _edited(self, change: Change) -> None:
        before, self._network = self._network, self.session.network
        if (data := self.session.data) is None or matches_alike(before, self._network):
            return
        columns = self._last_view.matching.columns if self._last_view else ()
        choices, self.given = followed(data.choices, self.given, columns, before, self._network)
        if choices == data.choices:
            self._match()
        else:
            self.session.set_data(data.with_choices(choices))

    def _match(self) -> None:
        network, data = self.session.network, self.session.data
        self._settle(None)
        if data is None:
            self._last_view = None
            self.session.jobs.cancel("data matching")
            for title in (COLUMNS, ROWS):
                self._window.workbench.discard_page(title)
            return

        def work(_: Progress) -> Matched:
            from pgmstudio.data import match

            return Matched(network, data, match(network, data))

        self.session.jobs.submit(
            "data matching",
            work,
            self._settle,
            lambda error: self._settle(None, str(error)),
            "Matching data",
            after_paint=True,
        )

    def _settle(self, view: Matched | None, failure: str = "") -> None:
        self.view, self.failure, self._last_view = view, failure, view or self._last_view
        self.matched.emit()
