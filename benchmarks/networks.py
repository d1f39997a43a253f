"""The networks that exact inference is measured on: those it was tuned to, and others."""

import argparse
import importlib.util
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import pgmstudio as pgm
from benchmarks.harness import options

#: Under `corpus/`, or among the bnlearn repository's networks that come with pgmpy. The rest are random.
SETS = {
    "others": (
        *("cancer", "sachs", "hailfinder", "mildew", "munin2", "dasproj_model", "baylib_BarleyWeed"),
        *("random-20-1", "random-60-2", "random-200-3"),
    ),
    # The engine was never run on these while it was being worked on.
    "unseen": (
        *("earthquake", "survey", "munin3", "munin4", "agrum_bn_with_xp", "mb_Bunces_Farm"),
        *("random-30-11", "random-100-12", "random-400-13"),
    ),
}
# A parent is one of this many nodes before its child, which keeps the cliques within the peer's reach.
_REACH = 12


def random_network(count: int, seed: int) -> pgm.Network:
    """Nodes with two to four states and up to three parents, whose rows are uniform over all rows."""
    rng = np.random.default_rng(seed)
    sizes = rng.integers(2, 5, count)
    nodes = []
    for own in range(count):
        parents = rng.permutation(range(max(own - _REACH, 0), own))[: rng.integers(1, 4)].astype(int)
        table = pgm.Table(rng.dirichlet(np.ones(sizes[own]), tuple(sizes[parents])))
        states = tuple(f"s{state}" for state in range(sizes[own]))
        nodes.append(pgm.Node(f"n{own}", states, tuple(f"n{parent}" for parent in parents), table))
    return pgm.Network(tuple(nodes[index] for index in rng.permutation(count)))


def network_options(description: str | None) -> argparse.ArgumentParser:
    parser = options(description)
    parser.add_argument(
        "networks",
        nargs="*",
        help=f"names of networks, or of the sets {' and '.join(SETS)} (default: ALARM and all in networks/)",
    )
    return parser


def chosen(given: argparse.Namespace) -> Iterator[tuple[str, Path]]:
    """Each network that the command line asks for, with a file that lasts until the next is taken."""
    tuned = [given.shared / "alarm.bif", *sorted(given.shared.glob("networks/*.bif*"))]
    pgmpy = importlib.util.find_spec("pgmpy")
    shipped = Path(pgmpy.origin).parent.glob("utils/example_models/*.bif.gz") if pgmpy else ()
    files = {_name(path): path for path in (*given.shared.glob("corpus/*/*"), *shipped, *tuned)}
    for asked in given.networks or map(_name, tuned):
        for name in SETS.get(asked, [asked]):
            if name in files:
                yield name, files[name]
            elif name.startswith("random-"):
                with tempfile.TemporaryDirectory() as folder:
                    path = Path(folder, f"{name}.bif")
                    pgm.save(random_network(*map(int, name.split("-")[1:])), path)
                    yield name, path
            else:
                raise SystemExit(f"There is no network {name} in {given.shared}, nor among pgmpy's examples.")


def _name(path: Path) -> str:
    return path.name.partition(".")[0]
