"""Cases drawn from a network, as a table or a file."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from pgmstudio.data import check_export, to_frame, write_table
from pgmstudio.errors import StudioError
from pgmstudio.inference.cases.sampling import Sampler, check_whole, draw
from pgmstudio.model import Findings, Network
from pgmstudio.progress import Progress, unwatched
from pgmstudio.storage.atomic import atomic_write
from pgmstudio.storage.reading import PathLike

_PIECE_CELLS = 2**22


def sample(
    net: Network,
    n: int,
    *,
    seed: int | None = None,
    findings: Findings | None = None,
    hide: Iterable[str] = (),
    blank: float = 0,
    progress: Progress = unwatched,
) -> pl.DataFrame:
    """`n` independent cases given the findings, with a column of state names for each node not in `hide`.

    `blank` is each cell's chance of being left empty. Neither it nor `hide` changes the other cells.
    A temporal network gives one sequence of `n` steps.
    """
    net, findings = _unplated(net, findings, seed)
    shown = _shown(net, hide)
    if net.temporal:
        if findings:
            net.require_static("Sampling with findings")
        from pgmstudio.inference.temporal.drawing import draw_sequence

        return to_frame(net, draw_sequence(net, n, seed=seed, blank=blank, progress=progress))[shown]
    return to_frame(net, draw(net, n, seed=seed, findings=findings, blank=blank, progress=progress))[shown]


def write_sample(
    net: Network,
    n: int,
    path: PathLike,
    *,
    seed: int | None = None,
    findings: Findings | None = None,
    hide: Iterable[str] = (),
    blank: float = 0,
    progress: Progress = unwatched,
) -> None:
    """Saves the cases that `sample` would give, a piece at a time, so that they need not fit in memory."""
    check_whole("The number of cases", n)
    net, findings = _unplated(net, findings, seed)
    shown = _shown(net, hide)
    check_export(path, n, len(shown))
    if net.temporal:
        steps = sample(
            net, n, seed=seed, findings=findings, hide=set(net.variable_names) - set(shown), blank=blank
        )
        write_table(steps, path, progress)
        return
    sampler = Sampler(net, seed=seed, findings=findings, blank=blank)
    size, suffix = _PIECE_CELLS // len(net), Path(path).suffix.lower()

    def cases(first: int, count: int) -> pl.DataFrame:
        return to_frame(net, sampler.rows(first, count))[shown]

    def pieces() -> Iterator[pl.DataFrame]:
        for first in range(0, n, size):
            yield cases(first, min(size, n - first))
            progress(min(1, (first + size) / n))

    # A workbook cannot be joined from pieces, and its rows are limited anyway.
    if n <= size or suffix == ".xlsx":
        write_table(cases(0, n), path, progress)
    else:
        _write_pieces(pieces(), path, suffix)


def _write_pieces(pieces: Iterable[pl.DataFrame], path: PathLike, suffix: str) -> None:
    with atomic_write(path) as file, TemporaryDirectory() as folder:
        if suffix == ".parquet":
            parts: list[Path] = []
            for piece in pieces:
                parts.append(Path(folder, f"{len(parts)}{suffix}"))
                write_table(piece, parts[-1])
            pl.scan_parquet(parts, glob=False).sink_parquet(file)
            return
        part, header = Path(folder, f"part{suffix}"), 0
        for piece in pieces:
            write_table(piece, part)
            file.write(memoryview(part.read_bytes())[header:])
            if not header:
                write_table(piece.clear(), part)
                header = part.stat().st_size


def _unplated(net: Network, findings: Findings | None, seed: int | None) -> tuple[Network, Findings | None]:
    """The cases of a model with a plate are further items, which share one draw of the nodes outside."""
    if not net.plates:
        return net, findings
    from pgmstudio.inference.plates.drawing import with_shared_drawn

    return with_shared_drawn(net, findings or {}, seed)


def _shown(net: Network, hide: Iterable[str]) -> list[str]:
    hidden = {net.variable(name).name for name in ([hide] if isinstance(hide, str) else hide)}
    if len(hidden) == len(net.variables):
        raise StudioError("There is nothing to sample: at least one node must be shown.")
    return [name for name in net.variable_names if name not in hidden]
