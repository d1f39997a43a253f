"""The commands that belong to the window as a whole."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from pgmstudio import formats

from . import dialogs, needs, theme
from .actions import Command
from .unavailable import UnavailableKeys

if TYPE_CHECKING:
    from .window import MainWindow

PICTURES = {"PNG picture": [".png"], "SVG drawing": [".svg"], "PDF document": [".pdf"]}


def window_commands(window: MainWindow) -> list[Command]:
    UnavailableKeys(window)
    return [*_file(window), *_edit(window), *_view(window), *_findings(window), *_help(window)]


# fmt: off
def _file(window: MainWindow) -> list[Command]:
    file, bench = window.file, window.workbench

    def examples() -> None:
        from .gallery import Gallery

        Gallery(window, window.session.jobs, file.open).open()

    def export() -> None:
        from .export import export_picture, export_structure

        graphs = {kind.name: kind.extensions for kind in formats.FORMATS if kind.loads is None}

        def write(path: Path) -> None:
            if any(path.suffix.lower() in extensions for extensions in graphs.values()):
                export_structure(window.session, path)
            else:
                export_picture(window.canvas, path)

        window.commit_typing()
        dialogs.choose_destination(window, "Export a picture", {**PICTURES, **graphs}, file.stem, write)

    return [
        Command("new", "New model", file.new, "Start an empty model", ("Ctrl+N",)),
        Command("new-window", "New window", window.open_another,
                "Work on another model beside this one", ("Ctrl+Shift+N",)),
        Command("open", "Open…", lambda: file.choose(window.open_path),
                "Open a model file", ("Ctrl+O",)),
        Command("examples", "Open an example…", examples,
                "Choose one of the models that come with pgmstudio", ("Ctrl+Shift+O",)),
        Command("recover", "Recover unsaved work", lambda: window.recovery.offer(asked=True),
                "Get back the changes that were kept when pgmstudio last stopped without closing"),
        Command("save", "Save", file.save, "Save the model, without the findings", ("Ctrl+S",)),
        Command("save-as", "Save as…", file.save_as,
                "Save under another name or in another format", ("Ctrl+Shift+S",)),
        Command("export", "Export a picture…", export,
                "Save the drawing as PNG, SVG or PDF, or its nodes and arcs for Graphviz (DOT)",
                ("Ctrl+E",), enabled=lambda: len(window.session.network)),
        Command("close-page", "Close page", lambda: bench.close_page(bench.currentWidget()),
                "Close the page below the canvas. It comes back as it was", ("Ctrl+W",), bench.count),
        Command("close", "Close window", window.close, "Close this window", ("Ctrl+Shift+W",)),
        Command("quit", "Quit", window.quit, "Close every window", ("Ctrl+Q",)),
    ]


def _edit(window: MainWindow) -> list[Command]:
    session = window.session

    def edit_table() -> None:
        window.inspector_dock.show()
        window.inspector.focus_table()

    return [
        Command("undo", "Undo", session.undo, "Take back the last step", ("Ctrl+Z",),
                enabled=lambda: session.history.undo_label),
        Command("redo", "Redo", session.redo, "Do the undone step again", ("Ctrl+Shift+Z", "Ctrl+Y"),
                enabled=lambda: session.history.redo_label),
        Command("find", "Find a node or command", window.finder.setFocus,
                "Search nodes, findings and commands by typing", ("Ctrl+K", "Ctrl+F")),
        Command("edit-table", "Edit table", edit_table,
                "Type the selected node's conditional probabilities", ("Ctrl+T",),
                enabled=lambda: session.node),
    ]


def _view(window: MainWindow) -> list[Command]:
    docks = (window.panel_dock, window.inspector_dock)

    def toggle_panels() -> None:
        show = docks[0].isHidden()
        for dock in docks:
            dock.setVisible(show)

    def detach() -> None:
        dock = window.inspector_dock
        dock.setFloating(not dock.isFloating() or dock.isHidden())
        dock.show()
        if dock.isFloating():
            dock.setGeometry(window.geometry().adjusted(160, 140, -160, -140))

    return [
        Command("panels", "Side panels", toggle_panels, "Show or hide the panels", ("F9",),
                checked=lambda: not docks[0].isHidden()),
        Command("detach", "Table in its own window", detach, "Give a wide table more room",
                checked=window.inspector_dock.isFloating),
        Command("next-area", "Go to the next panel", window.focus_next_area,
                "Move the keyboard between the canvas, the page below it and the panels", ("F6",)),
        Command("previous-area", "Go to the previous panel", partial(window.focus_next_area, -1),
                "Move the keyboard the other way round", ("Shift+F6",)),
        *(
            Command(f"theme-{choice}", text, partial(theme.choose, choice), tip,
                    checked=partial(theme.is_chosen, choice))
            for choice, text, tip in (
                ("system", "As the system", "Follow the system's light or dark setting"),
                ("light", "Light", "Dark text on light surfaces"),
                ("dark", "Dark", "Light text on dark surfaces"),
            )
        ),
    ]


def _findings(window: MainWindow) -> list[Command]:
    session = window.session

    def uncertain() -> None:
        from .panels.likelihood import LikelihoodForm

        if session.node is not None:
            form: QWidget = LikelihoodForm(session, session.node, window)
            form.adjustSize()
            form.move(window.canvas.mapToGlobal(window.canvas.rect().center()) - form.rect().center())
            form.show()

    return [
        Command("uncertain-finding", "Enter an uncertain finding…", uncertain,
                "Weigh the selected node's states by what you saw (likelihood evidence)",
                ("Ctrl+L",), enabled=lambda: session.node, needs=needs.states),
        Command("retract-finding", "Retract finding",
                lambda: session.retract(*session.selection),
                "Take back the findings of the selected nodes",
                enabled=lambda: session.findings.keys() & session.selection),
        Command("clear-findings", "Clear findings",
                lambda: session.set_findings("clear findings", {}),
                "Take back every finding, ready for a new case", ("Ctrl+Shift+L",),
                enabled=lambda: session.findings),
    ]


def _help(window: MainWindow) -> list[Command]:
    def about() -> None:
        from importlib.metadata import version

        window.session.tell(f"pgmstudio {version('pgmstudio')}, MIT licence. It never uses the network.")

    def keys() -> None:
        from .help import show_help

        show_help(window, window.commands)

    def manual(file: str | None = None) -> None:
        from .manual.window import show_manual

        show_manual(window, file)

    return [
        Command("tutorial", "Tutorial", lambda: manual("tutorial.md"),
                "Ten minutes from a first finding to a model of your own"),
        Command("manual", "Manual", manual, "Read and search the manual, offline", ("Shift+F1",)),
        Command("help", "Gestures and keys", keys,
                "List every gesture and keyboard shortcut", ("F1",)),
        Command("about", "About pgmstudio", about, "Show the version"),
    ]
# fmt: on
