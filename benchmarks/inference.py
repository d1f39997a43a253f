"""From fresh findings to all marginals, beside pyAgrum's two junction-tree engines.

Each engine is built once, in a process of its own, and then given the same cases in the same order. A case
is some nodes of a forward sample. Times are means over the cases that the peer reached, after one to warm up.
Compiling includes the whole search for a tree, which would otherwise be paid by the seventh query. Memory is
each process's peak, and how far that is above its peak once it had answered a query on a network of one node.
"""

import argparse
import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import pgmstudio as pgm
from benchmarks.harness import ENGINES, Outcome, add_caps, caps, figure, isolated, peak_memory, print_table
from benchmarks.networks import chosen, network_options
from pgmstudio.inference.interpreting import compile_pending

FINDING_COUNTS = (1, 2, 5, 10, 20)
MOST_CASES = 201
TOLERANCE = 1e-6
HEADER = (
    *("Network", "Cases", "pgmstudio, ms", "Lazy, ms", "Shafer–Shenoy, ms", "Speed-up", "Largest difference"),
    *("Compile, ms", "Peak MB", "Peer's peak MB", "Above idle, MB", "Peer's above idle, MB"),
)

Case = dict[str, str]


def draw_cases(net: pgm.Network, seed: int) -> list[Case]:
    rng = np.random.default_rng(seed)
    drawn: dict[str, np.ndarray] = {}
    for name in net.order:
        rows = net[name].table("pyAgrum").probabilities[tuple(drawn[parent] for parent in net[name].parents)]
        drawn[name] = (rows.cumsum(axis=-1) > rng.random((MOST_CASES, 1))).argmax(axis=-1)
    cases = []
    for case in range(MOST_CASES):
        count = min(FINDING_COUNTS[case % len(FINDING_COUNTS)], len(net) // 2)
        nodes = [net.nodes[index] for index in rng.permutation(len(net))[:count]]
        cases.append({node.name: node.states[drawn[node.name][case]] for node in nodes})
    return cases


def timed(answer: Callable, flatten: Callable, cases: list[Case], seconds: float) -> Iterator[tuple]:
    """Each case's time and marginals, for whole rounds of finding counts until the time is used up."""
    done, spent = [], 0.0
    for index, case in enumerate(cases):
        start = time.perf_counter()
        marginals = answer(case)
        done.append((time.perf_counter() - start, marginals))
        spent += done[-1][0]
        # Reporting leaves the caches cold, so quick engines report only at the end.
        if done[-1][0] > 0.05:
            yield from ((took, flatten(marginals)) for took, marginals in done)
            done.clear()
        if spent > seconds and index and index % len(FINDING_COUNTS) == 0:
            break
    yield from ((took, flatten(marginals)) for took, marginals in done)


def run_ours(path: Path, cases: list[Case]) -> Iterator:
    pgm.query(pgm.Network((pgm.Node("coin", ("heads", "tails"), (), pgm.Table([0.5, 0.5])),)))
    idle, net = peak_memory(), pgm.load(path)
    pgm.compile(net)  # Loads the kernel that this network needs.
    compile_pending()
    start = time.perf_counter()
    engine = pgm.compile(net)
    engine.improve()
    yield idle, time.perf_counter() - start
    yield from timed(
        engine.query, lambda beliefs: np.concatenate([*map(beliefs.vector, net.names)]), cases, np.inf
    )


def run_peer(tables: list[tuple], method: str, cases: list[Case], seconds: float) -> Iterator:
    """The peer is given our numbers, because its reader rounds them and refuses some files."""
    import pyagrum

    getattr(pyagrum, method)(pyagrum.fastBN("coin")).posterior("coin")
    yield peak_memory()
    net = pyagrum.BayesNet()
    ids = {name: net.add(pyagrum.LabelizedVariable(name, "", list(states))) for name, states, _, _ in tables}
    for name, _, parents, probabilities in tables:
        for parent in reversed(parents):
            net.addArc(ids[parent], ids[name])
        net.cpt(ids[name]).fillWith(probabilities.ravel().tolist())
    engine = getattr(pyagrum, method)(net)

    def answer(case: Case) -> list:
        engine.setEvidence(case)
        engine.makeInference()
        return [engine.posterior(node) for node in ids.values()]

    yield from timed(answer, lambda found: np.concatenate([p.toarray() for p in found]), cases, seconds)


@dataclass(frozen=True)
class Comparison:
    row: list[str]
    speed_up: float | None = None
    difference: float = 0.0


def mean_ms(results: list[tuple]) -> float:
    return 1000 * statistics.fmean(took for took, _ in results[1:])


def compare(name: str, path: Path, given: argparse.Namespace) -> Comparison:
    net = pgm.load(path)
    cases = draw_cases(net, given.seed)
    tables = [(node.name, node.states, node.parents, node.table("pyAgrum").probabilities) for node in net]
    peers = [isolated(run_peer, tables, method, cases, given.seconds, **caps(given)) for method in ENGINES]
    idle_peer = min((peer.results.pop(0) for peer in peers if peer.results), default=0)
    able = [peer for peer in peers if not peer.failure]
    reached = max((len(peer.results) for peer in able), default=1 + 2 * len(FINDING_COUNTS))
    ours = isolated(run_ours, path, cases[:reached], seconds=60, memory=8 * 10**9)
    if ours.failure:
        raise SystemExit(f"pgmstudio failed on {path.name}: {ours.failure}")
    (idle, compiling), *answers = ours.results

    def speed_up(peer: Outcome) -> float:
        return mean_ms(peer.results) / mean_ms(answers[: len(peer.results)])

    rival = min(able, key=speed_up, default=None)
    count = len(rival.results) if rival else reached
    differences = [
        np.abs(theirs - mine).max()
        for peer in peers
        for (_, theirs), (_, mine) in zip(peer.results, answers, strict=False)
    ]
    difference = float(np.max(differences, initial=0))
    row = [
        name,
        str(count - 1),
        figure(mean_ms(answers[:count])),
        *(peer.failure or figure(mean_ms(peer.results)) for peer in peers),
        f"{figure(speed_up(rival))}×" if rival else "–",
        f"{difference:.0e}" if differences else "–",
        figure(1000 * compiling),
        figure(ours.peak / 1e6),
        figure(rival.peak / 1e6) if rival else "–",
        figure((ours.peak - idle) / 1e6),
        figure((rival.peak - idle_peer) / 1e6) if rival else "–",
    ]
    return Comparison(row, speed_up(rival) if rival else None, difference)


def main() -> None:
    parser = network_options(__doc__)
    parser.add_argument("--seed", type=int, default=1)
    add_caps(parser, seconds=1)
    given = parser.parse_args()
    done: list[Comparison] = []

    def rows() -> Iterator[list[str]]:
        for name, path in chosen(given):
            done.append(compare(name, path, given))
            yield done[-1].row

    print_table(HEADER, rows())
    if ratios := [comparison.speed_up for comparison in done if comparison.speed_up]:
        print(
            f"\nSpeed-up over pyAgrum's faster engine, on the {len(ratios)} networks that it finished: least "
            f"{figure(min(ratios))}×, geometric mean {figure(statistics.geometric_mean(ratios))}×."
        )
    if not all(comparison.difference <= TOLERANCE for comparison in done):
        raise SystemExit(f"The marginals differ from pyAgrum's by more than {TOLERANCE:g}.")


if __name__ == "__main__":
    main()
