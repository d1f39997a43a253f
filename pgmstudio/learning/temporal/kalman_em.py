"""EM for a linear-Gaussian temporal network (Shumway and Stoffer, 1982), with the smoother as its E-step."""

from dataclasses import replace

import numpy as np

from pgmstudio.inference.temporal.kalman import KalmanEngine
from pgmstudio.learning.continuous.regression import Moments
from pgmstudio.learning.temporal.slots import Expected, Numbers, Slot, SlotSteps, node_at, with_slots
from pgmstudio.model import Distribution, Mark, Network
from pgmstudio.model.kinds.gaussian import Gaussian
from pgmstudio.progress import Progress


class KalmanEm(SlotSteps):
    def log_likelihood(self, net: Network) -> float:
        return KalmanEngine(net, self._sequences).log_likelihood()

    def expect(self, numbers: Numbers, progress: Progress) -> tuple[float, dict[Slot, Expected]]:
        net = with_slots(self._net, numbers)
        engine = KalmanEngine(net, self._sequences)
        moments, doubt = engine.hindsight
        expected: dict[Slot, Expected] = {}
        for slot in self._slots:
            name, first = slot
            # A node without numbers of its own for the first step has the same at all steps.
            kinds = [int(not first)] if net[name].first else [0, 1]
            family = [engine.place[member] for member in (*node_at(net, slot).parents, name)]
            means = moments[:, family, 0][np.isin(engine.later, kinds)]
            spread = doubt[kinds].sum(axis=0)[np.ix_(family, family)]
            expected[slot] = {0: self._regressed(name, Moments.of(means, doubt=spread))}
        return engine.log_likelihood(), expected

    def starting(self, slot: Slot, seed: int, start: int) -> Distribution:
        """Where all weights are 0, as in a placeholder, hidden nodes would never come to matter."""
        name, own = slot[0], node_at(self._net, slot).distribution
        assert isinstance(own, Gaussian)
        if not start and own.mark is not Mark.PLACEHOLDER:
            return own
        rng = np.random.default_rng([seed, start, sorted(self._net.names).index(name)])
        unseen = [parent in self._hidden for parent in node_at(self._net, slot).parents]
        spread = self._variances[name]
        return replace(
            own,
            intercept=np.array(self._means[name]),
            weights=rng.uniform(0.3, 0.9, len(unseen)) * unseen * np.sqrt(spread) / max(sum(unseen), 1),
            variance=np.array(spread / 2),
        )
