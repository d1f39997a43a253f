"""From a file to every node's probabilities without findings, in a warm process, beside pyAgrum.

Both sides read the same plain BIF file: the original or, if that is of another format or pyAgrum refuses it,
the network as pgmstudio writes it, without properties. Each route runs in its own process, and its figure
is the best CPU time of some rounds. pyAgrum is held to one thread, so that it is not charged for waiting.
"""

import gc
import re
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

import pgmstudio as pgm
from benchmarks.harness import ENGINES, add_caps, caps, figure, isolated, print_table
from benchmarks.networks import chosen, network_options
from pgmstudio.storage.reading import read_bytes

TARGET = 2
#: pyAgrum reads numbers in single precision.
TOLERANCE = 1e-5
HEADER = (
    *("Network", "Load, ms", "In all, ms", "pyAgrum: load, ms", "Lazy, ms", "Shafer–Shenoy, ms"),
    *("Speed-up", "Largest difference"),
)
_LEAST_ROUNDS, _MOST_ROUNDS = 3, 300


def rounds(load: Callable, infer: Callable, flatten: Callable, seconds: float) -> Iterator:
    """Yields the marginals, and then the best milliseconds for loading and for the whole."""
    times = []
    while len(times) < _LEAST_ROUNDS or (len(times) < _MOST_ROUNDS and np.sum(times, 0)[1] < seconds):
        start = time.process_time()
        net = load()
        loaded = time.process_time()
        found = infer(net)
        times.append((loaded - start, time.process_time() - start))
        if len(times) == 1:
            yield flatten(found)
            gc.freeze()
        del net, found
    yield 1000 * np.min(times, 0)


def run_ours(path: Path, names: list[str], seconds: float) -> Iterator:
    yield from rounds(
        lambda: pgm.load(path),
        lambda net: pgm.compile(net).query(),
        lambda beliefs: np.concatenate([*map(beliefs.vector, names)]),
        seconds,
    )


def run_peer(path: Path, names: list[str], seconds: float, method: str) -> Iterator:
    import pyagrum

    def infer(net: pyagrum.BayesNet) -> list:
        engine = getattr(pyagrum, method)(net)
        engine.makeInference()
        return [engine.posterior(name) for name in names]

    pyagrum.setNumberOfThreads(1)
    yield from rounds(
        lambda: pyagrum.loadBN(str(path)),
        infer,
        lambda found: np.concatenate([each.toarray() for each in found]),
        seconds,
    )


def write_for_both(source: Path, path: Path) -> None:
    import pyagrum

    if ".bif" in source.suffixes:
        path.write_bytes(read_bytes(source))
        with suppress(pyagrum.GumException):
            pyagrum.loadBN(str(path))
            return
    pgm.save(pgm.load(source), path)
    path.write_text(re.sub(r"(?m)^ *property .*\n", "", path.read_text()))


def main() -> None:
    parser = network_options(__doc__)
    add_caps(parser, seconds=0.5)
    given = parser.parse_args()
    ratios, differences = [], []
    pgm.compile(pgm.Network()).improve()  # Fills the kernels' cache, if this is the very first start.

    def row(name: str, source: Path) -> list[str]:
        with tempfile.TemporaryDirectory() as folder:
            write_for_both(source, path := Path(folder, "plain.bif"))
            job = (path, pgm.load(path).names, given.seconds)
            ours = isolated(run_ours, *job, seconds=60, memory=8 * 10**9)
            peers = [isolated(run_peer, *job, method, **caps(given)) for method in ENGINES]
        if ours.failure:
            raise SystemExit(f"pgmstudio failed on {name}: {ours.failure}")
        marginals, times = ours.results
        theirs = [peer.failure or figure(peer.results[1][1]) for peer in peers]
        if not (able := [peer.results for peer in peers if not peer.failure]):
            return [name, *map(figure, times), "–", *theirs, "–", "–"]
        loading, whole = np.min([best for _, best in able], 0)
        ratios.append(whole / times[1])
        differences.append(max(np.abs(found - marginals).max() for found, _ in able))
        verdict = f"{figure(ratios[-1])}×", f"{differences[-1]:.0e}"
        return [name, *map(figure, (*times, loading)), *theirs, *verdict]

    print_table(HEADER, (row(*each) for each in chosen(given)))
    if ratios:
        print(
            f"\nSpeed-up over pyAgrum's faster route: least {figure(min(ratios))}×, geometric mean "
            f"{figure(statistics.geometric_mean(ratios))}×. The goal is {TARGET}× on each."
        )
    if not all(difference <= TOLERANCE for difference in differences):
        raise SystemExit(f"The marginals differ from pyAgrum's by more than {TOLERANCE:g}.")


if __name__ == "__main__":
    main()
