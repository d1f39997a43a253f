"""How often the conflict warning is raised on ALARM's own cases, and on the same with one wrong reading."""

import argparse

import numpy as np

import pgmstudio as pgm
from pgmstudio.analysis.consultation.conflict import conflict
from pgmstudio.model import Role

CASES = 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", help="not needed: ALARM is bundled")
    parser.parse_args()
    net = pgm.load("alarm")
    engine, rng = pgm.compile(net), np.random.default_rng(0)
    tests = [node.name for node in net if node.role is Role.FINDING]
    rows = pgm.sample(net, CASES, seed=1).to_dicts()
    print(
        "| Findings | False alarms | Jensen's measure above 0 | Wrong reading warned of | and named first |"
    )
    print("|---|---|---|---|---|")
    for count in (2, 3, 6, 10, len(tests)):
        tally = np.zeros(4)
        for row in rows:
            names = [tests[index] for index in rng.permutation(len(tests))[:count]]
            case, wrong = {name: row[name] for name in names}, names[0]
            misread = str(rng.choice([state for state in net[wrong].states if state != case[wrong]]))
            any_ratio = conflict(engine, case, threshold=1e-300)
            caught = conflict(engine, {**case, wrong: misread})
            tally += (
                conflict(engine, case) is not None,
                any_ratio is not None and any_ratio.overall_bits > 1e-9,
                caught is not None,
                caught is not None and caught.odd_one == wrong,
            )
        print(f"| {count} | " + " | ".join(f"{share:.1%}" for share in tally / CASES) + " |")


if __name__ == "__main__":
    main()
