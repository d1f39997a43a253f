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
from pgmstudio.formats.schema import conversion, records
from pgmstudio.model import Network, Node, Table

PREFIX = "pgmstudio_"
#: Some fields of a record, in JSON's types.
Fields = dict[str, Any]
#: By field: what the file said, and what was meant. None is the field's default.
Extras = dict[str, tuple[Any, Any]]

#: The fields that are just text. Every format but UAI keeps them, in its own places or in private ones.
WORDS = ("title", "description", "source", "role")

_DEFAULTS = {
    each.name: each.default_factory() if each.default_factory is not MISSING else each.default
    for each in fields(Node)
    if each.name not in ("name", "states", "parents", "distribution", "position", *WORDS)
}
_words, _others, _UNSET = attrgetter(*WORDS), attrgetter(*_DEFAULTS), tuple(_DEFAULTS.values())


def has_only_words(node: Node) -> bool:
    """Whether it has only names, parents, plain numbers and perhaps `WORDS` and a position."""
    return _others(node) == _UNSET and conversion.is_plain(node.distribution)


def is_bare(node: Node) -> bool:
    """Whether it lacks even `WORDS`, as in most large files."""
    return not any(_words(node)) and has_only_words(node)


def node_fields(net: Network, node: Node) -> Fields:
    """All but what every format has a place for: its name, states, parents and a table's rows."""
    if has_only_words(node):
        said: Fields = {key: str(text) for key, text in zip(WORDS, _words(node), strict=True) if text}
        return said if node.position is None else said | {"position": [*map(float, node.position)]}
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
    """Without what is empty. Zero and False say something."""
    return {key: value for key, value in given.items() if value or value == 0}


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
