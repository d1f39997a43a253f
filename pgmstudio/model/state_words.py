"""Names of states that tell their meaning, in lower case."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pgmstudio.model.node import Node

PRESENT = {"yes", "y", "true", "t", "present", "positive", "pos", "1"}
ABSENT = {"no", "n", "false", "f", "absent", "negative", "neg", "none", "0"}
#: Nothing is wrong.
SOUND = {"normal", "healthy", "ok", "okay", "good", "fine", "working", "correct"}


def word_for(node: Node, state: str) -> str:
    """A state's label if that tells its meaning, as for “State0” shown as “No”, and otherwise its name."""
    label = node.state_label(state).casefold()
    return label if label in PRESENT or label in ABSENT or label in SOUND else state.casefold()


def affirms(node: Node, state: str) -> bool | None:
    """Whether one of a node's states says yes or no, or None if it says neither.

    A single character does so only as one of an opposite pair: “F” beside “M” is no “false”, nor is the
    grade “1” a “yes”.
    """
    word, words = word_for(node, state), {word_for(node, each) for each in node.states}
    if len(word) == 1 and not (len(words) == 2 and words & PRESENT and words & ABSENT):
        return None
    return True if word in PRESENT else False if word in ABSENT else None


def usual_state(states: Sequence[str]) -> int:
    """The state that is named like “No” or “Normal”, or else the first."""
    return next((at for at, state in enumerate(states) if state.casefold() in ABSENT | SOUND), 0)
