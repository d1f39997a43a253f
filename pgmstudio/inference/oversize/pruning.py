"""Exact answers from trees made for one query, where the whole model's tree is too large.

Summing out a node with no finding below it gives 1, so it is left out (Shachter's barren nodes, 1986).
Nodes whose states are known tie nothing together, and gates at their lowest level fall apart.
"""

import math
from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from pgmstudio.errors import TooLarge
from pgmstudio.inference.chains import gate_of
from pgmstudio.inference.factors import lower
from pgmstudio.inference.oversize.reweighing import gate_beliefs
from pgmstudio.inference.trees.junction import Junction
from pgmstudio.inference.trees.tree import OverBudget, build_tree
from pgmstudio.model import Findings, Floats, Network
from pgmstudio.model.findings import likelihood, observed_state
from pgmstudio.progress import Progress, unwatched

#: A tree of this many bytes takes about as long as a click may. A larger one is worth trying to avoid.
QUICK_BYTES = 2**25
# Passing over this many bytes of trees takes some seconds.
_MOST_PASSED_BYTES = 32 * 10**9


def trunk(net: Network) -> list[str]:
    """All nodes but the gates that have no children, whose beliefs can be had without them in the tree."""
    return [node.name for node in net if net.children[node.name] or not gate_of(node)]


def pruned(
    net: Network, findings: Findings, names: Iterable[str], memory: int, progress: Progress = unwatched
) -> Junction:
    """A tree for just these findings, which can tell of these nodes."""
    settled = {}
    for name, finding in findings.items():
        node = net[name]
        if (state := observed_state(node, finding)) is not None:
            settled[name] = node.index(state)
        elif len(left := np.flatnonzero(likelihood(node, finding))) == 1:
            settled[name] = int(left[0])
    nodes = net.ancestry([*findings, *names])
    structure, numbers = lower(nodes, settled)
    try:
        return Junction(net, nodes, numbers, build_tree(structure, memory, progress, hurried=True))
    except OverBudget as error:
        if not findings:
            raise
        raise TooLarge(
            f"These findings tie too many nodes together for exact probabilities: their junction tree "
            f"{error.figures}. Clear some of them."
        ) from None


def pruned_beliefs(
    net: Network, findings: Findings, names: Iterable[str], memory: int, progress: Progress
) -> tuple[dict[str, Floats], float]:
    """Beliefs about at least these nodes, and the logarithm of the findings' probability, which may be −∞.

    Of an undirected model it is their total weight in the lowered factors, which is no probability.
    """
    if net.undirected:
        junction = pruned(net, findings, (), memory, progress)
        posteriors, log_total = junction.propagate(findings)
        spans = junction.spans.items() if log_total > -math.inf else ()
        return {name: posteriors[span] for name, span in spans}, log_total
    wanted = {net[name].name for name in names}
    found: dict[str, Floats] = {}

    def watch(_: float) -> None:
        progress(len(found) / max(len(net), 1))

    def solve(junction: Junction) -> float:
        posteriors, log_total = junction.propagate(findings)
        if log_total > -math.inf:
            for name, span in junction.spans.items():
                found.setdefault(name, posteriors[span])
            below = [node for node in net if node.name in wanted and node.name not in found and gate_of(node)]
            gates = [node for node in below if all(parent in junction.spans for parent in node.parents)]
            found.update(gate_beliefs(junction, findings, gates, memory, watch))
        return log_total

    def plan(asked: Iterable[str], budget: int = memory) -> Junction:
        watch(0)
        return pruned(net, findings, asked, budget, watch)

    first = None
    with suppress(TooLarge):
        first = plan([name for name in trunk(net) if name in wanted], min(memory, QUICK_BYTES))
    if first is None:
        # The findings' tree is passed over again for each node that has neither children nor a finding.
        passes = 1 + sum(not net.children[name] for name in wanted - findings.keys())
        budget = min(memory, max(_MOST_PASSED_BYTES // passes, QUICK_BYTES))
        first = plan([node.name for node in net if not node.parents], budget)
    if (log_total := solve(first)) == -math.inf:
        return {}, log_total
    # The deepest nodes go first, as their trees answer for many others.
    for name in reversed(net.order):
        if name in wanted and name not in found:
            if gate_of(net[name]) and not all(parent in first.spans for parent in net[name].parents):
                solve(plan(net[name].parents))
            if name not in found:
                solve(plan([name]))
    return found, log_total
