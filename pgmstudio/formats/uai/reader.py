"""Reading UAI. In the standard, the last variable of a scope changes fastest, and in BAYES it is the child.

Other programs depart from that. Each departure is known by what the file holds, and a guess is always told.
"""

import math
import re
from typing import NamedTuple

import numpy as np

from pgmstudio.errors import BadRows, FileError, ModelError, TooLarge
from pgmstudio.formats.numbers.tables import MAX_ROUNDING, Family, in_bulk
from pgmstudio.formats.reading import Reading
from pgmstudio.formats.uai.words import Words
from pgmstudio.limits import check_node_count, check_table_shape
from pgmstudio.model import Floats, Network, Node
from pgmstudio.model.fields import markov_field, variable
from pgmstudio.model.kinds.potential import Potential
from pgmstudio.storage.reading import decoded

#: One number stands for any number of states, each of which needs a name.
MAX_STATES = 2**20

_AGRUM_ORDER = re.compile(r"\s*# \{([0-9]{1,9}(?:, [0-9]{1,9})*)\}\s*")

States = dict[str, tuple[str, ...]]


class _Function(NamedTuple):
    """A table as the file has it, with any comments after its scope and after its number of cells."""

    scope: tuple[str, ...]
    cells: Floats
    scope_comment: str
    size_comment: str


def loads(data: bytes, reading: Reading | None = None) -> Network:
    words, reading = Words(decoded(data)), reading or Reading()
    if (kind := words.word("BAYES or MARKOV").upper()) not in ("BAYES", "MARKOV"):
        raise words.fault("A UAI file begins with BAYES or MARKOV.")
    check_node_count(count := words.whole("the number of variables"))
    sizes = [words.whole(f"the number of states of variable {index}") for index in range(count)]
    if 0 in sizes:
        raise FileError(f"Variable {sizes.index(0)} has no states.")
    if sum(sizes) > MAX_STATES:
        raise TooLarge(f"The variables have {sum(sizes):,} states in all; the limit is {MAX_STATES:,}.")
    named = {size: tuple(map(str, range(size))) for size in set(sizes)}
    states = {str(index): named[size] for index, size in enumerate(sizes)}
    functions = _functions(words, sizes)
    return _bayes(states, functions, reading) if kind == "BAYES" else _markov(states, functions)


def _functions(words: Words, sizes: list[int]) -> list[_Function]:
    scopes = []
    count = words.whole("the number of tables")
    # A variable's own potential is no node.
    check_node_count(count - len(sizes))
    for number in range(count):
        what = f"the scope of table {number}"
        scope = [words.whole(what) for _ in range(words.whole(what))]
        if scope and max(scope) >= len(sizes):
            raise words.fault(f"There is no variable {max(scope)}: the {len(sizes):,} are numbered from 0.")
        if len(set(scope)) < len(scope):
            raise words.fault(f"A variable is twice in {what}.")
        check_table_shape(f"table {number}", [*(sizes[index] for index in scope), 1])
        scopes.append((scope, words.comments.get(words.taken, "")))
    functions = []
    for number, (scope, comment) in enumerate(scopes):
        size = math.prod(sizes[index] for index in scope)
        if (stated := words.whole(f"the size of table {number}")) != size:
            raise words.fault(
                f"Table {number} is said to have {stated:,} numbers, but its scope needs {size:,}. "
                "Check that, and the numbers just before."
            )
        after_size = words.comments.get(words.taken, "")
        cells = words.numbers(size, f"table {number}")
        functions.append(_Function(tuple(map(str, scope)), cells, comment, after_size))
    if words.left:
        raise words.fault(f"“{words.word('more')[:40]}” follows the last table.")
    return functions


