"""Writing Hugin's NET language. What it has no place for goes into attributes named `pgmstudio_…`."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from itertools import compress, pairwise
from urllib.parse import quote

import numpy as np

from pgmstudio.formats.extras.foreign import Property
from pgmstudio.formats.extras.private import PREFIX
from pgmstudio.formats.extras.properties import Spelling
from pgmstudio.formats.numbers.edges import edges_of
from pgmstudio.formats.text.identifiers import ascii_word, identifier, single_line
from pgmstudio.formats.writing import bracketed_text, experience, nested
from pgmstudio.graph.spread import at_file_scale
from pgmstudio.model import Network, Node, Point
from pgmstudio.model.intervals import quantity
from pgmstudio.model.kinds.gaussian import Gaussian

#: NET has no way to declare an encoding, so ours is given in a comment.
DECLARATION = b"% encoding: UTF-8\n"
#: The point of our canvas, in which y runs downward, that is (0 0) in the file.
ORIGIN = f"{PREFIX}origin"
#: Hugin's attribute for each of our fields of text.
TEXTS = {"title": "label", "description": "HR_Desc"}

_NEXT_ROW = "\n        "
_KEYWORDS = re.compile(
    "net|class|node|discrete|continuous|decision|utility|function|temporal|instance|potential|normal|states|label"
    "|position|subtype|state_values|node_size|data|experience|fading|model_nodes|model_data|inputs|outputs"
    "|boolean|number|interval|infinity|true|false|if|and|or|not"
)
# pgmpy and bnlearn look for comments, braces and declarations even inside strings.
_LOOKALIKES = str.maketrans({'"': "'", "\\": "∖", "{": "(", "}": ")"})
_KEYWORD_GAP = re.compile(
    r"(?<=node) |(?<=potential)(?= *\()|(?<=states)(?= *[=(])|(?<=data)(?= *=)|(?<=/)(?=\*)"
)


def dumps(net: Network) -> bytes:
    net = at_file_scale(net)
    spelling = Spelling(net, _node_name, _node_name, _state_name)
    xs, ys = zip(*([node.position for node in net if node.position] or [(0, 0)]), strict=True)
    origin = min(0, round(min(xs))), max(0, round(max(ys)))
    header = [
        "node_size = (80 40)",
        f'name = "{spelling.title}"',
        *_text_attributes(spelling.network_properties(), ""),
        f'{ORIGIN} = "{origin[0]} {origin[1]}"',
    ]
    lists = {each: '" "'.join(each) for each in set(spelling.states.values())}
    blocks = [
        _block("net", header),
        *(_node_block(node, spelling, lists[spelling.states[node.name]], origin) for node in net),
        *(_potential_block(node, spelling) for node in net),
    ]
    return DECLARATION + "\n".join(blocks).encode()


def one_line(text: str) -> str:
    """The nearest text that every reader takes as a string. Older ones know no escapes."""
    return _KEYWORD_GAP.sub("\N{NO-BREAK SPACE}", single_line(text.translate(_LOOKALIKES)))


def _block(heading: str, attributes: list[str]) -> str:
    lines = ";\n    ".join(attributes)
    return f"{heading}\n{{\n    {lines};\n}}\n" if lines else f"{heading}\n{{\n}}\n"


def _node_block(node: Node, spelling: Spelling, states: str, origin: Point) -> str:
    name, properties = spelling.names[node.name], dict(spelling.private_properties(node))
    kind, attributes = "node", [f'states = ("{states}")']
    if node.decision:
        kind = "decision"
        del properties[f"{PREFIX}decision"]
    if node.continuous:
        kind, attributes = "continuous node", []
        if not (node.distribution.mark or node.distribution.fitted):
            del properties[f"{PREFIX}distribution"]
    if node.position is not None:
        x, y = node.position
        attributes.append(f"position = ({round(x) - origin[0]} {origin[1] - round(y)})")
    # pyAgrum refuses an end at infinity.
    if node.intervals and (edges := edges_of(node.intervals)) and _increasing(edges):
        values = " ".join(map(quantity, edges))
        attributes += ["subtype = interval", f"state_values = ({values})"]
        del properties[f"{PREFIX}intervals"]
    elif 0 < len(node.state_values) == len(node.states) and _increasing(
        numbers := [*node.state_values.values()]
    ):
        attributes += ["subtype = number", f"state_values = ({' '.join(map(quantity, numbers))})"]
        del properties[f"{PREFIX}state_values"]
    if properties:
        attributes += _text_attributes(properties.items(), name)
    return _block(f"{kind} {name}", attributes)


def _potential_block(node: Node, spelling: Spelling) -> str:
    name, parents = spelling.names[node.name], [*map(spelling.names.__getitem__, node.parents)]
    heading = f"potential ({name} | {' '.join(parents)})" if parents else f"potential ({name})"
    if isinstance(node.distribution, Gaussian):
        return _block(heading, [f"data = {_normals(node.distribution, parents)}"])
    table = node.table("Hugin NET")
    attributes = [] if node.decision else [f"data = {bracketed_text(table.probabilities, _NEXT_ROW)}"]
    if table is node.distribution and (cases := experience(table)) is not None:
        counts = [quantity(count) for count in cases.ravel()]
        attributes.append(f"experience = {nested(counts, table.shape[:-1] or (1,), _NEXT_ROW)}")
    return _block(heading, attributes)


def _normals(own: Gaussian, parents: list[str]) -> str:
    continuous, rows = list(compress(parents, own.continuous)), []
    for at in np.ndindex(own.discrete_shape):
        pairs = zip(own.weights[at], continuous, strict=True)
        terms = "".join(
            f" {'-' if weight < 0 else '+'} {quantity(abs(weight))} * {name}" for weight, name in pairs
        )
        rows.append(f"normal ({quantity(own.intercept.item(at))}{terms}, {quantity(own.variance.item(at))})")
    return nested(rows, own.discrete_shape, _NEXT_ROW)


def _increasing(numbers: list[float]) -> bool:
    """And finite. Hugin takes no others as the values of states."""
    return all(low < high for low, high in pairwise([-math.inf, *numbers, math.inf]))


def _text_attributes(properties: Iterable[Property], name: str) -> Iterator[str]:
    """A field goes into its standard attribute if it has one, and into ours unless that holds it exactly."""
    for key, value in properties:
        if (field := key.removeprefix(PREFIX)) in TEXTS:
            text = json.loads(value)
            yield f'{TEXTS[field]} = "{one_line(text)}"'
            if one_line(text) == text != name:
                continue
        yield f'{key} = "{quote(value, safe=":,[]")}"'


def _state_name(text: str) -> str:
    # bnlearn takes a per cent sign for a comment, and a bracket for the end of the list.
    fits = one_line(text) == text and not re.search("[%()]|//", text)
    return text if fits else ascii_word(text)


def _node_name(text: str) -> str:
    word = identifier(text)
    # pgmpy takes any “node” before a blank for a declaration.
    if _KEYWORDS.fullmatch(word) or word.endswith(("node", "potential")):
        return f"{word}_"
    return word
