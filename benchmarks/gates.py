"""Exact beliefs for the sample `medical-noisy-or`, with 12 positive and 30 negative findings."""

import gc
import statistics
import sys
import time
from collections.abc import Callable, Sequence

import numpy as np

import pgmstudio as pgm
from benchmarks.harness import figure, options, print_table
from benchmarks.quickscore import findings_of, gates_of, quickscore

TARGET_MS = 50
POSITIVE, NEGATIVE, CASES = 12, 30, 20


def milliseconds(job: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    job(*arguments)
    return 1000 * (time.perf_counter() - start)


def main() -> int:
    options(__doc__).parse_args()
    net = pgm.load("medical-noisy-or")
    engine, gates, rng = pgm.compile(net), gates_of(net), np.random.default_rng(0)
    engine.query(findings_of(gates[:POSITIVE], ()))  # Loads the kernels.
    # As the window does, or else one case would pay for a collection of all that the imports left.
    gc.freeze()
    causes = np.array([len(gate.parents) for gate in gates], float)

    def drawn(weights: np.ndarray) -> list[pgm.Node]:
        chosen = rng.choice(len(gates), POSITIVE + NEGATIVE, replace=False, p=weights / weights.sum())
        return [gates[index] for index in chosen]

    groups: dict[str, Sequence[list[pgm.Node]]] = {
        "Any findings": [drawn(causes**0) for _ in range(CASES)],
        "Findings in proportion to their causes": [drawn(causes) for _ in range(CASES)],
        "The findings with most causes": [sorted(gates, key=lambda gate: -len(gate.parents))] * CASES,
    }
    rows, passed = [], True
    for title, group in groups.items():
        cases = [findings_of(nodes[:POSITIVE], nodes[POSITIVE : POSITIVE + NEGATIVE]) for nodes in group]
        times = [milliseconds(engine.query, case) for case in cases]
        start = time.perf_counter()
        error = abs(engine.query(cases[0]).log_evidence - float(quickscore(net, cases[0]).ln()))
        reference = 1000 * (time.perf_counter() - start)
        passed &= error < 1e-9 and statistics.median(times) <= TARGET_MS
        rows.append([title, *map(figure, (statistics.median(times), max(times), reference)), f"{error:.0e}"])
    print_table(["Case", "Median, ms", "Slowest, ms", "Quickscore in decimals, ms", "Log difference"], rows)
    print(f"\nCompiling and all beliefs without findings: {figure(milliseconds(pgm.query, net))} ms.")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
