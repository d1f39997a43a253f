"""One draw of all that a plate's items share."""

from dataclasses import replace

import numpy as np

from pgmstudio.errors import ModelError
from pgmstudio.inference.cases.sampling import check_whole, draw
from pgmstudio.inference.compiling import compile
from pgmstudio.inference.plates.engine import PlateEngine
from pgmstudio.model import Do, Findings, Network


def with_shared_drawn(net: Network, findings: Findings, seed: int | None) -> tuple[Network, Findings]:
    """The plain network, with the nodes outside forced to one draw given the rows and the findings.

    Its cases are then further items, which share that draw.
    """
    if seed is not None:
        check_whole("The seed", seed)
    engine = compile(net)
    assert isinstance(engine, PlateEngine)
    if inside := [name for name in findings if net.plate_of(name)]:
        raise ModelError(
            f"The finding for “{net[inside[0]].label}” is about one item, not every case. Retract it."
        )
    pool, random = engine.pool(findings), np.random.default_rng(seed)
    chosen = random.choice(len(pool.weights), p=pool.weights)
    width = max((row.shape[1] for row in pool.rows.values()), default=1)
    noise = np.append(1, random.standard_normal(width - 1))
    drawn = {name: Do(float(row[chosen] @ noise)) for name, row in pool.rows.items()}
    keys = {name: net[name].states[states[chosen]] for name, states in pool.states.items()}
    if len(pool.discrete):
        case = draw(pool.discrete, 1, seed=int(random.integers(2**32)), findings={**pool.stated, **keys})
        drawn |= {node.name: Do(node.states[case.codes[at, 0]]) for at, node in enumerate(pool.discrete)}
    return replace(net, plates=()), {name: each for name, each in drawn.items() if not net.plate_of(name)}
