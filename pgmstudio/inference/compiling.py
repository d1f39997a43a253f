"""Which engine a model gets."""

from pgmstudio.inference.beliefs import Beliefs
from pgmstudio.inference.engine import DEFAULT_MEMORY, Engine
from pgmstudio.inference.methods import AUTO, Approach
from pgmstudio.model import Findings, Network
from pgmstudio.progress import Progress, unwatched


def compile(
    net: Network,
    *,
    method: str = AUTO,
    seed: int = 0,
    samples: int | None = None,
    memory: int = DEFAULT_MEMORY,
    progress: Progress = unwatched,
) -> Engine:
    """An engine for the network, none of whose trees may take over `memory` bytes."""
    approach = Approach(method, seed, samples)
    engine = engine_for(net, memory, progress)
    engine.approach = approach
    return engine


def query(net: Network, findings: Findings | None = None) -> Beliefs:
    """Beliefs from one set of findings. For more than one, `compile` the network first."""
    return compile(net).query(findings)


def engine_for(net: Network, memory: int, progress: Progress, like: Engine | None = None) -> Engine:
    """It keeps what it can of the engine that it is `like`. Rarer kinds are imported only when needed."""
    if net.plates:
        from pgmstudio.inference.plates.engine import PlateEngine

        return PlateEngine(net, memory, progress, like)
    if net.continuous:
        from pgmstudio.inference.hybrid.engine import HybridEngine

        return HybridEngine(net, memory, progress, like)
    if like is not None and (like.network.continuous or like.network.plates):
        engine = Engine(net, memory, progress)
        engine.approach = like.approach
        return engine
    return Engine(net, memory, progress, like)
