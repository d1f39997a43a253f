"""What the attributes of a Hugin node mean: its states, and its other fields as properties for `Assembly`."""

import json
import math
import re
from itertools import pairwise
from urllib.parse import unquote

from pgmstudio.errors import FileError
from pgmstudio.formats.extras.foreign import Property
from pgmstudio.formats.extras.private import PREFIX
from pgmstudio.formats.hugin.syntax import UNBBAYES_DESCRIPTION, Block
from pgmstudio.formats.hugin.writer import TEXTS, one_line
from pgmstudio.formats.numbers.edges import between
from pgmstudio.formats.reading import Reading
from pgmstudio.model import Role
from pgmstudio.model.intervals import quantity, wording

_STATE_TEXT = re.compile(r"HR_State_\d+")
_SAMIAM_ROLES = {"TARGET": Role.DIAGNOSIS, "OBSERVATION": Role.FINDING}


def states_of(block: Block) -> list[str]:
    """Hugin leaves the labels empty where a state has a value, and UnBBayes may end them in a blank."""
    labels, subtype = [label.strip() for label in block.items("states")], block.text("subtype")
    if labels and all(labels) and not subtype:
        return labels
    if subtype == "interval" and len(edges := _values(block, len(labels) + 1)) > 1:
        unlabelled = [
            quantity(low) if low == high else wording(between((low, high))[0])
            for low, high in pairwise(edges)
        ]
    elif subtype == "number" and (values := _values(block, len(labels))):
        unlabelled = [quantity(value) for value in values]
    elif subtype == "boolean" and len(labels) in (0, 2):
        unlabelled = ["false", "true"]
    else:
        unlabelled = [f"State {index + 1}" for index in range(len(labels))]
    if not unlabelled:
        raise FileError(f"“{block.name}” has no states.")
    return [label or other for label, other in zip(labels or [""] * len(unlabelled), unlabelled, strict=True)]


def shared_properties(block: Block) -> list[Property]:
    """Ours, and a node's or net's label and description, which win if another program has changed them."""
    ours = {key: unquote(block.text(key)) for key in block.attributes if key.startswith(PREFIX)}
    if description := block.text(UNBBAYES_DESCRIPTION):
        ours[f"{PREFIX}description"] = json.dumps(description)
    for field, attribute in TEXTS.items():
        text, exact = block.text(attribute), _decoded(ours.get(key := PREFIX + field, ""))
        if text and not (isinstance(exact, str) and one_line(exact) == text):
            ours.pop(key, None)
            # Many programs repeat the name as its label.
            if text != block.name:
                ours[key] = json.dumps(text)
    return list(ours.items())


def node_properties(block: Block, states: list[str], reading: Reading) -> list[Property]:
    """With the node's intervals or values, its role and whether it is a decision."""
    shared = shared_properties(block)
    if isinstance(true_names := _decoded(dict(shared).get(f"{PREFIX}states", "")), dict):
        states = [str(true_names.get(state, state)) for state in states]
    fields: dict[str, object] = {}
    values = block.numbers("state_values")
    if block.text("subtype") == "interval" and len(values) > 1:
        if all(low < high for low, high in pairwise(values)):
            fields["intervals"] = dict(zip(states, between(values), strict=True))
        else:
            reading.omit("intervals of which one has no width", block.name)
    elif block.text("subtype") == "number" and values:
        if all(map(math.isfinite, values)):
            fields["state_values"] = dict(zip(states, values, strict=True))
        else:
            reading.omit("state values that are not finite", block.name)
    if role := _SAMIAM_ROLES.get(block.text("diagnosistype")):
        fields["role"] = role
    if block.kind == "decision":
        fields["decision"] = True
    if any(_STATE_TEXT.fullmatch(key) and block.text(key) for key in block.attributes):
        reading.omit("descriptions of states", block.name)
    return [*((PREFIX + key, json.dumps(value)) for key, value in fields.items()), *shared]


def _decoded(text: str) -> object:
    """None for what is damaged, which `Assembly` goes on to name."""
    try:
        return json.loads(text) if text else None
    except (ValueError, RecursionError):
        return None


def _values(block: Block, count: int) -> list[float]:
    values = block.numbers("state_values")
    if values and block.items("states") and len(values) != count:
        raise FileError(f"“{block.name}” has {len(values):,} state_values but needs {count:,}.")
    return values
