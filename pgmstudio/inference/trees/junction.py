"""Some nodes' factors on a junction tree: a whole network's, or those that one query needs."""

from __future__ import annotations

import copy
import math
from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np

from pgmstudio.inference.clash import nothing_possible
from pgmstudio.inference.factors import in_logs, pack
from pgmstudio.inference.layout import Collected, Integers, Numbers, Workspace
from pgmstudio.inference.trees.tree import Tree
from pgmstudio.model import Findings, Floats, Network, Node
from pgmstudio.model.findings import likelihood, observed_state

# Up to here, the lean kernel is about as quick as the full one. It takes far less time to compile.
_LEAN_CELLS = 3000


def spans_of(nodes: Iterable[Node]) -> dict[str, slice]:
    """Where each variable's states lie in a flat array of them all."""
    spans, end = {}, 0
    for node in nodes:
        if not node.is_factor:
            spans[node.name] = slice(end, end := end + len(node.states))
    return spans


def load_full_kernel() -> None:
    """If it is cached, so that the first edit to take a tree past the lean kernel need not wait."""
    import pgmstudio.inference.trees.propagation as kernels

    kernels.propagate_lean.load_twin(kernels.propagate)


class Junction:
    """The first variables are `nodes`, a part of the network that lacks none of its own parents."""

    def __init__(self, network: Network, nodes: Iterable[Node], numbers: Numbers, tree: Tree) -> None:
        # Imported only now, because numba is slow to load.
        import pgmstudio.inference.trees.propagation as kernels

        self._full, self._lean = kernels.propagate, kernels.propagate_lean
        self.network, self.numbers, self.tree = network, numbers, tree
        kept = [node for node in nodes if not node.is_factor]
        self.variables = {node.name: (variable, node) for variable, node in enumerate(kept)}
        self.spans = spans_of(kept)
        #: 0 for the states that are known never to occur, and otherwise 1.
        self.possible: Floats = np.ones(tree.shape.first_state[-1])
        #: Rows add up to 1 only within rounding, so probabilities of findings are relative to this total.
        self.log_total = 0.0

    def calibrate(self) -> Floats:
        """Notes what holds without any findings, and returns those beliefs."""
        prior, self.log_total = self.propagate({})
        if self.log_total == -math.inf:
            raise nothing_possible()
        self.possible = np.sign(prior)
        return prior

    def about(self, network: Network) -> Junction:
        """The same numbers, for a network with the same nodes and states."""
        twin = copy.copy(self)
        twin.network = network
        twin.variables = {name: (variable, network[name]) for name, (variable, _) in self.variables.items()}
        return twin

    def with_tables(self, tables: Mapping[str, Floats]) -> Junction:
        """The same tree, with other numbers in these nodes' tables."""
        factors = np.split(self.numbers.values, self.numbers.first_value[1:-1])
        for name, cells in tables.items():
            factors[self.variables[name][0]] = cells
        return Junction(self.network, (node for _, node in self.variables.values()), pack(factors), self.tree)

    def on(self, tree: Tree) -> Junction:
        """The same numbers, on another tree of the same structure."""
        twin = copy.copy(self)
        twin.tree = tree
        return twin

    @cached_property
    def everything(self) -> tuple[tuple[str, ...], Integers]:
        """The names and numbers of all nodes' variables, if the tree has no others, and otherwise none."""
        names = tuple(self.spans) if len(self.spans) == len(self.tree.shape.first_state) - 1 else ()
        return names, np.arange(len(names))

    @cached_property
    def log_numbers(self) -> Numbers:
        return in_logs(self.numbers)

    def propagate(self, findings: Findings, distribute: bool = True) -> tuple[Floats, float]:
        """All states' posteriors, or else just their weights, and the logarithm of the findings' total."""
        space = self.tree.workspace()
        weights, log_total, _ = self.propagate_in(space, findings, distribute)
        self.tree.spare[:] = (space,)
        return weights, log_total

    def collect(self, findings: Findings) -> Collected | None:
        """The tree with the findings collected to its root, or None if they are impossible."""
        space, shape = self.tree.workspace(), self.tree.shape
        weights, log_total, logs = self.propagate_in(space, findings, distribute=False)
        if log_total == -math.inf:
            return None
        states = map(np.flatnonzero, np.split(weights, shape.first_state[1:-1]))
        return Collected(shape, space, logs, list(enumerate(states, len(self.numbers.smallest))))

    def propagate_in(
        self, space: Workspace, findings: Findings, distribute: bool, logs: bool = False
    ) -> tuple[Floats, float, bool]:
        weights = self.possible.copy()
        seen: list[int] = []
        for name, finding in findings.items():
            variable, node = self.variables.get(name) or self.variables[self.network.variable(name).name]
            if (state := finding if type(finding) is str else observed_state(node, finding)) is not None:
                seen += variable, node.index(state)
            else:
                weights[self.spans[name]] *= likelihood(node, finding)
        arguments = weights, np.array(seen, np.int64), logs, distribute, self.numbers, self.tree.shape, space
        wide = logs or self.tree.cells > _LEAN_CELLS
        log_total = self._full(*arguments) if wide else self._lean(True, *arguments)
        if math.isnan(log_total) and not logs:
            return self.propagate_in(space, findings, distribute, logs=True)
        return weights, log_total, logs
