"""Errors that users cause and can mend. Their messages are written to be shown as they are."""

from collections.abc import Iterable
from difflib import get_close_matches


class StudioError(ValueError):
    """Bad input of any kind."""


class ModelError(StudioError):
    """A network, an edit or a finding that makes no sense."""


class FileError(StudioError):
    """A file that cannot be read or written. The message gives the file, the place and the cause."""


class BadRows(FileError):
    """A table with rows that are missing, repeated or no probabilities. Reading with `repair` mends them."""


class LossyFormat(FileError):
    """A save that was refused because the format would drop or change part of the model."""


class UnclearColumn(StudioError):
    """A column of data that needs a decision: which node it is, or that it holds counts or is ignored."""


class UnclearValue(StudioError):
    """A cell of data that needs a decision: which state or number it is, or that it is missing."""


class TooLarge(StudioError):
    """A job that is past a stated limit, refused before its memory is allocated."""


class ImpossibleFindings(StudioError):
    """Findings of probability zero. `clash` names nodes whose findings cannot all hold, none to spare."""

    def __init__(self, message: str, clash: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.clash = clash


class NotCarriedOver(UserWarning):
    """Something in a file that the model read from it lacks."""


def suggest(text: str, choices: Iterable[str]) -> str:
    """A sentence that offers the choice nearest to a mistyped name, or nothing if none is near."""
    folded = {choice.casefold(): choice for choice in choices}
    nearest = get_close_matches(text.casefold(), folded, n=1)
    return f" Did you mean “{folded[nearest[0]]}”?" if nearest else ""
