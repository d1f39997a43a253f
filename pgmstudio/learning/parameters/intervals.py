"""How far to trust a fitted probability, and a belief computed from it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from pgmstudio.errors import StudioError
from pgmstudio.model import Findings, Floats, Network, Table
from pgmstudio.progress import Progress, unwatched

_DRAWS_AT_ONCE = 25


def table_intervals(table: Table, level: float = 0.95) -> tuple[Floats, Floats]:
    """Each cell's lower and upper bound, or NaN in rows that rest on no data.

    Rows with a prior get equal-tailed credible intervals, and others Wilson's (1927) confidence intervals.
    After EM they go by what the cases are worth (`Table.whole_cases`), as does `belief_intervals`.
    """
    from scipy.special import betaincinv, ndtri

    tail = _tail(level)
    counts, inferred, imagined = table.tallies()
    share, cases, z = table.probabilities, table.whole_cases() + imagined, ndtri(1 - tail)
    even = np.where(inferred > 0, _dirichlet(table), cases * share)
    centre = (cases * share + z**2 / 2) / (cases + z**2)
    reach = z * np.sqrt(cases * share * np.maximum(1 - share, 0) + z**2 / 4) / (cases + z**2)
    bounds = []
    for side, quantile in ((-1, tail), (1, 1 - tail)):
        ends = [
            betaincinv(each, each.sum(axis=-1, keepdims=True) - each, quantile)
            for each in (cases * share, even)
        ]
        credible = np.fmin(*ends) if side < 0 else np.fmax(*ends)
        bound = np.where(imagined > 0, np.where(np.isnan(credible), share, credible), centre + side * reach)
        # A very skewed distribution has its mean outside its middle part.
        bound = np.clip(bound, 0, share) if side < 0 else np.clip(bound, share, 1)
        bounds.append(np.where(counts + inferred > 0, bound, np.nan))
    return bounds[0], bounds[1]


@dataclass(frozen=True)
class BeliefIntervals:
    """By node, bounds for each state. Tables in `fixed` have rows without counts, taken as exact."""

    low: Mapping[str, Floats]
    high: Mapping[str, Floats]
    level: float
    draws: int
    fixed: tuple[str, ...]


def belief_intervals(
    net: Network,
    findings: Findings | None = None,
    *,
    level: float = 0.95,
    draws: int = 400,
    seed: int = 0,
    progress: Progress = unwatched,
) -> BeliefIntervals:
    """Credible intervals of beliefs, estimated by drawing the tables from their Dirichlet posteriors."""
    net.require_plain("An interval for a probability", "Potentials keep no counts of cases.")
    from pgmstudio.inference import compile
    from pgmstudio.learning.parameters.em import random_table

    tail = _tail(level)
    if draws < 2 or seed < 0:
        raise StudioError("Intervals need at least 2 draws, and a seed that is not negative.")
    shapes = {name: _dirichlet(table) for name, table in net.tables.items() if table.counts is not None}
    if not shapes:
        raise StudioError("No table has counts yet. Fit the tables to data first.")
    uncertain = {name: shape.any(axis=-1, keepdims=True) for name, shape in shapes.items()}
    engine = compile(net)
    engine.exact_query(findings)
    samples = []
    for first in range(0, draws, _DRAWS_AT_ONCE):
        count, tables = min(_DRAWS_AT_ONCE, draws - first), {}
        for name, shape in shapes.items():
            several = random_table(net[name], seed, first, np.broadcast_to(shape, (count, *shape.shape)))
            tables[name] = np.where(uncertain[name], several, net.tables[name].probabilities)
        for draw in range(count):
            progress((first + draw) / draws)
            found = engine.query_with({name: own[draw] for name, own in tables.items()}, findings or {})
            # The draw of a very rare cell can round to 0, and make the findings impossible.
            if found is not None:
                samples.append(found)
    if len(samples) < 2:
        raise StudioError("The findings are too unlikely for intervals to be drawn.")
    ends = np.cumsum([len(node.states) for node in net])[:-1]
    low, high = (
        dict(zip(net.names, np.split(bound, ends), strict=True))
        for bound in np.quantile(samples, [tail, 1 - tail], axis=0)
    )
    drawn = {name for name, rows in uncertain.items() if rows.all()}
    fixed = tuple(node.name for node in net if node.name not in drawn and not node.distribution.logical)
    return BeliefIntervals(low, high, level, len(samples), fixed)


def _dirichlet(table: Table) -> Floats:
    """Each row's parameters, or zeros where someone vouched for the row by typing it."""
    counts, inferred, imagined = table.tallies()
    doubtful = (counts + inferred + imagined > 0) | (table.marks > 0)
    # A row needs one imagined case at least, or an event that was never seen would be certain not to occur.
    lacking = np.maximum(1 - imagined, 0) / table.shape[-1]
    cases, shares = table.whole_cases() + imagined, table.probabilities
    # EM's estimate may be extreme on no evidence, so there that case is spread evenly over possible cells.
    possible = (shares > 0) | (imagined == 0)
    even = (cases - np.minimum(imagined, 1)) * shares + possible / possible.sum(axis=-1, keepdims=True)
    return np.asarray(np.where(inferred > 0, even, cases * shares + lacking) * doubtful)


def _tail(level: float) -> float:
    if not 0 < level < 1:
        raise StudioError("The level of an interval must lie between 0 and 1, such as 0.95.")
    return (1 - level) / 2
