"""What the standard fields of a `bnet` block say, in the terms of our records."""

import math
import re
from dataclasses import dataclass

from pgmstudio.errors import FileError, TooLarge
from pgmstudio.formats.dne import drawing
from pgmstudio.formats.dne.levels import States, states_of
from pgmstudio.formats.dne.numbers import table_of
from pgmstudio.formats.dne.syntax import Block, id_name
from pgmstudio.formats.extras.private import Fields
from pgmstudio.formats.extras.properties import STORED_CASE
from pgmstudio.formats.numbers.tables import Family
from pgmstudio.formats.reading import Reading
from pgmstudio.limits import check_node_count
from pgmstudio.model import Floats, Point
from pgmstudio.model.intervals import ends
from pgmstudio.model.node import first_repeat
from pgmstudio.notation import quoted

#: The user field that says how far the drawing was moved.
ORIGIN = "pgmstudioorigin"
#: Where the IDname of a network or a constant is kept among its verbatim details.
NAME = "dne name"
TEXTS = {"title": "title", "comment": "description", "author": "source", "units": "unit"}

# With `numstates` or inheritance, a small file can ask for any number of states.
_MOST_STATES = 2**20
_CONSTANTS = ("CONSTANT", "ASSUME")
_KINDS = ("NATURE", "DECISION", "UTILITY", "DISCONNECTED", *_CONSTANTS)
#: Fields that are read, and those that Netica works out again or that concern only its own window.
_KNOWN = {
    *TEXTS,
    *("kind", "discrete", "chance", "states", "statetitles", "numstates", "levels", "parents", "inputs"),
    *("probs", "functable", "numcases", "equation", "eqndirty", "evidence", "value", "likelihood", "delays"),
    *("belief", "measure", "experbase", "whenchanged", "autoupdate", "autocompile", "elimorder"),
}


@dataclass(frozen=True)
class Variable:
    block: Block
    family: Family
    probabilities: Floats
    fields: Fields


@dataclass(frozen=True)
class Contents:
    """A network's fields and nodes. `captions` are the blocks behind its notes, and `unused` all the rest."""

    fields: Fields
    variables: list[Variable]
    captions: list[Block]
    unused: list[Block]
    origin: Point


def understood(bnet: Block, reading: Reading) -> Contents:
    blocks = list(bnet.within("node", "param"))
    check_node_count(len(blocks))
    if len({block.name for block in blocks}) < len(blocks):
        raise FileError(f"There are two nodes named “{first_repeat(block.name for block in blocks)}”.")
    origin = next(
        iter(drawing.points(Block("", "", {ORIGIN: bnet.part("user").text(ORIGIN)}), ORIGIN, (0, 0))), (0, 0)
    )
    colours = drawing.colours(bnet)
    needed = {parent for block in blocks if _kind(block) != "UTILITY" for parent in _parents(block)}
    kept: list[tuple[Block, States]] = []
    notes, captions, unused, state_count = [], [], [], 0
    for block in blocks:
        if _kind(block) in _CONSTANTS and block.name not in needed:
            centre = next(iter(drawing.points(block.part("visual"), "center", origin)), origin)
            captions.append(block)
            text = caption(block)
            corner = drawing.caption_corner(text, centre)
            name = {} if re.fullmatch(r"NOTE\d+", block.name) else {NAME: block.name}
            notes.append(_given(text=text, position=corner, colour=colours.get(block.name), verbatim=name))
        elif states := _states(block, block.name in needed, reading):
            kept.append((block, states))
            if (state_count := state_count + len(states.names)) > _MOST_STATES:
                raise TooLarge(f"The nodes have too many states in all; the limit is {_MOST_STATES:,}.")
        else:
            unused.append(block)
    variables, findings = [], {}
    for (block, states), family in zip(kept, _families(kept, reading), strict=True):
        _omit_unknown(block, block.name, reading)
        finding = _finding(block, states)
        if _kind(block) in _CONSTANTS:
            block = _held(block, family, states, reading)
        elif finding is not None:
            findings[block.name] = finding
        probabilities, extras = table_of(block, family, states, reading)
        visual = block.part("visual")
        fields = _texts(block) | _given(
            position=next(iter(drawing.points(visual, "center", origin)), None),
            routes=drawing.routes(visual, family.parents, origin),
            colour=colours.get(block.name),
            decision=_kind(block) == "DECISION",
            state_titles=states.titles,
            state_values=states.values,
            intervals=states.intervals,
            distribution=extras,
        )
        variables.append(Variable(block, family, probabilities, fields))
    _omit_unknown(bnet, None, reading)
    named = bnet.text("title") and bnet.name != id_name(bnet.text("title"))
    # No omission, for nothing was there to read: such a file may be overwritten.
    unfilled = (each.block for each in variables if each.fields.get("distribution") == {"placeholder": "all"})
    if bare := [block.name for block in unfilled if _kind(block) != "DISCONNECTED"]:
        reading.repaired.append(
            f"The file has no table for {quoted(bare, 5)}, so a uniform placeholder stands in."
        )
    cases = [{"name": STORED_CASE, "findings": findings}] if findings else []
    fields = _texts(bnet) | _given(notes=notes, cases=cases, verbatim={NAME: bnet.name} if named else {})
    return Contents(fields, variables, captions, unused, origin)


