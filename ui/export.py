"""Pictures of a network: PNG, SVG and PDF files, and thumbnails."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication

import pgmstudio as pgm
from pgmstudio.analysis.plots.density import Density
from pgmstudio.errors import TooLarge
from pgmstudio.formats.registry import format_of_name
from pgmstudio.model import Findings, Network, Note
from pgmstudio.model.temporal import FIRST_STEP_NOTICE
from pgmstudio.progress import Progress, unwatched
from pgmstudio.storage.atomic import atomic_write

from . import theme
from .canvas.drawing import Drawing
from .canvas.encoding import encoder
from .canvas.ghosts import ghost_drawing
from .canvas.look import STATES_ZOOM, Look
from .canvas.picture import Cards, Picture
from .canvas.shapes import Sticky
from .canvas.sheet import Sheet
from .lattice.poster import Poster
from .session import Session

if TYPE_CHECKING:
    from pgmstudio.inference import Beliefs, Engine


@dataclass(frozen=True)
class Cells(Picture):
    poster: Poster
    colours: theme.Colours

    @property
    def area(self) -> QRectF:
        return self.poster.area

    def _content(self, painter: QPainter, detail: float, progress: Progress) -> None:
        self.poster.paint(painter, self.colours)


def start_qt() -> None:
    """Fonts need an application, though not a display."""
    if QApplication.instance() is None:
        QApplication(["pgmstudio", "-platform", "offscreen"])


def for_paper(
    net: Network, findings: Findings, engine: Engine | None, progress: Progress = unwatched
) -> Picture:
    """Light, on white. Without an engine it has no bars."""
    colours = replace(theme.LIGHT, canvas=theme.LIGHT.surface)
    if engine is None:
        return Cards(_drawing(net), Look(), colours)
    beliefs = engine.best_query(findings, progress)
    if net.lattice:
        return Cells(Poster(net, findings, beliefs), colours)
    return Cards(_drawing(net), _look(findings, beliefs, engine.best_query(None, progress)), colours)


def render(net: Network, findings: Findings, path: str | os.PathLike[str], dark: bool = False) -> None:
    """Draw a network with its beliefs, in the format that the extension names. Needs no display."""
    encode = encoder(path)
    start_qt()
    colours = theme.DARK if dark else theme.LIGHT
    if net.lattice:
        _write(path, encode, Cells(Poster(net, findings, pgm.query(net, findings)), colours))
    else:
        _write(path, encode, Cards(_drawing(net), _solved(net, findings), colours))


def export_picture(sheet: Sheet, path: str | os.PathLike[str]) -> None:
    """Write what the canvas shows, in the background. The session's notices tell how it ended."""
    (_export_cells if sheet.covered else _export_cards)(sheet, path)


def _export_cells(sheet: Sheet, path: str | os.PathLike[str]) -> None:
    session = sheet.session
    encode, colours, net, findings = encoder(path), theme.colours(), session.network, session.findings
    known = session.reasoner.beliefs if session.reasoner.fresh else None

    def work(progress: Progress) -> None:
        beliefs = known or pgm.compile(net, progress=progress).query(findings, progress)
        _write(path, encode, Cells(Poster(net, findings, beliefs), colours), progress)

    done = f"Exported {Path(path).name}."
    session.jobs.submit(f"export {path}", work, lambda _: session.tell(done), label="Exporting the picture")


def _export_cards(sheet: Sheet, path: str | os.PathLike[str]) -> None:
    session, compact, squares, emphasis = sheet.session, sheet.compact, sheet.squares, sheet.emphasis
    encode, colours = encoder(path), theme.colours()
    net, findings, reasoner = session.network, session.findings, session.reasoner
    known = None
    if reasoner.fresh and reasoner.beliefs is not None and reasoner.priors is not None:
        known = replace(_look(findings, reasoner.beliefs, reasoner.priors), intervals=sheet.intervals)

    def work(progress: Progress) -> Look:
        drawing, look = _drawing(net, compact, squares), known or _solved(net, findings, progress)
        look = replace(look, emphasis=emphasis, ghost_shapes=ghost_drawing(drawing, emphasis))
        _write(path, encode, Cards(drawing, look, colours), progress)
        return look

    def done(look: Look) -> None:
        bare = len(net) > 0 and look.beliefs(net.variable_names[0]) is None
        reason = ", without bars: the model is too large to solve" if bare else ""
        session.tell(f"Exported {Path(path).name}{reason}.")

    session.jobs.submit(f"export {path}", work, done, label="Exporting the picture")


def export_structure(session: Session, path: Path) -> None:
    """Write the nodes and arcs in a format that is only a drawing. The model does not count as saved."""
    net = session.network

    def work(_: Progress) -> None:
        # Losses are allowed only where they are the point: another ending could drop numbers unannounced.
        pgm.save(net, path, allow_loss=format_of_name(path).loads is None)

    session.jobs.submit(f"export {path}", work, lambda _: session.tell(f"Exported {path.name}."))


def thumbnail(net: Network, size: QSize) -> QImage:
    """Titles at most, so that no engine is needed."""
    drawing = _drawing(net, captioned=False)
    return Cards(drawing, Look(), theme.colours()).image(size, most_detail=0.99 * STATES_ZOOM)


def _drawing(net: Network, compact: bool = False, squares: bool = False, captioned: bool = True) -> Drawing:
    from pgmstudio.graph.layout import drawn

    drawing = Drawing().redrawn(drawn(net), compact, squares)
    if net.temporal and captioned:
        corner = drawing.bounds.left(), drawing.bounds.bottom() + 20
        drawing = replace(drawing, stickies={**drawing.stickies, -1: Sticky(Note(FIRST_STEP_NOTICE, corner))})
    return drawing


def _solved(net: Network, findings: Findings, progress: Progress = unwatched) -> Look:
    try:
        engine = pgm.compile(net, progress=progress)
    except TooLarge:
        # The structure alone is still worth a picture, but findings ask for numbers.
        if findings:
            raise
        return Look()
    return _look(findings, engine.query(findings, progress), engine.query(None, progress))


def _look(findings: Findings, beliefs: Beliefs, priors: Beliefs) -> Look:
    now, before = partial(Density.of, beliefs), partial(Density.of, priors)
    return Look(findings, beliefs.numbers, priors.numbers, density=now, prior_density=before)


def _write(
    path: str | os.PathLike[str],
    encode: Callable[[Picture], bytes],
    picture: Picture,
    progress: Progress = unwatched,
) -> None:
    data = encode(picture)
    progress(1.0)
    with atomic_write(path) as file:
        file.write(data)
