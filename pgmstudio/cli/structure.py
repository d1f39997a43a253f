"""The command that says how large a model's junction tree is, and why."""

import json

from pgmstudio.cli import options
from pgmstudio.cli.progress import progress_bar
from pgmstudio.cli.text import printable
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
        print(json.dumps({"cells": tree.cells, "cliques": found, "arcs": arcs, "arcs_tried": costly.tried}))
        return
    print(f"{tree}\n\nLargest cliques")
    for clique in sorted(tree.cliques, key=lambda clique: -clique.cells)[:_ROWS]:
        print(f"{readable(clique.cells):>16}  {printable(', '.join(tree.titles(clique.members)))}")
    print(f"\nSaving without one arc ({costly.tried:,} of {costly.candidates:,} tried)")
    for saving in costly.savings[:_ROWS]:
        print(f"{percent(saving.share):>15}%  {printable(saving.label)}")
