"""An engineer builds a pump station from nothing, saves it in two formats and opens both again.

The numbers are illustrative.
"""

import math

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from pgmstudio.model.problems import ProblemFinder

#: Failures per hour, over a mission of 1,000 hours.
RATES = {"Pump A": 2e-4, "Pump B": 2e-4, "Pump C": 3e-4, "Generator": 1e-4}
#: The chance of being in order.
SOUND = {"Mains": 0.95, "Valve": 0.99, "Filter": 0.9}
PARENTS = {
    "Pumps lost": ("Pump A", "Pump B", "Pump C"),
    "Power lost": ("Mains", "Generator"),
    "Blocked": ("Valve", "Filter"),
    "No flow": ("Pumps lost", "Power lost", "Blocked"),
    "Flow alarm": ("No flow",),
    "Power lamp": ("Power lost",),
    "Vibration": ("Pump A",),
    "Suction alarm": ("Blocked",),
}
#: Sensitivity and specificity.
SENSORS = {
    "Flow alarm": (0.98, 0.99),
    "Power lamp": (0.99, 0.999),
    "Vibration": (0.8, 0.9),
    "Suction alarm": (0.9, 0.95),
}


def add_nodes(studio):
    canvas = studio.canvas
    preset = next(each for each in canvas.presets.presets if each.text() == "OK / Faulty")
    for name in (*RATES, *SOUND):
        studio.click(preset)
        studio.type(f"{name}\n")
    for name in PARENTS:
        studio.press("N")
        studio.type(f"{name}\n")
    studio.command("Arrange")
    studio.qtbot.wait(400)
    for child, parents in PARENTS.items():
        for parent in parents:
            studio.draw_arc(parent, child)


def give_kind(studio, name, kind):
    """The keyboard is then in the first of its numbers."""
    studio.command(name)
    chooser = studio.window.inspector.table.chooser
    studio.click(chooser)
    chooser.view().setCurrentIndex(chooser.model().index(chooser.findData(kind), 0))
    QTest.keyClick(chooser.view(), Qt.Key.Key_Return)
    studio.activate()
    studio.settle()


def give_gate(studio, name, gate):
    give_kind(studio, name, "Formula")
    studio.click_button("Insert")
    menu = QApplication.activePopupWidget()
    action = next(each for each in menu.actions() if each.text().startswith(gate))
    studio.click(menu, menu.actionGeometry(action).center())
    studio.activate()


def give_numbers(studio):
    for name, rate in RATES.items():
        give_kind(studio, name, "Component")
        studio.type(f"{rate}\t\t1000\n")
    for name, chance in SOUND.items():
        studio.command(name)
        studio.press("Ctrl+T")
        studio.type(f"{chance}\n")
    give_gate(studio, "Pumps lost", "k of n")
    give_gate(studio, "Power lost", "AND")
    give_gate(studio, "Blocked", "OR")
    give_kind(studio, "No flow", "Noisy-OR")
    studio.type("0.1%\n95\n100\n60\n")
    for name, (sensitivity, specificity) in SENSORS.items():
        give_kind(studio, name, "Diagnostic test")
        studio.type(f"{sensitivity}\t{specificity}\n")


def by_hand():
    """The chance of no flow, and that of a loss of power once the flow alarm sounds."""
    a, b, c, generator = (1 - math.exp(-1000 * rate) for rate in RATES.values())
    pumps = a * b + a * c + b * c - 2 * a * b * c
    power, blocked = (1 - SOUND["Mains"]) * generator, 1 - SOUND["Valve"] * SOUND["Filter"]
    flow = 0.999 * (1 - pumps * (1 - 0.05 / 0.999)) * (1 - power) * (1 - blocked * (1 - 0.4 / 0.999))
    return 1 - flow, 0.98 * power / (0.98 * (1 - flow) + 0.01 * flow)


def test_a_fault_model_is_built_saved_in_two_formats_and_opened_again(studio, tmp_path):
    window, session = studio.window, studio.session
    window.resize(1366, 745)
    studio.press("Ctrl+N")
    add_nodes(studio)
    assert {node.name: node.parents for node in session.network.nodes if node.parents} == PARENTS
    give_numbers(studio)
    no_flow, power_lost = by_hand()
    assert len(session.network) == 15 and not ProblemFinder().problems(session.network)
    assert studio.belief("No flow", "Yes") == pytest.approx(no_flow)

    studio.command("No flow")
    studio.command("Add a check")
    studio.command("Flow alarm yes")
    studio.press("Ctrl+Shift+K")
    studio.type("Alarm at night\n")
    studio.command("Power lost")
    studio.command("Add a check")
    built = session.network
    assert [check.case for check in built.checks] == [None, "Alarm at night"]

    paths = [tmp_path / "station.xml", tmp_path / "station.json"]
    for path in paths:
        studio.press("Ctrl+Shift+S")
        studio.choose_path(path)
        said = " ".join(each.message.text() for each in window.notices.shown.values())
        assert path.suffix == ".json" or "Other programs" in said
    for path in paths:
        studio.press("Ctrl+N", "Ctrl+O")
        studio.choose_path(path)
        assert session.network == built
        assert [each.passed for each in window.panel["Checks"].watcher.outcomes] == [True, True]
        studio.command("Flow alarm yes")
        assert studio.belief("Power lost", "Yes") == pytest.approx(power_lost)
