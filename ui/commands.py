"""The commands that belong to the window as a whole."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from pgmstudio import formats

from . import dialogs, needs, theme
from .actions import Command

if TYPE_CHECKING:
    from .window import MainWindow

PICTURES = {"PNG picture": [".png"], "SVG drawing": [".svg"], "PDF document": [".pdf"]}


def window_commands(window: MainWindow) -> list[Command]:
    return [*_file(window), *_edit(window), *_view(window), *_findings(window), *_help(window)]


# fmt: off
def _file(window: MainWindow) -> list[Command]:
    file = window.file

    def examples() -> None:
        from .gallery import Gallery

        Gallery(window, window.session.jobs, file.open).open()

    def export() -> None:
        from .export import export_picture

        window.commit_typing()
        draw = partial(export_picture, window.canvas)
        dialogs.choose_destination(window, "Export a picture", PICTURES, file.stem, draw)

    def export_graph() -> None:
        from .export import export_structure

        window.commit_typing()
        kinds = {kind.name: kind.extensions for kind in formats.FORMATS if kind.loads is None}
        write = partial(export_structure, window.session)
        dialogs.choose_destination(window, "Export for Graphviz", kinds, file.stem, write)

    return [
        Command("new", "&New", "File", file.new, "Start an empty model", ("Ctrl+N",)),
        Command("new-window", "New &window", "File", window.open_another,
                "Work on another model beside this one", ("Ctrl+Shift+N",)),
        Command("open", "&Open…", "File", lambda: file.choose(window.open_path),
                "Open a model file", ("Ctrl+O",), 1),
        Command("examples", "Open an exa&mple…", "File", examples,
                "Choose one of the models that come with pgmstudio", ("Ctrl+Shift+O",), 1),
        Command("recover", "Recover &unsaved work", "File", lambda: window.recovery.offer(asked=True),
                "Get back the changes that were kept when pgmstudio last stopped without closing", (), 1),
        Command("save", "&Save", "File", file.save, "Save the model, without the findings", ("Ctrl+S",), 2),
        Command("save-as", "Save &as…", "File", file.save_as,
                "Save under another name or in another format", ("Ctrl+Shift+S",), 2),
        Command("export", "&Export a picture…", "File", export,
                "Save the drawing with its bars as PNG, SVG or PDF", ("Ctrl+E",), 3,
                enabled=lambda: len(window.session.network)),
        Command("export-graph", "Export for &Graphviz…", "File", export_graph,
                "Save the nodes and arcs, without their numbers, for other drawing tools (DOT)", (), 3,
                enabled=lambda: len(window.session.network)),
        Command("close", "&Close window", "File", window.close, "Close this window", ("Ctrl+W",), 90),
        Command("quit", "&Quit", "File", window.quit, "Close every window", ("Ctrl+Q",), 90),
    ]


def _edit(window: MainWindow) -> list[Command]:
    session = window.session

    def edit_table() -> None:
        window.inspector_dock.show()
        window.inspector.focus_table()

    return [
        Command("undo", "Undo", "Edit", session.undo, "Take back the last step", ("Ctrl+Z",),
                enabled=lambda: session.history.undo_label),
        Command("redo", "Redo", "Edit", session.redo, "Do the undone step again", ("Ctrl+Shift+Z", "Ctrl+Y"),
                enabled=lambda: session.history.redo_label),
        Command("find", "Find a node or command", "Edit", window.finder.setFocus,
                "Search by typing", ("Ctrl+K", "Ctrl+F"), 90),
        Command("edit-table", "Edit &table", "Network", edit_table,
                "Type the selected node's conditional probabilities", ("Ctrl+T",), 90,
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
        Command("panels", "Side panels", "View", toggle_panels, "Show or hide the panels", ("F9",), 90,
                checked=lambda: not docks[0].isHidden()),
        Command("detach", "Table in its own window", "View", detach, "Give a wide table more room", (), 90,
                checked=window.inspector_dock.isFloating),
        Command("next-area", "Go to the next panel", "View", window.focus_next_area,
                "Move the keyboard between the canvas and the panels", ("F6",), 90),
        *(
            Command(f"theme-{choice}", text, "View/Theme", partial(theme.choose, choice), tip, (), 91,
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
        Command("uncertain-finding", "Enter an &uncertain finding…", "Findings", uncertain,
                "Weigh the selected node's states by what you saw (likelihood evidence)",
                ("Ctrl+L",), enabled=lambda: session.node, needs=needs.states),
        Command("retract-finding", "&Retract finding", "Findings",
                lambda: session.retract(*session.selection),
                "Take back the findings of the selected nodes", (), 90,
                enabled=lambda: session.findings.keys() & session.selection),
        Command("clear-findings", "&Clear findings", "Findings",
                lambda: session.set_findings("clear findings", {}),
                "Take back every finding, ready for a new case", ("Ctrl+Shift+L",), 90,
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
        Command("tutorial", "&Tutorial", "Help", lambda: manual("tutorial.md"),
                "Ten minutes from a first finding to a model of your own"),
        Command("manual", "&Manual", "Help", manual, "Read and search the manual, offline", ("Shift+F1",)),
        Command("help", "&Gestures and keys", "Help", keys,
                "List every gesture and keyboard shortcut", ("F1",)),
        Command("about", "&About pgmstudio", "Help", about, "Show the version"),
    ]
# fmt: on
