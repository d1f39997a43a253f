"""The kinds that can be fitted. Fitting leaves all others as they are."""

from collections.abc import Callable
from typing import Any, NamedTuple

from pgmstudio.learning.kinds.gate import fit_gate, gate_log_prior
from pgmstudio.learning.kinds.logit import fit_logit, logit_log_prior
from pgmstudio.model import Distribution, Floats, Indexes
from pgmstudio.model.kinds import Kind
from pgmstudio.model.kinds.gate import Gate
from pgmstudio.model.kinds.logit import Logit


class Fitter(NamedTuple):
    #: From the old distribution, distinct states of the family with axes `(row, (*parents, node))`, and the
    #: cases behind each row (fractions under EM), to the new one. It never expands the table, and the old
    #: numbers are at most where its search starts: otherwise validation would leak through them.
    fit: Callable[[Any, Indexes, Floats], Kind]
    #: What `fit` adds to the log-likelihood before it maximises the sum.
    log_prior: Callable[[Any], float]


FITTERS: dict[type[Kind], Fitter] = {
    # One line for each kind.
    Gate: Fitter(fit_gate, gate_log_prior),
    Logit: Fitter(fit_logit, logit_log_prior),
}


def fitter_of(distribution: Distribution) -> Fitter | None:
    return next((fitter for kind, fitter in FITTERS.items() if isinstance(distribution, kind)), None)


def log_prior(distribution: Distribution) -> float:
    fitter = fitter_of(distribution)
    return fitter.log_prior(distribution) if fitter else 0.0
