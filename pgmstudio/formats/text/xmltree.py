"""XML as a tree that knows its lines. Nothing outside the file is ever opened."""

from contextlib import AbstractContextManager
from functools import cache
from xml.parsers import expat

import msgspec

from pgmstudio.errors import FileError, StudioError, TooLarge
from pgmstudio.formats.reading import at_line
from pgmstudio.limits import MAX_NESTING

#: How much text entities may add to a file.
_MAX_EXPANSION = 2**20


class Element(msgspec.Struct, gc=False):
    """Tags and attribute names are in upper case, without a namespace. `text` is stripped."""

    tag: str
    attributes: dict[str, str]
    line: int
    children: list["Element"]
    text: str = ""
    #: Only for the root: the comments that stand above it.
    comments: tuple[str, ...] = ()

    def all(self, tag: str) -> list["Element"]:
        return [child for child in self.children if child.tag == tag]

    def texts(self, tag: str) -> list[str]:
        return [child.text for child in self.children if child.tag == tag]

    def one(self, tag: str) -> "Element":
        if len(found := self.all(tag)) != 1:
            raise FileError(f"<{self.tag}> needs one <{tag}> but has {len(found) or 'none'}.")
        return found[0]

    def locating(self) -> AbstractContextManager[None]:
        return at_line(lambda: self.line)


def parse(data: bytes) -> Element:
    parser = expat.ParserCreate()
    parser.buffer_text = True
    tag_of = cache(lambda tag: tag.rpartition(":")[2].upper())
    # The open elements, the pieces of their text, and where among these each element's begin.
    path, pieces, firsts = [Element("", {}, 1, [])], list[str](), list[int]()
    comments: list[str] = []
    # Only what a DTD declares, an entity or an attribute's default, can make a file grow.
    entities, room = False, len(data) + _MAX_EXPANSION

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(path) > MAX_NESTING:
            raise TooLarge(
                f"Line {parser.CurrentLineNumber}: The file is nested more than {MAX_NESTING} deep."
            )
        # An entity can hold elements as well as text.
        if entities:
            spend(len(tag) + 3 + sum(map(len, attributes.values())))
        if attributes:
            attributes = {name.upper(): value for name, value in attributes.items()}
        element = Element(tag_of(tag), attributes, parser.CurrentLineNumber, [])
        path[-1].children.append(element)
        path.append(element)
        firsts.append(len(pieces))

    def end(_: str) -> None:
        element, first = path.pop(), firsts.pop()
        if first < len(pieces):
            element.text = "".join(pieces[first:]).strip()
            del pieces[first:]

    def expanded(piece: str) -> None:
        spend(len(piece))
        pieces.append(piece)

    def spend(size: int) -> None:
        nonlocal room
        if (room := room - size) < 0:
            raise TooLarge(
                f"Line {parser.CurrentLineNumber}: Entities add more than the limit of 1 MB of text."
            )

    def declared(*_: object) -> None:
        nonlocal entities
        entities, parser.CharacterDataHandler = True, expanded

    def commented(text: str) -> None:
        if not path[0].children:
            comments.append(text)

    def outside(*_: object) -> int:
        raise FileError(f"Line {parser.CurrentLineNumber}: An entity refers to text outside this file.")

    parser.StartDoctypeDeclHandler = declared
    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CommentHandler = commented
    parser.CharacterDataHandler = pieces.append
    parser.ExternalEntityRefHandler = parser.SkippedEntityHandler = outside
    try:
        parser.Parse(data, True)
    except StudioError:
        raise
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        if not data[max(0, parser.ErrorByteIndex) :][:1].isascii():
            cause = "a character does not fit the encoding that line 1 declares. Save and declare it as UTF-8"
        raise FileError(
            f"Line {error.lineno}, column {error.offset + 1}: The XML is broken: {cause}."
        ) from None
    except (LookupError, ValueError):
        raise FileError(
            "Line 1: The file declares an encoding that cannot be read. Save it as UTF-8."
        ) from None
    path[0].children[0].comments = tuple(comments)
    # The parser and its handlers refer to each other, and would keep the tree until the next collection.
    return path[0].children.pop()
