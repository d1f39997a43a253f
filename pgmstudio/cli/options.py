"""Arguments and options that several commands share, singly or as a group."""

from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Annotated, Any

from typer import Argument, Option

Model = Annotated[str, Argument(metavar="MODEL", help="A model file, or an example such as alarm.")]
By = Annotated[
    str | None, Option("--by", metavar="COLUMN", help="The column that tells several sequences apart.")
]
AsJson = Annotated[bool, Option("--json", help="Print JSON, with numbers in full.")]


def spread(command: Callable[..., None], last: str = "") -> Callable[..., None]:
    """Offers the fields of each dataclass that a command takes as options. Those of `last` end the help."""
    own = signature(command, eval_str=True).parameters
    groups: dict[str, Any] = {
        name: each.annotation for name, each in own.items() if is_dataclass(each.annotation)
    }
    fields = {name: signature(group, eval_str=True).parameters for name, group in groups.items()}
    offered = [
        each.replace(kind=Parameter.KEYWORD_ONLY)
        for name in sorted(own, key=last.__eq__)
        for each in fields.get(name, {name: own[name]}).values()
    ]

    @wraps(command)
    def gathering(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{field: given.pop(field) for field in fields[name]})
        command(**given)

    gathering.__annotations__ = {each.name: each.annotation for each in offered}
    gathering.__signature__ = Signature(offered)  # type: ignore[attr-defined]
    return gathering
