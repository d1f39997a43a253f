"""The tokenizer of the brace-style formats.

Nearly all of a large file is numbers, so a reader takes whole runs of them as text and parses them in bulk.
"""

import re
from collections.abc import Sequence
from contextlib import suppress

import msgspec

from pgmstudio.errors import FileError, suggest

#: The closing quote is optional so that a line full of unclosed strings is still scanned only once.
STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
C_COMMENTS = r"//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)"

_TOKEN = re.compile(rf'\s*+({STRING}|[^\s"(){{}}\[\];,|=]++|\S|\Z)')
_WORD = re.compile(rf'{STRING}|[^\s",]+')
_RUNS = {end: re.compile(rf'((?:[^"{{}};\{end}]++|{STRING})*+)(\{end}?)') for end in "{});]"}
_JSON_ROWS = msgspec.json.Decoder(list[list[float]])


class Scanner:
    """A cursor in a text. `comments` is the format's pattern for them."""

    def __init__(self, text: str, comments: str) -> None:
        self._text = uncommented(text, comments)
        #: Where the cursor is, and where the last thing taken began.
        self.offset = self.start = 0

    def take(self) -> str:
        """The next word, string or sign, or nothing at the end."""
        found = _TOKEN.match(self._text, self.offset)
        assert found is not None
        self.start, self.offset = found.span(1)
        return found[1]

    def expect(self, *choices: str) -> str:
        """The next token, which must be one of these, in any letter case. "" stands for the end."""
        token = self.take()
        if token.lower() not in choices:
            wanted = " or ".join(f"“{choice}”" for choice in choices if choice)
            found = f"found “{token[:40]}”" if token else "the file ends"
            raise FileError(f"Expected {wanted}, but {found}.{suggest(token, filter(None, choices))}")
        return token.lower()

    def match(self, pattern: re.Pattern[str]) -> re.Match[str]:
        """Takes a pattern that cannot fail, because it may be empty."""
        found = pattern.match(self._text, self.offset)
        assert found is not None
        self.start, self.offset = found.span()
        return found

    def repeated(self, pattern: re.Pattern[str]) -> list[tuple[str, ...]]:
        """Takes the pattern for as long as it comes next, and gives the groups of each match."""
        found = list(iter(pattern.scanner(self._text, self.offset).match, None))  # type: ignore[attr-defined]
        if found:
            self.start, self.offset = found[-1].span()
        return list(map(re.Match.groups, found))

    def until(self, end: str) -> str:
        """All the text up to a closing sign, which is taken too."""
        run = self.match(_RUNS[end])
        if not run[2]:
            self.expect(end)
        return run[1]

    def line(self) -> int:
        """The line of `start`."""
        return self._text.count("\n", 0, self.start) + 1


def uncommented(text: str, comments: str) -> str:
    """With one kind of line ending, and blanks for whatever the pattern `comments` finds outside strings."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    # Searching first is much faster for the large files, which have no comments.
    return re.sub(f"{STRING}|{comments}", _blanked, text) if re.search(comments, text) else text


def words(run: str) -> list[str]:
    """The names or numbers in a run, parted by blanks or commas."""
    if '"' in run:
        return [unquoted(word) for word in _WORD.findall(run)]
    return run.replace(",", " ").split()


def number_rows(runs: Sequence[str]) -> Sequence[Sequence[float | str]]:
    """The numbers in each run: parsed in one call if they are written as in JSON, or else left as text."""
    with suppress(msgspec.DecodeError):
        if len(rows := _JSON_ROWS.decode(f"[[{'],['.join(runs)}]]")) == len(runs):
            return rows
    return [words(run) for run in runs]


def unquoted(text: str) -> str:
    text = text.strip()
    if len(text) > 1 and text.endswith('"') and re.fullmatch(STRING, text):
        return re.sub(r'\\(["\\])', r"\1", text[1:-1])
    return text


def _blanked(found: re.Match[str]) -> str:
    """A string as it is; a comment as a blank that keeps the lines' numbers."""
    return found[0] if found[0][0] == '"' else " " + "\n" * found[0].count("\n")
