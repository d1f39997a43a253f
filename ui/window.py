"""The main window: it puts the canvas, the panels and the commands together."""

import sys
from functools import partial
from pathlib import Path
from typing import ClassVar

from PySide6.QtCore import QByteArray, QPoint, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QDockWidget, QMainWindow, QMenu, QSizePolicy, QTabWidget, QWidget

from pgmstudio.data import is_data_file

from . import recent
from .actions import Actions
from .canvas.view import Canvas
from .cases.commands import force_menu
from .cases.panel import CasesPanel
from .caveats import Caveats
from .checks.editor import CheckEditor
from .data.desk import DataDesk
from .features import FEATURES, PANELS
from .finder import Finder
from .graph.commands import graph_menu
from .learning.commands import learning_menu
from .model_file import ModelFile
from .needs import fit_tabs, plain, states, static, variable
from .notices import Notices
from .panels.findings import FindingChips
from .panels.inspector import Inspector
from .panels.problems import ProblemsPanel
from .recovery import Recovery
from .session import Session
from .status import StatusBar
from .text import literal, menu_text
from .workbench import Workbench

#: Enough to read ALARM whole.
IDEAL_SIZE = QSize(1920, 1080)
#: Command keys with their short captions, in groups.
TOOLBAR = (
    {"open": "Open", "samples": "Gallery", "save": "Save"},
    {"undo": "Undo", "redo": "Redo"},
    {"add-node": "Add node", "arrange": "Arrange", "fit": "Zoom to fit"},
    {"clear-findings": "Clear findings"},
    {"import-data": "Import data", "sample-cases": "Sample", "fit-tables": "Fit to data"},
)
#: What the window adds to the canvas's menu for a node.
NODE_MENU = (
    "explain",
    "add-check",
    "sensitivity",
    "tune",
    "edit-table",
    "draw-plate",
    "show-plate",
    "enter-measurement",
    "uncertain-finding",
    "retract-finding",
)


