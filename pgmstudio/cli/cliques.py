"""The command that says how large a model's junction tree is, and why."""

from pgmstudio.cli import options
from pgmstudio.cli.output import print_json, progress_bar, say
from pgmstudio.formats import load
from pgmstudio.notation import percent

_ROWS = 8


def cliques(model: options.Model, as_json: options.AsJson = False) -> None:
    """Show the junction tree's largest cliques, and the arcs that make it expensive."""
    from pgmstudio.analysis.structure.cliques import junction_tree
    from pgmstudio.analysis.structure.costly_arcs import costly_arcs
    from pgmstudio.graph.factorisation import readable

    net = load(model)
    tree = junction_tree(net)
    with progress_bar("Trying without each arc") as progress:
        costly = costly_arcs(net, tree, progress)
    if as_json:
        found = [
            {"nodes": tree.names(each.members), "cells": each.cells, "parent": each.parent}
            for each in tree.cliques
        ]
        arcs = [{"arc": each.arc, "cells_without": each.cells} for each in costly.savings]
        print_json({"cells": tree.cells, "cliques": found, "arcs": arcs, "arcs_tried": costly.tried})
        return
    largest = sorted(tree.cliques, key=lambda clique: -clique.cells)[:_ROWS]
    say(str(tree), "", "Largest cliques")
    say(*(f"{readable(each.cells):>16}  {', '.join(tree.titles(each.members))}" for each in largest))
    say("", f"Saving without one arc ({costly.tried:,} of {costly.candidates:,} tried)")
    say(*(f"{percent(each.share):>15}%  {each.label}" for each in costly.savings[:_ROWS]))
