"""The independences that a graph claims, held against data.

A graph claims that, given its parents, a node is independent of every node that is not its descendant. Each
pair without an arc is tested once, by a G-test with Williams' (1976) correction in each stratum, which keeps
sparse tables from raising alarms. Holm's (1979) method then bounds the chance of any false alarm at all.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from pgmstudio.errors import StudioError
from pgmstudio.graph.independence import descendants
from pgmstudio.learning.counting import condensed, count_family
from pgmstudio.model import Floats, Network
from pgmstudio.model.observations import Observations
from pgmstudio.progress import Progress, unwatched

#: The accepted chance of listing anything although the graph is right.
LEVEL = 0.05
_MOST_CELLS = 1_000_000


@dataclass(frozen=True)
class Rejection:
    """Two nodes that go together in the data although `given` should explain that."""

    pair: tuple[str, str]
    given: tuple[str, ...]
    #: From 0 to 1: Cramér's V, from the part of the G statistic that exceeds chance.
    strength: float
    #: Corrected for the number of tests.
    p_value: float
    cases: float

    @property
    def grade(self) -> str:
        return "weak" if self.strength < 0.1 else "moderate" if self.strength < 0.3 else "strong"

    @property
    def chance(self) -> str:
        return "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.3f}"

    def sentence(self, net: Network) -> str:
        one, other = (f"“{net[name].label}”" for name in self.pair)
        given = " and ".join(f"“{net[name].label}”" for name in self.given)
        known = given and f" once {given} {'is' if len(self.given) == 1 else 'are'} known"
        return f"The graph says that {one} tells nothing about {other}{known}, but in the data it does."


@dataclass(frozen=True)
class Claims:
    #: Strongest first.
    rejected: tuple[Rejection, ...]
    tested: int
    #: Claims for which the data hold no telling cases, or whose table would be too large.
    untested: int


def check_claims(
    net: Network, observations: Observations, level: float = LEVEL, progress: Progress = unwatched
) -> Claims:
    """Each claim is tested on the rows that show all its nodes."""
    net.require_plain("Testing the arcs against data")
    from scipy.special import chdtrc

    if not 0 < level < 1:
        raise StudioError(f"The level of a test lies between 0 and 1, and cannot be {level}.")
    sizes, place = [len(node.states) for node in net], {name: index for index, name in enumerate(net.names)}
    claims, rows, tests = list(_claims(net)), condensed(observations), []
    for done, (pair, given) in enumerate(claims):
        progress(done / len(claims))
        family = tuple(place[name] for name in (*given, *pair))
        shape = [sizes[node] for node in family]
        if math.prod(shape) > _MOST_CELLS:
            continue
        table = count_family(rows, sizes, family)
        statistic, freedom = g_test(table.reshape(-1, *shape[-2:]))
        if freedom:
            cases = float(table.sum())
            strength = math.sqrt(min(max(statistic - freedom, 0) / cases / (min(shape[-2:]) - 1), 1))
            tests.append((float(chdtrc(freedom, statistic)), pair, given, strength, cases))
    rejected, corrected = [], 0.0
    for rank, (p_value, pair, given, strength, cases) in enumerate(sorted(tests)):
        if (corrected := max(corrected, p_value * (len(tests) - rank))) > level:
            break
        rejected.append(Rejection(pair, given, strength, corrected, cases))
    rejected.sort(key=lambda each: (-each.strength, each.pair))
    return Claims(tuple(rejected), len(tests), len(claims) - len(tests))


def g_test(table: Floats) -> tuple[float, int]:
    """The corrected statistic and its degrees of freedom, for counts with axes `(stratum, one, other)`."""
    freedom = np.prod([np.maximum(table.any(axis=axis).sum(axis=1) - 1, 0) for axis in (1, 2)], axis=0)
    table, freedom = table[freedom > 0], freedom[freedom > 0]
    rows, columns, cases = table.sum(axis=2), table.sum(axis=1), table.sum(axis=(1, 2))
    expected = rows[:, :, None] * columns[:, None, :] / cases[:, None, None]
    ratios = np.divide(table, expected, out=np.ones_like(table), where=table > 0)
    statistics = 2 * (table * np.log(ratios)).sum(axis=(1, 2))
    unevenness = [cases * (1 / np.where(sums > 0, sums, np.inf)).sum(axis=1) - 1 for sums in (rows, columns)]
    corrections = 1 + unevenness[0] * unevenness[1] / (6 * cases * freedom)
    return max(float((statistics / corrections).sum()), 0.0), int(freedom.sum())


def _claims(net: Network) -> Iterator[tuple[tuple[str, str], tuple[str, ...]]]:
    """Where either node's parents would separate a pair, those with fewer combinations give more power."""
    below = {name: set(descendants(net, name)) for name in net.names}
    rows = {node.name: math.prod(net.shape(node)[:-1]) for node in net}
    for one, other in combinations(sorted(net.names), 2):
        if one not in net[other].parents and other not in net[one].parents:
            ways = [(a, b) for a, b in ((one, other), (other, one)) if a not in below[b]]
            pair = min(ways, key=lambda way: rows[way[1]])
            yield pair, tuple(sorted(net[pair[1]].parents))
