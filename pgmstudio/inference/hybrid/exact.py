"""Exact beliefs in a conditional linear Gaussian network.

Each block of continuous nodes is solved for every combination of its discrete parents' states. The density of
its findings is a factor for the discrete nodes, whose posterior then weighs the solutions. The answers are
those of Lauritzen and Jensen (2001), and the mixtures are whole, not just right in their first two moments.
"""

import math
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from pgmstudio.errors import TooLarge
from pgmstudio.inference.beliefs import Mixture, Mixtures
from pgmstudio.inference.cutting import cut_network
from pgmstudio.inference.hybrid.blocks import Block, System
from pgmstudio.inference.hybrid.layout import Solved
from pgmstudio.inference.hybrid.skeleton import Factor, Skeleton, Weighed
from pgmstudio.inference.layout import Integers
from pgmstudio.inference.trees.junction import spans_of
from pgmstudio.inference.trees.tree import Tree
from pgmstudio.model import Findings, Floats, Network, Node
from pgmstudio.model.findings import likelihood, observations, observed_value
from pgmstudio.model.kinds.gaussian import Gaussian
from pgmstudio.model.kinds.threshold import Switch, Threshold
from pgmstudio.progress import Progress, unwatched

# Solving all blocks may take about a second, and keep this many bytes of means and variances.
_MOST_STEPS, _MOST_BYTES = 2**29, 2**28
_PLANS_KEPT = 4


class Answer(NamedTuple):
    """Each node's probabilities, or its mean and standard deviation."""

    vectors: dict[str, Floats]
    mixtures: Mixtures
    log_evidence: float


class Mixed(NamedTuple):
    weighed: Weighed
    blocks: list[Block]
    solved: list[Solved]


class _Plan(NamedTuple):
    """What depends only on which nodes are known. `groups` has the nodes of each block, then each table."""

    blocks: list[Block]
    tables: list[Node]
    groups: list[list[Node]]
    tree: Tree | None


