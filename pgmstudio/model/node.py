"""A node: its states, its parents, its numbers and its place in the drawing."""

import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from typing import Any, Self

from pgmstudio.errors import ModelError, TooLarge, suggest
from pgmstudio.limits import MAX_TABLE_CELLS, check_parent_count, check_table_shape
from pgmstudio.model.distribution import Distribution
from pgmstudio.model.intervals import Interval, checked, coverage, locate, quantity
from pgmstudio.model.kinds.linear import Linear
from pgmstudio.model.kinds.potential import Potential
from pgmstudio.model.table import Table

#: In pixels at full zoom, with y downward.
Point = tuple[float, float]

MAX_COORDINATE = 1e8


class Role(StrEnum):
    DIAGNOSIS = "diagnosis"
    FINDING = "finding"
    INTERMEDIATE = "intermediate"


@dataclass(frozen=True)
class Advice:
    """A message to show once a state's probability reaches the threshold."""

    threshold: float
    message: str

    def __post_init__(self) -> None:
        if not 0 <= self.threshold <= 1:
            raise ModelError("The threshold of advice is a probability, from 0 to 1.")
        if not self.message.strip():
            raise ModelError("Advice needs a message.")


@dataclass(frozen=True)
class Node:
    """A variable, which is continuous if it has no states. `name` identifies it; `title` is what people read.

    `position` is the centre of its card. `routes` bends the arcs that come in: for a parent, the control
    points of a cubic Bézier spline (3k + 1 of them) from that parent to this node. Other arcs are straight.
    """

    name: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    distribution: Distribution
    title: str = ""
    description: str = ""
    source: str = ""
    role: Role | None = None
    position: Point | None = None
    colour: str | None = None
    routes: Mapping[str, tuple[Point, ...]] = field(default_factory=dict)
    #: Empty, or for each state the range of a measurement that it stands for (None if it stands for none).
    intervals: tuple[Interval | None, ...] = ()
    unit: str = ""
    #: Whether fitting leaves the table alone. With None it does so only if the table is logical.
    locked: bool | None = None
    #: The states of a diagnosis in which something is wrong.
    faults: tuple[str, ...] = ()
    #: What it takes to observe a finding, in any unit that the whole model shares.
    cost: float | None = None
    advice: Mapping[str, Advice] = field(default_factory=dict)
    #: By state, the label that a file gave beside its identifier. The identifier is the state's name.
    state_titles: Mapping[str, str] = field(default_factory=dict)
    #: Whether it is a decision: a node to set, not a chance. Its table is kept uniform, so that setting it
    #: is an intervention, which says nothing about its parents (what is known when deciding).
    decision: bool = False
    #: By state, the number that a file says it stands for. It is kept only to be written back.
    state_values: Mapping[str, float] = field(default_factory=dict)
    #: Details of another program's file, such as fonts, that mean nothing here and are handed back to it.
    verbatim: Mapping[str, str] = field(default_factory=dict, hash=False)
    #: The parents whose arc was learned from data that could not tell its direction.
    undecided: tuple[str, ...] = ()
    #: If it is a shadow, the name of the node that it stands for, one step earlier.
    previous: str | None = None
    #: If it has a shadow for a parent, its distribution at the first step, over its other parents.
    first: Distribution | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "states", tuple(self.states))
        object.__setattr__(self, "parents", tuple(self.parents))
        object.__setattr__(self, "undecided", _in_order(self.undecided, self.parents))
        _check_names(self.name, self.states, self.parents)
        object.__setattr__(self, "intervals", checked(self))
        if strays := {*self.faults, *self.advice} - set(self.states):
            raise ModelError(f"“{self.name}” has no state “{min(strays)}” to be a fault or to carry advice.")
        object.__setattr__(self, "faults", _in_order(self.faults, self.states))
        if self.state_titles or self.state_values:
            titles = {state: text for state in self.states if (text := self.state_titles.get(state))}
            object.__setattr__(self, "state_titles", titles)
            values = {state: self.state_values[state] for state in self.states if state in self.state_values}
            object.__setattr__(self, "state_values", values)
        if self.decision:
            if isinstance(self.distribution, Potential):
                raise ModelError(f"“{self.label}” cannot be a decision: an undirected model has none.")
            if isinstance(self.distribution, Linear):
                raise ModelError(
                    f"“{self.label}” cannot be a decision and have continuous values or parents."
                )
            object.__setattr__(self, "distribution", _uniform(self.distribution))
            object.__setattr__(self, "first", self.first and _uniform(self.first))
        if self.cost is not None and not 0 <= self.cost < math.inf:
            raise ModelError(f"The cost of “{self.name}” must be a number, 0 or more.")
        if self.routes or self.position or self.colour is not None:
            self._check_drawing()

    @classmethod
    def bare(cls, name: str, states: tuple[str, ...], parents: tuple[str, ...], table: Table) -> Self:
        """The node that these four alone would make, but several times sooner, for readers of files."""
        _check_names(name, states, parents)
        node = object.__new__(cls)
        vars(node).update(_DEFAULTS, name=name, states=states, parents=parents, distribution=table)
        return node

    def _check_drawing(self) -> None:
        if not self.routes.keys() <= set(self.parents) or any(
            len(route) < 4 or len(route) % 3 != 1 for route in self.routes.values()
        ):
            raise ModelError(f"An arc into “{self.name}” has a route that cannot be drawn.")
        points = [point for route in self.routes.values() for point in route]
        check_appearance(f"“{self.name}”", [*points, self.position or (0, 0)], self.colour)

    @property
    def label(self) -> str:
        return self.title or self.name

    @property
    def continuous(self) -> bool:
        return not self.states

    @property
    def takes_numbers(self) -> bool:
        """Whether a measurement can be its finding."""
        return (self.continuous or bool(self.intervals)) and not (self.is_factor or self.previous)

    @property
    def is_factor(self) -> bool:
        """Whether it is no variable, but weights for its parents' states in an undirected model."""
        return bool(self.parents) and type(self.distribution) is Potential

    @property
    def family(self) -> tuple[str, ...]:
        """The variables of its table or potential."""
        return self.parents if self.is_factor else (*self.parents, self.name)

    def state_label(self, state: str) -> str:
        return self.state_titles.get(state, state)

    @property
    def state_labels(self) -> tuple[str, ...]:
        """What people read for each state."""
        return tuple(map(self.state_label, self.states)) if self.state_titles else self.states

    def table(self, purpose: str, most_cells: int = MAX_TABLE_CELLS) -> Table:
        """The whole table, whatever the kind. `purpose` names what needs it, for when it is too large."""
        own = self.distribution
        if isinstance(own, Potential):
            raise ModelError(f"{purpose} needs tables of probabilities, which an undirected model lacks.")
        if isinstance(own, Linear):
            why = "is continuous" if self.continuous else "has a continuous parent"
            raise ModelError(f"{purpose} needs a table of probabilities, and “{self.label}” {why}.")
        if not isinstance(own, Table) and (cells := math.prod(own.shape)) > most_cells:
            raise TooLarge(
                f"{purpose} needs the whole table of “{self.label}” ({own.title}), which would have "
                f"{cells:,} cells; the limit is {most_cells:,}."
            )
        return own.expanded()

    def plain_table(self, purpose: str) -> Table:
        """The table of a node that is of no other kind. `purpose` names what would change its rows."""
        if isinstance(self.distribution, Potential | Linear):
            return self.table(purpose)
        if not isinstance(self.distribution, Table):
            raise ModelError(
                f"{purpose} needs a plain table, which “{self.label}” ({self.distribution.title}) is not. "
                "Convert it to a table first."
            )
        return self.distribution

    def check_shape(self, shape: Iterable[int]) -> None:
        """Refuses a shape past the limits. A gate or a formula has no cells to count."""
        if isinstance(self.distribution, Table | Potential | Linear):
            check_table_shape(self.label, (size or 1 for size in shape))
        else:
            check_parent_count(self.label, len(list(shape)) - 1)

    def following(self, edit: Callable[[Distribution], Distribution]) -> Distribution:
        """The distribution after an edit. A kind does not know its node, so a refusal gets the name here."""
        try:
            return edit(self.distribution)
        except ModelError as error:
            raise ModelError(f"“{self.label}”: {error}") from None

    @property
    def protected(self) -> bool:
        """Whether its numbers are locked: by choice or, if none was made, because they state a rule."""
        return self.decision or (self.distribution.logical if self.locked is None else self.locked)

    def index(self, state: str) -> int:
        if self.continuous:
            raise ModelError(f"“{self.label}” is continuous: it has a value, and no state “{state}”.")
        try:
            return self.states.index(state)
        except ValueError:
            hint = suggest(str(state), self.states) or f" Its states are {', '.join(self.states)}."
            raise ModelError(f"“{self.name}” has no state “{state}”.{hint}") from None

    def chosen(self, states: str | Iterable[str]) -> tuple[str, ...]:
        """One state or several as a hypothesis: each once, in the node's order."""
        indexes = {self.index(state) for state in ([states] if isinstance(states, str) else states)}
        if not indexes:
            raise ModelError(f"Choose a state of “{self.label}”.")
        return tuple(self.states[index] for index in sorted(indexes))

    def with_states(self, states: Iterable[str], **changes: Any) -> Self:
        """With each state renamed to the one in its place. Fault states and advice follow.

        A renamed state loses its label, which would hide the new name.
        """
        names = dict(zip(self.states, states, strict=True))
        faults = tuple(names[state] for state in self.faults)
        advice = {names[state]: each for state, each in self.advice.items()}
        changes.setdefault("state_values", {names[state]: each for state, each in self.state_values.items()})
        kept = {state: text for state, text in self.state_titles.items() if names[state] == state}
        changes.setdefault("state_titles", kept)
        return replace(self, states=tuple(names.values()), faults=faults, advice=advice, **changes)

    def state_at(self, value: float) -> str:
        """The state whose interval holds a measurement."""
        if not self.intervals:
            raise ModelError(f"“{self.name}” has no intervals for a number. Give a state's name, as text.")
        if (index := int(locate(self, value))) < 0:
            measured = quantity(value, self.unit)
            raise ModelError(f"{measured} is outside every interval of “{self.label}” ({coverage(self)}).")
        return self.states[index]


