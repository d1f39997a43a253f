"""Our private properties, as Netica's user fields. A checksum stands for what the standard field said."""

import json
import zlib

from pgmstudio.formats.dne.syntax import Block, quoted
from pgmstudio.formats.extras.private import PREFIX, Fields, decoded, differences


def user_fields(said: Fields, meant: Fields) -> dict[str, str]:
    return {
        PREFIX + key: quoted(f"{_checksum(said.get(key))} {json.dumps(value)}")
        for key, (_, value) in differences(said, meant).items()
    }


def overrides(block: Block, said: Fields) -> Fields:
    """The fields that nobody has changed since. None takes a field away."""
    user, found = block.part("user"), {}
    for name in user.fields:
        if (key := name.removeprefix(PREFIX)) != name:
            checksum, _, text = user.text(name).partition(" ")
            value = decoded(text, f"user field {name}")
            if checksum == _checksum(said.get(key)):
                found[key] = value
    return found


def _checksum(value: object) -> str:
    return f"{zlib.crc32(json.dumps(value, sort_keys=True).encode()):08x}"
