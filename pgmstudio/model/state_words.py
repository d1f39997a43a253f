"""Names of states that tell their meaning, in lower case."""

from collections.abc import Sequence

PRESENT = {"yes", "y", "true", "t", "present", "positive", "pos", "1"}
ABSENT = {"no", "n", "false", "f", "absent", "negative", "neg", "none", "0"}
#: Nothing is wrong.
SOUND = {"normal", "healthy", "ok", "okay", "good", "fine", "working", "correct"}


def affirms(state: str, states: Sequence[str]) -> bool | None:
    """Whether one of a node's states says yes or no, or None if it says neither.

    A single character does so only as one of an opposite pair: “F” beside “M” is no “false”, nor is the
    grade “1” a “yes”.
    """
    word, words = state.casefold(), {each.casefold() for each in states}
    if len(word) == 1 and not (len(words) == 2 and words & PRESENT and words & ABSENT):
        return None
    return True if word in PRESENT else False if word in ABSENT else None


def usual_state(states: Sequence[str]) -> int:
    """The state that is named like “No” or “Normal”, or else the first."""
    return next((at for at, state in enumerate(states) if state.casefold() in ABSENT | SOUND), 0)
