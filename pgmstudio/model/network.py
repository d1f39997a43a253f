"""A Bayesian network or an undirected model: all that a model file holds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from pgmstudio.errors import ModelError, suggest
from pgmstudio.model import network_rules as rules
from pgmstudio.model.cases import Case, Rewording
from pgmstudio.model.checks import Check
from pgmstudio.model.findings import Findings, likelihood
from pgmstudio.model.kinds.potential import Potential
from pgmstudio.model.knowledge import Knowledge
from pgmstudio.model.lattice_recipe import Lattice
from pgmstudio.model.node import Node, Note
from pgmstudio.model.plates import Plate
from pgmstudio.model.shadows import at_first_step, without_idle_shadows
from pgmstudio.model.table import Table, row_states
from pgmstudio.model.walks import reached

#: Parent, then child.
Arc = tuple[str, str]

_NO_KNOWLEDGE = Knowledge()


@dataclass(frozen=True, repr=False)
class Network:
    """An immutable, always valid network. `net[name]` is a node, and iterating gives the nodes."""

    nodes: tuple[Node, ...] = ()
    title: str = ""
    description: str = ""
    source: str = ""
    notes: tuple[Note, ...] = ()
    cases: tuple[Case, ...] = ()
    checks: tuple[Check, ...] = ()
    #: Standing sentences on what the file that it came from had and it lacks, such as utilities.
    omitted: tuple[str, ...] = ()
    #: As `Node.verbatim`.
    verbatim: Mapping[str, str] = field(default_factory=dict, hash=False)
    #: What the expert says of the graph, for when it is learned from data.
    knowledge: Knowledge = _NO_KNOWLEDGE
    #: If the graph came from data: the `method`, `score` and any `target`, so that a test can do the same.
    learned_with: Mapping[str, str] = field(default_factory=dict, hash=False)
    #: Whether it is a Markov field or factor graph (see `fields`), as any network with potentials is.
    undirected: bool = False
    #: The grid that it was generated as, until an edit takes away a cell or changes a cell's states.
    lattice: Lattice | None = None
    plates: tuple[Plate, ...] = ()

    def __post_init__(self) -> None:
        own = vars(self)
        own["nodes"] = rules.in_step(tuple(self.nodes))
        for part in ("notes", "cases", "checks", "omitted"):
            own[part] = tuple(own[part])
        if Potential in [type(node.distribution) for node in self.nodes]:
            own["undirected"] = True
        if self.lattice is not None and not self._holds(self.lattice):
            own["lattice"] = None
        rules.check(self, self._by_name)

    def __repr__(self) -> str:
        if self.undirected:
            return f"<Network {self.title!r}: {len(self.variables)} variables, {len(self.factors)} factors>"
        return f"<Network {self.title!r}: {len(self)} nodes, {len(self.arcs)} arcs>"

    def __getitem__(self, name: str) -> Node:
        try:
            return self._by_name[name]
        except KeyError:
            titled = (f" That is the title of “{node.name}”." for node in self if node.title == name)
            hint = next(titled, "") or suggest(str(name), self.names)
            raise ModelError(f"There is no node named “{name}”.{hint}") from None

    def __contains__(self, name: object) -> bool:
        return name in self._by_name

    def __iter__(self) -> Iterator[Node]:
        return iter(self.nodes)

    def __len__(self) -> int:
        return len(self.nodes)

    @cached_property
    def _by_name(self) -> Mapping[str, Node]:
        return {node.name: node for node in self.nodes}

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(node.name for node in self.nodes)

    @cached_property
    def variables(self) -> tuple[Node, ...]:
        """The nodes that have states and beliefs: all but factors and shadows."""
        if self.temporal:
            return tuple(node for node in self.nodes if not node.previous)
        return tuple(node for node in self.nodes if not node.parents) if self.undirected else self.nodes

    @cached_property
    def variable_names(self) -> tuple[str, ...]:
        return tuple(node.name for node in self.variables)

    @cached_property
    def factors(self) -> tuple[Node, ...]:
        return tuple(node for node in self.nodes if node.parents) if self.undirected else ()

    def variable(self, name: str) -> Node:
        """The node of this name, which must not be a factor or a shadow."""
        if (node := self[name]).is_factor:
            raise ModelError(f"“{node.label}” is a factor, which has no states. Name one of its variables.")
        if node.previous:
            raise ModelError(f"“{node.label}” only stands for “{node.previous}” one step earlier.")
        return node

    def require_directed(self, purpose: str, reason: str = "") -> None:
        """Refuses an undirected model. `purpose` begins the sentence, and `reason` may follow it."""
        if self.undirected:
            raise ModelError(
                f"{purpose} needs a Bayesian network, and this model is undirected. {reason}".strip()
            )

    @cached_property
    def continuous(self) -> bool:
        """Whether any node is continuous."""
        return () in [node.states for node in self.nodes]

    def require_discrete(self, purpose: str, reason: str = "") -> None:
        """As `require_directed`, for a model with continuous nodes."""
        if self.continuous:
            label = next(node.label for node in self.nodes if node.continuous)
            raise ModelError(
                f"{purpose} needs nodes with states, and “{label}” is continuous. {reason}".strip()
            )

    @cached_property
    def shadows(self) -> Mapping[str, str]:
        """The name of each shadow, by the name of the node that it stands for."""
        return {node.previous: node.name for node in self.nodes if node.previous}

    @property
    def temporal(self) -> bool:
        """Whether any arc reaches from one step to the next."""
        return bool(self.shadows)

    @property
    def first_step(self) -> Network:
        """The plain network of the first step, always the same object."""
        return self._first_step if self.temporal else self

    @cached_property
    def _first_step(self) -> Network:
        shadows = set(self.shadows.values())
        return self.with_only(at_first_step(node, shadows) for node in self.variables)

    def require_static(self, purpose: str, reason: str = "Unroll it to a plain model first.") -> None:
        """As `require_directed`, for a model that repeats: from one step to the next, or in a plate."""
        self.require_unplated(purpose)
        if self.temporal:
            raise ModelError(f"{purpose} does not apply to a model that changes over time. {reason}".strip())

    def require_unplated(self, purpose: str, reason: str = "Unroll the plates first.") -> None:
        """As `require_directed`, for a model with plates."""
        if self.plates:
            raise ModelError(f"{purpose} does not apply to a model with a plate. {reason}".strip())

    def require_plain(self, purpose: str, if_undirected: str = "") -> None:
        """Refuses all but a Bayesian network whose nodes have states and do not repeat."""
        self.require_directed(purpose, if_undirected)
        self.require_static(purpose)
        self.require_discrete(purpose)

    def plate(self, name: str) -> Plate:
        plates = {plate.name: plate for plate in self.plates}
        if name not in plates:
            raise ModelError(f"There is no plate named “{name}”.{suggest(name, plates)}")
        return plates[name]

    def plate_of(self, node: str) -> Plate | None:
        return next((plate for plate in self.plates if node in plate.nodes), None)

    def parents_by_sort(self, node: Node) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Its discrete parents and its continuous ones, each in the node's order."""
        continuous = tuple(name for name in node.parents if self[name].continuous)
        return tuple(name for name in node.parents if name not in continuous), continuous

    @cached_property
    def arcs(self) -> tuple[Arc, ...]:
        return tuple((parent, node.name) for node in self.nodes for parent in node.parents)

    @cached_property
    def children(self) -> Mapping[str, tuple[str, ...]]:
        found: dict[str, list[str]] = {name: [] for name in self.names}
        for parent, child in self.arcs:
            found[parent].append(child)
        return {name: tuple(children) for name, children in found.items()}

    def ancestry(self, names: Iterable[str]) -> list[Node]:
        """These nodes and all above them, in the network's order. Of an undirected model, every node."""
        nodes = self._by_name
        found = reached((self.variable(name).name for name in names), lambda name: nodes[name].parents)
        return list(self) if self.undirected else [node for node in self if node.name in found]

    @cached_property
    def order(self) -> tuple[str, ...]:
        """The names, with every parent before its children."""
        if self.undirected:
            return (*self.variable_names, *(node.name for node in self.factors))
        return rules.parents_first(self.nodes)

    @cached_property
    def free_parameters(self) -> int:
        owners = (node for node in self.nodes if not node.previous)
        return sum(own.free_parameters for node in owners for own in (node.distribution, node.first) if own)

    @cached_property
    def tables(self) -> Mapping[str, Table]:
        """By name, the distributions that are plain tables."""
        return {node.name: node.distribution for node in self.nodes if isinstance(node.distribution, Table)}

    def unset_decisions(self, findings: Findings) -> list[Node]:
        """The decisions that no finding fixes. Every belief then takes their options as equally likely."""
        decisions = (node for node in self.nodes if node.decision)
        return [
            node
            for node in decisions
            if node.name not in findings or np.count_nonzero(likelihood(node, findings[node.name])) > 1
        ]

    def unset_notice(self, findings: Findings) -> str:
        """What to say beside any answer while a decision is not set, or nothing."""
        labels = ", ".join(f"“{node.label}”" for node in self.unset_decisions(findings))
        return labels and (
            f"Decisions not set: {labels}. These are choices, not chances; "
            "until they are set, the answers take all their options as equally likely."
        )

    def shape(self, node: Node) -> tuple[int, ...]:
        """The axes that the node's table must have."""
        return (*(len(self[parent].states) for parent in node.parents), len(node.states))

    def check_state_count(self, name: str, count: int) -> None:
        """Refuses a number of states that would take a node's table, or a child's, past the limits."""
        for owner in (self[each] for each in (name, *self.children[name])):
            axes = zip((*owner.parents, owner.name), owner.distribution.shape, strict=True)
            owner.check_shape(count if axis == name else size for axis, size in axes)

    def row_states(self, name: str, row: int) -> tuple[str, ...]:
        """The parents' states in one row of a node's table."""
        node = self[name]
        indexes = row_states(self.shape(node), [row])[0]
        return tuple(self[parent].states[index] for parent, index in zip(node.parents, indexes, strict=True))

    def case(self, name: str) -> Case:
        names = [case.name for case in self.cases]
        if name not in names:
            listed = f" The cases are {', '.join(f'“{each}”' for each in names)}." if names else ""
            raise ModelError(f"The model has no case named “{name}”.{suggest(name, names) or listed}")
        return self.cases[names.index(name)]

    def with_nodes(self, changed: Iterable[Node], reword: Rewording = dict) -> Network:
        """The network with these nodes in place of those of the same name. New names go last."""
        return self.with_only({**self._by_name, **{node.name: node for node in changed}}.values(), reword)

    def with_only(self, nodes: Iterable[Node], reword: Rewording = dict) -> Network:
        """The network with just these nodes. Cases and checks follow, given `reword` for new names."""
        kept = without_idle_shadows(nodes)
        after = {node.name: node for node in kept}
        cases = tuple(case.followed(self._by_name, after, reword) for case in self.cases)
        checks = tuple(check.followed(self._by_name, after, reword) for check in self.checks)
        knowledge = self.knowledge.following(lambda name: name if name in after else None)
        plates = tuple(new for plate in self.plates for new in plate.followed(after, reword))
        return replace(self, nodes=kept, cases=cases, checks=checks, knowledge=knowledge, plates=plates)

    def _holds(self, grid: Lattice) -> bool:
        cells = map(self._by_name.get, grid.cells)
        return self.undirected and all(cell and cell.states == grid.states for cell in cells)
