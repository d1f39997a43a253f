"""From the derivatives by factors back to those by each node's own numbers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from pgmstudio.inference.chains import gate_of
from pgmstudio.inference.factors import lower
from pgmstudio.inference.trees.derivatives import Polynomial
from pgmstudio.inference.trees.junction import Junction
from pgmstudio.inference.trees.tree import build_tree
from pgmstudio.model import Findings, Floats, Network, Node, Table
from pgmstudio.model.findings import likelihood, observed_state
from pgmstudio.model.kinds.gate import Gate
from pgmstudio.progress import unwatched

#: By a node's table, or by a gate's leak and then each block. Axes are `(part, row, state)`, where the parts
#: are the findings' probability with the hypothesis and without it, each over their sum.
Derivatives = dict[str, list[Floats]]


def node_derivatives(
    net: Network, whole: Junction | None, findings: Findings, name: str, chosen: Floats, memory: int
) -> Derivatives:
    """For at least the ancestors of the node and of the findings, but gates with a cause of one state."""
    net.require_directed("Sensitivity analysis")
    net.require_discrete("Sensitivity analysis")
    effects: Mapping[str, Sequence[str]] = {}
    if (junction := whole) is None:
        nodes, findings, effects = _with_effects_apart(net.ancestry([*findings, name]), findings)
        structure, numbers = lower(nodes)
        junction = Junction(net, nodes, numbers, build_tree(structure, memory, unwatched, hurried=True))
    weights = np.ones(len(junction.possible))
    for seen, finding in findings.items():
        weights[junction.spans[seen]] = likelihood(junction.variables[seen][1], finding)
    log_total = junction.propagate(findings, distribute=False)[1]
    polynomial = Polynomial(junction.tree, junction.numbers, weights, log_total)
    parts = np.stack([polynomial.derivatives(junction.variables[name][0], p) for p in (chosen, 1 - chosen)])
    by_factor = np.split(parts, junction.numbers.first_value[1:-1], axis=1)
    scopes = polynomial.scopes()
    link_to = {scope[-1]: factor for factor, scope in enumerate(scopes) if scope}
    found: Derivatives = {}
    for variable, node in junction.variables.values():
        if (gate := gate_of(node)) is None:
            found[node.name] = [by_factor[variable].reshape(2, -1, len(node.states))]
        elif min(gate.shape[:-1]) > 1:
            chain = [variable]
            while len(chain) < len(node.parents):
                chain.insert(0, link_to[scopes[chain[0]][1]])
            causes = [junction.variables[parent][0] for parent in node.parents]
            found[node.name] = _of_chain(gate, {causes.index(scopes[f][0]): by_factor[f] for f in chain})
    for gate_name, names in effects.items():
        found[gate_name] += [found.pop(effect)[0] for effect in names]
    return found


def _with_effects_apart(
    nodes: Iterable[Node], findings: Findings
) -> tuple[list[Node], Findings, dict[str, list[str]]]:
    """A gate at its lowest level becomes its leak, and a node for each cause's effect, all at that level."""
    apart, seen, effects = [], dict(findings), {}
    for node in nodes:
        gate, state = gate_of(node), observed_state(node, findings.get(node.name))
        if gate is None or state != node.states[gate.severity[0]]:
            apart.append(node)
            continue
        apart.append(replace(node, parents=(), routes={}, distribution=Table(gate.base)))
        effects[node.name] = [f"{node.name}\0{parent}" for parent in node.parents]
        for name, parent, block in zip(effects[node.name], node.parents, gate.blocks, strict=True):
            apart.append(Node(name, node.states, (parent,), Table(block)))
            seen[name] = node.states[gate.severity[0]]
    return apart, seen, effects


def _of_chain(gate: Gate, links: Mapping[int, Floats]) -> list[Floats]:
    """`links` has the derivatives by each cause's link, in the chain's order. The first holds the leak."""
    levels = np.arange(size := len(gate.base))
    higher = np.where(gate.ranks[:, None] < gate.ranks, levels, levels[:, None])
    (first, by_first), *rest = links.items()
    # Axes (part, cause's state, level before, effect).
    start = by_first.reshape(2, -1, size)[..., higher]
    blocks = {first: gate.base @ start}
    for axis, by_link in rest:
        blocks[axis] = by_link.reshape(2, -1, size, size)[..., levels[:, None], higher].sum(axis=2)
    leak = np.einsum("pcbe,ce->pb", start, gate.blocks[first])
    return [leak[:, None], *(blocks[axis] for axis in range(len(blocks)))]
