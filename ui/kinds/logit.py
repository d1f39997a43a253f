"""The editor of a logistic node."""

from collections.abc import Hashable, Iterator
from functools import partial
from typing import Any

from pgmstudio.model import Mark, Network, Node, entry
from pgmstudio.model.intervals import read_measurement
from pgmstudio.model.kinds.logit import Logit

from ..text import label
from .form import FormEditor, heading, number_text, sound_state

#: Of a number that was worked out and not typed. The model keeps the rest.
_DIGITS = 6


class LogitEditor(FormEditor):
    title = "Logistic"
    purpose = "Each parent multiplies the odds: give odds ratios or weights, as from a regression."

    @classmethod
    def start(cls, network: Network, node: Node) -> Logit:
        baselines = [sound_state(network[parent]) for parent in node.parents]
        return Logit.without_effects(node.distribution.shape, sound_state(node), baselines)

    def arrangement(self, kind: Logit) -> Hashable:
        return kind.ratios, kind.reference, kind.baselines

    def build(self, node: Node, parents: list[Node]) -> None:
        kind = node.distribution
        assert isinstance(kind, Logit)
        outcomes, reference = _outcomes(node, kind), node.state_labels[kind.reference]
        self.add_line(f"Against {reference}", *map(heading, outcomes.values()), kind="section")
        own = "chance" if kind.ratios else "intercept"
        tip = f"The {'probability' if kind.ratios else 'log odds'} when every parent is at its baseline."
        boxes = (
            self.box((None, 0, state), f"The {own} of “{name}”", tip) for state, name in outcomes.items()
        )
        self.add_line("Chance at baseline" if kind.ratios else "Intercept", *boxes)

    def further_lines(self, node: Node, parents: list[Node]) -> Iterator[None]:
        kind = node.distribution
        assert isinstance(kind, Logit)
        outcomes, reference = _outcomes(node, kind), node.state_labels[kind.reference]
        noun = "odds ratio" if kind.ratios else "weight"
        for axis, (parent, baseline) in enumerate(zip(parents, kind.baselines, strict=True)):
            tip = f"The state of {parent.label} that the others are compared with. No probability changes."
            items = [f"Baseline: {state}" for state in parent.state_labels]
            choice = self.choice(axis, f"Baseline of {parent.label}", tip, items, partial(_baseline, axis))
            self.add_line(parent.label, choice, kind="section")
            for row, given in enumerate(parent.state_labels):
                if row != baseline:
                    versus = f"against “{reference}”, compared with {parent.state_labels[baseline]}."
                    boxes = (
                        self.box(
                            (axis, row, state),
                            f"The {noun} of “{name}” for {parent.label}: {given}",
                            f"The {noun} of “{name}” {versus}",
                        )
                        for state, name in outcomes.items()
                    )
                    self.add_line(f"{given}: {noun}", *boxes)
                    yield
        tip = "A weight is the natural logarithm of an odds ratio. No probability changes."
        self.add_line("Numbers are", self.choice("scale", "Scale", tip, ("Odds ratios", "Weights"), _scale))
        tip = "The state that the odds of the others are against (reference). No probability changes."
        self.add_line(
            "Odds against", self.choice("reference", "Reference state", tip, node.state_labels, _reference)
        )
        meaning = (
            "An odds ratio of 2 doubles the odds; 1" if kind.ratios else "Weights add to the log odds; 0"
        )
        self.add_across(label(f"{meaning} has no effect.", "muted", wrap=True))

    def fill(self, kind: Logit) -> None:
        chosen: dict[Any, int] = {
            "scale": int(not kind.ratios),
            "reference": kind.reference,
            **dict(enumerate(kind.baselines)),
        }
        for key, choice in self.choices.items():
            choice.setCurrentIndex(chosen[key])
        for (axis, row, state), box in self.boxes.items():
            if axis is not None:
                box.hold(number_text(kind.blocks[axis][row, state], _DIGITS))
            elif kind.mark is Mark.PLACEHOLDER:
                box.hold("")
            elif kind.ratios:
                share = float(number_text(kind.base[state], _DIGITS))
                box.hold(entry.exact(share) if share < 1 else entry.shown_in_row(kind.base, state))
            else:
                box.hold(number_text(kind.base[state], _DIGITS))

    def typed(self, kind: Logit, keys: list[Any]) -> Logit:
        """A placeholder stays one until its base is given, whole."""
        own = [key for key in keys if key[0] is None]
        if kind.mark is not Mark.PLACEHOLDER:
            kind = kind.with_mark(Mark.NONE)
        elif own:
            kind, own = kind.with_mark(Mark.NONE), [key for key in self.boxes if key[0] is None]
        reader = entry.read_probability if kind.ratios else read_measurement
        if own:
            kind = kind.with_base({key[2]: self.read(key, reader) for key in own})
        for axis, row, state in keys:
            if axis is not None:
                kind = kind.with_effect(axis, row, state, self.read((axis, row, state), read_measurement))
        return kind


def _outcomes(node: Node, kind: Logit) -> dict[int, str]:
    return {index: name for index, name in enumerate(node.state_labels) if index != kind.reference}


def _scale(kind: Logit, index: int) -> Logit:
    return kind.restated(ratios=index == 0)


def _reference(kind: Logit, state: int) -> Logit:
    return kind.restated(reference=state)


def _baseline(axis: int, kind: Logit, state: int) -> Logit:
    return kind.with_baseline(axis, state)
