"""Regenerates the pictures in docs/images from the real window: `python -m docs.screenshots`."""

import os
import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication, QPushButton, QWidget

from pgmstudio.model import Network, edits
from pgmstudio.ui import theme
from pgmstudio.ui.window import MainWindow

IMAGES = Path(__file__).parent / "images"
PATIENT = {"BP": "Low", "CVP": "Low", "HRBP": "High"}
#: The tutorial's model: each node's place, its parents, and the chance of Yes in each row.
FLU = {
    "Flu": ((150, 0), [], [0.1]),
    "Fever": ((0, 170), ["Flu"], [0.9, 0.05]),
    "Cough": ((300, 170), ["Flu"], [0.8, 0.2]),
}


def settle(window: MainWindow) -> None:
    """Until no job has run for a moment, as one job's result may start another."""
    busy = time.monotonic()
    while time.monotonic() - busy < 0.4:
        QApplication.processEvents()
        busy = time.monotonic() if window.session.jobs.active else busy
        time.sleep(0.005)


def open_sample(window: MainWindow, name: str) -> None:
    window.file.open(name)
    settle(window)


def studio(window: MainWindow) -> None:
    open_sample(window, "alarm")
    window.session.set_findings("enter findings", PATIENT)
    window.session.select(["LVEDVolume"])


def tutorial_patient(window: MainWindow) -> None:
    open_sample(window, "alarm")
    window.session.set_findings("enter findings", PATIENT)
    window.inspector_dock.hide()


def tutorial_why(window: MainWindow) -> QWidget:
    tutorial_patient(window)
    window.show_panel("Why")
    return window.panels


def draw_flu(window: MainWindow) -> None:
    def draw(network: Network) -> Network:
        for name, (place, parents, chances) in FLU.items():
            network = edits.add_node(network, name, position=place)
            for parent in parents:
                network = edits.add_arc(network, parent, name)
            for row, chance in enumerate(chances):
                network = edits.set_rows(network, name, [row], [chance, 1 - chance])
        return network

    window.session.edit("draw", draw)
    settle(window)
    window.commands["fit"].trigger()


def tutorial_model(window: MainWindow) -> None:
    draw_flu(window)
    window.session.set_findings("enter findings", {"Fever": "Yes"})
    window.session.select(["Fever"])


def tutorial_fit(window: MainWindow) -> QWidget:
    draw_flu(window)
    for command, button in (("sample-cases", "Draw cases"), ("fit-tables", "Fit")):
        window.commands[command].trigger()
        settle(window)
        buttons = window.workbench.currentWidget().findChildren(QPushButton)
        next(each for each in buttons if each.text() == button).click()
        settle(window)
    return window.workbench


#: Each with the window's size. A scene returns the part to picture, unless that is the whole window.
SCENES = {
    studio: (1920, 1080),
    tutorial_patient: (1600, 900),
    tutorial_why: (1366, 480),
    tutorial_model: (1366, 768),
    tutorial_fit: (1366, 768),
}


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    app = QApplication([])
    with tempfile.TemporaryDirectory() as settings:
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, settings)
        theme.apply(app, dark=False)
        for scene, size in SCENES.items():
            window = MainWindow()
            window.showNormal()
            window.resize(*size)
            window.docks.fit()
            part = scene(window) or window
            settle(window)
            part.grab().save(str(IMAGES / f"{scene.__name__.replace('_', '-')}.png"), quality=0)
            window.close_without_asking()


if __name__ == "__main__":
    main()
