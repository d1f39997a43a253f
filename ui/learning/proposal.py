"""A learned network that waits to be applied, and what applying it would do."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from pgmstudio.learning.structure.learning import Learned
from pgmstudio.model import Arc, Network, Node
from pgmstudio.notation import counted, quoted

from ..canvas.emphasis import Emphasis
from ..fitting.basis import same_model


@dataclass(frozen=True)
class Proposal:
    learned: Learned
    #: The learned network, laid out.
    arranged: Network
    #: What it was learned from.
    basis: Network
    arguments: Mapping[str, Any]
    recipe: Mapping[str, str]

    def objection(self, network: Network, arguments: Mapping[str, Any]) -> str:
        if not same_model(self.basis, network) or self.basis.knowledge != network.knowledge:
            return "The model or what you know of it has changed since this search. Press Learn again."
        return (
            "" if arguments == self.arguments else "This was learned with other options. Press Learn again."
        )

    def applied_to(self, network: Network, arrange: bool) -> Network:
        """Titles, roles and the like that were edited meanwhile stay."""

        def taught(node: Node) -> Node:
            new = self.arranged[node.name]
            drawn = new if arrange else node
            return replace(
                node,
                parents=new.parents,
                distribution=new.distribution,
                undecided=new.undecided,
                position=drawn.position,
                routes={parent: route for parent, route in drawn.routes.items() if parent in new.parents},
            )

        return replace(network.with_nodes(map(taught, network)), learned_with=self.recipe)

    def summary(self) -> str:
        arcs, undecided = self.learned.arcs, len(self.learned.undecided)
        doubt = f"; the data cannot tell the direction of {undecided}" if undecided else ""
        return f"{counted(len(arcs), 'arc')}{doubt}. Score {self.learned.score:,.1f} (higher is better)."

    def consequences(self) -> Iterator[str]:
        old, new = set(self.basis.arcs), set(self.learned.arcs)
        turned = len({arc[::-1] for arc in old} & new)
        added, removed = len(new - old) - turned, len(old - new) - turned
        yield f"Applying adds {counted(added, 'arc')}, removes {removed} and reverses {turned}."
        after = self.learned.network
        replaced = [
            node.label
            for node in self.basis
            if node.parents != after[node.name].parents
            or not node.distribution.same_numbers(after[node.name].distribution)
        ]
        if replaced:
            yield f"It replaces the tables of {quoted(replaced, None)}. Undo brings them back."


def preview(network: Network, arcs: tuple[Arc, ...]) -> Emphasis:
    """The arcs that would come as ghosts, and those that would go marked."""
    drawn, wanted = {*network.arcs, *network.knowledge.required}, set(arcs)
    ghosts = dict.fromkeys(sorted(wanted - drawn), "accent")
    lost = {arc: "warning" for arc in network.arcs if arc not in wanted and arc[::-1] not in wanted}
    tips: dict[str | Arc, str] = dict.fromkeys(ghosts, "Learning would add this arc.")
    tips.update(dict.fromkeys(lost, "Learning would remove this arc."))
    return Emphasis(ghost_arcs=ghosts, lit_arcs=lost, tips=tips, signs=dict.fromkeys(lost, "−"))