def _families(kept: list[tuple[Block, States]], reading: Reading) -> list[Family]:
    names = {block.name: states.names for block, states in kept}
    families = [Family(block.name, _parents(block), names, reading) for block, _ in kept]
    for family in families:
        family.reserve()
    return families


def _kind(block: Block) -> str:
    if (kind := block.word("kind", "NATURE")) not in _KINDS:
        raise FileError(f"“{block.name}” is of the kind “{kind[:40]}”, which is not known.")
    return kind


def _parents(block: Block) -> list[str]:
    if any(delay.strip("0.") for delay in block.items("delays")):
        raise FileError(
            f"“{block.name}” has a link with a time delay, and dynamic models cannot be read. "
            "In Netica, choose Network → Expand Time, and save the result."
        )
    return block.items("parents")


def _states(block: Block, needed: bool, reading: Reading) -> States | None:
    """Nothing, for a node that is left out."""
    if _kind(block) == "UTILITY":
        if needed:
            raise FileError(f"The utility “{block.name}” is the parent of a node, which cannot be read.")
        reading.set_aside("utilities", block.name)
        return None
    if _kind(block) == "DISCONNECTED":
        stubs = "Links that were disconnected come from stand-in nodes, with a uniform placeholder."
        reading.omit(stubs, block.name, standing=True)
    states = states_of(block)
    if states.names:
        return states
    if block.word("discrete") != "FALSE":
        raise FileError(f"“{block.name}” has no states.")
    if needed or {"value", "evidence"} & block.fields.keys():
        raise FileError(f"“{block.name}” is continuous and has no intervals. Discretise it in Netica first.")
    reading.set_aside("continuous nodes that have no intervals", block.name)
    return None


def _setting(block: Block) -> str:
    """The value of a constant or a finding, the more exact first."""
    return next(
        (text for key in ("value", "evidence") if (text := block.text(key)).strip("*")[:1] not in "@"), ""
    )


def caption(block: Block) -> str:
    """A constant, as the text of a note."""
    text = block.text("title") or block.name
    if setting := _setting(block):
        states = states_of(block)
        text += f" = {states.names[states.index(setting)] if setting[0] == '#' else setting}"
    return "\n".join(filter(None, (text, block.text("comment"))))


def _held(block: Block, family: Family, states: States, reading: Reading) -> Block:
    """A constant that tables depend on, as a node that is certain of its value."""
    reading.omit("Constants that are parents have become nodes, held at their values.", block.name)
    if not (setting := _setting(block)):
        return block
    fields = {key: value for key, value in block.fields.items() if key not in ("probs", "numcases")}
    fields["functable"] = f"#{states.index(setting)}," * min(family.height, 2**20)
    return Block(block.kind, block.name, fields, block.blocks)


def _finding(block: Block, states: States) -> str | float | dict[str, dict[str, float]] | None:
    if setting := _setting(block):
        evidence = block.text("evidence")
        state = states.names[states.index(evidence if evidence[:1] not in "@*" else setting)]
        if state in states.intervals and setting != evidence:
            low, high = ends(states.intervals[state])
            return next((value for value in block.numbers("value") if low <= value < high), state)
        return state
    if weights := block.numbers("likelihood"):
        if len(weights) != len(states.names) or not all(map(math.isfinite, weights)):
            raise FileError(f"The likelihood of “{block.name}” needs one number for each state.")
        return {"likelihood": dict(zip(states.names, weights, strict=True))}
    return None


def _omit_unknown(block: Block, node: str | None, reading: Reading) -> None:
    unknown = [key for key in block.fields if key not in _KNOWN]
    unknown += [
        each.kind for each in block.blocks if each.kind not in ("node", "param", "visual", "nodeset", "user")
    ]
    for key in unknown:
        reading.omit(f"the field “{key}”", node)


def _texts(block: Block) -> Fields:
    return _given(**{ours: block.text(theirs) for theirs, ours in TEXTS.items()})


def _given(**fields: object) -> Fields:
    return {key: value for key, value in fields.items() if value}
