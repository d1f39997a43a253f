"""Independent cases, drawn exactly from a network given any findings.

The findings' nodes and their ancestors are drawn from a collected junction tree (Dawid, 1992). Findings say
nothing more about any other node, which is drawn given its parents (ancestral sampling; Henrion, 1988).
An undirected model is drawn wholly from its tree. Its factors keep their rows of codes, which say nothing.
"""

import math
from collections.abc import Sequence
from itertools import accumulate
from numbers import Integral

import numpy as np

from pgmstudio.errors import StudioError, TooLarge
from pgmstudio.inference.cases.chunks import in_chunks
from pgmstudio.inference.chains import gate_of, links
from pgmstudio.inference.compiling import compile
from pgmstudio.inference.cutting import cut_network
from pgmstudio.inference.engine import DEFAULT_MEMORY
from pgmstudio.inference.layout import TICKETS, Collected, Families, Integers
from pgmstudio.model import Findings, Floats, Network, Node
from pgmstudio.model.findings import observations
from pgmstudio.model.observations import MISSING, Codes, Observations, code_type
from pgmstudio.progress import Progress, unwatched

MAX_SAMPLE_BYTES = 2 * 10**9

_CHUNK_CELLS = 2**21
# So many rows' scratch stays in the processor's nearer caches.
_MOST_CHUNK_ROWS = 2**14


