"""The commands that bring cases into the window and take them out."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..actions import Command
from ..timeline.commands import sample_sequence

if TYPE_CHECKING:
    from ..window import MainWindow


# fmt: off
def data_commands(window: MainWindow) -> list[Command]:
    desk, session = window.data_desk, window.session

    def has_data() -> bool:
        return session.data is not None

    def sample() -> None:
        if session.network.temporal:
            sample_sequence(window)
        else:
            desk.show_sampling()

    return [
        Command("import-data", "&Import data…", "Data", desk.choose_and_import,
                "Read cases from a spreadsheet or another data file", ("Ctrl+I",)),
        Command("sample-cases", "&Sample cases…", "Data", sample,
                "Draw cases at random from the model, or a sequence for the Timeline",
                enabled=lambda: len(session.network)),
        Command("show-data", "Show the &data", "Data", desk.show_rows,
                "Scroll, sort, filter and chart the cases", (), 10, enabled=has_data),
        Command("match-data", "&Match columns to nodes", "Data", desk.show_matching,
                "Say which node each column is, and which state each value", (), 10, enabled=has_data),
        Command("export-data", "&Export data…", "Data", desk.choose_and_export,
                "Save the cases as CSV, XLSX or Parquet", (), 10, enabled=has_data),
        Command("close-data", "&Close the data", "Data", desk.close,
                "Put the cases away. The model stays as it is", (), 10, enabled=has_data),
    ]
# fmt: on
