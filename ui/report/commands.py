"""File ▸ Export a consultation report, and a model report."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pgmstudio.progress import Progress

from .. import dialogs, needs
from ..actions import Command

if TYPE_CHECKING:
    from ..window import MainWindow

_KINDS = {"PDF document": [".pdf"], "Web page": [".html"]}


def report_commands(window: MainWindow) -> list[Command]:
    def choose(kind: str) -> None:
        window.commit_typing()
        stem, export = f"{window.file.stem}-{kind}", partial(_export, window, kind)
        dialogs.choose_destination(window, f"Export a {kind} report", _KINDS, stem, export)

    def has_nodes() -> int:
        return len(window.session.network)

    return [
        Command("report-consultation", "Export a consultation report…",
                lambda: choose("consultation"),
                "Save the findings, diagnoses, reasons and next tests as PDF or HTML", ("Ctrl+P",),
                enabled=has_nodes, needs=needs.plain),
        Command("report-model", "Export a model report…", lambda: choose("model"),
                "Save the diagram, tables, sources and open problems as PDF or HTML, without the findings",
                enabled=has_nodes, needs=needs.tables),
    ]  # fmt: skip


def _export(window: MainWindow, kind: str, path: Path) -> None:
    """Every number is worked out anew from the document as it is now, whatever the canvas still shows."""
    session, name = window.session, window.file.name
    net, findings, target = session.network, session.findings, session.target
    states, known = session.target_states, session.reasoner.engine

    def work(progress: Progress) -> None:
        from . import files

        # The reasoner keeps its engine through edits of roles, costs and titles, which a report needs.
        engine = known and known.for_network(net, progress)
        if kind == "model":
            files.write_model(path, net, name, engine, progress)
        else:
            files.write_consultation(path, net, findings, target, name, engine, progress, states)

    def done(_: None) -> None:
        session.tell(f"Exported {path.name}.")

    session.jobs.submit(f"export {path}", work, done, label="Writing the report", stoppable=True)
