"""Commands that turn a model into another file."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import pgmstudio as pgm
from pgmstudio.cli import options
from pgmstudio.cli.entered import Entered
from pgmstudio.cli.output import tell
from pgmstudio.errors import LossyFormat
from pgmstudio.formats import FORMATS, load, read, save, unseen
from pgmstudio.formats.files import warned
from pgmstudio.model import Network, edits

_ENDINGS = ", ".join(known.extensions[0] for known in FORMATS if known.writable)


def convert(
    model: options.Model,
    out: Annotated[Path, Argument(metavar="OUT", help=f"Ends in one of {_ENDINGS}; add .gz to compress.")],
    allow_loss: Annotated[
        bool, Option("--allow-loss", help="Write OUT even if its format cannot hold the whole model.")
    ] = False,
    repair: Annotated[
        bool, Option("--repair", help="Mend rows that are missing or do not add up; mark them for review.")
    ] = False,
    unroll: Annotated[
        int | None, Option(min=1, metavar="N", help="Write N steps of a model over time as a plain one.")
    ] = None,
    unroll_plates: Annotated[
        bool, Option("--unroll-plates", help="Write a plain model with a copy of a plate for each item.")
    ] = False,
) -> None:
    """Save a model in another format."""
    net = load(model, repair=repair)
    if unroll is not None:
        net = pgm.unroll(net, unroll)
    if unroll_plates:
        net = edits.unroll_plates(net)
    try:
        lost = save(net, out, allow_loss=allow_loss)
    except LossyFormat as error:
        raise LossyFormat(f"{error} Add --allow-loss to write it all the same.") from None
    tell(*(f"{out}: {sentence}" for sentence in (*lost, unseen(net, out)) if sentence))


def load_drawing(model: str) -> Network:
    """The model as the window would draw it."""
    from pgmstudio.graph.layout import drawn

    opened = warned(read(model), model)
    return drawn(opened.network, opened.foreign)


@options.spread
def render(
    model: options.Model,
    out: Annotated[Path, Option("--output", "-o", metavar="OUT", help="Ends in .png, .svg or .pdf.")],
    entered: Entered,
    dark: Annotated[bool, Option("--dark", help="Use the dark theme.")] = False,
) -> None:
    """Draw the model with its probabilities. It needs no display."""
    net = load_drawing(model)
    findings = entered.findings(net)
    from pgmstudio.ui.system_check import check_system

    check_system(need_display=False)
    from pgmstudio.ui.export import render as draw

    draw(net, findings, out, dark=dark)
