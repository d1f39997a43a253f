"""Nodes' probabilities in each row, each with its own cell hidden, by the least work that is exact."""

from collections.abc import Iterator, Sequence

import numpy as np

from pgmstudio.inference import Engine
from pgmstudio.learning.counting import distinct, families_of, log_chances, ruled_out_rows
from pgmstudio.model import Floats, Network
from pgmstudio.model.observations import MISSING, Codes, Observations
from pgmstudio.progress import Progress, portion


def foretell(engine: Engine, codes: Codes, targets: Sequence[str], progress: Progress) -> Iterator[Floats]:
    """For each target in turn, with axes `(row, state)`, and NaN where the other cells are impossible.

    A row that shows all other nodes needs no inference. Of the rest, those that lack a target have nothing
    to hide, so one pass answers them for all targets.
    """
    net, places = engine.network, [engine.network.names.index(name) for name in targets]
    gaps, lacking = (codes < 0).sum(axis=0, dtype=np.int32), codes[places] < 0
    lacking &= gaps > 1
    open_rows = np.flatnonzero(lacking.any(axis=0))
    lacked = [name for name, rows in zip(targets, lacking, strict=True) if rows.any()]
    shared = len(lacked) / (len(targets) + len(lacked))
    together = _inferred(engine, codes.take(open_rows, axis=1), lacked, portion(progress, 0, shared))
    ruled_out = {
        node.name: ruled_out_rows(node.distribution, codes, family)
        for node, family in zip(net, families_of(net), strict=True)
    }
    for done, (name, place, lacks) in enumerate(zip(targets, places, lacking, strict=True)):
        stage = portion(portion(progress, shared, 1), done / len(targets), (done + 1) / len(targets))
        stage(0)
        whole = gaps == (codes[place] < 0)
        chances = np.empty((len(whole), len(net[name].states)))
        chances[whole] = _from_families(net, codes if whole.all() else codes.compress(whole, axis=1), name)
        for child, rows in ruled_out.items():
            if name not in (child, *net[child].parents):
                chances[rows] = np.nan
        if name in together:
            chances[lacks] = together.pop(name)[lacks[open_rows]]
        if (others := ~(whole | lacks)).any():
            hidden = codes.compress(others, axis=1)
            hidden[place] = MISSING
            chances[others] = _inferred(engine, hidden, [name], stage)[name]
        yield chances


def _inferred(engine: Engine, codes: Codes, names: list[str], progress: Progress) -> dict[str, Floats]:
    if not names:
        return {}
    examples, group = distinct(codes)
    answers = engine.predict(Observations(codes.take(examples, axis=1)), names, progress).posteriors
    return {name: answers[name].take(group, axis=0) for name in names}


def _from_families(net: Network, codes: Codes, target: str) -> Floats:
    """Given all else, only the target's own table and its children's tell its states apart."""
    families = dict(zip(net.names, families_of(net), strict=True))
    logs = np.zeros((len(net[target].states), codes.shape[1]))
    for name in (target, *net.children[target]):
        family = codes[list(families[name])]
        for state, total in enumerate(logs):
            family[families[name].index(families[target][-1])] = state
            total += log_chances(net[name].distribution, family)
    with np.errstate(invalid="ignore"):
        logs -= logs.max(axis=0)
    odds = np.exp(logs, out=logs)
    return np.asarray(odds / odds.sum(axis=0)).T
