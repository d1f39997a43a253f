"""Standard errors after EM, from the outer products of the rows' scores (Meilijson, 1989).

Unlike errors that take the filled gaps for data, these widen with the doubt about what was not seen.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator

import numpy as np

from pgmstudio.learning.continuous.completions import MOST_CELLS, Completions, Expectation, residual_slopes
from pgmstudio.learning.counting import families_of
from pgmstudio.model import Floats, Indexes, Network, Table
from pgmstudio.model.kinds.gaussian import Gaussian

_MOST_PARAMETERS = 1000
#: A number whose variance the others inflate by more than this is not determined by the data.
_MOST_INFLATION = 1e6


def covariances(
    rows: Completions, net: Network, free: Collection[str], step: Expectation
) -> dict[str, Floats]:
    """For each `free` table and Gaussian, that of its estimates, with axes `(combination, term, term)`.

    A table's terms are the states' log odds against the first. A Gaussian's are the mean at the parents'
    centres, the weights and the log of the variance. Those that the data do not determine have NaN.
    The result is empty if the model is too large for this.
    """
    size = sum(2 * net[name].distribution.free_parameters for name in free)
    if size > 2 * _MOST_PARAMETERS or size * len(rows.cases) > MOST_CELLS:
        return {}
    blocks = {}
    for name, at, combinations, scores in _scores(rows, net, free, step):
        shape = [each for each in net[name].distribution.shape[:-1] if each]
        blocks[name] = np.zeros((len(rows.cases), int(np.prod(shape)), scores.shape[1]))
        np.add.at(blocks[name], (rows.owner[at], combinations), scores * step.weights[at, None])
    whole = np.hstack([block.reshape(len(block), -1) for block in blocks.values()])
    information = (whole.T / rows.cases) @ whole
    scale = np.sqrt(np.where(np.diag(information) > 0, np.diag(information), 1))
    inverse = np.linalg.inv(information / np.outer(scale, scale) + np.eye(len(scale)) / _MOST_INFLATION**1.7)
    scale[np.diag(inverse) > _MOST_INFLATION] = np.nan
    inverse /= np.outer(scale, scale)
    found, start = {}, 0
    for name, block in blocks.items():
        places = start + np.arange(block[0].size).reshape(block[0].shape)
        start += places.size
        found[name] = inverse[places[:, :, None], places[:, None, :]]
    return found


def _scores(
    rows: Completions, net: Network, free: Collection[str], step: Expectation
) -> Iterator[tuple[str, Indexes, Indexes, Floats]]:
    """By Fisher's identity, a row's score is the expected score of its completions."""
    for node, family in zip(net, families_of(net), strict=True):
        if node.name not in free or not isinstance(own := node.distribution, Table | Gaussian):
            continue
        if isinstance(own, Table):
            at = np.flatnonzero(rows.codes[family[-1]] >= 0)
            cells = np.ravel_multi_index(tuple(rows.codes[list(family)].take(at, axis=1)), own.shape)
            combinations, states = np.divmod(cells, own.shape[-1])
            shown = np.eye(own.shape[-1])[states]
            yield node.name, at, combinations, (shown - own.rows[combinations])[:, 1:]
            continue
        share = rows.shares[node.name]
        values, slopes = rows.family(share, step.values), residual_slopes(own, share)
        mean, variance = own.moments(share.states, values[:, :-1])
        residual, doubt = values[:, -1] - mean, rows.doubt(share, step)
        shared = np.zeros(slopes.shape) if doubt is None else np.einsum("rab,rb->ra", doubt, slopes)
        products = (values - rows.centres[share.columns]) * residual[:, None] + shared
        squares = residual**2 + (shared * slopes).sum(axis=1)
        scores = np.column_stack([residual, products[:, :-1], (squares - variance) / 2])
        yield (
            node.name,
            share.rows,
            share.combinations,
            scores / np.where(variance > 0, variance, np.inf)[:, None],
        )
