"""Repainting only what changed must leave the same pixels as painting everything afresh."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from pgmstudio.model import Do, edits


def pixels(canvas):
    """What is on the screen, without asking the canvas to paint."""
    window = canvas.window()
    image = window.screen().grabWindow(window.winId()).toImage()
    image = image.copy(canvas.geometry().translated(canvas.parentWidget().mapTo(window, QPointF()).toPoint()))
    return np.array(image.constBits(), int)


@pytest.mark.parametrize("zoom", [1, 0.3])
def test_partial_repaints_leave_nothing_stale(studio, qtbot, zoom):
    session, canvas = studio.window.session, studio.window.canvas

    def settled():
        qtbot.waitUntil(lambda: session.reasoner.fresh and not session.jobs.active, timeout=60_000)
        qtbot.wait(20)
        return pixels(canvas)

    def cut_arc(net):
        return edits.remove_arc(net, "CO", "BP", session.reasoner.priors.vector)

    studio.window.file.open("alarm")
    settled()
    canvas.look_at(canvas.drawing.cards["CO"].rect.center(), zoom)
    low = session.network["BP"].states[0]
    for step in (
        lambda: session.set_findings("observe", {"BP": low}),
        lambda: session.select(["CO"]),
        lambda: session.edit("cut", cut_arc),
        session.undo,
        lambda: session.select([]),
        lambda: session.set_findings("force", {"BP": Do(low)}),
        lambda: session.retract("BP"),
    ):
        before = settled()
        step()
        patched = settled()
        # A new artist has no picture to reuse.
        canvas.artist = type(canvas.artist)(canvas.artist.colours)
        canvas.refresh()
        assert (patched != before).any()
        # Smoothed edges darken a little where a card is painted over its old self.
        assert np.abs(patched - settled()).max() < 30
