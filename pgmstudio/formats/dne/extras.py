"""Our private properties, as Netica's user fields."""

import json
from typing import Any

from pgmstudio.formats.dne.syntax import Block, quoted
from pgmstudio.formats.extras.private import PREFIX, Fields, decoded, differences, still_meant


def user_fields(said: Fields, meant: Fields) -> dict[str, str]:
    return {PREFIX + key: quoted(json.dumps(pair)) for key, pair in differences(said, meant).items()}


def overrides(block: Block, said: Fields) -> Fields:
    user = block.part("user")
    extras = {
        name.removeprefix(PREFIX): decoded(user.text(name), f"user field {name}", tuple[Any, Any])
        for name in user.fields
        if name.startswith(PREFIX)
    }
    return still_meant(extras, said)
