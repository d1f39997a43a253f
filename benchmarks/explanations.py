"""From fresh findings to the most probable explanation, beside pyAgrum's `mpe`.

The cases are those of `benchmarks.inference`. Each explanation is scored from the tables, to check that
neither tool finds a better one than the other. pyAgrum 3.3.1 raises an error on most cases, so the
speed-up is over those that it answers.
"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
import pyagrum

import pgmstudio as pgm
from benchmarks.harness import compare_networks, figure, isolated
from benchmarks.inference import Case, draw_cases, mean_ms, timed
from benchmarks.peers import peer_network

#: On hepar2 and pathfinder the peer answers no case at all.
NETWORKS = ("asia", "child", "insurance", "alarm")
HEADER = ("Network", "Best, ms", "Best ten, ms", "pyAgrum answered", "pyAgrum, ms", "Speed-up", "Log gap")


def log_score(net: pgm.Network, states: Case) -> float:
    at = {node.name: node.index(states[node.name]) for node in net}
    cells = [node.distribution.probabilities[tuple(map(at.get, (*node.parents, node.name)))] for node in net]
    return float(np.log(cells).sum())


def run_ours(path: Path, cases: list[Case], k: int) -> Iterator:
    engine = pgm.compile(net := pgm.load(path))
    engine.improve()
    yield from timed(
        lambda case: pgm.most_probable(engine, case, k),
        lambda found: log_score(net, found[0].states),
        cases,
        2,
    )


def run_peer(path: Path, cases: list[Case]) -> Iterator:
    net = pgm.load(path)
    engine = pyagrum.LazyPropagation(peer_network(net))

    def answer(case: Case) -> pyagrum.Instantiation | None:
        engine.setEvidence(case)
        with suppress(pyagrum.GumException):
            return engine.mpe()

    def score(found: pyagrum.Instantiation | None) -> float | None:
        return None if found is None else log_score(net, found.todict(withLabels=True))

    yield from timed(answer, score, cases, 2)


def compare(path: Path) -> list[str]:
    cases, caps = draw_cases(pgm.load(path), 0), {"seconds": 20, "memory": 8 * 10**9}
    peer = isolated(run_peer, path, cases, **caps).results
    ours, ten = (isolated(run_ours, path, cases, k, **caps).results for k in (1, 10))
    row = [path.name.partition(".")[0], figure(mean_ms(ours)), figure(mean_ms(ten))]
    pairs = [pair for pair in list(zip(ours, peer, strict=False))[1:] if pair[1][1] is not None]
    row.append(f"{len(pairs)} of {len(peer[1:])}")
    if not pairs:
        return [*row, "", "", ""]
    (our_times, our_scores), (times, scores) = np.transpose(pairs, (1, 2, 0))
    speed_up, gap = times.sum() / our_times.sum(), np.abs(our_scores - scores).max()
    return [*row, figure(1000 * times.mean()), figure(speed_up), f"{gap:.0e}"]


if __name__ == "__main__":
    compare_networks(__doc__, NETWORKS, HEADER, compare)
