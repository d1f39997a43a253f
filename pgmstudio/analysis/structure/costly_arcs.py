"""Which arcs make a junction tree large: those without which it would be smallest."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from pgmstudio.analysis.structure.cliques import JunctionTree, cells_of, junction_tree, maximal_cliques
from pgmstudio.model import Arc, Floats, Network
from pgmstudio.model.edits import remove_arc
from pgmstudio.progress import Progress, portion, stages, unwatched

# Budgets are counts of work and not times, so that every computer gives the same list.
_SCREENED_VARIABLES = 150_000
_SEARCHED_CELLS = 10**8
_CELLS_PER_VARIABLE = 5000
_LEAST_TRIED = 8
# The search does not tell larger cliques apart, so any saving would be chance.
_HOPELESS_CELLS = 2**64


@dataclass(frozen=True)
class Saving:
    #: In an undirected model, a variable and its factor.
    arc: Arc
    label: str
    #: Those of the tree that the model gets without this one arc.
    cells: int
    #: The part of the present tree's cells that is saved.
    share: float


@dataclass(frozen=True)
class CostlyArcs:
    #: The largest first. Savings do not add up.
    savings: tuple[Saving, ...]
    #: A large model's tree is made again only for the most promising of its arcs.
    tried: int
    candidates: int


def costly_arcs(net: Network, tree: JunctionTree, progress: Progress = unwatched) -> CostlyArcs:
    """Takes out one arc at a time, and makes the tree again just as it would be after that edit."""

    def uniform(name: str) -> Floats:
        return np.full(len(net[name].states), 1 / len(net[name].states))

    # Either end of an undirected link stands for all of it.
    arcs = [arc for arc in net.arcs if not net.undirected or arc[0] in _ends_to_cut(net[arc[1]].parents)]
    total, candidates = tree.cells, len(arcs)
    if total > _HOPELESS_CELLS:
        return CostlyArcs((), 0, candidates)
    affordable = max(_SEARCHED_CELLS // (total + _CELLS_PER_VARIABLE * len(tree.owners) + 1), _LEAST_TRIED)
    if len(arcs) > affordable:
        arcs = _promising(net, tree, arcs, portion(progress, 0, 0.3))[:affordable]
    savings = []
    for arc, stage in stages(arcs, portion(progress, 0.3, 1)):
        if (cells := junction_tree(remove_arc(net, *arc, uniform), stage).cells) < total:
            savings.append(Saving(arc, _label(net, arc), cells, (total - cells) / total))
    return CostlyArcs(tuple(sorted(savings, key=lambda saving: saving.cells)), len(arcs), candidates)


def _ends_to_cut(scope: tuple[str, ...]) -> tuple[str, ...]:
    return scope if len(scope) > 2 else scope[1:]


def _label(net: Network, arc: Arc) -> str:
    parent, child = net[arc[0]], net[arc[1]]
    if child.is_factor and len(child.parents) == 2:
        return " — ".join(net[name].label for name in child.parents)
    return f"{parent.label} {'—' if child.is_factor else '→'} {child.label}"


def _promising(net: Network, tree: JunctionTree, arcs: list[Arc], progress: Progress) -> list[Arc]:
    """Of the arcs that lie in the largest cliques, first those that save most if the order is kept."""
    sizes, scopes, _ = tree.structure
    holders: dict[str, set[int]] = defaultdict(set)
    for index, clique in enumerate(tree.cliques):
        for name in tree.names(clique.members):
            holders[name].add(index)
    variables = {name: variable for variable, name in enumerate(net.variable_names)}

    def weight(arc: Arc) -> int:
        around = set.intersection(
            *(holders[name] for name in (net[arc[1]].parents if net.undirected else arc))
        )
        return sum(tree.cliques[index].cells for index in around)

    def cells_without(arc: Arc) -> int:
        lost, child = variables[arc[0]], net[arc[1]]
        own = tuple(variables[name] for name in child.parents)
        cut = [
            tuple(each for each in scope if each != lost)
            if lost in scope and (scope == own if net.undirected else tree.owners[scope[-1]] == child.name)
            else scope
            for scope in scopes
        ]
        cliques, _ = maximal_cliques(tree.structure._replace(scopes=cut), tree.order)
        return sum(cells_of(clique, sizes) for clique in cliques)

    heavy = sorted(arcs, key=weight, reverse=True)[: max(_SCREENED_VARIABLES // len(sizes), _LEAST_TRIED)]
    left = {arc: cells_without(arc) for arc, _ in stages(heavy, progress)}
    return sorted(heavy, key=left.__getitem__)
