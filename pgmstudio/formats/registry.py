"""The formats. A new one is a module and an entry here."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import PurePath
from pkgutil import resolve_name
from typing import Any

from pgmstudio.errors import FileError
from pgmstudio.formats.reading import Reading
from pgmstudio.model import Network


@dataclass(frozen=True)
class Format:
    """`extensions` have their dot, and the usual one first. `signature` matches a file's opening.

    A `lossless` format gives every model back whole, so a save need not be read back to find its losses.
    Only a format that is marked `undirected` can hold Markov fields and factor graphs, and likewise
    for `continuous` nodes and `temporal` networks.
    """

    name: str
    extensions: tuple[str, ...]
    signature: bytes
    loads: Callable[[bytes, Reading], Network] | None
    dumps: Callable[[Network], bytes] | None = None
    lossless: bool = False
    undirected: bool = False
    continuous: bool = False
    temporal: bool = False

    @cached_property
    def pattern(self) -> re.Pattern[bytes]:
        return re.compile(self.signature)

    @property
    def writable(self) -> bool:
        return self.dumps is not None


def _from(name: str) -> Callable[..., Any]:
    """The function `module:name`, imported when it is called: reading one format loads no other."""
    function = cache(lambda: resolve_name(f"pgmstudio.formats.{name}"))
    return lambda *arguments: function()(*arguments)


_UAI = rb"(?i)\A(?:\s|#.*+)*+(?:BAYES|MARKOV)(?:\s|#.*+)++\d"
#: The text format's header or its one outer block, or else the mark that opens a binary .neta file.
_DNE = rb"(?i)\A(?:\.?NETA|[^<]{0,200}~->\[DNET|(?:.*+\n)*?[ \t]*+bnet\s++\w++\s*+[{(])"
_PGMPY = rb'\A\s*\{(?s:(?!.*?"format"\s*:\s*"pgmstudio").*?"(?:cpds"\s*:\s*\{|arcs"\s*:\s*\[\s*[\[{]))'

#: The native format is first. A file is read by the first format whose signature it bears.
FORMATS = (
    Format(
        "pgmstudio",
        (".json",),
        rb"\A(?!%s)\s*\{" % _PGMPY,
        _from("native:loads"),
        _from("native:dumps"),
        lossless=True,
        undirected=True,
        continuous=True,
    ),
    Format(
        "GeNIe XDSL",
        (".xdsl",),
        rb"(?is)\A\s*(?=<).*?<smile\b",
        _from("xdsl:loads"),
        _from("xdsl:dumps"),
        temporal=True,
    ),
    Format(
        "XMLBIF",
        (".xml", ".xmlbif", ".bifxml"),
        rb"(?is)\A\s*(?=<).*?<(?:\w+:)?(?:XML)?BIF\b",
        _from("xmlbif:loads"),
        _from("xmlbif:dumps"),
        lossless=True,
    ),
    Format(
        "Hugin NET",
        (".net",),
        rb"(?i)\A(?:\s|%.*+)*+(?:net|class\s++\w++)(?:\s|%.*+)*+\{",
        _from("hugin:loads"),
        _from("hugin:dumps"),
        continuous=True,
    ),
    Format("Netica DNE", (".dne", ".dnet"), _DNE, _from("dne:loads"), _from("dne:dumps")),
    Format(
        "BIF",
        (".bif",),
        rb"(?i)\A(?:.*+\n)*?[ \t]*+(?:network|variable)\b[^{;=]{0,400}\{",
        _from("bif:loads"),
        _from("bif:dumps"),
        lossless=True,
    ),
    Format("UAI", (".uai",), _UAI, _from("uai:loads"), _from("uai:dumps"), undirected=True),
    Format("pgmpy JSON", (".json",), _PGMPY, _from("gaussian_json:loads")),
    Format(
        "DOT",
        (".dot", ".gv"),
        rb"(?i)\A(?:.*+\n)*?[ \t]*+(?:strict\s+)?digraph\b[^{;=]{0,400}\{",
        None,
        _from("dot:dumps"),
        continuous=True,
        undirected=True,
    ),
)

_OPENING_BYTES = 2**18


def recognised(data: bytes) -> Format | None:
    opening = _opening(data)
    return next((each for each in FORMATS if each.loads and each.pattern.match(opening)), None)


def format_of_content(data: bytes) -> Format:
    if found := recognised(data):
        return found
    opening = _opening(data)
    if not opening.strip():
        raise FileError("The file is empty.")
    named = (f"This is a {each.name} file." for each in FORMATS if each.pattern.match(opening))
    known = ", ".join(candidate.name for candidate in FORMATS if candidate.loads)
    raise FileError(f"{next(named, 'This is not a model file.')} The formats that can be read are: {known}.")


def format_of_name(path: PurePath) -> Format:
    """The format in which to save under this name."""
    suffix = PurePath(path.name.lower().removesuffix(".gz")).suffix
    writable = [candidate for candidate in FORMATS if candidate.writable]
    for candidate in writable:
        if suffix in candidate.extensions:
            return candidate
    choices = ", ".join(f"{candidate.extensions[0]} ({candidate.name})" for candidate in writable)
    raise FileError(f"The name's ending chooses the format. End it in one of: {choices}.")


def _opening(data: bytes) -> bytes:
    # Without byte-order marks and zero bytes, a signature looks the same in UTF-16 as in UTF-8.
    return data[:_OPENING_BYTES].lstrip(b"\xef\xbb\xbf\xff\xfe").replace(b"\0", b"").replace(b"\r", b"\n")
