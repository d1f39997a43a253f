"""The commands that start, convert and extend undirected models."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from pgmstudio.errors import ModelError
from pgmstudio.graph.layout import placed
from pgmstudio.model import Network, fields
from pgmstudio.model.findings import interventions

from ..actions import Command
from ..canvas.options import Option
from ..needs import all_of, directed, plain, undirected, variable

if TYPE_CHECKING:
    from ..window import MainWindow


def field_commands(window: MainWindow) -> list[Command]:
    session, canvas = window.session, window.canvas
    toggle_squares = partial(canvas.options.toggle, Option.FACTOR_GRAPH)

    def new() -> None:
        session.jobs.cancel("open")
        window.file.adopt(Network(undirected=True))

    def convert() -> None:
        window.commit_typing()
        if interventions(session.findings):
            raise ModelError("An undirected model has no interventions. Retract them first.")
        network = session.network

        def adopt(converted: Network) -> None:
            if session.network is not network:
                session.complain(ModelError("Nothing was converted, because the model changed meanwhile."))
                return
            session.edit("convert to a factor graph", lambda _: converted)
            if not canvas.options[Option.FACTOR_GRAPH]:
                toggle_squares()
            session.tell(
                "Each table is now a factor, and no probability has changed. Undo brings the arcs back."
            )

        session.jobs.submit(
            "convert",
            lambda _: placed(fields.to_factor_graph(network)),
            adopt,
            session.complain,
            "Converting",
        )

    return [
        Command("new-field", "New Markov field", new,
                "Start an empty undirected model: a Markov random field or a factor graph"),
        Command("add-factor", "Add factor", canvas.editing.add_factor,
                "Weigh the combinations of the selected variables' states", ("Shift+F",),
                enabled=lambda: session.selection and not canvas.covered, scope=canvas,
                needs=all_of(undirected, variable)),
        Command("to-factor-graph", "Convert to a factor graph", convert,
                "Make each table a factor of an undirected model with the same probabilities",
                enabled=lambda: session.network,
                needs=all_of(plain, directed("it is a factor graph already"))),
        Command("factor-squares", "Factors as squares (factor graph)", toggle_squares,
                "Show every factor as a small square, links included", ("Shift+Q",),
                checked=lambda: canvas.options[Option.FACTOR_GRAPH], scope=canvas, needs=undirected),
    ]  # fmt: skip
