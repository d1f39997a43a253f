"""What an expert knows of the graph before it is learned."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

import numpy as np
from numpy.typing import NDArray

from pgmstudio.errors import ModelError, suggest
from pgmstudio.limits import MAX_PARENTS
from pgmstudio.model.walks import reached

#: A graph, as each node's parents by index.
Parents = tuple[tuple[int, ...], ...]


@dataclass(frozen=True, eq=False)
class Rules:
    """`Knowledge` by index, as searches take it."""

    required: Parents
    #: `allowed[parent, child]`. Never true of a node and itself, or of a required arc reversed.
    allowed: NDArray[np.bool_]
    max_parents: int
    #: The nodes in the order of their names. Ties are broken by it, so the order of columns never matters.
    by_name: tuple[int, ...]

    def nearest(self, graph: Parents | None) -> Parents:
        """The required arcs, and as many of the graph's as the rules then leave room for."""
        kept = [set(parents) for parents in self.required]
        rank = {node: place for place, node in enumerate(self.by_name)}
        for child in self.by_name:
            for parent in sorted(graph[child] if graph else (), key=rank.__getitem__):
                fits = self.allowed[parent, child] and len(kept[child]) < self.max_parents
                if fits and child not in reached([parent], kept.__getitem__):
                    kept[child].add(parent)
        return tuple(tuple(sorted(parents)) for parents in kept)


@dataclass(frozen=True)
class Knowledge:
    """Arcs, each a parent and a child, that must or must not be there, and a limit on each node's parents.

    No arc leads from a later tier to an earlier one. A node in no tier is free.
    """

    required: tuple[tuple[str, str], ...] = ()
    forbidden: tuple[tuple[str, str], ...] = ()
    tiers: tuple[tuple[str, ...], ...] = ()
    max_parents: int | None = None

    def __post_init__(self) -> None:
        for kind in ("required", "forbidden"):
            arcs = dict.fromkeys((parent, child) for parent, child in getattr(self, kind))
            object.__setattr__(self, kind, tuple(arcs))
        tiers = (tuple(dict.fromkeys([tier] if isinstance(tier, str) else tier)) for tier in self.tiers)
        object.__setattr__(self, "tiers", tuple(tiers))
        if self.max_parents is not None and self.max_parents < 0:
            raise ModelError("The limit on parents cannot be below 0.")
        self._check_required(self._tier_of())

    def __bool__(self) -> bool:
        return bool(self.required or self.forbidden or self.tiers) or self.max_parents is not None

    @property
    def names(self) -> tuple[str, ...]:
        """The nodes that it speaks of."""
        groups = (*self.required, *self.forbidden, *self.tiers)
        return tuple(dict.fromkeys(name for group in groups for name in group))

    def following(self, rename: Callable[[str], str | None]) -> Knowledge:
        """With each node under its new name. What is said of a node that has none is dropped."""
        new = {name: renamed for name in self.names if (renamed := rename(name)) is not None}
        required, forbidden = (
            tuple((new[parent], new[child]) for parent, child in arcs if parent in new and child in new)
            for arcs in (self.required, self.forbidden)
        )
        tiers = tuple(tuple(new[name] for name in tier if name in new) for tier in self.tiers)
        return Knowledge(required, forbidden, tiers, self.max_parents)

    def bound(self, names: Sequence[str]) -> Rules:
        """The rules for nodes in this order."""
        place = {name: index for index, name in enumerate(names)}
        for name in self.names:
            if name not in place:
                raise ModelError(f"“{name}” is not among the nodes to learn.{suggest(name, names)}")
        tier_of = self._tier_of()
        tiers = np.array([tier_of.get(name, np.nan) for name in names])
        allowed = ~(tiers[:, None] > tiers[None, :])
        np.fill_diagonal(allowed, False)
        required: list[list[int]] = [[] for _ in names]
        for parent, child in self.forbidden:
            allowed[place[parent], place[child]] = False
        for parent, child in self.required:
            allowed[place[child], place[parent]] = False
            required[place[child]].append(place[parent])
        return Rules(
            tuple(tuple(sorted(parents)) for parents in required),
            allowed,
            MAX_PARENTS if self.max_parents is None else min(self.max_parents, MAX_PARENTS),
            tuple(place[name] for name in sorted(names)),
        )

    def _tier_of(self) -> dict[str, int]:
        tier_of: dict[str, int] = {}
        for number, tier in enumerate(self.tiers, 1):
            for name in tier:
                if tier_of.setdefault(name, number) != number:
                    raise ModelError(f"“{name}” is in both tier {tier_of[name]} and tier {number}.")
        return tier_of

    def _check_required(self, tier_of: dict[str, int]) -> None:
        parents: dict[str, list[str]] = {}
        forbidden = set(self.forbidden)
        for parent, child in self.required:
            arc = f"The arc from “{parent}” to “{child}”"
            if (parent, child) in forbidden:
                raise ModelError(f"{arc} is both required and forbidden.")
            if parent in tier_of and child in tier_of and tier_of[parent] > tier_of[child]:
                raise ModelError(
                    f"{arc} is required, but leads from tier {tier_of[parent]} back to tier {tier_of[child]}."
                )
            parents.setdefault(child, []).append(parent)
            if self.max_parents is not None and len(parents[child]) > self.max_parents:
                raise ModelError(f"“{child}” has more required parents than the limit of {self.max_parents}.")
        try:
            TopologicalSorter(parents).prepare()
        except CycleError as error:
            raise ModelError(f"The required arcs make a loop: {' → '.join(error.args[1])}.") from None
