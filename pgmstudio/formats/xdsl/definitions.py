"""What the element of one node says, apart from its numbers."""

import re
import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from pgmstudio.errors import FileError, suggest
from pgmstudio.formats.extras.private import Extras, Fields
from pgmstudio.formats.numbers.edges import between
from pgmstudio.formats.text.xmltree import Element
from pgmstudio.formats.xdsl.extras import extras_of, meaning, user_properties
from pgmstudio.formats.xdsl.markup import id_of, kept, numbers, words
from pgmstudio.model import Role
from pgmstudio.model.intervals import Interval, quantity, wording
from pgmstudio.model.node import first_repeat

#: The kinds of node that we read, and where each has its numbers.
KINDS = {
    "CPT": ("PROBABILITIES",),
    "DETERMINISTIC": ("RESULTINGSTATES",),
    "NOISYMAX": ("STRENGTHS", "PARAMETERS"),
    "DECISION": (),
}
DIAGTYPES = {Role.DIAGNOSIS: "target", Role.FINDING: "observation", Role.INTERMEDIATE: "auxiliary"}
STATE_ATTRIBUTES = {"default": "", "target": ""}
#: Says that the file gave the intervals itself, so the GeNIe that it goes back to knows them.
OWN_INTERVALS = "xdsl intervals"
#: Says that a table of zeros and ones was a chance node, and is not to go back as a deterministic one.
CHANCE = "xdsl chance"

_SHARED_CHILDREN = ("STATE", "PARENTS", "PROPERTY", "INTERVALS", "POINTVALUES")
_CERTAIN = re.compile(r"(?:[01](?:\.0)?(?:\s++|\Z))*+")
_ROLES = {diagtype: role for role, diagtype in DIAGTYPES.items()}
#: GeNIe numbers the states of a diagnostic model F1, F2 and so on. Such a label is not for people to read.
_CODE = re.compile(r"[A-Z]\d+")


def node_attributes(role: Role | None) -> dict[str, str]:
    """The usual values. GeNIe lists a diagnosis or a test only if it is `ranked`."""
    return {"target": "", "ranked": "true" if role in (Role.DIAGNOSIS, Role.FINDING) else "", "mandatory": ""}


class Spelt(NamedTuple):
    """A node as a file is to have it: `order` has the index of the state behind each of `ids`.

    If it is `tabled`, its numbers are written as a whole table of probabilities, whatever they are.
    """

    id: str
    ids: tuple[str, ...]
    order: Sequence[int]
    tabled: bool = False


class Definition:
    """`ids` are the file's states. `order` has the place among them of each of the node's `states`."""

    def __init__(self, source: Element, extras: Extras | None = None) -> None:
        self.source, self.id = source, id_of(source)
        self.tags = {child.tag for child in source.children}
        self._check_children()
        self.parents = words(source, "PARENTS")
        self._intervals = self._read_intervals() if "INTERVALS" in self.tags else []
        self.ids = self._read_ids()
        self.extras = extras_of(source) if extras is None and "PROPERTY" in self.tags else dict(extras or {})
        self.name = meaning(self.extras, "name", self.id, str) or self.id
        self.order, self.states = list(range(len(self.ids))), self.ids
        places = meaning(self.extras, "states", self.ids, dict[str, int])
        if places and self._can_have(sorted(places.values())):
            self.order, self.states = list(places.values()), list(places)

    def fields(self, icon: Fields, cost: float | None) -> Fields:
        role = _ROLES.get(self.source.attributes.get("DIAGTYPE", "").lower())
        verbatim = icon.get("verbatim", {}) | kept(self.source, "node", node_attributes(role))
        if "PROPERTY" in self.tags:
            verbatim |= user_properties(self.source)
        if self.source.tag == "CPT" and _CERTAIN.fullmatch(" ".join(self.source.texts("PROBABILITIES"))):
            verbatim[CHANCE] = "true"
        faults, titles, intervals, elements = [], {}, {}, self.source.all("STATE")
        for state, place in zip(self.states, self.order, strict=True):
            attributes = elements[place].attributes
            if self._intervals:
                intervals[state], verbatim[OWN_INTERVALS] = list(self._intervals[place]), "true"
            if len(attributes) == 1 and "ID" in attributes:
                continue
            where = f"state {state}"
            if attributes.get("FAULT", "").lower() in ("true", "1"):
                faults.append(state)
            verbatim |= kept(elements[place], where, STATE_ATTRIBUTES)
            if (label := attributes.get("LABEL", "")) not in ("", state):
                if _CODE.fullmatch(label):
                    verbatim |= kept(elements[place], where, {"label": ""})
                else:
                    titles[state] = label
        return icon | {
            "title": "" if icon.get("title") == self.name else icon.get("title"),
            "role": role,
            "decision": self.source.tag == "DECISION" or None,
            "faults": faults,
            "state_titles": titles,
            "intervals": intervals,
            "cost": cost,
            "verbatim": verbatim,
        }

    def fingerprint(self, parents: Iterable["Definition | Spelt"]) -> int:
        """Of the numbers and what they refer to, at a precision that survives being saved by GeNIe."""
        names = [(each.id, list(each.ids)) for each in (*parents, self)]
        rest = words(self.source, "RESULTINGSTATES"), words(self.source, "STRENGTHS")
        cells = np.clip([*numbers(self.source, "PROBABILITIES"), *numbers(self.source, "PARAMETERS")], -2, 2)
        return zlib.crc32(cells.astype("<f4").tobytes(), zlib.crc32(ascii((names, rest)).encode()))

    def _can_have(self, places: list[int]) -> bool:
        """A lone state is written with a second that never occurs, since GeNIe wants two."""
        if places == [0] and self.source.tag in ("DETERMINISTIC", "DECISION"):
            return set(words(self.source, "RESULTINGSTATES")) <= set(self.ids[:1])
        return places == self.order

    def _check_children(self) -> None:
        """A mistyped tag would otherwise drop a state or a parent without a word."""
        allowed = (*_SHARED_CHILDREN, *KINDS[self.source.tag])
        if strays := self.tags.difference(allowed):
            tag = min(strays).lower()
            raise FileError(
                f"The node “{self.id}” cannot hold <{tag}>.{suggest(tag, map(str.lower, allowed))}"
            )

    def _read_intervals(self) -> list[Interval]:
        edges = numbers(self.source, "INTERVALS", infinite=True)
        if edges and len(edges) != len(self.source.all("STATE")) + 1:
            raise FileError(f"The intervals of “{self.id}” need one edge more than it has states.")
        return between(edges)

    def _read_ids(self) -> list[str]:
        """The states of a numeric node need no identifiers."""
        states = self.source.all("STATE")
        ids = [state.attributes.get("ID", "").strip() for state in states]
        if "POINTVALUES" in self.tags or not all(ids):
            values = [*map(wording, self._intervals)] or [*map(quantity, numbers(self.source, "POINTVALUES"))]
            for place, state in enumerate(states):
                ids[place] = ids[place] or (values[place] if place < len(values) else id_of(state))
        if not ids:
            raise FileError(f"“{self.id}” has no states.")
        if len(set(ids)) < len(ids):
            raise FileError(f"“{self.id}” has the state “{first_repeat(ids)}” twice.")
        return ids
