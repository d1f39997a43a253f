"""The main window: it puts the canvas, the panels and the commands together."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from PySide6.QtCore import QByteArray, QPoint, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QDockWidget, QMainWindow, QTabWidget, QWidget

from . import focus, menu_bar, menus
from .actions import Actions
from .canvas.commands import canvas_commands
from .canvas.view import Canvas
from .commands import window_commands
from .controls import shield_pages
from .docks import Docks
from .finder import Finder
from .lattice.commands import unless_covered
from .model_file import ModelFile
from .notices import Notices
from .session import Session
from .stages import Stages
from .status import StatusBar
from .text import menu_text
from .workbench import Workbench

if TYPE_CHECKING:
    from .data.desk import DataDesk
    from .panels.findings import FindingChips
    from .panels.inspector import Inspector
    from .panels.problems import ProblemsPanel

#: Enough to read ALARM whole.
IDEAL_SIZE = QSize(1920, 1080)


class MainWindow(QMainWindow):
    #: Qt does not keep a window without a parent alive.
    open_windows: ClassVar[list[MainWindow]] = []
    #: Only the application sets it, so that a window made by a script or a test keeps no journal.
    recovery_folder: ClassVar[Path | None] = None

    def __init__(self, in_stages: bool = False) -> None:
        """With `in_stages`, the features wait for `stages` to begin."""
        super().__init__()
        self.setAcceptDrops(True)
        session = Session(self)
        self.session: Session = session
        self.canvas: Canvas = Canvas(session, self)
        self.workbench = Workbench(self.canvas)
        self.setCentralWidget(self.workbench.splitter)
        self.file: ModelFile = ModelFile(self)
        self.notices: Notices = Notices(self.workbench.splitter, self.canvas, session)
        self.status = StatusBar(session)
        self.setStatusBar(self.status)
        self.docks = Docks(self, session)
        self.panel_dock: QDockWidget = self.docks.panels
        self.inspector_dock: QDockWidget = self.docks.inspector
        self.panel: dict[str, QWidget] = {}
        self.panels: QTabWidget = QTabWidget()
        self.panels.setAccessibleName("Panels")
        shield_pages(self.panels)
        self.panel_dock.setWidget(self.panels)
        self.commands: Actions = Actions(self, session)
        self.finder: Finder = Finder(session, self.commands, self)
        self.commands.add(window_commands(self))
        self.commands.add(unless_covered(self.canvas, canvas_commands(self.canvas)))
        self._menus = [self.menuBar().addMenu(title) for title in menu_bar.MENUS]
        self._toolbar = menus.add_toolbars(self)
        menus.fill_toolbar(self._toolbar, self.commands)
        self._may_close = False

        self._restore_size()
        self._refresh()
        for signal in (session.changed, session.selection_changed, session.data_changed, self.file.changed):
            signal.connect(self._refresh)
        self.workbench.currentChanged.connect(self.commands.refresh)
        self.finder.finished.connect(self.canvas.setFocus)
        self.canvas.context_menu_requested.connect(partial(menus.show_canvas_menu, self))
        self.canvas.setFocus()
        self.open_windows.append(self)
        self.stages = Stages(self, self._the_rest())
        for menu in self._menus:
            # On macOS the menu bar is not part of the window.
            menu.aboutToShow.connect(self.stages.finish)
        if not in_stages:
            self.stages.finish()

    def _the_rest(self) -> Iterator[None]:
        from .features import add_features

        yield from add_features(self)
        menu_bar.fill(self._menus, self.commands)
        self._menus[0].insertMenu(self.commands["examples"], menus.recent_menu(self))
        menus.fill_toolbar(self._toolbar, self.commands)
        yield
        from .caveats import Caveats
        from .recovery import Recovery

        self.caveats = Caveats(self)
        self.recovery: Recovery = Recovery(self, self.recovery_folder)
        yield
        self.session.open(self.session.network)

    @cached_property
    def inspector(self) -> Inspector:
        from .panels.inspector import Inspector

        return Inspector(self.session)

    @cached_property
    def findings(self) -> FindingChips:
        from .panels.findings import FindingChips

        return FindingChips(self.session)

    @cached_property
    def problems(self) -> ProblemsPanel:
        from .panels.problems import ProblemsPanel

        return ProblemsPanel(self.session)

    @cached_property
    def data_desk(self) -> DataDesk:
        from .data.desk import DataDesk

        return DataDesk(self)

    def open_another(self) -> MainWindow:
        window = MainWindow()
        window.move(self.pos() + QPoint(40, 40))
        window.show()
        return window

    def open_path(self, path: Path) -> None:
        from pgmstudio.data import is_data_file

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
        from .cases.panel import CasesPanel
        from .checks.tab import ChecksTab

        commits = [self.canvas.editing.finish_typing, self.inspector.commit]
        commits += [panel.commit for panel in self.findChildren(CasesPanel)]
        commits += [tab.commit for tab in self.findChildren(ChecksTab)]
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
        self.stages.finish()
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

    def focus_next_area(self, step: int = 1) -> None:
        areas = [
            area for area in (self.canvas, self.workbench, self.panels, self.inspector) if area.isVisible()
        ]
        held = QApplication.focusWidget()
        present = next((index for index, area in enumerate(areas) if held and area.isAncestorOf(held)), -1)
        area = areas[(present + step) % len(areas)]
        area.activateWindow()
        focus.go_to(area)

    def focusNextPrevChild(self, forward: bool) -> bool:
        if not focus.tab_on(self, forward):
            self.canvas.setFocus()
        return True

    def _restore_size(self) -> None:
        stored = QSettings().value("geometry")
        if not (isinstance(stored, QByteArray) and self.restoreGeometry(stored)):
            room = self.screen().availableSize()
            self.resize(room.boundedTo(IDEAL_SIZE))
            if room.height() <= IDEAL_SIZE.height():
                self.setWindowState(Qt.WindowState.WindowMaximized)
        self.docks.fit()

    def _refresh(self) -> None:
        self.setWindowTitle(f"{self.file.name.replace('[*]', '[*][*]')}[*] – pgmstudio")
        self.setWindowModified(self.file.modified)
        history = self.session.history
        self.commands["undo"].setText(menu_text(f"Undo {history.undo_label or ''}"))
        self.commands["redo"].setText(menu_text(f"Redo {history.redo_label or ''}"))
        self.commands.refresh()