class MainWindow(QMainWindow):
    #: Qt does not keep a window without a parent alive.
    open_windows: ClassVar[list["MainWindow"]] = []

    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        session = Session(self)
        self.session: Session = session
        self.canvas: Canvas = Canvas(session, self)
        self.workbench = Workbench(self.canvas)
        self.inspector = Inspector(session)
        self.file: ModelFile = ModelFile(self)
        self.notices: Notices = Notices(self.workbench.splitter, self.canvas, session)
        self.caveats = Caveats(self)
        self.recovery: Recovery = Recovery(self)
        self.status = StatusBar(session)
        self.data_desk = DataDesk(self)
        self.finder = Finder(session, lambda: self.commands, self)
        self.findings: FindingChips = FindingChips(session)
        self.problems: ProblemsPanel = ProblemsPanel(session)
        self.panel: dict[str, QWidget] = {}
        self.panels = self._panels()
        self.panel_dock = self._dock("Panels", self.panels)
        self.inspector_dock = self._dock("Inspector", self.inspector)
        self.commands: Actions = Actions(
            self, session, [each for feature in FEATURES for each in feature(self)]
        )
        self._may_close = False
        fit_tabs(self.panels, session, {"Why": plain})
        fit_tabs(self.inspector, session, {"States": states, "Chart": variable, "Graph": static})

        self.setCentralWidget(self.workbench.splitter)
        self.setStatusBar(self.status)
        self._build_menus()
        self._build_toolbar()
        self._restore_size()
        for signal in (session.changed, session.selection_changed, session.data_changed, self.file.changed):
            signal.connect(self._refresh)
        self.finder.finished.connect(self.canvas.setFocus)
        self.canvas.context_menu_requested.connect(self._show_context_menu)
        self.canvas.setFocus()
        self.open_windows.append(self)
        session.open(session.network)

    def open_another(self) -> "MainWindow":
        window = MainWindow()
        window.move(self.pos() + QPoint(40, 40))
        window.show()
        return window

    def open_path(self, path: Path) -> None:
        if is_data_file(path):
            self.data_desk.import_file(path)
        else:
            self.file.open(str(path))

    def show_panel(self, title: str) -> QWidget:
        self.panel_dock.show()
        self.panels.setCurrentWidget(self.panel[title])
        return self.panel[title]

    def commit_typing(self) -> None:
        """Put whatever is half typed into the model, before that is saved, drawn or closed."""
        commits = [self.canvas.editing.finish_typing, self.inspector.commit]
        commits += [panel.commit for panel in self.findChildren(CasesPanel)]
        commits += [editor.commit for editor in self.findChildren(CheckEditor)]
        with self.notices.keeping_refusals():
            for commit in commits:
                try:
                    commit()
                except Exception:
                    # A fault in one field must not stand between the user and saving the rest.
                    sys.excepthook(*sys.exc_info())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        for index, path in enumerate(paths):
            (self.open_another() if index else self).open_path(path)
        event.acceptProposedAction()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.commit_typing()
        if self.file.modified and not self._may_close:
            event.ignore()
            self.file.before_losing_work(self.close_without_asking)
            return
        QSettings().setValue("geometry", self.saveGeometry())
        self.session.jobs.close()
        self.recovery.close()
        if self in self.open_windows:
            self.open_windows.remove(self)

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()

    @classmethod
    def quit(cls) -> None:
        """Close every window, stopping at the first whose user cancels."""
        if cls.open_windows:
            window = cls.open_windows[-1]
            window.activateWindow()

            def go_on() -> None:
                window.close_without_asking()
                cls.quit()

            window.file.before_losing_work(go_on)

    def focus_next_area(self) -> None:
        areas = [
            area for area in (self.canvas, self.workbench, self.panels, self.inspector) if area.isVisible()
        ]
        focus = QApplication.focusWidget()
        present = next((index for index, area in enumerate(areas) if focus and area.isAncestorOf(focus)), -1)
        areas[(present + 1) % len(areas)].setFocus(Qt.FocusReason.TabFocusReason)

    def _panels(self) -> QTabWidget:
        tabs = QTabWidget()
        tabs.setAccessibleName("Panels")
        for title, tip, make in PANELS:
            self.panel[title] = make(self)
            tabs.setTabToolTip(tabs.addTab(self.panel[title], title), tip)
        self.problems.count_changed.connect(
            lambda count: tabs.setTabText(
                tabs.indexOf(self.problems), f"Problems ({count})" if count else "Problems"
            )
        )
        return tabs

    def _dock(self, title: str, content: QWidget) -> QDockWidget:
        dock = QDockWidget(title, self)
        dock.setWidget(content)
        # The tabs are heading enough, until the dock is a window of its own.
        blank = QWidget()
        dock.setTitleBarWidget(blank)
        dock.topLevelChanged.connect(
            lambda floating: dock.setTitleBarWidget(None if floating else blank)  # type: ignore[arg-type]
        )
        self.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, dock)
        return dock

    def _build_menus(self) -> None:
        file_menu = self.commands.fill(self.menuBar())["File"]
        self.recent_menu = QMenu("Open &recent", self, toolTipsVisible=True)
        self.recent_menu.aboutToShow.connect(self._list_recent)
        file_menu.insertMenu(self.commands["samples"], self.recent_menu)

    def _list_recent(self) -> None:
        self.recent_menu.clear()
        for source in recent.recent_models():
            path = Path(source)
            text = f"{path.name}  ({path.parent.name if path.is_absolute() else 'sample'})"
            action = self.recent_menu.addAction(menu_text(text), partial(self.file.open, source))
            action.setToolTip(literal(source))
        self.recent_menu.addSeparator()
        self.recent_menu.addAction("Clear this list", recent.forget_all)

    def _build_toolbar(self) -> None:
        bar = self.addToolBar("Toolbar")
        bar.setMovable(False)
        bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        for group in TOOLBAR:
            for key, caption in group.items():
                self.commands[key].setIconText(caption)
                bar.addAction(self.commands[key])
            bar.addSeparator()
        # A bar of its own, so that in a narrow window the buttons give way and Ctrl+K still has its box.
        bar = self.addToolBar("Search")
        bar.setMovable(False)
        spacer = QWidget()
        spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        bar.addWidget(spacer)
        bar.addWidget(self.finder)
        bar.setMinimumWidth(bar.sizeHint().width())

    def _restore_size(self) -> None:
        stored = QSettings().value("geometry")
        if not (isinstance(stored, QByteArray) and self.restoreGeometry(stored)):
            room = self.screen().availableSize()
            self.resize(room.boundedTo(IDEAL_SIZE))
            if room.height() <= IDEAL_SIZE.height():
                self.setWindowState(Qt.WindowState.WindowMaximized)
        self.size_panels()

    def size_panels(self) -> None:
        docks = [self.panel_dock, self.inspector_dock]
        self.resizeDocks(docks, [470 if self.width() > 1600 else 390] * 2, Qt.Orientation.Horizontal)
        self.resizeDocks(docks, [610, 390], Qt.Orientation.Vertical)

    def _show_context_menu(self, position: QPoint, keys: list[str]) -> None:
        self.commands.refresh()
        keys = [*keys, "", *learning_menu(self.commands), "", *graph_menu(len(self.session.selection))]
        menu = self.commands.context_menu([*NODE_MENU, "", *keys] if self.session.node else keys, self)
        if self.session.node is not None and self.commands["force-state"].isEnabled():
            menu.insertMenu(self.commands["retract-finding"], force_menu(self, self.session.node, menu))
        menu.popup(position)

    def _refresh(self) -> None:
        self.setWindowTitle(f"{self.file.name.replace('[*]', '[*][*]')}[*] – pgmstudio")
        self.setWindowModified(self.file.modified)
        history = self.session.history
        self.commands["undo"].setText(menu_text(f"Undo {history.undo_label or ''}"))
        self.commands["redo"].setText(menu_text(f"Redo {history.redo_label or ''}"))
        self.commands.refresh()