class Solver:
    """For one network and any findings but interventions. Several threads may use it at once."""

    def __init__(self, net: Network, memory: int) -> None:
        self.net, self._memory = net, memory
        self.system, self.skeleton = System(net), Skeleton(net, memory)
        self._spans = spans_of(self.skeleton.nodes)
        self._switches = [node for node in net if isinstance(node.distribution, Switch)]
        self._constants = np.array([_constant(node) for node in net])
        self._plans: tuple[tuple[object, _Plan], ...] = ()

    def known(self, findings: Findings) -> Floats:
        """Each node's value or the number of its state, or NaN if it is in doubt."""
        known = self._constants.copy()
        for name, finding in findings.items():
            weights = likelihood(node := self.net[name], finding)
            if node.continuous:
                known[self.system.index[name]] = observed_value(finding)
            elif np.count_nonzero(weights) == 1:
                known[self.system.index[name]] = weights.argmax()
        return known

    def undecided(self, known: Floats) -> list[Node]:
        """The discrete nodes with a continuous parent whose value is in doubt."""
        return [node for node in self._switches if np.isnan(self._parent_values(node, known)).any()]

    def beyond(self, findings: Findings) -> list[Node]:
        """The undecided nodes that have no closed form, as thresholds with nothing below them have."""
        return [
            node
            for node in self.undecided(self.known(findings))
            if node.name in findings
            or self.net.children[node.name]
            or len(node.states) == 1
            or not isinstance(node.distribution, Threshold)
        ]

    def weigh(self, findings: Findings, progress: Progress, sums: Sequence[Node] = ()) -> Mixed:
        """The posterior if undecided nodes' states were equally likely. It solves the `sums` too."""
        known = self.known(findings)
        plan = self._plan(known, sums, progress)
        solved: list[Solved] = []
        factors = []
        for block, group in zip(plan.blocks, plan.groups, strict=False):
            progress(len(solved) / len(plan.blocks))
            solved.append(each := block.solve(known, _combinations(group)))
            factors.append(Factor(group, each.logs, each.masses))
        for node, group in zip(plan.tables, plan.groups[len(solved) :], strict=True):
            assert isinstance(node.distribution, Switch)
            states, values = _combinations(group[:-1]), self._parent_values(node, known)
            chances = node.distribution.chances(states, np.tile(values, (len(states), 1))).ravel()
            with np.errstate(divide="ignore"):
                logs = np.log(chances * len(node.states))
            factors.append(Factor(group, logs, np.zeros(len(logs), np.int64)))
        return Mixed(self.skeleton.weigh(plan.tree, factors, self.on_states(findings)), plan.blocks, solved)

    def on_states(self, findings: Findings) -> Findings:
        return {name: finding for name, finding in findings.items() if name in self._spans}

    def certain(self, findings: Findings) -> Answer:
        """For just the nodes that are known. It has no density."""
        answer = Answer({}, {}, math.nan)
        for node, value in zip(self.net, self.known(findings).tolist(), strict=True):
            if math.isnan(value):
                continue
            if node.continuous:
                answer.vectors[node.name] = np.array([value, 0])
                answer.mixtures[node.name] = partial(_point, value)
            else:
                answer.vectors[node.name] = 1.0 * (np.arange(len(node.states)) == value)
        return answer

    def answer(self, findings: Findings, progress: Progress) -> Answer | None:
        """None if the findings are impossible. Raises `TooLarge` if there is no exact answer to be had."""
        if beyond := self.beyond(findings):
            raise TooLarge(
                f"“{beyond[0].label}” has a continuous parent whose value is not known, so there is no exact "
                "answer. The automatic method estimates one by sampling."
            )
        known, nodes = self.known(findings), self.net.nodes
        weighed, blocks, solved = self.weigh(findings, progress, self.undecided(known))
        if weighed.log_total == -math.inf:
            return None
        vectors, mixtures, _ = self.certain(findings)
        vectors.update((name, weighed.posteriors[span]) for name, span in self._spans.items())
        for block, each, shares in zip(blocks, solved, weighed.shares, strict=False):
            # From the likeliest case, so that a value which all cases share has no spread at all.
            offsets = each.values - (centre := each.values[shares.argmax()])
            shift = shares @ offsets
            spread = np.sqrt(shares @ (each.variances + (offsets - shift) ** 2))
            for column, moments in enumerate(np.column_stack([centre + shift, spread])):
                node = nodes[block.unknowns[column]]
                if node.continuous:
                    vectors[node.name], mixtures[node.name] = moments, partial(_merged, shares, each, column)
                else:
                    vectors[node.name] = shares @ self._ranged(node, known, block, each, column)
        return Answer(vectors, mixtures, weighed.log_total if findings else 0.0)

    def _plan(self, known: Floats, sums: Sequence[Node], progress: Progress) -> _Plan:
        net, fixed = self.net, frozenset(np.flatnonzero(~np.isnan(known)).tolist())
        extra = [self.system.index[node.name] for node in sums]
        for key, plan in self._plans:
            if key == (fixed, extra):
                return plan
        blocks = self.system.blocks([*(at for at, node in enumerate(net) if node.continuous), *extra], fixed)
        groups = [[net.nodes[at] for at in block.scope] for block in blocks]
        steps = size = 0
        for block, group in zip(blocks, groups, strict=True):
            cases = math.prod(len(node.states) for node in group)
            steps += cases * block.steps
            size += cases * 8 * (4 * len(block.unknowns) + 2 * len(group) + 6)
        if any(groups) and (steps > _MOST_STEPS or size > min(self._memory, _MOST_BYTES)):
            raise TooLarge(
                "The continuous nodes tie too many discrete nodes together for exact probabilities. "
                "The automatic method estimates them by sampling."
            )
        undecided = {node.name for node in self.undecided(known)}
        tables = [node for node in self._switches if node.name not in undecided]
        groups += [[*map(net.__getitem__, net.parents_by_sort(node)[0]), node] for node in tables]
        plan = _Plan(blocks, tables, groups, self.skeleton.tree(groups, progress))
        self._plans = (((fixed, extra), plan), *self._plans)[:_PLANS_KEPT]
        return plan

    def _parent_values(self, node: Node, known: Floats) -> Floats:
        return known[[self.system.index[name] for name in self.net.parents_by_sort(node)[1]]]

    def _ranged(self, node: Node, known: Floats, block: Block, solved: Solved, column: int) -> Floats:
        """For each case, the probabilities of a node with thresholds, whose sum is normal."""
        from scipy.special import ndtr

        own, index = node.distribution, self.system.index
        assert isinstance(own, Threshold)
        cases = dict(
            zip(block.scope, _combinations([self.net.nodes[at] for at in block.scope]).T, strict=True)
        )
        parents = [index[name] for name in self.net.parents_by_sort(node)[0]]
        states = tuple(cases[at] if at in cases else int(known[at]) for at in parents)
        gaps, sds = own.cuts[states] - solved.values[:, [column]], np.sqrt(solved.variances[:, [column]])
        scores = np.divide(gaps, sds, out=np.where(gaps > 0, math.inf, -math.inf), where=sds > 0)
        # Each range is measured from its nearer tail, which keeps the digits of a small chance.
        rising, falling = (
            np.diff(ndtr(scores), prepend=0, append=1),
            np.diff(-ndtr(-scores), prepend=-1, append=0),
        )
        ranges = np.where(np.insert(scores, 0, -math.inf, axis=1) > 0, falling, rising)
        return np.asarray((ranges[..., None] * own.rows[states]).sum(axis=-2))


def informed(net: Network, names: Iterable[str]) -> Network:
    """These nodes and all above them."""
    return Network(tuple(net.ancestry(names)))


def impossible(net: Network, memory: int, findings: Findings) -> bool:
    """Whether the findings are proved impossible."""
    seen = observations(findings)
    try:
        solver = Solver(informed(cut_network(net, findings), seen), memory)
        return solver.weigh(seen, unwatched).weighed.log_total == -math.inf
    except TooLarge:
        return False


def _constant(node: Node) -> float:
    """What is known of a node without a finding, as it is of one that an intervention has forced."""
    own = node.distribution
    if isinstance(own, Gaussian) and not node.parents and own.variance == 0:
        return float(own.intercept)
    return 0 if len(node.states) == 1 else math.nan


def _combinations(nodes: Sequence[Node]) -> Integers:
    """All combinations of these nodes' states, with axes `(case, node)`."""
    sizes = [len(node.states) for node in nodes]
    return np.indices(sizes).reshape(len(sizes), math.prod(sizes)).T


def _point(value: float) -> Mixture:
    return Mixture(np.ones(1), np.array([value]), np.zeros(1))


def _merged(shares: Floats, solved: Solved, column: int) -> Mixture:
    """Without the cases that have no weight, and with one part for all that agree but for rounding."""
    kept = shares > 0
    means, variances = solved.values[kept, column], solved.variances[kept, column]
    fractions, powers = np.frexp([means, variances])
    keys = np.ldexp(fractions.round(13), powers)
    _, firsts, groups = np.unique(keys[0] + 1j * keys[1], return_index=True, return_inverse=True)
    order = firsts.argsort()
    weights = np.asarray(np.bincount(groups, shares[kept]), np.float64)
    return Mixture(weights[order], means[firsts[order]], variances[firsts[order]])
