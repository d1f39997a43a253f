"""A UAI file as a run of words, in which any white space separates and `#` starts a comment."""

from contextlib import suppress
from itertools import accumulate

from pgmstudio.errors import FileError
from pgmstudio.formats.numbers.tables import floats
from pgmstudio.model import Floats

_MOST_DIGITS = 18


class Words:
    """`taken` is how many have been read. `what` arguments name the word that is expected."""

    def __init__(self, text: str) -> None:
        self.lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        self._words: list[str] = []
        #: By the number of words before it, each comment that follows a word on its line.
        self.comments: dict[int, str] = {}
        for line in self.lines if "#" in text else [text]:
            words, sign, comment = line.partition("#")
            self._words += words.split()
            if sign and words.strip():
                self.comments[len(self._words)] = words[len(words.rstrip()) :] + sign + comment
        self.taken = 0

    @property
    def left(self) -> int:
        return len(self._words) - self.taken

    def word(self, what: str) -> str:
        if not self.left:
            raise FileError(f"The file ends where {what} should be.")
        self.taken += 1
        return self._words[self.taken - 1]

    def whole(self, what: str) -> int:
        word = self.word(what)
        if not (word.isascii() and word.isdigit() and len(word) <= _MOST_DIGITS):
            raise self.fault(f"“{word[:40]}” stands where {what} should be, which is a whole number.")
        return int(word)

    def numbers(self, count: int, what: str) -> Floats:
        if count > self.left:
            raise FileError(f"The file ends in {what}, after {self.left:,} of its {count:,} numbers.")
        try:
            found = floats(self._words[self.taken : self.taken + count])
        except ValueError:
            with suppress(ValueError):
                while True:
                    float(self.word(what))
            raise self.fault(f"“{self._words[self.taken - 1][:40]}” in {what} is not a number.") from None
        self.taken += count
        return found

    def fault(self, message: str) -> FileError:
        """The error for the word that was read last."""
        ends = accumulate(len(line.partition("#")[0].split()) for line in self.lines)
        return FileError(f"Line {1 + sum(end < self.taken for end in ends)}: {message}")
