"""Errors that say where in a file they arose."""

from collections.abc import Callable
from dataclasses import dataclass

from pgmstudio.errors import StudioError


# A class, since readers enter it for every element and `contextmanager` takes several times as long.
@dataclass(slots=True)
class at_line:
    """Errors raised inside are given a line, which is counted only then."""

    line: Callable[[], int]

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, StudioError):
            raise type(error)(f"Line {self.line()}: {error}") from None
