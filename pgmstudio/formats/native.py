"""The native format: JSON that is stable and readable in a diff, with one table row to a line."""

import json
import re
from contextlib import suppress
from typing import Any

import msgspec

from pgmstudio.errors import FileError, TooLarge, suggest
from pgmstudio.formats.numbers.tables import Family
from pgmstudio.formats.reading import Reading
from pgmstudio.formats.schema import conversion
from pgmstudio.formats.schema.kinds import RECORDS
from pgmstudio.formats.schema.records import VERSION, NetworkRecord, NodeRecord, TableRecord
from pgmstudio.formats.schema.strict import Record
from pgmstudio.formats.writing import row_texts
from pgmstudio.limits import MAX_NESTING, check_node_count, check_table_shape
from pgmstudio.model import Distribution, Network, Node, Table
from pgmstudio.model.lattices import is_as_generated
from pgmstudio.model.node import first_repeat

_INDENT = "  "
_encode = json.JSONEncoder(ensure_ascii=False).encode


class _Header(msgspec.Struct):
    """What every version of the format begins with."""

    format: Any = None
    version: Any = None


def dumps(net: Network) -> bytes:
    nodes = (conversion.node_record(net, node, _rows) for node in (() if is_as_generated(net) else net))
    return (_laid_out(conversion.as_plain(conversion.network_record(net, nodes))) + "\n").encode()


def loads(data: bytes, reading: Reading | None = None) -> Network:
    record = _decoded(data)
    check_node_count(len(record.nodes))
    states = {node.name: node.states for node in record.nodes}
    if len(states) < len(record.nodes):
        raise FileError(f"There are two nodes named “{first_repeat(node.name for node in record.nodes)}”.")
    shadows = {node.name for node in record.nodes if node.previous}
    return conversion.network_of(record, (_node(node, states, shadows, reading) for node in record.nodes))


def too_new(data: bytes) -> list[str]:
    """A sentence, if the file is in a later version of the format."""
    with suppress(msgspec.DecodeError, RecursionError, UnicodeDecodeError):
        header = msgspec.json.decode(data, type=_Header)
        if header.format == "pgmstudio" and isinstance(header.version, int) and header.version > VERSION:
            return [f"It is in version {header.version} of the format."]
    return []


def schema() -> str:
    """The JSON Schema that ships as resources/network.schema.json."""
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(dialect | msgspec.json.schema(NetworkRecord), indent=2) + "\n"


def _rows(table: Table) -> msgspec.Raw:
    return msgspec.Raw("[" + "],\n[".join(row_texts(table, ", ")) + "]")


def _laid_out(value: Any, margin: str = "") -> str:
    """JSON with a line for each field, each table row and each member of a list of records."""
    if type(value) is str:
        return _encode(value)
    if type(value) is tuple and all(type(item) is str for item in value):
        # Names, which most lists are, go several times faster one by one.
        return f"[{', '.join(map(_encode, value))}]"
    inner = margin + _INDENT
    if isinstance(value, msgspec.Raw):
        brackets, lines = "[]", [bytes(value).decode().replace("\n", "\n" + inner)]
    elif isinstance(value, dict):
        brackets, lines = "{}", [f"{_encode(key)}: {_laid_out(item, inner)}" for key, item in value.items()]
    elif isinstance(value, list | tuple) and value and isinstance(value[0], dict):
        brackets, lines = "[]", [_laid_out(item, inner) for item in value]
    else:
        return _encode(value)
    return f"{brackets[0]}\n{inner}" + f",\n{inner}".join(lines) + f"\n{margin}{brackets[1]}"


def _decoded(data: bytes) -> NetworkRecord:
    try:
        data = data.decode(json.detect_encoding(data)).encode()
        _check_header(msgspec.json.decode(data, type=_Header))
        return msgspec.json.decode(data, type=NetworkRecord)
    except UnicodeDecodeError as error:
        raise FileError(f"Line {_line(data, error.start)}: The text is not in UTF-8.") from None
    except RecursionError:
        raise TooLarge(f"The file is nested more than {MAX_NESTING} deep.") from None
    except msgspec.ValidationError as error:
        raise FileError(explained(error)) from None
    except msgspec.DecodeError as error:
        found = re.fullmatch(r"(.*) \(byte (\d+)\)", str(error))
        cause, offset = (found[1], int(found[2])) if found else (str(error), len(data))
        raise FileError(f"Line {_line(data, offset)}: {cause}.") from None


def _check_header(header: _Header) -> None:
    if header.format != "pgmstudio":
        raise FileError('This JSON is not a pgmstudio model, which begins with "format": "pgmstudio".')
    if isinstance(header.version, int) and header.version > VERSION:
        raise FileError(
            f"The file is in version {header.version} of the format, and this pgmstudio reads up to "
            f"version {VERSION}. Update pgmstudio to open it."
        )


def explained(error: msgspec.ValidationError) -> str:
    """msgspec's complaint, with the nearest field to a mistyped one."""
    cause, _, place = str(error).partition(" - at ")
    hint = ""
    if unknown := re.fullmatch("Object contains unknown field `(.*)`", cause):
        fields = (name for kind in (*Record.__subclasses__(), *RECORDS) for name in kind.__struct_fields__)
        cause = f"The field “{unknown[1]}” is unknown"
        hint = suggest(unknown[1], (name for name in fields if name != unknown[1]))
    return (f"At {place.replace('$.', '')}: " if place else "").replace("`", "") + f"{cause}.{hint}"


def _line(data: bytes, offset: int) -> int:
    return data.count(b"\n", 0, offset) + 1


def _node(
    record: NodeRecord, states: dict[str, tuple[str, ...]], shadows: set[str], reading: Reading | None
) -> Node:
    first = None
    if record.first is not None:
        parents = tuple(parent for parent in record.parents if parent not in shadows)
        start = msgspec.structs.replace(record, parents=parents, distribution=record.first)
        try:
            first = _distribution(start, states, reading)
        except FileError as error:
            raise type(error)(f"At the first step: {error}") from None
    return conversion.node_of(record, _distribution(record, states, reading), first)


def _distribution(
    record: NodeRecord, states: dict[str, tuple[str, ...]], reading: Reading | None
) -> Distribution:
    family = Family(record.name, record.parents, states, reading, continuous=conversion.is_linear(record))
    if not isinstance(record.distribution, TableRecord):
        return conversion.kind_of(record.distribution, family)
    text = bytes(record.distribution.rows)
    check_table_shape(record.name, [text.count(b",") + 1])
    try:
        rows = msgspec.json.decode(text, type=list[list[float]])
    except msgspec.ValidationError as error:
        raise FileError(f"In the rows of “{record.name}”: {explained(error).replace('$', '')}") from None
    table = conversion.table_of(record.distribution, family.from_rows(rows), record.name)
    return family.marked(table)
