"""Changing arcs on the data's advice, and what becomes of the tables."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from pgmstudio.errors import ModelError
from pgmstudio.graph.equivalence import essential_graph, graph_of
from pgmstudio.learning.parameters.fitting import fit
from pgmstudio.learning.parameters.repeats import has_counted
from pgmstudio.learning.structure.growing import MOST_CELLS
from pgmstudio.learning.structure.holding import is_fixed
from pgmstudio.model import Arc, Mark, Network, Node, Table, edits
from pgmstudio.model.edits import Priors
from pgmstudio.model.knowledge import Rules
from pgmstudio.model.observations import Observations
from pgmstudio.notation import counted, quoted
from pgmstudio.progress import Progress, unwatched


@dataclass(frozen=True)
class Rewired:
    network: Network
    #: What became of the arcs, and of each table that was touched.
    notes: tuple[str, ...]


def may_add(net: Network, rules: Rules, arc: Arc, parents: Collection[str]) -> bool:
    """Whether the data may add an arc to a child with these parents, cycles apart."""
    return (
        bool(rules.allowed[net.names.index(arc[0]), net.names.index(arc[1])])
        and len(parents) < rules.max_parents
        and not is_fixed(net[arc[1]])
        and math.prod(len(net[name].states) for name in (*arc, *parents)) <= MOST_CELLS
    )


def holds_expertise(node: Node) -> bool:
    """Whether it has any number that did not come from data."""
    table = node.distribution
    if not isinstance(table, Table):
        return True
    return table.drafts is not None or bool((table.without_data().marks != Mark.PLACEHOLDER).any())


def labels(net: Network, names: Collection[str]) -> str:
    return quoted(sorted(net[name].label for name in names), 6)


def rewire(
    net: Network,
    observations: Observations,
    priors: Priors,
    *,
    remove: Collection[Arc] = (),
    add: Collection[Arc] = (),
    progress: Progress = unwatched,
) -> Rewired:
    """Tables that came from data are fitted again. An expert's keep their numbers and are marked for review.

    `priors` weigh the rows of an expert's table that loses a parent.
    """
    touched = {child for _, child in (*remove, *add)}
    if fixed := [name for name in touched if is_fixed(net[name])]:
        raise ModelError(f"The arcs into {labels(net, fixed)} can only be changed by hand.")
    changed = net
    for arc in remove:
        changed = edits.remove_arc(changed, *arc, priors)
    for arc in add:
        changed = edits.add_arc(changed, *arc)
    refit = {name for name in touched if not holds_expertise(net[name])}
    if refit:
        blank = changed.with_nodes(
            replace(node, distribution=Table.placeholder(changed.shape(node)))
            if node.name in refit
            else replace(node, locked=True)
            for node in changed
        )
        fitted = fit(blank, observations, again=True, progress=progress).network
        changed = changed.with_nodes(fitted[name] for name in refit)
    notes = (*_arc_notes(net, remove, add), *_notes(net, changed, refit, touched - refit))
    return Rewired(_with_directions(net, changed, add), notes)


def _undecided(net: Network) -> set[Arc]:
    allowed = net.knowledge.bound(net.names).allowed
    graph = essential_graph(graph_of(net), lambda parent, child: not allowed[child, parent])
    return {(net.names[parent], net.names[child]) for parent, child in graph.undecided}


def _with_directions(old: Network, net: Network, added: Collection[Arc]) -> Network:
    """Marks the arcs whose direction the data cannot tell, except those that the expert vouched for."""
    marked = {(parent, node.name) for node in old for parent in node.undecided}
    experts = {node.name for node in old if holds_expertise(node)}
    vouched = (_undecided(old) | {arc for arc in old.arcs if arc[1] in experts}) - marked - set(added)
    undecided = _undecided(net) - vouched
    marks = {n.name: tuple(parent for parent in n.parents if (parent, n.name) in undecided) for n in net}
    return net.with_nodes(replace(n, undecided=marks[n.name]) for n in net if marks[n.name] != n.undecided)


def _arc_notes(net: Network, removed: Collection[Arc], added: Collection[Arc]) -> Iterator[str]:
    for verb, arcs in (("Removed", removed), ("Added", added)):
        named = [f"{net[parent].label} → {net[child].label}" for parent, child in arcs]
        if named:
            yield f"{verb} {named[0] if len(named) == 1 else counted(len(named), 'arc')}."


def _notes(old: Network, new: Network, refit: Collection[str], kept: Collection[str]) -> Iterator[str]:
    if refit:
        yield f"Fitted to the data again: {labels(new, refit)}."
    if lost := [name for name in refit if _lost_cases(old.tables[name], new.tables[name])]:
        yield f"Cases from other data no longer count in {labels(new, lost)}."
    if kept:
        yield (
            f"Not fitted, as the numbers are an expert's: {labels(new, kept)}. They are repeated for a new "
            "parent, averaged over a lost one, and marked for review."
        )


def _lost_cases(old: Table, new: Table) -> bool:
    return len(old.batches) > 1 or bool(old.batches and not any(has_counted(old, b) for b in new.batches))
