"""The commands that bring cases into the window and take them out."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..actions import Command

if TYPE_CHECKING:
    from ..window import MainWindow


# fmt: off
def data_commands(window: MainWindow) -> list[Command]:
    desk, session = window.data_desk, window.session

    def has_data() -> bool:
        return session.data is not None

    return [
        Command("import-data", "Import data…", desk.choose_and_import,
                "Read cases from a spreadsheet or another data file", ("Ctrl+I",)),
        Command("sample-cases", "Sample…", desk.show_sampling,
                "Draw cases at random from the model, or a sequence for the Timeline",
                enabled=lambda: len(session.network)),
        Command("show-data", "Rows", desk.show_rows,
                "Scroll, sort, filter and chart the cases", enabled=has_data),
        Command("match-data", "Columns and their nodes", desk.show_matching,
                "Say which node each column is, and which state each value", enabled=has_data),
        Command("export-data", "Export data…", desk.choose_and_export,
                "Save the cases as CSV, XLSX or Parquet", enabled=has_data),
        Command("close-data", "Close the data", desk.close,
                "Put the cases away. The model stays as it is", enabled=has_data),
    ]
# fmt: on
