"""The continuous part of a fit. The tables are fitted as usual, in a `skeleton` without values."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

import numpy as np

from pgmstudio.errors import StudioError
from pgmstudio.learning.ascent import Effort
from pgmstudio.learning.continuous import linear_fitting
from pgmstudio.learning.continuous.completions import Completions, Expectation, Linears
from pgmstudio.learning.continuous.information import Surface
from pgmstudio.learning.continuous.mixtures import Mixer, expectation
from pgmstudio.learning.continuous.regression import Regression
from pgmstudio.learning.continuous.results import ContinuousFit
from pgmstudio.learning.counting import families_of
from pgmstudio.learning.parameters import em
from pgmstudio.learning.parameters.evidence import Evidence, Rows, bearing, weights_of
from pgmstudio.learning.parameters.notes import MOST_LISTED
from pgmstudio.learning.parameters.priors import Prior, is_fittable, is_locked, with_worth
from pgmstudio.learning.parameters.results import Fit, NodeFit, largest_first
from pgmstudio.model import Mark, Network, Node, Table
from pgmstudio.model.kinds.gaussian import Gaussian
from pgmstudio.model.kinds.linear import Linear
from pgmstudio.model.observations import MISSING, Observations
from pgmstudio.notation import counted, listed
from pgmstudio.progress import Progress

_KEPT = "Too few cases, so the numbers stay as they were"
_POOLED = "Too few cases, so fitted to all the node's cases together"
_COLLINEAR = "A parent is constant, or follows from other parents (collinear), so its weight is 0"
_EXACT = "The data leave no spread at all, so any other value becomes impossible"
_FLOORED = "The spread shrank to its lower limit, as if around one value. Try fewer groups"
_UNSEEN = "No cases, so the states are equally likely"
_UNTOLD = "The data cannot tell the groups apart, so their numbers may be far off, and have no intervals"
_UNSCALED = "Never measured, so the data cannot tell its zero or its scale unless you lock it"


class ContinuousPlan:
    """In `skeleton` a continuous node has one state, which a row of `batches` shows if it has a value.

    That lets counting tell hidden nodes and rows with gaps as it does in any network.
    """

    def __init__(self, net: Network, batches: Iterable[tuple[Observations, Rows]], unlock: bool) -> None:
        """With `unlock`, locked numbers that came from data are fitted too."""
        self._net, self._remarks = net, defaultdict[str, list[str]](list)
        self._linears: Linears = {n.name: n.distribution for n in net if isinstance(n.distribution, Linear)}
        self._seen, self._numbers = _joined(net, batches)
        self._height, self._passed_over = len(self._seen), _hide_undecided(net, self._seen)
        nodes = [net[name] for name in self._linears]
        free = {
            n.name for n in nodes if not is_locked(n) or (unlock and is_fittable(n) and n.distribution.fitted)
        }
        self._locked = self._linears.keys() - free
        self._keep(weights_of(self._seen) > 0)
        self._impossible = np.empty(0, np.intp)
        if self._locked:
            whole = Completions(net, self._seen, np.zeros(self._seen.codes.shape, bool))
            self._refuse(whole.expect({name: self._linears[name] for name in self._locked}).possible)
        seen, bears = self._seen.codes >= 0, bearing(net, self._seen)
        self._hidden = {n for n, a, b in zip(net.names, seen, bears, strict=True) if b.any() and not a.any()}
        self.unmeasured = {name for name in self._hidden if net[name].continuous}
        self._free = {name for name, row in zip(net.names, bears, strict=True) if name in free and row.any()}
        #: Whether gaps tie the continuous nodes to each other or to the tables.
        self.needs_em = any(
            (bears[family[-1]] & ~seen[list(family)]).any()
            for name, family in zip(net.names, families_of(net), strict=True)
            if name in self._linears
        )
        self.skeleton = Network(tuple(map(self._stand_in, net)))
        self.batches = [(Observations(self._seen.codes, self._seen.weights), self._numbers)]

    def climb(
        self,
        tables: Network,
        priors: Mapping[str, Prior],
        evidence: Evidence,
        starting: Callable[[int], em.Numbers],
        starts: int,
        effort: Effort,
    ) -> em.Run:
        self._rows = self._completions(evidence.impossible)
        mixer = Mixer(self._rows, self._linears, self._free, tables, priors)
        run, self._linears = mixer.best(starting, starts, effort)
        return run

    def completed(self, tables: Fit, priors: Mapping[str, Prior], measuring: Progress | None) -> Fit:
        """The fit of the whole network, given that of the skeleton. Intervals after EM need `measuring`."""
        if self.needs_em:
            rows = self._rows
            step = expectation(rows, tables.network, self._linears)
        else:
            rows = self._rows = self._completions(np.array(tables.impossible_rows, np.intp))
            step = rows.plain(rows.cases)
        fits = {name: self._node_fit(name, step) for name in self._linears}
        linears = {name: each.new for name, each in fits.items() if isinstance(each.new, Linear)}
        network = self._net.with_nodes(
            replace(old, distribution=linears.get(old.name, new.distribution))
            for old, new in zip(self._net, tables.network, strict=True)
        )
        if self.needs_em:
            step = expectation(rows, network, linears)
            log_likelihood = step.log_likelihood
            if measuring:
                errors, worth = Surface(rows, network, {*priors, *self._free}, priors).measured(measuring)
                network = with_worth(network, priors, worth)
                for name, each in errors.items():
                    fits[name] = replace(fits[name], errors=each)
                    if np.isnan(each).all() and len(each[0]) > 1 and not self.unmeasured:
                        self._remarks[_UNTOLD].append(f"“{network[name].label}”")
        else:
            step = rows.expect(linears)
            # The skeleton took the states of the children of continuous nodes for equally likely.
            even = sum(
                fits[name].counts.sum() * math.log(own.shape[-1] or 1) for name, own in linears.items()
            )
            log_likelihood = tables.log_likelihood + even + step.log_likelihood
        self._refuse(step.possible)
        nodes: list[NodeFit] = [
            fits.get(each.name)
            or replace(each, old=self._net[each.name].distribution, new=network[each.name].distribution)
            for each in tables.nodes
        ]
        return replace(
            tables,
            original=self._net,
            network=network,
            nodes=largest_first(nodes),
            rows=self._height,
            cases=self._seen.cases,
            log_likelihood=float(log_likelihood),
            impossible_rows=tuple(sorted({*tables.impossible_rows, *self._impossible.tolist()})),
        )

    def notes(self) -> Iterable[str]:
        for remark, places in self._remarks.items():
            yield f"{remark}. Check {listed(places, MOST_LISTED, ', ')}."
        if self._passed_over:
            yield (
                f"In {counted(self._passed_over, 'row')}, a value is missing that a node with states "
                "depends on. That node and those below it were passed over there."
            )

    def _keep(self, rows: np.ndarray) -> None:
        if not rows.all():
            self._seen, self._numbers = self._seen.take(rows), self._numbers[rows]

    def _refuse(self, possible: np.ndarray) -> None:
        self._impossible = np.union1d(self._impossible, self._numbers[~possible])
        if len(possible) and not possible.any():
            raise StudioError(
                "The model calls every row impossible. Check its thresholds, and locked nodes without spread."
            )
        self._keep(possible)

    def _completions(self, impossible: Rows) -> Completions:
        self._keep(~np.isin(self._numbers, impossible))
        gaps = bearing(self._net, self._seen) & (self._seen.codes < 0) & self.needs_em
        return Completions(self._net, self._seen, gaps)

    def _stand_in(self, node: Node) -> Node:
        if isinstance(own := node.distribution, Linear):
            even = Table(Table.placeholder([size or 1 for size in own.shape]).probabilities)
            return Node(node.name, node.states or ("seen",), node.parents, even, locked=True)
        # Earlier cases gave hidden states their meaning through continuous nodes, which keep no cases.
        if (
            isinstance(own, Table)
            and own.fitted
            and not is_locked(node)
            and self._hidden & {node.name, *node.parents}
        ):
            return replace(node, distribution=own.without_data())
        return node

    def _node_fit(self, name: str, step: Expectation) -> ContinuousFit:
        rows, old, new = self._rows, self._net[name].distribution, self._linears[name]
        share, counts = rows.shares[name], np.zeros(math.prod(new.discrete_shape))
        for combination, at in share.groups.items():
            counts[combination] = step.weights[share.rows[at]].sum()
        assert self._seen.values is not None
        values = self._seen.values[share.columns[-1]]
        order = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
        result = ContinuousFit(
            *(name, old, old, counts, name in self._locked, False),
            network=self._net,
            regressions={},
            centre=rows.centres[share.columns[:-1]],
            sample=np.stack([values[order], rows.cases[order]]),
            by_em=share.doubtful,
        )
        if name not in self._free or not counts.any():
            return result
        settled: dict[int, Regression] = {}
        if isinstance(old, Gaussian):
            new, settled, doubts = self._regressed(name, old, step)
        else:
            new = linear_fitting.improved(rows, name, new, step)
            doubts = [(_UNSEEN, row) for row in np.flatnonzero(counts == 0).tolist()]
        label = f"“{self._net[name].label}”"
        for remark, row in doubts:
            given = result.combination(row)
            self._remarks[remark].append(f"{label} given {given}" if given else label)
        if name in self.unmeasured:
            self._remarks[_UNSCALED].append(label)
        if new is old:
            return replace(result, fitted=True)
        new = replace(new, fitted=True, mark=Mark.REVIEW if doubts else Mark.NONE)
        return replace(result, new=new, fitted=True, regressions=settled)

    def _regressed(
        self, name: str, old: Gaussian, step: Expectation
    ) -> tuple[Gaussian, dict[int, Regression], list[tuple[str, int]]]:
        """With the combinations that were settled, and remarks on those that need review."""
        found, floor = (
            linear_fitting.regressions(self._rows, name, step),
            linear_fitting.floor_of(self._rows, name),
        )
        settled = {row: each for row, each in found.items() if linear_fitting.is_settled(each)}
        sparse, whole = (
            [row for row in range(old.intercept.size) if row not in settled],
            linear_fitting.pooled(found, floor),
        )
        # Numbers that someone gave are worth more than the other groups' cases.
        pooling = (old.mark == Mark.PLACEHOLDER or old.fitted) and linear_fitting.is_settled(whole)
        doubts = [(_POOLED if pooling else _KEPT, row) for row in sparse]
        doubts += [(_COLLINEAR, row) for row, each in settled.items() if not each.used.all()]
        doubts += [
            (_FLOORED if floor else _EXACT, row) for row, each in settled.items() if each.variance <= floor
        ]
        chosen = settled | dict.fromkeys(sparse if pooling else (), whole)
        return linear_fitting.with_regressions(old, chosen) if chosen else old, settled, doubts


def _joined(net: Network, batches: Iterable[tuple[Observations, Rows]]) -> tuple[Observations, Rows]:
    """All the rows, with the code 0 for a value."""
    if not (parts := list(batches)):
        raise StudioError("The data hold no rows, so there is nothing to fit.")
    codes = np.concatenate([part.codes for part, _ in parts], axis=1)
    values = np.hstack([np.full(p.codes.shape, np.nan) if p.values is None else p.values for p, _ in parts])
    for place, node in enumerate(net):
        if node.continuous:
            codes[place] = np.where(np.isnan(values[place]), MISSING, 0)
    weights = np.concatenate([weights_of(part) for part, _ in parts])
    return Observations(codes, weights, values), np.concatenate([numbers for _, numbers in parts])


def _hide_undecided(net: Network, seen: Observations) -> int:
    """Blanks a discrete node whose continuous parent is missing, and all below it. Counts those rows.

    No formula integrates over such a parent, and what is left of the row is still a sound sample.
    """
    assert seen.values is not None
    families, blank = dict(zip(net.names, families_of(net), strict=True)), np.zeros(seen.codes.shape, bool)
    for name in net.order:
        *parents, node = families[name]
        blank[node] = blank[parents].any(axis=0)
        if not net[name].continuous:
            blank[node] |= (seen.codes[[at for at in parents if net.nodes[at].continuous]] < 0).any(axis=0)
    count = int((blank & (seen.codes >= 0)).any(axis=0).sum())
    seen.codes[blank], seen.values[blank] = MISSING, np.nan
    return count