class Sampler:
    """An endless list of cases that the seed fixes. `blank` is each cell's chance of being left empty."""

    def __init__(
        self,
        net: Network,
        *,
        seed: int | None = None,
        findings: Findings | None = None,
        blank: float = 0,
        progress: Progress = unwatched,
    ) -> None:
        net.require_unplated("Drawing independent cases")
        if seed is not None:
            check_whole("The seed", seed)
        if not 0 <= blank <= 1:
            raise StudioError(f"The share of cells to blank is {blank:g}. It must be from 0 to 1.")
        self._net, self._blank = net, float(blank)
        forward, blanking, given = np.random.SeedSequence(seed).spawn(3)
        self._blank_keys = blanking.generate_state(len(net), np.uint64)
        findings = findings or {}
        if net.continuous:
            # Imported only now, as it builds on this module.
            from pgmstudio.inference.hybrid.drawing import Cases

            self._cases = Cases(net, findings, forward, DEFAULT_MEMORY, progress)
            return
        cut = cut_network(net, findings)
        informed = {node.name for node in net.ancestry(observations(findings))}
        self._families = _families(net, [cut[name] for name in net.order if name not in informed])
        self._keys = forward.generate_state(len(net) + len(self._families.nodes), np.uint64)
        bearing = {name: finding for name, finding in findings.items() if name in informed}
        self._given = _given(net, informed, bearing, given, progress) if informed else None

    def rows(self, first: int, count: int, progress: Progress = unwatched) -> Observations:
        """`count` cases, from the one numbered `first` on."""
        check_whole("The number of cases", count)
        first, count, kind = int(first), int(count), np.dtype(code_type(self._net))
        cell = kind.itemsize + 8 * self._net.continuous
        if count > (most := MAX_SAMPLE_BYTES // (max(1, len(self._net)) * cell)):
            raise TooLarge(
                f"{count:,} cases would not fit in memory; the limit for this model is {most:,}. "
                "The command “pgmstudio sample” writes any number to a file."
            )
        # Imported only now, because numba is slow to load.
        from pgmstudio.inference.cases.sampling_kernels import blank_cells, draw_forward

        codes = np.zeros((len(self._net), count), kind)
        if self._net.continuous:
            values = self._cases.fill(codes, first, progress)
            if self._blank:
                blank_cells(codes, 0, count, first, self._blank_keys, self._blank)
                values[codes == MISSING] = np.nan
            return Observations(codes, None, values)

        def fill(chunk: slice) -> None:
            start, size = chunk.start, chunk.stop - chunk.start
            if self._given:
                self._given.fill(codes[:, chunk], first + start)
            scratch = np.empty(size, np.uint32), np.empty(size, np.int64)
            draw_forward(codes, start, first + start, self._keys, self._families, *scratch)
            if self._blank:
                blank_cells(codes, start, size, first + start, self._blank_keys, self._blank)

        size = min(_MOST_CHUNK_ROWS, _CHUNK_CELLS // max(1, len(self._net)))
        for _ in in_chunks(fill, count, size, progress):
            pass
        return Observations(codes)


def draw(
    net: Network,
    n: int,
    *,
    seed: int | None = None,
    findings: Findings | None = None,
    blank: float = 0,
    progress: Progress = unwatched,
) -> Observations:
    """`n` cases given the findings. Raises `ImpossibleFindings` if they clash."""
    sampler = Sampler(net, seed=seed, findings=findings, blank=blank, progress=lambda _: progress(0))
    return sampler.rows(0, n, progress)


def check_whole(what: str, number: object) -> None:
    if not isinstance(number, Integral) or number < 0:
        raise StudioError(f"{what} is {number!r}. It must be a whole number, 0 or more.")


def _given(
    net: Network, names: set[str], findings: Findings, seeds: np.random.SeedSequence, progress: Progress
) -> "Given":
    part = Network(tuple(node for node in net if node.name in names))
    nodes = [index for index, node in enumerate(net) if node.name in names and not node.is_factor]
    return Given(compile(part, progress=progress).collect(findings), nodes, seeds)


class Given:
    """The nodes that findings bear on directly, by their rows of codes, and their tree."""

    def __init__(self, tree: Collected, nodes: Sequence[int], seeds: np.random.SeedSequence) -> None:
        self._tree, self._nodes = tree, nodes
        self._keys = seeds.generate_state(len(self._tree.shape.tables), np.uint64)
        cliques = self._tree.space.slots[self._tree.shape.tables["left"] >= 0]
        self._most_cells, self._most_terms = cliques["count"].max(), cliques["terms"].max()

    def fill(self, codes: Codes, first_row: int) -> None:
        from pgmstudio.inference.cases.sampling_kernels import draw_cells

        tree, count = self._tree, codes.shape[1]
        cells = np.zeros((len(self._keys), count), np.uint32)
        scratch = (
            np.full(self._most_cells, -1, np.int64),
            np.empty(count, np.int64),
            np.empty(self._most_terms),
        )
        draw_cells(cells, first_row, self._keys, tree.logs, tree.shape, tree.space, *scratch)
        for node, (table, states) in zip(self._nodes, tree.variables, strict=False):
            codes[node] = states.take(cells[table])


def _limits(probabilities: Floats) -> Integers:
    *rows, size = probabilities.shape
    limits = np.full((*rows, 1 << (size - 1).bit_length()), TICKETS, np.int64)
    sums = probabilities.cumsum(axis=-1)
    # Each row ends at exactly 1, so that rounding leaves no ticket for a last state that is impossible.
    limits[..., :size] = np.rint(sums / sums[..., -1:] * TICKETS)
    return limits


def _steps(node: Node) -> list[tuple[tuple[str, ...], Floats]]:
    """The tables from which a node is drawn in turn, each with the nodes that choose its row."""
    if not (gate := gate_of(node)):
        return [(node.parents, node.distribution.expanded().probabilities)]
    given = [node.parents[:1], *((parent, node.name) for parent in node.parents[1:])]
    return list(zip(given, links(gate, range(len(given))), strict=True))


def _families(net: Network, nodes: list[Node]) -> Families:
    place = {name: index for index, name in enumerate(net.names)}
    drawn: list[int] = []
    streams, parents, limits = [], [], []
    for node in nodes:
        for step, (given, table) in enumerate(_steps(node)):
            streams.append(len(net) + len(drawn) if step else place[node.name])
            drawn.append(place[node.name])
            parents.append([place[name] for name in given])
            limits.append(_limits(table))
    lists = (
        drawn,
        streams,
        [table.shape[-1].bit_length() - 1 for table in limits],
        [0, *accumulate(table.size for table in limits)],
        [0, *accumulate(map(len, parents))],
        [parent for given in parents for parent in given],
        [math.prod(table.shape[axis:]) for table in limits for axis in range(1, table.ndim)],
    )
    return Families(
        np.concatenate([np.empty(0, np.int64), *limits], axis=None),
        *(np.array(items, np.int64) for items in lists),
    )