def _markov(states: States, functions: list[_Function]) -> Network:
    factors, constants = [], []
    for number, function in enumerate(functions):
        scope = function.scope
        # aGrUM lists a scope in any order, and gives the real one, fastest first, only in a comment.
        if order := _AGRUM_ORDER.fullmatch(function.size_comment):
            scope = tuple(reversed(order[1].split(", ")))
            if sorted(scope) != sorted(function.scope):
                raise FileError(f"The comment on table {number} lists other variables than its scope.")
        try:
            potential = Potential(function.cells.reshape(*(len(states[name]) for name in scope), 1))
        except ModelError as error:
            raise FileError(f"In table {number}: {error}") from None
        if scope:
            factors.append((scope, potential))
        elif states:
            # A constant changes no belief, but it is part of the partition function.
            first = next(iter(states))
            constants.append(((first,), Potential.over(np.full(len(states[first]), potential.largest))))
    ones = {size: Potential(np.ones(size)) for size in set(map(len, states.values()))}
    variables = (variable(name, each, ones[len(each)]) for name, each in states.items())
    return markov_field(variables, [*factors, *constants])


def _bayes(states: States, functions: list[_Function], reading: Reading) -> Network:
    def owned(end: int) -> bool:
        return sorted(each.scope[end] if each.scope else "" for each in functions) == sorted(states)

    def built(turned: list[_Function], reading: Reading) -> Network:
        families = [Family(each.scope[-1], each.scope[:-1], states, reading) for each in turned]
        runs = [each.cells for each in turned]
        tables = in_bulk(families, runs) or [
            family.table(family.from_run(run)) for family, run in zip(families, runs, strict=True)
        ]
        pairs = zip(families, tables, strict=True)
        nodes = {
            each.name: Node.bare(each.name, states[each.name], each.parents, table) for each, table in pairs
        }
        return Network(tuple(nodes[name] for name in states))

    def fitting(turned: list[_Function]) -> Network | None:
        try:
            return built(turned, Reading())
        except BadRows:
            return None

    def standard(order: list[tuple[str, ...]], scopes: list[tuple[str, ...]]) -> list[_Function]:
        """Tables whose cells run in this `order`, slowest first, as standard ones with these `scopes`."""
        turned = []
        for function, axes, scope in zip(functions, order, scopes, strict=True):
            cells = function.cells.reshape([len(states[name]) for name in axes])
            cells = cells.transpose([axes.index(name) for name in scope]).ravel()
            turned.append(function._replace(scope=scope, cells=cells))
        return turned

    scopes = [each.scope for each in functions]
    if not owned(-1):
        if not owned(0):
            raise FileError(
                "In a BAYES file each variable has one table, and is last in its scope. That is not so here. "
                "To read the tables as potentials, change the first word to MARKOV."
            )
        # bn-pp puts the child first.
        return built(standard(scopes, [(*scope[1:], scope[0]) for scope in scopes]), reading)
    # pgmpy runs the whole scope the other way, so that the child is slowest.
    sizes = (len(states[scope[-1]]) for scope in scopes)
    # A standard file shows in its first few tables that it is not one of those.
    pairs = zip(functions, sizes, strict=True)
    likely = all(
        abs(each.cells[:: len(each.cells) // size].sum() - 1) <= 2 * MAX_ROUNDING for each, size in pairs
    )
    backward = fitting(standard([scope[::-1] for scope in scopes], scopes)) if likely else None
    if backward is not None and (forward := fitting(functions)) != backward:
        if forward is None:
            reading.omit(
                "Its tables add up only with the child slowest, so they were read as pgmpy writes them."
            )
            return backward
        reading.omit(
            "Its tables add up both in the standard order and in pgmpy's, and were read in the standard one. "
            "If pgmpy wrote the file, the numbers are misplaced: save it there as BIF instead."
        )
    if all(each.scope_comment for each in functions) and any(len(scope) > 2 for scope in scopes):
        if all(each.scope_comment.startswith("   # ") for each in functions):
            reading.omit(
                "Its comments are like aGrUM's, so it was read as aGrUM writes it, with the first parent "
                "changing fastest. If it is in the standard order instead, remove the comments."
            )
            return built(standard([(*scope[-2::-1], scope[-1]) for scope in scopes], scopes), reading)
        reading.omit(
            "It was read in the standard order, though aGrUM too puts a comment after each scope. If aGrUM "
            "wrote the file, the rows are misplaced: save it there as BIF instead."
        )
    return built(functions, reading)
