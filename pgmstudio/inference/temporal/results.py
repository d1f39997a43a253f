"""What a temporal network makes of sequences. Each answer is worked out when it is first read."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import Any, Generic, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from pgmstudio.errors import StudioError, TooLarge
from pgmstudio.limits import MAX_TABLE_CELLS
from pgmstudio.model import Floats, Network
from pgmstudio.model.observations import Sequences

Answer = TypeVar("Answer")


class SequenceEngine(Protocol):
    """Beliefs have axes `(step, state)`, or `(step, (mean, sd))` for a continuous node."""

    def log_likelihood(self) -> float: ...

    def filtered(self, name: str) -> Floats: ...

    def smoothed(self, name: str) -> Floats: ...

    def path(self, name: str) -> NDArray[Any]:
        """The node's part in the most probable joint path: state numbers, or a continuous node's values."""


class _ByNode(Mapping[str, Answer], Generic[Answer]):
    def __init__(self, net: Network, answer: Callable[[str], Answer]) -> None:
        self._net, self._answer = net, cache(answer)

    def __getitem__(self, name: str) -> Answer:
        return self._answer(self._net.variable(name).name)

    def __contains__(self, name: object) -> bool:
        return name in self._net.variable_names

    def __iter__(self) -> Iterator[str]:
        return iter(self._net.variable_names)

    def __len__(self) -> int:
        return len(self._net.variables)


class SequenceBeliefs:
    """Answers by node, with a row for each step of each sequence in turn (see `sequences.bounds`).

    `filtered` knows the steps so far, and `smoothed` knows them all. `forecast` has `ahead` rows for each
    sequence. Their columns are the states, or a continuous node's mean and standard deviation.
    `path` is the most probable joint path, as lists of states or numbers; `path_codes` has it as arrays,
    with each state as its number.
    """

    def __init__(
        self,
        network: Network,
        sequences: Sequences,
        engine_for: Callable[[Network, Sequences], SequenceEngine],
        ahead: int = 0,
    ) -> None:
        if not isinstance(ahead, int | np.integer) or ahead < 0:
            raise StudioError(f"The number of steps ahead is a whole number, 0 or more, not {ahead!r}.")
        if ahead * len(sequences.starts) > (most := MAX_TABLE_CELLS // len(network)):
            raise TooLarge(f"The limit on forecasts for this model is {most:,} steps in all.")
        self.network, self.sequences, self.ahead = network, sequences, ahead
        self._engine = engine = engine_for(network, sequences)

        # Closures, not methods: a cycle would keep large arrays until the next garbage collection.
        @cache
        def future() -> tuple[SequenceEngine, NDArray[np.intp]]:
            longer, added = sequences.extended(ahead)
            return engine_for(network, longer), added

        def forecast(name: str) -> Floats:
            if not ahead:
                return np.empty((0, len(network[name].states) or 2))
            later, added = future()
            return later.filtered(name)[added]

        def named(name: str) -> Sequence[str | float]:
            states, path = network[name].states, codes[name]
            return list(np.array(states, object)[path].tolist() if states else path.tolist())

        self.filtered: Mapping[str, Floats] = _ByNode(network, engine.filtered)
        self.smoothed: Mapping[str, Floats] = _ByNode(network, engine.smoothed)
        self.forecast: Mapping[str, Floats] = _ByNode(network, forecast)
        codes = _ByNode(network, engine.path)
        self.path_codes: Mapping[str, NDArray[Any]] = codes
        self.path: Mapping[str, Sequence[str | float]] = _ByNode(network, named)

    def __repr__(self) -> str:
        return f"<SequenceBeliefs: {len(self.sequences):,} steps of {self.network.title!r}>"

    @cached_property
    def log_likelihood(self) -> float:
        return self._engine.log_likelihood()

    @property
    def notes(self) -> tuple[str, ...]:
        return self.sequences.notes
