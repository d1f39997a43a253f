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


@pytest.mark.parametrize("zoom", [1, 0.63, 0.3])
def test_partial_repaints_leave_nothing_stale(studio, qtbot, zoom):
    session, canvas = studio.window.session, studio.window.canvas

    def settled():
        qtbot.waitUntil(lambda: session.reasoner.fresh and not session.jobs.active, timeout=60_000)
        qtbot.wait(20)
        return pixels(canvas)

    def cut_arc(net):
        return edits.remove_arc(net, "CO", "BP", session.reasoner.priors.vector)

    def edit(change, *given, **details):
        return lambda: session.edit("edit", lambda net: change(net, *given, **details))

    studio.window.file.open("alarm")
    settled()
    canvas.look_at(canvas.drawing.cards["CO"].rect.center(), zoom)
    low = session.network["BP"].states[0]
    near = tuple(place - 60 for place in session.network["CO"].position)
    for step in (
        lambda: session.set_findings("observe", {"BP": low}),
        lambda: session.select(["CO"]),
        lambda: session.edit("cut", cut_arc),
        session.undo,
        lambda: session.select([]),
        edit(edits.add_arc, "Anaphylaxis", "BP"),
        edit(edits.add_state, "HR", "Other"),
        lambda: canvas.pan(QPointF(37, -61)),
        edit(edits.update_node, "HR", title="Pulse"),
        lambda: (edit(edits.add_node, "New", position=near)(), canvas.pan(QPointF(-150, 20))),
        edit(edits.move_nodes, {"CO": near}),
        lambda: session.edit(
            "remove", lambda net: edits.remove_nodes(net, ["CO"], session.reasoner.priors.vector)
        ),
        lambda: canvas.pan(QPointF(0, 3000)),
        lambda: canvas.pan(QPointF(0, -3000)),
        session.undo,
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
