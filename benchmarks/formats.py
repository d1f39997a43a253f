"""Reading and writing each format, beside pyAgrum: `python -m benchmarks.formats --shared DIR`.

Both sides go from a path to a model, or from a model to a path, and both read the file that pyAgrum wrote
where it has a writer. Our saves add positions and check for losses. Each time is the least CPU time of a few
runs.
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pgmstudio as pgm
from benchmarks.harness import figure, options, print_table
from pgmstudio.formats import read
from pgmstudio.model import Network

PEERS = ("xdsl", "net", "bifxml", "bif", "uai")
ENDINGS = (*PEERS, "dne", "json")
HEADER = ("Format", "Job", "Ours (ms)", "pyAgrum (ms)", "Ratio", "Ours at 10x the size (ms)", "Growth")


def best(job: Callable[..., object], *arguments: object, seconds: float = 0.4) -> float:
    """In milliseconds, of as many runs as fit in the time."""
    times: list[float] = []
    while sum(times) < seconds:
        start = time.process_time()
        job(*arguments)
        times.append(time.process_time() - start)
    return 1000 * min(times)


def copies(net: Network, count: int) -> Network:
    return Network(
        tuple(
            replace(node, name=f"{node.name}_{k}", parents=tuple(f"{each}_{k}" for each in node.parents))
            for k in range(count)
            for node in net
        )
    )


def drawn(net: Network) -> Network:
    """On a grid, so that no writer spends its time on a layout."""
    nodes = (replace(node, position=(100 + k % 40 * 200, 100 + k // 40 * 200)) for k, node in enumerate(net))
    return Network(tuple(nodes))


def save(net: Network, path: Path) -> None:
    path.unlink(missing_ok=True)
    pgm.save(net, path, allow_loss=True)


def rows(net: Network, folder: Path) -> Iterator[list[str]]:
    import pyagrum as gum

    # pyAgrum's formats take only identifiers for states.
    net = Network(tuple(node.with_states([f"s{k}" for k in range(len(node.states))]) for node in net))
    net, large = drawn(net), drawn(copies(net, 10))
    save(net, folder / "model.bifxml")
    peer = gum.loadBN(str(folder / "model.bifxml"))
    for ending in ENDINGS:
        usual, tenfold = folder / f"usual.{ending}", folder / f"tenfold.{ending}"
        save(net, usual)
        ours, grown = best(save, net, usual), best(save, large, tenfold)
        theirs = best(gum.saveBN, peer, str(usual)) if ending in PEERS else None
        yield row(ending, "save", ours, theirs, grown)
        theirs = best(gum.loadBN, str(usual)) if ending in PEERS else None
        yield row(ending, "open", best(read, usual), theirs, best(read, tenfold))


def row(ending: str, job: str, ours: float, theirs: float | None, grown: float) -> list[str]:
    peer = [figure(theirs), f"{figure(theirs / ours)}x"] if theirs else ["", ""]
    return [f".{ending}", job, figure(ours), *peer, figure(grown), f"{figure(grown / ours)}x"]


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("network", nargs="?", default="munin")
    given = parser.parse_args()
    net = pgm.load(next(given.shared.glob(f"networks/{given.network}.bif*")))
    with TemporaryDirectory() as folder:
        print_table(HEADER, rows(net, Path(folder)))


if __name__ == "__main__":
    main()
