"""Sequences of a linear-Gaussian network. The state holds every node, so a family's moments are in it."""

from functools import cached_property

import numpy as np

from pgmstudio.errors import ImpossibleFindings, TooLarge
from pgmstudio.inference.temporal.kalman_kernels import Scratch, System, Trace, run_filter, run_smoother
from pgmstudio.model import Floats, Network
from pgmstudio.model.kinds.gaussian import Gaussian
from pgmstudio.model.observations import Sequences

#: Two matrices are kept for each step, in at most this many cells (2 GB).
_MOST_CELLS = 2**28


def system_of(net: Network) -> System:
    """With the nodes in `net.order`. A shadow is a copy of its node, and 0 at a first step."""
    place, size = {name: index for index, name in enumerate(net.order)}, len(net)
    intercepts, own, weights = np.zeros((2, size)), np.zeros((2, size)), np.zeros((2, size, size))
    for kind, step in enumerate((net.first_step, net)):
        for node in (node for node in step if not node.previous):
            gaussian, row = node.distribution, place[node.name]
            assert isinstance(gaussian, Gaussian)
            intercepts[kind, row], own[kind, row] = gaussian.intercept, gaussian.variance
            weights[kind, row, [place[parent] for parent in node.parents]] = gaussian.weights
    copies = np.zeros((size, size))
    for source, shadow in net.shadows.items():
        copies[place[shadow], place[source]] = 1
    # Row by row, which keeps the zeros exact where an inverse might not.
    reach = np.tile(np.eye(size), (2, 1, 1))
    for row in range(size):
        reach[:, row] += np.einsum("kp,kpc->kc", weights[:, row], reach)
    covariance = (reach * own[:, None]) @ reach.transpose(0, 2, 1)
    return System(np.einsum("krc,kc->kr", reach, intercepts), reach[1] @ copies, covariance, own)


class KalmanEngine:
    def __init__(self, net: Network, sequences: Sequences) -> None:
        steps, size = len(sequences), len(net)
        if steps > (most := _MOST_CELLS // (2 * size * (size + 3))):
            raise TooLarge(f"The sequence has {steps:,} steps; the limit for this model is {most:,}.")
        self.place = {name: index for index, name in enumerate(net.order)}
        self._system = system_of(net)
        #: 0 for the first step of each sequence, and otherwise 1.
        self.later = np.ones(steps, np.uint8)
        self.later[sequences.starts[sequences.starts < steps]] = 0
        values, seen = np.full((steps, size), np.nan), sequences.observations.values
        if seen is not None:
            values[:, [self.place[name] for name in net.names]] = seen.T
        vectors, matrices = np.zeros((3, steps, size)), np.zeros((2, steps, size, size))
        self._trace = Trace(vectors[0], matrices[0], matrices[1], vectors[1], vectors[2])
        self._log_likelihood, impossible = run_filter(
            self._system, values, self.later, self._trace, np.zeros(size), np.empty((size, size))
        )
        if impossible >= 0:
            raise ImpossibleFindings(
                f"The model says that {sequences.place(impossible)} is impossible: "
                "a node without noise has another value than the rest allows."
            )
        if not (np.isfinite(self._trace.mean).all() and np.isfinite(self._trace.covariance).all()):
            raise TooLarge("The model's values grow beyond what a number can hold. Use fewer steps.")

    def log_likelihood(self) -> float:
        return self._log_likelihood

    def filtered(self, name: str) -> Floats:
        at, trace = self.place[name], self._trace
        return np.column_stack([trace.mean[:, at], np.sqrt(np.maximum(trace.covariance[:, at, at], 0))])

    def smoothed(self, name: str) -> Floats:
        mean, variance = self.hindsight[0][:, self.place[name]].T
        return np.column_stack([mean, np.sqrt(variance)])

    def path(self, name: str) -> Floats:
        """A normal distribution is densest at its mean."""
        return self.hindsight[0][:, self.place[name], 0].copy()

    @cached_property
    def hindsight(self) -> tuple[Floats, Floats]:
        """Means and variances by step and place, and the covariances summed over first and later steps."""
        steps, size = self._trace.mean.shape
        moments, doubt = np.empty((steps, size, 2)), np.zeros((2, size, size))
        scratch = Scratch(*np.zeros((3, size, size)), *np.zeros((2, size)))
        run_smoother(self._system.carry, self.later, self._trace, moments, doubt, scratch)
        return moments, doubt
