"""Fitting: counting beside bnlearn, EM beside pyAgrum, a mixture beside scikit-learn, and memory."""

import tempfile
import time
import timeit
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path

import pgmstudio as pgm
from benchmarks import harness
from benchmarks.harness import figure
from benchmarks.peers import Bnlearn, add_rscript_option, find_bnlearn

MILLION = 10**6


def best_seconds(job: Callable[[], object]) -> float:
    job()
    return min(timeit.repeat(job, number=1, repeat=7))


def compared(task: str, ours: float, peer: str, theirs: float | None, target: int) -> list[str]:
    results = ["skipped", ""] if theirs is None else [figure(theirs), f"{figure(theirs / ours)}x"]
    return [task, figure(ours), peer, *results, f"{target}x"]


def counting(model: Path, peer: Bnlearn | None) -> list[str]:
    net = pgm.load(model)
    frame = pgm.sample(net, MILLION, seed=0)
    ours = best_seconds(lambda: pgm.fit(net, frame))
    setup = f"net <- read.bif(args[1]); cases <- rbn(net, {MILLION}); dag <- bn.net(net)"
    theirs = peer.best_seconds(setup, "bn.fit(dag, cases)", model) if peer else None
    return compared("A million complete rows", ours, "bnlearn", theirs, 3)


def one_em_iteration(model: Path, folder: Path, with_peer: bool) -> list[str]:
    net, path = pgm.load(model), folder / "gaps.csv"
    pgm.sample(net, 10_000, seed=0, blank=0.2).write_csv(path, null_value="?")
    ours, theirs = best_seconds(lambda: pgm.fit(net, path, max_iterations=1)), None
    if with_peer:
        import pyagrum

        template = pyagrum.loadBN(str(model))
        began = time.perf_counter()
        learner = pyagrum.BNLearner(str(path), template, ["?"])
        learner.useSmoothingPrior(1)
        learner.useEM(1e-9)
        learner.EMsetMaxIter(1)
        learner.learnParameters(template.dag())
        theirs = time.perf_counter() - began
    return compared("One EM iteration, CSV of 10,000 rows, 20% missing", ours, "pyAgrum", theirs, 100)


def mixture() -> list[str]:
    """Both make five starts, and stop at the same gain for each case."""
    net = pgm.load("heights")
    frame = pgm.sample(net, 50_000, seed=0).select("Height")
    ours, theirs = best_seconds(lambda: pgm.fit(net, frame)), None
    if find_spec("sklearn"):
        from sklearn.mixture import GaussianMixture

        peer = GaussianMixture(2, tol=1e-7, max_iter=500, n_init=5, random_state=0)
        theirs = timeit.timeit(lambda: peer.fit(frame.to_numpy()), number=1)
    return compared("Two overlapping groups, 50,000 rows", ours, "scikit-learn", theirs, 1)


def fit_file(model: Path, path: Path) -> Iterator[tuple[int, float]]:
    began = time.perf_counter()
    yield pgm.fit(pgm.load(model), path).rows, time.perf_counter() - began


def long_file(model: Path, folder: Path, millions: int) -> list[str]:
    net, path = pgm.load(model), folder / "long.csv"
    with path.open("wb") as file:
        for part in range(millions):
            pgm.sample(net, MILLION, seed=part).write_csv(file, include_header=part == 0)
    # The cap is on address space, of which polars reserves far more than it uses.
    outcome = harness.isolated(fit_file, model, path, seconds=300, memory=64 * 10**9)
    if outcome.failure:
        return [outcome.failure, "", "", "", "1"]
    [(rows, seconds)] = outcome.results
    return [f"{rows:,}", figure(path.stat().st_size / 1e9), figure(seconds), figure(outcome.peak / 1e9), "1"]


def main() -> None:
    parser = harness.options(__doc__)
    add_rscript_option(parser)
    parser.add_argument("--skip-pyagrum", action="store_true", help="leave out pyAgrum's slow EM run")
    parser.add_argument("--millions", type=int, default=10, help="millions of rows in the long file, or 0")
    arguments = parser.parse_args()
    model, peer = arguments.shared / "alarm.bif", find_bnlearn(arguments.rscript)
    with_pyagrum = not arguments.skip_pyagrum and find_spec("pyagrum") is not None
    with tempfile.TemporaryDirectory() as name:
        harness.print_table(
            ["Fit", "pgmstudio (s)", "Peer", "Peer (s)", "Ratio", "Target"],
            [counting(model, peer), one_em_iteration(model, Path(name), with_pyagrum), mixture()],
        )
        if arguments.millions:
            print()
            harness.print_table(
                ["Rows from CSV", "File (GB)", "Time (s)", "Peak memory (GB)", "Target (GB)"],
                [long_file(model, Path(name), arguments.millions)],
            )


if __name__ == "__main__":
    main()
