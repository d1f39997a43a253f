"""The loop that every EM shares, on steps whose top is known."""

import numpy as np
import pytest

from pgmstudio.learning.ascent import Ascent, Effort, highest
from pgmstudio.model import Table

TOP = np.array([0.2, 0.8, 0])


class Crawl:
    """Each iteration goes a hundredth of the way, as when nearly all of the data are hidden."""

    cases, scales = 1.0, {}

    def expect(self, numbers, progress):
        return float(TOP[:2] @ np.log(numbers["p"].probabilities[:2])), None

    def maximise(self, numbers, expected):
        return {"p": Table(0.99 * numbers["p"].probabilities + 0.01 * TOP)}


def test_leaps_reach_the_top_long_before_plain_iterations_and_keep_zeros():
    ascent = Ascent(Crawl(), {"p": Table([0.9, 0.1, 0])})
    ascent.climb(Effort(limit=40), 1e-12)
    assert ascent.converged and np.diff(ascent.trace).min() > -1e-12
    assert ascent.numbers["p"].probabilities == pytest.approx(TOP, abs=1e-5)
    assert ascent.numbers["p"].probabilities[2] == 0


@pytest.mark.parametrize(
    ("shares", "faulty", "winner"), [([0.3, 0.2], None, 0), ([0.9, 0.2], None, 1), ([0.9, 0.2], 0.2, 0)]
)
def test_a_later_start_wins_only_clearly_and_without_more_faults(shares, faulty, winner):
    fractions = []
    best = highest(
        Crawl(),
        lambda start: {"p": Table([shares[start], 1 - shares[start], 0])},
        2,
        Effort(limit=2, progress=fractions.append),
        lambda numbers: int(numbers["p"].probabilities[0] == pytest.approx(faulty)),
    )
    assert best.numbers["p"].probabilities[0] == pytest.approx(shares[winner], abs=0.02)
    assert fractions == sorted(fractions)