#: Of the fields that have a factory. The class itself supplies the other defaults.
_DEFAULTS = {each.name: each.default_factory() for each in fields(Node) if callable(each.default_factory)}


@dataclass(frozen=True)
class Note:
    """Free text on the canvas. `position` is its top left corner."""

    text: str
    position: Point
    colour: str | None = None
    #: As `Node.verbatim`.
    verbatim: Mapping[str, str] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        check_appearance("a note", [self.position], self.colour)


def _check_names(name: str, states: tuple[str, ...], parents: tuple[str, ...]) -> None:
    if not name.strip():
        raise ModelError("A node needs a name.")
    for state in states:
        if not (isinstance(state, str) and state.strip()):
            raise ModelError(f"Each state of “{name}” needs a name, as text.")
    if len(set(states)) < len(states):
        raise ModelError(f"“{name}” has the state “{first_repeat(states)}” twice.")
    if len(parents) > 1 and len(set(parents)) < len(parents):
        raise ModelError(f"“{name}” has the parent “{first_repeat(parents)}” twice.")


def _in_order(chosen: Collection[str], names: Iterable[str]) -> tuple[str, ...]:
    return tuple(name for name in names if name in chosen) if chosen else ()


def _uniform(own: Distribution) -> Table:
    if isinstance(own, Table) and not own.mark and own.probabilities.min() == own.probabilities.max():
        return own
    check_table_shape("a decision", own.shape)
    return Table(Table.placeholder(own.shape).probabilities)


def first_repeat(names: Iterable[str]) -> str:
    return next(name for name, count in Counter(names).items() if count > 1)


def check_appearance(owner: str, points: Iterable[Point], colour: str | None) -> None:
    if not all(math.hypot(*point) <= MAX_COORDINATE for point in points):
        raise ModelError(f"The position of {owner} is off the canvas.")
    if colour is not None and not re.fullmatch("#[0-9a-fA-F]{6}", colour):
        raise ModelError(f"The colour of {owner} is “{colour}”; write it as #rrggbb.")
