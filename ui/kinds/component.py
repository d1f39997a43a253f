"""The editor of a component."""

from dataclasses import replace
from typing import Any

import numpy as np

from pgmstudio.model import Mark, Network, Node
from pgmstudio.model.intervals import read_measurement
from pgmstudio.model.kinds.component import RATE_UNITS, TIME_UNITS, Component

from ..text import label
from .form import FormEditor, heading, number_text, sound_state

_RATES, _TIMES = list(RATE_UNITS), list(TIME_UNITS)


class ComponentEditor(FormEditor):
    title = "Component"
    covers = "a failure rate"
    hides_placeholders = True
    purpose = "A part that fails at a steady rate: give its failure rate and the mission time."

    @classmethod
    def start(cls, network: Network, node: Node) -> Component:
        working, size = sound_state(node), len(node.states)
        factors = tuple(np.ones((len(network[parent].states), size)) for parent in node.parents)
        rates = np.where(np.arange(size) == working, 0, 1e-4)
        return Component(factors, rates, working, 1000, mark=Mark.PLACEHOLDER)

    def arrangement(self, kind: Component) -> int:
        return kind.working

    def build(self, node: Node, parents: list[Node]) -> None:
        assert isinstance(node.distribution, Component)
        failures = {
            index: name for index, name in enumerate(node.state_labels) if index != node.distribution.working
        }
        for state, name in failures.items():
            rate = self.box((None, 0, state), f"The rate of “{name}”", "Such as 2e-6 (constant hazard, λ).")
            unit = None
            if "rate unit" not in self.choices:
                tip = "For all the rates, which keep their digits. FIT is failures per 1,000,000,000 hours."
                unit = self.choice("rate unit", "Unit of the rate", tip, _RATES, _rate_unit)
                unit.setSizeAdjustPolicy(unit.SizeAdjustPolicy.AdjustToContents)
            self.add_line("Failure rate" if len(failures) == 1 else f"Rate of {name}", rate, unit)
        time = self.box("time", "The mission time", "How long it must work without repair.")
        unit = self.choice("time unit", "Unit of the time", "A year is 8,760 hours.", _TIMES, _time_unit)
        self.add_line("Mission time", time, unit)
        tip = "Every other state is a way to fail."
        self.add_line(
            "Works in state", self.choice("working", "Working state", tip, node.state_labels, _working)
        )
        for axis, parent in enumerate(parents):
            titles = (heading(f"× rate of {name}") for name in failures.values())
            self.add_line(parent.label, *titles, kind="section")
            for row, given in enumerate(parent.state_labels):
                tip = "Multiplies the rate: 2 doubles it, and 1 has no effect (proportional hazards)."
                boxes = (
                    self.box((axis, row, state), f"The factor on “{name}” for {parent.label}: {given}", tip)
                    for state, name in failures.items()
                )
                self.add_line(given, *boxes)
        self.add_across(
            label("Chance of failing = 1 − exp(−rate × time), with no repair.", "muted", wrap=True)
        )

    def fill(self, kind: Component) -> None:
        self.choices["working"].setCurrentIndex(kind.working)
        self.choices["time unit"].setCurrentText(kind.time_unit)
        if "rate unit" in self.choices:
            self.choices["rate unit"].setCurrentText(kind.rate_unit)
        for key, box in self.boxes.items():
            if key == "time":
                number = kind.time
            else:
                axis, row, state = key
                number = kind.base[state] if axis is None else kind.blocks[axis][row, state]
            box.hold("" if key in self._missing(kind) else number_text(number))

    def typed(self, kind: Component, keys: list[Any]) -> Component:
        for key in (*keys, *self._missing(kind)):
            number = self.read(key, read_measurement)
            if key == "time":
                kind = replace(kind, time=number)
            else:
                axis, row, state = key
                kind = kind.with_number(axis, row, state, number)
        return kind.with_mark(Mark.NONE)

    def _missing(self, kind: Component) -> list[Any]:
        """A placeholder's rates and time are nobody's numbers, so they must all be typed."""
        own = [key for key in self.boxes if key == "time" or key[0] is None]
        return own if kind.mark is Mark.PLACEHOLDER else []


def _working(kind: Component, state: int) -> Component:
    return kind.with_working(state)


def _rate_unit(kind: Component, index: int) -> Component:
    return replace(kind, rate_unit=_RATES[index])


def _time_unit(kind: Component, index: int) -> Component:
    return replace(kind, time_unit=_TIMES[index])
