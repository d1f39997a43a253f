"""Nodes, states and findings as parts of a sentence."""

import re
from collections.abc import Collection

from pgmstudio.model import Node, RuledOut
from pgmstudio.model.findings import Do, Finding, is_measurement
from pgmstudio.model.intervals import quantity
from pgmstudio.model.state_words import ABSENT, PRESENT, affirms, word_for

#: States that answer a question. Others, such as “negative”, describe their node.
_ANSWERS = (PRESENT | ABSENT) - {"present", "absent", "positive", "negative", "pos", "neg", "none", "0", "1"}
#: Labels that may not take “is present”: questions, facts about a person, any with a verb or a plural,
#: denials (“No spark”), and those that already say how their subject is (“Tank empty”).
_NO_THING = re.compile(
    r"\?|\b(is|are|have|can|pregnant|(fe)?male|smoker?|visit|short|\w*[^\Wisu]s)\b|(ing|[^e]ed|\bon|\bok)$"
    r"|\b(no|not|cannot)\s|n['\u2019]t\b"
    r"|\s(low|high|empty|full|flat|dead|dim|worn|broken|stuck|lost|open|shut|off|down|hot|faulty|present)$",
    re.IGNORECASE,
)
#: The word before one of these is often someone's name.
_EPONYM = re.compile(
    r"\w+ (sign|syndrome|disease|reflex|test|score|scale|coma|criteria|palsy|triad|stain|lymphoma|sarcoma"
    r"|tumou?r|spots?|nodes?|bodies|cells?|ulcer|cyst|fracture|phenomenon|index|effect)\b"
)


def hypothesis(node: Node, states: Collection[str]) -> str:
    """“Hypovolemia”, or “Intubation (esophageal or onesided)” where the name alone would not say which."""
    if len(states) == 1 and affirms(node, next(iter(states))):
        return node.label
    if len(states) == len(node.states) - 1 > 2:
        return f"{node.label} (not {_either(node, set(node.states) - set(states))})"
    return f"{node.label} ({_either(node, states)})"


def clause(node: Node, finding: Finding) -> str:
    """What can follow “because”: “central venous pressure is low”."""
    label = mid_sentence(node.label)
    if isinstance(finding, str):
        yes = affirms(node, finding)
        if yes is None or word_for(node, finding) not in _ANSWERS or len(node.states) != 2:
            return f"{label} is {mid_sentence(node.state_label(finding))}"
        if _NO_THING.search(node.label):
            return f"the answer to “{node.label}” is {'yes' if yes else 'no'}"
        return f"{label} is {'present' if yes else 'absent'}"
    if isinstance(finding, Do):
        return f"{label} was set to {mid_sentence(node.state_label(str(finding.state)))}"
    if isinstance(finding, RuledOut):
        return f"{label} is not {_either(node, finding.states)}"
    if is_measurement(finding):
        return f"{label} is {quantity(finding, node.unit)}"
    return f"{label} has an uncertain finding"


def mid_sentence(text: str) -> str:
    """Without its opening capital, unless the first word is a symbol, an abbreviation or maybe a name."""
    if _EPONYM.match(text):
        return text
    word = text.split()[0] if text.strip() else ""
    return (
        text[0].lower() + text[1:]
        if word.replace("-", "").isalpha() and word[1:].islower() and word[1:2].isalpha()
        else text
    )


def _either(node: Node, states: Collection[str]) -> str:
    return " or ".join(mid_sentence(node.state_label(state)) for state in node.states if state in states)
