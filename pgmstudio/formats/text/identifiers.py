"""Stand-ins for names that a format forbids."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence

_SIGNS = {"<=": "le", ">=": "ge", "≤": "le", "≥": "ge", "<": "lt", ">": "gt", "+": "plus", "%": "pct"}


def ascii_word(text: str) -> str:
    """Letters, digits and underscores that still recall the text: “<5” gives “lt_5”, “Fièvre” “Fievre”."""
    if text.isascii() and text.replace("_", "x").isalnum():
        return text
    text = re.sub(r"^\s*-(?=\d)", "minus ", text)
    for sign, word in _SIGNS.items():
        text = text.replace(sign, f" {word} ")
    bare = "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
    return "_".join(re.findall(r"\w+", bare, re.ASCII)) or "x"


def identifier(text: str, most: int | None = None) -> str:
    """A letter, then letters, digits or underscores. If cut to `most`, it keeps the number that ends it."""
    word = ascii_word(text)
    word = word if word[0].isalpha() else f"x{word}"
    if most is None or len(word) <= most:
        return word
    ending = found[0] if (found := re.search(r"_\d{1,9}\Z", word)) else ""
    return word[: most - len(ending)] + ending


def single_line(text: str) -> str:
    """With one blank for each run of white space and unprintable characters."""
    printable = text if text.isprintable() else "".join(char if char.isprintable() else " " for char in text)
    return " ".join(printable.split())


def stand_ins(names: Sequence[str], legal: Callable[[str], str]) -> dict[str, str]:
    """A distinct stand-in for each name. `legal` gives a name that the format allows; such names stay."""
    wanted = {name: legal(name) for name in names}
    if tuple(wanted.values()) == names:
        return wanted
    taken = {name for name in names if wanted[name] == name}
    tried: Counter[str] = Counter()
    for name, stem in wanted.items():
        if stem != name:
            while wanted[name] in taken:
                tried[stem] += 1
                wanted[name] = legal(f"{stem}_{tried[stem] + 1}")
            taken.add(wanted[name])
    return wanted
