"""What the benchmarks share: their options, capped subprocesses, and tables of results."""

import argparse
import multiprocessing
import os
import resource
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

#: pyAgrum's junction-tree engines.
ENGINES = ("LazyPropagation", "ShaferShenoyInference")


def options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--shared", type=Path, required=True, help="folder of public test files")
    return parser


def add_caps(parser: argparse.ArgumentParser, seconds: float) -> None:
    parser.add_argument("--seconds", type=float, default=seconds, help="to spend on each peer and network")
    parser.add_argument("--patience", type=float, default=10, help="seconds to wait for a peer's answer")
    parser.add_argument("--memory", type=float, default=6, help="GB that a peer may use")


def caps(given: argparse.Namespace) -> dict[str, Any]:
    """What `isolated` needs of the options that `add_caps` adds."""
    return {"seconds": given.patience, "memory": int(given.memory * 1e9)}


@dataclass(frozen=True)
class Outcome:
    """What a job yielded, why it stopped early if it did, and its peak resident memory in bytes."""

    results: list[Any]
    failure: str
    peak: int


def isolated(job: Callable[..., Iterable[Any]], *arguments: Any, seconds: float, memory: int) -> Outcome:
    """Runs a generator in a fresh process, with caps on its address space and the wait for each result."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_serve, args=(sender, memory, job, arguments))
    process.start()
    sender.close()
    results, failure, peak = [], f"over {seconds:g} s", 0
    try:
        while receiver.poll(seconds):
            ending, result, peak = receiver.recv()
            if ending is not None:
                failure = ending
                break
            results.append(result)
    except EOFError:
        failure = "crashed"
    finally:
        process.kill()
        process.join()
    return Outcome(results, failure, peak)


def _serve(sender: Connection, memory: int, job: Callable[..., Iterable[Any]], arguments: tuple) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    ending = ""
    try:
        for result in job(*arguments):
            sender.send((None, result, peak_memory()))
    except Exception as error:
        starved = isinstance(error, MemoryError) or "bad_alloc" in str(error)
        ending = f"over {memory / 1e9:g} GB" if starved else f"{type(error).__name__}: {error}"[:60]
    sender.send((ending, None, peak_memory()))


def peak_memory() -> int:
    """This process's peak resident memory, in bytes."""
    if sys.platform == "linux":
        # `getrusage` would count the parent's memory too.
        return 1024 * int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def figure(value: float) -> str:
    """Three significant digits, or all that stand before the point."""
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Prints a Markdown table, each row as soon as it is ready."""
    print(f"| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def compare_networks(
    description: str | None, usual: Sequence[str], header: Sequence[str], row: Callable[[Path], Sequence[str]]
) -> None:
    """A whole benchmark: a row for each public network that the command line names, or for the usual ones."""
    parser = options(description)
    parser.add_argument("networks", nargs="*", default=usual)
    given = parser.parse_args()
    paths = [given.shared / "alarm.bif", *given.shared.glob("networks/*.bif*")]
    named = {path.name.partition(".")[0]: path for path in paths}
    print_table(header, (row(named[name]) for name in given.networks))
