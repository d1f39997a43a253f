"""Pieces of formulas for an editor to offer."""

from pgmstudio.model.formulas.scope import Scope, Variable
from pgmstudio.model.formulas.tokens import spelled
from pgmstudio.model.intervals import quantity
from pgmstudio.model.state_words import usual_state

#: Where a phrase is to be filled in.
GAP = "…"
PHRASES = (
    "if … then … else …",
    "and",
    "or",
    "not",
    "at least 2 of (…)",
    "at most 1 of (…)",
    "exactly 1 of (…)",
    "any of (…)",
    "all of (…)",
    "with chance 90%",
    "count(…)",
    "sum(…)",
    "min(…)",
    "max(…)",
    "midpoint(…)",
)


def tests_of(parent: Variable) -> list[str]:
    """The parent's name, and a test for each of its states and cut points."""
    name = spelled(parent.name)
    cuts = sorted(each[0] for each in parent.intervals if each and each[0] is not None)
    states = (f"{name} is {spelled(state)}" for state in parent.states)
    return [name, *states, *(f"{name} >= {quantity(cut)}" for cut in cuts)]


def gates(scope: Scope) -> dict[str, str]:
    """By name, the gates of a fault tree as whole formulas, over the states that sound like faults."""
    *parents, node = scope
    faults, last = ", ".join(map(_faulty, parents)), len(parents)
    quorums = {"OR: any parent": "any", "AND: all parents": "all"} if parents else {}
    if last > 2:
        quorums[f"k of n: at least 2 of {last}"] = "at least 2"
    sound = usual_state(node.states)
    failed = spelled(node.states[0 if sound == len(node.states) - 1 else -1])
    otherwise = spelled(node.states[sound])
    return {
        name: f"if {words} of ({faults}) then {failed} else {otherwise}" for name, words in quorums.items()
    }


def _faulty(parent: Variable) -> str:
    sound, name = usual_state(parent.states), spelled(parent.name)
    if len(parent.states) == 2:
        return f"{name} is {spelled(parent.states[1 - sound])}"
    return f"{name} != {spelled(parent.states[sound])}"
