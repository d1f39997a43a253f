"""Our private properties, as one user property of GeNIe's, and the user properties of others."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import msgspec

from pgmstudio.errors import FileError, StudioError
from pgmstudio.formats.extras.private import Extras, Fields, decoded, pruned, still_meant
from pgmstudio.formats.native import explained
from pgmstudio.formats.text.xmltree import Element
from pgmstudio.formats.xdsl.markup import Verbatim, element, legal_id

_OURS = "pgmstudio"
_THEIRS = "xdsl property "

T = TypeVar("T")


def extras_of(owner: Element) -> Extras:
    for each in owner.all("PROPERTY"):
        if each.attributes.get("ID") == _OURS:
            found: Extras = decoded(each.text, f"property {_OURS}", Extras)
            return found
    return {}


def user_properties(owner: Element) -> dict[str, str]:
    found = {each.attributes.get("ID", ""): each.text for each in owner.all("PROPERTY")}
    return {_THEIRS + name: text for name, text in found.items() if name not in (_OURS, "")}


def their_elements(verbatim: Verbatim) -> list[Element]:
    names = (key.removeprefix(_THEIRS) for key in verbatim if key.startswith(_THEIRS))
    return [element("property", verbatim[_THEIRS + name], id=legal_id(name)) for name in names]


def our_elements(extras: Extras) -> list[Element]:
    return [element("property", json.dumps(extras), id=_OURS)] if extras else []


def meaning(extras: Extras, key: str, said: object, kind: type[T]) -> T | None:
    """Takes one entry out. It counts only if the file still says what it said."""
    written, meant = extras.pop(key, (None, None))
    return converted(meant, kind) if meant is not None and written == said else None


def converted(value: object, kind: type[T]) -> T:
    try:
        return msgspec.convert(value, kind, str_keys=True)
    except msgspec.ValidationError as error:
        raise FileError(f"In the property {_OURS}: {explained(error)}") from None


def built(make: Callable[[Fields], T], said: Fields, extras: Extras, omit: Callable[[str], None]) -> T:
    """With all the extras that hold, but for those that no longer fit, such as advice on a deleted state."""
    fields = pruned(said)
    holding = still_meant(extras, fields)
    with suppress(StudioError):
        return make(pruned(fields | holding))
    made = make(fields)
    for key, meant in holding.items():
        try:
            made = make(wider := pruned(fields | {key: meant}))
            fields = wider
        except StudioError:
            omit(f"the {key} saved by pgmstudio, since the model has changed")
    return made
