"""A temporal network's numbers from one or more sequences."""

from collections.abc import Iterator

import numpy as np

from pgmstudio.errors import StudioError
from pgmstudio.inference.temporal.dispatch import is_linear_gaussian
from pgmstudio.inference.temporal.steps import Readings, Steps
from pgmstudio.learning.ascent import Effort, highest
from pgmstudio.learning.continuous.linear_fitting import is_settled
from pgmstudio.learning.continuous.results import ContinuousFit
from pgmstudio.learning.kinds.fitters import fitter_of
from pgmstudio.learning.kinds.refitting import Listing
from pgmstudio.learning.parameters.priors import Prior, PriorFrom
from pgmstudio.learning.parameters.results import Fit, NodeFit, largest_first
from pgmstudio.learning.temporal.baum_welch import BaumWelch
from pgmstudio.learning.temporal.kalman_em import KalmanEm
from pgmstudio.learning.temporal.slots import Expected, Slot, node_at, with_slots
from pgmstudio.model import Distribution, Network, Node, Table
from pgmstudio.model.kinds.gaussian import Gaussian
from pgmstudio.model.kinds.linear import Linear
from pgmstudio.model.observations import Sequences
from pgmstudio.model.walks import reached
from pgmstudio.notation import quoted


def fit_sequences(
    net: Network, sequences: Sequences, prior: float, prior_from: PriorFrom, effort: Effort
) -> Fit:
    """Baum–Welch, which starts from the present numbers and replaces what earlier data gave."""
    linear = is_linear_gaussian(net)
    steps = Readings.linear(net, sequences) if linear else Steps(net, sequences)
    shares = {node.name: _share_seen(node, steps) for node in net.variables}
    if not any(shares.values()):
        raise StudioError("The data hold no value for any node, so there is nothing to fit.")
    seen = (name for name, share in shares.items() if share)
    informed = reached(seen, lambda name: [earlier] if (earlier := net[name].previous) else net[name].parents)
    hidden = {name for name in informed if not shares[net[name].previous or name]}
    slots = [(n.name, first) for n in net.variables if n.name in informed for first in (False, True)]
    free = [slot for slot in slots if (net[slot[0]].first or not slot[1]) and _is_free(node_at(net, slot))]
    priors = {
        slot: Prior.of(table.without_data(), prior, prior_from)
        for slot in free
        if isinstance(table := node_at(net, slot).distribution, Table)
    }
    climber = (
        BaumWelch(net, steps, free, hidden, priors)
        if isinstance(steps, Steps)
        else KalmanEm(net, steps, free, hidden, priors)
    )
    run = highest(
        climber,
        lambda start: {slot: climber.starting(slot, effort.seed, start) for slot in free},
        effort.starts(bool(hidden) and not linear),
        effort,
    )

    def settled(slot: Slot) -> Distribution:
        node, expected = node_at(net, slot), run.expected.get(slot)
        if not isinstance(expected, np.ndarray):
            return run.numbers[slot] if run.numbers[slot].fitted else node.distribution
        rows = expected.sum(axis=-1, keepdims=True)
        # In a gap EM only echoes the table back, which is no evidence for it.
        seen = rows * steps.hidden.isdisjoint((*node.parents, node.name))
        return priors[slot].updated(expected, seen, (rows - seen) * (shares[node.name] or 1), "sequences")

    fitted = with_slots(net, {slot: settled(slot) for slot in free})
    nodes = [_node_fit(n, fitted, run.expected.get((n.name, False)), steps) for n in net.variables]
    log_likelihood = climber.log_likelihood(fitted)
    notes = (*sequences.notes, *_notes(net, hidden, free, run.converged))
    effort.progress(1)
    size = len(sequences)
    return Fit(
        net,
        fitted,
        largest_first(nodes),
        size,
        size,
        log_likelihood,
        (),
        (),
        tuple(run.trace),
        run.converged,
        notes,
    )


def _share_seen(node: Node, steps: Readings) -> float:
    column = steps.columns[node.name]
    return np.count_nonzero(~np.isnan(column) if node.continuous else column >= 0) / len(column)


def _is_free(node: Node) -> bool:
    own = node.distribution
    return not node.protected and (isinstance(own, Table | Gaussian) or fitter_of(own) is not None)


def _node_fit(node: Node, fitted: Network, expected: Expected | None, steps: Readings) -> NodeFit:
    """Of the distribution for later steps."""
    old, new = node.distribution, fitted[node.name].distribution
    status = not _is_free(node), new is not old
    outright = steps.hidden.isdisjoint((*node.parents, node.name))
    if isinstance(old, Linear):
        lines, counts = expected if isinstance(expected, dict) else {}, np.zeros(old.discrete_shape).ravel()
        counts[list(lines)] = [line.moments.cases for line in lines.values()]
        parents = [steps.columns[name] for name in fitted.parents_by_sort(node)[1]]
        values = steps.columns[node.name] if node.continuous else np.empty(0)
        return ContinuousFit(
            node.name,
            old,
            new,
            counts,
            *status,
            network=fitted,
            regressions={at: line for at, line in lines.items() if is_settled(line)},
            centre=np.array([np.nansum(each) / max(1, np.isfinite(each).sum()) for each in parents]),
            sample=np.array(np.unique(values[~np.isnan(values)], return_counts=True), np.float64),
            by_em=not outright,
        )
    if isinstance(old, Table):
        counts = expected if isinstance(expected, np.ndarray) and outright else np.zeros(old.shape)
        return NodeFit(node.name, old, new, counts, *status)
    listing = expected if isinstance(expected, Listing) and outright else Listing.empty(old)
    given, counts = listing.by_row(old.shape)
    return NodeFit(node.name, old, new, counts, *status, given)


def _notes(net: Network, hidden: set[str], free: list[Slot], converged: bool) -> Iterator[str]:
    if labels := [node.label for node in net.variables if node.name in hidden]:
        doubt = (
            "fix the scale, the sign or the zero. Lock a reading whose numbers you know to pin them down."
            if is_linear_gaussian(net)
            else "say which state is which. Check that the states still mean what their names say."
        )
        yield f"No step shows {quoted(labels)}, so the data do not {doubt}"
    if labels := list(
        dict.fromkeys(net[slot[0]].label for slot in free if node_at(net, slot).distribution.fitted)
    ):
        yield f"These data replace those that were fitted earlier to {quoted(labels)}."
    if labels := [n.label for n in net.variables if not n.protected and not _is_free(n)]:
        yield f"Kept as they were, as sequences cannot fit their kind: {quoted(labels)}."
    if not converged:
        yield "The fit was still improving when it stopped. Allow more iterations."
