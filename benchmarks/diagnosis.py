"""Test ranking beside pyAgrum, and how soon the Diagnosis panel follows."""

import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable

import numpy as np
import pyagrum as gum
from PySide6.QtCore import QEventLoop, QSettings, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import pgmstudio as pgm
from benchmarks.harness import figure, options, print_table
from benchmarks.peers import peer_network
from benchmarks.window import LEFT, Bench
from pgmstudio.analysis.consultation.diagnosis import rank_tests
from pgmstudio.analysis.roles import roles_of
from pgmstudio.ui.application import prepare

#: Each network's target, and the goal in milliseconds from a click to the refreshed panel.
NETWORKS = {"alarm": ("Hypovolemia", 16), "hepar2": ("Cirrhosis", 100), "pathfinder": ("Fault", 100)}
FINDINGS, CLICKS = 3, 12
Clock = Callable[[], float]


def best(work: Callable[[], object], clock: Clock) -> float:
    """The least milliseconds of up to 50 runs, within about a second."""
    times: list[float] = []
    while len(times) < 2 or (len(times) < 50 and sum(times) < 1):
        start = clock()
        work()
        times.append(clock() - start)
    return 1000 * min(times)


def case(net: pgm.Network, count: int) -> dict[str, str]:
    """Results of some tests for one sampled patient, so that they are possible together."""
    patient, tests = pgm.sample(net, 1, seed=1).row(0, named=True), roles_of(net).tests
    return {name: patient[name] for name in tests[:: len(tests) // count][:count]}


def against_peer(name: str, net: pgm.Network, clock: Clock) -> list[str]:
    target, findings, engine = NETWORKS[name][0], case(net, FINDINGS), pgm.compile(net)
    tests = [test for test in roles_of(net).tests if test not in findings]
    model = peer_network(net)
    peer = gum.LazyPropagation(model)

    def by_information_theory() -> list[float]:
        bits = []
        for test in tests:
            # An engine that has answered for one pair may refuse the next.
            fresh = gum.LazyPropagation(model)
            fresh.setEvidence(findings)
            bits.append(gum.InformationTheory(fresh, target, test).mutualInformationXY())
        return bits

    def by_states() -> list[float]:
        """The method of pgmstudio, on pyAgrum's engine."""
        peer.setEvidence(findings)
        bits = np.array([peer.H(test) for test in tests])
        for state, chance in enumerate(peer.posterior(target).tolist()):
            if chance > 0:
                peer.setEvidence({**findings, target: state})
                peer.makeInference()
                bits -= chance * np.array([peer.H(test) for test in tests])
        return list(bits)

    bits = {test.node: test.bits for test in rank_tests(engine, findings, target)}
    gap = max(abs(bits[test] - value) for test, value in zip(tests, by_states(), strict=True))
    fastest = min(best(method, clock) for method in (by_states, by_information_theory))
    took = best(lambda: rank_tests(engine, findings, target), clock)
    return [name, figure(took), figure(fastest), f"{figure(fastest / took)}x", "10x", f"{gap:.0e}"]


def in_window(bench: Bench, name: str, net: pgm.Network, source: str) -> list[str]:
    """Clicks enter one finding after another. The clock stops when the canvas and panel are painted."""
    bench.window.file.open(source)
    bench.settle()
    live = bench.window.panel["Diagnosis"].results.live
    times = []
    for node, state in case(net, CLICKS).items():
        if name != "alarm":
            # ALARM opens whole. The others are too small to click until the view closes in.
            bench.canvas.look_at(bench.canvas.drawing.cards[node].rect.center(), 1)
        bench.settle()
        point, start = bench.canvas.state_point(node, state), bench.clock()
        QTest.mouseClick(bench.port, LEFT, Qt.KeyboardModifier.NoModifier, point)
        if bench.session.findings.get(node) != state:
            raise SystemExit(f"The click missed {node}.")
        while live.stale:
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        for _ in ("layout", "paint"):
            QApplication.processEvents()
        times.append(1000 * (bench.clock() - start))
    return [name, figure(statistics.median(times)), figure(max(times)), str(NETWORKS[name][1])]


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--cpu", action="store_true", help="count processor time, for a busy machine")
    arguments = parser.parse_args()
    clock = time.process_time if arguments.cpu else time.perf_counter
    sources = {name: str(arguments.shared / "networks" / f"{name}.bif.gz") for name in NETWORKS} | {
        "alarm": "alarm"
    }
    nets = {name: pgm.load(source) for name, source in sources.items()}
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_DATA_HOME"] = folder
        app = QApplication([])
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        prepare(app)
        bench = Bench(clock)
        print_table(
            ["Click to refreshed panel", "Median, ms", "Worst, ms", "Goal, ms"],
            (in_window(bench, name, net, sources[name]) for name, net in nets.items()),
        )
        bench.window.close_without_asking()
    print(f"\nWith {FINDINGS} findings. For test ranking pyAgrum has the faster of two methods.\n")
    print_table(
        ["Test ranking", "pgmstudio, ms", "pyAgrum, ms", "Ratio", "Goal", "Difference, bits"],
        (against_peer(name, net, clock) for name, net in nets.items()),
    )


if __name__ == "__main__":
    main()
