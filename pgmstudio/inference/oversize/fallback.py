"""Exact answers for a network whose whole tree is too large: by pruning, and then by conditioning."""

from collections import deque
from collections.abc import Iterable
from contextlib import suppress

from pgmstudio.errors import TooLarge
from pgmstudio.inference.oversize.conditioning import conditioned_beliefs
from pgmstudio.inference.oversize.pruning import pruned, pruned_beliefs
from pgmstudio.inference.oversize.tangles import FEW_FINDINGS, tangled, too_tangled
from pgmstudio.inference.trees.junction import Junction
from pgmstudio.model import Findings, Floats, Network
from pgmstudio.progress import Progress

_REFUSALS_KEPT = 4


class Fallback:
    """Its findings hold no interventions. It raises `TooLarge` where it too fails."""

    def __init__(self, network: Network, memory: int, is_tangled: bool) -> None:
        self._network, self._memory, self.tangled = network, memory, is_tangled
        #: The latest findings that were too large, and why, as finding that out again would be slow.
        self._refused: deque[tuple[Findings, str]] = deque(maxlen=_REFUSALS_KEPT)

    def junction(self, seen: Findings, names: Iterable[str]) -> Junction:
        """A tree that holds the findings and these nodes."""
        self._refuse_tangle(seen)
        return pruned(self._network, seen, names, self._memory)

    def beliefs(self, seen: Findings, progress: Progress) -> tuple[dict[str, Floats], float]:
        for findings, reason in tuple(self._refused):
            if findings == seen:
                raise TooLarge(reason)
        net = self._network
        try:
            self._refuse_tangle(seen)
            try:
                return pruned_beliefs(net, seen, net.names, self._memory, progress)
            except TooLarge:
                # If this fails too, the first refusal is the one with the figures.
                with suppress(TooLarge):
                    return conditioned_beliefs(net, seen, self._memory, progress)
                raise
        except TooLarge as error:
            self._refused.append((dict(seen), str(error)))
            raise

    def _refuse_tangle(self, seen: Findings) -> None:
        if self.tangled and (len(seen) <= FEW_FINDINGS or tangled(self._network, seen)):
            raise too_tangled()
