"""The JSON in which pgmpy keeps the Gaussian and hybrid networks of bnlearn's repository.

It was written from R, where a list of one is that one, so either may stand for the other. The discrete
parents' combinations are numbered with the first parent fastest.
"""

from itertools import product
from typing import Any, TypeVar

import msgspec

from pgmstudio.errors import FileError, TooLarge
from pgmstudio.formats.extras.properties import Assembly
from pgmstudio.formats.native import explained
from pgmstudio.formats.numbers.normals import Normal, gaussian_of
from pgmstudio.formats.numbers.tables import Family
from pgmstudio.formats.reading import Reading
from pgmstudio.limits import MAX_NESTING
from pgmstudio.model import Floats, Network
from pgmstudio.model.kinds.gaussian import Gaussian
from pgmstudio.storage.reading import decoded

_INTERCEPT = "(Intercept)"
#: One number, or one for each combination of states.
Numbers = float | list[float] | dict[int, float]
T = TypeVar("T")


class _Node(msgspec.Struct):
    parents: str | list[str] = []
    levels: str | list[str] = []
    cpt: dict[str, float | dict[str, float]] = {}
    dlevels: dict[str, str | list[str]] | list[Any] = {}
    coefficients: dict[str, Numbers] = {}
    variance: Numbers | None = None
    sd: Numbers | None = None


class _File(msgspec.Struct):
    nodes: str | list[str]
    cpds: dict[str, _Node]
    arcs: list[tuple[str, str] | dict[str, str]] = []
    name: str = ""


def loads(data: bytes, reading: Reading) -> Network:
    try:
        file = msgspec.json.decode(decoded(data), type=_File)
    except RecursionError:
        raise TooLarge(f"The file is nested more than {MAX_NESTING} deep.") from None
    except msgspec.ValidationError as error:
        raise FileError(explained(error)) from None
    except msgspec.DecodeError as error:
        raise FileError(f"{error}.") from None
    assembly, names = Assembly(reading), _many(file.nodes)
    if odd := file.cpds.keys() ^ set(names):
        raise FileError(f"“{min(odd)}” must be both in “nodes” and in “cpds”.")
    for name in names:
        assembly.add_variable(name, _many(file.cpds[name].levels), ())
    for name, node in file.cpds.items():
        continuous = not node.levels
        family = Family(name, _many(node.parents), assembly.states, reading, continuous=continuous)
        assembly.add_table(family, _gaussian(node, family) if continuous else _table(node, family))
    net = assembly.network(file.name, ())
    arcs = {arc if isinstance(arc, tuple) else (arc.get("from", ""), arc.get("to", "")) for arc in file.arcs}
    if strays := arcs ^ set(net.arcs):
        raise FileError("The arcs and the parents disagree on “{}” → “{}”.".format(*min(strays)))
    return net


def _many(value: T | list[T]) -> list[T]:
    return value if isinstance(value, list) else [value]


def _gaussian(node: _Node, family: Family) -> Gaussian:
    spread = node.sd if node.variance is None else node.variance
    if spread is None or _INTERCEPT not in node.coefficients or None not in (node.sd, node.variance):
        raise FileError(
            f"“{family.name}” needs “levels”, or else “{_INTERCEPT}” and one of “variance” and “sd”."
        )
    listed = node.dlevels if isinstance(node.dlevels, dict) else {}
    for parent, states in zip(family.parents, family.states, strict=False):
        if _many(listed.get(parent, list(states))) != states:
            raise FileError(f"The “dlevels” of “{family.name}” are not the levels of “{parent}”, in order.")
        if not states and parent not in node.coefficients:
            raise FileError(f"“{family.name}” has no coefficient for its parent “{parent}”.")
    spreads = _in_order(spread, family)
    columns = {name: _in_order(numbers, family) for name, numbers in node.coefficients.items()}
    if any(len(column) != len(spreads) for column in columns.values()):
        raise FileError(f"“{family.name}” needs as many of each coefficient as it has variances.")
    variances = spreads if node.sd is None else [sd * abs(sd) for sd in spreads]
    intercepts = columns.pop(_INTERCEPT)
    normals = [
        Normal(intercepts[row], {name: column[row] for name, column in columns.items()}, variance)
        for row, variance in enumerate(variances)
    ]
    return gaussian_of(family, normals, first_fastest=True)


def _in_order(numbers: Numbers, family: Family) -> list[float]:
    if not isinstance(numbers, dict):
        return numbers if isinstance(numbers, list) else [numbers]
    if numbers.keys() != set(range(len(numbers))):
        raise FileError(
            f"The combinations of states in “{family.name}” must be numbered from 0, with no gap."
        )
    return [numbers[row] for row in range(len(numbers))]


def _table(node: _Node, family: Family) -> Floats:
    """A row's key is “A=young”, and for more parents has one such term for each, parted by commas."""
    family.reserve()
    given: dict[str, Any] = {key.replace(", ", ","): row for key, row in node.cpt.items()}
    rows: list[list[Any]] = []
    for states in product(*family.states[:-1]):
        key = ",".join(f"{parent}={state}" for parent, state in zip(family.parents, states, strict=True))
        row = given.get(key.replace(", ", ",")) if key else node.cpt
        if not (isinstance(row, dict) and row.keys() == set(family.states[-1])) or any(
            isinstance(cell, dict) for cell in row.values()
        ):
            raise FileError(f"“{family.name}” needs a probability for each level{key and f' given {key}'}.")
        rows.append([row[state] for state in family.states[-1]])
    return family.from_rows(rows)
