"""How much each arc matters to its child."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from pgmstudio.errors import ImpossibleFindings
from pgmstudio.inference import Engine, compile
from pgmstudio.inference.factors import MAX_COUNTED_CELLS
from pgmstudio.model import Network, Node
from pgmstudio.model.kinds.gate import Gate
from pgmstudio.model.network import Arc
from pgmstudio.model.observations import MISSING, Observations, code_type
from pgmstudio.progress import Progress, unwatched

#: Added to each cause's chance of doing nothing, so that one can divide by it.
_TRACE = 1e-30


def influence(engine: Engine, progress: Progress = unwatched) -> dict[Arc, float]:
    """Each arc's strength, from 0 (the child ignores the parent) to 1 (the parent can decide the child).

    It is the largest total variation distance between two rows of the child's table that differ only in
    this parent, averaged over the other parents' states as often as they occur before any finding.
    """
    engine.network.require_plain("The strength of influence", "It has no arcs to weigh.")
    net = engine.network
    gates = {
        node.name: gate
        for node in net
        if isinstance(gate := node.distribution, Gate) and node.parents and len(node.states) == 2
    }
    others = [node for node in net if node.parents and node.name not in gates]
    strengths: dict[Arc, float] = {}
    for arc, strength in chain(_of_tables(engine, others), _of_gates(net, gates)):
        progress(len(strengths) / len(net.arcs))
        strengths[arc] = min(strength, 1.0)
    return {arc: strengths[arc] for arc in net.arcs}


def _of_tables(engine: Engine, nodes: Sequence[Node]) -> Iterator[tuple[Arc, float]]:
    if not nodes:
        return
    above = engine.network.ancestry(node.name for node in nodes)
    tables = {node.name: node.table("Weighing the arcs", MAX_COUNTED_CELLS).probabilities for node in above}
    if any(node.name not in tables and isinstance(node.distribution, Gate) for node in engine.network):
        engine = compile(Network(tuple(above)))
    net = engine.network
    # The counts expected of one blank case are the joint probabilities of every family.
    blank = Observations(np.full((len(net), 1), MISSING, code_type(net)))
    families = engine.expected_counts(blank).counts
    for node in nodes:
        for axis, parent in enumerate(node.parents):
            rows = np.moveaxis(tables[node.name], axis, 0)
            widest = np.zeros(rows.shape[1:-1])
            for state in range(1, len(rows)):
                widest = np.maximum(widest, np.abs(rows[:state] - rows[state]).sum(axis=-1).max(axis=0) / 2)
            yield (parent, node.name), float((widest * families[node.name].sum(axis=(axis, -1))).sum())


def _of_gates(net: Network, gates: Mapping[str, Gate]) -> Iterator[tuple[Arc, float]]:
    """A cause of a two-state gate tells only while the leak and all other causes do nothing.

    The chance of that is the chance that the gate is off, with this cause's own factor divided out. So one
    query serves all of a gate's arcs, and no table is made.
    """
    if not gates:
        return
    gates = {
        name: replace(gate, blocks=tuple(block + _TRACE * gate.neutral for block in gate.blocks))
        for name, gate in gates.items()
    }
    engine = compile(net.with_nodes(replace(net[name], distribution=gate) for name, gate in gates.items()))
    for name, gate in gates.items():
        node, off = net[name], gate.severity[0]
        try:
            beliefs = engine.exact_query({name: node.states[off]})
        except ImpossibleFindings:
            yield from (((parent, name), 0.0) for parent in node.parents)
            continue
        for parent, block in zip(node.parents, gate.blocks, strict=True):
            quiet = math.exp(beliefs.log_evidence) * (beliefs.vector(parent) / block[:, off]).sum()
            yield (parent, name), float(np.ptp(block[:, off]) * quiet)
