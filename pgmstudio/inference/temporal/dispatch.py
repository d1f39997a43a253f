"""Which engine answers for a temporal network."""

from pgmstudio.inference.temporal.results import SequenceEngine
from pgmstudio.model import Network
from pgmstudio.model.observations import Sequences


def is_linear_gaussian(net: Network) -> bool:
    return all(node.continuous for node in net)


def engine_for(net: Network, sequences: Sequences) -> SequenceEngine:
    if is_linear_gaussian(net):
        from pgmstudio.inference.temporal.kalman import KalmanEngine

        return KalmanEngine(net, sequences)
    from pgmstudio.inference.temporal.discrete import DiscreteEngine

    return DiscreteEngine(net, sequences)
