"""The bundled models."""

from functools import cache
from importlib.resources import files

_PACKAGE = "pgmstudio.sample_networks"


@cache
def sample_names() -> tuple[str, ...]:
    names = (entry.name for entry in files(_PACKAGE).iterdir())
    return tuple(sorted(name.removesuffix(".json") for name in names if name.endswith(".json")))


def sample_bytes(name: str) -> bytes:
    return files(_PACKAGE).joinpath(f"{name}.json").read_bytes()
