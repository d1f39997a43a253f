"""A formula's result as probabilities: a state, a condition, a number or a chance, for each row."""

import math
from typing import NamedTuple

import numpy as np

from pgmstudio.limits import MAX_FORMULA_STEPS, check_table_shape
from pgmstudio.model.arrays import Floats
from pgmstudio.model.formulas.scope import Scope
from pgmstudio.model.formulas.syntax import Term, parse
from pgmstudio.model.formulas.tokens import FormulaError, spelled
from pgmstudio.model.formulas.values import CONDITIONS, CONSTANTS, Array, Values, same
from pgmstudio.model.intervals import ends


class Worked(NamedTuple):
    """The probabilities, with axes `(*parents, node)`, and sentences that say how words were read."""

    probabilities: Floats
    readings: tuple[str, ...]


def work_out(text: str, scope: Scope) -> Worked:
    """Raises `FormulaError`, or `TooLarge` for a table past the limit."""
    shape = [len(each.states) for each in scope]
    check_table_shape(scope[-1].name, shape)
    tree = parse(text)
    if (steps := _size(tree) * math.prod(shape)) > MAX_FORMULA_STEPS:
        message = (
            f"The formula's parts times its table's cells make {steps:,}; the limit is {MAX_FORMULA_STEPS:,}."
        )
        raise FormulaError(f"{message} Move some of it to a node in between.", tree.span)
    results = _Results(text, tree, scope)
    with np.errstate(all="ignore"):
        rows = results.rows(tree, np.array(True))
    used = {mention.axis for mention in results.mentions.values()}
    if unused := [f"“{each.name}”" for axis, each in enumerate(scope[:-1]) if axis not in used]:
        results.readings[f"The formula does not use {', '.join(unused)}."] = None
    return Worked(np.broadcast_to(rows, shape), tuple(results.readings))


def _size(term: Term) -> int:
    return 1 + sum(map(_size, term.parts))


def _by_state(shares: list[Array]) -> Array:
    """Several times quicker than broadcasting along a last axis that is only a few states long."""
    return np.stack(shares, axis=-1)


class _Results(Values):
    def rows(self, term: Term, live: Array) -> Array:
        """Probabilities along a last axis. Rows that are not live hold anything."""
        mention, node = self.mentions.get(term), self.scope[-1]
        if mention and mention.state is not None:
            return self._certain(np.array(mention.state))
        if mention and not node.intervals:
            parent = self.scope[mention.axis]
            if parent.true_state is not None and node.true_state is not None:
                return self._true_with(self.truth(term, live), term)
            if np.isnan(parent.numbers).any():
                indexes = self.along(mention.axis, node.places_of(parent.states))
                self.refuse(live & (indexes < 0), term, f"“{node.name}” has no state of that name.")
                return self._certain(indexes)
        if term.kind == "name" and not mention and term.text.casefold() not in CONSTANTS:
            raise self.unknown(term, -1)
        if term.kind in CONDITIONS or (term.kind == "name" and not mention):
            return self._true_with(self.truth(term, live), term)
        match term.kind:
            case "chance":
                return self._true_with(self._chance(term.parts[0], live), term)
            case "with":
                chance, rows = self._chance(term.parts[1], live)[..., None], self.rows(term.parts[0], live)
                if len(node.states) != 2:
                    message = f"“{node.name}” does not have two states. Add “else” and where the rest goes."
                    raise FormulaError(message, term.span)
                return np.asarray(chance * rows + (1 - chance) * (1 - rows))
            case "mixture":
                first, share, rest = term.parts
                chance = self._chance(share, live)[..., None]
                return np.asarray(chance * self.rows(first, live) + (1 - chance) * self.rows(rest, live))
            case "if":
                return self._by_branch(term, live)
        return self._picked(term, live)

    def _certain(self, indexes: Array) -> Array:
        return np.asarray(indexes[..., None] == np.arange(len(self.scope[-1].states)), np.float64)

    def _chance(self, term: Term, live: Array) -> Array:
        values = self.number(term, live)
        values = np.where(same(values, 1), 1, values)
        self.refuse(
            live & ((values < 0) | (values > 1)), term, ", but a chance is from 0 to 1 (100%).", values
        )
        return values

    def _true_with(self, chance: Array, term: Term) -> Array:
        node = self.scope[-1]
        if (true := node.true_state) is None:
            state = spelled(node.states[-1])
            example = f"{state} with chance …" if term.kind == "chance" else f"{state} if …"
            example += "" if len(node.states) == 2 else f" else {spelled(node.states[0])}"
            raise FormulaError(f"Say which state of “{node.name}” this gives, as in: {example}", term.span)
        self.readings[f"True gives “{node.states[true]}”, and false gives “{node.states[1 - true]}”."] = None
        share = np.asarray(chance, np.float64)
        return _by_state([share, 1 - share][:: -1 if true else 1])

    def _by_branch(self, term: Term, live: Array) -> Array:
        chosen, states = np.array(0.0), self.scope[-1].states
        for rows, result in self.branches(term, live):
            if result:
                chosen = np.where(rows[..., None], self.rows(result, rows), chosen)
                continue
            # Of two states, the one that the formula never names needs no “else”.
            results = (part.parts[0] if part.kind == "with" else part for part in term.parts[1::2])
            named = {mention and mention.state for mention in map(self.mentions.get, results)}
            if len(states) == 2 and named in ({0}, {1}):
                other = int(named == {0})
                self.readings[f"Otherwise it is “{states[other]}”."] = None
                chosen = np.where(rows[..., None], self._certain(np.array(other)), chosen)
            else:
                self.refuse(rows, term, "No condition holds. Add “else”.")
        return chosen

    def _picked(self, term: Term, live: Array) -> Array:
        node, values = self.scope[-1], self.number(term, live)
        column = np.asarray(values)[..., None]
        if node.intervals:
            low, high = np.array([ends(each) if each else (np.nan, np.nan) for each in node.intervals]).T
            hits = ((column > low) | same(column, low)) & (column < high) & ~same(column, high)
            reading, fault = "whose interval holds it", f", which is in no interval of “{node.name}”."
        else:
            hits = same(column, node.numbers)
            reading, fault = "named as that number", f", which is not one state of “{node.name}”."
            if np.isnan(node.numbers).all():
                fault += f" For a probability, write: {spelled(node.states[-1])} with chance …"
        self.refuse(live & (hits.sum(axis=-1) != 1), term, fault, values)
        self.readings[f"A number picks the state {reading}."] = None
        return np.asarray(hits, np.float64)
