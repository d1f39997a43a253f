"""Every control of every panel, tab, kind and page fits a small screen, and has a tooltip, a name
and a route by keyboard.
"""

import pytest
from PySide6.QtWidgets import QApplication, QPushButton, QTabBar

import pgmstudio as pgm
from pgmstudio.model import edits
from pgmstudio.ui.focus import tab_stops
from pgmstudio.ui.kinds.editors import EDITORS, offers
from pgmstudio.ui.lattice.view import LatticeView
from pgmstudio.ui.menu_bar import PLACES
from pgmstudio.ui.origin import Origin
from tests.ui import clipping, reach


class Tour:
    def __init__(self, studio):
        self.studio, self.window, self.faults = studio, studio.window, {}
        self.window.resize(clipping.SMALL_WINDOW)
        self.window.docks.fit()
        self.keys = {
            keys.toString()
            for command, action in self.window.commands
            if command.scope is None
            for keys in action.shortcuts()
        }

    def open(self, example):
        net = pgm.load(example)
        self.window.file.replace(net, Origin(net))
        self.studio.settle()

    def end(self):
        if self.faults:
            pytest.fail("\n".join(f"{where}: {fault}" for fault, where in self.faults.items()))

    def look(self, tabs, where=""):
        self.studio.settle()
        self.inspect(tabs, tabs.tabBar(), where or tabs.tabText(tabs.currentIndex()))

    def inspect(self, top, first, where):
        for fault in (*clipping.faults(top), *reach.faults(top, first, self.keys)):
            self.faults.setdefault(fault, where)

    def every_tab(self, tabs):
        for index in filter(tabs.isTabEnabled, range(tabs.count())):
            tabs.setCurrentIndex(index)
            self.look(tabs)
        tabs.setCurrentIndex(0)

    def node(self, *names):
        self.studio.session.select(names)
        self.every_tab(self.window.inspector)

    def run(self, key):
        self.window.commands.refresh()
        assert self.window.commands[key].isEnabled(), key
        self.window.commands[key].trigger()
        self.studio.settle()

    def page(self, key, *buttons):
        """As the command opens it, and again after each button, in each of its own tabs."""
        bench = self.window.workbench
        self.run(key)
        title, names = (
            bench.tabText(bench.currentIndex()),
            (self.window.commands[key].text(), PLACES[key][-1]),
        )
        assert any(name.startswith(title) for name in names)
        page, self._waiting = bench.currentWidget(), set(buttons)
        self.look(bench)
        self._press(page)
        for bar in filter(QTabBar.isVisible, page.findChildren(QTabBar)):
            for index in range(1, bar.count()):
                bar.setCurrentIndex(index)
                self.look(bench)
                self._press(page)
        assert not self._waiting

    def popup(self, key):
        self.run(key)
        top = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        top.activateWindow()
        self.studio.qtbot.waitUntil(lambda: top.isAncestorOf(QApplication.focusWidget()))
        self.inspect(top, tab_stops(top)[0], key)
        self.studio.press("Escape")
        self.studio.activate()

    def _press(self, page):
        for button in page.findChildren(QPushButton):
            if button.isVisible() and button.text() in self._waiting:
                self._waiting.remove(button.text())
                self.studio.click(button)
                self.look(self.window.workbench)
                return


@pytest.fixture
def tour(studio):
    return Tour(studio)


def test_the_panels_and_the_inspector(studio, tour):
    tour.every_tab(studio.window.panels)
    tour.inspect(studio.canvas.presets, tab_stops(studio.canvas.presets)[0], "Palette")
    tour.open("asia")
    studio.click_state("xray", "yes")
    studio.click_state("dysp", "yes")
    tour.node()
    tour.node("lung", "bronc")
    tour.node("either")
    tour.every_tab(studio.window.panels)
    tour.popup("uncertain-finding")
    tour.popup("examples")
    for key in ("add-finding", "add-check"):
        tour.run(key)
        tour.look(studio.window.panels)
    tour.run("to-factor-graph")
    tour.node("either")
    tour.node(next(node.name for node in studio.session.network.nodes if node.is_factor))
    tour.end()


def test_the_editor_of_every_kind(studio, tour):
    session, inspector, shown = studio.session, studio.window.inspector, set()
    for example, names in {
        "asia": ["either", "xray", "asia"],
        "alarm": ["HR"],
        "heights": ["Height", "Tall"],
    }.items():
        tour.open(example)
        if "Tall" in names:
            # Thresholds are for a node with states and a continuous parent.
            session.edit("add", lambda net: edits.add_node(net, "Tall", position=(0, 0)))
            session.edit("join", lambda net: edits.add_arc(net, "Height", "Tall"))
        for name in names:
            session.select([name])
            for title, (_, _, reason) in offers(session.network, session.node).items():
                if not reason and title not in shown:
                    inspector.table.chooser.chosen.emit(title)
                    tour.look(inspector, title)
                    shown.add(session.node.distribution.title)
    tour.end()
    assert shown >= {editor.title for editor in EDITORS}


def test_the_pages_that_analyse(studio, tour):
    tour.open("asia")
    studio.click_state("xray", "yes")
    studio.session.select(["lung"])
    for key in ("best-explanations", "joint-table", "sensitivity", "tune", "compare-cases"):
        tour.page(key)
    for key in ("moral-graph", "junction-tree", "compare-methods"):
        tour.page(key)
    studio.draw_arc("asia", "bronc")
    tour.page("compare-saved")
    tour.page("new-lattice")
    tour.end()


def test_the_pages_for_data(studio, tour):
    tour.open("flu")
    tour.page("fit-tables")
    tour.page("sample-cases", "Draw cases")
    tour.page("show-data")
    tour.page("match-data")
    tour.page("learn-graph", "Learn")
    tour.page("review-graph", "Measure")
    tour.page("fit-tables", "Fit")
    tour.page("test-model", "Validate")
    tour.page("learning-curve", "Draw the curve")
    tour.end()


def test_the_pages_of_other_kinds_of_model(studio, tour):
    tour.open("heights")
    tour.page("sample-cases", "Draw cases")
    tour.node("Height")
    tour.page("fit-tables", "Fit")
    tour.popup("enter-measurement")
    tour.run("make-discrete")
    tour.node("Height")
    tour.page("discretise")
    tour.run("close-data")
    tour.open("meta-analysis")
    tour.page("show-plate")
    tour.open("casino")
    tour.node("Die")
    tour.popup("unroll")
    tour.page("sample-cases", "Draw steps")
    tour.page("timeline")
    tour.open("ising")
    tour.page("covariance")
    view = studio.window.findChild(LatticeView)
    tour.inspect(view, tab_stops(view)[0], "Heat map")
    tour.end()
