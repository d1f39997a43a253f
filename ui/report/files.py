"""Writes a report with its diagram, as HTML or PDF. Any thread may call it, and it needs no display."""

from __future__ import annotations

import os
from base64 import b64encode
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import pgmstudio as pgm
from pgmstudio.analysis.reports.pages import consultation_report, model_report
from pgmstudio.errors import FileError, TooLarge
from pgmstudio.model import Findings, Network
from pgmstudio.progress import Progress, portion, unwatched
from pgmstudio.storage.atomic import atomic_write

from ..canvas.picture import Picture
from ..export import for_paper
from .pdf import paginated

if TYPE_CHECKING:
    from pgmstudio.inference import Engine

#: A multiple of three bytes, so that base64 pads none but the last.
_PIECE = 3 * 2**18


def write_model(
    path: Path, net: Network, name: str, engine: Engine | None = None, progress: Progress = unwatched
) -> None:
    """`engine`, if given, is that of `net`."""
    _check_ending(path)
    try:
        engine = engine or pgm.compile(net, progress=progress)
    except TooLarge:
        # Only the diagram's bars need one.
        engine = None
    html = partial(model_report, net, name=name, engine=engine)
    _write(path, for_paper(net, {}, engine, progress), html, progress)


def write_consultation(
    path: Path,
    net: Network,
    findings: Findings,
    target: str | None,
    name: str,
    engine: Engine | None = None,
    progress: Progress = unwatched,
    states: tuple[str, ...] = (),
) -> None:
    _check_ending(path)
    solver = engine or pgm.compile(net, progress=progress)
    html = partial(consultation_report, solver, findings, target, states=states, name=name)
    _write(path, for_paper(net, findings, solver, progress), html, progress)


def _check_ending(path: Path) -> None:
    if path.suffix.lower() not in (".html", ".htm", ".pdf"):
        raise FileError(f"{path}: A report's name must end in .html or .pdf.")


def _write(path: Path, picture: Picture, html: Callable[..., str], progress: Progress) -> None:
    if path.suffix.lower() == ".pdf":
        page = html(diagram=b"", progress=portion(progress, 0, 0.3))
        parts = [paginated(page, picture, portion(progress, 0.3, 1))]
    else:
        # A large diagram goes in by pieces, since each copy of the whole page would hold the interpreter.
        stand_in, svg = os.urandom(18), picture.svg(portion(progress, 0, 0.5))
        page = html(diagram=stand_in, progress=portion(progress, 0.5, 1))
        before, after = page.encode(errors="replace").split(b64encode(stand_in))
        parts = [before, *(b64encode(svg[at : at + _PIECE]) for at in range(0, len(svg), _PIECE)), after]
    progress(1.0)
    with atomic_write(path) as file:
        file.writelines(parts)
