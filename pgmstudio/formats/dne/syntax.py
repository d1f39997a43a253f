"""The grammar of Norsys's DNET-1: named blocks of `field = value;` that nest and may inherit."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from pgmstudio.errors import FileError, TooLarge
from pgmstudio.formats.reading import at_line
from pgmstudio.formats.text.identifiers import identifier
from pgmstudio.formats.text.scanner import C_COMMENTS, STRING, Scanner
from pgmstudio.limits import MAX_NESTING

_LONG_STRING = re.compile(rf'"(?:[^"\\]++|\\(?s:.))*+"?|{C_COMMENTS}')
#: A backslash ends the line, the indent is skipped, and `\|` shows where blanks count again.
_LINE_BREAK = re.compile(r"\\\n\s*+(?:\\\|)?|\\.|\n")
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|.)")
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "|": ""}
_ESCAPES = str.maketrans({"\n": r"\n", "\t": r"\t", "\r": r"\r", '"': r"\"", "\\": "\\\\"})
_INLINE_BLOCK = re.compile(r"(?:\s*+\w*+\s*+\{)?")
_ITEM = re.compile(rf'((?:[^",]++|{STRING})*+)(?:,|\Z)')
_MAX_FIELDS = 1000
_SPELT = {"nodeset": "NodeSet", "nodes": "Nodes", "color": "Color"}


@dataclass
class Block:
    """Such as `node Rain {…}`. The kind and the fields' names are in lower case; values are raw text."""

    kind: str
    name: str
    fields: dict[str, str] = field(default_factory=dict)
    blocks: list["Block"] = field(default_factory=list)
    #: The file's own spelling of the kind and of the fields' names, where that has capitals.
    spelt: dict[str, str] = field(default_factory=dict)
    #: Of a block that is a field's value, such as `nodefont = font {…}`, all that stands before the brace.
    heading: str = ""

    def within(self, *kinds: str) -> Iterator["Block"]:
        return (block for block in self.blocks if block.kind in kinds)

    def part(self, kind: str) -> "Block":
        """The first block of a kind, or an empty one."""
        return next(self.within(kind), Block(kind, ""))

    def word(self, key: str, default: str = "") -> str:
        return self.fields.get(key, default).upper()

    def text(self, key: str) -> str:
        return text_of(self.fields.get(key, ""))

    def items(self, key: str) -> list[str]:
        """A list's entries, whatever its nesting. An empty slot is empty text."""
        value = self.fields.get(key, "")
        if '"' in value:
            inner = value.removeprefix("(").removesuffix(")")
            return [text_of(item.strip()) for item in _ITEM.findall(inner + ",")[:-1]]
        bare = value.replace("(", " ").replace(")", " ").strip()
        return [item.strip() for item in bare.split(",")] if bare else []

    def numbers(self, key: str) -> list[float]:
        try:
            return [float(item) for item in self.items(key) if item]
        except ValueError:
            raise FileError(f"The field “{key}” of “{self.name}” must hold numbers only.") from None


def parse(text: str) -> list[Block]:
    """The outermost blocks of a file."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    scanner = Scanner(_LONG_STRING.sub(_on_one_line, text), C_COMMENTS)
    with at_line(scanner.line):
        return _body(scanner, Block("file", ""), {}, 0).blocks


def text_of(value: str) -> str:
    if not value.startswith('"'):
        return value
    return "".join(_ESCAPE.sub(_unescaped, piece[1:-1]) for piece in re.findall(STRING, value))


def id_name(text: str) -> str:
    """An IDname: a letter, then letters, digits or underscores, 30 characters at most."""
    return identifier(text, 30)


def quoted(text: str) -> str:
    """Text that is all ASCII, as a string."""
    return f'"{text.translate(_ESCAPES)}"'


def listed(items: Iterable[str]) -> str:
    return f"({', '.join(items)})"


def written(block: Block, indent: str = "") -> str:
    spelt, inner = _SPELT | block.spelt, "" if block.kind == "bnet" else indent + "\t"
    heading = block.heading or f"{spelt.get(block.kind, block.kind)} {block.name}"
    gap = "\n" * (block.kind == "bnet")
    lines = [f"{inner}{spelt.get(key, key)} = {value};" for key, value in block.fields.items()]
    lines += [gap + written(part, inner) for part in block.blocks if part.fields or part.blocks]
    return "\n".join([f"{indent}{heading} {{", *lines, f"{inner}}};"])


def _body(scanner: Scanner, block: Block, classes: dict[str, Block], depth: int) -> Block:
    if depth > MAX_NESTING:
        raise TooLarge(f"Blocks are nested more than {MAX_NESTING} deep.")
    end = "}" if depth else ""
    while (word := (spelling := scanner.take()).lower()) != end:
        if word == ";":
            continue
        if not word:
            raise FileError(f"The file ends inside “{block.name or block.kind}”.")
        if not word.isidentifier():
            raise FileError(f"Expected the name of a field, but found “{word[:40]}”.")
        following = scanner.take()
        if following != "=":
            if word == "define":
                defined = _block(scanner, following.lower(), scanner.take(), classes, depth)
                classes[defined.name] = defined
            else:
                block.blocks.append(_block(scanner, word, following, classes, depth))
                block.blocks[-1].spelt[word] = spelling
        elif opening := scanner.match(_INLINE_BLOCK)[0]:
            inline = Block(word, "", heading=f"{spelling} = {opening[:-1].strip()}")
            block.blocks.append(_body(scanner, inline, classes, depth + 1))
        else:
            if spelling != word:
                block.spelt[word] = spelling
            value = scanner.until(";").strip()
            if "=" in value and "=" in re.sub(STRING, "", value):
                raise FileError(f"The field “{word}” of “{block.name}” needs a semicolon at its end.")
            if block.fields.setdefault(word, value) != value:
                raise FileError(f"“{block.name}” has the field “{word}” twice.")
    return block


def _block(scanner: Scanner, kind: str, name: str, classes: dict[str, Block], depth: int) -> Block:
    if name == "{":
        return _body(scanner, Block(kind, ""), classes, depth + 1)
    bases = []
    if scanner.expect("{", "(") == "(":
        for base in dict.fromkeys(scanner.until(")").replace(",", " ").split()):
            if base not in classes:
                raise FileError(f"“{name}” inherits from “{base}”, which is not defined before it.")
            bases.append(classes[base])
        scanner.expect("{")
    block = _body(scanner, Block(kind, name), classes, depth + 1)
    own = set(block.fields)
    for inherited in bases:
        for key, value in inherited.fields.items():
            if key not in own and block.fields.setdefault(key, value) != value:
                raise FileError(f"“{name}” inherits two different values for “{key}”. Give it its own.")
        block.blocks += inherited.blocks
        block.spelt |= inherited.spelt
        # Classes that inherit from each other could otherwise double in size with every line.
        if len(block.fields) + len(block.blocks) > _MAX_FIELDS:
            raise TooLarge(f"“{name}” inherits more than {_MAX_FIELDS:,} fields.")
    return block


def _on_one_line(found: re.Match[str]) -> str:
    """A string's line ends move behind it, so that lines keep their numbers."""
    text = found[0]
    if text[0] != '"' or "\n" not in text:
        return text
    joined = _LINE_BREAK.sub(lambda part: {"\n": r"\n", "\\\n": ""}.get(part[0][:2], part[0]), text)
    return joined + "\n" * text.count("\n")


def _unescaped(found: re.Match[str]) -> str:
    code = found[1]
    return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPED.get(code, code)
