"""When two spellings mean the same."""

import re
import unicodedata
from collections.abc import Callable, Iterable

from pgmstudio.data.choices import Choices

# Not “None” or “-”, which often mean that something was looked for and not found.
_MISSING_MARKS = frozenset({"", "?", "*", ".", "na", "n/a", "#n/a", "<na>", "nan", "null"})
# A workbook's error cells hold no value. Saved as text, they must mean the same.
_SHEET_ERRORS = frozenset({"#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"})
_YES = dict.fromkeys(("true", "yes", "y"), True)
_NO = dict.fromkeys(("false", "no"), False)


def folded(text: str) -> str:
    """Without regard to letter case, surrounding spaces or the way accents are stored."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def unpunctuated(text: str) -> str:
    """A value, without regard to a full stop or the like after its last letter either."""
    return re.sub(r"(?<=[^\W\d]) ?[.,;]+$", "", folded(text))


def squeezed(text: str) -> str:
    """A heading, without regard to how its words are joined either."""
    return re.sub(r"(?<=\w)[ _.-]+(?=[^\W\d])|[ _]", "", folded(text))


def truth_among(texts: Iterable[str]) -> Callable[[str], bool | None]:
    """Reads yes and no, however they are spelt. Where nothing says yes, “N” may be north or normal."""
    truths = _YES | _NO | ({"n": False} if _YES.keys() & map(unpunctuated, texts) else {})
    return lambda text: truths.get(unpunctuated(text))


def missing_marks(choices: Choices) -> frozenset[str]:
    return _MISSING_MARKS | _SHEET_ERRORS | {folded(mark) for mark in choices.missing}
