"""The conditions and numbers in a formula, worked out for all rows at once.

Arrays have an axis for each parent, of length 1 where that parent makes no difference. `live` marks the rows
that reach a term, so that `if x = 0 then 0 else 1 / x` is no division by zero.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pgmstudio.errors import suggest
from pgmstudio.model.formulas.scope import Scope, mentions
from pgmstudio.model.formulas.syntax import ENDS, Term
from pgmstudio.model.formulas.tokens import FormulaError, spelled
from pgmstudio.model.intervals import ends

Array = NDArray[Any]

CONDITIONS = ("and", "or", "xor", "not", "=", "order", "quorum", "any", "all", "none")
CONSTANTS = {"true": True, "yes": True, "false": False, "no": False}
_FOLDS = {"min": np.minimum, "max": np.maximum, "sum": np.add}
_SIGNS = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power}
_FUNCTIONS: dict[str, Callable[[Array], Array]] = {
    **{"+": np.positive, "-": np.negative, "%": lambda x: x / 100, "abs": np.abs, "sqrt": np.sqrt},
    **{"exp": np.exp, "ln": np.log, "log10": np.log10},
    "floor": lambda x: np.floor(_tidy(x)),
    "ceil": lambda x: np.ceil(_tidy(x)),
    "round": lambda x: np.copysign(np.floor(_tidy(np.abs(x) + 0.5)), x),
}


def same(one: ArrayLike, other: ArrayLike) -> Array:
    """Equal but for float noise, so that 0.1 + 0.2 is 0.3."""
    return np.asarray(np.isclose(one, other, rtol=1e-12, atol=0))


def _tidy(values: Array) -> Array:
    return np.where(same(values, np.rint(values)), np.rint(values), values)


class Values:
    def __init__(self, text: str, tree: Term, scope: Scope) -> None:
        self.text, self.scope = text, scope
        self.mentions = mentions(tree, scope)
        #: Sentences that say how words were read, in order and without repeats.
        self.readings: dict[str, None] = {}

    def words(self, term: Term) -> str:
        words = " ".join(self.text[slice(*term.span)].split())
        return f"“{words if len(words) <= 60 else words[:59] + '…'}”"

    def along(self, axis: int, values: ArrayLike) -> Array:
        return np.reshape(values, [-1 if each == axis else 1 for each in range(len(self.scope) - 1)])

    def refuse(self, wrong: Array, term: Term, message: str, values: ArrayLike | None = None) -> None:
        """Raise if any row is wrong, and name the first. Its value goes before the message."""
        if not np.any(wrong):
            return
        row = np.unravel_index(np.argmax(wrong), np.shape(wrong))
        if values is not None:
            message = (
                f"{self.words(term)} gives {np.broadcast_to(values, np.shape(wrong))[row]:.12g}{message}"
            )
        given = zip(self.scope, row, np.shape(wrong), strict=False)
        states = [f"{each.name} is {each.states[index]}" for each, index, size in given if size > 1]
        raise FormulaError(f"When {' and '.join(states)}: {message}" if states else message, term.span)

    def parent(self, term: Term) -> int | None:
        mention = self.mentions.get(term)
        return mention.axis if mention and mention.state is None else None

    def unknown(self, term: Term, axis: int | None = None) -> FormulaError:
        """`axis` is that of the node whose state could stand here."""
        parents = [name for each in self.scope[:-1] for name in (each.name, each.title) if name]
        if axis is None:
            hint = suggest(term.text, parents) or " To use a node here, draw an arc from it."
            return FormulaError(f"No parent is named “{term.text}”.{hint}", term.span)
        owner = self.scope[axis]
        hint = suggest(term.text, owner.states) or f" Its states are {', '.join(owner.states)}."
        if not suggest(term.text, owner.states) and (near := suggest(term.text, parents)):
            return FormulaError(f"No parent is named “{term.text}”.{near}", term.span)
        return FormulaError(f"“{owner.name}” has no state “{term.text}”.{hint}", term.span)

    def branches(self, term: Term, live: Array) -> Iterator[tuple[Array, Term | None]]:
        """The rows that each result of an “if” is for. The last result is None if there is no “else”."""
        for condition, result in zip(term.parts[::2], term.parts[1::2], strict=False):
            holds = self.truth(condition, live)
            yield live & holds, result
            live = live & ~holds
        yield live, term.parts[-1] if len(term.parts) % 2 else None

    def truth(self, term: Term, live: Array) -> Array:
        kind, parts = term.kind, term.parts
        if kind in ("and", "or", "xor"):
            self._refuse_lone_states(parts)
        if kind in ("and", "all", "or", "any", "none"):
            # The rows that no part has settled yet.
            open_rows, conjunction = np.array(True), kind in ("and", "all")
            for part in parts:
                open_rows = open_rows & (self.truth(part, live & open_rows) == conjunction)
            return ~open_rows if kind in ("or", "any") else open_rows
        match kind:
            case "not":
                return ~self.truth(parts[0], live)
            case "xor":
                return reduce(np.logical_xor, (self.truth(part, live) for part in parts))
            case "=":
                return reduce(np.logical_or, (self._equal(term, part, live) for part in parts[1:]))
            case "quorum" if term.signs == ("=",):
                return same(self.number(parts[0], live), self.number(parts[1], live))
            case "order" | "quorum":
                pairs = zip(term.signs, pairwise(parts), strict=True)
                return reduce(np.logical_and, (self._ordered(term, sign, *two, live) for sign, two in pairs))
            case "if":
                return self._chosen(term, live, self.truth)
            case "name":
                return self._named_truth(term)
        raise FormulaError(f"{self.words(term)} is not a condition. Compare it with something.", term.span)

    def number(self, term: Term, live: Array) -> Array:
        values = self._number(term, live)
        self.refuse(live & ~np.isfinite(values), term, f"{self.words(term)} has no finite value.")
        return values

    def _number(self, term: Term, live: Array) -> Array:
        kind, parts = term.kind, term.parts
        if kind in _FUNCTIONS:
            return _FUNCTIONS[kind](self.number(parts[0], live))
        if kind in _FOLDS:
            return reduce(_FOLDS[kind], (self.number(part, live) for part in parts))
        if kind in ENDS:
            if not (bounds := self._bounds(parts[0], live)):
                raise FormulaError(f"“{kind}” needs a parent whose states have intervals.", term.span)
            return (bounds[0], (bounds[0] + bounds[1]) / 2, bounds[1])[ENDS.index(kind)]
        match kind:
            case "number":
                return np.array(float(term.text))
            case "name":
                return self._named_number(term, live)
            case "count":
                # From the last, so that numpy's inner loop runs along the long axes and not a short one.
                truths = [self.truth(part, live) for part in parts]
                return np.asarray(reduce(np.add, reversed(truths), np.zeros((), np.int16)), np.float64)
            case "if":
                return self._chosen(term, live, self.number)
            case "arithmetic":
                total = self.number(parts[0], live)
                for sign, part in zip(term.signs, parts[1:], strict=True):
                    value = self.number(part, live)
                    if sign == "/":
                        self.refuse(live & (value == 0), part, "This divides by zero.")
                    result = _SIGNS[sign](total, value)
                    # What cancels leaves nothing: 0.3 - 0.1 - 0.2 is 0.
                    cancelled = sign in "+-" and np.abs(result) < 1e-15 * np.abs(value)
                    total = np.where(cancelled, 0.0, result)
                return total
        hint = "count(…) counts conditions." if kind in CONDITIONS else "A chance can only be a result."
        raise FormulaError(f"{self.words(term)} is not a number. {hint}", term.span)

    def _chosen(self, term: Term, live: Array, value: Callable[[Term, Array], Array]) -> Array:
        chosen = np.array(False)
        for rows, result in self.branches(term, live):
            if result:
                chosen = np.where(rows, value(result, rows), chosen)
            else:
                self.refuse(rows, term, "No condition holds. Add “else”.")
        return chosen

    def _refuse_lone_states(self, parts: Sequence[Term]) -> None:
        """In `Answer is maybe or yes`, the last word must not be read as always true."""
        for part in parts:
            lone = part.kind == "name" and self.parent(part) is None
            if lone and any(each.find(part.text) is not None for each in self.scope[:-1]):
                message = f"“{part.text}” is a state. Name its parent again, or write: is one of (…, …)"
                raise FormulaError(message, part.span)

    def _named_truth(self, term: Term) -> Array:
        if (axis := self.parent(term)) is None:
            if term.text.casefold() not in CONSTANTS:
                raise self.unknown(term)
            return np.array(CONSTANTS[term.text.casefold()])
        parent = self.scope[axis]
        if (true := parent.true_state) is None:
            example = f"{spelled(parent.name)} is {spelled(parent.states[-1])}"
            raise FormulaError(f"Say which state of “{parent.name}” is meant, as in: {example}", term.span)
        self.readings[f"“{parent.name}” alone means that it is “{parent.states[true]}”."] = None
        return self.along(axis, np.arange(2) == true)

    def _named_number(self, term: Term, live: Array) -> Array:
        if (axis := self.parent(term)) is None:
            raise self.unknown(term)
        parent = self.scope[axis]
        if parent.intervals:
            ways = ", ".join(f"{end}({spelled(parent.name)})" for end in ENDS)
            message = f"The states of “{parent.name}” are intervals. Say which number is meant: {ways}."
            raise FormulaError(message, term.span)
        values = self.along(axis, parent.numbers)
        self.refuse(live & np.isnan(values), term, "That state is not a number. Test it with “is” or “in”.")
        return values

    def _bounds(self, term: Term, live: Array) -> tuple[Array, Array] | None:
        if (axis := self.parent(term)) is None or not (intervals := self.scope[axis].intervals):
            return None
        low, high = np.array([ends(each) if each else (np.nan, np.nan) for each in intervals]).T
        self.refuse(
            live & self.along(axis, np.isnan(low)), term, "That state has no interval. Test it first."
        )
        return self.along(axis, low), self.along(axis, high)

    def _ordered(self, whole: Term, sign: str, left: Term, right: Term, live: Array) -> Array:
        lesser, greater = (left, right) if "<" in sign else (right, left)
        below, above = self._bounds(lesser, live), self._bounds(greater, live)
        low = below or (self.number(lesser, live),) * 2
        high = above or (self.number(greater, live),) * 2
        if not (below or above):
            return np.where(same(low[0], high[0]), "=" in sign, low[0] < high[0])
        holds = (low[1] < high[0]) | same(low[1], high[0])
        fails = (low[0] > high[1]) | same(low[0], high[1])
        message = f"{self.words(whole)} holds for only part of the interval. Compare with a cut point."
        self.refuse(live & ~(holds | fails), whole, message)
        # An interval holds its lower end, so only these two forms overlook a value.
        if np.any(live & (same(low[0], high[1]) if "=" in sign else same(low[1], high[0]))) and (
            below if "=" in sign else above
        ):
            self.readings[f"In {self.words(whole)}, a value on the cut point counts as above it."] = None
        return np.asarray(holds)

    def _equal(self, whole: Term, right: Term, live: Array) -> Array:
        left = whole.parts[0]
        axes = [axis for side in (left, right) if (axis := self.parent(side)) is not None]
        for side in (left, right):
            if (mention := self.mentions.get(side)) and mention.state is not None and axes:
                owner = self.scope[mention.axis]
                if whole.signs and len(owner.states) > 2 and owner.find(f"not {side.text}") is not None:
                    message = f"“not {side.text}” is also a state. Quote it, or write != for “is not”."
                    raise FormulaError(message, whole.span)
                return self.along(mention.axis, np.arange(len(owner.states)) == mention.state)
        constant = False
        for side in (left, right):
            if side.kind == "name" and self.parent(side) is None:
                constant = side.text.casefold() in CONSTANTS
                if not constant or any(self.scope[axis].true_state is None for axis in axes):
                    raise self.unknown(side, axes[0] if axes else None)
        parents = [self.scope[axis] for axis in axes]
        truths = len(axes) == 2 and all(each.true_state is not None for each in parents)
        if constant or truths or left.kind in CONDITIONS or right.kind in CONDITIONS:
            return np.asarray(self.truth(left, live) == self.truth(right, live))
        if len(axes) == 2 and any(np.isnan(each.numbers).any() for each in parents):
            places = parents[0].places_of(parents[1].states)
            if max(places) < 0:
                raise FormulaError("These two parents have no state in common.", whole.span)
            own = self.along(axes[0], np.arange(len(parents[0].states)))
            return np.asarray(own == self.along(axes[1], places))
        return same(self.number(left, live), self.number(right, live))
