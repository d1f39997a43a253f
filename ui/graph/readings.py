"""What the Graph tab says, and lights up, for no node, one node or two."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from pgmstudio.graph import independence
from pgmstudio.graph.factorisation import factorisation, readable
from pgmstudio.graph.trails import Trail, Trails
from pgmstudio.model import Findings, Network
from pgmstudio.model.findings import interventions, observations
from pgmstudio.notation import counted

from ..canvas.emphasis import Emphasis


@dataclass(frozen=True)
class Row:
    text: str
    #: The node that the row leads to, or the trail that it draws.
    subject: str | Trail | None = None
    bold: bool = False


@dataclass(frozen=True)
class Reading:
    heading: str
    summary: str
    legend: str = ""
    rows: tuple[Row, ...] = ()
    emphasis: Emphasis | None = None


@dataclass(frozen=True)
class Relation:
    key: str
    title: str
    find: Callable[[Network, str, Findings], tuple[str, ...]]
    #: Completes “Lit in green: …”.
    meaning: str
    #: What to say if there are none.
    nothing: str


RELATIONS = (
    Relation(
        "connected",
        "Connected, given the findings",
        independence.d_connected,
        "those that can tell you something about it, given the findings (d-connected)",
        "Given the findings, no other node can tell you anything about it.",
    ),
    Relation(
        "ancestors",
        "Causes (ancestors)",
        independence.ancestors,
        "its causes, their causes and so on",
        "Nothing leads to it.",
    ),
    Relation(
        "descendants",
        "Effects (descendants)",
        independence.descendants,
        "its effects, their effects and so on",
        "It leads to nothing.",
    ),
    Relation(
        "blanket",
        "Markov blanket",
        independence.markov_blanket,
        "its direct causes and effects, and the effects' other causes. Know these, and no other node matters",
        "It has no direct causes or effects.",
    ),
)

#: Those that an undirected model has too, in its words.
FIELD_RELATIONS = {
    "connected": replace(RELATIONS[0], meaning="those that the findings do not separate from it"),
    "blanket": replace(
        RELATIONS[3],
        meaning="its neighbours. Know these, and no other variable matters",
        nothing="It has no neighbours.",
    ),
}


def of_network(net: Network, findings: Findings) -> Reading:
    if not net:
        return Reading("Factorisation", "Add nodes and join them, and this tab will say what they imply.")
    found, cut = factorisation(net), interventions(findings)
    joint = found.joint_parameters
    kind = "potentials" if net.undirected else "distributions" if net.continuous else "tables"
    rows = (
        Row(
            f"{'× ' if index else ''}{factor.text}  ·  {counted(factor.parameters, 'parameter')}"
            + (", unused while it is forced" if factor.node in cut else ""),
            factor.node,
        )
        for index, factor in enumerate(found.factors)
    )
    return Reading(
        "Factorisation, before dividing by Z" if net.undirected else "Factorisation",
        f"These {kind} need {counted(found.parameters, 'parameter')}."
        + ("" if joint is None else f" One full joint table would need {readable(joint)}."),
        "Select a node to light up its relations, or Ctrl+click two to see the trails between them.",
        tuple(rows),
    )


def of_node(net: Network, findings: Findings, name: str, relation: Relation) -> Reading:
    if net.undirected:
        relation = FIELD_RELATIONS.get(relation.key, relation)
    node, members, cut = net[name], relation.find(net, name, findings), interventions(findings)

    def row(other: str) -> Row:
        if net.undirected:
            notes = []
        elif other in node.parents and name not in cut:
            notes = ["direct cause"]
        elif name in net[other].parents and other not in cut:
            notes = ["direct effect"]
        else:
            notes = ["another cause of an effect"] if relation.key == "blanket" else []
        if other in findings:
            notes.append("forced" if other in cut else "has a finding")
        return Row("  ·  ".join((net[other].label, *notes)), other)

    summary = f"{counted(len(members), 'node')} lit in green: {relation.meaning}."
    legend = _own_findings(net, findings, name) if relation.key == "connected" else ""
    emphasis = Emphasis(
        tints=dict.fromkeys(members, "success"),
        faded=frozenset(net.variable_names) - {name, *members},
        tips=dict.fromkeys(members, f"Lit for {node.label}: {relation.title}"),
    )
    return Reading(
        node.label, summary if members else relation.nothing, legend, tuple(map(row, members)), emphasis
    )


def of_pair(
    net: Network, findings: Findings, ends: tuple[str, str], active: Trail | None, others: Trails | None
) -> Reading:
    """`others` is None while the search for them goes on."""
    listed = list(dict.fromkeys(filter(None, (active, *(others.shortest if others else ())))))
    rows = [row for trail in listed for row in _told(trail)]
    if others is None:
        rows.append(Row("Looking for trails…"))
    elif others.more:
        rest = "" if active else " The rest are blocked too."
        rows.append(Row(f"More than {len(others.shortest)} trails join them; these are the shortest.{rest}"))
    if active is not None:
        summary = "Connected: learning about one can change the probability of the other."
    elif others is not None and not listed:
        cut = " once the interventions have cut their arcs" if interventions(findings) else ""
        summary = f"Independent: no trail joins them{cut}."
    else:
        summary = f"Independent{', given the findings' if findings else ''}: every trail is blocked."
    legend = "Green: an open trail. Amber: a blocked one. Red: its block." if listed else ""
    return Reading(
        " and ".join(net[name].label for name in ends),
        summary,
        f"{legend} {_own_findings(net, findings, *ends)}".strip(),
        tuple(rows),
        drawn(net, findings, listed[0]) if listed else None,
    )


def drawn(net: Network, findings: Findings, trail: Trail) -> Emphasis:
    """Findings stay in sight, since one that is off the trail may be what opens it."""
    emphasis = Emphasis(
        faded=frozenset(net.variable_names) - {*trail.nodes, *findings},
        lit_arcs=dict.fromkeys(trail.arcs, "success" if trail.active else "warning"),
        tips={step.node: step.sentence for step in trail.steps},
    )
    if trail.active:
        return replace(emphasis, tints={step.node: "success" for step in trail.steps})
    return replace(emphasis, tints={step.node: "error" for step in trail.steps if step.blocks})


def _told(trail: Trail) -> list[Row]:
    steps = [f"{'✕' if step.blocks else '✓'} {step.sentence}" for step in trail.steps]
    heading = Row(f"{'Open' if trail.active else 'Blocked'}: {trail.text}", trail, bold=True)
    return [heading, *(Row(text, trail) for text in steps or ["✓ They are joined directly."])]


def _own_findings(net: Network, findings: Findings, *names: str) -> str:
    seen = [net[name].label for name in names if name in observations(findings)]
    return f"What was seen of {' and '.join(seen)} is set aside for this question." if seen else ""
