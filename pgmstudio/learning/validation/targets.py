"""First guesses at what a user wants to predict, for them to change."""

import re
from collections.abc import Collection

from pgmstudio.learning.validation.metrics import Scores
from pgmstudio.model import Network, Node, Role
from pgmstudio.model.state_words import ABSENT, PRESENT, SOUND

#: The surest names first: a “class” may also be a passenger's.
_OUTCOMES = (
    re.compile(r"\b(target|outcome|diagnosis|survived|died)\b"),
    re.compile(r"\b(classe?|label|diseases?|disorders?|faults?)\b"),
)
_POSITIVE = PRESENT | {"abnormal"}
_NEGATIVE = ABSENT | SOUND


def usual_target(net: Network, with_column: Collection[str]) -> str:
    """Of nodes with a column: the target, a diagnosis, one named like an outcome, the best connected."""

    def merit(node: Node) -> tuple[bool, bool, bool, list[bool], int]:
        words = f"{node.name} {node.label}".casefold().replace("_", " ")
        return (
            node.name in with_column and len(node.states) > 1,
            node.name == net.learned_with.get("target"),
            node.role is Role.DIAGNOSIS,
            [bool(names.search(words)) for names in _OUTCOMES],
            len(node.parents) + len(net.children[node.name]),
        )

    # Of equals the last, which is where tables usually have the outcome.
    return max(reversed(net.nodes), key=merit).name


def normal_among_grades(node: Node) -> str | None:
    """Of more than two states, one like “None”, so that all others are grades or kinds of trouble."""
    return next((each for each in node.states if len(node.states) > 2 and each.casefold() in _NEGATIVE), None)


def usual_positive(scores: Scores) -> str:
    """Of states that occur: one like “Yes”, else one unlike “No”: the rarer of two, or the commonest."""
    states = scores.target.states

    def merit(index: int) -> tuple[bool, bool, bool, float]:
        word, cases = states[index].casefold(), scores.frequencies[index]
        return cases > 0, word in _POSITIVE, word not in _NEGATIVE, -cases if len(states) == 2 else cases

    return states[max(range(len(states)), key=merit)]
