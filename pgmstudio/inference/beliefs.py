"""The answer to a query."""

from collections.abc import Callable, Container, Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple, Self

from pgmstudio.errors import ModelError
from pgmstudio.inference.methods import JUNCTION_TREE, METHODS, Estimate
from pgmstudio.model import Floats, Network
from pgmstudio.notation import Approximate, from_log, percent

_NODES_IN_REPR = 12


class Mixture(NamedTuple):
    """A density: a weighted sum of normal ones. A part whose variance is 0 is a point mass."""

    weights: Floats
    means: Floats
    variances: Floats


#: By name, what gives a continuous node's mixture. Most are never asked for.
Mixtures = dict[str, Callable[[], Mixture]]


class Measured(NamedTuple):
    """What beliefs about continuous nodes add. With a measurement among them, findings have a `density`."""

    mixtures: Mixtures
    density: bool


_ALL_DISCRETE = Measured({}, False)


class Beliefs(Mapping[str, dict[str, float]]):
    """For each node's name, the probability of each of its states given the findings.

    A continuous node has its `mean` and `sd` in their place.
    """

    __slots__ = ("_estimate", "_measured", "_network", "_settled", "_spans", "method")

    def __init__(
        self,
        network: Network,
        spans: Mapping[str, slice],
        estimate: Estimate,
        method: str,
        settled: Container[str] = (),
        measured: Measured | None = None,
    ) -> None:
        """`spans` says which part of the estimate belongs to each node. Findings fix the `settled`."""
        estimate.posteriors.setflags(write=False)
        self._network = network
        self._spans = spans
        self._settled = settled
        self._measured = measured or _ALL_DISCRETE
        self._estimate = estimate
        #: The key in `METHODS` of the method that gave them.
        self.method = method

    @property
    def log_evidence(self) -> float | None:
        """The natural logarithm of the probability of the findings, if the method can tell it."""
        return self._estimate.log_evidence

    @property
    def exact(self) -> bool:
        return METHODS[self.method].exact

    @property
    def samples(self) -> int:
        return self._estimate.samples

    @property
    def effective_size(self) -> float | None:
        """How many independent samples would be as precise as those that were drawn."""
        return self._estimate.effective_size

    @property
    def converged(self) -> bool:
        return self._estimate.converged

    @property
    def remark(self) -> str:
        return self._estimate.remark

    @property
    def largest_error(self) -> float | None:
        """Of any probability. The error bars of means are in their own units."""
        if (errors := self._estimate.errors) is None or not (means := self._measured.mixtures):
            return None if errors is None else float(errors.max(initial=0))
        return max(
            (float(errors[at].max()) for name, at in self._spans.items() if name not in means), default=None
        )

    @property
    def standing(self) -> str:
        """“Exact”, or how approximate: the method, the effective sample size and whether it converged."""
        return self._precision + " · first step" * self._network.temporal

    @property
    def _precision(self) -> str:
        if self.exact:
            return "Exact" if self.method == JUNCTION_TREE else f"Exact · {METHODS[self.method].title}"
        parts = ["Approximate", METHODS[self.method].title]
        if self.effective_size is not None:
            parts.append(f"effective sample size {self.effective_size:,.0f}")
        if self.converged and self.largest_error:
            parts.append(f"within ±{percent(self.largest_error)} points")
        return " · ".join([*parts, "converged" if self.converged else "not converged"])

    @property
    def chance_of_findings(self) -> str:
        """Their probability as people read it, or nothing if the method cannot tell it."""
        log = self.log_evidence
        sort = " (a density)" if self._measured.density else ""
        return "" if log is None else ("" if self.exact else "≈") + from_log(log) + sort

    def errors(self, name: str) -> Floats | None:
        """Half-widths of the 95% error bars of a node's probabilities, if the method has any."""
        errors = self._estimate.errors
        return None if errors is None else errors[self._spans[self._network.variable(name).name]]

    def about(self, network: Network) -> Self:
        """The same numbers, for a network with the same nodes and states."""
        return type(self)(network, self._spans, self._estimate, self.method, self._settled, self._measured)

    def vector(self, name: str) -> Floats:
        """A node's probabilities in the order of its states, read-only."""
        return self._estimate.posteriors[self._spans[self._network.variable(name).name]]

    def mixture(self, name: str) -> Mixture:
        """A continuous node's density."""
        if not (node := self._network[name]).continuous:
            raise ModelError(f"“{node.label}” has states, and so probabilities rather than a density.")
        return self._measured.mixtures[name]()

    def numbers(self, name: str) -> list[float]:
        """The same for showing: each number that is an estimate is an `Approximate`, with its error bar."""
        values: list[float] = self.vector(name).tolist()
        if self.exact or name in self._settled:
            return values
        errors = self.errors(name)
        return list(map(Approximate, values) if errors is None else map(Approximate, values, errors.tolist()))

    def __getitem__(self, name: str) -> dict[str, float]:
        return dict(zip(self._network[name].states or ("mean", "sd"), self.numbers(name), strict=True))

    def __contains__(self, name: object) -> bool:
        return name in self._spans

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self._spans else default

    def __iter__(self) -> Iterator[str]:
        return iter(self._spans)

    def __len__(self) -> int:
        return len(self._spans)

    def __repr__(self) -> str:
        summary = f"log evidence {self.log_evidence:.6g}" if self.exact else self._precision
        summary += ", at the first step" * self._network.temporal
        lines = [f"Beliefs about {len(self):,} nodes, {summary}"]
        for name in islice(self, _NODES_IN_REPR):
            lines.append(f"  {name}: " + ", ".join(f"{state} {p:.4g}" for state, p in self[name].items()))
        if len(self) > _NODES_IN_REPR:
            lines.append(f"  … and {len(self) - _NODES_IN_REPR:,} more")
        return "\n".join(lines)


class ExactBeliefs(Beliefs):
    """Beliefs that always have the probability of their findings."""

    __slots__ = ()

    @property
    def log_evidence(self) -> float:
        assert self._estimate.log_evidence is not None
        return self._estimate.log_evidence
