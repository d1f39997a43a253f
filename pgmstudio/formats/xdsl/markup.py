"""XDSL's ways with text and numbers, and elements to bytes."""

import math
import re
from collections.abc import Iterable, Mapping
from html import escape

from pgmstudio.errors import FileError
from pgmstudio.formats.text.identifiers import identifier
from pgmstudio.formats.text.xmltree import Element

#: Details of a file that the studio has no use for but hands back, each under `xdsl <place> <attribute>`.
Verbatim = Mapping[str, str]

_COMMENT = "xdsl comment "
_FORBIDDEN = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def legal_id(text: str) -> str:
    """A letter, then letters, digits and underscores. Letters past ASCII are allowed, and so stay."""
    return text if text[:1].isalpha() and text.replace("_", "").isalnum() else identifier(text)


def element(tag: str, text: str = "", children: Iterable[Element] = (), /, **attributes: str) -> Element:
    """As `xmltree` would give it. Empty attributes are left out."""
    named = {name.upper(): _one_line(value) for name, value in attributes.items() if value}
    return Element(tag.upper(), named, 0, list(children), _allowed(text).strip())


def ready(text: str) -> Element:
    """Stands for markup that is written already."""
    return Element("", {}, 0, [], text)


def _allowed(text: str) -> str:
    return text if text.isprintable() else _FORBIDDEN.sub("", text)


def _one_line(text: str) -> str:
    return text if text.isprintable() else re.sub("[\t\n]", " ", _allowed(text))


def prose(tag: str, text: str) -> Element:
    """GeNIe writes a line break as a backslash and an n."""
    return element(tag, text.replace("\n", "\\n"))


def prose_in(parent: Element, tag: str) -> str:
    return "\n".join(parent.texts(tag)).replace("\\n", "\n")


def words(parent: Element, tag: str) -> list[str]:
    found = parent.texts(tag)
    return (found[0] if len(found) == 1 else parent.one(tag).text).split() if found else []


def numbers(parent: Element, tag: str, infinite: bool = False) -> list[float]:
    values = []
    for word in words(parent, tag):
        try:
            values.append(value := float(word))
        except ValueError:
            value = math.nan
        if math.isnan(value) or (math.isinf(value) and not infinite):
            raise FileError(f"<{tag.lower()}> holds “{word[:40]}”, which is not a number.")
    return values


def id_of(owner: Element) -> str:
    if not (found := owner.attributes.get("ID", "").strip()):
        raise FileError(f"<{owner.tag.lower()}> has no id.")
    return found


def kept(owner: Element, place: str, usual: Mapping[str, str]) -> dict[str, str]:
    """Those of the attributes named in `usual` that have another value."""
    found = {}
    for name, default in usual.items():
        if (value := owner.attributes.get(name.upper(), "")) != default:
            found[f"xdsl {place} {name}"] = value
    return found


def handed_back(verbatim: Verbatim, place: str, usual: Mapping[str, str]) -> dict[str, str]:
    if not verbatim:
        return dict(usual)
    return {name: verbatim.get(f"xdsl {place} {name}", value) for name, value in usual.items()}


def opening_comments(root: Element) -> dict[str, str]:
    """Often the file's licence."""
    return {f"{_COMMENT}{number}": text for number, text in enumerate(root.comments, 1)}


def comments_handed_back(verbatim: Verbatim) -> tuple[str, ...]:
    """XML lets no comment hold two hyphens together, or end in one."""
    texts = (text for key, text in verbatim.items() if key.startswith(_COMMENT))
    return tuple(re.sub(r"-(?=-|\Z)", "- ", _allowed(text)) for text in texts)


def markup(each: Element, margin: str = "") -> str:
    if not (tag := each.tag.lower()):
        return margin + each.text.replace("\n", "\n" + margin)
    opening = f"{margin}<{tag}"
    for name, value in each.attributes.items():
        opening += f' {name.lower()}="{value if value.isalnum() else escape(value)}"'
    if each.children:
        inner = margin + "\t"
        return "\n".join(
            [f"{opening}>", *[markup(child, inner) for child in each.children], f"{margin}</{tag}>"]
        )
    return f"{opening}>{escape(text, quote=False)}</{tag}>" if (text := each.text) else f"{opening} />"
