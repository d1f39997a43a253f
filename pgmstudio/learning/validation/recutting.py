"""Cut points that were chosen against the target have seen the answers, so each fold chooses its own."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from pgmstudio.data import Dataset, column_numbers
from pgmstudio.data.coding import RowNumbers
from pgmstudio.data.columns import assign
from pgmstudio.data.discretise import against_target
from pgmstudio.data.numbers import NumberReader
from pgmstudio.errors import StudioError
from pgmstudio.model import Floats, Network, edits
from pgmstudio.model.intervals import cuts_of, locate
from pgmstudio.model.observations import Observations, code_type
from pgmstudio.notation import quoted
from pgmstudio.progress import Progress


class Recutter:
    """A node does not say where its cuts came from, so they are recognised by making them again."""

    def __init__(
        self,
        net: Network,
        dataset: Dataset,
        coded: Observations,
        rows: RowNumbers,
        target: str,
        progress: Progress,
    ) -> None:
        self._coded = coded
        self._actual = coded.codes[net.names.index(target)]
        # Cut points play no part where a column holds only the names of states.
        columns = {
            column: name
            for column, name in assign(net, dataset).nodes.items()
            if name != target and cuts_of(net[name]) and _has_numbers(dataset, column)
        }
        self._numeric = [node for node in net if node.name in columns.values()]
        self._values: dict[str, Floats] = {}
        for column, name in () if dataset.truncated else columns.items():
            # Whatever cannot be discretised now was not discretised then.
            with suppress(StudioError):
                if (numbers := column_numbers(dataset, column)) is not None:
                    values = numbers.to_numpy()[rows]
                    if cuts_of(net[name]) == self._cuts(values, coded.weights, progress):
                        self._values[name] = values

    def notes(self) -> Iterator[str]:
        if redone := [node.label for node in self._numeric if node.name in self._values]:
            yield f"Cut points chosen against the target were chosen again in each fold: {quoted(redone)}."
        if kept := [node.label for node in self._numeric if node.name not in self._values]:
            yield (
                f"Cut points were kept for {quoted(kept)}; if they were chosen by looking at the target in "
                "these cases, the figures flatter the model."
            )

    def for_fold(self, net: Network, fitting: Floats, progress: Progress) -> tuple[Network, Observations]:
        """The network and all rows, under the cuts that the rows give when weighted by `fitting`."""
        if not self._values:
            return net, self._coded
        before = net
        for name, values in self._values.items():
            net = edits.set_cuts(net, name, self._cuts(values, fitting, progress))
        codes = self._coded.codes.astype(code_type(net))
        for name, values in self._values.items():
            row = codes[net.names.index(name)]
            # States without an interval, such as “Not measured”, follow by name.
            moved = [net[name].states.index(s) if s in net[name].states else -1 for s in before[name].states]
            row[:] = np.where(np.isnan(values), np.array([*moved, -1])[row], locate(net[name], values))
        return net, Observations(codes, self._coded.weights)

    def _cuts(self, values: Floats, weights: Floats | None, progress: Progress) -> list[float]:
        return against_target(values, self._actual, weights, progress)


def _has_numbers(dataset: Dataset, column: str) -> bool:
    return NumberReader(dataset, column)(dataset.cells(column).unique()).count() > 0
