"""Whether memory and speed stay flat over many mixed edits and findings on ALARM, in the real window.

The undo history is meant to grow, so it is dropped before each row, and its own share is given apart.
Then comes what the history costs for each edit on munin.
"""

import gc
import random
import statistics
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QObject
from PySide6.QtWidgets import QApplication

import pgmstudio as pgm
from benchmarks.harness import figure, options, print_table
from benchmarks.stalls import Tour
from pgmstudio.model import edits
from pgmstudio.model.document import Document
from pgmstudio.model.history import History
from pgmstudio.ui.canvas.lettering import Lettering
from pgmstudio.ui.session import Session
from pgmstudio.ui.window import MainWindow

PARTS = 5


def steps(session: Session, chance: random.Random) -> dict[str, Callable[[], object]]:
    """One round about a random node. It leaves the graph as it was, and uses names that are always new."""
    net = session.network
    node, leaf = chance.choice(net.nodes), chance.choice([n for n in net if not net.children[n.name]])
    name, new, other = node.name, f"New {chance.random()}", f"Other {chance.random()}"
    row = [chance.random() + 0.1 for _ in node.states]
    row = [share / sum(row) for share in row]
    x, y = node.position or (0, 0)
    moved = {name: (x + chance.uniform(-2, 2), y + chance.uniform(-2, 2))}

    def edit(change: Callable[..., pgm.Network], *given: object, **details: object) -> Callable[[], None]:
        return lambda: session.edit("edit", lambda now: change(now, *given, **details))

    def averaging(change: Callable[..., pgm.Network], *given: object) -> Callable[[], None]:
        return lambda: session.with_priors(lambda priors: edit(change, *given, priors)())

    return {
        "select": lambda: session.select([name]),
        "enter a finding": lambda: session.set_findings("find", {leaf.name: chance.choice(leaf.states)}),
        "edit a table": edit(edits.set_rows, name, [0], [row]),
        "move a node": edit(edits.move_nodes, moved),
        "add a node": edit(edits.add_node, new, position=(x + 30, y + 30)),
        "add an arc": edit(edits.add_arc, new, name),
        "rename a node": lambda: session.apply("rename", session.document.rename_node(new, other)),
        "remove an arc": averaging(edits.remove_arc, other, name),
        "undo": session.undo,
        "remove a node": averaging(edits.remove_nodes, [other]),
        "retract the finding": lambda: session.retract(leaf.name),
    }


def work(window: MainWindow, chance: random.Random, rounds: int) -> Iterator[float]:
    """The seconds from each step until all that follows from it is shown. The panels take turns."""
    for turn in range(rounds):
        window.panels.setCurrentIndex(turn % window.panels.count())
        window.inspector.setCurrentIndex(turn // 2 % window.inspector.count())
        for step in steps(window.session, chance).values():
            start = time.perf_counter()
            step()
            settle(window.session)
            yield time.perf_counter() - start


def settle(session: Session) -> None:
    while session.jobs.active:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def forget_history(session: Session) -> None:
    """In place, as views hold on to it."""
    vars(session.history).update(vars(History(session.document)))


def census(window: MainWindow) -> tuple[int, int, int]:
    """Python's objects, the window's QObjects, and all widgets. What is frozen is counted, uncollected."""
    # Widgets that nothing holds any more are not to be counted.
    gc.collect()
    settle(window.session)
    # Before Python's, because listing Qt's objects gives each a lasting wrapper.
    children, widgets = len(window.findChildren(QObject)), len(QApplication.allWidgets())
    # These caches of laid-out text are bounded, but take in every new name until they are full.
    for lettering in [each for each in gc.get_objects() if type(each) is Lettering]:
        lettering._line.cache_clear()
    # Each pass stops tracking one more level of nested constant tuples, which would hide a leak.
    for _ in range(5):
        gc.collect()
    return len(gc.get_objects()) + gc.get_freeze_count(), children, widgets


def resident_megabytes() -> float:
    return int(Path("/proc/self/status").read_text().partition("VmRSS:")[2].split()[0]) / 1024


def endurance_rows(window: MainWindow, count: int) -> Iterator[list[str]]:
    chance, done = random.Random(1), 0
    rounds = -(-count // (PARTS * len(steps(window.session, chance))))
    for _ in range(PARTS):
        times = list(work(window, chance, rounds))
        done += len(times)
        with_history = census(window)[0]
        forget_history(window.session)
        counts = census(window)
        figures = done, 1000 * statistics.median(times), resident_megabytes(), *counts
        yield [*map(figure, figures), figure((with_history - counts[0]) / len(times))]


def history_bytes(net: pgm.Network, count: int = 50) -> float:
    """What dropping the history frees, for each of its steps, which move a node or edit a table in turn."""
    history = History(Document(net))
    tracemalloc.start()
    for turn, node in enumerate(net.nodes[:count]):
        uniform = [1 / len(node.states)] * len(node.states)
        if turn % 2:
            net = edits.move_nodes(net, {node.name: (turn, turn)})
        else:
            net = edits.set_rows(net, node.name, [0], [uniform])
        history.record("edit", Document(net))
        # The window asks every network for these.
        _ = net.children, net.order, net.variable_names
    held = tracemalloc.get_traced_memory()[0]
    del history
    return (held - tracemalloc.get_traced_memory()[0]) / count


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--steps", type=int, default=10_000)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        window = Tour(Path(folder), patience=0).window
        header = ("Steps", "Median ms", "Resident MB", "Python objects", "QObjects", "Widgets")
        print_table((*header, "History's objects for each step"), endurance_rows(window, given.steps))
        window.close_without_asking()
    each = history_bytes(pgm.load(given.shared / "networks/munin.bif.gz"))
    print(f"\nOn munin the history takes {figure(each / 1000)} kB for each edit.")


if __name__ == "__main__":
    main()
