"""The properties that other programs put in BIF and XMLBIF files, as fields of our records."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from pgmstudio.formats.reading import Reading

#: A key and its value.
Property = tuple[str, str]
#: No field of a node, but the state that JavaBayes saved as seen.
OBSERVED = "observed"

_TEXTS = {"label": "title", "title": "title", "source": "source", "author": "source"} | dict.fromkeys(
    ("description", "short", "detailed"), "description"
)
_ROLES = {"hypothesis": "diagnosis", "observable": "finding"}
#: These describe the program that wrote the file, and not the model.
_ABOUT_THE_WRITER = {"software", "version", "displaysize"}
_NUMBER = r"\s*([-+]?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?)\s*"
_POSITION = re.compile(rf"\({_NUMBER},{_NUMBER}\)")
#: JavaBayes and aGrUM write these with no equals sign, and the value may hold one.
_BARE = re.compile(r"(?s)\s*(observed|explanation|software|version|author|function|credal-set)\s+(?!=\s)(.*)")


def split(text: str) -> Property:
    found = _BARE.fullmatch(text)
    key, value = found.groups() if found else text.partition("=")[::2]
    return key.strip(), value.strip()


def understood(
    properties: Iterable[Property], name: str, states: Sequence[str] | None, reading: Reading
) -> dict[str, Any]:
    """The fields of a node or, with no `states`, of the network. The `reading` is told of the rest."""
    fields: dict[str, Any] = {}
    for key, value in properties:
        word = key.lower()
        if word in _TEXTS:
            if value not in ("", name, "aGrUM", earlier := fields.get(_TEXTS[word], "")):
                joint = " " if _TEXTS[word] == "title" else "\n\n"
                fields[_TEXTS[word]] = earlier + joint + value if earlier else value
        elif states is not None and (field := _node_field(word, value, states)) is not None:
            # A diagnosis that can also be observed is still a diagnosis.
            fields = field | fields if word == "observable" else fields | field
        elif word not in _ABOUT_THE_WRITER:
            report([(key, value)], None if states is None else name, reading)
    return fields


def report(properties: Iterable[Property], node: str | None, reading: Reading) -> None:
    """Tells of properties that are not read, unless they say nothing, as pgmpy's `weight = None` does."""
    for key, value in properties:
        if key == "credal-set":
            reading.omit("the credal set around the tables", node, standing=True)
        elif (value or key) not in ("", "None"):
            reading.omit(f"the property “{key[:40]}”", node)


def _node_field(key: str, value: str, states: Sequence[str]) -> dict[str, Any] | None:
    if key == "position" and (found := _POSITION.fullmatch(value)):
        return {"position": [float(found[1]), float(found[2])]}
    if key == OBSERVED and value in states:
        return {OBSERVED: value}
    if key == "fault" and value in states:
        return {"faults": [value]}
    if key == "cost" and re.fullmatch(r"\d{1,30}(\.\d*)?", value):
        return {"cost": float(value)}
    if key in _ROLES and value == "true":
        return {"role": _ROLES[key]}
    return {} if key in (*_ROLES, "mandatory") and value == "false" else None
