"""What a format has no place for travels in private properties, which other programs keep or pass over.

Where another program can edit the same field, the property holds what the file's own fields said when it was
written, beside what was meant. Once they say something else, someone has changed them there, and they win.
"""

from collections.abc import Mapping
from dataclasses import MISSING, fields
from operator import attrgetter
from typing import Any

import msgspec

from pgmstudio.errors import FileError
from pgmstudio.formats import conversion, records
from pgmstudio.model import Network, Node, Table

PREFIX = "pgmstudio_"
#: Some fields of a record, in JSON's types.
Fields = dict[str, Any]
#: By field: what the file said, and what was meant. None is the field's default.
Extras = dict[str, tuple[Any, Any]]

_DEFAULTS = {
    each.name: each.default_factory() if each.default_factory is not MISSING else each.default
    for each in fields(Node)
    if each.name not in ("name", "states", "parents", "distribution", "position")
}
_optional, _UNSET = attrgetter(*_DEFAULTS), tuple(_DEFAULTS.values())
_EMPTY: tuple[object, ...] = (None, "", [], {}, ())


def is_bare(node: Node) -> bool:
    """Whether it has only names, parents, plain numbers and perhaps a position, as in most large files."""
    return conversion.is_plain(node.distribution) and _optional(node) == _UNSET


def node_fields(net: Network, node: Node) -> Fields:
    """All but what every format has a place for: its name, states, parents and a table's rows."""
    if is_bare(node):
        return {} if node.position is None else {"position": [*map(float, node.position)]}
    found = conversion.as_plain(conversion.node_record(net, node))
    for key in ("name", "states", "parents"):
        found.pop(key, None)
    if isinstance(node.distribution, Table):
        del found["distribution"]["kind"], found["distribution"]["rows"]
    return pruned(found)


def network_fields(net: Network) -> Fields:
    found = conversion.as_plain(conversion.network_record(net))
    return {key: value for key, value in found.items() if key not in records.HEADER}


def with_rows(distribution: Fields) -> Fields:
    """A distribution from `node_fields` as a whole record again, in which a table has no rows yet."""
    return (
        distribution if "kind" in distribution else {"kind": "table", "rows": records.NO_ROWS} | distribution
    )


def pruned(given: Mapping[str, Any]) -> Fields:
    return {key: value for key, value in given.items() if value not in _EMPTY}


def differences(said: Fields, meant: Fields) -> Extras:
    if (said := pruned(said)) == (meant := pruned(meant)):
        return {}
    said, meant = _as_read(said), _as_read(meant)
    return {key: (said.get(key), meant.get(key)) for key in said | meant if said.get(key) != meant.get(key)}


def still_meant(extras: Extras, said: Fields) -> Fields:
    """The fields that nobody has changed since. None takes a field away."""
    said = _as_read(pruned({key: said.get(key) for key in extras}))
    return {key: meant for key, (written, meant) in extras.items() if said.get(key) == written}


def decoded(text: str, place: str, kind: Any = Any) -> Any:
    try:
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, RecursionError):
        raise FileError(f"The {place} is damaged.") from None


def _as_read(given: Fields) -> Fields:
    again: Fields = msgspec.json.decode(msgspec.json.encode(given, enc_hook=float))
    return again
