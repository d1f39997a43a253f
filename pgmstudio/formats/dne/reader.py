"""From a Netica file to a network."""

import json
import re
from collections.abc import Callable, Iterator

from pgmstudio.errors import FileError, StudioError
from pgmstudio.formats.dne.extras import overrides
from pgmstudio.formats.dne.parts import with_netica_parts
from pgmstudio.formats.dne.standard import Contents, understood
from pgmstudio.formats.dne.syntax import Block, parse
from pgmstudio.formats.extras.foreign import Property
from pgmstudio.formats.extras.private import PREFIX, Fields
from pgmstudio.formats.extras.properties import Assembly
from pgmstudio.formats.reading import BINARY_ADVICE, Reading
from pgmstudio.graph.spread import at_card_scale
from pgmstudio.model import Network
from pgmstudio.storage.reading import decoded

_BY_STATE = ("state_titles", "state_values", "intervals")


def loads(data: bytes, reading: Reading) -> Network:
    if re.match(rb"(?i)\.?NETA", data):
        raise FileError(BINARY_ADVICE)
    nets = [block for block in parse(decoded(data)) if block.kind == "bnet"]
    if not nets:
        raise FileError("The file holds no model: it has no “bnet” block.")
    for other in nets[1:]:
        reading.omit("models after the file's first", other.name)
    contents = understood(nets[0], reading)
    try:
        net = _assembled(nets[0], contents, reading, overrides)
    except StudioError:
        # Nodes or states were changed in Netica, and what our user fields say of them has no meaning now.
        net = _assembled(nets[0], contents, reading, lambda block, shown: {})
        reading.omit("what pgmstudio had saved in user fields, which no longer fits the model")
    reading.foreign = True
    return at_card_scale(with_netica_parts(net, nets[0], contents))


def _assembled(
    bnet: Block,
    contents: Contents,
    reading: Reading,
    exact: Callable[[Block, Fields], Fields],
) -> Network:
    assembly, fields, variables = Assembly(reading), contents.fields, contents.variables
    names: dict[str, str] = {}
    states: dict[str, dict[str, str]] = {}
    for variable in variables:
        name, shown = variable.block.name, variable.fields
        ours = exact(variable.block, shown)
        names[name], states[name] = ours.get("name") or name, ours.get("states") or {}
        if not (isinstance(names[name], str) and isinstance(states[name], dict)):
            raise FileError(f"The user fields of “{name}” are damaged.")
    for variable in variables:
        name, shown = variable.block.name, variable.fields
        renamed = {key: _renamed(shown[key], states[name]) for key in _BY_STATE if key in shown}
        renamed["routes"] = _renamed(shown.get("routes", {}), names)
        properties = _properties(shown | renamed | exact(variable.block, shown))
        assembly.add_variable(name, list(variable.family.states[-1]), properties)
    for variable in variables:
        assembly.add_table(variable.family, variable.probabilities)
    cases = [
        case
        | {
            "findings": {
                names[node]: _reworded(each, states[node]) for node, each in case["findings"].items()
            }
        }
        for case in fields.get("cases", ())
    ]
    return assembly.network(bnet.name, _properties(fields | {"cases": cases} | exact(bnet, fields)))


def _renamed(by_name: Fields, names: dict[str, str]) -> Fields:
    return {str(names.get(name, name)): value for name, value in by_name.items()}


def _reworded(finding: object, states: dict[str, str]) -> object:
    if isinstance(finding, dict):
        return {"likelihood": _renamed(finding["likelihood"], states)}
    return states.get(finding, finding) if isinstance(finding, str) else finding


def _properties(fields: Fields) -> Iterator[Property]:
    return ((PREFIX + key, json.dumps(value)) for key, value in fields.items() if value is not None)
